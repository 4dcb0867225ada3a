"""What changed between two commits, and why."""

from dataclasses import asdict, dataclass, field

from proofboard.checks.scoring.intervals import Interval
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import BrandAtCommit, before_its_move, brand_at
from proofboard.reports.changes.events import Event, brand_events, joined
from proofboard.reports.changes.ranks import RankMove, rank_moves
from proofboard.reports.changes.score_change import ScoreChange, explain
from proofboard.reports.changes.site_points import site_tenths
from proofboard.reports.changes.span import Span, span
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline


@dataclass(frozen=True)
class Diff:
    """The scores, ranks and events that differ between two crawls."""

    start: Snapshot
    end: Snapshot
    changes: list[ScoreChange] = field(default_factory=list)
    ranks: list[RankMove] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    rubric: str | None = None
    """The rubric that was asked for, if not those that ranked."""

    def intervals(self, change: ScoreChange) -> tuple[Interval | None, Interval | None]:
        """The intervals of a change's score, before and after."""
        start = change.since or self.start
        after = brand_at(self.end, change.market, self.rubric, change.brand)
        before = brand_at(start, change.market, self.rubric, change.brand)
        before = before or (after and before_its_move(start, after, self.rubric))
        if not before or not after or not change.score:
            return None, None
        old = before.score_like(change.score, change.score == after.rubric.scores[0].id)
        return before.brand_score.intervals.get(old.id) if old else None, after.brand_score.intervals.get(change.score)

    def change_json(self, change: ScoreChange, *, with_lines: bool = True) -> Json:
        before, after = self.intervals(change)
        more = {"interval_before": before, "interval_after": after, "site_points": site_tenths(change) / 10}
        return change.to_json(with_lines=with_lines) | more

    def to_json(self) -> Json:
        """For `json_pieces`: the lists are iterators."""
        return {
            "from": self.start.commit,
            "to": self.end.commit,
            "changes": map(self.change_json, self.changes),
            "ranks": map(asdict, self.ranks),
            "events": map(asdict, self.events),
        }


def asked_diff(
    timeline: Timeline,
    start: str | None,
    end: str | None,
    rubric: str | None = None,
    market: str | None = None,
    brand: str | None = None,
) -> Diff:
    """The diff that a user asks for. A former id will do, and a name that neither end knows is an error."""
    crawls = span(timeline, start, end)
    market = market and crawls.identities.market(market)
    brand = brand and crawls.identities.brand(brand)
    try:
        crawls.start.select(market, rubric, brand)
    except BadInput:
        crawls.end.select(market, rubric, brand)
    return diff(crawls, rubric, market, brand)


def diff(crawls: Span, rubric: str | None = None, market: str | None = None, brand: str | None = None) -> Diff:
    """What changed from one end of a span to the other. With no rubric named, under those that ranked."""
    result = Diff(crawls.start, crawls.end, rubric=rubric)
    for id in dict.fromkeys(one.id for side in (result.end, result.start) for one in side.record.markets):
        if market in (None, id):
            _diff_market(result, crawls, id, rubric, brand)
    return result


def _diff_market(result: Diff, crawls: Span, market: str, rubric: str | None, only: str | None) -> None:
    old_rubric = result.start.rubric_in(market, rubric)
    new_rubric = result.end.rubric_in(market, rubric)
    old = result.start.table(market, old_rubric) if old_rubric else {}
    new = result.end.table(market, new_rubric) if new_rubric else {}
    result.events.extend(Event(market, id, "left") for id in old if id not in new and only in (None, id))
    for brand, row in new.items():
        if not new_rubric or only not in (None, brand):
            continue
        after = BrandAtCommit(result.end, market, new_rubric, row)
        if old_rubric and brand in old:
            before: BrandAtCommit | None = BrandAtCommit(result.start, market, old_rubric, old[brand])
        else:
            before = before_its_move(result.start, after, rubric)
            result.events.append(joined(after, before))
        if before:
            result.changes.extend(explain(crawls, before, after, rubric))
            result.events.extend(brand_events(before, after, before.listing, after.listing))
    if old_rubric and new_rubric:
        result.ranks.extend(move for move in rank_moves(market, old, new) if only in (None, move.brand))
