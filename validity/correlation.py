"""Spearman's rank correlation, plain and with near values counted as tied."""

import random
from collections.abc import Sequence
from statistics import correlation, fmean


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    """Spearman's coefficient. Equal values share the mean of their ranks. It is 0 if one side has no order."""
    if len(set(first)) < 2 or len(set(second)) < 2:
        return 0.0
    return correlation(_ranks(first), _ranks(second))


def tolerant_correlation(truth: Sequence[float], scores: Sequence[float], tolerance: float) -> float:
    """Spearman's coefficient, where the scores may order as they like two items that are within the tolerance in truth.

    Nearness is not transitive, so there are no classes of ties. Rounding would split close items, and chaining would
    join distant ones. Instead the true order is built from the top: of the items within the tolerance of the best one
    left, the best scored comes next. So no item passes one that is clearly better. Neighbours that tie in both score
    and truth share a rank. The result is 1 when the scores order every clearly different pair rightly.
    """
    left = list(range(len(truth)))
    runs: list[list[int]] = []
    while left:
        best = max(truth[item] for item in left)
        near = (item for item in left if best - truth[item] <= tolerance)
        chosen = max(near, key=lambda item: (scores[item], truth[item]))
        left.remove(chosen)
        if runs and all(scores[i] == scores[chosen] and abs(truth[i] - truth[chosen]) <= tolerance for i in runs[-1]):
            runs[-1].append(chosen)
        else:
            runs.append([chosen])
    places = {item: -place for place, run in enumerate(runs) for item in run}
    return rank_correlation([places[item] for item in range(len(truth))], scores)


def by_chance(truth: Sequence[float], scores: Sequence[float], tolerance: float) -> float:
    """The mean tolerant coefficient of the same scores, shuffled. The more items tie, the further it is above 0."""
    shuffler = random.Random(0)
    return fmean(tolerant_correlation(truth, shuffler.sample(scores, len(scores)), tolerance) for _ in range(200))


def _ranks(values: Sequence[float]) -> list[float]:
    return [sum(other < value for other in values) + (values.count(value) + 1) / 2 for value in values]
