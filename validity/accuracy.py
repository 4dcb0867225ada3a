"""How far our reach, from the default sample, lies from the reach of the referee's census."""

from statistics import fmean, median

from proofboard.checks.core.rubric import Sampling
from validity import ours, study
from validity.census import census
from validity.referee import Referee
from validity.sites import Site
from validity.tables import print_table, share

SEEDS = ("", *map(str, range(1, 10)))
_POINTS = 4
_TARGET = 0.9


def errors(referee: Referee, site: Site) -> list[float]:
    """One for each seed. It is positive where we give more than the referee does."""
    truth = census(referee, site).reach
    return [ours.audit(site, sampling=Sampling(seed)).reach - truth for seed in SEEDS]


def report(referee: Referee, sites: list[Site]) -> list[str]:
    found = {site: errors(referee, site) for site in sites}
    print_table(
        "Reach from the default sample, less the referee's",
        ["Site", "The referee's", "Mean error", "Lowest", "Highest", f"Draws within {_POINTS} points"],
        (
            [site.name, census(referee, site).reach, fmean(each), min(each), max(each), _close(each)]
            for site, each in found.items()
        ),
    )
    draws = {name: [error for site in group for error in found[site]] for name, group in study.groups(sites).items()}
    print_table(
        "The error of the default sample",
        ["Sites", f"Draws within {_POINTS} points", "Median", "Largest"],
        (
            [name, share(_close(each), len(each)), median(map(abs, each)), max(map(abs, each))]
            for name, each in draws.items()
        ),
    )
    return [
        f"reach within {_POINTS} points in {_TARGET:.0%} of draws ({name.lower()})"
        for name, each in draws.items()
        if name != study.TUNED and _close(each) < _TARGET * len(each)
    ]


def _close(found: list[float]) -> int:
    return sum(abs(error) <= _POINTS for error in found)
