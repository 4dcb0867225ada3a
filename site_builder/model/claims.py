"""What the figures bear out: who leads, and which moves the sites made."""

from collections.abc import Iterable, Mapping

from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.brand_score import BrandScore, could_lead
from proofboard.reports.changes.score_change import ScoreChange
from proofboard.reports.changes.site_points import site_tenths
from proofboard.reports.wording import first_few


def lead_sentence(rows: Iterable[BrandScore], most: int = 3) -> str:
    """Names the leader, or else the group that could be first. It is empty for a commit that has no ranges."""
    group = [row for row in could_lead(rows) if row.rank_range]
    if len(group) < 2:
        return f"{group[0].name} leads." if group else ""
    names = [row.name for row in group]
    listed = first_few(names, most) if names[most:] else f"{', '.join(names[:-1])} and {names[-1]}"
    return f"{listed} share the lead." if are_level(group) else f"No sure leader: {listed} could each be first."


def are_level(rows: Iterable[BrandScore]) -> bool:
    """Whether these brands share first place by exact scores, so that no larger sample would part them."""
    return all(row.rank == 1 and all(low == high for low, high in row.intervals.values()) for row in rows)


def site_moves(
    before: Mapping[str, BrandScore], after: Mapping[str, BrandScore], changes: Iterable[ScoreChange]
) -> dict[str, int]:
    """The places that each brand gained, as far as it would have gained them had nothing but the sites changed."""
    made = {(change.brand, change.score): site_tenths(change) / 10 for change in changes}
    ids = [id for id, row in after.items() if row.rank and id in before and before[id].rank]

    def ranks(points: Mapping[tuple[str, str | None], float]) -> list[int]:
        keys = [
            tuple(round((score or 0) + points.get((id, name), 0), 1) for name, score in before[id].scores.items())
            for id in ids
        ]
        return arithmetic.ranks(keys)

    return {
        id: _agreed(old - new, (before[id].rank or 0) - (after[id].rank or 0))
        for id, old, new in zip(ids, ranks({}), ranks(made), strict=True)
    }


def _agreed(one: int, other: int) -> int:
    """The smaller of two moves, or none if they go different ways."""
    return min(one, other, key=abs) if one * other > 0 else 0
