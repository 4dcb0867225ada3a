"""Site by site, whether each tool's score follows the share of content that arrives."""

from collections.abc import Callable
from statistics import fmean

from proofboard.checks.core.rubric import Sampling
from validity import ours, peers, study
from validity.correlation import rank_correlation
from validity.referee import Referee, refereed_pages
from validity.sites import Site
from validity.tables import print_table

_TARGET = 0.9
_SAME_PAGES = "Reach, on the referee's pages"
_SCORES: dict[str, Callable[[Site], float | None]] = {
    "Reach": lambda site: ours.audit(site).reach,
    _SAME_PAGES: lambda site: ours.audit(site, sampling=_same_pages(site)).reach,
    "`standard`": lambda site: ours.audit(site).score,
    "`checklist`": lambda site: ours.audit(site, "checklist").score,
}


def _same_pages(site: Site) -> Sampling:
    return ours.these_pages(refereed_pages(site.original))


def arrives(referee: Referee, site: Site) -> float:
    """The mean share of a page's content that arrives, in whole percent: the referee is no more exact than that."""
    return round(100 * fmean(referee.rule(site, page).arrives for page in refereed_pages(site.original)), 0)


def report(referee: Referee, real: list[Site], with_peers: bool = False) -> list[str]:
    sites = real + study.spoiled_copies()
    truth = [arrives(referee, site) for site in sites]
    scorers = _SCORES | (peers.SCORES if with_peers else {})
    scores = {name: [score(site) for site in sites] for name, score in scorers.items()}
    rows = zip((site.name for site in sites), truth, *scores.values(), strict=True)
    print_table("Sites", ["Site", "Content that arrives, %", *scores], rows)

    def follows(name: str, part: slice = slice(None)) -> float:
        """A site with no score counts as the lowest."""
        return rank_correlation(truth[part], [score or 0 for score in scores[name][part]])

    parts = {f"All {len(sites)} sites": slice(None)}
    parts |= {f"{len(real)} real": slice(len(real)), f"{len(sites) - len(real)} spoiled": slice(len(real), None)}
    print_table(
        "Rank correlation with the share of content that arrives",
        ["Score", *parts],
        ([name, *(f"{follows(name, part):.2f}" for part in parts.values())] for name in scores),
    )
    # Users get the default sample, so that is the one which is gated.
    found = follows("Reach")
    return [] if found >= _TARGET else [f"a rank correlation of {_TARGET} for reach, which has {found:.2f}"]
