"""A small sample of a brand's docs: its docs page, and a few more from the sitemap, llms.txt and that page's links."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from proofboard.checks.core.rubric import LISTED_SAMPLE_SIZE, Sampling
from proofboard.checks.core.verdict import Unmeasured
from proofboard.checks.inputs.docs_location import with_located_docs
from proofboard.checks.inputs.editions import LANGUAGE
from proofboard.checks.inputs.llms_files import docs_llms_places, llms_places, scoped_links
from proofboard.checks.inputs.logins import is_login_wall
from proofboard.checks.inputs.sample import Origin, Sample
from proofboard.checks.inputs.site_urls import home_folder, is_docs_page, names_markdown, page_of_copy
from proofboard.checks.inputs.sitemaps import docs_listing, listing
from proofboard.checks.inputs.text_files import look_for
from proofboard.checks.inputs.tool_pages import open_page
from proofboard.evidence.answers.answer import Answer, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import Request
from proofboard.evidence.records.formats import sha256
from proofboard.evidence.records.urls import lies_under, page_key

_VERSION = re.compile(
    r"v\d{1,3}(?:\.[\dx]{1,4}){0,2}|\d{1,2}|\d{1,4}(?:\.[\dx]{1,4}){1,2}|latest|stable|next|nightly|current"
)
_EDITION_DEPTH = 3
_ENOUGH_PAGES = 9
_Pages = dict[str, list[str]]


@dataclass(frozen=True)
class _List:
    """The URLs that one list names. If it was withheld in whole or in part, its pages from the last sample stay."""

    urls: list[str]
    withheld: bool = False


def listed_pages(site: BrandEvidence, source: str) -> list[str]:
    """The keys of the docs pages that one list names. Pass the evidence from `with_located_docs`."""
    _, queues = _read_queues(site, open_page(site, site.brand.docs or site.brand.home), "")
    return queues[source]


def is_in_lists(site: BrandEvidence, url: str) -> bool:
    """Whether the sitemap, llms.txt or the docs page still names a page, or may do so in a part that was withheld."""
    view = with_located_docs(site)
    docs = open_page(view, view.brand.docs or view.brand.home)
    lists = _read_lists(view, docs).values()
    named = (docs.requested, *(one for each in lists for one in each.urls))
    return any(each.withheld for each in lists) or page_key(url) in map(page_key, named)


def draw_from_lists(site: BrandEvidence, sampling: Sampling, docs_url: str, origin: Origin) -> Sample:
    """The lists take turns, each with its page of the lowest hash. Pass the evidence from `with_located_docs`."""
    docs = open_page(site, docs_url)
    size = sampling.size or LISTED_SAMPLE_SIZE
    taken = {page_key(url) for url in docs.urls}
    lists = _read_lists(site, docs)
    spellings, queues = _read_queues(site, docs, sampling.seed)
    listed = 1 + len(spellings.keys() - taken)
    pages = {docs_url: "docs"}
    for previous in site.previous_sample:
        source, _, url = previous.partition(" ")
        stays = source in lists and lists[source].withheld and page_key(url) not in taken
        if stays and len(pages) < size and urls.normalize(url) == url and site.is_own(url):
            pages[url] = source
            taken.add(page_key(url))
    turns = deque((source, iter(queue)) for source, queue in queues.items())
    while turns and len(pages) < size:
        source, rest = turns.popleft()
        key = next((key for key in rest if key not in taken), None)
        if key is None:
            continue
        turns.append((source, rest))
        taken.add(key)
        if chosen := _working_url(site, spellings[key]):
            pages[_html_page(site, chosen)] = source
    return Sample(docs_url, origin, pages, max(listed, len(pages)))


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
    start, *candidates = _folders(site, docs)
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
    editions = {url: _edition(url) for url in named}
    sizes = Counter(editions.values())
    wanted = {_edition(start)}
    is_landing = not _edition(start) and sizes[()] < (_ENOUGH_PAGES if is_root else 1)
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
    page = page_of_copy(url)
    return url if site.raw_response(Request(page, "sample")).is_absent else page


def _edition(url: str) -> tuple[str, ...]:
    """The folders near the start of a path that name a language or a version."""
    *parts, last = urls.path(url).lower().split("/")[1:]
    # A page may be named `next` or `2`, so the last part counts only as a language or a dotted version.
    if LANGUAGE.fullmatch(last) or ("." in last and _VERSION.fullmatch(last)):
        parts.append(last)
    return tuple(part for part in parts[:_EDITION_DEPTH] if _is_edition(part))


def _folders(site: BrandEvidence, docs: Answer) -> list[str]:
    """The docs page's own URL, then the folders that may hold the docs, narrowest first."""
    start = docs.doc.url if docs.is_content and not is_login_wall(docs.doc) else docs.requested
    root = f"{urls.origin(start)}/"
    home = home_folder(site)
    if lies_under(start, home):
        root = home
    elif urls.domain(start) == urls.domain(home) and urls.origin(start) != urls.origin(home):
        return [start, root]
    folder = root
    for part in urls.folder(start).removeprefix(root).split("/")[:-1]:
        folder += f"{part}/"
        if not _is_edition(part):  # under /en/ lies the whole site, so the docs' folder is the next one
            break
    # A host of its own may keep its docs at the root, with a first page such as /introduction.
    is_leaf = not urls.path(start).endswith("/") and folder == urls.folder(start) and root != home
    return [start, folder, root] if is_leaf else [start, folder]


def _is_edition(part: str) -> bool:
    return bool(LANGUAGE.fullmatch(part) or _VERSION.fullmatch(part))
