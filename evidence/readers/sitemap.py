"""Sitemaps: XML or a list of URLs, gzipped or not, with bounds on size and nesting and no entities."""

import codecs
import re
import zlib
from dataclasses import dataclass, field, replace

from lxml import etree

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.text import ParseError

MAX_BYTES = 8 * 1024 * 1024
MAX_ENTRIES = 50_000
_MAX_DEPTH = 32
_CHUNK = 64 * 1024
_ENTRY_TAGS = {"urlset": "url", "sitemapindex": "sitemap"}
_FEEDS = ("rss", "feed")
_ROOT = re.compile(r"<(?:\w{1,20}:)?(?:urlset|sitemapindex|rss|feed)[\s>]")
_ENTRY = re.compile(r"<(?:\w{1,20}:)?(?:url|sitemap)[\s>/]")
_ABSOLUTE = re.compile(r"https?://\S", re.I)


@dataclass(frozen=True, slots=True)
class SitemapUrl:
    """One entry of a sitemap."""

    loc: str
    lastmod: str = ""


@dataclass
class Sitemap:
    """What a file holds when it is read as a sitemap."""

    kind: str
    """`urlset`, `sitemapindex`, `text`, `feed` or `other`; `html`, `plain` and `empty` are no sitemap at all."""
    entries: list[SitemapUrl] = field(default_factory=list)
    """Those before the error, if there is one."""
    error: ParseError | None = None
    whole: bool = True
    """False when a bound stopped the reading."""
    gzipped: bool = False


def read_sitemap(body: bytes, cut: bool = False) -> Sitemap:
    """Read a body as a sitemap. `cut` says that our size limit cut it short."""
    if not body.startswith(b"\x1f\x8b"):
        return _read(body, cut)
    inflater = zlib.decompressobj(wbits=31)
    try:
        data = inflater.decompress(body, MAX_BYTES)
    except zlib.error:
        data = b""
    if not data or not (inflater.eof or cut or len(data) == MAX_BYTES):
        return Sitemap("other", error=ParseError("the gzip data is damaged", 1, ""), gzipped=True)
    return replace(_read(data, not inflater.eof), gzipped=True)


def _read(data: bytes, cut: bool) -> Sitemap:
    text = texts.decode(data)
    start = text[:8192].lstrip()
    if not start and not text.strip():
        return Sitemap("empty")
    if texts.is_html(text) and not _ROOT.search(start):
        return Sitemap("html")
    if _ABSOLUTE.match(start):
        return _read_list(text, cut)
    if not start.startswith("<") and not _ROOT.search(start):
        return Sitemap("plain")
    position = text.find("<!ENTITY")
    if position >= 0:
        return Sitemap("other", error=ParseError.at(text, position, "declares XML entities, which are not read"))
    return _read_xml(data, text, cut)


def _read_list(text: str, cut: bool) -> Sitemap:
    lines = texts.lines(text)[: -1 if cut else None]
    sitemap = Sitemap("text", whole=not cut and len(lines) <= MAX_ENTRIES + 1)
    for number, line in enumerate(map(str.strip, lines[:MAX_ENTRIES]), 1):
        if _ABSOLUTE.match(line):
            sitemap.entries.append(SitemapUrl(line))
        elif line:
            return replace(sitemap, error=ParseError("a line is not an absolute URL", number, texts.brief(line)))
    return sitemap


def _read_xml(data: bytes, text: str, cut: bool) -> Sitemap:
    collector = _Collector()
    sitemap = collector.sitemap
    parser = etree.XMLParser(target=collector, resolve_entities=False, no_network=True, load_dtd=False)  # type: ignore[arg-type]
    # Blank lines before the declaration are a common slip of templates, and search engines forgive it.
    data = data.removeprefix(codecs.BOM_UTF8)
    stripped = data.lstrip()
    try:
        for start in range(0, len(stripped), _CHUNK):
            parser.feed(stripped[start : start + _CHUNK])
        if not cut:
            parser.close()
    except etree.XMLSyntaxError as error:
        lines = texts.lines(text)
        number = min(max(error.lineno or 1, 1) + data.count(b"\n", 0, len(data) - len(stripped)), len(lines))
        quote = lines[number - 1][max((error.offset or 0) - 100, 0) :]
        sitemap.error = ParseError(texts.brief(f"not well-formed XML ({error.msg})"), number, texts.brief(quote))
    except _Stop as stop:
        cut = cut or not stop.problem
        sitemap.error = ParseError.at(text, _place(text, collector), stop.problem) if stop.problem else None
    sitemap.whole = not cut
    return sitemap


def _place(text: str, collector: "_Collector") -> int:
    """Where the entry that was being read starts, or else the root element. A parser's target is told no lines."""
    for count, entry in enumerate(_ENTRY.finditer(text), 1):
        if count == collector.started:
            return entry.start()
    return max(text.find(f"<{collector.root}"), 0)


class _Stop(Exception):
    def __init__(self, problem: str = "") -> None:
        self.problem = problem


class _Collector:
    """An lxml parser target, so that no tree is held."""

    def __init__(self) -> None:
        self.sitemap = Sitemap("other")
        self.root = ""
        self.started = 0
        self._depth = 0
        self._namespace = ""
        self._entry_tag = ""
        self._fields: dict[str, str] = {}
        self._text: list[str] = []
        self.data = self._text.append

    def start(self, tag: str, attributes: object) -> None:
        self._depth += 1
        self._text.clear()
        if self._depth == 1:
            self._begin(tag)
        elif self._depth == 2:
            self._fields.clear()
            if tag == self._entry_tag:
                self.started += 1
        elif self._depth > _MAX_DEPTH:
            raise _Stop(f"nested more than {_MAX_DEPTH} levels deep")

    def end(self, tag: str) -> None:
        if self._depth == 3:
            self._fields[tag] = "".join(self._text).strip()
        elif self._depth == 2 and tag == self._entry_tag:
            if self.started > MAX_ENTRIES:
                raise _Stop
            loc = self._fields.get(f"{self._namespace}loc", "")
            if not _ABSOLUTE.match(loc):
                raise _Stop("an entry has no <loc> with an absolute URL")
            self.sitemap.entries.append(SitemapUrl(loc, self._fields.get(f"{self._namespace}lastmod", "")))
        self._depth -= 1

    def close(self) -> None:
        """lxml requires this of a target."""

    def _begin(self, tag: str) -> None:
        self.root = tag.rpartition("}")[2]
        self._namespace = tag.removesuffix(self.root)
        if self.root in _FEEDS:
            self.sitemap.kind = "feed"
            raise _Stop
        if self.root == "Error":  # a storage bucket's answer for a missing file
            self.sitemap.kind = "plain"
            raise _Stop
        if self.root not in _ENTRY_TAGS:
            raise _Stop(f"the root element is <{self.root}>, not <urlset> or <sitemapindex>")
        self.sitemap.kind = self.root
        self._entry_tag = self._namespace + _ENTRY_TAGS[self.root]
