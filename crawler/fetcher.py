"""Fetches for one brand: obeys robots.txt on every hop, follows redirects, and records what happened."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from proofboard.crawler import browser, holding
from proofboard.crawler.downloader import Budget, Downloader
from proofboard.crawler.exchange import Exchange, RequestFailed, Stopped
from proofboard.crawler.redaction import Redactor, only_scheme
from proofboard.crawler.settings import MAX_REDIRECTS, MAX_WAIT
from proofboard.crawler.state import CrawlState
from proofboard.crawler.transport import REDIRECTS
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document, Facts
from proofboard.evidence.answers.robots_status import RobotsStatus, robots_status
from proofboard.evidence.readers.robots import OUR_TOKEN
from proofboard.evidence.records import formats, services, urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.fetch import (
    RENDERED,
    Body,
    ErrorCause,
    Fetch,
    Hop,
    Request,
    header,
    robots_request,
)
from proofboard.evidence.records.manifest import Manifest
from proofboard.evidence.withdrawn_sites import HIDDEN_URL

_MAX_RETRIES_BEFORE_HOLDING = 6


class Fetcher:
    """Fetches and records one brand's URLs. Bodies go to `folder` as they arrive, and are not kept in memory.

    With the `previous` visit's evidence, files are asked for conditionally, and answers are held through passing
    faults. The last `reserve` requests go to no further page of the sample, so that the checks have them.
    """

    def __init__(
        self,
        state: CrawlState,
        brand: Brand,
        folder: Path,
        limit: int,
        *,
        own: bool,
        previous: BrandEvidence | None = None,
        previous_sample: tuple[str, ...] = (),
        draw: Draw | None = None,
        reserve: int = 0,
        facts: Facts | None = None,
        rank: int | None = None,
        tokens: Mapping[str, str] | None = None,
    ) -> None:
        self._state = state
        self._tokens = state.settings.tokens if tokens is None else tokens
        self._downloader = Downloader(state, next(state.ranks) if rank is None else rank, self._tokens)
        self._folder = folder
        self._own = own
        self._reserve = reserve
        self._previous = previous.documents if previous else {}
        self._started = formats.stamp(state.settings.clock())
        self._asked: dict[Request, Exchange | Fetch | RequestFailed] = {}
        self._seeking: list[str] = []  # the origins whose robots.txt is being fetched
        # Retries must not use up the requests that the last visit needed, or a fault would move the score after all.
        needed = sum(1 + len(doc.fetch.hops) for doc in self._previous.values() if doc.fetch.status)
        self._spare_retries = min(limit - needed, _MAX_RETRIES_BEFORE_HOLDING)
        self.budget = Budget(limit)
        self.site = BrandEvidence(brand, partial(_read_body, folder), (), previous_sample, facts, draw)
        self._redactor = Redactor(state.settings.routes, partial(_bodies, self.site))
        folder.mkdir(parents=True, exist_ok=True)

    def close(self) -> None:
        self._downloader.close()

    @property
    def manifest(self) -> Manifest:
        fetches = tuple(doc.fetch for doc in self.site.documents.values())
        site = self.site
        return Manifest(site.brand, self._started, fetches, site.previous_sample, redacted=True, draw=site.draw)

    def fetch(self, request: Request) -> Document:
        if request in self.site.documents:
            return self.site.documents[request]
        self._seeking.append(urls.origin(request.url) if request.role == "robots" else "")
        received, body = self._retrieve(request)
        self._seeking.pop()
        if self._state.stop.is_set():  # another crawl may have the folder by now
            raise Stopped
        fetch, body = self._redactor.redact(received, body)
        if not fetch.error:
            fetch = replace(fetch, body=Body(request.file_name, len(body), formats.sha256(body)))
            key = replace(request, url=received.final_url)
            if fetch.is_passing_fault:  # its body may never reach the folder, since an earlier one may be held
                self._asked[key] = Exchange(fetch.status or 0, fetch.headers, body, fetch.cut)
            else:
                self._asked[key] = fetch
        if fetch.is_passing_fault:
            fetch, body = holding.after_failure(fetch, body, self._earlier(request), self._state.settings.grace_days)
        if fetch.body:
            (self._folder / fetch.body.path).write_bytes(body)
        return self.site.add(fetch)

    def _earlier(self, request: Request) -> Document | None:
        """The last visit's fetch. Its body may have to cross the network, so it is read once, and then not kept."""
        stored = self._previous.get(request)
        if not stored or self._is_withdrawn(stored.url):
            return None
        return Document(stored.fetch, cache(lambda _: stored.body), {})

    def _now(self) -> str:
        return max(formats.stamp(self._state.settings.clock()), self._started)

    def _retrieve(self, request: Request) -> tuple[Fetch, bytes]:
        """The fetch as it happened, with nothing redacted yet."""
        routes = self._state.settings.routes
        hops: list[Hop] = []
        cookies: set[str] = set()
        url = request.url
        try:
            url = self._redactor.reveal(url)
            if self._is_withdrawn(url):
                raise RequestFailed(ErrorCause.WITHDRAWN)
            while True:
                exchange = self._ask(request, url)
                location = header(exchange.headers, "location")
                if exchange.status not in REDIRECTS or not location:
                    break
                # http.client reads headers as Latin-1, and browsers take a Location for UTF-8.
                onward = urls.normalize(location.encode("latin-1", "replace").decode(errors="surrogateescape"), url)
                onward = onward and routes.restore(onward, url)
                if onward and self._is_withdrawn(onward):
                    hops.append(Hop(url, exchange.status, HIDDEN_URL))
                    raise RequestFailed(ErrorCause.WITHDRAWN)
                hops.append(Hop(url, exchange.status, onward or only_scheme(location)))
                if not onward:
                    raise RequestFailed(ErrorCause.BAD_REDIRECT, "the Location is not an http or https URL")
                cookies.update(exchange.cookies)
                if cookies and any(hop.url == onward for hop in hops):
                    raise RequestFailed(ErrorCause.NEEDS_COOKIE, ", ".join(sorted(cookies)[:5]))
                if len(hops) > MAX_REDIRECTS:
                    raise RequestFailed(ErrorCause.REDIRECT_LOOP, f"more than {MAX_REDIRECTS} redirects")
                url = onward
            error = None
        except RequestFailed as failed:
            exchange = Exchange(0, ())
            error = failed.failure
            if error.cause is ErrorCause.NOT_PUBLIC:  # even where it moved to is private
                hops.clear()
                url = request.url
        fetch = Fetch(
            request=request,
            time=self._now(),
            final_url=url,
            request_headers=tuple(self._downloader.headers(request, url).items()),
            hops=tuple(hops),
            status=exchange.status or None,
            headers=exchange.headers,
            cut=exchange.cut,
            revalidated=exchange.revalidated,
            from_folder=exchange.from_folder,
            routed=exchange.from_folder or any(routes.target(step) for step in (url, *(hop.url for hop in hops))),
            error=error,
        )
        return fetch, exchange.body

    def _ask(self, request: Request, url: str) -> Exchange:
        """One hop. A URL that this brand has already asked for is not asked for again."""
        self._refuse_if_off(request)
        self._refuse_if_private(url)
        # A robots.txt may redirect to another origin's page, which that origin's own file governs.
        is_robots = request.role == "robots" and (urls.origin(url) in self._seeking or url == robots_request(url).url)
        if not is_robots and not request.api_at(url):
            self._obey_robots(request, url)
        key = replace(request, url=url)
        if key not in self._asked:
            try:
                exchange = self._render(url) if request.variant == RENDERED else self._get(request, url)
            except RequestFailed as failed:
                if failed.failure.cause is not ErrorCause.BUDGET_EXHAUSTED:
                    self._asked[key] = failed
                raise
            if exchange.status in REDIRECTS:
                self._asked[key] = exchange
            return exchange
        known = self._asked[key]
        if isinstance(known, RequestFailed):
            raise RequestFailed(known.failure.cause, known.failure.detail)
        if isinstance(known, Exchange):
            return known
        body = _read_body(self._folder, known)
        return Exchange(known.status or 0, known.headers, body, known.cut, from_folder=known.from_folder)

    def _get(self, request: Request, url: str) -> Exchange:
        if request.role == "robots" and services.is_shared(url):
            self.budget.spend()  # charged to every brand, so that no verdict depends on who came first
            return self._state.once(url, lambda: self._downloader.get(request, url, Budget(2)))
        if request.widens_sample:
            self.budget.require(self._reserve)
        stored = self._earlier(request)
        retry = self._spare_retries > 0 or not stored or not holding.can_be_held(stored.fetch)
        used = self.budget.used
        try:
            same = stored if stored and stored.url == url else None
            return self._downloader.get(request, url, self.budget, same, retry=retry)
        finally:
            if self.budget.used > used + 1:
                self._spare_retries -= 1

    def _is_withdrawn(self, url: str) -> bool:
        return self._state.settings.withdrawn.bar(self.site.brand, url)

    def _refuse_if_private(self, url: str) -> None:
        """The address guard sees only where we connect, which behind a route or a proxy is not what the URL names."""
        settings = self._state.settings
        brand = self.site.brand
        if settings.allow_private or not urls.is_private(url):
            return
        declared = (urls.origin(page) for page in (brand.home, brand.docs) if page)
        if urls.origin(url) not in {*declared, *settings.typed_origins, *settings.routes.table}:
            raise RequestFailed(ErrorCause.ADDRESS_REFUSED, f"{urls.host(url)} is not a public address")

    def _refuse_if_off(self, request: Request) -> None:
        if request.is_for_owner_only and not self._own:
            raise RequestFailed(
                ErrorCause.SERVICE_OFF, "This test is sent only for a market's own brand, and by an audit."
            )
        service = request.service
        if service and service.off_without_token and service.name not in self._tokens:
            raise RequestFailed(ErrorCause.SERVICE_OFF, service.off_without_token)

    def _obey_robots(self, request: Request, url: str) -> None:
        doc = self.fetch(robots_request(url))
        status = robots_status(doc.fetch)
        error = doc.fetch.error
        if error and status is RobotsStatus.NOT_TRIED:
            raise RequestFailed(error.cause, error.detail)
        if status is RobotsStatus.UNREADABLE:
            raise RequestFailed(
                ErrorCause.ROBOTS_UNREADABLE, f"robots.txt: {error.cause if error else doc.fetch.status}"
            )
        if status is not RobotsStatus.READ:
            return
        for reading in doc.robots.readings(OUR_TOKEN, url):
            if reading.rule and not reading.allowed:
                raise RequestFailed(ErrorCause.ROBOTS_DISALLOWED, f"line {reading.rule.number}")
        delay = doc.robots.crawl_delay(OUR_TOKEN)
        if delay <= MAX_WAIT:
            self._downloader.throttle.obey_crawl_delay(url, delay)
        elif request != Request(self.site.brand.home, "home"):
            raise RequestFailed(ErrorCause.BUDGET_EXHAUSTED, f"Crawl-delay is {delay:g} s")

    def _render(self, url: str) -> Exchange:
        page = self.site.documents.get(Request(url, "page"))
        if page and page.fetch.held:  # the browser would render the error page
            failed = page.fetch.held.attempt
            if failed.error:
                raise RequestFailed(failed.error.cause, failed.error.detail)
            return Exchange(failed.status or 0, failed.headers)

        def load(part: str) -> tuple[Fetch, bytes]:
            return self._retrieve(Request(part, "render"))

        brand_budget = self.budget
        self.budget = Budget(browser.MAX_REQUESTS)
        try:
            return browser.render(url, load, self._state.user_agent, self._state.settings.timeout)
        finally:
            self.budget = brand_budget


def _bodies(site: BrandEvidence) -> Iterator[bytes]:
    return (doc.body for doc in site.documents.values())


def _read_body(folder: Path, fetch: Fetch) -> bytes:
    return (folder / fetch.body.path).read_bytes() if fetch.body else b""
