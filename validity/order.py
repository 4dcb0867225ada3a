"""Whether our reach orders real sites as the referee's census of what arrives does."""

from validity import ours, study
from validity.census import census
from validity.correlation import by_chance, rank_correlation, tolerant_correlation
from validity.referee import Referee
from validity.sites import Site
from validity.tables import print_table

_TIED_WITHIN = 1.0
_TARGET = 0.9


def report(referee: Referee, sites: list[Site]) -> list[str]:
    arrives = {site: census(referee, site).arrives for site in sites}
    reach = {site: ours.audit(site).reach for site in sites}
    rows = ([site.name, arrives[site], reach[site]] for site in sorted(sites, key=lambda site: -arrives[site]))
    print_table("Real sites, by what arrives", ["Site", "Content that arrives, %", "Reach"], rows)
    found = {}
    for name, group in study.groups(sites).items():
        truth, scores = [arrives[site] for site in group], [reach[site] for site in group]
        tolerant = tolerant_correlation(truth, scores, _TIED_WITHIN)
        found[name] = tolerant, by_chance(truth, scores, _TIED_WITHIN), rank_correlation(truth, scores)
    print_table(
        "Rank correlation of reach with what arrives",
        ["Sites", "Tied within a point", "The same, with our scores shuffled", "Plain"],
        ([name, *(f"{figure:.2f}" for figure in figures)] for name, figures in found.items()),
    )
    gated = found[study.ALL][0]
    return [] if gated >= _TARGET else [f"a rank correlation of {_TARGET} on real sites, which have {gated:.2f}"]
