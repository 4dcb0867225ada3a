"""Intervals and rank ranges hold what a census would give."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from proofboard.checks.scoring.brand_score import could_lead, rank, sure_leader
from proofboard.checks.scoring.intervals import Spread, size_to_separate
from proofboard.reports.share.intervals import wilson
from support.docs_sites import docs_site, large_site, scored


def spread(values, known):
    mean = Fraction(sum(values), len(values))
    variance = sum((value - mean) ** 2 for value in values) / len(values)
    return Spread(mean, Fraction(100), variance, Fraction(1), len(values), known)


@pytest.mark.parametrize("sound", [0, 1, 25, 49, 50])
def test_for_pages_that_pass_or_fail_it_is_wilsons_interval(sound):
    found = spread([100] * sound + [0] * (50 - sound), 10**9).interval()
    assert found == pytest.approx([100 * end for end in wilson(sound, 50)], abs=0.11)


@pytest.mark.parametrize("seed", range(3))
def test_it_holds_the_census_in_most_draws(seed):
    rng = random.Random(seed)
    held = 0
    for _ in range(300):
        broken = rng.choice([0, 0.02, 0.05, 0.2, 0.5])
        pages = [0 if rng.random() < broken else rng.choice([60, 95, 100, 100]) for _ in range(rng.choice([60, 400]))]
        low, high = spread(rng.sample(pages, 50), len(pages)).interval()
        held += low <= sum(pages) / len(pages) <= high
    assert held >= 0.93 * 300


def test_a_census_is_exact_and_sound_pages_of_many_prove_less():
    census, sample = scored(docs_site()).row, scored(large_site(400)).row
    assert census.intervals == {"overall": (census.score, census.score)}
    low, high = sample.intervals["overall"]
    assert 3 < sample.score - low < 8 and high >= sample.score


def test_the_size_that_separates_two_brands_is_the_least_that_does():
    one, other = spread([100] * 50, 2000), spread([100] * 47 + [0] * 3, 2000)
    size = size_to_separate(one, other, 5000)
    assert (
        other.interval(size)[1] < one.interval(size)[0] and other.interval(size - 10)[1] >= one.interval(size - 10)[0]
    )
    assert size_to_separate(one, one, 5000) is None


def rows(*intervals):
    model = scored(docs_site()).row
    return rank(
        replace(model, id=f"b{n}", scores={"overall": (low + high) / 2}, intervals={"overall": (low, high)})
        for n, (low, high) in enumerate(intervals)
    )


def test_a_range_runs_from_below_those_surely_above_to_above_those_surely_below():
    ranked = rows((90, 98), (86, 92), (80, 86), (70, 70), (70, 70))
    assert [row.rank_range for row in ranked] == [(1, 2), (1, 3), (2, 3), (4, 5), (4, 5)]
    assert ([row.id for row in could_lead(ranked)], sure_leader(ranked)) == (["b0", "b1"], None)
    assert sure_leader(rows((93, 98), (86, 92))).id == "b0"


@pytest.mark.parametrize("seed", range(5))
def test_any_scores_within_the_intervals_give_ranks_within_the_ranges(seed):
    rng = random.Random(seed)
    ranked = rows(*(sorted([rng.randint(60, 100), rng.randint(60, 100)]) for _ in range(12)))
    truth = [rng.uniform(*row.intervals["overall"]) for row in ranked]
    for row, score in zip(ranked, truth, strict=True):
        assert row.rank_range[0] <= 1 + sum(other > score for other in truth) <= row.rank_range[1]
