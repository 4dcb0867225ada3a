"""A report: each market's leaderboard at the end of a period, and what changed during it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.scoring.brand_score import BrandScore, could_lead, sure_leader
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.changes.impact import MethodChange, applied_changes
from proofboard.reports.changes.score_change import explain
from proofboard.reports.changes.span import Span
from proofboard.reports.commits.snapshot import Snapshot, Table
from proofboard.reports.editions.breakdown import Group, by_tag, groups, made_with
from proofboard.reports.editions.movers import Mover, top_movers
from proofboard.reports.editions.obstacles import Obstacle, Obstacles
from proofboard.reports.editions.statistics import BAND, Adoption, CheckCounts, Spread, spread
from proofboard.reports.export.tables import RANGE_COLUMNS, range_cells, tags_cell

ROW_COLUMNS = (
    *("market", "rubric", "version", "rank", "brand", "name", "score", "ceiling", "reach", "ease"),
    *("rank_before", "score_before", "unranked", "status", "own"),
    *(*RANGE_COLUMNS, "rank_best_before", "rank_worst_before", "score_low_before", "score_high_before"),
    "tags",
)
FIGURE_COLUMNS = ("market", "section", "item", "name", "measure", "value")
Figures = tuple[str, str, str, Json]
"""A section, an item, its name, and its values by measure."""


@dataclass(frozen=True)
class MarketReport:
    """One market over the period, under the rubric that ranked it at the end."""

    market: Market
    rubric: Rubric
    table: Table
    table_before: Table
    spread_before: Spread | None
    spread: Spread | None
    risers: list[Mover]
    fallers: list[Mover]
    adoptions: list[Adoption]
    obstacles: list[Obstacle]
    pages: dict[str, int]
    """The sampled pages of the ranked brands, by result."""
    method_changes: list[MethodChange]
    """Those applied during the period, oldest first."""
    by_tag: list[Group]
    by_generator: list[Group]
    only_news: bool
    """False for an edition of an earlier release, whose movers and obstacles stay as they were published."""

    @property
    def obstacles_heading(self) -> str:
        return "What stops agents most" if self.only_news and self.rubric.stages else "What costs most points"

    @property
    def is_comparable(self) -> bool:
        """Whether the scores at both ends come from one method."""
        return not self.method_changes

    @property
    def leader(self) -> BrandScore | None:
        """The brand that is surely first, if one is."""
        return sure_leader(self.table.values())

    @property
    def could_lead(self) -> list[BrandScore]:
        """The brands whose range includes first place."""
        return could_lead(self.table.values())

    @property
    def joined(self) -> int:
        return sum(brand not in self.table_before for brand in self.table)

    @property
    def left(self) -> int:
        return sum(brand not in self.table for brand in self.table_before)

    def rows(self) -> Iterator[Json]:
        """The frozen leaderboard, with the keys in ROW_COLUMNS."""
        return map(self._row, self.table.values())

    def to_json(self) -> Json:
        """For `json_pieces`: the leaderboard is an iterator."""
        spreads = {"before": self.spread_before, "after": self.spread}
        return {
            "id": self.market.id,
            "name": self.market.name,
            "rubric": {"id": self.rubric.id, "version": self.rubric.version},
            "comparable": self.is_comparable,
            "joined": self.joined,
            "left": self.left,
            "leader": self.leader and self.leader.id,
            "could_lead": [row.id for row in self.could_lead],
            "leaderboard": self.rows(),
            "spread": {key: one and asdict(one) for key, one in spreads.items()},
            "movers": [mover.to_json() for mover in (*self.risers, *self.fallers)],
            "adoption": list(map(asdict, self.adoptions)),
            "obstacles": list(map(asdict, self.obstacles)),
            "pages": self.pages,
            "method_changes": [row.to_json() for row in self.method_changes],
            "by_tag": list(map(asdict, self.by_tag)),
            "by_generator": list(map(asdict, self.by_generator)),
        }

    def _row(self, row: BrandScore) -> Json:
        was = self.table_before.get(row.id)
        before = range_cells(was, next(iter(was.scores), "")) if was else {}
        return {
            "market": self.market.id,
            "rubric": self.rubric.id,
            "version": self.rubric.version,
            "rank": row.rank,
            "brand": row.id,
            "name": row.name,
            "score": row.score,
            "ceiling": next(iter(row.ceilings.values()), None),
            "reach": row.reach,
            "ease": row.ease,
            "rank_before": was and was.rank,
            "score_before": was and was.score,
            "unranked": row.unranked,
            "status": self.market.about(row.id).status,
            "own": self.market.own == row.id,
            **range_cells(row, next(iter(row.scores), "")),
            **{f"{key}_before": before.get(key) for key in ("rank_best", "rank_worst", "score_low", "score_high")},
            "tags": tags_cell(self.market, row.id),
        }


@dataclass(frozen=True)
class Report:
    """The state of a board's markets over a period."""

    start: Snapshot
    end: Snapshot
    markets: list[MarketReport]

    def to_json(self) -> Json:
        """For `json_pieces`."""
        times = {"from_time": self.start.time, "to_time": self.end.time}
        markets = (market.to_json() for market in self.markets)
        return {"from": self.start.commit, "to": self.end.commit, **times, "markets": markets}


def report(crawls: Sequence[Snapshot], market: str | None = None, *, only_news: bool = True) -> Report:
    """The report on a run of crawls under one set of ids. It reads no later crawl, so its figures never change."""
    span = Span(crawls)
    markets = [_market(span, listing, only_news) for listing, _ in span.end.select(market, None)]
    return Report(span.start, span.end, markets)


def _market(span: Span, market: Market, only_news: bool) -> MarketReport:
    start, end = span.start, span.end
    rubric = end.rubric(market.rubrics[0])
    old_id = start.rubric_in(market.id, None)
    old = start.table(market.id, old_id) if old_id else {}
    new = end.table(market.id, rubric.id)
    before_spread = spread(old_id, start.version(market.id, old_id), old.values()) if old_id else None
    counts = CheckCounts(rubric, end.catalog)
    obstacles = Obstacles(rubric, end.catalog, by_outcome=only_news and bool(rubric.stages))
    generators: dict[str, list[BrandScore]] = {}
    risers: list[Mover] = []
    fallers: list[Mover] = []
    for brand in (id for id in old if id not in new):
        counts.add_before(start.assessment(market.id, brand).verdicts[old_id or ""])
    for brand, row in new.items():
        after = BrandAtCommit(end, market.id, rubric.id, row)
        counts.add(after.verdicts, ranked=bool(row.rank))
        generators.setdefault(made_with(after), []).append(row)
        if row.rank:
            obstacles.add(after.verdicts)
        if not old_id or brand not in old:
            continue
        before = BrandAtCommit(start, market.id, old_id, old[brand])
        changes = explain(span, before, after, None)
        # With the same hash and rubric, the earlier verdicts count alike and need not be read.
        counts.add_before(before.verdicts if changes or before.method != after.method else after.verdicts)
        if changes:
            by_site = {part.check for change in changes for part in change.parts if part.cause == "site"}
            counts.add_change(before.verdicts, after.verdicts, by_site)
            if row.rank and changes[0].score == rubric.scores[0].id:
                risers = top_movers([*risers, Mover(changes[0], not only_news)], 1)
                fallers = top_movers([*fallers, Mover(changes[0], not only_news)], -1)
    return MarketReport(
        market=market,
        rubric=rubric,
        table=new,
        table_before=old,
        spread_before=before_spread,
        spread=spread(rubric.id, rubric.version, new.values()),
        risers=risers,
        fallers=fallers,
        adoptions=counts.adoptions(),
        obstacles=obstacles.rows(),
        pages=dict(counts.pages.most_common()),
        method_changes=applied_changes(span.crawls, market.id),
        by_tag=by_tag(market, new.values()),
        by_generator=groups(generators),
        only_news=only_news,
    )


def figure_rows(report: Report) -> Iterator[Json]:
    """A report's figures as one long table for a spreadsheet: a row for each number outside the leaderboards."""
    for market in report.markets:
        for section, item, name, values in _figures(market):
            for measure, value in values.items():
                yield dict(zip(FIGURE_COLUMNS, (market.market.id, section, item, name, measure, value), strict=True))


def _figures(market: MarketReport) -> Iterator[Figures]:
    for side, one in (("before", market.spread_before), ("after", market.spread)):
        if one:
            bands = {f"from_{place * BAND}": brands for place, brands in enumerate(one.bands)}
            values = _numbers(asdict(one), "rubric", "version", "bands") | bands
            yield "spread", side, f"{one.rubric} v{one.version}", values
    for mover in (*market.risers, *market.fallers):
        change = mover.change
        causes = {f"points_{cause}": points for cause, points in mover.by_cause.items()}
        values = {"before": change.before, "after": change.after, "points": mover.points, **causes}
        yield "movers", change.brand, change.name, values
    for adoption in market.adoptions:
        yield "adoption", adoption.check, adoption.title, _numbers(asdict(adoption), "check", "title")
    for obstacle in market.obstacles:
        values = _numbers(asdict(obstacle), "check", "title", "outcome", *([] if obstacle.outcome else ["reach"]))
        yield "obstacles", obstacle.check, obstacle.title, values
    for result, pages in market.pages.items():
        yield "pages", result, result, {"pages": pages}
    for row in market.method_changes:
        if row.impact:
            yield "method", row.date, row.note, _numbers(row.impact.to_json(), "commit", "time", "replaced", "largest")
    for section, found in (("tag", market.by_tag), ("generator", market.by_generator)):
        for group in found:
            ends = dict(zip(("mean_low", "mean_high"), group.interval or (None, None), strict=True))
            yield section, group.name, group.name, _numbers(asdict(group), "name", "interval") | ends


def _numbers(values: Json, *others: str) -> Json:
    return {key: value for key, value in values.items() if key not in others}
