"""Whether a `<pre>` is a code block and which language it names, from its attributes and those around it."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice

from turbohtml import Element

Attribute = Callable[[str], str | None]
"""Gives the value of one of an element's attributes."""

_WRAPPERS = 4
_NAMED = re.compile(r"(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush: ?|sourceCode |hljs )([\w+#-]{1,30})")
_CODE = re.compile(r"code|highlight|listing|source|prettyprint|syntax", re.I)
_LINE_NUMBERS = re.compile(r"linenodiv|linenos$|gutter", re.M)
_ATTRIBUTES = ("data-language", "data-lang", "language", "syntax")
# What highlighters write when the author named nothing.
_UNNAMED = ("default", "undefined", "null", "sourceCode")


def code_languages(root: Element) -> tuple[str, ...]:
    """The language of each code block of a page, or an empty string for one that names none."""
    found = []
    for pre in root.select("pre:not(pre pre)"):
        code = pre.find("code")
        # The two outermost are <html> and <body>, whose `lang-en` names no programming language.
        above = (one for one in islice(pre.ancestors, _WRAPPERS) if isinstance(one, Element))
        wrappers = [one.attr for one in above if one.tag not in ("html", "body")]
        found.append(code_language(pre.attr, None if code is None else code.attr, wrappers))
    return tuple(language for language in found if language is not None)


def code_language(pre: Attribute, code: Attribute | None, wrappers: Sequence[Attribute]) -> str | None:
    """A block's language: empty if it names none, and None for preformatted text that is no code."""
    around: list[Attribute] = [code or (lambda _: None), pre, *wrappers]
    classes = [(attribute("class") or "")[:300] for attribute in around]
    if _LINE_NUMBERS.search("\n".join(classes[2:4])):
        return None
    names = [attribute(key) for attribute in around for key in _ATTRIBUTES]
    for name in filter(None, (*names, pre("lang"), *_names_in("\n".join(classes)))):
        if name not in _UNNAMED:
            return name[:30]
    return "" if code or _CODE.search(" ".join(classes[1:4])) else None


@lru_cache(maxsize=256)
def _names_in(classes: str) -> list[str]:
    """A site uses the same few classes throughout."""
    return _NAMED.findall(classes)
