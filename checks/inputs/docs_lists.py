"""The pages that a site's sitemaps and llms.txt files name, read with the docs in mind."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from proofboard.checks.core.verdict import Unmeasured
from proofboard.checks.inputs import editions, sitemaps
from proofboard.checks.inputs.llms_files import docs_llms_places, llms_places, scoped_links
from proofboard.checks.inputs.site_urls import home_folder
from proofboard.checks.inputs.sitemaps import SitemapFile
from proofboard.checks.inputs.text_files import look_for
from proofboard.evidence.answers.answer import Answer, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.urls import lies_under

MOST_SITEMAPS = 12
MOST_LLMS_FILES = 6
_ENOUGH_PAGES = 10
_WORD = re.compile(r"[a-z0-9]+(?:\.\d+)*")
_DOCS_WORDS = {"docs", "doc", "documentation", "guide", "guides", "reference", "api", "manual"}
_OTHER_WORDS = {"blog", "post", "posts", "news", "product", "products", "tag", "tags", "author", "image", "video"}


@dataclass
class Listed:
    """The URLs that one kind of list names, as they are written."""

    urls: list[str] = field(default_factory=list)
    is_partial: bool = False
    """Whether some of it was withheld from us, or cut by our limits."""
    withheld: Answer | None = None
    """For llms.txt, the answer that we could not read."""


def in_sitemaps(site: BrandEvidence, docs: Document, folder: str) -> Listed:
    """The URLs under a folder. The sitemap of a host often lists only the first page of each version."""
    found = Listed()
    read: set[str] = set()
    searches = (partial(sitemaps.search, site, folder), partial(sitemaps.search_docs, site, docs))
    for search in searches:
        _read_sitemaps(site, search, folder, found, read)
        if sum(not _is_edition_root(url) for url in found.urls[:200]) >= 2:
            return found
    # The main site's sitemap may list docs that are on another host. If it is withheld, that says little about them.
    was_partial = found.is_partial
    _read_sitemaps(site, partial(sitemaps.search, site, home_folder(site)), folder, found, read)
    return Listed(found.urls, was_partial)


def in_llms_files(site: BrandEvidence, docs: Document, folder: str) -> Listed:
    """The links of the docs' llms.txt, or else of the site's, and of those that it links in turn."""
    try:
        lookup = look_for(site, chain(docs_llms_places(site, docs), llms_places(site)), "llms-txt")
    except Unread as missed:
        return Listed(is_partial=True, withheld=missed.answer)
    found = Listed()
    queue = [lookup.answer.doc.fetch.request.url] if lookup.found else []
    for place, url in enumerate(queue):
        answer = site.answer(url, "llms-txt") if place < MOST_LLMS_FILES else None
        found.is_partial |= not answer or bool(answer.reason) or answer.doc.fetch.cut
        if answer and answer.is_content and not answer.doc.is_html:
            links = [link for link, _ in scoped_links(site, answer.doc)]
            found.urls += links
            nested = (link for link in links if _is_nested_index(link, folder) and site.is_own(link))
            queue += [link for link in nested if link not in queue][:MOST_LLMS_FILES]
    return found


def _read_sitemaps(
    site: BrandEvidence, search: Callable[[], list[SitemapFile]], folder: str, found: Listed, read: set[str]
) -> None:
    """Read the likeliest file next. Once enough pages are known, stop at the first file that adds none."""
    try:
        tried = search()
    except Unread:
        found.is_partial = True
        return
    except Unmeasured:
        return
    if not tried or not tried[-1].exists:
        return
    first = tried[-1].doc.fetch.request.url
    queue = [first, *(() if site.robots(first).reason else sitemaps.declared(site, first))]
    while queue := [url for url in dict.fromkeys(queue) if url not in read and site.is_own(url)]:
        if len(read) == MOST_SITEMAPS:
            found.is_partial = True
            return
        url = queue[0]
        file = sitemaps.open_sitemap(site, url)
        read.add(url)
        found.is_partial |= bool(file.answer.reason) or not file.sitemap.whole
        if file.sitemap.kind == "sitemapindex":
            queue += filter(None, (urls.normalize(entry.loc) for entry in file.sitemap.entries[:2000]))
        else:
            pages = site.once(("pages under", url, folder), partial(_pages_under, file, folder))
            if file.exists and not pages and len(found.urls) >= _ENOUGH_PAGES:
                return
            found.urls += pages
        queue.sort(key=partial(_unlikeliness, folder))


def _pages_under(file: SitemapFile, folder: str) -> list[str]:
    return [entry.loc for entry in file.sitemap.entries if lies_under(entry.loc, folder)]


def _unlikeliness(folder: str, sitemap: str) -> tuple[int, bool, bool]:
    """A sitemap's name may hold the docs' path, language or version, or those of something else."""
    own = set(_WORD.findall(urls.path(folder).lower()))
    words = set(_WORD.findall(urls.target(sitemap).lower()))
    is_other = any(word in _OTHER_WORDS or editions.is_edition(word) for word in words - own - {"en"})
    return -len(words & own), is_other, words.isdisjoint(_DOCS_WORDS)


def _is_edition_root(url: str) -> bool:
    return editions.may_be_edition(url.rstrip("/").rpartition("/")[2])


def _is_nested_index(url: str, folder: str) -> bool:
    path = urls.path(url)
    if not path.endswith(".txt") or "llms" not in path or re.search(r"llms[-_](?:full|small|ctx)", path):
        return False
    return lies_under(url, folder) or (urls.origin(url) == urls.origin(folder) and not path.endswith("/llms.txt"))
