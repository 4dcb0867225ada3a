"""The sample of a brand's docs: its docs page, and more pages drawn by hash so that the sample holds still."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Self

from proofboard.checks.core.rubric import Sampling
from proofboard.checks.core.verdict import Unmeasured
from proofboard.checks.inputs.docs_scope import Origin, edition, folders, is_docs_page, locate_docs
from proofboard.checks.inputs.llms_files import docs_llms_places, llms_places, scoped_links
from proofboard.checks.inputs.site_urls import home_folder, names_markdown
from proofboard.checks.inputs.sitemaps import docs_listing, listing
from proofboard.checks.inputs.text_files import look_for
from proofboard.evidence.answers.answer import Answer, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.fetch import Request
from proofboard.evidence.records.formats import Json, sha256
from proofboard.evidence.records.urls import lies_under, page_key

_MARKDOWN_ENDING = re.compile(r"(?:(?<=/)index(?:\.html)?|\.llms)?\.mdx?$")
_ENOUGH_PAGES = 9
_Pages = dict[str, list[str]]


@dataclass(frozen=True)
class Sample:
    """Which pages of a brand's docs were chosen, and from what."""

    origin: Origin
    pages: dict[str, str]
    """Each page's URL, and the list that it came from: `sitemap`, `llms.txt` or `links`. The docs page leads."""
    listed: int
    """How many pages of the docs those lists name."""

    @property
    def docs(self) -> str:
        return next(iter(self.pages))

    @property
    def keys(self) -> tuple[str, ...]:
        """What the next crawl needs in order to keep the pages of a list that is then withheld."""
        return tuple(f"{source} {url}" for url, source in self.pages.items())

    def to_json(self) -> Json:
        return {"docs": self.docs, **vars(self)}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(data["origin"], dict(data["pages"]), data["listed"])


@dataclass(frozen=True)
class _List:
    """The URLs that one list names. If it was withheld in whole or in part, its pages from the last sample stay."""

    urls: list[str]
    withheld: bool = False


def with_located_docs(site: BrandEvidence) -> BrandEvidence:
    """The evidence as a rubric that samples the docs sees it: with a docs page, whether or not one is declared."""
    return site.once(("with docs",), lambda: site.with_docs(locate_docs(site)[0]))


def draw_sample(site: BrandEvidence, sampling: Sampling) -> Sample:
    """Choose the pages of a brand's docs that the checks read."""

    def draw() -> Sample:
        docs_url, origin = locate_docs(site)
        if sampling.pages:
            return Sample(origin, dict.fromkeys(sampling.pages, "baseline"), len(sampling.pages))
        return _draw(with_located_docs(site), sampling, docs_url, origin)

    return site.once(("sample", sampling), draw)


def sampled_pages(site: BrandEvidence, sampling: Sampling) -> list[Answer]:
    """The answer for each page of the sample. Two that end at one URL, such as a login form, stay two."""
    view = with_located_docs(site)
    chosen = draw_sample(site, sampling).pages
    return [view.once(("sampled page", url), partial(_open, view, url)) for url in chosen]


def listed_pages(site: BrandEvidence, source: str) -> list[str]:
    """The keys of the docs pages that one list names. Pass the evidence from `with_located_docs`."""
    _, queues = _read_queues(site, _open(site, site.brand.docs or site.brand.home), "")
    return queues[source]


def is_listed(site: BrandEvidence, url: str) -> bool:
    """Whether the sitemap, llms.txt or the docs page still names a page, or may do so in a part that was withheld."""
    view = with_located_docs(site)
    docs = _open(view, view.brand.docs or view.brand.home)
    lists = _read_lists(view, docs).values()
    named = (docs.requested, *(one for each in lists for one in each.urls))
    return any(each.withheld for each in lists) or page_key(url) in map(page_key, named)


def _open(site: BrandEvidence, url: str) -> Answer:
    """A page that only forwards by meta refresh is followed once."""
    page = site.raw_response(Request(url, "sample"))
    target = page.forwards_to
    if target and site.in_scope(target):
        return replace(site.raw_response(Request(target, "sample")), via=page.doc)
    return page


def _draw(site: BrandEvidence, sampling: Sampling, docs_url: str, origin: Origin) -> Sample:
    docs = _open(site, docs_url)
    if services.is_shared(docs_url):  # GitHub's robots.txt lets us read nothing below a repository's page
        return Sample(origin, {docs_url: "docs"}, 1)
    taken = {page_key(url) for url in docs.urls}
    lists = _read_lists(site, docs)
    spellings, queues = _read_queues(site, docs, sampling.seed)
    listed = 1 + len(spellings.keys() - taken)
    pages = {docs_url: "docs"}
    for previous in site.previous_sample:
        source, _, url = previous.partition(" ")
        stays = source in lists and lists[source].withheld and page_key(url) not in taken
        if stays and len(pages) < sampling.size and urls.normalize(url) == url and site.is_own(url):
            pages[url] = source
            taken.add(page_key(url))
    # The lists take turns, each with its next page that is not yet taken.
    turns = deque((source, iter(queue)) for source, queue in queues.items())
    while turns and len(pages) < sampling.size:
        source, rest = turns.popleft()
        key = next((key for key in rest if key not in taken), None)
        if key is None:
            continue
        turns.append((source, rest))
        taken.add(key)
        if chosen := _working_url(site, spellings[key]):
            pages[_html_page(site, chosen)] = source
    return Sample(origin, pages, max(listed, len(pages)))


def _read_lists(site: BrandEvidence, docs: Answer) -> dict[str, _List]:
    def attempt(read: Callable[[BrandEvidence, Answer], _List]) -> _List:
        try:
            return read(site, docs)
        except Unread:
            return _List([], withheld=True)
        except Unmeasured:
            return _List([])

    readers = {"sitemap": _sitemap, "llms.txt": _llms_txt, "links": _links}
    return {source: site.once(("docs list", source), partial(attempt, read)) for source, read in readers.items()}


def _read_queues(site: BrandEvidence, docs: Answer, seed: str) -> tuple[_Pages, _Pages]:
    return site.once(("docs queues", seed), lambda: _queues(site, docs, _read_lists(site, docs), seed))


def _sitemap(site: BrandEvidence, docs: Answer) -> _List:
    found = docs_listing(site, docs.doc)
    if not found.files and not found.withheld:  # the main site's sitemap may list docs that are on another host
        found = listing(site, home_folder(site))
    return _List([entry.loc for _, entry in found.pages()], found.withheld)


def _llms_txt(site: BrandEvidence, docs: Answer) -> _List:
    """The docs' own llms.txt comes before the site's."""
    lookup = look_for(site, chain(docs_llms_places(site, docs.doc), llms_places(site)), "llms-txt")
    if lookup.found:
        return _List([url for url, _ in scoped_links(site, lookup.answer.doc)])
    return _List([])


def _links(site: BrandEvidence, docs: Answer) -> _List:
    return _List([url for url, _ in docs.doc.links] if docs.exists else [])


def _queues(site: BrandEvidence, docs: Answer, lists: dict[str, _List], seed: str) -> tuple[_Pages, _Pages]:
    """The URLs of each page of the docs, and each list's pages in the order of their hashes."""
    named = {url for one in lists.values() for url in one.urls}
    start, *candidates = folders(site, docs)
    inside: set[str] = set()
    for folder in candidates:
        inside = {url for url in named if lies_under(url, folder) and is_docs_page(url)}
        if any(page_key(url) != page_key(start) for url in inside):
            break
    inside = set(_one_edition(start, page_key(start) == page_key(folder), inside, lists["links"].urls))
    # A Markdown file and its HTML page are one page, and the HTML is what gets asked for.
    spellings: _Pages = {}
    keys = {url: page_key(url) for url in inside}
    for url in sorted(inside, key=lambda url: (not names_markdown(url), url), reverse=True):
        spellings.setdefault(keys[url], []).append(url)
    order = {key: sha256(f"{seed} {key}".encode(errors="replace")) for key in spellings}
    queues = {
        source: sorted({keys[url] for url in one.urls if url in inside}, key=order.__getitem__)
        for source, one in lists.items()
    }
    return spellings, queues


def _one_edition(start: str, is_root: bool, named: set[str], linked: Iterable[str]) -> Iterator[str]:
    """The pages in the docs page's language and version. A bare landing page stands for the one it links most."""
    editions = {url: edition(url) for url in named}
    sizes = Counter(editions.values())
    wanted = {edition(start)}
    is_landing = not edition(start) and sizes[()] < (_ENOUGH_PAGES if is_root else 1)
    others = sorted(one for one in sizes if one)
    if is_landing and others:
        links = Counter(editions[url] for url in linked if url in editions)
        wanted.add(max(others, key=lambda one: (links[one], "en" in one, sizes[one])))
    return (url for url in named if editions[url] in wanted)


def _working_url(site: BrandEvidence, named: list[str]) -> str | None:
    """A site may name one page both as `start/` and as `start.html`. It is dead only if neither exists."""
    forms = [url for url in map(urls.normalize, named[:3]) if url and not names_markdown(url)]
    if len(forms) > 1:
        for url in forms:
            if not site.raw_response(Request(url, "sample")).is_absent:
                return url
    return urls.normalize(named[0])


def _html_page(site: BrandEvidence, url: str) -> str:
    """For a Markdown file, the page that it is a copy of. With no such page, the file itself is the page."""
    if not names_markdown(url):
        return url
    page = _MARKDOWN_ENDING.sub("", url)
    return url if site.raw_response(Request(page, "sample")).is_absent else page
