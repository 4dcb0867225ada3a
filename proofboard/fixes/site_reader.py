"""Reading a site's pages for a draft."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from proofboard.auditing.audit import with_fetches
from proofboard.checks.core.verdict import Status, Unmeasured
from proofboard.checks.inputs.links import follow
from proofboard.checks.inputs.site_urls import home_folder, is_docs_page
from proofboard.checks.inputs.sitemaps import listed_pages
from proofboard.checks.library.llms_txt import llms_lookup
from proofboard.crawler.fetcher import Fetcher
from proofboard.evidence.answers.answer import Unread
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.directives import read_directives
from proofboard.evidence.records import urls
from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.urls import lies_under, page_key

T = TypeVar("T")


@dataclass
class SiteReader:
    """Fetches the pages that a draft lists, and keeps remarks about those that it left out."""

    fetcher: Fetcher
    max_pages: int
    remarks: list[str] = field(default_factory=list)

    def home(self) -> Document:
        site = self.fetcher.site
        answer = self._fetching(lambda: site.home)
        if not answer or not answer.is_content:
            why = site.home.outcome.replace("_", " ")
            raise CannotRun(
                f"{site.brand.home} could not be read ({why}), so there is nothing to draft from. Fix that first."
            )
        return answer.doc

    def pages(self) -> list[Document]:
        """The pages nearest the root come first. One that was not read, or asks not to be indexed, is left out."""
        site = self.fetcher.site
        home = self.home()
        listed = self._fetching(partial(listed_pages, site))
        if not listed:
            self.remarks.append("No sitemap was found, so the pages are those that the home page links.")
            listed = [url for url, _ in home.links if lies_under(url, home_folder(site))]
        nearest = sorted(filter(is_docs_page, listed), key=lambda url: urls.path(url).rstrip("/").count("/"))
        distinct: dict[str, str] = {}
        for url in (home.url, *filter(None, [site.brand.docs]), *nearest):
            distinct.setdefault(page_key(url), url)
        wanted = list(distinct.values())
        if left := wanted[self.max_pages :]:
            self.remarks.append(f"{len(left)} more pages were not read. --max-pages takes more.")
        found: dict[str, Document] = {}
        for url in wanted[: self.max_pages]:
            answer = self._fetching(partial(site.answer, url, "page"))
            if not answer or not answer.is_content:
                self.remarks.append(f"Left out, as it was not read ({answer and answer.outcome}): {url}")
            elif answer.doc.is_html and site.is_own(answer.doc.url) and not _is_noindex(answer.doc):
                found.setdefault(page_key(answer.doc.url), answer.doc)
        return list(found.values())

    def published(self) -> Document | None:
        """The llms.txt that the site serves now."""
        lookup = self._fetching(partial(llms_lookup, self.fetcher.site, urls.origin(self.home().url)))
        return lookup.answer.doc if lookup and lookup.found else None

    def is_dead(self, url: str) -> bool:
        verdict = self._fetching(partial(follow, self.fetcher.site, url))
        return bool(verdict and verdict.status is Status.FAIL)

    def _fetching(self, ask: Callable[[], T]) -> T | None:
        """Call `ask`, and fetch each URL that it needs. Gives None if one of them could not be read."""
        try:
            return with_fetches(self.fetcher, ask)
        except (Unread, Unmeasured):
            return None


def _is_noindex(doc: Document) -> bool:
    rules = read_directives(doc.fetch.header_values("x-robots-tag"), doc.page.metas, bots=())
    return any(rule.name in ("noindex", "none") for rule in rules)
