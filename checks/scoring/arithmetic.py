"""Scores, coverage and ranks, in exact fractions rounded once at the end."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import floor, prod

from proofboard.checks.core.rubric import Cap, Rubric, Score, exact
from proofboard.checks.core.subjects import CREDIT
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.scoring.pages import page_results

_PAGES_IN_COVERAGE = 60


@dataclass(frozen=True)
class Term:
    """All that one check brings to one score."""

    group: str
    weight: Fraction
    credit: Fraction | None
    """From 0 to 1, or None when the check was not measured."""
    cap: Fraction | None = None
    is_stage: bool = False
    """Whether the credit is a factor of reach, and not a part of a weighted mean."""
    ceiling: Fraction | None = field(default=None, compare=False)
    """Under a score with stages, the credit if all that we could not see had passed."""


def terms(rubric: Rubric, score: Score, verdicts: Mapping[str, Verdict]) -> dict[str, Term]:
    """What each check brings to one of a rubric's scores."""
    found = {}
    for entry in rubric.entries:
        if not entry.weight:
            continue
        verdict = verdicts[entry.check]
        caps = [exact(cap.at) for cap in score.caps if cap.check == entry.check and _fires(cap, rubric, verdict)]
        counts = entry.group in score.groups
        cap = min(caps, default=None)
        weight = exact(entry.weight)
        for scale in (credit(rubric, verdicts[check]) for check in entry.scaled_by):
            weight *= 1 if scale is None else scale
        if entry.check in score.stages:
            found[entry.check] = Term(entry.group, weight, verdict.share, cap, True, verdict.ceiling)
        elif counts and score.stages:
            earned, most = _proven(rubric, verdict)
            found[entry.check] = Term(entry.group, weight, earned, cap, ceiling=most)
        elif counts or caps:
            found[entry.check] = Term(entry.group, weight, credit(rubric, verdict) if counts else None, cap)
    return found


def _fires(cap: Cap, rubric: Rubric, verdict: Verdict) -> bool:
    if cap.share is not None:
        earned = credit(rubric, verdict)
        return earned is not None and earned <= exact(cap.share)
    return verdict.status is Status.FAIL and (not cap.outcomes or verdict.outcome in cap.outcomes)


def credit(rubric: Rubric, verdict: Verdict) -> Fraction | None:
    """What a verdict earns under a rubric, from 0 to 1, or None when it was not measured."""
    if not verdict.measured:
        return None
    return verdict.share if rubric.shares and verdict.share is not None else CREDIT[verdict.status]


def _proven(rubric: Rubric, verdict: Verdict) -> tuple[Fraction | None, Fraction | None]:
    """A check's proven credit and its ceiling. What was withheld, or needs a missing file, earns nothing."""
    gaps = [subject.gap for subject in verdict.subjects] or [verdict.gap]
    measured = gaps.count(None)
    withheld = gaps.count("withheld")
    counted = len(gaps) - gaps.count("excused")
    earned = credit(rubric, verdict)
    if earned is None:
        if verdict.gap == "excused" and (measured or not counted):
            return None, None
        return Fraction(0), Fraction(withheld + measured, counted)
    if verdict.ceiling is not None:
        return earned, verdict.ceiling
    if not rubric.shares:
        proven = earned if measured == counted else Fraction(0)
        most = earned if measured + withheld == counted else Fraction(0)
        return proven, most
    return earned * measured / counted, (earned * measured + withheld) / counted


def reach(of: Iterable[Term]) -> Fraction | None:
    """The product of the stages' shares, from 0 to 1. A stage that no page came to has none, and changes nothing."""
    shares = [term.credit for term in of if term.is_stage and term.credit is not None]
    return prod(shares, start=Fraction(1)) if shares else None


def ease(of: Iterable[Term]) -> Fraction | None:
    """The weighted share of the checks that are no stage, from 0 to 1."""
    total = mean(term for term in of if not term.is_stage)
    return None if total is None else total / 100


def ceiling(score: Score, of: Iterable[Term]) -> Fraction | None:
    """What the score would be if all that we could not see had passed. It differs only for a score with stages."""
    return value(score, (replace(term, credit=term.ceiling) for term in of) if score.stages else of)


def mean(of: Iterable[Term]) -> Fraction | None:
    """Earned weight over measured weight, from 0 to 100."""
    return _weighted([(term.weight, 100 * term.credit) for term in of if term.credit is not None])


def value(score: Score, of: Iterable[Term]) -> Fraction | None:
    """The score, under its lowest cap that fired. None when nothing was measured."""
    listed = list(of)
    if score.stages:
        total = _staged_value(exact(score.base), reach(listed), ease(listed))
    elif score.group_weights:
        means = []
        for group, weight in score.group_weights.items():
            measured = [term for term in listed if term.group == group and term.credit is not None]
            if len(measured) >= score.min_measured:
                means.append((exact(weight), mean(measured) or Fraction()))
        total = _weighted(means)
    else:
        total = mean(listed)
    return None if total is None else min([total, *(term.cap for term in listed if term.cap is not None)])


def _staged_value(base: Fraction, reach: Fraction | None, ease: Fraction | None) -> Fraction | None:
    if reach is None:
        return None
    return reach * (100 if ease is None else base + (100 - base) * ease)


def coverage(rubric: Rubric, verdicts: Mapping[str, Verdict]) -> Fraction:
    """Measured weight over that plus the weight that we could not see, from 0 to 100."""
    if staged := next((score for score in rubric.scores if score.stages), None):
        return _staged_coverage(rubric, staged, verdicts)
    judged = [(exact(entry.weight), verdicts[entry.check]) for entry in rubric.entries]
    seen = [
        (weight, Fraction(100 * verdict.measured)) for weight, verdict in judged if verdict.measured or verdict.unseen
    ]
    return _weighted(seen) or Fraction()


def _staged_coverage(rubric: Rubric, score: Score, verdicts: Mapping[str, Verdict]) -> Fraction:
    """The share of the sampled pages that we saw, and that of ease's weight."""
    pages = page_results(rubric, verdicts)
    seen = Fraction(sum(page.result != "unseen" for page in pages), len(pages) or 1)
    others = [term for term in terms(rubric, score, verdicts).values() if not term.is_stage]
    unseen = (ease(replace(term, credit=term.ceiling) for term in others) or 0) - (ease(others) or 0)
    return _PAGES_IN_COVERAGE * seen + (100 - _PAGES_IN_COVERAGE) * (1 - unseen)


def tenths(number: Fraction) -> int:
    """A number in tenths, rounded half up."""
    return floor(number * 10 + Fraction(1, 2))


def shown(number: Fraction | None) -> float | None:
    """A number as it is published, to one decimal."""
    return None if number is None else tenths(number) / 10


def ranks(keys: Sequence[tuple[float, ...]]) -> list[int]:
    """The rank of each key, highest first. Equal keys share one: 1, 2, 2, 4."""
    first: dict[tuple[float, ...], int] = {}
    for place, key in enumerate(sorted(keys, reverse=True), 1):
        first.setdefault(key, place)
    return [first[key] for key in keys]


def rank_ranges(bounds: Sequence[tuple[tuple[float, ...], tuple[float, ...]]]) -> list[tuple[int, int]]:
    """From one more than those that are surely above, to all but those surely below. Each has a least and a most."""
    lows = sorted(low for low, _ in bounds)
    highs = sorted(high for _, high in bounds)
    count = len(bounds)
    return [(1 + count - bisect_right(lows, high), count - bisect_left(highs, low)) for low, high in bounds]


def _weighted(pairs: Sequence[tuple[Fraction, Fraction]]) -> Fraction | None:
    total = _sum([weight for weight, _ in pairs])
    return _sum([weight * number for weight, number in pairs if number]) / total if total else None


def _sum(numbers: Sequence[Fraction]) -> Fraction:
    """Nearly all are whole, and integers add many times faster."""
    whole = sum(number.numerator for number in numbers if number.denominator == 1)
    return sum((number for number in numbers if number.denominator != 1), Fraction(whole))
