"""Which ranks moved between two leaderboards, and who changed places with whom."""

from bisect import bisect_left, insort
from dataclasses import dataclass
from itertools import groupby
from math import inf
from typing import Literal

from proofboard.reports.commits.snapshot import Table

# Naming every rival of every brand is quadratic. A market shares this many names among its moves.
_MAX_NAMES = 200_000
_MIN_RIVALS = 5

Places = dict[str, tuple[float, float]]
"""A brand's rank on each side. With no rank, it is behind everyone."""


@dataclass(frozen=True, slots=True)
class RankMove:
    """A brand that has a rank on both sides, and not the same one."""

    market: str
    brand: str
    before: int
    after: int
    cause: Literal["score", "rivals"]
    rivals: list[str]
    """Those that were ranked above it on one side only."""
    more_rivals: int = 0
    """How many more there are, in a market too large to name them all."""
    rank_range_before: tuple[int, int] | None = None
    rank_range_after: tuple[int, int] | None = None


def rank_moves(market: str, old: Table, new: Table) -> list[RankMove]:
    """The ranks that moved, in the order of the new leaderboard."""
    places = {id: (_rank(old, id), _rank(new, id)) for id in (*old, *new)}
    moved = [id for id in new if places[id][0] != places[id][1] and inf not in places[id]]
    if not moved:
        return []
    most = max(_MAX_NAMES // len(moved), _MIN_RIVALS)
    passed = _no_longer_above(places, set(moved), most)
    passed_by = _no_longer_above({id: (after, before) for id, (before, after) in places.items()}, set(moved), most)
    moves = []
    for id in moved:
        passed_count, passed_names = passed[id]
        passed_by_count, passed_by_names = passed_by[id]
        rivals = sorted(passed_names + passed_by_names)[:most]
        more = passed_count + passed_by_count - len(rivals)
        cause: Literal["score", "rivals"] = "rivals" if old[id].scores == new[id].scores else "score"
        before, after = map(int, places[id])
        moves.append(RankMove(market, id, before, after, cause, rivals, more, old[id].rank_range, new[id].rank_range))
    return moves


def _rank(table: Table, id: str) -> float:
    return (table[id].rank or inf) if id in table else inf


def _no_longer_above(places: Places, wanted: set[str], most: int) -> dict[str, tuple[int, list[str]]]:
    """For each wanted brand, those above it on the first side and not on the second: how many, and the nearest."""
    found = {}
    above: list[tuple[float, str]] = []
    for _, group in groupby(sorted(places, key=places.__getitem__), key=lambda id: places[id][0]):
        tied = list(group)
        for id in wanted.intersection(tied):
            first = bisect_left(above, (places[id][1], ""))
            found[id] = len(above) - first, [rival for _, rival in above[first : first + most]]
        for id in tied:
            insort(above, (places[id][1], id))
    return found
