"""Whether the score from the default sample, its interval and its rank's range hold what our own census gives."""

from statistics import median

from proofboard.checks.core.rubric import Sampling
from proofboard.checks.scoring.arithmetic import rank_ranges, ranks
from validity import ours, study
from validity.accuracy import SEEDS
from validity.sites import Site
from validity.tables import print_table, share


def report(sites: list[Site]) -> list[str]:
    truth = {site: ours.audit(site, sampling=ours.ALL_PAGES).score or 0 for site in sites}
    true_ranks = dict(zip(sites, ranks([(truth[site],) for site in sites]), strict=True))
    draws: dict[Site, list[tuple[bool, bool, float, bool]]] = {site: [] for site in sites}
    for seed in SEEDS:
        results = [ours.audit(site, sampling=Sampling(seed)) for site in sites]
        ranges = rank_ranges([((one.interval[0],), (one.interval[1],)) for one in results])
        for site, one, (best, worst) in zip(sites, results, ranges, strict=True):
            low, high = one.interval
            is_close = abs((one.score or 0) - truth[site]) <= 4
            draws[site].append((is_close, low <= truth[site] <= high, high - low, best <= true_ranks[site] <= worst))
    by_site = ([site.name, truth[site], true_ranks[site], *_row(draws[site])] for site in sites)
    header = ["Within 4 points", "Intervals that hold it", "Median width", "Ranges that hold its rank"]
    print_table("The default sample against our census", ["Site", "Census", "Rank", *header], by_site)
    sampled = [site for site in sites if any(width for _, _, width, _ in draws[site])]
    groups = study.groups(sites) | {"With more pages than a sample": sampled}
    pooled = {name: [draw for site in group for draw in draws[site]] for name, group in groups.items()}
    print_table("All draws", ["Sites", *header], ([name, *_row(found)] for name, found in pooled.items()))
    close, held, widths, ranked = zip(*pooled[study.ALL], strict=True)
    targets = {
        "a score within 4 points of the census in 90% of draws": sum(close) >= 0.9 * len(close),
        "intervals that hold the census in 93% of draws": sum(held) >= 0.93 * len(held),
        "a median width under 8 points": median(widths) < 8,
        "ranges that hold the census's rank in 95% of draws": sum(ranked) >= 0.95 * len(ranked),
    }
    return [target for target, is_met in targets.items() if not is_met]


def _row(draws: list[tuple[bool, bool, float, bool]]) -> list[object]:
    close, held, widths, ranked = zip(*draws, strict=True)
    return [share(sum(close), len(draws)), share(sum(held), len(draws)), median(widths), share(sum(ranked), len(draws))]
