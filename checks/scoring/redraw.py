"""Confirming a rise on fresh pages, so that repairing or planting only the sampled ones gains nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.rubric import DOCS_SAMPLE, Rubric, RubricEntry
from proofboard.checks.core.runner import judge, wanted
from proofboard.checks.core.verdict import Verdict
from proofboard.checks.inputs.docs_sample import draw_sample
from proofboard.checks.inputs.sample import Sample
from proofboard.checks.scoring import arithmetic
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.fetch import Request

RISE_IN_TENTHS = 20
LEAST_SAMPLE_SIZE = 10
"""A small budget shrinks the sample, but plans for no fewer pages than this."""


def even_rubric(rubrics: Sequence[Rubric]) -> Rubric | None:
    """The rubric whose score decides on a redraw. All that draw evenly read the same pages."""
    return next((rubric for rubric in rubrics if rubric.draws_evenly), None)


def next_draw(rubric: Rubric, size: int, random_seed: str, last: Draw | None, sample: Sample | None) -> Draw:
    """The draw that a visit begins with. `last` and `sample` are the last visit's."""
    board_seed = rubric.sampling.seed
    previous = sample.keys if sample else last.previous if last else ()
    first = Draw(board_seed, rubric.sample_size, board_seed or random_seed, size, previous)
    if not last or last.board_seed != board_seed:
        return first
    if not sample or not sample.tenths:
        return replace(first, seed=last.seed, tenths=last.tenths)
    earned, ceiling = sample.tenths
    if last.tenths is None or last.replaced_seed is not None or sample.complete:
        return replace(first, seed=last.seed, tenths=earned)
    # A fall that we saw lowers the mark, or a brand could break every page and repair only the sampled ones.
    return replace(first, seed=last.seed, tenths=min(last.tenths, ceiling))


def pages_tenths(rubric: Rubric, verdicts: Mapping[str, Verdict]) -> tuple[int, int] | None:
    """The score and its ceiling, with each check that reads no sampled page taken as passed."""
    if not rubric.scores:
        return None
    score = rubric.scores[0]
    terms = []
    for check, term in arithmetic.terms(rubric, score, verdicts).items():
        is_fixed = DOCS_SAMPLE not in rubric.by_check[check].pages and term.credit is not None
        terms.append(replace(term, credit=Fraction(1), ceiling=Fraction(1), cap=None) if is_fixed else term)
    earned = arithmetic.value(score, terms)
    if earned is None:
        return None
    return arithmetic.tenths(earned), arithmetic.tenths(arithmetic.ceiling(score, terms) or earned)


def has_risen(draw: Draw, sample: Sample) -> bool:
    """Whether these pages call for fresh ones. Where every known page was read, there are no others."""
    if draw.tenths is None or not sample.tenths or (sample.listed <= len(sample.pages) and sample.limit != "lists"):
        return False
    return sample.tenths[0] > draw.tenths + RISE_IN_TENTHS


def wanted_with_redraw(site: BrandEvidence, rubrics: Sequence[Rubric], random_seed: str) -> Iterator[Request]:
    """Like `wanted`, but the evidence takes a fresh draw if its pages have risen."""
    rubric = even_rubric(rubrics)
    draw = site.draw
    if rubric and draw and draw.tenths is not None and draw.replaced_seed is None:
        last = max(place for place, one in enumerate(rubrics) if one.draws_evenly)
        yield from wanted(site, rubrics[: last + 1], _comes_before_redraw)
        tenths = pages_tenths(rubric, judge(site, rubric))
        if has_risen(draw, replace(draw_sample(site, rubric), tenths=tenths)):
            site.redraw(replace(draw, seed=random_seed, replaced_seed=draw.seed))
    if rubric and site.draw and site.draw.replaced_seed is not None:
        yield from wanted(site, [rubric], _comes_before_redraw)
        fresh = draw_sample(site, rubric)
        if fresh.too_small and fresh.limit == "budget":  # the next visit tries again
            site.redraw(replaced_draw(site.draw))
    yield from wanted(site, rubrics)


def replaced_draw(draw: Draw) -> Draw:
    """The draw that a visit began with."""
    return draw if draw.replaced_seed is None else replace(draw, seed=draw.replaced_seed, replaced_seed=None)


def _comes_before_redraw(rubric: Rubric, entry: RubricEntry) -> bool:
    return not rubric.draws_evenly or bool(entry.weight) or any(entry.check in one.scaled_by for one in rubric.entries)
