"""A sample that is drawn evenly from all known pages, by the lowest hash of their paths below the docs' root.

Each page that is read may name more, so the draw goes on until no known page has a lower hash than a sampled one.
"""

import heapq
from bisect import insort
from itertools import chain

from proofboard.checks.inputs import docs_lists
from proofboard.checks.inputs.docs_root import first_page, root_by_address, root_by_pages
from proofboard.checks.inputs.docs_scope import DocsScope, included_folders, naming_parameters
from proofboard.checks.inputs.known_pages import KnownPages
from proofboard.checks.inputs.link_walk import MOST_FETCHES, PAGES_WANTED, LinkWalk, Walked
from proofboard.checks.inputs.logins import needs_login
from proofboard.checks.inputs.page_content import best_form, content_id, has_content
from proofboard.checks.inputs.sample import STRAY, Origin, Sample
from proofboard.checks.inputs.site_urls import has_left, names_markdown
from proofboard.checks.inputs.tool_pages import (
    is_index,
    is_page,
    links_in_prose_only,
    links_of,
    open_page,
    open_spellings,
    with_menus,
)
from proofboard.evidence.answers.answer import Answer, Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records.brand import Scope
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.fetch import FETCH_TOOL
from proofboard.evidence.records.formats import sha256
from proofboard.evidence.records.urls import lies_under

MOST_SECTIONS = 20
LEAST_KNOWN = 10
"""With fewer known pages and a list that we could not read, there is no rank."""
LEAST_READ = 5
"""Nor is there one if our budget held fewer pages than this."""
_MOST_INCLUDED_FOLDERS = 5


class EvenDraw:
    """One draw in progress. A step that lacks a fetch raises before it changes anything, so it can be taken again."""

    def __init__(self, site: BrandEvidence, draw: Draw, docs_url: str) -> None:
        self._site = site
        self._draw = draw
        self._docs = open_page(site, docs_url)
        self._opened: dict[str, Answer | None] = {}
        self._indexes: dict[str, str] = {}
        self._drawn: list[tuple[str, str]] = []
        self._by_hash: list[str] = []  # sorted, and without the hashes, which take more memory than the names
        self._by_depth: list[tuple[int, int, bool, str]] = []
        self._contents: dict[str, str] = {}
        self._drawn_content: dict[str, str] = {}
        self._is_out_of_requests = False
        self._withheld: Answer | None = None
        self._walked: Walked | None = None
        self._learn_from_lists()

    def walk(self) -> Walked:
        """Follow links from the docs page as an agent would, until they lead to enough pages."""
        walk = self._walk
        enough = min(PAGES_WANTED, self._draw.size) if self._draw.size < self._draw.board_size else PAGES_WANTED
        while not self._walked and (name := walk.next_page()) is not None:
            if walk.fetches >= MOST_FETCHES * enough // PAGES_WANTED or walk.reached >= enough or not self._read(name):
                break
            page = self._opened.get(name)
            walk.step(self._known.names(links_of(page)) if page else ())
            if page and page.reason:
                self._withheld = page
        if not self._walked:
            others = len(self._known.pages) - (self._first in self._known.pages)
            # Where a small budget ended the walk early, less is asked of it.
            goal = walk.reached if self._is_out_of_requests else PAGES_WANTED if walk.next_page() is None else enough
            wanted = min(goal, others)
            self._walked = Walked(min(walk.reached, wanted), wanted, self._withheld)
        return self._walked

    def sample(self, origin: Origin) -> Sample:
        """Read the shallowest pages while they may name many more, and then those with the lowest hashes."""
        self.walk()
        known = self._known.pages
        size = self._draw.size
        while self._by_depth and (len(self._opened) < self._sections or len(known) <= size):
            shallowest = self._by_depth[0]
            if not self._read(shallowest[-1]):
                break
            self._by_depth.remove(shallowest)  # its links may have put another page first
            heapq.heapify(self._by_depth)
        while self._by_hash and len(self._opened) < MOST_FETCHES + 2 * size:
            name = self._by_hash[0]
            key = self._key(name)
            if (len(self._drawn) >= size and key > self._drawn[size - 1][0]) or not self._read(name):
                break
            self._by_hash.remove(name)
            # A copy of a drawn page takes no place, so that planting many cannot crowd out the others.
            if self._is_content(name) and self._drawn_content.setdefault(self._contents.get(name, name), name) == name:
                insort(self._drawn, (key, name))
        return self._result(origin)

    def knows(self, url: str) -> bool:
        """Whether a list, or a page that was read, names this page."""
        return self._scope.name(url, is_listed=True) in self._known.pages

    @property
    def links_kept(self) -> int:
        return self._known.links_kept

    def _learn_from_lists(self) -> None:
        site = self._site
        docs = self._docs
        start = first_page(docs)
        declared = site.brand.scope or Scope()
        root = root_by_address(site.brand, docs)
        links = list(links_of(docs))
        sitemap = docs_lists.in_sitemaps(site, docs.doc, root.url)
        llms = docs_lists.in_llms_files(site, docs.doc, root.url)
        corrected = root_by_pages(root, site.brand, start, sitemap.urls + llms.urls, links)
        if corrected != root:
            root = corrected
            first = docs.doc if lies_under(start, root.url) else open_page(site, root.url).doc
            sitemap = docs_lists.in_sitemaps(site, first, root.url)
        others = [
            one for one in included_folders(declared, start) if site.is_own(one) and not lies_under(one, root.url)
        ]
        for folder in others[:_MOST_INCLUDED_FOLDERS]:
            sitemap.urls += docs_lists.in_sitemaps(site, docs.doc, folder).urls

        parameters = naming_parameters(root, start, (*sitemap.urls, *llms.urls, *links))
        self._scope = DocsScope(root, start, parameters, declared)
        self._known = KnownPages(self._scope)
        self._lists_are_partial = sitemap.is_partial or (llms.is_partial and not sitemap.urls)
        names = self._known.add_listed([start], "docs")
        self._first = next(iter(names), None)
        for name in names:
            self._known.pages[name].urls = (docs.requested,)
        names += self._known.add_listed(sitemap.urls, "sitemap")
        listed = len(names)
        names += self._known.add_listed(llms.urls, "llms.txt")
        # A redraw must not come upon the old pages just because they are all that is left to know.
        if (sitemap.is_partial or llms.is_partial) and self._draw.replaced_seed is None:
            for source, _, url in (key.partition(" ") for key in self._draw.previous):
                names += self._known.add_listed([url], source) if source != STRAY else []
        unlisted = self._known.add_linked(links, docs.doc, 1)
        is_whole = listed > 1 and not sitemap.is_partial and 10 * len(unlisted) <= listed and not others
        self._sections = 0 if is_whole else min(MOST_SECTIONS, 2 * self._draw.size // 5)
        self._queue(names + unlisted)
        self._withheld = llms.withheld
        way_in = llms.urls + (links if self._first is None else [])  # a scope may leave the docs page out
        self._walk = LinkWalk(self._known, self._first, self._known.names(way_in))

    def _queue(self, names: list[str]) -> None:
        dropped = set(self._known.drop_copies())
        if dropped:
            self._drawn = [one for one in self._drawn if one[1] not in dropped]
        kept = [name for name in names if name in self._known.pages]
        for name in kept:
            heapq.heappush(self._by_depth, self._known.shallowness(name))
        if not self._by_hash:
            self._by_hash = sorted(kept, key=self._key)
            return
        for name in kept:
            insort(self._by_hash, name, key=self._key)

    def _key(self, name: str) -> str:
        return _hash(self._draw.seed, name)

    def _read(self, name: str) -> bool:
        """Read a page, unless it was read already or has been dropped. False if the budget has no room for it."""
        known = self._known.pages.get(name)
        if not known or name in self._opened:
            return True
        if self._is_out_of_requests:
            return False
        page = open_spellings(self._site, [url for url in known.urls if self._site.is_own(url)])
        if page and page.reason is Reason.BUDGET_EXHAUSTED:
            self._is_out_of_requests = True
            return False
        if not page or not is_page(page):
            self._opened[name] = None
            return True
        if _gives_own_content(self._site, page):
            self._contents[name] = content_id(page.doc)
        self._opened[name] = page
        if is_index(page):
            self._indexes[name] = page.requested
        shown = with_menus(page)
        links = chain(links_of(shown), links_of(page) if shown is not page else ())
        self._queue(self._known.add_linked(links, shown.doc, known.distance + 1))
        return True

    def _is_content(self, name: str) -> bool:
        return bool(self._opened.get(name)) and name not in self._indexes and name in self._known.pages

    def _result(self, origin: Origin) -> Sample:
        size = self._draw.size
        known = self._known.pages
        read = list(filter(self._is_content, self._opened))
        unread = len(known.keys() - self._opened.keys())
        if unread or len(read) > size:
            drawn = [name for _, name in self._drawn]
            names = list(dict.fromkeys([*drawn, *sorted(read, key=self._key)]))[:size]
        else:  # a census is the same under every seed
            names = sorted(read or self._indexes, key=lambda name: _hash("", name))[:size]
        answers = {name: page for name in names if (page := self._opened[name])}
        pages = {page.requested: self._source(name, page) for name, page in answers.items()}
        pages = dict(sorted(pages.items(), key=lambda one: one[1] != "docs")) or {self._docs.requested: "docs"}
        listed = max(len(read) + unread, len(pages))
        limit = "pages" if self._known.is_full else "lists" if self._lists_are_partial else None
        if self._site.brand.scope and not answers and not self._is_out_of_requests:
            limit = "scope"
        is_cut_short = self._is_out_of_requests and len(pages) < size
        saw_all = bool(answers) and not any(page and page.reason for page in self._opened.values())
        knows_too_few = limit == "scope" or (self._lists_are_partial and listed < LEAST_KNOWN)
        return Sample(
            docs=self._docs.requested,
            origin=origin,
            pages=pages,
            listed=listed,
            complete=listed == len(pages) and saw_all and not limit and not is_cut_short,
            root=self._scope.root.url,
            why=self._scope.root.why,
            indexes=sorted(url for url in self._indexes.values() if url not in pages),
            limit="budget" if is_cut_short else limit,
            too_small=len(answers) < LEAST_READ if is_cut_short else knows_too_few,
        )

    def _source(self, name: str, page: Answer) -> str:
        """A dead URL that was no page at the last visit is a broken link, if it is in prose or names Markdown."""
        known = self._known.pages[name]
        was_page = f"links {page.requested}" in self._draw.previous
        if known.source != "links" or not page.is_absent or was_page:
            return known.source
        is_stray = names_markdown(page.requested) or all(
            links_in_prose_only(doc, known.urls) for doc in known.referrers
        )
        return STRAY if is_stray else known.source


def _gives_own_content(site: BrandEvidence, page: Answer) -> bool:
    """This also asks for all that the stages need of a page, so that the budget runs out between two pages."""
    doc = page.doc
    if not page.is_content or not site.is_own(doc.url):
        return False
    best_form(site, doc)
    if not has_content(doc) or not site.answer(doc.fetch.request.url, "sample", FETCH_TOOL).is_content:
        return False
    return not has_left(page) and not needs_login(page)


def _hash(seed: str, name: str) -> str:
    return sha256(f"{seed} {name}".encode(errors="replace"))
