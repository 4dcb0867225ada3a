"""All that is known of an HTML page. `html.read_page` makes it, in one parse."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from proofboard.evidence.readers import json_ld
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.fetch_view import FetchView
from proofboard.evidence.readers.structure import Structure
from proofboard.evidence.records.formats import Json

ENOUGH_TEXT = 500
"""A page with this many characters is no app shell, forwarding stub or bare error page."""
SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
_REFRESH = re.compile(r"\s*+[\d.]*+\s*+[;,]\s*+(?:url\s*+=)?(.*)", re.I | re.S)
_GO_TO = re.compile(r"\blocation(?:\.href)? ?=(?!=)|\blocation\.(?:replace|assign)\(")

Attributes = Mapping[str, str]
_AUTHOR_METAS = ("author", "article:author", "og:article:author", "dc.creator", "dcterms.creator", "citation_author")
_DATE_METAS = (
    "article:modified_time",
    "article:published_time",
    "og:updated_time",
    "date",
    "last-modified",
    "dc.date",
    "dc.date.issued",
    "dcterms.date",
    "dcterms.modified",
    "dcterms.created",
    "parsely-pub-date",
)


class Anchor(NamedTuple):
    """A link of a page, as it is written."""

    href: str
    text: str


class Heading(NamedTuple):
    """A heading of a page."""

    level: int
    text: str
    aside: bool
    """Whether it stands in navigation, a sidebar or a footer."""


class Mount(NamedTuple):
    """An element that a framework would render into, left empty."""

    name: str
    in_main: bool


@dataclass(frozen=True)
class Page:
    """What checks, the detection of walls and the fetch tool's view need of one page."""

    title: str
    base: str
    lang: str
    source_length: int
    ended: frozenset[str]
    """Which of `head`, `main` and `body` were read to their end. It matters for a page that was cut."""

    text: str
    """What a reader gets without JavaScript."""
    content: str
    """The text of the main content: `<main>` if there is one, without navigation, sidebars and footers."""
    main: str | None
    """The text of `<main>`, however short. None when the page marks no main content."""
    prose: str
    """The start of the text that is in no menu, link, button or heading."""
    opening: str
    """The first paragraph of the main content that is long enough to be a sentence."""
    outside_menus: int
    """How many characters of `content` lie outside navigation, sidebars and footers."""
    concealed: int
    """How many characters of the text an inline `display: none` hides."""
    concealed_content: int
    """Those of them that are in the main content."""
    view: FetchView
    structure: Structure

    metas: tuple[Attributes, ...]
    noscript_metas: tuple[Attributes, ...]
    link_tags: tuple[Attributes, ...]
    links_in_head: int
    """How many of the link tags, from the first, are in the head."""
    scripts: tuple[Attributes, ...]
    inline_scripts: tuple[str, ...]
    """Only the short ones, and those that name WebMCP's entry point."""
    json_ld_sources: tuple[str, ...]
    forms: tuple[Attributes, ...]
    hrefs: tuple[str, ...]
    link_texts: tuple[str, ...]
    """One for each href. Two tuples of strings move to disk and back several times as fast as one of records."""
    headings: tuple[Heading, ...]
    code_languages: tuple[str, ...]
    """One for each code block, empty when it names none."""
    has_preformatted: bool
    list_items: int
    table_rows: int
    byline: str
    times: tuple[str, ...]

    asks_for_password: bool
    asks_for_script: bool
    empty_mount: Mount | None
    gap: str | None
    """What stands where content could be: `an iframe` or `a skeleton`."""
    empty_area: bool
    """Whether an element that is named as the place for the content is empty."""

    def meta(self, *names: str) -> str:
        """The first content of a meta tag with one of these names. Sites mix up `name` and `property`."""
        return next((self._named_metas[name] for name in names if name in self._named_metas), "")

    @cached_property
    def _named_metas(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for meta in self.metas:
            if content := meta.get("content", "").strip():
                for key in ("name", "property"):
                    found.setdefault(meta.get(key, "").strip().lower(), content)
        return found

    @property
    def anchors(self) -> list[Anchor]:
        return list(map(Anchor, self.hrefs, self.link_texts))

    @property
    def description(self) -> str:
        return texts.squeezed(self.meta("description"))

    @property
    def canonicals(self) -> list[str]:
        return [tag["href"] for tag in self.link_tags if tag.get("rel") == "canonical" and tag.get("href")]

    @property
    def heading(self) -> str:
        """The first H1 that has text and stands outside navigation, sidebars and footers."""
        return next((one.text for one in self.headings if one.level == 1 and one.text and not one.aside), "")

    @property
    def has_prose(self) -> bool:
        return texts.length(self.prose[:ENOUGH_TEXT]) >= ENOUGH_TEXT

    @property
    def has_content(self) -> bool:
        """Whether the main content is more than a login form would have around it."""
        return texts.length(self.content[:ENOUGH_TEXT]) >= ENOUGH_TEXT

    @cached_property
    def text_length(self) -> int:
        return texts.length(self.text)

    @cached_property
    def words(self) -> int:
        """Of the main content."""
        return texts.words(self.content)

    @cached_property
    def json_ld(self) -> list[json_ld.Block]:
        return [json_ld.read_block(source) for source in self.json_ld_sources]

    @cached_property
    def nodes(self) -> list[Json]:
        """The typed JSON-LD nodes of the blocks that parse."""
        return [node for block in self.json_ld for node in json_ld.nodes(block.value)]

    @property
    def runs_scripts(self) -> bool:
        return any(script.get("type", "").lower() in SCRIPT_TYPES for script in self.scripts)

    @property
    def refresh(self) -> str | None:
        """Where a meta refresh sends the reader, when the page holds little else.

        One inside <noscript> is an app's fallback, unless a script forwards the page too.
        """
        if self.has_prose or self.text_length >= ENOUGH_TEXT:
            return None
        for meta in (*self.metas, *(self.noscript_metas if self.script_redirect else ())):
            match = meta.get("http-equiv", "").lower() == "refresh" and _REFRESH.match(meta.get("content", ""))
            target = match[1].strip(" '\"") if match else ""
            if target:
                return target
        return None

    @property
    def script_redirect(self) -> str | None:
        """The statement that sends a browser on, when the page holds next to nothing else."""
        if self.text_length >= 200 or self.empty_mount:
            return None
        return next((match[0] for match in map(_GO_TO.search, self.inline_scripts) if match), None)


def author(page: Page) -> str:
    """A page's author, from JSON-LD, a meta tag or a byline. Empty when there is none."""
    names = (_name(node.get("author")) for node in page.nodes)
    return texts.brief(next(filter(None, names), "") or page.meta(*_AUTHOR_METAS) or page.byline, 100)


def stated_dates(page: Page) -> Iterator[str]:
    """Each published or modified date as it is written, valid or not."""
    yield from json_ld.strings(page.nodes, "dateModified", "datePublished")
    yield from filter(None, map(page.meta, _DATE_METAS))
    yield from page.times


def _name(value: object) -> str:
    if isinstance(value, list):
        return next(filter(None, map(_name, value)), "")
    if isinstance(value, dict):
        return _name(value.get("name")) or _name(value.get("@id"))
    return value.strip() if isinstance(value, str) else ""
