"""The geometry of history charts and trend lines, in percent of the plot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.scorecard import unseen_points
from proofboard.site_builder.model.site_history import StablePeriod

_TREND_SPAN = 20
"""A trend line's height covers at least this many points, so that a small move looks small."""


@dataclass(frozen=True)
class Dot:
    """A score's place on a chart."""

    x: float
    y: float
    score: float
    period: StablePeriod
    ceiling_y: float


@dataclass
class Chart:
    """The lines and marks of one chart."""

    lines: list[list[Dot]] = field(default_factory=list)
    """A line ends at each change of method, and wherever the score is withheld."""
    marks: list[tuple[float, str]] = field(default_factory=list)
    """Where the method changed, and to what."""

    @property
    def has_ceiling(self) -> bool:
        return any(dot.ceiling_y < dot.y for line in self.lines for dot in line)


class Axis:
    """Places crawls from left to right by their time."""

    def __init__(self, crawls: Sequence[Snapshot]) -> None:
        self._seconds = {crawl: datetime.fromisoformat(crawl.record.time).timestamp() for crawl in crawls}

    def history(self, periods: Sequence[StablePeriod], score: str, is_first: bool) -> Chart:
        return self._plot(
            periods, [_score(period, score, is_first) for period in periods], 0, 100, None if is_first else score
        )

    def trend(self, periods: Sequence[StablePeriod]) -> Chart:
        """Of the score that ranks, since the method last changed."""
        start = len(periods) - 1
        while periods[start].follows:
            start -= 1
        scores = [period.at.brand_score.score for period in periods[start:]]
        known = [score for score in scores if score is not None] or [0]
        margin = max(_TREND_SPAN - (max(known) - min(known)), 0) / 2
        return self._plot(periods[start:], scores, min(known) - margin, max(known) + margin)

    def _plot(
        self,
        periods: Sequence[StablePeriod],
        scores: Sequence[float | None],
        low: float,
        high: float,
        name: str | None = None,
    ) -> Chart:
        chart = Chart()
        start = self._seconds[periods[0].at.snapshot]
        span = self._seconds[periods[-1].until] - start

        def across(crawl: Snapshot) -> float:
            return round(min(max(100 * (self._seconds[crawl] - start) / span, 0), 100), 1) if span > 0 else 100

        for place, (period, score) in enumerate(zip(periods, scores, strict=True)):
            if place and (period.at.method != periods[place - 1].at.method or period.at.snapshot.kind == "bridge"):
                chart.marks.append((across(period.at.snapshot), "{} v{}".format(*period.at.method)))
            if score is None:
                continue
            if not (place and period.follows and scores[place - 1] is not None):
                chart.lines.append([])
            y = round(100 * (high - score) / (high - low), 1)
            ceiling_y = round(y - 100 * unseen_points(period.at.brand_score, name) / (high - low), 1)
            ends = dict.fromkeys((period.at.snapshot, period.until))
            chart.lines[-1] += [Dot(across(crawl), y, score, period, ceiling_y) for crawl in ends]
        return chart


def _score(period: StablePeriod, name: str, is_first: bool) -> float | None:
    brand_score = period.at.brand_score
    return brand_score.scores.get(name, brand_score.score if is_first else None)
