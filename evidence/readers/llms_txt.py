"""An llms.txt or any other Markdown file, as CommonMark reads it: its headings, links, front matter and fences."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from proofboard.evidence.readers import text as texts

# A fence may stand in a quote or a list item.
_FENCE = re.compile(r"[ \t>]{0,40}+(?:(?:[-*+]|\d{1,9}[.)]) ++)?+(`{3,}+|~{3,}+)(.*)")

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

# markdown-it rescans some input, such as quotes with lazy lines, so its steps are counted. A listed link takes three.
MAX_STEPS = 100_000
_KEY = re.compile(r"""^["']?([\w-]{1,40})["']?:[ \t]*+(?:\n[ \t]++)?(?!""|'')\S""", re.M)
# The usual entry: one link, then a note with no other. It needs no inline parser, which is several times slower.
_PLAIN_ENTRY = re.compile(r"\[([^\[\]\\`<\n]*+)\]\(([^\x00-\x20\x7f()<\\&]++)\)[^\[<]*+")
# A file made only of these lines can be read one line at a time: headings, such entries, and prose with no link.
_PLAIN_LINE = re.compile(
    rf"(?: {{0,3}}[-*] {_PLAIN_ENTRY.pattern}|(#{{1,6}}) ([^\[<#]++)|(?:[->] )?\**+[^\W\d_][^\[<]*+|>?)"
)


@dataclass(frozen=True)
class Heading:
    """A Markdown heading, with its line."""

    level: int
    text: str
    line: int


@dataclass(frozen=True)
class Link:
    """A Markdown link, with its line."""

    text: str
    target: str
    line: int
    section: str | None
    """The nearest heading above it, other than an H1."""


@dataclass(frozen=True)
class Outline:
    """The headings and links of a Markdown file."""

    headings: tuple[Heading, ...]
    links: tuple[Link, ...]
    complete: bool = True
    """False when the limit on work stopped the reading early."""

    @property
    def titles(self) -> list[Heading]:
        return [heading for heading in self.headings if heading.level == 1]


class _OutOfSteps(Exception):
    pass


def read_outline(text: str) -> Outline:
    """The headings and links of a Markdown text, with their lines. Front matter is skipped."""
    source = texts.lines(text)
    start = front_matter_lines(source)
    lines = [""] * start + source[start:]
    return _read_plain(lines) or read_with_parser(lines)


def _read_plain(lines: list[str]) -> Outline | None:
    """Most generated files are plain, and this takes a tenth of the parser's time. None for any other file."""
    headings: list[Heading] = []
    links: list[Link] = []
    section = None
    for number, line in enumerate(lines, 1):
        match = _PLAIN_LINE.fullmatch(line)
        if not match:
            return None
        label, target, marks, name = match.groups()
        if target:
            links.append(Link(" ".join(label.split()), target, number, section))
        elif marks:
            headings.append(Heading(len(marks), " ".join(name.split()), number))
            section = section if marks == "#" else headings[-1].text
    return Outline(tuple(headings), tuple(links))


def read_with_parser(lines: list[str]) -> Outline:
    """The outline by markdown-it, which any shortcut must agree with."""
    env: dict[str, Any] = {"steps": 0}
    blocks: list[Token] = []
    headings: list[Heading] = []
    links: list[Link] = []
    complete = True
    section = None
    try:
        _parser().block.parse("\n".join(lines), _parser(), env, blocks)
    except _OutOfSteps:
        complete = False
    env["steps"] = 0
    try:
        for place, block in enumerate(blocks):
            if block.type != "inline" or not block.map:
                continue
            line = block.map[0] + 1
            opening = blocks[place - 1]
            if opening.type == "heading_open":
                headings.append(Heading(int(opening.tag[1]), " ".join(block.content.split()), line))
                section = section if opening.tag == "h1" else headings[-1].text
            links += (Link(label, target, line + below, section) for label, target, below in _links(block.content, env))
    except _OutOfSteps:
        complete = False
    return Outline(tuple(headings), tuple(links), complete)


def front_matter_lines(source: list[str]) -> int:
    """How many of the first lines are YAML front matter, its two fences included."""
    if source[0].strip() != "---":
        return 0
    return next((number for number, line in enumerate(source[1:200], 2) if line.strip() == "---"), 0)


def front_matter_keys(text: str) -> list[str]:
    """The top-level keys of the front matter that have a value, in lower case."""
    source = texts.lines(text[:20_000])
    block = "\n".join(source[1 : max(front_matter_lines(source) - 1, 1)])
    return [key.lower() for key in _KEY.findall(block)]


def _links(content: str, env: dict[str, Any]) -> Iterator[tuple[str, str, int]]:
    """The text and target of each link in a paragraph, and how many lines below the paragraph's first it starts."""
    if plain := _PLAIN_ENTRY.fullmatch(content):
        yield " ".join(plain[1].split()), plain[2], 0
    elif "](" in content or ("<" in content and ":" in content) or ("]" in content and "references" in env):
        tokens = _parser().inline.parse(content, _parser(), env, [])
        breaks = [match.start() for match in re.finditer("\n", content)]
        opened = 0
        for place, token in enumerate(tokens):
            if token.type == "link_open":
                opened = place
            link = tokens[opened]
            if token.type == "link_close" and "start" in link.meta and link.attrs["href"]:
                label = "".join(part.content or " " for part in tokens[opened + 1 : place])
                yield " ".join(label.split()), str(link.attrs["href"]), bisect_left(breaks, link.meta.pop("start"))


def _step(env: Any) -> bool:
    env["steps"] += 1
    if env["steps"] > MAX_STEPS:
        raise _OutOfSteps
    return False


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline  # slow to import, and many sites have no Markdown

    def count_block(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        return _step(state.env)

    def count_inline(state: "StateInline", silent: bool) -> bool:
        return _step(state.env)

    def placed(rule: Any) -> Any:
        """Inline tokens have no positions of their own."""

        def run(state: "StateInline", silent: bool) -> bool:
            start = state.pos
            count = len(state.tokens)
            found: bool = rule(state, silent)
            if found and not silent:
                next(token for token in state.tokens[count:] if token.type == "link_open").meta["start"] = start
            return found

        return run

    class Parser(MarkdownIt):
        """Targets stay as they are written. Nothing is rendered, and urls.normalize decides what is a URL."""

        def normalizeLink(self, url: str) -> str:
            return url

        def normalizeLinkText(self, link: str) -> str:
            return link

        def validateLink(self, url: str) -> bool:
            return True

    parser = Parser("commonmark").disable("emphasis")
    parser.block.ruler.before("code", "count", count_block, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    parser.inline.ruler.before("text", "count", count_inline)
    parser.inline.ruler.at("link", placed(rules_inline.link))
    parser.inline.ruler.at("autolink", placed(rules_inline.autolink))
    return parser


def unclosed_fence(text: str) -> int | None:
    """The line of the fence that swallows the rest of the file, if there is one."""
    opened_at = None
    opening = ""
    for number, line in enumerate(texts.lines(text), 1):
        fence = _FENCE.match(line)
        if not fence:
            continue
        marks = fence[1]
        rest = fence[2].strip()
        if opened_at:
            if marks.startswith(opening) and not rest:
                opened_at = None
        elif marks[0] == "~" or "`" not in rest:
            opened_at = number
            opening = marks
    return opened_at
