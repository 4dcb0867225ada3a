"""The board's history, read once for all pages: each crawl's diffs, and each brand's periods of unchanged verdicts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records.crawl import Market
from proofboard.reports.changes.causes import BrandAtCommit, before_its_move, brand_at
from proofboard.reports.changes.diff import Diff, diff
from proofboard.reports.changes.events import Event
from proofboard.reports.changes.ranks import RankMove
from proofboard.reports.changes.score_change import ScoreChange
from proofboard.reports.changes.span import Span
from proofboard.reports.commits.identities import WITHDRAWN_NAME, is_withdrawn
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import rank_range

Lane = tuple[str, str | None]
"""A market and a rubric. None follows whichever rubric ranked at each crawl."""


@dataclass
class StablePeriod:
    """A run of crawls in which a brand's verdicts and the method stayed the same."""

    at: BrandAtCommit
    until: Snapshot
    permalink: str
    changes: list[ScoreChange]
    follows: bool
    """Whether one line may join it to the period before: there is no gap, and the method moved nothing."""


@dataclass(frozen=True)
class Movement:
    """What one crawl changed in one market under one rubric."""

    market: Market
    rubric: str
    changes: list[ScoreChange]
    ranks: list[RankMove]
    events: list[Event]


@dataclass(frozen=True)
class Step:
    """One crawl, and what it changed since the one before."""

    crawl: Snapshot
    previous: Snapshot | None
    movements: dict[Lane, Movement] = field(default_factory=dict)

    @property
    def is_bridge(self) -> bool:
        return self.crawl.record.kind == "bridge"

    @property
    def degraded(self) -> list[str]:
        record = self.crawl.record
        return sorted({check for brand in record.fetched for check in record.visits[brand].degraded})

    @property
    def is_quiet(self) -> bool:
        """Whether it fetched brands, and found all as it was."""
        moved = any(one.changes or one.ranks or one.events for one in self.movements.values())
        return bool(self.previous and self.crawl.record.fetched) and not (moved or self.degraded)

    @property
    def ranking(self) -> list[Movement]:
        """Under the rubrics that rank."""
        return [movement for (_, rubric), movement in self.movements.items() if rubric is None]

    @property
    def others(self) -> list[Movement]:
        named = [movement for (_, rubric), movement in self.movements.items() if rubric]
        return [one for one in named if one.rubric != one.market.rubrics[0] and one.changes]

    def position(self, change: ScoreChange) -> BrandAtCommit:
        brand_score = self.crawl.table(change.market, change.rubric)[change.brand]
        return BrandAtCommit(self.crawl, change.market, change.rubric, brand_score)

    def name(self, market: str, brand: str) -> str:
        """From the crawl before, for a brand that has just left."""
        for crawl in filter(None, (self.crawl, self.previous)):
            if at := brand_at(crawl, market, None, brand):
                return at.brand_score.name
        return WITHDRAWN_NAME if is_withdrawn(brand) else brand


class SiteHistory:
    """Each crawl's changes and each brand's periods. A withdrawn brand has no periods, and so no pages.

    The crawls must be under one set of ids.
    """

    def __init__(self, crawls: Sequence[Snapshot]) -> None:
        self.steps = [_step(crawls, place) for place in range(len(crawls))]
        self.periods: dict[tuple[str, str], dict[str | None, list[StablePeriod]]] = defaultdict(
            lambda: defaultdict(list)
        )
        """By market and brand, then by rubric."""
        self._places = {crawl: place for place, crawl in enumerate(crawls)}
        self._markets: dict[str, dict[str, None]] = defaultdict(dict)
        self._events: dict[str, list[tuple[Step, Event]]] = defaultdict(list)
        self._permalinks: dict[tuple[str, str, str, str], str] = {}
        for step in self.steps:
            for market in step.crawl.record.markets:
                for rubric in (*market.rubrics, None):
                    self._extend(step, market, rubric)
            for event in (event for movement in step.ranking for event in movement.events):
                self._events[event.brand].append((step, event))

    def history(self, market: Market, brand: str, rubric: str) -> list[StablePeriod]:
        """The history of the ranking score runs on through a change of rubric. Each runs on from a former market."""
        lane = _lane(market, rubric)
        found = self.periods[market.id, brand][lane]
        for former in self._former_markets(market, brand):
            covered = {place for period in found for place in self._span(period)}
            earlier = (one for one in self.periods[former, brand][lane] if self._span(one)[0] not in covered)
            found = sorted([*found, *earlier], key=lambda period: self._span(period)[0])
        return found

    def events(self, market: Market, brand: str) -> list[tuple[Step, Event]]:
        """What happened to a brand in this market, and in those that it has left."""
        markets = {market.id, *self._former_markets(market, brand)}
        return [(step, event) for step, event in self._events[brand] if event.market in markets]

    def last_movement(self, market: Market, rubric: str) -> Movement | None:
        return self.steps[-1].movements.get((market.id, _lane(market, rubric)))

    def was_ranked_before(self, market: Market, brand: str, rubric: str) -> bool:
        """Whether an earlier crawl ranked the brand, so that it is back on the leaderboard and not new to it."""
        periods = self.periods[market.id, brand][_lane(market, rubric)]
        return any(one.at.brand_score.rank and one.at.snapshot is not self.steps[-1].crawl for one in periods)

    def permalink(self, at: BrandAtCommit) -> str | None:
        """For a position at which the brand's verdicts or the method had just changed."""
        return self._permalinks.get((at.snapshot.commit, at.market, at.brand_score.id, at.rubric_id))

    def _former_markets(self, market: Market, brand: str) -> list[str]:
        latest = self.steps[-1].crawl
        others = (id for id in reversed(self._markets[brand]) if id != market.id)
        return [id for id in others if not brand_at(latest, id, None, brand)]

    def _span(self, period: StablePeriod) -> range:
        return range(self._places[period.at.snapshot], self._places[period.until] + 1)

    def _extend(self, step: Step, market: Market, rubric: str | None) -> None:
        crawl = step.crawl
        id = rubric or market.rubrics[0]
        method = (id, crawl.version(market.id, id))
        changes = defaultdict(list)
        if movement := step.movements.get((market.id, rubric)):
            for change in movement.changes:
                changes[change.brand].append(change)
        for brand, brand_score in crawl.table(market.id, id).items():
            if is_withdrawn(brand):
                continue
            lanes = self.periods[market.id, brand]
            self._markets[brand][market.id] = None
            last = lanes[rubric][-1] if lanes[rubric] else None
            follows = bool(last and last.until is step.previous and last.at.method == method)
            was = last.at.brand_score if last and follows else None
            if last and was and (was.digest, was.scores) == (brand_score.digest, brand_score.scores):
                last.until = crawl
                continue
            link = paths.permalink(market.id, brand, crawl.commit, id) if rubric else lanes[id][-1].permalink
            at = BrandAtCommit(crawl, market.id, id, brand_score)
            if step.previous and not (last and last.until is step.previous):
                moved = before_its_move(step.previous, at, rubric)
                follows = bool(moved and moved.method == method)
            by_method = step.is_bridge or any(p.cause == "method" and p.tenths for c in changes[brand] for p in c.parts)
            lanes[rubric].append(StablePeriod(at, crawl, link, changes[brand], follows and not by_method))
            self._permalinks[crawl.commit, market.id, brand, id] = link


def _lane(market: Market, rubric: str) -> str | None:
    return None if rubric == market.rubrics[0] else rubric


def _step(crawls: Sequence[Snapshot], place: int) -> Step:
    crawl = crawls[place]
    previous = crawls[place - 1] if place else None
    step = Step(crawl, previous)
    if not previous:
        return step
    span = Span.within(crawls, place - 1, place)
    for market in crawl.record.markets:
        old = previous.market(market.id)
        ranks_by = market.rubrics[0]
        ranking = step.movements[market.id, None] = _movement(market, ranks_by, diff(span, None, market.id))
        for rubric in market.rubrics:
            if old and rubric == ranks_by == old.rubrics[0]:
                step.movements[market.id, rubric] = ranking
            elif old and rubric in old.rubrics:
                step.movements[market.id, rubric] = _movement(market, rubric, diff(span, rubric, market.id))
    return step


def _movement(market: Market, rubric: str, found: Diff) -> Movement:
    changes = sorted(found.changes, key=lambda change: -abs(change.points))
    return Movement(market, rubric, changes, found.ranks, found.events)


@dataclass(frozen=True)
class RankAt:
    """A rank with its range, and the first crawl that gave it."""

    crawl: Snapshot
    row: BrandScore
    out_of: int
    status: str | None


def rank_log(
    at: BrandAtCommit, crawls: Sequence[Snapshot], ranked: Callable[[Snapshot, str, str], int]
) -> list[RankAt]:
    """One entry for each change of the rank or its range, of the number of ranked brands, or of the brand's status."""
    log: list[RankAt] = []
    brand = at.brand_score.id
    last = None
    for crawl in crawls:
        market = crawl.market(at.market)
        row = crawl.table(at.market, at.rubric_id).get(brand) if market else None
        if market and row:
            out_of = ranked(crawl, at.market, at.rubric_id) if row.rank else 0
            status = market.about(brand).status
            now = (row.rank, rank_range(row), out_of, status)
            if now != last:
                log.append(RankAt(crawl, row, out_of, status))
            last = now
    return log
