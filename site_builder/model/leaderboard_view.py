"""One leaderboard as a reader sees it: its rows, their moves, and what stands out."""

from dataclasses import dataclass
from functools import cached_property

from proofboard.checks.scoring.brand_score import BrandScore, could_lead
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.editions.breakdown import NO_TAG, by_tag
from proofboard.reports.editions.movers import Mover
from proofboard.reports.scores.scorecard import unseen_points
from proofboard.reports.scores.separation import Separation
from proofboard.site_builder.model.check_matrix import Adoption, CheckMatrix
from proofboard.site_builder.model.claims import are_level, site_moves
from proofboard.site_builder.model.interval_scale import interval
from proofboard.site_builder.model.paging import top_length
from proofboard.site_builder.model.scorecard_limit import ScorecardLimit
from proofboard.site_builder.model.site_history import SiteHistory
from proofboard.site_builder.rendering import paths

LEADERS_NAMED = 3


@dataclass(frozen=True, slots=True)
class Row:
    """One brand's row of a leaderboard."""

    at: BrandAtCommit
    link: str
    """Its scorecard, or else its own row."""
    has_scorecard: bool
    in_table: bool
    """False for an unranked brand, which is listed under the table with the reason."""
    move: int | None
    """Places gained since the crawl before through changes that sites made. None if it had no rank then."""
    arrival: str | None
    """For a brand that had no rank in the crawl before: `new`, or `back` if it had one earlier."""


class LeaderboardView:
    """What the templates show of one leaderboard."""

    leaders_named = LEADERS_NAMED

    def __init__(self, matrix: CheckMatrix, site_history: SiteHistory, limit: ScorecardLimit) -> None:
        self.matrix = matrix
        self.board = matrix.board
        self.market = self.board.market
        self.rubric = self.board.rubric
        self._limit = limit
        self._history = site_history
        self.movement = site_history.last_movement(self.market, self.rubric.id)
        self._before = self._table_before()
        self.compared = bool(self._before)
        self._changes = self.movement.changes if self.movement and self.compared else []
        self._moves = site_moves(self._before, {row.id: row for row in self.board.brand_scores}, self._changes)
        self.rows = [self._row(brand_score) for brand_score in self.board.brand_scores]
        self.ranked = [row for row in self.rows if row.in_table]
        self.unranked = [row for row in self.rows if not row.in_table]
        group = {row.id: row for row in could_lead(self.board.brand_scores)}
        self.leaders = [row for row in self.rows if row.at.brand_score.id in group]
        """The brands that could be first. There is a leader only if that is one brand."""
        self.leaders_are_level = are_level(group.values())
        self.lead_is_unknown = bool(self.rubric.stages) and not any(row.rank_range for row in group.values())
        """An earlier release gave no ranges, so its commit cannot say whether the highest sampled score leads."""
        self.has_cost = any(row.at.brand_score.cost for row in self.ranked)
        self.has_history = bool(site_history.steps[1:])
        groups = () if self.rubric.stages else (group for row in self.ranked for group in group_scores(row.at))
        self.groups = list(dict.fromkeys(groups))
        self.levels = list(dict.fromkeys(practice.level for practice in self.rubric.practices if practice.checks))
        self.has_unseen = any(unseen_points(row.at.brand_score) for row in self.ranked)

    def leaderboard_address(self, rubric: str) -> str:
        return paths.leaderboard(self.market, rubric)

    def matrix_address(self, rubric: str) -> str:
        return paths.matrix(self.market, rubric)

    def top(self, most: int) -> list[Row]:
        return self.ranked[: top_length([row.at.brand_score.rank for row in self.ranked], most)]

    @property
    def most_missed(self) -> Adoption | None:
        """Under a rubric with no score, the check that the most brands miss."""
        missed = [row for row in self.matrix.adoptions.values() if row.passed < row.measured and not self.rubric.scores]
        return max(missed, key=lambda row: row.measured - row.passed, default=None)

    @cached_property
    def tags(self) -> list[str]:
        """The commonest first."""
        return [group.name for group in by_tag(self.market, self.board.brand_scores) if group.name != NO_TAG]

    @property
    def mover(self) -> Mover | None:
        """The largest change that a site made."""
        movers = map(Mover, self._changes)
        return max((one for one in movers if one.tenths), key=lambda one: abs(one.tenths), default=None)

    @property
    def to_lead(self) -> float:
        """The score that an interval must reach for its brand to be a possible leader."""
        rows = (row.at.brand_score for row in self.leaders)
        return max(((interval(row) or (row.score or 0,))[0] for row in rows), default=100)

    @cached_property
    def separations(self) -> list[Separation]:
        """For the first two brands, if they overlap. It reads only their two scorecards."""
        return self.board.separations() if self.rubric.draws_evenly else []

    def _table_before(self) -> dict[str, BrandScore]:
        """The leaderboard of the crawl before. It is empty if that had another method."""
        step = self._history.steps[-1]
        previous = step.previous
        if not previous or step.is_bridge or not previous.rubric_in(self.market.id, self.rubric.id):
            return {}
        if previous.version(self.market.id, self.rubric.id) != self.rubric.version:
            return {}
        return previous.table(self.market.id, self.rubric.id)

    def _arrival(self, now: BrandScore) -> str:
        return "back" if self._history.was_ranked_before(self.market, now.id, self.rubric.id) else "new"

    def _row(self, now: BrandScore) -> Row:
        was = self._before.get(now.id)
        return Row(
            BrandAtCommit(self.board.snapshot, self.market.id, self.rubric.id, now),
            self._limit.address(self.market, now.id, self.rubric.id),
            self._limit.has_scorecard(self.market.id, now.id),
            in_table=is_in_table(now),
            move=self._moves.get(now.id),
            arrival=self._arrival(now) if self.compared and now.rank and not (was and was.rank) else None,
        )


def is_in_table(row: BrandScore) -> bool:
    """Under a rubric with no score, a brand has a row without a rank."""
    return bool(row.rank or not (row.scores or row.unranked))


def group_scores(at: BrandAtCommit) -> dict[str, float | None]:
    """The groups worth showing. One that makes up a whole score, or the reach, would only repeat it."""
    rubric = at.rubric
    repeats = {score.groups[0] for score in rubric.scores if len(score.groups) == 1}
    scored = {entry.group for entry in rubric.entries if entry.weight and entry.check not in rubric.stages}
    return {group: value for group, value in at.brand_score.groups.items() if group in scored - repeats}
