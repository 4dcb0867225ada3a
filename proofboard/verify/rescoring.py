"""Recomputing a commit's reports with an engine, and comparing them with the stored ones."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from proofboard.checks.scoring import assessment as scoring
from proofboard.checks.scoring.assessment import leaderboard_path, report_path
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.answers.answer import UNSEEN
from proofboard.evidence.records import services
from proofboard.evidence.records.crawl import RECORD, Market
from proofboard.evidence.records.fetch import ErrorCause, Fetch
from proofboard.evidence.records.formats import Json
from proofboard.evidence.store.objects import FOLDER_MODE
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.differences import Difference, broken_rule, compare_leaderboards, compare_reports
from proofboard.verify.engines.installed import InstalledEngine, Reports
from proofboard.verify.engines.recorded import RecordedEngine
from proofboard.verify.engines.releases import installed_release, releases, shipped_by
from proofboard.verify.hashes import is_checked


class EngineChoice:
    """Runs a commit's own engine if a release shipped it, byte for byte, and otherwise the installed one.

    With `recorded`, it runs the commit's own whatever that is. The Python version that a commit names is only its
    own claim, so it has no part in the choice.
    """

    def __init__(self, *, recorded: bool) -> None:
        self._always_recorded = recorded
        self._this_release = installed_release()
        self.releases = (*releases(), self._this_release)
        self._installed = InstalledEngine()
        self._recorded = RecordedEngine(under_its_python=recorded)

    def release_of(self, crawl: Snapshot) -> str | None:
        """The version of a release that shipped the commit's engine."""
        return next((release.version for release in shipped_by(crawl, self.releases)), None)

    def runs_own_engine(self, crawl: Snapshot) -> bool:
        return self._always_recorded or self.release_of(crawl) is not None

    def score(self, snapshot: Snapshot, records: Mapping[str, bytes]) -> Iterator[Reports]:
        """For each brand in turn, the reports that the commit would have under the record given for it."""
        shipped = shipped_by(snapshot, self.releases)
        is_earlier_release = bool(shipped) and self._this_release not in shipped
        engine = self._recorded if self._always_recorded or is_earlier_release else self._installed
        return engine.score(snapshot, records)

    def close(self) -> None:
        self._installed.close()
        self._recorded.close()


@dataclass(frozen=True)
class Rescored:
    """What scoring one brand again showed."""

    inputs: tuple[object, ...]
    """Everything that the rest depends on. While it stays the same, the brand is not scored again."""
    differences: list[Difference]
    verdicts: int
    blind: frozenset[str]
    rows: dict[tuple[str, str], BrandScore]
    """By market and rubric, not yet ranked."""


def _single_brand_records(crawl: Snapshot, brands: Iterable[str], *, degraded: bool = True) -> dict[str, bytes]:
    """For each brand, the commit's record with that brand alone in its markets, and with no editorial status.

    It is cut from the stored JSON, so that the release which wrote the record can read it.
    """
    stored = json.loads(crawl.read(RECORD))
    records = {}
    for brand in brands:
        markets = [
            {key: value for key, value in written.items() if key != "editorial"} | {"brands": [brand]}
            for market, written in zip(crawl.record.markets, stored["markets"], strict=True)
            if brand in market.brands
        ]
        visit = stored["visits"][brand] | ({} if degraded else {"degraded": []})
        records[brand] = json.dumps(stored | {"markets": markets, "visits": {brand: visit}, "fetched": []}).encode()
    return records


class Rescorer:
    """Scores one commit after another, and each brand only when its evidence, method or stored report has changed."""

    def __init__(self, engine: EngineChoice) -> None:
        self._engine = engine
        self._last: dict[str, Rescored] = {}

    def rescore(self, crawl: Snapshot, brands: Iterable[str], *, same_engine: bool) -> dict[str, Rescored]:
        inputs = {brand: (same_engine, *_inputs(crawl, brand)) for brand in brands}
        due = [brand for brand in inputs if brand not in self._last or self._last[brand].inputs != inputs[brand]]
        if due:
            scored = self._engine.score(crawl, _single_brand_records(crawl, due))
            for brand, reports in zip(due, scored, strict=True):
                self._last[brand] = _compare(crawl, brand, reports, inputs[brand], same_engine)
        return {brand: self._last[brand] for brand in inputs}

    def check_degraded(self, crawl: Snapshot, *, same_engine: bool) -> Iterator[Difference]:
        """A check is degraded only when a fault on our side kept it from working for two brands of that crawl."""
        record = crawl.record
        fetched = [brand for brand in record.fetched if brand in record.visits]
        claimed = {check for brand in fetched for check in record.visits[brand].degraded}
        if not claimed:
            return
        crawl.repository.prefetch([crawl.commit], partial(is_checked, brands=set(fetched)))
        scored = self._engine.score(crawl, _single_brand_records(crawl, fetched, degraded=False))
        found = scoring.degraded_checks(
            _blind(_checks(crawl, brand, reports), {} if same_engine else crawl.manifest(brand).by_key)
            for brand, reports in zip(fetched, scored, strict=True)
        )
        is_borne_out = sorted(claimed) == list(found) if same_engine else claimed <= set(found)
        if not is_borne_out:
            yield broken_rule(RECORD, "the degraded checks", sorted(claimed), f"{list(found)}, going by the manifests")


def check_not_degraded(crawl: Snapshot, rescored: Mapping[str, Rescored]) -> Iterator[Difference]:
    """The opposite of `check_degraded`: a check that should have been left out for everyone still counts."""
    found = scoring.degraded_checks(rescored[brand].blind for brand in crawl.record.fetched if brand in rescored)
    if found:
        yield broken_rule(RECORD, "the degraded checks", "without these", f"{list(found)}, going by the manifests")


def check_leaderboards(crawl: Snapshot, rescored: Mapping[str, Rescored], *, same_engine: bool) -> Iterator[Difference]:
    """Rank the markets of the rescored brands. A brand that was not rescored is ranked by its stored row."""
    rubrics = {id: crawl.rubric(id) for id in crawl.method.rubrics}
    is_whole = len(rescored) == len(crawl.record.visits)
    for market in crawl.record.markets:
        if is_whole or any(brand in market.brands for brand in rescored):
            rows = {id: list(_rows(crawl, market, id, rescored)) for id in market.rubrics}
            path, fresh = scoring.leaderboard_file(market, rubrics, rows)
            stored = crawl.repository.find(crawl.commit, path)
            yield from compare_leaderboards(path, stored, fresh, same_engine=same_engine)


def check_stray_reports(crawl: Snapshot) -> Iterator[Difference]:
    """Find the stored reports that belong to no market or brand of the crawl."""
    record = crawl.record
    stored = set()
    for name, child in crawl.repository.children(crawl.commit, "reports").items():
        inner = crawl.repository.children(crawl.commit, f"reports/{name}") if child.mode == FOLDER_MODE else ()
        stored |= {f"reports/{name}", *(f"reports/{name}/{file}" for file in inner)}
    for market in record.markets:
        stored.discard(leaderboard_path(market.id))
        stored -= {report_path(market.id, brand) for brand in market.brands if brand in record.visits}
    for path in sorted(path for path in stored if path.endswith(".json")):
        yield Difference(path, "the report", "present", "no such brand")


def _markets_of(crawl: Snapshot, brand: str) -> list[Market]:
    return [market for market in crawl.record.markets if brand in market.brands]


def _inputs(crawl: Snapshot, brand: str) -> Iterator[object]:
    """Git's ids stand for the files, so nothing is read."""
    repository = crawl.repository
    commit = crawl.commit
    yield repository.folder_id(commit, "method")
    yield repository.children(commit, "evidence").get(brand)
    yield crawl.record.visits[brand]
    for market in _markets_of(crawl, brand):
        yield market.id, market.rubrics, repository.children(commit, f"reports/{market.id}").get(f"{brand}.json")


def _compare(crawl: Snapshot, brand: str, reports: Reports, inputs: tuple[object, ...], same_engine: bool) -> Rescored:
    differences = []
    rows = {}
    for market in _markets_of(crawl, brand):
        path = report_path(market.id, brand)
        stored = crawl.repository.find(crawl.commit, path)
        differences += compare_reports(path, stored, reports[path], same_engine=same_engine)
        for id, table in json.loads(reports[leaderboard_path(market.id)])["rubrics"].items():
            rows[market.id, id] = BrandScore.from_json(table["brands"][0])
    checks = _checks(crawl, brand, reports)
    return Rescored(inputs, differences, len(checks), _blind(checks, {}), rows)


def _checks(crawl: Snapshot, brand: str, reports: Reports) -> list[Json]:
    loaded = (json.loads(reports[report_path(market.id, brand)]) for market in _markets_of(crawl, brand))
    return [check for report in loaded for rubric in report["rubrics"].values() for check in rubric["checks"]]


def _blind(checks: list[Json], fetches: Mapping[str, Fetch]) -> frozenset[str]:
    """The checks that a fault on our side stopped.

    Releases draw that line differently. So when another engine made the commit, its fetches are given too, and any
    check that could not read a shared service counts.
    """

    def met_shared_service(check: Json) -> bool:
        cited = (fetches[one["fetch"]] for one in check["evidence"] if one["fetch"] in fetches)
        return check["reason"] in UNSEEN and any(
            services.is_shared(fetch.final_url) or (fetch.error and fetch.error.cause is ErrorCause.SERVICE_FAILED)
            for fetch in cited
        )

    return frozenset(check["id"] for check in checks if check.get("blind") or (fetches and met_shared_service(check)))


def _rows(crawl: Snapshot, market: Market, rubric: str, rescored: Mapping[str, Rescored]) -> Iterator[BrandScore]:
    for brand in crawl.record.visits:
        if brand not in market.brands:
            continue
        yield rescored[brand].rows[market.id, rubric] if brand in rescored else crawl.table(market.id, rubric)[brand]
