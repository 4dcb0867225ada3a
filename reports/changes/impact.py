"""The history of the method: each change that this board applied, and what it did to the scores.

A bridge commit scores the same evidence under the new method. A check that needs a new fetch gets its points later,
at each brand's next crawl, and those count too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from proofboard.checks.core.rubric import Rubric
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.changes.score_change import ScoreChange, explain
from proofboard.reports.changes.span import Span
from proofboard.reports.commits.snapshot import Snapshot


@dataclass(frozen=True)
class Move:
    """What the method alone did to one score."""

    brand: str
    name: str
    score: str
    points: float
    before: float | None = None
    change: ScoreChange | None = None
    """With only the parts that are the method's."""
    state: Literal["counted", "withheld", "pending"] = "counted"

    def to_json(self) -> Json:
        return {key: getattr(self, key) for key in ("brand", "name", "score", "points")}


@dataclass(frozen=True)
class Impact:
    """How many scores a change of method moved."""

    commit: str
    time: str
    replaced: str
    """The method before, as `id@version`."""
    stayed: int
    rose: int
    fell: int
    withheld: int
    """Scores that are withheld on one side or both."""
    pending: int
    """Scores that are not counted yet, because the new method needs a fetch that the brand has not had."""
    moves: list[Move]
    """Every score, the largest move first."""

    @property
    def largest(self) -> Move | None:
        return self.moves[0] if self.moves and self.moves[0].points else None

    def to_json(self) -> Json:
        figures = {key: value for key, value in vars(self).items() if key != "moves"}
        return figures | {"largest": self.largest and self.largest.to_json()}


@dataclass(frozen=True)
class MethodChange:
    """One row of a rubric's history."""

    version: int
    date: str
    """When this board applied it. For a version that the board never used, when it was written."""
    note: str
    impact: Impact | None
    """None when this board had no earlier scores to compare with."""
    commit: str | None = None
    """The commit that applied it, if any did."""

    def to_json(self) -> Json:
        return vars(self) | {"impact": self.impact and self.impact.to_json()}


def method_history(crawls: Sequence[Snapshot]) -> dict[str, list[MethodChange]]:
    """The history of every rubric that the board has ever used, those in use first."""
    last_used = {id: crawl for crawl in crawls for id in crawl.method.rubrics}
    ids = dict.fromkeys([*crawls[-1].method.rubrics, *last_used])
    return {id: method_changes(crawls, last_used[id].rubric(id)) for id in ids}


def method_changes(crawls: Sequence[Snapshot], rubric: Rubric) -> list[MethodChange]:
    """The rows for one rubric, newest first. A rubric that is dropped and taken up again has a row for each time."""
    rows = [row for place in range(len(crawls)) for row in _rows(crawls, place, rubric.id)][::-1]
    used = {row.version for row in rows}
    for change in rubric.about.changes:
        if change.version not in used:
            place = next((place for place, row in enumerate(rows) if row.version < change.version), len(rows))
            rows.insert(place, MethodChange(change.version, change.date, change.note, None))
    return rows


def applied_changes(crawls: Sequence[Snapshot], market: str) -> list[MethodChange]:
    """The changes to how one market is ranked, after the first of these crawls. Oldest first."""
    rows: list[MethodChange] = []
    for place, crawl in enumerate(crawls):
        listing = crawl.market(market) if place and crawl.kind == "bridge" else None
        if listing:
            rows += _rows(crawls, place, listing.rubrics[0], market)
    return rows


def _rows(crawls: Sequence[Snapshot], place: int, id: str, market: str | None = None) -> Iterator[MethodChange]:
    crawl = crawls[place]
    previous = crawls[place - 1] if place else None
    version = crawl.method.rubrics.get(id)
    is_new = not previous or previous.method.rubrics.get(id) != version
    if version is None or not (is_new or crawl.kind == "bridge"):
        return
    note = next((change.note for change in crawl.rubric(id).about.changes if change.version == version), "")
    impacts = _impacts(crawls, place, id, market) if previous and crawl.kind == "bridge" else []
    if is_new and not impacts:
        yield MethodChange(version, crawl.time[:10], note, None, crawl.commit)
    for impact in impacts:
        if impact.replaced != f"{id}@{version}":
            said = note if impact.replaced.startswith(f"{id}@") else f"The board now ranks by this rubric. {note}"
        elif previous and previous.method.sample_seed != crawl.method.sample_seed and crawl.rubric(id).samples_docs:
            said = "The publisher changed the sample's seed, so other pages are read."
        elif previous and previous.method.sample_size != crawl.method.sample_size and crawl.rubric(id).draws_evenly:
            said = f"The publisher changed the sample's size to {crawl.method.sample_size} pages."
        elif impact.largest or impact.pending:
            said = "The scoring engine changed."
        else:
            continue
        yield MethodChange(version, crawl.time[:10], said, impact, crawl.commit)


def _impacts(crawls: Sequence[Snapshot], place: int, rubric: str, only: str | None) -> list[Impact]:
    """One for each method that the rubric replaced. Markets may have ranked by different ones."""
    before, bridge = crawls[place - 1], crawls[place]
    results: dict[str, dict[tuple[str, str], Move]] = {}
    spans: dict[int, Span] = {}
    for market in bridge.record.markets:
        old = before.market(market.id)
        if not old or rubric not in market.rubrics or only not in (None, market.id):
            continue
        ranks = market.rubrics[0] == rubric
        old_id = old.rubrics[0] if ranks else rubric
        if old_id not in old.rubrics:
            continue
        found = results.setdefault(f"{old_id}@{before.version(market.id, old_id)}", {})
        was = before.table(market.id, old_id)
        for brand in bridge.table(market.id, rubric):
            if brand not in was:
                continue
            last, end, is_pending = _settled(crawls, place, market.id, rubric, brand)
            start = BrandAtCommit(before, market.id, old_id, was[brand])
            if last not in spans:
                spans[last] = Span(crawls[place - 1 : last + 1])
            changes = [] if is_pending else explain(spans[last], start, end, None if ranks else rubric)
            by_score = {change.score: change for change in changes}
            for index, (score, after) in enumerate(end.brand_score.scores.items()):
                first = was[brand].scores.get(score, None if index else was[brand].score)
                move = Move(brand, end.brand_score.name, score, 0, first)
                if is_pending:
                    move = replace(move, state="pending")
                elif first is None or after is None:
                    move = replace(move, state="withheld")
                elif change := by_score.get(score):
                    own = replace(change, parts=[part for part in change.parts if part.cause == "method"])
                    move = replace(move, points=own.points, change=replace(own, after=round(first + own.points, 1)))
                found[brand, score] = move
    return [_counted(bridge, replaced, list(found.values())) for replaced, found in results.items()]


def _settled(
    crawls: Sequence[Snapshot], place: int, market: str, rubric: str, brand: str
) -> tuple[int, BrandAtCommit, bool]:
    """Where the brand had all that the method of the bridge at `place` needs, and whether it is still waiting."""
    at = BrandAtCommit(crawls[place], market, rubric, crawls[place].table(market, rubric)[brand])
    if not at.awaits_its_sample and not any(one.reason is Reason.NOT_FETCHED for one in at.verdicts.values()):
        return place, at, False
    for later, crawl in enumerate(crawls[place + 1 :], place + 1):
        listing = crawl.market(market)
        if crawl.kind == "bridge" or not listing or brand not in listing.brands or rubric not in listing.rubrics:
            return place, at, False  # what it still lacked never arrived under this method
        if brand in crawl.record.fetched:
            return later, BrandAtCommit(crawl, market, rubric, crawl.table(market, rubric)[brand]), False
    return place, at, True


def _counted(bridge: Snapshot, replaced: str, moves: list[Move]) -> Impact:
    states = [move.state for move in moves]
    return Impact(
        bridge.commit,
        bridge.time,
        replaced,
        stayed=sum(move.state == "counted" and not move.points for move in moves),
        rose=sum(move.points > 0 for move in moves),
        fell=sum(move.points < 0 for move in moves),
        withheld=states.count("withheld"),
        pending=states.count("pending"),
        moves=sorted(moves, key=lambda move: (-abs(move.points), move.state != "counted")),
    )
