"""Whether a `<pre>` is a code block and which language it names, from its attributes and those around it."""

import re
from collections.abc import Mapping, Sequence

_NAMED = re.compile(r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode |hljs )([\w+#-]{1,30})")
_CODE = re.compile(r"code|highlight|listing|source|prettyprint|syntax", re.I)
_LINE_NUMBERS = re.compile(r"linenodiv|linenos$|gutter")
_ATTRIBUTES = ("data-language", "data-lang", "language", "syntax")
# What highlighters write when the author named nothing.
_UNNAMED = ("default", "undefined", "null", "sourceCode")


def code_language(
    pre: Mapping[str, str], code: Mapping[str, str] | None, wrappers: Sequence[Mapping[str, str]]
) -> str | None:
    """The language, an empty string for a block that names none, or None for preformatted text that is no code."""
    around = [code or {}, pre, *wrappers]
    classes = [attributes.get("class", "")[:300] for attributes in around]
    if any(map(_LINE_NUMBERS.search, classes[2:4])):
        return None
    names = [attributes.get(key, "") for attributes in around for key in _ATTRIBUTES]
    names += [pre.get("lang", ""), *(name for listed in classes for name in _NAMED.findall(listed))]
    if name := next((name for name in names if name and name not in _UNNAMED), None):
        return name[:30]
    return "" if code is not None or any(map(_CODE.search, classes[1:4])) else None
