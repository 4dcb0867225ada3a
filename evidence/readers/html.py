"""The facts of an HTML page, from one event-driven pass with a bound on its work."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from lxml import etree

from proofboard.evidence.readers import text as texts

ENOUGH_TEXT = 500
_CHUNK = 16 * 1024
# libxml2 walks its stack of open elements for each stray end tag. This bounds end tags times depth.
_MAX_WORK = 50_000_000
_UNSEEN = frozenset({"script", "style", "template", "svg", "iframe", "title", "noembed", "noframes"})
_INLINE = frozenset({"a", "abbr", "b", "code", "em", "i", "kbd", "mark", "small", "span", "strong", "sub", "sup", "u"})
_MOUNT_IDS = re.compile(
    r"(?:(?:react|app|vue|q)[-_])?(?:root|app)|_+(?:next|nuxt|gatsby|docusaurus)|svelte|swagger-ui|application"
)
_MOUNT_TAGS = frozenset({"app", "app-root", "my-app", "redoc", "rapi-doc", "elements-api", "ng-view", "router-outlet"})
_BUNDLE = re.compile(r"(?:^|/)(?:main|app|index|bundle|runtime|chunk|vendor)[\w.~-]{0,60}\.m?js|/_next/|/_nuxt/")
_ASKS_FOR_SCRIPT = re.compile(r"javascript", re.I)
_LOADING = re.compile(r"\W*+(?:(?:loading|please wait).{0,30})?", re.I)
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")

Attributes = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Anchor:
    href: str
    text: str


@dataclass
class Page:
    title: str = ""
    base: str = ""
    text: str = ""
    """What a reader sees without JavaScript."""
    metas: list[Attributes] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    scripts: list[Attributes] = field(default_factory=list)
    empty_mount: str | None = None
    """An element that a framework would render into, left empty."""
    asks_for_script: bool = False
    complete: bool = True
    """False when the bound on work stopped the pass early."""

    @property
    def text_length(self) -> int:
        return texts.length(self.text)

    @property
    def refresh(self) -> str | None:
        """Where a meta refresh sends the reader."""
        for meta in self.metas:
            if meta.get("http-equiv", "").lower() == "refresh" and (to := meta.get("content", "").partition("=")[2]):
                return to.strip(" '\"")
        return None

    @property
    def shell_sign(self) -> str | None:
        """Why this is an app shell, or None. A short page with no sign of client rendering is not one."""
        size = self.text_length
        scripts = [script for script in self.scripts if script.get("type", "").lower() in _SCRIPT_TYPES]
        if size >= ENOUGH_TEXT or not scripts or self.refresh:
            return None
        if self.empty_mount:
            return f"empty {self.empty_mount}"
        if self.asks_for_script and size < 200:
            return "asks for JavaScript"
        bundled = any(script.get("type") == "module" or _BUNDLE.search(script.get("src", "")) for script in scripts)
        return "scripts and no text" if _LOADING.fullmatch(self.text) or (bundled and size < 40) else None


def read_page(text: str) -> Page:
    collector = _Collector()
    parser = etree.HTMLParser(target=collector, no_network=True, encoding="utf-8")  # type: ignore[arg-type]
    data = text.replace("\0", "").encode(errors="replace") or b" "
    work = 0
    try:
        for start in range(0, len(data), _CHUNK):
            chunk = data[start : start + _CHUNK]
            parser.feed(chunk)
            work += collector.depth * chunk.count(b"</")
            if work > _MAX_WORK:
                collector.page.complete = False
                break
        parser.close()
    except etree.LxmlError:
        collector.page.complete = False
    return collector.close()


class _Collector:
    """An lxml parser target. An element whose text matters leaves a note of what to do when it closes."""

    def __init__(self) -> None:
        self.page = Page()
        self.depth = 0
        self._seen: list[str] = []
        self._unseen: list[str] = []
        self._hidden_at = 0
        self._open: list[tuple[int, int, Callable[[str], None]]] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        self.depth += 1
        if self._hidden_at:
            return
        if tag not in _INLINE:
            self._seen.append(" ")
        if tag in _UNSEEN:
            self._hidden_at = self.depth
            self._unseen.clear()
            if tag == "script":
                self.page.scripts.append(dict(attributes))
        elif tag == "a" and "href" in attributes:
            href, label = attributes["href"], attributes.get("aria-label") or attributes.get("title", "")
            self._on_close(lambda text: self.page.anchors.append(Anchor(href, (text or label)[:200])))
        elif tag == "meta":
            self.page.metas.append(dict(attributes))
        elif tag == "base":
            self.page.base = self.page.base or attributes.get("href", "")
        elif tag == "noscript":
            start = len(self._seen)
            self._on_close(lambda text: self._close_noscript(start, text))
        elif tag in _MOUNT_TAGS or (tag != "body" and _MOUNT_IDS.fullmatch(attributes.get("id", "")[:40])):
            name = f"<{tag}>" if tag in _MOUNT_TAGS else f"#{attributes['id']}"
            self._on_close(lambda text: self._close_mount(name, text))

    def end(self, tag: str) -> None:
        if self._hidden_at == self.depth:
            self._hidden_at = 0
            if tag == "title" and not self.page.title:
                self.page.title = _squeezed(self._unseen)
        elif not self._hidden_at:
            while self._open and self._open[-1][0] == self.depth:
                _, start, note = self._open.pop()
                note(_squeezed(self._seen[start : start + 400]))
            if tag not in _INLINE:
                self._seen.append(" ")
        self.depth -= 1

    def data(self, text: str) -> None:
        (self._unseen if self._hidden_at else self._seen).append(text)

    def close(self) -> Page:
        self.page.text = _squeezed(self._seen)
        return self.page

    def _on_close(self, note: Callable[[str], None]) -> None:
        if len(self._open) < 16:  # nested notes would each join the same text
            self._open.append((self.depth, len(self._seen), note))

    def _close_noscript(self, start: int, text: str) -> None:
        if len(text) < ENOUGH_TEXT and _ASKS_FOR_SCRIPT.search(text):
            self.page.asks_for_script = True
            del self._seen[start:]

    def _close_mount(self, name: str, text: str) -> None:
        if _LOADING.fullmatch(text):
            self.page.empty_mount = self.page.empty_mount or name


def _squeezed(parts: list[str]) -> str:
    return " ".join("".join(parts).split())
