"""All that is stored about one brand, as the checks see it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Self, TypeVar

from proofboard.evidence.answers import soft_404
from proofboard.evidence.answers.answer import Answer, Reason, classify_response
from proofboard.evidence.answers.document import LAST_TEXT, Document, Facts
from proofboard.evidence.answers.robots_status import RobotsStatus, robots_status
from proofboard.evidence.readers.walls import is_interstitial
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.fetch import FETCH_TOOL, PLAIN, ErrorCause, Fetch, Request, robots_request
from proofboard.evidence.records.formats import Read
from proofboard.evidence.records.manifest import Manifest

T = TypeVar("T")


class NotFetched(Exception):
    """A check needs a fetch that the evidence lacks. This is how a crawl learns what to fetch next."""

    def __init__(self, request: Request) -> None:
        self.request = request


class BrandEvidence:
    """A brand's fetches, and what each one means.

    Fetches are only ever added, and asking for a missing one raises, so whatever was once computed stays true.
    """

    def __init__(
        self,
        brand: Brand,
        load: Callable[[Fetch], bytes],
        fetches: Iterable[Fetch] = (),
        previous_sample: tuple[str, ...] = (),
        facts: Facts | None = None,
        draw: Draw | None = None,
    ) -> None:
        """`facts` is where to keep what is parsed, for a crawl that must bound its memory."""
        self.brand = brand
        self.previous_sample = previous_sample
        self.draw = draw
        self._load = load
        self._facts: Facts = {} if facts is None else facts
        self._known: Facts = {}
        self.documents: dict[Request, Document] = {}
        self.views: list[BrandEvidence] = []
        for fetch in fetches:
            self.add(fetch)

    @classmethod
    def stored(cls, manifest: Manifest, read: Read) -> Self:
        """The evidence of a manifest, whose bodies `read` gives."""
        return cls(
            manifest.brand,
            lambda fetch: read(manifest.body_path(fetch) or ""),
            manifest.fetches,
            manifest.previous_sample,
            draw=manifest.draw,
        )

    def add(self, fetch: Fetch) -> Document:
        self.documents[fetch.request] = Document(fetch, self._load, self._facts)
        return self.documents[fetch.request]

    def overlaid(self, documents: Iterable[Document]) -> "BrandEvidence":
        """A copy in which other fetches of the same requests take the place of ours."""
        copy = BrandEvidence(self.brand, self._load, (), self.previous_sample, draw=self.draw)
        copy.documents = self.documents | {doc.fetch.request: doc for doc in documents}
        return copy

    def with_docs(self, url: str) -> "BrandEvidence":
        """A view of the same fetches, now and as more arrive, in which another URL is the brand's docs."""
        return self if url == self.brand.docs else self._view(replace(self.brand, docs=url), self.draw)

    def with_draw(self, draw: Draw) -> "BrandEvidence":
        """A view of the same fetches in which the docs sample is drawn otherwise."""
        return self._view(self.brand, draw)

    def redraw(self, draw: Draw) -> None:
        """Go on with another draw. What was computed from the last one no longer holds."""
        self.draw = draw
        self._forget_computed()

    def _view(self, brand: Brand, draw: Draw | None) -> "BrandEvidence":
        view = BrandEvidence(brand, self._load, (), self.previous_sample, draw=draw)
        view.documents = self.documents
        self.views.append(view)
        return view

    def forget_text(self) -> None:
        """Free the text of the body that was read last, as before a long wait."""
        self._facts.pop(LAST_TEXT, None)

    def forget(self) -> None:
        """Free the memory of what was parsed and computed, now and not at some later garbage collection."""
        self._facts.clear()
        self._forget_computed()
        self.documents.update(
            {key: Document(doc.fetch, self._load, self._facts) for key, doc in self.documents.items()}
        )

    def _forget_computed(self) -> None:
        """What a view has computed may refer to the view, and so would outlive it."""
        self._known.clear()
        while self.views:
            self.views.pop()._forget_computed()

    def computed(self, key: tuple[object, ...]) -> object:
        """What `once` has computed for a key, or None."""
        return self._known.get(key)

    def once(self, key: tuple[object, ...], compute: Callable[[], T]) -> T:
        """Compute something about this brand only the first time that its key is asked for."""
        if key not in self._known:
            self._known[key] = compute()
        found: T = self._known[key]
        return found

    @property
    def declared_home(self) -> Answer:
        """The home page's answer, before any meta refresh is followed."""
        return self.raw_response(Request(self.brand.home, "home"))

    @property
    def home(self) -> Answer:
        return self.once(("home",), lambda: self._after_refresh(self.declared_home))

    @property
    def docs(self) -> Answer | None:
        url = self.brand.docs
        return self.once(("docs",), lambda: self._entry_page(Request(url, "docs"))) if url else None

    def robots(self, url: str) -> Answer:
        """The robots.txt that governs a URL. A catch-all page in its place simply holds no rules."""
        answer = self.raw_response(robots_request(url))
        if robots_status(answer.doc.fetch) is RobotsStatus.ABSENT and not answer.doc.wall:
            return Answer(answer.doc, "not_found")
        return self._detect_soft_404(answer) if answer.outcome == "refused" else answer

    def soft_404_probe(self, url: str) -> Answer:
        """What the origin of a URL answers for a page that cannot exist."""
        return self.raw_response(Request(urls.origin(url) + soft_404.PROBE_PATH, "made-up"))

    def answer(self, url: str, role: str, variant: str = PLAIN) -> Answer:
        """What a normalized URL answered. Check `in_scope` first for a URL that came from the evidence."""
        request = Request(url, role, variant)
        return self.once(("answer", request), lambda: self._detect_soft_404(self.raw_response(request)))

    def page(self, url: str, role: str) -> Answer:
        """What a page that the site itself lists answered. An app shell is the same at every URL, and is not absent."""
        answer = self.raw_response(Request(url, role))
        is_shell = answer.is_content and answer.doc.shell_sign
        return answer if is_shell or not answer.is_content else self.answer(url, role)

    def raw_response(self, request: Request) -> Answer:
        """What a request answered, with no test for a soft 404."""
        if request not in self.documents:
            raise NotFetched(request)
        answer = classify_response(self.documents[request])
        if answer.is_content and self._stands_before_every_path(answer.doc):
            return Answer(answer.doc, "challenge", Reason.BLOCKED)
        if answer.outcome not in (ErrorCause.ROBOTS_DISALLOWED, ErrorCause.ROBOTS_UNREADABLE):
            return answer
        robots = self.raw_response(robots_request(answer.doc.url))
        if answer.outcome == ErrorCause.ROBOTS_DISALLOWED:
            return replace(answer, because=robots.doc)
        return replace(answer, reason=robots.reason or Reason.FETCH_ERROR, because=robots.doc)

    def is_own(self, url: str) -> bool:
        """Whether a URL is on a registered surface's domain, or where that surface redirects to."""
        if self.is_private(url):
            return False
        found = urls.domain(url)
        if found in {urls.domain(declared) for declared in (self.brand.home, self.brand.docs) if declared}:
            return True
        return found in {urls.domain(page.doc.url) for page in self._declared()}

    def is_private(self, url: str) -> bool:
        """Whether a URL names localhost or a private address, other than a preview that is itself being audited."""
        if not urls.is_private(url):
            return False
        roles = {"home": self.brand.home, "docs": self.brand.docs}
        previews = [Request(own, role) for role, own in roles.items() if own and urls.is_private(own)]
        ended = [self.raw_response(request).doc.url for request in previews]
        return _port(url) not in map(_port, (*(request.url for request in previews), *ended))

    def in_scope(self, url: str) -> bool:
        """Whether we may follow a link. Of the shared services, only GitHub and the registries count."""
        return (services.is_shared(url) and urls.domain(url) != urls.domain(services.PAGESPEED)) or self.is_own(url)

    def _after_refresh(self, page: Answer) -> Answer:
        """Static hosts cannot redirect, so many a root is a stub with a meta refresh. One such step is followed."""
        url = page.forwards_to
        if not url or self.is_private(url):
            return page
        target = self.raw_response(Request(url, page.doc.fetch.request.role))
        return replace(target, via=page.doc) if target.is_content else page

    def _entry_page(self, request: Request) -> Answer:
        """A site may answer with its first page for every URL, so only that page's own words can make it absent."""
        page = self._after_refresh(self.raw_response(request))
        return Answer(page.doc, "error_page") if page.is_content and soft_404.says_not_found(page.doc) else page

    def _declared(self) -> list[Answer]:
        return [page for page in (self.home, self.docs) if page]

    def _stands_before_every_path(self, doc: Document) -> bool:
        """Whether the home page, robots.txt and this URL all give one small page with a script, as a challenge does."""
        if not doc.fetch.body or doc.fetch.body.size > 20_000 or not doc.is_html:
            return False
        home = self.documents.get(Request(self.brand.home, "home"))
        robots = home and self.documents.get(robots_request(home.url))
        if not home or not robots or robots.fetch.hops or not robots.is_html:
            return False
        return is_interstitial(doc.page) and soft_404.alike(home, robots) and soft_404.alike(doc, home)

    def _detect_soft_404(self, answer: Answer) -> Answer:
        doc = answer.doc
        request = doc.fetch.request
        if answer.outcome not in ("content", "refused") or services.is_shared(doc.url) or not self.is_own(request.url):
            return answer
        declared = self._declared()
        pages = [one for page in declared for one in page.documents]
        names = {urls.page_address(url) for page in declared for url in page.urls}
        is_entry = urls.page_address(request.url) in names or urls.path(request.url) == "/"
        if is_entry and request.variant in (PLAIN, FETCH_TOOL):
            return answer
        # A refusal means "no such file" only on an origin that does serve us its page.
        serves_us = any(page.is_content and urls.origin(page.doc.url) == urls.origin(doc.url) for page in declared)
        if answer.outcome == "refused" and not serves_us:
            return answer
        if answer.is_content and soft_404.says_not_found(doc):
            return Answer(doc, "error_page")
        probes = []
        for url in _made_up_urls(doc, pages, is_entry):
            probe = self.raw_response(Request(url, "made-up", request.variant))
            probes.append(probe)
            # The page that a site sends all unknown URLs to does exist.
            is_their_target = probe.doc.url == doc.url and not soft_404.has_moved(doc)
            if probe.outcome == answer.outcome and not is_their_target and soft_404.alike(doc, probe.doc):
                return Answer(doc, "catch_all", because=probe.doc)
        # Keeping the made-up URLs from us must not turn an error page into content.
        if answer.is_content and probes and all(map(_is_withheld, probes)) and soft_404.needs_proof(doc, pages):
            return Answer(doc, "unconfirmed", probes[0].reason, probes[0].doc)
        return answer


def _made_up_urls(doc: Document, entry_pages: list[Document], is_entry: bool) -> Iterator[str]:
    """What to compare an answer with. Each costs a request, so an answer that looks real gets one, or none."""
    asked = doc.fetch.request.url
    if doc.fetch.status != 200 or (doc.is_html and soft_404.names_file(asked)):
        yield urls.origin(asked) + soft_404.PROBE_PATH  # most such sites have one answer for everything
    section, folder, root = soft_404.neighbours(asked)
    if soft_404.is_doubtful(doc) or any(soft_404.alike(doc, page) for page in entry_pages):
        yield from (section, folder, root)
        if is_entry and asked.endswith("/"):
            yield asked[:-1] + soft_404.PROBE_PATH
    elif not soft_404.names_itself(doc):
        yield section


def _is_withheld(probe: Answer) -> bool:
    """Many servers answer an unknown URL with 403 or 500, and that shows what they do with one."""
    return bool(probe.reason) and probe.outcome not in ("refused", "server_error", "bad_status")


def _port(url: str) -> str:
    """The scheme and port of a URL. A preview on 127.0.0.1 may call itself localhost."""
    scheme, _, address = urls.origin(url).partition("://")
    return f"{scheme}:{address.rpartition(']')[2].partition(':')[2]}"
