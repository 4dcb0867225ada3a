"""Finding a site's sitemap, and reading as much of it as a few requests allow."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from proofboard.checks.core.verdict import Citation, Unmeasured, Verdict, at_line, at_parse_error, failed, unmeasured
from proofboard.checks.inputs.links import relations
from proofboard.checks.inputs.site_urls import folder_of_docs, folders_above, home_folder, site_folders
from proofboard.evidence.answers.answer import Answer, Reason, Unread, require_read
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.sitemap import Sitemap, SitemapUrl, read_sitemap
from proofboard.evidence.readers.text import ParseError
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.urls import lies_under

MAX_FILES = 4
_DECLARED_TRIED = 2
_VERSION = re.compile(r"/(?:latest|stable|main|master|dev|v?\d[\w.-]{0,20})/?$")
_USUAL_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml")


@dataclass(frozen=True)
class SitemapFile:
    """What one URL answered, read as a sitemap."""

    answer: Answer
    sitemap: Sitemap

    @property
    def doc(self) -> Document:
        return self.answer.doc

    @property
    def exists(self) -> bool:
        return self.answer.is_content and self.sitemap.kind not in ("html", "plain", "empty")

    def malformed(self, error: ParseError) -> Verdict:
        # A line of the inflated text is no line of the stored bytes.
        cited = self.doc if self.sitemap.gzipped else at_parse_error(self.doc, error)
        return failed("malformed", cited, url=self.doc.url, line=error.line, problem=error.problem)


@dataclass
class SitemapSet:
    """The sitemap files that were read, and whether they are all there are."""

    files: list[SitemapFile] = field(default_factory=list)
    whole: bool = True
    withheld: bool = False
    """Whether robots.txt or a sitemap file could not be read, as against there being more than we read."""
    missing: list[tuple[SitemapFile, SitemapFile]] = field(default_factory=list)
    """Each index that names a sitemap which does not exist, with what that URL answered."""

    def pages(self) -> Iterator[tuple[SitemapFile, SitemapUrl]]:
        for file in self.files:
            if file.sitemap.kind != "sitemapindex":
                yield from ((file, entry) for entry in file.sitemap.entries)


def open_sitemap(site: BrandEvidence, url: str) -> SitemapFile:
    """What a URL answers, read as a sitemap."""
    answer = site.answer(url, "sitemap")
    doc = answer.doc
    if not answer.is_content:
        return SitemapFile(answer, Sitemap("empty"))
    return SitemapFile(answer, site.once(("sitemap", url), lambda: read_sitemap(doc.body, doc.fetch.cut)))


def declared(site: BrandEvidence, folder: str) -> dict[str, Citation]:
    """The sitemaps that robots.txt names, those under the folder first, each with its line."""
    robots = site.robots(folder)
    if not robots.exists:
        return {}
    lines = robots.doc.robots.values("sitemap")[:200]
    resolved = [(urls.normalize(line.value, robots.doc.url), line) for line in lines if line.value]
    named = [(url, line) for url, line in resolved if url]
    named.sort(key=lambda pair: not lies_under(pair[0], folder))
    return {url: at_line(robots.doc, line.number, line.text) for url, line in named}


def _usual_names(site: BrandEvidence) -> tuple[str, ...]:
    """WordPress has a name of its own, which is worth a request only on a site that shows it."""
    is_wordpress = site.home.is_content and any(relations(site.home.doc, "https://api.w.org/"))
    return (*_USUAL_NAMES, "wp-sitemap.xml") if is_wordpress else _USUAL_NAMES


def _open_until_found(site: BrandEvidence, places: Iterable[str]) -> list[SitemapFile]:
    tried = []
    for url in dict.fromkeys(places):
        tried.append(open_sitemap(site, url))
        if tried[-1].exists:
            break
    return tried


def search(site: BrandEvidence, folder: str) -> list[SitemapFile]:
    """Each place that was tried. The last is the sitemap, if there is one: it is missing only if all were read."""
    robots = site.robots(folder)
    named = {} if robots.reason else declared(site, folder)
    root = f"{urls.origin(folder)}/"
    reachable = [url for url in named if site.in_scope(url)][:_DECLARED_TRIED]
    own = [url for url in reachable if lies_under(url, folder)]
    beside = [folder + _USUAL_NAMES[0]] if folder != root else []
    usual = [root + name for name in _usual_names(site)]
    tried = _open_until_found(site, [*own, *beside, *reachable, *usual])
    if tried[-1].exists:
        return tried
    require_read([robots, *(file.answer for file in tried)])
    for url, line in named.items():
        if url in reachable or site.is_private(url):
            continue
        if site.in_scope(url):
            raise Unmeasured(unmeasured(Reason.BUDGET_EXHAUSTED, "sitemap_not_tried", line, url=url))
        raise Unmeasured(unmeasured(Reason.NO_REGISTERED_SURFACE, "out_of_scope", line, url=url))
    return tried


def search_docs(site: BrandEvidence, docs: Document) -> list[SitemapFile]:
    """Like `search`, for docs that are built apart from the site: where their page says, and in the folders above."""
    if services.is_shared(docs.url):
        return []
    *folders, root = folders_above(docs.url)
    named = [url for url, _ in relations(docs, "sitemap") if site.is_own(url)][:1]
    tried = _open_until_found(site, [*named, *(folder + _USUAL_NAMES[0] for folder in reversed(folders))])
    if not tried or not tried[-1].exists:
        tried += search(site, root)
    if not tried[-1].exists:
        require_read(file.answer for file in tried)
    return tried


def search_site(site: BrandEvidence) -> list[SitemapFile]:
    """Like `search`, for the site's sitemap or else that of the declared docs."""
    tried = search(site, home_folder(site))
    if not tried[-1].exists and site.docs and site.docs.exists:  # docs that we could not read may have one
        more = search_docs(site, site.docs.doc)
        tried = list({file.doc.fetch.request.url: file for file in (*tried, *more)}.values())
    return sorted(tried, key=lambda file: file.exists)


def listing(site: BrandEvidence, folder: str) -> SitemapSet:
    """The pages that the sitemap of a folder lists."""
    return read_from(site, search(site, folder)[-1], folder)


def docs_listing(site: BrandEvidence, docs: Document) -> SitemapSet:
    """The sitemap that lists the docs which start at a page: that of their host if it does, or else their own."""
    if services.is_shared(docs.url):
        return SitemapSet()
    root = f"{urls.origin(docs.url)}/"
    folder = folder_of_docs(site, docs.url) or home_folder(site)
    try:
        general = read_from(site, search(site, root)[-1], folder)
    except (Unread, Unmeasured):
        general = SitemapSet()  # if the docs have no sitemap of their own, search_docs raises this again
    # The sitemap of a host often has one entry for each version of the docs, and none for their pages.
    under = (entry for _, entry in general.pages() if lies_under(entry.loc, folder) and not _VERSION.search(entry.loc))
    if len(list(islice(under, 2))) == 2:
        return general
    return read_from(site, search_docs(site, docs)[-1], folder)


def read_from(site: BrandEvidence, first: SitemapFile, folder: str) -> SitemapSet:
    """A sitemap, then the others that robots.txt names and the children of an index, those for the folder first."""
    if not first.exists:
        return SitemapSet()
    start = first.doc.fetch.request.url
    withheld = bool(site.robots(folder).reason)
    found = SitemapSet(whole=not withheld, withheld=withheld)
    # Each URL to read, with the index that names it.
    queue: dict[str, SitemapFile | None] = dict.fromkeys([start, *(declared(site, folder) if found.whole else ())])
    for place in range(MAX_FILES):
        if place == len(queue):
            break
        url, index = list(queue.items())[place]
        file = open_sitemap(site, url) if site.in_scope(url) else None
        if file and file.exists:
            found.files.append(file)
            queue |= dict.fromkeys(_children(file, folder), file)
        elif file and not file.answer.reason and index:
            found.missing.append((index, file))
        found.withheld |= bool(file and file.answer.reason)
        is_read = file and not file.answer.reason and file.sitemap.whole and not file.sitemap.error
        found.whole &= bool(is_read) or site.is_private(url)
    found.whole &= len(queue) <= MAX_FILES
    return found


def listed_locations(site: BrandEvidence) -> list[str]:
    """The URLs in the site's sitemap as they are written. Empty when it is absent or could not be read."""
    try:
        return [entry.loc for _, entry in read_from(site, search_site(site)[-1], home_folder(site)).pages()]
    except (Unread, Unmeasured):
        return []


def listed_pages(site: BrandEvidence) -> list[str]:
    """The same-site URLs of the site's sitemap, normalized and in its order."""
    folders = site_folders(site)
    found = filter(None, map(urls.normalize, listed_locations(site)))
    return list(dict.fromkeys(url for url in found if any(lies_under(url, folder) for folder in folders)))


def _children(file: SitemapFile, folder: str) -> Iterator[str]:
    locations = [entry.loc for entry in file.sitemap.entries] if file.sitemap.kind == "sitemapindex" else []
    if name := urls.path(folder).strip("/").rpartition("/")[2]:
        locations.sort(key=lambda location: name not in location.partition("://")[2].partition("/")[2])
    return filter(None, map(urls.normalize, locations[: 4 * MAX_FILES]))
