"""The outline of an llms.txt or any other Markdown file: its headings and links, with their lines."""

import re
from dataclasses import dataclass

from proofboard.evidence.readers import text as texts

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})[ \t]*")
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,})")
_KEY = re.compile(r"""^["']?([\w-]{1,40})["']?:[ \t]*+(?:\n[ \t]++)?(?!""|'')\S""", re.M)
_CODE_SPAN = re.compile(r"`[^`]*`")
_LINK = re.compile(
    r"(?<!!)\[((?:[^\[\]]|\[[^\[\]]{0,200}+\]){0,500}+)\]"
    r"\( ?(?:<([^<>]{1,2000}+)>|((?:[^()\s]|\([^()\s]{0,200}+\)){1,2000}+))([^()]{0,300}+)\)"
)


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    line: int


@dataclass(frozen=True)
class Link:
    text: str
    target: str
    line: int
    section: str | None
    """The nearest heading above it, the H1 aside."""


@dataclass(frozen=True)
class Outline:
    headings: tuple[Heading, ...]
    links: tuple[Link, ...]

    @property
    def titles(self) -> list[Heading]:
        return [heading for heading in self.headings if heading.level == 1]


def read_outline(text: str) -> Outline:
    headings: list[Heading] = []
    links: list[Link] = []
    source = texts.lines(text)
    start = front_matter_lines(source)
    fence, section, above = "", None, ""
    for number, line in enumerate(source[start:], start + 1):
        if mark := _FENCE.match(line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
        if fence or mark:
            above = ""
            continue
        if heading := _heading(line, above, number):
            headings.append(heading)
            section = heading.text if heading.level > 1 else section
        if "](" in line:
            links += _links(line, number, section)
        above = "" if heading else line.strip()
    return Outline(tuple(headings), tuple(links))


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


def _heading(line: str, above: str, number: int) -> Heading | None:
    if match := _HEADING.match(line):
        return Heading(len(match[1]), match[2].strip(), number)
    if above[:1].isalnum() and (match := _UNDERLINE.fullmatch(line)):
        return Heading(1 if match[1][0] == "=" else 2, above, number - 1)
    return None


def _links(line: str, number: int, section: str | None) -> list[Link]:
    prose = _CODE_SPAN.sub(lambda span: "" if "](" in span[0] else span[0], line)
    found = []
    for label, bracketed, bare, rest in _LINK.findall(prose):
        # What follows a space is a quoted title, or else the rest of a URL that was not escaped.
        target = bracketed or (bare if rest.strip()[:1] in ("", '"', "'") else bare + rest.rstrip())
        found.append(Link(label, target, number, section))
    return found
