"""The manifest of a brand that a crawl fetched is one that the crawler could have written."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from proofboard.checks.scoring.assessment import report_path, rubrics_for
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.fetch import ErrorCause, Fetch, Held, robots_request
from proofboard.evidence.records.formats import Json
from proofboard.evidence.records.manifest import MANIFEST, Manifest, brand_folder
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.differences import Difference, broken_rule
from proofboard.verify.engines.releases import allowed_grace_days
from proofboard.verify.rules.draw import check_draw
from proofboard.verify.rules.times import CLOCK_SLACK, earliest_visit, moment

_Broken = tuple[str, object, object]
"""What is wrong, its stored value, and what was expected."""


_MAX_GRACE_DAYS = 365


def check_fetched(crawl: Snapshot, brand: str, parent: Snapshot | None) -> Iterator[Difference]:
    """The rules for one brand that a crawl fetched. `parent` is the previous crawl."""
    manifest = crawl.manifest(brand)
    visit = crawl.record.visits[brand]
    if visit.crawled_at != manifest.crawled_at:
        expected = f"{manifest.crawled_at}, as in its manifest"
        yield broken_rule(RECORD, f"the time of the visit to {brand}", visit.crawled_at, expected)
    is_own = any(market.own == brand for market in crawl.record.markets)
    broken = [
        *_declaration(crawl, brand, manifest),
        *_times(crawl, manifest, parent),
        *_omissions(crawl, brand, manifest),
        *_withdrawn(crawl, manifest),
        *(one for fetch in manifest.fetches for one in _fetch(fetch, is_own)),
    ]
    if parent or not crawl.repository.is_shallow:
        earlier = parent if parent and brand in parent.record.visits else None
        broken += [*_held(crawl, manifest, earlier), *_previous_sample(brand, manifest, earlier)]
        broken += check_draw(crawl, brand, earlier)
    yield from (broken_rule(f"{brand_folder(brand)}/{MANIFEST}", *one) for one in broken)


def _stored_reports(crawl: Snapshot, brand: str) -> Iterator[Json]:
    """A brand's report in each of its markets. Plain JSON is enough here, and any release's has these keys."""
    for market in crawl.record.markets:
        if brand in market.brands:
            yield json.loads(crawl.read(report_path(market.id, brand)))


def _declaration(crawl: Snapshot, brand: str, manifest: Manifest) -> Iterator[_Broken]:
    """What was fetched as the brand's docs, packages or repository is still declared."""
    declared = manifest.brand
    if declared.id != brand:
        yield "the brand's id", declared.id, f"{brand}, the name of its folder"
    finds_docs = any(crawl.rubric(id).samples_docs for id in rubrics_for(brand, crawl.record.markets))
    packages = tuple(f"{package.url}/" for package in declared.packages)
    for request in (fetch.request for fetch in manifest.fetches):
        if request.role == "docs" and not declared.docs and not finds_docs:
            yield "the docs", None, f"declared, since {request.url} was fetched as the docs"
        elif request.role in ("pypi", "npm") and not f"{request.url}/".startswith(packages):
            yield "the packages", list(map(str, declared.packages)), f"one for {request.url}, which was fetched"
        elif request.role in ("github", "github-api") and f"/{declared.repo}/" not in f"{request.url}/":
            yield "the repository", declared.repo, f"that of {request.url}, which was fetched"


def _times(crawl: Snapshot, manifest: Manifest, parent: Snapshot | None) -> Iterator[_Broken]:
    start = moment(manifest.crawled_at)
    committed = moment(crawl.record.time)
    earliest = earliest_visit(committed, moment(parent.record.time) if parent else None)
    if not _is_between(earliest, start, committed):
        expected = f"after the previous crawl, and in the week before this one ({crawl.record.time})"
        yield "the time of the visit", manifest.crawled_at, expected
    for fetch in manifest.fetches:
        sent = fetch.held.attempt if fetch.held else fetch
        if not _is_between(start, moment(sent.time), committed):
            yield f"the time of {fetch.request.key}", sent.time, f"from {manifest.crawled_at} to {crawl.record.time}"


def _is_between(start: datetime, time: datetime, end: datetime) -> bool:
    return start - CLOCK_SLACK <= time <= end + CLOCK_SLACK


def _omissions(crawl: Snapshot, brand: str, manifest: Manifest) -> Iterator[_Broken]:
    """A crawl records every fetch that a check asks for, even one that it may not or cannot send."""
    if len(manifest.by_key) < len(manifest.fetches):
        yield "the fetches", "one of them twice", "each once"
    rubrics = (rubric for report in _stored_reports(crawl, brand) for rubric in report["rubrics"].values())
    lacking = {check["id"] for rubric in rubrics for check in rubric["checks"] if check["reason"] == Reason.NOT_FETCHED}
    for check in sorted(lacking):
        yield f"a fetch that {check} needs", "missing", "one, since a crawl records every fetch that a check needs"


def _withdrawn(crawl: Snapshot, manifest: Manifest) -> Iterator[_Broken]:
    for fetch in manifest.fetches:
        if fetch.error and fetch.error.cause is ErrorCause.WITHDRAWN and not crawl.record.publication.withdrawn:
            yield fetch.request.key, fetch.error.cause, "an answer or another error, since no brand is withdrawn"


def _fetch(fetch: Fetch, is_own: bool) -> Iterator[_Broken]:
    request = fetch.request
    cause = fetch.error.cause if fetch.error else None
    if bool(fetch.error) == bool(fetch.status) or bool(fetch.error) == bool(fetch.body):
        yield request.key, f"status {fetch.status}, error {cause}", "either a status with a body, or an error"
    if fetch.from_folder:
        yield request.key, "read from a folder", "fetched, since only an audit reads folders"
    if fetch.body and fetch.body.path != request.file_name:
        yield f"the body of {request.key}", fetch.body.path, request.file_name
    steps = [*(hop.url for hop in fetch.hops), fetch.final_url]
    if not fetch.error and steps != [request.url, *(hop.location for hop in fetch.hops)]:
        yield f"the redirects of {request.key}", steps, "a chain from that URL to the final one"
    is_misplaced = request.service and request.service.origin != urls.origin(request.url)
    if is_misplaced or (request.role == "robots" and request != robots_request(request.url)):
        yield f"the role of {request.key}", request.role, "one that fits the URL"
    if cause is ErrorCause.NOT_PUBLIC and urls.origin(request.url) != services.GITHUB_API:
        yield request.key, cause, "that only of GitHub's API"
    is_off = cause is ErrorCause.SERVICE_OFF
    if is_off and not request.is_optional:
        yield request.key, cause, "an answer or another error, since it needs no optional service"
    if request.is_for_owner_only and is_off == is_own:
        yield request.key, "not sent" if is_off else "sent", "sent exactly when the brand is a market's own"


def _previous_sample(brand: str, manifest: Manifest, parent: Snapshot | None) -> Iterator[_Broken]:
    """These pages stay in the sample while a listing is withheld, so a publisher must not get to choose them."""
    expected: tuple[str, ...] = ()
    if parent:
        sample = parent.report(brand).sample
        expected = sample.keys if sample else parent.manifest(brand).previous_sample
    if manifest.previous_sample != expected:
        yield "the previous sample", list(manifest.previous_sample), list(expected)


def _held(crawl: Snapshot, manifest: Manifest, parent: Snapshot | None) -> Iterator[_Broken]:
    """A held answer is the previous visit's, and stands in for a passing fault within the board's grace period."""
    earlier = parent.manifest(manifest.brand.id).by_key if parent and manifest.held else {}
    for fetch in manifest.fetches:
        held = fetch.held
        if not held:
            continue
        what = f"the held answer for {fetch.request.key}"
        last = earlier.get(fetch.request.key)
        if crawl.record.kind == "recheck":
            yield what, "held", "none, since a recheck holds nothing"
        elif not last or last.error or last.is_passing_fault or replace(last, held=None) != replace(fetch, held=None):
            yield what, "another answer", "the one that the previous visit got"
        elif held.attempt.request != fetch.request or not held.attempt.is_passing_fault:
            yield what, "no passing fault", "a timeout, a reset, a 5xx or a rate limit in this visit"
        else:
            yield from _grace_period(crawl, what, held, last.held)


def _grace_period(crawl: Snapshot, what: str, held: Held, earlier: Held | None) -> Iterator[_Broken]:
    since = earlier.since if earlier else held.attempt.time
    at_start = earlier.grace_days if earlier else _MAX_GRACE_DAYS
    most = min(allowed_grace_days(crawl, at_start), _MAX_GRACE_DAYS)
    if held.since != since:
        yield what, f"failing since {held.since}", f"since {since}"
    elif held.grace_days > most:
        yield what, f"a grace period of {held.grace_days:g} days", f"at most {most:g}, as the board had set"
    elif not held.is_within_grace:
        yield what, f"failing since {held.since}", f"within its grace period of {held.grace_days:g} days"
