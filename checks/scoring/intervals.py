"""How sure a sampled score is: a 95% interval for what a census of the known pages would give.

It is Wilson's interval, widened to pages that earn any amount: each end is as far as the score could be from the
sample's, if the pages that we did not draw differ by being the worst or the best that a page can be. All the
arithmetic is exact, so every machine gets the same tenths.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from proofboard.checks.core.rubric import DOCS_SAMPLE, Rubric, Score
from proofboard.checks.core.subjects import CREDIT
from proofboard.checks.core.verdict import Verdict
from proofboard.checks.inputs.sample import Sample
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.pages import page_results

Interval = tuple[float, float]
_Z_SQUARED = Fraction(38_415, 10_000)


@dataclass(frozen=True)
class Spread:
    """What the interval of one score follows from."""

    score: Fraction
    best: Fraction
    """The score if every page were sound and lean."""
    variance: Fraction
    """Of what each page would score if it were the whole sample."""
    evenness: Fraction
    """Pages of unequal weight tell less than as many of equal weight, by this factor."""
    sampled: int
    known: int

    @classmethod
    def of(cls, rubric: Rubric, score: Score, verdicts: Mapping[str, Verdict], sample: Sample) -> Self | None:
        """None for a score that is no mean over the sampled pages."""
        terms = arithmetic.terms(rubric, score, verdicts)
        value = arithmetic.value(score, terms.values())
        pages = page_results(rubric, verdicts) if score.stages else []
        if value is None or not pages:
            return None
        by_page = {
            check: {one.name: CREDIT.get(one.status) if one.credit is None else one.credit for one in verdict.subjects}
            for check, verdict in verdicts.items()
            if check in terms and not terms[check].is_stage and DOCS_SAMPLE in rubric.by_check[check].pages
        }

        def score_with(credits: Mapping[str, Fraction | None]) -> Fraction:
            """The score at full reach, if these checks earned so much."""
            full = {**dict.fromkeys(score.stages, Fraction(1)), **credits}
            changed = (term if full.get(id) is None else replace(term, credit=full[id]) for id, term in terms.items())
            return arithmetic.value(score, changed) or Fraction()

        at_full_reach: dict[tuple[Fraction | None, ...], Fraction] = {}
        values = []
        for page in pages:
            own = tuple(credits.get(page.url) for credits in by_page.values())
            if own not in at_full_reach:
                at_full_reach[own] = score_with(dict(zip(by_page, own, strict=True)))
            values.append(page.credit * at_full_reach[own])
        weights = [page.weight for page in pages]
        mean = _mean(values, weights)
        return cls(
            score=value,
            best=max(score_with(dict.fromkeys(by_page, Fraction(1))), value),
            variance=_mean([(one - mean) ** 2 for one in values], weights),
            evenness=sum(weights, Fraction()) ** 2 / (len(pages) * sum(weight**2 for weight in weights)),
            sampled=len(sample.pages),
            known=sample.listed,
        )

    def interval(self, size: int | None = None) -> Interval:
        """The interval, or the one that a sample of another size would have if its pages were like these."""
        size = size or self.sampled
        shown = arithmetic.tenths(self.score)
        if size >= self.known:
            return shown / 10, shown / 10
        factor = _Z_SQUARED * Fraction(self.known - size, self.known - 1) / (size * self.evenness)
        below = _furthest(self.score, self.variance, factor)
        above = _furthest(self.best - self.score, self.variance, factor)
        return max(shown - below, 0) / 10, min(shown + above, arithmetic.tenths(self.best)) / 10


def size_to_separate(one: Spread, other: Spread, most: int) -> int | None:
    """The least sample size, in tens, at which two intervals would part if the scores stayed. None if none would."""
    lower, higher = sorted((one, other), key=lambda spread: spread.score)
    sizes = range(10, most + 1, 10)
    place = bisect_left(sizes, True, key=lambda size: lower.interval(size)[1] < higher.interval(size)[0])
    return sizes[place] if place < len(sizes) else None


def _furthest(room: Fraction, variance: Fraction, factor: Fraction) -> int:
    """How many tenths the truth can lie from the sample's score, towards a limit that is `room` away."""

    def is_too_far(tenths: int) -> bool:
        left = room - Fraction(tenths, 10)
        spread = left / room * (variance + room**2) - left**2
        return Fraction(tenths, 10) ** 2 >= factor * spread

    most = int(10 * room)
    return 1 + bisect_left(range(1, most + 1), True, key=is_too_far) if room > 0 else 0


def _mean(values: Sequence[Fraction], weights: Sequence[Fraction]) -> Fraction:
    return sum((value * weight for value, weight in zip(values, weights, strict=True)), Fraction()) / sum(weights)
