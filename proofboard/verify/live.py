"""Fetching a commit's evidence again, to see whether the sites still bear it out."""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from proofboard.checks.scoring.assessment import rubrics_for
from proofboard.crawler import pool
from proofboard.crawler.fetcher import Fetcher
from proofboard.crawler.redaction import PLACEHOLDER
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import Settings
from proofboard.crawler.state import CrawlState
from proofboard.evidence.answers.answer import classify_response
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import RENDERED, ErrorCause, Fetch, Request
from proofboard.evidence.records.formats import Json
from proofboard.evidence.records.manifest import Manifest
from proofboard.evidence.withdrawn_sites import WithdrawnSites
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.commits.withdrawn import withdrawn_brands
from proofboard.verify.drift import Drift, has_drifted
from proofboard.verify.hashes import Brands

MAX_PER_BRAND = 1000
_BUDGET = re.compile(r"the budget of (\d{1,9}) requests was spent")


@dataclass(frozen=True)
class LiveFetch:
    """How one URL's answer now compares with the stored one."""

    brand: str
    url: str
    variant: str
    result: Literal["same", "bytes_changed", "findings_changed", "unreachable"]
    checks: list[str] = field(default_factory=list)
    detail: str | None = None


@dataclass(frozen=True)
class NewlyMeasurable:
    """A check that the commit left unmeasured, and that can be measured now."""

    brand: str
    check: str
    reason: str
    """Why the commit says that it could not be measured."""
    status: str


@dataclass
class LiveResult:
    """All that fetching again showed."""

    fetches: list[LiveFetch] = field(default_factory=list)
    newly_measurable: list[NewlyMeasurable] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not self.newly_measurable and all(fetch.result != "findings_changed" for fetch in self.fetches)

    @property
    def reached_nothing(self) -> bool:
        return bool(self.fetches) and all(fetch.result == "unreachable" for fetch in self.fetches)

    def to_json(self) -> Json:
        return asdict(self)


def verify_live(snapshot: Snapshot, routes: Routes, delay: float, sample: int | None, brands: Brands) -> LiveResult:
    """Fetch brands again. The board may be a stranger's, so its network settings are ignored."""
    url = urls.normalize(snapshot.record.publication.url or "")
    state = CrawlState(Settings(board_url=url, delay=delay, routes=routes, withdrawn=_withdrawn_sites(snapshot)))
    ids = snapshot.record.visits if brands is None else brands
    entries = [(id, request) for id in ids for request in _requests(snapshot.manifest(id))]
    if sample:  # not seeded: a publisher must not be able to tell which fetches a reader will look at
        entries = random.sample(entries, min(sample, len(entries)))
    by_brand: dict[str, list[Request]] = {}
    for id, request in entries:
        by_brand.setdefault(id, []).append(request)
    results = _in_parallel(state, [partial(_verify_brand, snapshot, state, *item) for item in by_brand.items()])
    return LiveResult(
        sorted((one for result in results for one in result.fetches), key=lambda f: (f.brand, f.url, f.variant)),
        sorted((one for result in results for one in result.newly_measurable), key=lambda c: (c.brand, c.check)),
    )


def _in_parallel(state: CrawlState, jobs: list[Callable[[int], tuple[int, LiveResult]]]) -> list[LiveResult]:
    starts = ((1, partial(pool.in_thread, job)) for job in jobs)
    most = pool.max_started()
    try:
        return list(
            pool.admit(starts, MAX_PER_BRAND, MAX_PER_BRAND * len(jobs), lambda: pool.room(1, most, state.queued))
        )
    except BaseException:
        state.stop.set()
        raise


def _verify_brand(
    snapshot: Snapshot, state: CrawlState, brand: str, requests: list[Request], limit: int
) -> tuple[int, LiveResult]:
    stored = snapshot.brand_evidence(brand)
    markets = [market for market in snapshot.record.markets if brand in market.brands]
    rubrics = [snapshot.rubric(id) for id in rubrics_for(brand, markets)]
    committed = {id: each for market in markets for id, each in snapshot.assessment(market.id, brand).verdicts.items()}
    own = any(market.own == brand for market in markets)
    with (
        tempfile.TemporaryDirectory(prefix="proofboard-live-") as folder,
        closing(Fetcher(state, stored.brand, Path(folder), limit, own=own)) as fetcher,
    ):
        live = {request: fetcher.fetch(request) for request in _in_order(stored, requests)}
        reached = {request: doc for request, doc in live.items() if not _is_lost(stored.documents[request], doc)}
        drift = Drift(stored, reached, rubrics, fetcher.fetch)
        changed = drift.changed_checks()
    result = LiveResult()
    for request, doc in live.items():
        found = partial(LiveFetch, brand, request.url, request.variant)
        if request not in reached:
            detail = doc.fetch.error.cause if doc.fetch.error else str(doc.fetch.status)
            result.fetches.append(found("unreachable", detail=detail))
        elif checks := changed.get(request):
            result.fetches.append(found("findings_changed", sorted(checks)))
        else:
            result.fetches.append(found("bytes_changed" if has_drifted(stored.documents[request], doc) else "same"))
    if reached:
        checks_now = {check: NewlyMeasurable(brand, check, *rest) for check, *rest in drift.newly_measurable(committed)}
        result.newly_measurable += checks_now.values()
    return fetcher.budget.used, result


def _withdrawn_sites(snapshot: Snapshot) -> WithdrawnSites:
    ids = snapshot.record.publication.withdrawn
    crawls = Timeline(snapshot.repository).up_to(snapshot, snapshot.commit) if ids else []
    return withdrawn_brands(ids, crawls, (snapshot.manifest(id).brand for id in snapshot.record.visits)).sites


def _requests(manifest: Manifest) -> list[Request]:
    return [fetch.request for fetch in manifest.fetches if not _was_left_out(manifest, fetch)]


def _in_order(stored: BrandEvidence, requests: list[Request]) -> list[Request]:
    """As the crawl sent them. A redacted URL can be asked for only after the fetch that gave it."""
    by_time = sorted(requests, key=lambda request: stored.documents[request].fetch.time)
    return sorted(by_time, key=lambda request: bool(PLACEHOLDER.search(request.url)))


def _is_lost(stored: Document, live: Document) -> bool:
    """Whether we cannot read it now. The same refusal as before is no loss: it is the same answer."""
    now, then = classify_response(live), classify_response(stored)
    if now.reason is None:
        return False
    return now.outcome != then.outcome or now.outcome in (ErrorCause.NETWORK_DOWN, ErrorCause.TIMEOUT)


def _was_left_out(manifest: Manifest, fetch: Fetch) -> bool:
    """Whether the publisher chose not to send a request, so that its fetch claims nothing about a site."""
    cause = fetch.error.cause if fetch.error else None
    if cause is ErrorCause.SERVICE_OFF:
        return fetch.request.is_optional
    if cause is ErrorCause.BUDGET_EXHAUSTED:
        return _was_spent(manifest, fetch)
    return cause is ErrorCause.WITHDRAWN


def _was_spent(manifest: Manifest, refused: Fetch) -> bool:
    """Whether the visit holds enough requests to have spent the budget that it names, and none after that."""
    stated = _BUDGET.fullmatch(refused.error.detail) if refused.error else None
    attempts = [fetch.held.attempt if fetch.held else fetch for fetch in manifest.fetches]
    # A retry is not stored, so each request may stand for two.
    most_sent = 2 * sum(len(fetch.hops) + (not _is_refused(fetch)) for fetch in attempts)
    if not stated or most_sent < int(stated[1]):
        return False
    # An answer that two fetches end at is asked for once, and the browser has a budget of its own.
    ends = Counter((fetch.final_url, fetch.request.variant) for fetch in attempts)
    return not any(
        fetch.status and fetch.time > refused.time and ends[fetch.final_url, fetch.request.variant] == 1
        for fetch in attempts
        if fetch.request.variant != RENDERED and fetch.request.role != "robots"
        if fetch.request.widens_sample or not refused.request.widens_sample  # the last requests are kept for checks
    )


def _is_refused(fetch: Fetch) -> bool:
    return bool(fetch.error and fetch.error.cause is ErrorCause.BUDGET_EXHAUSTED)
