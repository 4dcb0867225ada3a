"""How far a score from ten pages lies from the score from all pages."""

from statistics import median, quantiles

from proofboard.checks.core.rubric import Sampling
from validity import ours, study
from validity.sites import Site
from validity.tables import print_table

_SEEDS = ("", "1", "2", "3", "4")
_MIXED = ("half-shells", "quarter-soft-404")


def errors(site: Site) -> list[float]:
    """One error for each seed."""
    whole = ours.audit(site, sampling=ours.ALL_PAGES).score or 0
    return [abs((ours.audit(site, sampling=Sampling(seed)).score or 0) - whole) for seed in _SEEDS]


def report() -> list[str]:
    """Each site gets a sitemap, so that all of its pages can be found. There is no target to miss."""
    static = [site.original for site in study.real_sites() if not site.original.routes]
    groups = {
        "Real sites": [Site(one, "listed") for one in static if len(one.pages) > ours.DEFAULT_SAMPLE.size],
        "A quarter or half of the pages broken": [
            Site.named(f"{name}/{damage}") for name in study.COPIED[:5] for damage in _MIXED
        ],
    }
    rows = []
    for name, sites in groups.items():
        by_site = {site.name: errors(site) for site in sites}
        found = [error for each in by_site.values() for error in each]
        high = quantiles(found, n=20, method="inclusive")[-1]
        worst = max(by_site, key=lambda one: max(by_site[one]))
        rows.append([name, len(sites), len(found), median(found), high, f"{max(found):.1f} ({worst})"])
    header = ["Docs", "Sites", "Samples", "Median", "95th percentile", "Largest"]
    print_table("The error of ten pages against all, in points", header, rows)
    return []
