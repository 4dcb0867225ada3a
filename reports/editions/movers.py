"""The brands whose scores moved most."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import MEANINGS, CauseKind
from proofboard.reports.changes.score_change import ScoreChange
from proofboard.reports.changes.site_points import site_tenths

_MOST_MOVERS = 5
_MOST_CHECKS = 3
_OTHER_CAUSES = {
    "coverage": "A change in what our crawler could see",
    "sample": "A change in which pages we sampled",
    "declaration": "A change in how the board lists the brand",
    "method": "A change of method",
}


@dataclass(frozen=True)
class Mover:
    """A brand whose score moved because its site changed."""

    change: ScoreChange
    by_any_cause: bool = False
    """For an edition that was published when every cause but the method made a mover."""

    @property
    def causes(self) -> list[CauseKind]:
        """Those that count."""
        return [cause for cause in MEANINGS if cause != "method"] if self.by_any_cause else ["site"]

    @property
    def tenths(self) -> int:
        return round(10 * self.change.points_from(*self.causes)) if self.by_any_cause else site_tenths(self.change)

    @property
    def points(self) -> float:
        return self.tenths / 10

    @property
    def by_cause(self) -> dict[CauseKind, float]:
        """These add up to the whole change, whatever made it."""
        points = {cause: self.change.points_from(cause) for cause in MEANINGS}
        return {cause: amount for cause, amount in points.items() if amount}

    @property
    def asides(self) -> list[str]:
        """Sentences on why its points are not the whole change of its score."""
        claimed = self.change.points_from(*self.causes)
        said = [f"A fresh sample bore out only {self.points:+.1f} of {claimed:+.1f}."] if claimed != self.points else []
        others = ((cause, points) for cause, points in self.by_cause.items() if cause not in self.causes)
        return said + [f"{_OTHER_CAUSES[cause]} moved the score by {points:+.1f}." for cause, points in others]

    @property
    def checks(self) -> list[Json]:
        """The checks that moved it most."""
        totals: Counter[tuple[str, str, CauseKind]] = Counter()
        for part in self.change.parts:
            if part.check and part.cause in self.causes:
                totals[part.check, part.end.snapshot.catalog.checks[part.check].title, part.cause] += part.tenths
        moved = [
            {"check": check, "title": title, "cause": cause, "points": tenths / 10}
            for (check, title, cause), tenths in sorted(totals.items(), key=lambda item: -abs(item[1]))
            if tenths
        ]
        return moved[:_MOST_CHECKS]

    def to_json(self) -> Json:
        shown = {key: getattr(self.change, key) for key in ("brand", "name", "before", "after")}
        return shown | {"points": self.points, "by_cause": self.by_cause, "causes": self.checks}


def top_movers(movers: Iterable[Mover], sign: int) -> list[Mover]:
    """The largest rises, or with a sign of -1 the largest falls. Of equal moves, the better ranked brand stays."""
    return sorted((one for one in movers if sign * one.tenths > 0), key=lambda one: -sign * one.tenths)[:_MOST_MOVERS]
