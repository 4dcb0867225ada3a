"""The own brand's open findings, in the order in which to fix them. There is no composite score."""

from dataclasses import dataclass

from proofboard.checks.core.registry import SEVERITIES
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.formats import Json
from proofboard.reports.actions.findings import Finding, findings, own_markets
from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.scores.access import ACCESS, access_verdict
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.share.report import gap_pressure


@dataclass(frozen=True)
class Action:
    """An open finding, with the figures that decide its place in the list."""

    finding: Finding
    title: str
    severity: str
    gap_pressure: int
    """How many missed prompts of the latest share cycle this check may explain."""
    competitor_differential: int
    """How many competitors that rank above the brand pass it."""
    status: Status
    """The check's latest status. A finding stays open while it is not measured."""
    stake: dict[str, float]
    """The points that each score would gain if this check passed."""
    tokens: int | None
    """The estimated tokens that a typical page would save."""

    def to_json(self) -> Json:
        finding = self.finding
        return {
            "id": finding.id,
            "check": finding.check,
            "severity": self.severity,
            "gap_pressure": self.gap_pressure,
            "competitor_differential": self.competitor_differential,
            "market": finding.market,
            "title": self.title,
            "status": self.status,
            "points_at_stake": self.stake,
            "tokens_at_stake": self.tokens,
            "open_since": finding.thread[-1].time,
        }


def actions(timeline: Timeline, market: str | None = None) -> list[Action]:
    """The open findings, most urgent first. One that is open in several markets is listed once."""
    found = [action for one in _chosen_markets(timeline, market) for action in _market_actions(timeline, one)]
    found.sort(key=_urgency)
    first: dict[str, Action] = {}
    for action in found:
        first.setdefault(action.finding.id, action)
    return list(first.values())


def _urgency(action: Action) -> tuple[float, int, int, int, float, str]:
    """Stages multiply, so their points differ far more than their severities do. There the points come first."""
    points = sum(action.stake.values())
    return (
        -points if action.finding.failed_at.rubric.stages else 0,
        list(map(str, SEVERITIES)).index(action.severity),
        -action.gap_pressure,
        -action.competitor_differential,
        -points,
        action.finding.id,
    )


def actions_json(timeline: Timeline, market: str | None = None) -> Json:
    """What `actions --json` prints."""
    found = [action.to_json() for action in actions(timeline, market)]
    return {"actions": found, "not_measured": blind_spots(timeline, market), "standing": _standing(timeline, market)}


def _standing(timeline: Timeline, market: str | None) -> list[Json]:
    """The own brand's scores and rank in each market, and how sure they are."""
    keys = ("id", "scores", "intervals", "rank", "rank_range", "cost")
    found = []
    for one in _chosen_markets(timeline, market):
        if row := timeline.latest.table(one.id, one.rubrics[0]).get(one.own or ""):
            found.append({"market": one.id} | {key: getattr(row, key) for key in keys})
    return found


def blind_spots(timeline: Timeline, market: str | None = None) -> list[str]:
    """What was not measured of the own brand, so that a short list of actions is not taken for a sound site."""
    return list(dict.fromkeys(filter(None, (_blind_spot(timeline, one) for one in _chosen_markets(timeline, market)))))


def _blind_spot(timeline: Timeline, market: Market) -> str | None:
    latest = timeline.latest
    own = market.own or ""
    if own not in latest.table(market.id, market.rubrics[0]):
        return f"{own} has not been crawled yet, so nothing is known about it. Run `proofboard crawl --brand {own}`."
    card = Scorecard.at(latest, market.id, market.rubrics[0], own)
    unseen = [result.id for result in card.results if result.entry.weight and _is_partly_unseen(result.verdict)]
    if not unseen:
        return None
    details = f"Findings may be missing. For the details, run `proofboard show {own}`."
    if card.brand_score.unranked and card.brand_score.score is None:
        return f"{own} was not measured. {card.why_unranked} {details}"
    return f"Some or all of what these checks need from {own} could not be read: {', '.join(unseen)}. {details}"


def _is_partly_unseen(verdict: Verdict) -> bool:
    skipped = verdict.reason in (Reason.CHECK_DEGRADED, Reason.NOT_FETCHED)
    return skipped or verdict.unseen or any(subject.unseen for subject in verdict.subjects)


def _chosen_markets(timeline: Timeline, market: str | None) -> list[Market]:
    """A market may be named by a former id."""
    is_former = market and not timeline.latest.market(market)
    return own_markets(timeline.latest, Identities(timeline.points).market(market or "") if is_former else market)


def _market_actions(timeline: Timeline, market: Market) -> list[Action]:
    latest = timeline.latest
    rubric = market.rubrics[0]
    table = latest.table(market.id, rubric)
    own = table.get(market.own or "")
    if not own:
        return []
    # Every ranked competitor ranks above a brand that has no rank.
    above = [row.id for row in table.values() if row.rank and (not own.rank or row.rank < own.rank)]
    rivals = [latest.assessment(market.id, id).verdicts[rubric] for id in above]
    card = Scorecard.at(latest, market.id, rubric, own.id)
    pressure = gap_pressure(timeline, market.id)
    found = []
    for finding in findings(timeline.points, market):
        if not finding.is_open:
            continue
        check = finding.check
        result = card.result(check)
        ahead = sum(_passes(rival, check, card) for rival in rivals)
        figures = pressure[check], ahead, result.verdict.status, card.stake(check), card.tokens_at_stake(check)
        found.append(Action(finding, result.listing.title, result.listing.severity, *figures))
    return found


def _passes(rival: Verdicts, check: str, card: Scorecard) -> bool:
    verdict = access_verdict(card.rubric, rival, card.catalog) if check == ACCESS else rival[check]
    return verdict.status is Status.PASS
