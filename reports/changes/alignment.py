"""Which rows of a file went, and which came."""

from collections import Counter
from collections.abc import Container, Sequence
from difflib import SequenceMatcher

_MAX_ALIGNED = 300  # aligning more rows than this can take cubic time, so they are counted instead

Step = tuple[int | None, int | None]
"""A row's place in the old file and in the new. One of the two is None for a row that changed."""


def align(old: Sequence[str], new: Sequence[str], likely: tuple[Container[int], Container[int]]) -> list[Step]:
    """Every row of both files, in order. Of equal rows that are counted, the `likely` places are the changed ones."""
    start = shared_length(old, new)
    end = shared_length(old[start:][::-1], new[start:][::-1])
    old_middle, new_middle = range(start, len(old) - end), range(start, len(new) - end)
    steps: list[Step] = [(place, place) for place in range(start)]
    if max(len(old_middle), len(new_middle)) > _MAX_ALIGNED:
        steps += _counted(old, new, old_middle, new_middle, likely)
    else:
        matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end], autojunk=False)
        for kind, old_first, old_last, new_first, new_last in matcher.get_opcodes():
            went, came = old_middle[old_first:old_last], new_middle[new_first:new_last]
            if kind == "equal":
                steps += zip(went, came, strict=True)
            else:
                steps += [*((place, None) for place in went), *((None, place) for place in came)]
    return [*steps, *zip(range(old_middle.stop, len(old)), range(new_middle.stop, len(new)), strict=True)]


def shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    """How many items two sequences start with alike."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


def _counted(
    old: Sequence[str], new: Sequence[str], went: range, came: range, likely: tuple[Container[int], Container[int]]
) -> list[Step]:
    old_counts = Counter(old[place] for place in went)
    new_counts = Counter(new[place] for place in came)
    removed = _surplus(old, went, old_counts - new_counts, likely[0])
    added = _surplus(new, came, new_counts - old_counts, likely[1])
    if not removed and not added:  # the same rows in another order
        removed, added = {went[0]}, {came[0]}
    kept = (place for place in came if place not in added)
    waiting = sorted(added, reverse=True)
    steps: list[Step] = []
    for place in went:
        partner = None if place in removed else next(kept)
        while waiting and partner is not None and waiting[-1] < partner:
            steps.append((None, waiting.pop()))
        steps.append((place, partner))
    return [*steps, *((None, place) for place in reversed(waiting))]


def _surplus(rows: Sequence[str], places: range, counts: Counter[str], likely: Container[int]) -> set[int]:
    found = set()
    for place in sorted(places, key=lambda place: (place not in likely, -place)):
        if counts[rows[place]] > 0:
            counts[rows[place]] -= 1
            found.add(place)
    return found
