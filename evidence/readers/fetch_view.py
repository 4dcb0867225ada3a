"""A page as an agent's fetch tool hands it on: converted to Markdown with its menus kept, and no script run."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Self

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.html_events import parse_html
from proofboard.evidence.readers.main_content import Block, NamedMenu, main_content, named_menu
from proofboard.evidence.readers.page import Attributes

WINDOWS = (50_000, 100_000)
"""How many characters OpenCode and Claude Code keep of a converted page."""

_MAX_INDENT = 12
_DROPPED = frozenset({"script", "style", "template", "iframe", "noembed", "noframes"})
_CONTROLS = frozenset({"button", "svg"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_MENU_TAGS = frozenset({"nav", "aside", "footer", "title", "noscript", "select", "dialog"})
_BLOCKS = frozenset({
    "address", "article", "blockquote", "body", "center", "dd", "details", "div", "dl", "dt", "fieldset", "figcaption",
    "figure", "form", "header", "hgroup", "hr", "li", "main", "menu", "ol", "p", "pre", "section", "summary", "table",
    "tbody", "td", "tfoot", "th", "thead", "tr", "ul", *_HEADINGS, *_MENU_TAGS,
})  # fmt: skip
_MAY_BE_NAMED_MENUS = frozenset({"div", "ul", "section", "table", "td"})
_MARKS = {"b": "**", "strong": "**", "i": "_", "em": "_", "code": "`"}
_LETTER = re.compile(r"[^\W_]")
_LINE = re.compile(r"\S[^\n]*+")
_PLACE_ON_PAGE = re.compile(r"#[^/!]")
_MENU_ROLES = frozenset({"navigation", "complementary", "contentinfo", "banner", "search", "menu", "dialog"})


@dataclass(frozen=True)
class FetchView:
    """What the agent gets, and which parts of it are the page's main content.

    That content is a run of passages: paragraphs, list items, headings and code blocks. A page has thousands, and a
    crawl moves views to disk and back, so they are kept as text and numbers and not as objects.
    """

    text: str
    content_text: str
    """The visible words of the passages, without markup."""
    starts: Sequence[int]
    """Where each passage starts in `text`."""
    sizes: Sequence[int]
    """How many characters of `text` each takes."""
    word_sizes: Sequence[int]
    """How many characters of `content_text` each takes. A space follows."""
    open_ended: bool = True
    """Whether the main content may go on past the end of what was read."""
    complete: bool = True
    """False when the bound on work stopped the conversion early."""

    @classmethod
    def of(cls, text: str, starts: Iterable[int], sizes: Iterable[int], passages: Sequence[str]) -> Self:
        return cls(text, " ".join(passages), array("L", starts), array("L", sizes), array("L", map(len, passages)))

    @property
    def content_start(self) -> int:
        return self.starts[0] if self.starts else len(self.text)

    @property
    def content_end(self) -> int:
        return self.starts[-1] + self.sizes[-1] if self.starts else len(self.text)

    @property
    def content_length(self) -> int:
        return sum(self.sizes)

    def content_within(self, window: int) -> int:
        """How many characters of the main content lie in the first `window` characters."""
        begun = bisect_left(self.starts, window)
        return begun and sum(self.sizes[: begun - 1]) + min(self.sizes[begun - 1], window - self.starts[begun - 1])

    def passages(self) -> Iterator[str]:
        """The visible words of each."""
        start = 0
        for size in self.word_sizes:
            yield self.content_text[start : start + size]
            start += size + 1


def read_view(text: str) -> FetchView:
    """HTML is converted. Markdown and plain text are handed on as they are, and are all content."""
    if texts.is_html(text):
        converter = _Converter()
        complete = parse_html(text, converter, converter.note_end)
        return converter.view(complete=complete)
    if texts.is_binary(text):
        return FetchView.of("", (), (), ())
    lines = _LINE.findall(text)
    return FetchView.of(text, (line.start() for line in _LINE.finditer(text)), map(len, lines), lines)


@dataclass(slots=True)
class _Context:
    """What an open element passes on to its children. One that changes nothing shares its parent's."""

    in_main: bool = False
    in_menu: bool = False
    named_menu: NamedMenu | None = None
    link: str = ""
    in_pre: bool = False
    in_control: bool = False
    """A button's label or a drawing's is handed on, but is not content."""
    indent: int = 0

    def copy(self) -> "_Context":
        return _Context(
            self.in_main, self.in_menu, self.named_menu, self.link, self.in_pre, self.in_control, self.indent
        )


@dataclass(slots=True)
class _Converter:
    """An lxml parser target that writes one block of Markdown for each run of inline content."""

    _context: _Context = field(default_factory=_Context)
    _open: list[tuple[_Context, str]] = field(default_factory=list)
    """For each open element, the context around it and the Markdown that closes it."""
    _dropped: int = 0
    """How many more are open, in or as an element that is left out."""
    _main_closed: bool = False
    _blocks: list[Block] = field(default_factory=list)
    _markdown: list[str] = field(default_factory=list)
    _text: list[str] = field(default_factory=list)
    _prefix: str = ""
    _has_prose: bool = False
    _links_elsewhere: bool = False
    _open_ended: bool = True

    @property
    def depth(self) -> int:
        return 1 + len(self._open) + self._dropped

    def note_end(self, complete: bool) -> None:
        self._open_ended = not self._main_closed

    def start(self, tag: str, attributes: Attributes) -> None:
        if self._dropped or tag in _DROPPED:
            self._dropped += 1
            return
        parent, closing = self._context, ""
        if tag in _BLOCKS:
            if self._markdown:
                self._flush()
            self._start_block(tag, attributes)
        elif tag == "a" and (href := attributes.get("href")):
            title = attributes.get("title")
            self._own_context().link, closing = href, f']({href} "{title}")' if title else f"]({href})"
            self._markdown.append("[")
        elif tag == "img" and (source := attributes.get("src")):
            self._markdown.append(f"![{attributes.get('alt', '')}]({source})")
        elif tag in _CONTROLS:
            self._own_context().in_control = True
        elif tag == "br":
            self.data("\n")
        elif tag in _MARKS and not parent.in_pre:
            closing = _MARKS[tag]
            self._markdown.append(closing)
        self._open.append((parent, closing))

    def end(self, tag: str) -> None:
        if self._dropped:
            self._dropped -= 1
            return
        parent, closing = self._open.pop() if self._open else (self._context, "")
        if closing:
            self._markdown.append(closing)
        if tag in _BLOCKS and self._markdown:
            self._flush()
        if self._context.in_main and not parent.in_main:
            self._main_closed = True
        self._context = parent

    def data(self, text: str) -> None:
        # White space that opens a block would be stripped.
        if self._dropped or (not self._markdown and text.isspace()):
            return
        self._markdown.append(text)
        context = self._context
        if context.in_control:
            return
        self._text.append(text)
        if not self._has_prose and _LETTER.search(text):
            self._has_prose = not context.link
            self._links_elsewhere = self._links_elsewhere or not _PLACE_ON_PAGE.match(context.link)

    def close(self) -> None:
        """lxml requires this of a target."""

    def view(self, *, complete: bool) -> FetchView:
        self._flush()
        chosen, parts = sorted(main_content(self._blocks)), [block.markdown for block in self._blocks]
        sizes = list(map(len, parts))
        starts = [0, *accumulate(sizes)]
        passages = [self._blocks[index].text for index in chosen]
        self._blocks.clear()  # lxml's parser keeps its target in a reference cycle
        view = FetchView.of("".join(parts), map(starts.__getitem__, chosen), map(sizes.__getitem__, chosen), passages)
        return replace(view, open_ended=self._open_ended, complete=complete)

    def _own_context(self) -> _Context:
        """Give the element that is being opened a context that it may change."""
        self._context = self._context.copy()
        return self._context

    def _start_block(self, tag: str, attributes: Attributes) -> None:
        role = attributes.get("role") if attributes else None
        if tag == "main" or role == "main":
            context = self._own_context()
            context.in_main, context.in_menu, context.named_menu = True, False, None
        elif tag in _MENU_TAGS or role in _MENU_ROLES or (tag == "header" and not self._context.in_main):
            self._own_context().in_menu = True
        elif attributes and tag in _MAY_BE_NAMED_MENUS and (menu := _named_menu(attributes)):
            self._own_context().named_menu = menu
        if tag == "li":
            self._prefix = _indent(self._context.indent) + "*   "
            self._own_context().indent += 1
        elif tag == "pre":
            self._own_context().in_pre = True
        elif tag in _HEADINGS:
            self._prefix += "#" * int(tag[1]) + " "

    def _flush(self) -> None:
        context, written = self._context, "".join(self._markdown).strip()
        if written:
            line = f"```\n{written}\n```" if context.in_pre else texts.squeezed(written)
            if "*" in self._prefix:
                markdown = f"{self._prefix}{line}\n"
            else:
                indent = _indent(context.indent) if context.indent else ""
                markdown = f"{indent}{self._prefix}{line}\n{indent}\n"
            is_plain = len(self._text) == len(self._markdown) and not context.in_pre
            text = line if is_plain else texts.squeezed("".join(self._text))
            # Links to places on the page are its table of contents, unless they are the headings themselves.
            is_toc = not (self._has_prose or self._links_elsewhere or "#" in self._prefix) and _LETTER.search(text)
            in_menu = context.in_menu or bool(is_toc) or not (text or "![" in line)
            self._blocks.append(
                Block(markdown, text, not self._has_prose, context.in_main, in_menu, context.named_menu)
            )
            self._prefix = ""
        self._markdown, self._text, self._has_prose, self._links_elsewhere = [], [], False, False


def _named_menu(attributes: Attributes) -> NamedMenu | None:
    return named_menu(f"{attributes.get('class', '')} {attributes.get('id', '')}")


def _indent(depth: int) -> str:
    return "    " * min(depth, _MAX_INDENT)
