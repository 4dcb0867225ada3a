"""Converting a page's tree as an agent's fetch tool does: to Markdown, with its menus kept."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from turbohtml import Element, Text

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.fetch_view import FetchView
from proofboard.evidence.readers.main_content import Block, NamedMenu, is_index, main_content, named_menu

_MAX_INDENT = 48
_MAX_DEPTH = 512  # the parser's own bound, which only the content of a <noscript> can pass
_MENU_TAGS = frozenset({"nav", "aside", "footer", "title", "noscript", "select", "dialog"})
_MENU_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "search", "menu", "dialog"})
_HEADING_MARKS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_BLOCKS = frozenset({
    "address", "article", "blockquote", "body", "center", "dd", "details", "div", "dl", "dt", "fieldset", "figcaption",
    "figure", "form", "header", "hgroup", "hr", "li", "main", "menu", "ol", "p", "pre", "section", "summary", "table",
    "tbody", "td", "tfoot", "th", "thead", "tr", "ul", *_HEADING_MARKS, *_MENU_TAGS,
})  # fmt: skip
_MAY_BE_NAMED_MENUS = frozenset({"div", "ul", "section", "table", "td"})
_OPENS_MORE = frozenset({"main", "header", "li", "pre", *_HEADING_MARKS, *_MENU_TAGS, *_MAY_BE_NAMED_MENUS})
_MARKS = {"b": "**", "strong": "**", "i": "_", "em": "_", "code": "`"}
_LETTER = re.compile(r"[^\W_]")
_PLACE_ON_PAGE = re.compile(r"#[^/!]")


def convert(root: Element, *, open_ended: bool) -> FetchView:
    """What a fetch tool hands on for a page's tree."""
    converter = _Converter()
    converter.walk(root, _Place(), depth=0)
    blocks = converter.blocks
    chosen = main_content(blocks)
    sizes = [len(block.markdown) for block in blocks]
    starts = [0, *accumulate(sizes)]
    view = FetchView.of(
        "".join([block.markdown for block in blocks]),
        [starts[index] for index in chosen],
        [sizes[index] for index in chosen],
        [blocks[index].text for index in chosen],
    )
    among_content = blocks[chosen[0] : chosen[-1]] if chosen else []
    contents = sum(len(block.markdown) for block in among_content if block.is_contents_entry)
    return replace(view, open_ended=open_ended, is_index=is_index(blocks), dropped=_dropped(root), contents=contents)


def _dropped(root: Element) -> int:
    """Of a `<pre>` that begins with a `<code>`, Turndown keeps only that first element."""
    size = 0
    for code in root.select("pre > code:first-child"):
        pre = code.parent
        if isinstance(pre, Element) and next(iter(pre)) == code and len(pre) > 1:
            labels = sum(len(button.text) for button in pre.select("button"))
            size += max(len(texts.squeezed(pre.text)) - len(texts.squeezed(code.text)) - labels, 0)
    return size


@dataclass
class _Place:
    """What surrounds a node. An element that changes nothing shares its parent's."""

    in_main: bool = False
    in_menu: bool = False
    named_menu: NamedMenu | None = None
    in_pre: bool = False
    in_control: bool = False
    """A button's label or a drawing's is handed on, but is not content."""
    indent: str = ""
    link: str = ""

    @cached_property
    def indented(self) -> "_Place":
        return replace(self, indent=f"{self.indent}    "[:_MAX_INDENT])

    @cached_property
    def preformatted(self) -> "_Place":
        return replace(self, in_pre=True)

    def with_link(self, href: str) -> "_Place":
        return _Place(self.in_main, self.in_menu, self.named_menu, self.in_pre, self.in_control, self.indent, href)


class _Converter:
    """Writes one block of Markdown for each run of inline content."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._prefix = ""
        self._markdown: list[str] = []
        self._text: list[str] = []
        self._has_prose = False
        self._links_elsewhere = False

    def walk(self, parent: Element, place: _Place, depth: int) -> None:
        """Writes an element's children."""
        markdown = self._markdown
        for node in parent:
            if type(node) is Text:
                text = node.data
                if markdown or not text.isspace():
                    self._write(text, place)
                continue
            if type(node) is not Element:
                continue
            tag = node.tag
            closing = ""
            inside = place
            if tag in _BLOCKS:
                if markdown:
                    self._end_block(place)
                if tag in _OPENS_MORE or node.attr("role"):
                    inside = self._open_block(node, tag, place)
            elif tag in _MARKS and not place.in_pre:
                closing = _MARKS[tag]
                markdown.append(closing)
            else:
                closing, inside = self._open_inline(node, tag, place)

            if node.find() is not None and depth <= _MAX_DEPTH:
                self.walk(node, inside, depth + 1)
            elif text := node.text:
                self._write(text, inside)

            if closing:
                markdown.append(closing)
            elif markdown and tag in _BLOCKS:
                self._end_block(inside)

    def _write(self, text: str, place: _Place) -> None:
        self._markdown.append(text)
        if place.in_control:
            return
        self._text.append(text)
        if not self._has_prose and _LETTER.search(text):
            if not place.link:
                self._has_prose = True
            elif not _PLACE_ON_PAGE.match(place.link):
                self._links_elsewhere = True

    def _open_inline(self, element: Element, tag: str, place: _Place) -> tuple[str, _Place]:
        """Gives the Markdown that closes it, and the place inside it."""
        href = element.attr("href") if tag == "a" else None
        if href:
            self._markdown.append("[")
            title = element.attr("title")
            return f']({href} "{title}")' if title else f"]({href})", place.with_link(href)
        if tag in ("button", "svg"):
            return "", replace(place, in_control=True)
        if tag == "img" and element.attr("src"):
            self._markdown.append(f"![{element.attr('alt') or ''}]({element.attr('src')})")
        elif tag == "br":
            self._write("\n", place)
        return "", place

    def _open_block(self, element: Element, tag: str, place: _Place) -> _Place:
        role = element.attr("role")
        if tag == "main" or role == "main":
            place = replace(place, in_main=True, in_menu=False, named_menu=None)
        elif tag in _MENU_TAGS or role in _MENU_ROLES or (tag == "header" and not place.in_main):
            place = replace(place, in_menu=True)
        elif tag in _MAY_BE_NAMED_MENUS:
            menu = named_menu(element.attr("class"), element.attr("id"))
            if menu:
                place = replace(place, named_menu=menu)
        if tag == "li":
            self._prefix = place.indent + "*   "
            return place.indented
        if tag == "pre":
            return place.preformatted
        self._prefix += _HEADING_MARKS.get(tag, "")
        return place

    def _end_block(self, place: _Place) -> None:
        written = "".join(self._markdown).strip()
        if written:
            prefix = self._prefix
            line = f"```\n{written}\n```" if place.in_pre else texts.squeezed(written)
            markdown = f"{prefix}{line}\n" if "*" in prefix else f"{place.indent}{prefix}{line}\n{place.indent}\n"
            is_plain = len(self._text) == len(self._markdown) and not place.in_pre
            text = line if is_plain else texts.squeezed("".join(self._text))
            # Links to places on the page are its table of contents, unless they are the headings themselves.
            is_toc = not (self._has_prose or self._links_elsewhere or "#" in prefix) and _LETTER.search(text)
            in_menu = place.in_menu or bool(is_toc) or not (text or "![" in line)
            is_entry = bool(is_toc) and not place.in_menu and not place.named_menu
            block = Block(markdown, text, not self._has_prose, place.in_main, in_menu, place.named_menu, is_entry)
            self.blocks.append(block)
            self._prefix = ""
        self._markdown.clear()
        self._text.clear()
        self._has_prose = self._links_elsewhere = False
