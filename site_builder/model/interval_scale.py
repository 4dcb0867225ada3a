"""The one scale on which a table draws its scores' intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.checks.scoring.intervals import Interval

_STEPS = {90: 2, 85: 5, 80: 5, 70: 10, 60: 10, 50: 10, 40: 20, 20: 20, 0: 25}
"""Where a scale may start, and the points between its labels."""
_MARGIN = 2
_OFF_SCALE = 5
"""One row in so many may lie below the scale, so that a few broken sites do not squeeze all the others together."""


@dataclass(frozen=True)
class IntervalScale:
    """Runs from `start` to 100."""

    start: int

    @classmethod
    def of(cls, rows: Sequence[BrandScore]) -> Self | None:
        """None if no row has an interval."""
        lows = sorted(ends[0] for ends in map(interval, rows) if ends)
        if not lows:
            return None
        lowest = lows[len(lows) // _OFF_SCALE if len(lows) >= 2 * _OFF_SCALE else 0]
        return cls(next(start for start in _STEPS if start <= max(lowest - _MARGIN, 0)))

    @property
    def ticks(self) -> range:
        return range(self.start, 101, _STEPS[self.start])

    def place(self, score: float) -> float:
        """In percent of the width. What lies below the scale is at its start."""
        return round(max(100 * (score - self.start) / (100 - self.start), 0), 1)


def interval(row: BrandScore) -> Interval | None:
    """The interval of the score that ranks, if it has one."""
    return row.intervals.get(next(iter(row.scores), ""))
