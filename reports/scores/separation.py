"""What it would take to tell apart two neighbours whose intervals overlap."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from proofboard.checks.core.rubric import MOST_SAMPLE_SIZE
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records.formats import Json
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.scorecard import Scorecard


@dataclass(frozen=True)
class Separation:
    """Two brands that the sample cannot order, and the `sample_size` that could."""

    higher: BrandScore
    lower: BrandScore
    sample_size: int | None
    """None if no size would do."""

    @property
    def summary(self) -> str:
        names = f"{self.higher.name} and {self.lower.name}"
        if self.sample_size:
            return f"{names} overlap. If their scores held, `sample_size: {self.sample_size}` would separate them."
        if self.higher.score == self.lower.score:
            return f"{names} have the same score. If it held, even a census would not separate them."
        return f"{names} overlap, and even the largest `sample_size`, {MOST_SAMPLE_SIZE:,}, would not separate them."

    def to_json(self) -> Json:
        return {"brands": [self.higher.id, self.lower.id], "sample_size": self.sample_size, "summary": self.summary}


def separations(snapshot: Snapshot, market: str, rubric: str, brand: str | None = None) -> list[Separation]:
    """For a brand and each neighbour that it overlaps. With no brand named, for the first two if they overlap."""
    ranked = [row for row in snapshot.table(market, rubric).values() if row.rank]
    pairs = [pair for pair in pairwise(ranked if brand else ranked[:2]) if brand in (None, pair[0].id, pair[1].id)]
    found = []
    for higher, lower in filter(_overlap, pairs):
        one, other = (Scorecard.at(snapshot, market, rubric, row.id) for row in (higher, lower))
        found.append(Separation(higher, lower, one.size_to_separate(other)))
    return found


def _overlap(pair: Sequence[BrandScore]) -> bool:
    higher, lower = (row.intervals.get(next(iter(row.scores))) for row in pair)
    return bool(higher and lower and higher[0] <= lower[1])
