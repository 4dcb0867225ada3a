"""Every brand's status in every check of the latest crawl: the matrix, and each check's adoption."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from math import floor
from typing import NamedTuple

from proofboard.checks.core.rubric import RubricEntry
from proofboard.checks.core.verdict import Status
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.reports.scores.conformance import conformance
from proofboard.reports.scores.leaderboard import Leaderboard
from proofboard.reports.scores.scorecard import Scorecard, is_scored, shown_status


@dataclass(frozen=True)
class Adoption:
    """How many of a market's brands pass one check. A warning is not a pass."""

    check: str
    brands: dict[Status, list[BrandScore]]

    @property
    def passed(self) -> int:
        return len(self.brands[Status.PASS])

    @property
    def measured(self) -> int:
        return self.passed + len(self.brands[Status.FAIL]) + len(self.brands[Status.WARN])

    @property
    def not_measured(self) -> int:
        return len(self.brands[Status.NOT_MEASURED])

    @property
    def percent(self) -> float | None:
        return 100 * self.passed / self.measured if self.measured else None


class Loss(NamedTuple):
    """What one check costs one brand."""

    percent: int | None
    """The share that it earns, if that is only a part. What we could not see is not taken off."""
    points: float
    """What fixing it would gain."""


class CheckMatrix:
    """Each brand's status in each check of one leaderboard. It keeps no verdicts, which take too much memory."""

    def __init__(self, board: Leaderboard) -> None:
        self.board = board
        self.entries = sorted(board.rubric.entries, key=lambda entry: not self.counts(entry))
        """The columns. The checks that count come first."""
        self.statuses: dict[str, tuple[Status, ...]] = {}
        self.practices: dict[str, tuple[str, ...]] = {}
        self.losses: dict[str, dict[int, Loss]] = {}
        """By brand and column, for the checks that count and cost it something."""
        self.routed: set[str] = set()

    def counts(self, entry: RubricEntry) -> bool:
        return is_scored(self.board.rubric, entry)

    def add(self, card: Scorecard) -> None:
        brand = card.brand_score.id
        verdicts = card.verdicts
        losses = ((column, _loss(card, entry)) for column, entry in enumerate(self.entries))
        self.losses[brand] = {column: loss for column, loss in losses if loss}
        self.statuses[brand] = tuple(shown_status(verdicts[entry.check]) for entry in self.entries)
        self.practices[brand] = tuple(row.status for row in conformance(self.board.rubric, verdicts))
        if card.manifest.routed:
            self.routed.add(brand)

    def met(self, brand: str, level: str) -> tuple[int, int]:
        """How many practices of a level the brand meets, and how many could be judged."""
        pairs = zip(self.board.rubric.practices, self.practices[brand], strict=True)
        statuses = [status for practice, status in pairs if practice.level == level]
        return statuses.count("pass"), sum(status in ("pass", "warn", "fail") for status in statuses)

    @cached_property
    def costliest(self) -> tuple[str, float] | None:
        """The check whose fix would raise the ranked brands' mean score most, and by how much."""
        ranked = [row.id for row in self.board.brand_scores if row.rank]
        totals: dict[str, float] = defaultdict(float)
        for column, loss in (item for brand in ranked for item in self.losses[brand].items()):
            totals[self.entries[column].check] += loss.points
        means = ((check, round(total / len(ranked), 1)) for check, total in totals.items())
        return max((one for one in means if one[1]), key=lambda one: one[1], default=None)

    @cached_property
    def adoptions(self) -> dict[str, Adoption]:
        """By check. Those that count and that the fewest pass come first: that is where a brand can lead."""
        rows = [Adoption(entry.check, defaultdict(list)) for entry in self.entries]
        for brand_score in self.board.brand_scores:
            for row, status in zip(rows, self.statuses[brand_score.id], strict=True):
                row.brands[status].append(brand_score)

        def order(row: Adoption) -> tuple[bool, bool, float, float]:
            entry = self.board.rubric.by_check[row.check]
            return not self.counts(entry), not row.measured, row.percent or 0, -entry.weight

        return {row.check: row for row in sorted(rows, key=order)}


def _loss(card: Scorecard, entry: RubricEntry) -> Loss | None:
    verdict = card.verdicts[entry.check]
    share = verdict.share if verdict.ceiling is None else verdict.ceiling
    is_partial = card.rubric.shares and share is not None and 0 < share < 1
    if not entry.weight or not verdict.measured or (verdict.status is Status.PASS and not is_partial):
        return None
    points = 0 if card.brand_score.score is None else next(iter(card.stake(entry.check).values()), 0)
    return Loss(floor(100 * share) if is_partial and share else None, points)
