"""Which stored answers are behind one part of a change, and what to look for in each."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from proofboard.checks.core import stages
from proofboard.checks.scoring.brand_score import LEAN, LINKED
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import FETCH_TOOL, PLAIN, Request
from proofboard.reports.changes.causes import BrandAtCommit, moved_pages
from proofboard.reports.changes.excerpts import ChangedLines, Clues, changed_lines
from proofboard.reports.changes.page_changes import PageChange

_MAX_FETCHES = 3
_MAX_NAMED = 8
_LINK = re.compile(r"""(?:^|<loc>\s*|href="|\]\()([^\s<>"()]+)""")
_LISTS = ("sitemap", "llms-txt")
_READ_CONTENT = (
    *(stages.READABLE, stages.WINDOW, LEAN, LINKED),
    *("content-starts-early", "docs-static-text", "page-static-text"),
)
_NOT_IN_HEADERS = ("url", "bot", "place")


def check_lines(
    start: BrandAtCommit, end: BrandAtCommit, check: str, pages: Sequence[PageChange] = ()
) -> list[ChangedLines]:
    """What changed in the fetches that a check rests on. With `pages`, of the sampled pages only these count."""
    before, after = start.verdicts[check], end.verdicts[check]
    was, now = _documents(start), _documents(end)
    former_urls = {new: old for old, new in moved_pages(start, end).items()}
    named = {page.url for page in pages}
    subjects = (*before.subjects, *after.subjects)
    sampled = {one.name for one in subjects} if pages else set()
    cited = sorted((*after.evidence, *before.evidence), key=lambda citation: not citation.line)
    keys = [one.fetch for one in cited if one.fetch in now and now[one.fetch].fetch.request.url not in sampled]
    if check == LINKED:
        keys += [key for key, doc in now.items() if doc.fetch.request.role == "llms-txt"]
    if check != stages.ADMITTED:
        shown = _one_of_each_kind(pages)
        shown += [] if check in _READ_CONTENT else pages  # long excerpts of one kind would only repeat each other
        own = [key for page in shown for key in _keys_of(page.url, now)]
        by_line = [key for key in keys if any(one.fetch == key and one.line for one in cited)]
        keys = [*by_line, *own] if pages else keys
    observed = [before.observed, after.observed, *(one.observed for one in subjects if one.name in named)]
    values = {str(value) for one in observed for key, value in one.items() if key not in _NOT_IN_HEADERS}
    in_headers = {value for value in values if value[2:] and not value.isdigit()}

    def lines_of(key: str) -> ChangedLines | None:
        doc = now[key]
        request = doc.fetch.request
        url = former_urls.get(request.url, request.url)
        ways = (request.variant, PLAIN, FETCH_TOOL) if request.variant in (PLAIN, FETCH_TOOL) else (request.variant,)
        earlier = next(filter(None, (was.get(Request(url, request.role, variant).key) for variant in ways)), None)
        earlier_key = earlier.fetch.request.key if earlier else key
        if not earlier and doc.fetch.status == 200 and not any(one.fetch == key and one.line for one in cited):
            return None  # we only came to ask for it
        clues = Clues(
            [one for one in before.evidence if one.fetch == earlier_key],
            [one for one in after.evidence if one.fetch == key],
            in_headers,
            reads_content=check in _READ_CONTENT,
        )
        return changed_lines(key, earlier, doc, clues)

    found = _first(map(lines_of, dict.fromkeys(keys)))
    decided = [one for one in found if any(line.decides for line in one.lines)]
    return decided if decided and not pages else found


def listing_lines(start: BrandAtCommit, end: BrandAtCommit, pages: Sequence[PageChange]) -> list[ChangedLines]:
    """The lines of a list or a page that came to name these pages, or ceased to."""
    worst = sorted(pages, key=lambda page: (page.after or page.before) == "read")[:_MAX_NAMED]
    if not worst:
        return []
    entered = {urls.page_key(page.url) for page in worst if page.after}
    left = {urls.page_key(page.url) for page in worst if page.before}
    names = [_last_name(page.url) for page in worst]
    was = _documents(start)
    shared = [doc for key, doc in _documents(end).items() if key in was]

    def lines_of(doc: Document) -> ChangedLines | None:
        request = doc.fetch.request
        earlier = was[request.key]
        if earlier.fetch.body == doc.fetch.body:
            return None
        if request.role not in _LISTS and _mentions(earlier, names) == _mentions(doc, names):
            return None

        def names_one(row: str, is_new: bool) -> bool:
            links = _LINK.findall(row) if any(name in row for name in names) else ()
            targets = filter(None, (urls.normalize(link, doc.url) for link in links))
            return any(urls.page_key(url) in (entered if is_new else left) for url in targets)

        return changed_lines(request.key, earlier, doc, Clues(wanted=names_one))

    lists = [doc for doc in shared if doc.fetch.request.role in _LISTS]
    return _first(map(lines_of, lists)) or _first((lines_of(doc) for doc in shared if doc not in lists), 1)


def _documents(at: BrandAtCommit) -> dict[str, Document]:
    return {request.key: doc for request, doc in at.snapshot.brand_evidence(at.brand_score.id).documents.items()}


def _first(found: Iterator[ChangedLines | None], most: int = _MAX_FETCHES) -> list[ChangedLines]:
    return list(islice(filter(None, found), most))


def _one_of_each_kind(pages: Sequence[PageChange]) -> list[PageChange]:
    """The first page for each way in which pages changed."""
    kinds: dict[tuple[str | None, str | None], PageChange] = {}
    for page in pages:
        kinds.setdefault((page.before, page.after), page)
    return list(kinds.values())


def _keys_of(url: str, documents: dict[str, Document]) -> list[str]:
    """A page that gives a fetch tool Markdown has its HTML beside it."""
    as_tool = documents.get(Request(url, "sample", FETCH_TOOL).key)
    keys = [as_tool.fetch.request.key] if as_tool else []
    if url in documents and (not as_tool or as_tool.media_type != documents[url].media_type):
        keys.append(url)
    return keys


def _last_name(url: str) -> str:
    return urls.path(url).removesuffix(".html").removesuffix("/index").rstrip("/").rpartition("/")[2]


def _mentions(doc: Document, names: list[str]) -> list[bool]:
    body = doc.body
    return [name.encode() in body for name in names]
