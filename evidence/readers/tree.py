"""A page's tree, as a browser builds it, except where that would lose a sound page's text or have no bound.

The parser nests elements at most 512 deep, and reopens at most 16 unclosed formatting tags in each later block.
"""

import re
from itertools import pairwise

import turbohtml
from turbohtml import Element, Namespace

_XHTML = re.compile(r"<\?xml|xmlns=.http://www\.w3\.org/1999/xhtml")
# In HTML these swallow the rest of the page if they are not closed. A script may hold the text `<script/>`.
_SELF_CLOSED = re.compile(r"<(script(?=[^<>]*src=)|title|style|iframe|textarea|noscript|select)\b([^<>]*)/>")
_MANY_TAGS = 40_000
_LEFT_OPEN = re.compile(
    r"<(b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])"
    r"(?![^<>]*+>(?:[^<]*+</?(?:span|a)\b[^<>]*+>)*+[^<]*+</\1>)",
    re.I,
)


def parse(source: str) -> Element:
    """The root of a page's tree."""
    if _XHTML.search(source, 0, 1000):
        source = _SELF_CLOSED.sub(r"<\1\2></\1>", source)
    if source.count("<") > _MANY_TAGS:  # reopened tags could make the tree 17 times as large, and a span is not one
        source = _LEFT_OPEN.sub("<span", source)

    # With scripting off, a tracking pixel in a <noscript> would end the head. So each of those is parsed apart.
    root = turbohtml.parse(source, positions=False, scripting=True, allow_declarative_shadow_roots=False).root
    assert root is not None
    for noscript in root.select("noscript"):
        if noscript.namespace is Namespace.HTML:
            inner = turbohtml.parse_fragment(noscript.text, positions=False)
            noscript.clear()
            noscript.extend(list(inner))
    _end_unclosed_links(root, source)
    return root


def _end_unclosed_links(root: Element, source: str) -> None:
    """The parser reopens an unclosed link in each later block, which would make the prose look like a menu."""
    links = root.select("a[href]")
    unclosed = len(links) - source.count("</a")
    if unclosed > 0 and unclosed > source.count("</A"):
        for reopened in [link for before, link in pairwise(links) if link.attr("href") == before.attr("href")]:
            reopened.unwrap()
