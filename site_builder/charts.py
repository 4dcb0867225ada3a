"""The geometry of history charts and trend lines, in percent of the plot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from proofboard.reports.snapshot import Snapshot
from proofboard.site_builder.ledger import Spell

_TREND_SPAN = 20
"""A trend line's height covers at least this many points, so that a small move looks small."""


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    score: float
    spell: Spell


@dataclass
class Chart:
    low: float
    high: float
    lines: list[list[Dot]] = field(default_factory=list)
    """A line ends at each change of method, and wherever the score is withheld."""
    marks: list[tuple[float, str]] = field(default_factory=list)
    """Where the method changed, and to what."""


class Axis:
    """Places crawls from left to right by their time."""

    def __init__(self, crawls: Sequence[Snapshot]) -> None:
        self._seconds = {crawl: datetime.fromisoformat(crawl.record.time).timestamp() for crawl in crawls}

    def history(self, spells: Sequence[Spell], score: str, is_first: bool) -> Chart:
        return self._plot(spells, [_score(spell, score, is_first) for spell in spells], 0, 100)

    def trend(self, spells: Sequence[Spell]) -> Chart:
        """Of the score that ranks, since the method last changed."""
        start = len(spells) - 1
        while spells[start].follows:
            start -= 1
        scores = [spell.at.standing.score for spell in spells[start:]]
        known = [score for score in scores if score is not None] or [0]
        margin = max(_TREND_SPAN - (max(known) - min(known)), 0) / 2
        return self._plot(spells[start:], scores, min(known) - margin, max(known) + margin)

    def _plot(self, spells: Sequence[Spell], scores: Sequence[float | None], low: float, high: float) -> Chart:
        chart = Chart(low, high)
        start = self._seconds[spells[0].at.snapshot]
        span = self._seconds[spells[-1].until] - start

        def across(crawl: Snapshot) -> float:
            return round(min(max(100 * (self._seconds[crawl] - start) / span, 0), 100), 1) if span > 0 else 100

        for place, (spell, score) in enumerate(zip(spells, scores, strict=True)):
            if place and (spell.at.method != spells[place - 1].at.method or spell.at.snapshot.record.kind == "bridge"):
                chart.marks.append((across(spell.at.snapshot), "{} v{}".format(*spell.at.method)))
            if score is None:
                continue
            if not (place and spell.follows and scores[place - 1] is not None):
                chart.lines.append([])
            y = round(100 * (high - score) / (high - low), 1)
            ends = dict.fromkeys((spell.at.snapshot, spell.until))
            chart.lines[-1] += [Dot(across(crawl), y, score, spell) for crawl in ends]
        return chart


def _score(spell: Spell, name: str, is_first: bool) -> float | None:
    standing = spell.at.standing
    return standing.scores.get(name, standing.score if is_first else None)
