"""The visible text of a page's tree: all of it, its main content, and its prose."""

import copy
import re
from itertools import islice
from typing import NamedTuple

from turbohtml import Element

from proofboard.evidence.readers import text as texts

MAIN = "main, [role=main]"
ASIDE = (
    "nav, aside, footer, [role=navigation], [role=complementary], [role=contentinfo], [role=search], [role=menu],"
    " [role=dialog], [role=alertdialog]"
)
HEADINGS = "h1, h2, h3, h4, h5, h6"
BYLINE = re.compile(r"byline|author(?!i[sz]|it)", re.I)

# The edges of these do not part words.
_INLINE_TAGS = frozenset(
    {"a", "abbr", "b", "code", "em", "i", "kbd", "mark", "small", "span", "strong", "sub", "sup", "u"}
)
_INLINE = f":is({', '.join(sorted(_INLINE_TAGS))}):not([role], [style*=none])"
_LABELS = f"a[href], button, select, {HEADINGS}"
_NOT_SHOWN = re.compile(r"display: ?none")
# What separates the parts of a dateline or a breadcrumb.
_DATELINE = re.compile(r" (?:[·•|›]|::) ")
_SENTENCE = 40
_LEAST_MAIN = 200
_MOST_PROSE, _MOST_PROSE_WORDS = 20_000, 3000
_MOST_PIECES = 400
_MOST_LABEL = 20_000


class Texts(NamedTuple):
    """The fields of a `Page` that come from its visible text."""

    text: str
    content: str
    main: str | None
    prose: str
    opening: str
    outside_menus: int
    concealed: int
    concealed_content: int
    list_items: int
    table_rows: int


def text_of(element: Element) -> str:
    """The text of a link, a heading or the like. Of a large element, it is only the start."""
    if element.find() is None or all(
        inner.tag in _INLINE_TAGS for inner in islice(element.iter_elements(), _MOST_PIECES)
    ):
        return texts.squeezed(element.text[:_MOST_LABEL])
    return texts.squeezed(" ".join(islice(element.strings, _MOST_PIECES))[:_MOST_LABEL])


def read_texts(root: Element) -> Texts:
    """The visible text of a tree that holds only what is shown. This takes the tree apart."""
    root.strip_tags(f"{_INLINE}:not([href])")
    prose = _prose(root)

    root.strip_tags(_INLINE)
    root.normalize()
    text = _words(root)
    hidden = [one for one in root.select("[style*=none]") if _NOT_SHOWN.search(one.attr("style") or "")]
    concealed = sum(len(_words(element)) for element in outermost(hidden))

    has_main = root.select_one(MAIN) is not None
    has_menus = root.select_one(ASIDE) is not None
    in_content = (one for one in outermost(hidden) if not one.closest(ASIDE) and (not has_main or one.closest(MAIN)))
    concealed_content = sum(len(_words(element)) for element in in_content)
    root.remove(ASIDE)
    main = " ".join(filter(None, map(_words, outermost(root.select(MAIN)))))
    content = main
    if len(main) < _LEAST_MAIN:
        content = _words(root) if has_menus else text
    return Texts(
        text=text,
        content=content or text,
        main=main if has_main else None,
        prose=prose,
        opening=_opening(root),
        outside_menus=len(content),
        concealed=concealed,
        concealed_content=concealed_content,
        list_items=len(root.select("li, dt")),
        table_rows=len(root.select("tr")),
    )


def _prose(root: Element) -> str:
    unlabelled = copy.copy(root).remove(f"{ASIDE}, {_LABELS}")
    unlabelled.normalize()
    pieces = " ".join(islice(unlabelled.stripped_strings, _MOST_PROSE_WORDS))
    words = pieces.split(maxsplit=_MOST_PROSE_WORDS)[:_MOST_PROSE_WORDS]
    return " ".join(words)[:_MOST_PROSE]


def _words(element: Element) -> str:
    """Once the inline elements are stripped, every edge of an element parts words."""
    return texts.squeezed(" ".join(element.stripped_strings))


def outermost(elements: list[Element]) -> list[Element]:
    """Those of the elements that lie in no other."""
    every = set(elements)
    return [element for element in elements if every.isdisjoint(element.ancestors)]


def _opening(root: Element) -> str:
    """A paragraph in `<main>` comes before any other, and then one below the H1."""
    best = (root.select_one(MAIN) is not None, root.select_one("h1") is not None)
    found: dict[tuple[bool, bool], str] = {}
    past_h1 = False
    for element in root.iter_elements(("h1", "p")):
        past_h1 |= element.tag == "h1"
        rank = (element.closest(MAIN) is not None, past_h1)
        if element.tag == "p" and rank not in found and _is_opening(element):
            found[rank] = _words(element)[:4000]
        if best in found:
            break
    return found[max(found)] if found else ""


def _is_opening(paragraph: Element) -> bool:
    hidden = paragraph.closest("noscript, pre, [style*='display:none'], [style*='display: none']")
    if hidden is not None or BYLINE.search(paragraph.attr("class") or ""):
        return False
    text = _words(paragraph)
    return texts.length(text) >= _SENTENCE and (text.endswith(".") or not _DATELINE.search(text))
