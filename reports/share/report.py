"""Everything that is said about a market's latest cycle. The terminal, JSON and the site render this."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property

from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.share.comparison import Comparison, compare
from proofboard.reports.share.gap_reasons import RETRIEVABILITY, Gap, find_gaps, pressure_of
from proofboard.reports.share.history import CycleHistory
from proofboard.reports.share.own_pages import OwnPage, own_pages
from proofboard.reports.share.shares import ShareTable

_SKIPPED = (Reason.CHECK_DEGRADED, Reason.NOT_FETCHED)
SET_OWN = "To see gaps, add `own: BRAND` to the market in proofboard.yml, then run `proofboard crawl`."


@dataclass(frozen=True)
class ShareReport:
    """A market's latest cycle, set against the cycle before it and the last crawl."""

    history: CycleHistory
    table: ShareTable

    @cached_property
    def card(self) -> Scorecard | None:
        """The own brand's scorecard in the last crawl, if it has one."""
        own = self.table.own
        last = self.history.timeline.last
        market = self.history.crawled(self.table.cycle.market)
        if own and last and market and own in last.table(market.id, market.rubrics[0]):
            return Scorecard.at(last, market.id, market.rubrics[0], own)
        return None

    @cached_property
    def gaps(self) -> list[Gap]:
        return find_gaps(self.table, self.card.verdicts if self.card else {})

    @cached_property
    def own_pages(self) -> list[OwnPage]:
        return own_pages(self.table, self.card)

    @cached_property
    def comparison(self) -> Comparison | None:
        """None for a market's first cycle."""
        before = self.history.before(self.table)
        return compare(before, self.table) if before else None

    @property
    def gaps_unknown(self) -> str | None:
        """Why the cycle cannot show the own brand's gaps, if it cannot. An empty list of gaps then means nothing."""
        table = self.table
        if table.own and not table.includes_own:
            return f"{self._own_name} joined the market after this cycle, so its share and its gaps are not known."
        if not table.finished:
            return "Every run of this cycle failed, so no share and no gap is known."
        return None

    @property
    def checks_unknown(self) -> str | None:
        """Why the last crawl cannot tell which checks may explain a miss, if it cannot."""
        card = self.card
        consequence = "so the checks that may explain a miss are not known."
        if not self.table.own:
            return None
        if self.is_former_market:
            return f"The market is no longer crawled under this id, {consequence}"
        if not card:
            return f"{self._own_name} has not been crawled in this market yet, {consequence}"
        verdicts = [card.verdicts[check] for check in RETRIEVABILITY if check in card.verdicts]
        unseen = (one.unseen or one.reason in _SKIPPED or any(page.unseen for page in one.subjects) for one in verdicts)
        if any(unseen) or card.brand_score.score is None:
            because = card.why_unranked or ""
            also = "so other checks may explain a miss too."
            return f"{self._own_name} was not fully measured in the last crawl, {also} {because}".strip()
        return None

    @property
    def is_former_market(self) -> bool:
        return self.table.cycle.market in self.history.former_markets

    @property
    def _own_name(self) -> str:
        own = self.table.own or ""
        return self.card.brand_score.name if self.card else self.table.names.get(own, own)

    def to_json(self) -> Json:
        comparison = self.comparison and self.comparison.to_json()
        return self.table.to_json() | self._own_json() | {"previous": comparison}

    def gaps_json(self) -> Json:
        return self.table.cycle_json() | {"gap_pressure": dict(pressure_of(self.gaps))} | self._own_json()

    def _own_json(self) -> Json:
        unknown = {"gaps_unknown": self.gaps_unknown, "checks_unknown": self.checks_unknown}
        return unknown | {"former_market": self.is_former_market, "own_pages": list(map(asdict, self.own_pages))}


def latest_report(timeline: Timeline, market: str) -> ShareReport | None:
    """The report on a market's latest cycle, or None if it has no completed one."""
    history = CycleHistory(timeline)
    table = history.latest(market)
    return ShareReport(history, table) if table else None


def requested_reports(timeline: Timeline, market: str | None) -> list[ShareReport]:
    """The report for the market that a user named, or for every market with a completed cycle."""
    history = CycleHistory(timeline)
    tables = history.requested(market)
    if market and not tables and history.former_markets:
        raise BadInput(f"{market!r} has no completed share cycle. {rename_advice(history.former_markets[0])}")
    return [ShareReport(history, table) for table in tables]


def rename_advice(former: str) -> str:
    """What to tell a publisher whose cycles are stored under a market that is no longer listed."""
    return (
        f"Cycles are stored for {former!r}, which is no longer a market. If it was renamed, "
        f"add `was: [{former}]` to the market in proofboard.yml, then run `proofboard crawl`."
    )


def asked_gaps(timeline: Timeline, market: str | None) -> list[ShareReport]:
    """The reports whose gaps a user asked for. A board with no own brand is an error, not a lack of gaps."""
    reports = requested_reports(timeline, market)
    crawled = [one for one in timeline.last.record.markets if market in (None, one.id)] if timeline.last else []
    owns = [report.table.own for report in reports] or [one.own for one in crawled]
    if owns and not any(owns):
        raise BadInput(f"Gaps are those of your own brand, and none is set. {SET_OWN}")
    reports = [report for report in reports if report.table.own]
    if reports and not any(report.table.includes_own for report in reports):
        table = reports[0].table
        raise BadInput(
            f"{table.own!r} joined {table.cycle.market!r} after its latest cycle. Run `proofboard share run` again."
        )
    return reports


def gaps_json(reports: list[ShareReport]) -> Json:
    """What `gaps --json` prints."""
    return {
        "gaps": [{"market": one.table.cycle.market, **gap.to_json()} for one in reports for gap in one.gaps],
        "markets": [one.gaps_json() for one in reports],
    }


def gap_pressure(timeline: Timeline, market: str) -> Counter[str]:
    """For each check, how many of a market's gaps it may explain."""
    report = latest_report(timeline, market)
    return pressure_of(report.gaps if report else [])
