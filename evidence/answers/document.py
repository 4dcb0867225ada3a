"""A fetch together with its stored body, and the facts read from it."""

import re
from collections.abc import Callable, MutableMapping
from functools import cached_property, wraps
from itertools import accumulate
from typing import Any, TypeVar

from proofboard.evidence.readers import shells
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.fetch_view import FetchView, read_plain
from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.page import Page
from proofboard.evidence.readers.robots import Robots
from proofboard.evidence.readers.walls import Wall, may_be_wall, wall_in_body, wall_in_headers
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import FETCH_TOOL, PLAIN, Fetch

T = TypeVar("T")
Facts = MutableMapping[tuple[object, ...], Any]
# Most links are a plain path, from the root or from a folder above the page, which needs no normalizing.
_PLAIN_PATH = re.compile(r"(/|(?:\.\./){0,20}+)((?:[\w-][\w.-]{0,99}+(?:/|(?![^#]))){0,9}+)(?:#[\w.-]{0,99})?", re.A)
LAST_TEXT = ("last text",)


class Document:
    """A fetch with its body. What is read from a body is kept, and shared between fetches with the same bytes."""

    def __init__(self, fetch: Fetch, load: Callable[[Fetch], bytes], facts: Facts) -> None:
        self.fetch = fetch
        self._load = load
        self._facts = facts
        self._identity = (fetch.body and fetch.body.sha256, fetch.header("content-type"))
        self.remembered: dict[object, Any] = {}

    @property
    def url(self) -> str:
        """Where the fetch ended."""
        return self.fetch.final_url

    @property
    def body(self) -> bytes:
        return self._load(self.fetch) if self.fetch.body else b""

    @property
    def text(self) -> str:
        """The decoded body. Several readers ask for it in a row, so the last one is kept."""
        if self._facts.get(LAST_TEXT, (None,))[0] != self._identity:
            self._facts[LAST_TEXT] = self._identity, texts.decode(self.body, self.fetch.header("content-type"))
        return str(self._facts[LAST_TEXT][1])

    @property
    def media_type(self) -> str:
        return texts.media_type(self.fetch.header("content-type"))

    @property
    def stated_type(self) -> str:
        """The media type as a verdict quotes it."""
        return self.media_type[:100] or "no type"

    @property
    def cache_control(self) -> str:
        """All the rules of its Cache-Control headers, in lower case."""
        return ", ".join(self.fetch.header_values("cache-control")).lower()

    def read(self, reader: Callable[[str], T]) -> T:
        """What a reader makes of the text, computed once."""
        return self._once(reader, lambda: reader(self.text))

    @property
    def is_html(self) -> bool:
        return self.read(texts.is_html)

    @property
    def page(self) -> Page:
        return self.read(read_page)

    @property
    def view(self) -> FetchView:
        """What an agent's fetch tool hands on."""
        return self.page.view if self.is_html else self.read(read_plain)

    @cached_property
    def refresh(self) -> str | None:
        """Where a meta refresh sends the reader, if this is an HTML page that holds little else."""
        return self.page.refresh if self.is_html else None

    @cached_property
    def shell_sign(self) -> str | None:
        """Why this is an app shell, if it is an HTML page and is one."""
        return shells.shell_sign(self.page) if self.is_html else None

    @property
    def robots(self) -> Robots:
        return self._once(Robots, lambda: Robots(self.body))

    @cached_property
    def wall(self) -> Wall | None:
        return wall_in_headers(self.fetch.headers) or self._once(Wall, self._wall_in_body)

    @cached_property
    def links(self) -> list[tuple[str, str]]:
        """The URL and text of each http(s) link on the page, in order."""
        resolved = ((self.resolve(anchor.href), anchor.text) for anchor in self.page.anchors)
        return [(url, text) for url, text in resolved if url]

    def resolve(self, href: str) -> str | None:
        """The URL that a link on this HTML page leads to."""
        plain = _PLAIN_PATH.fullmatch(href)
        if not plain or not (plain[1] or plain[2]):
            return urls.normalize(href, self._base)
        levels_up = len(self._folders) if plain[1] == "/" else plain[1].count("/")
        return self._folders[max(len(self._folders) - 1 - levels_up, 0)] + plain[2]

    @cached_property
    def _folders(self) -> list[str]:
        """The folders from the root down to that of the page."""
        names = filter(None, urls.path(self._base).split("/")[:-1])
        return list(accumulate((f"{name}/" for name in names), initial=f"{urls.origin(self._base)}/"))

    @cached_property
    def _base(self) -> str:
        return (self.page.base and urls.normalize(self.page.base, self.url)) or self.url

    def _wall_in_body(self) -> Wall | None:
        # An error page is read for nothing else, nor is the HTML that answers a request for Markdown.
        is_read_anyway = self.fetch.status == 200 and self.fetch.request.variant in (PLAIN, FETCH_TOOL)
        if not self.is_html or not (is_read_anyway or may_be_wall(self.text)):
            return None
        return wall_in_body(self.text, self.page)

    def _once(self, kind: object, compute: Callable[[], T]) -> T:
        key = (kind, *self._identity)
        try:
            found: T = self._facts[key]
        except KeyError:
            found = self._facts[key] = compute()
        return found


def remembered(ask: Callable[[Document], T]) -> Callable[[Document], T]:
    """Keeps a small fact with its document. A crawl may have moved the page to disk by the next time it is asked."""

    @wraps(ask)
    def recall(doc: Document) -> T:
        if ask not in doc.remembered:
            doc.remembered[ask] = ask(doc)
        fact: T = doc.remembered[ask]
        return fact

    return recall
