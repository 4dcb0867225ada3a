"""The facts of an HTML page, and what follows from them alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from proofboard.evidence.readers import json_ld, shells
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.code_blocks import code_language
from proofboard.evidence.records.formats import Json

ENOUGH_TEXT = shells.ENOUGH_TEXT
SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")
_REFRESH = re.compile(r"\s*+[\d.]*+\s*+[;,]\s*+(?:url\s*+=)?(.*)", re.I | re.S)
_GO_TO = re.compile(r"\blocation(?:\.href)? ?=(?!=)|\blocation\.(?:replace|assign)\(")

Attributes = Mapping[str, str]


class Anchor(NamedTuple):
    href: str
    text: str


class Heading(NamedTuple):
    level: int
    text: str
    aside: bool
    """Whether it stands in navigation, a sidebar or a footer."""


@dataclass
class Page:
    title: str = ""
    base: str = ""
    lang: str = ""
    text: str = ""
    """What a reader gets without JavaScript."""
    content: str = ""
    """The text of the main content: `<main>` if there is one, without navigation, sidebars and footers."""
    main: str | None = None
    """The text of `<main>`, however short. None when the page marks no main content."""
    prose: str = ""
    """The text that is in no menu, link, button or heading."""
    outside_menus: int = 0
    """How many characters of the text lie outside navigation, sidebars and footers."""
    opening: str = ""
    """The first paragraph of the main content that is long enough to be a sentence."""
    concealed: int = 0
    """How many characters of the text an inline `display: none` hides."""
    source_length: int = 0
    metas: list[Attributes] = field(default_factory=list)
    noscript_metas: list[Attributes] = field(default_factory=list)
    link_tags: list[Attributes] = field(default_factory=list)
    links_in_head: int = 0
    """How many of the link tags, from the first, are in the head."""
    anchors: list[Anchor] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    scripts: list[Attributes] = field(default_factory=list)
    inline_scripts: list[str] = field(default_factory=list)
    """Only the short ones, and those that name WebMCP's entry point."""
    json_ld_sources: list[str] = field(default_factory=list)
    forms: list[Attributes] = field(default_factory=list)
    preformatted: list[tuple[Attributes, Attributes | None, list[Attributes]]] = field(default_factory=list)
    """The attributes of each `<pre>`, of the `<code>` in it, and of the elements around it."""
    list_items: int = 0
    table_rows: int = 0
    byline: str = ""
    times: list[str] = field(default_factory=list)
    asks_for_password: bool = False
    empty_mount: str | None = None
    """An element that a framework would render into, left empty."""
    mount_in_main: bool = False
    empty_area: bool = False
    """Whether an element that is named as the place for the content is empty."""
    asks_for_script: bool = False
    ended: set[str] = field(default_factory=set)
    """Which of `head`, `main` and `body` were read to their end. It matters for a page that was read in part."""
    complete: bool = True
    """False when the bound on work stopped the pass early."""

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
    def description(self) -> str:
        return " ".join(self.meta("description").split())

    @cached_property
    def text_length(self) -> int:
        return texts.length(self.text)

    @cached_property
    def words(self) -> int:
        """Of the main content."""
        return texts.words(self.content)

    @cached_property
    def code_languages(self) -> list[str]:
        """One for each code block, empty when it names none."""
        return [language for block in self.preformatted if (language := code_language(*block)) is not None]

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

    @cached_property
    def refresh(self) -> str | None:
        """Where a meta refresh sends the reader, when the page holds little else.

        One inside <noscript> is an app's fallback, unless a script forwards the page too.
        """
        if self.text_length >= ENOUGH_TEXT:
            return None
        for meta in (*self.metas, *(self.noscript_metas if self.script_redirect else ())):
            match = meta.get("http-equiv", "").lower() == "refresh" and _REFRESH.match(meta.get("content", ""))
            if match and (to := match[1].strip(" '\"")):
                return to
        return None

    @property
    def script_redirect(self) -> str | None:
        """The statement that sends a browser on, when the page holds next to nothing else."""
        if self.text_length >= 200 or self.empty_mount:
            return None
        return next((match[0] for script in self.inline_scripts if (match := _GO_TO.search(script))), None)

    @cached_property
    def shell_sign(self) -> str | None:
        """Why this is an app shell, or None."""
        return shells.shell_sign(self)
