"""The pages that a rubric names, and the inputs that checks take from them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal

from proofboard.checks.core.registry import fixture
from proofboard.checks.core.unread import content, prerequisite
from proofboard.checks.core.verdict import Unmeasured, Verdict, failed, not_applicable, unmeasured
from proofboard.checks.inputs.logins import is_login_wall
from proofboard.checks.inputs.site_urls import docs_folder, home_folder, names_markdown, names_page, site_folders
from proofboard.checks.inputs.sitemaps import listed_locations
from proofboard.evidence.answers.answer import Answer, Reason, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.formats import sha256
from proofboard.evidence.records.urls import lies_under, page_key

SAMPLE_SIZE = 5
Part = Literal["head", "main", "body"]


def select(site: BrandEvidence, names: Sequence[str]) -> list[Answer]:
    """The answers for `home`, `docs` and `sample`. Two that end at one URL are one page."""
    chosen = [site.home] if {"home", "sample"} & set(names) else []
    if {"docs", "sample"} & set(names) and (site.docs or not chosen):
        chosen.append(docs_page(site))
    if "sample" in names and site.home.is_content:
        sampled = site.once(("sample",), lambda: _sample(site, chosen))
        chosen += [site.page(url, "sample") for url in sampled]
    unique: dict[str, Answer] = {}
    for answer in chosen:
        unique.setdefault(answer.doc.url, answer)
    return list(unique.values())


def _sample(site: BrandEvidence, declared: Sequence[Answer]) -> list[str]:
    """More pages, from the sitemap or else from links."""
    known = {page_key(url) for page in declared for url in page.urls}
    room = SAMPLE_SIZE - len({page.doc.url for page in declared})
    if listed := list(islice(_by_hash(site, listed_locations(site), known), room)):
        return listed
    linked = (url for page in declared if page.is_content for url in _linked(page.doc))
    return list(islice(_by_hash(site, linked, known), room))


def linked_docs_pages(site: BrandEvidence, doc: Document) -> list[str]:
    """The other pages of the docs that a docs page links, lowest hash first."""
    folder = docs_folder(site) or home_folder(site)
    linked = (url for url in _linked(doc) if lies_under(url, folder)) if doc.is_html else ()
    return list(_by_hash(site, linked, {page_key(doc.url), page_key(site.home.doc.url)}))


def _linked(doc: Document) -> Iterator[str]:
    """A link with a query is mostly a search, a filter or an action."""
    hrefs = {href.partition("#")[0] for href in doc.page.hrefs}
    return filter(None, (doc.resolve(href) for href in hrefs if "?" not in href))


def _by_hash(site: BrandEvidence, locations: Iterable[str], known: set[str]) -> Iterator[str]:
    """The site's other pages, lowest hash first, so that the sample stays the same while pages come and go."""
    folders = site_folders(site)
    for location in sorted(set(locations), key=lambda location: sha256(location.encode(errors="replace"))):
        own = any(lies_under(location, folder) for folder in folders) and page_key(location) not in known
        url = urls.normalize(location) if own else None
        if url and names_page(url) and not names_markdown(url):
            known.add(page_key(url))
            yield url


def sample_id(pages: Sequence[Answer]) -> tuple[object, ...]:
    """Tells one sample of a brand from another, as a key for what is computed of the whole sample."""
    return len(pages), *(page.doc.fetch.request for page in pages[:10])


def first_delivered(pages: Sequence[Answer]) -> Answer:
    """The first page that has content, or else the first of all."""
    return next((page for page in pages if page.is_content), pages[0])


@fixture
def home_page(site: BrandEvidence) -> Answer:
    """The home page's answer, whichever pages the rubric names."""
    return site.home


@fixture
def docs_page(site: BrandEvidence) -> Answer:
    """The docs page's answer, whichever pages the rubric names."""
    if not site.docs:
        raise Unmeasured(unmeasured(Reason.NO_REGISTERED_SURFACE, "no_docs"))
    return site.docs


@fixture
def origin(site: BrandEvidence) -> str:
    """Where probes go: the origin at which the home page ended. A site that gave no answer is not probed."""
    if site.home.doc.fetch.status is None and site.home.outcome != "robots_disallowed":
        raise Unread(site.home)
    return urls.origin(site.home.doc.url)


def arrived(page: Answer) -> Document:
    """The page itself. A login form, or a stub that forwards to a page which we did not read, says nothing of it."""
    doc = content(page)
    if is_login_wall(doc):
        raise prerequisite("login_wall", doc, url=doc.fetch.request.url)
    if doc.refresh:
        verdict = unmeasured(Reason.DEPENDENCY_UNMEASURED, "forwarding_page", doc, url=doc.url)
        raise Unmeasured(replace(verdict, unseen=True))
    return doc


@fixture
def html(page: Answer) -> Document:
    """A page whose head can be judged. It may be an app shell."""
    doc = arrived(page.html or page)
    if not doc.is_html and "html" not in doc.media_type:
        raise Unmeasured(not_applicable("not_html", doc, url=doc.url))
    return doc


@fixture
def body(html: Document) -> Document:
    """A page whose body can be judged. A shell fails page-static-text once, and nothing else."""
    if shell_sign(html):
        raise prerequisite("app_shell", html, url=html.url)
    return html


def shell_sign(doc: Document) -> str | None:
    """Why a page is an app shell, or None. Raises when its content may lie past what was read."""
    sign = doc.shell_sign
    if sign:
        # An element that was closed empty stays empty, whatever follows it.
        whole(doc, "head" if doc.page.empty_mount else "main")
    return sign


def read_in_part(doc: Document) -> Unmeasured:
    """The reason not to judge a file whose end we did not read."""
    return Unmeasured(unmeasured(Reason.BUDGET_EXHAUSTED, "partly_read", doc, url=doc.url))


def whole(doc: Document, part: Part = "body") -> Document:
    """Call this before saying that a part of a page lacks something: what was not read may hold it."""
    if doc.fetch.cut and part not in doc.page.ended:
        raise read_in_part(doc)
    return doc


def lacks(doc: Document, outcome: str = "missing", /, *, part: Part = "body", **observed: object) -> Verdict:
    """The failure of a page that does not have something in the part where it belongs."""
    return failed(outcome, whole(doc, part), url=doc.url, **observed)
