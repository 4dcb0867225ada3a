"""Runs the measurements that are named, or all, and exits with 1 if a target is missed."""

import argparse
import sys
from collections.abc import Callable
from functools import partial

from validity import (
    accuracy,
    bounds,
    census,
    certainty,
    cost,
    discovery,
    moves,
    offline,
    order,
    pages,
    promises,
    ranking,
    study,
)
from validity.referee import Referee


def main() -> str | None:
    parser = argparse.ArgumentParser(prog="python -m validity", description=__doc__)
    parser.add_argument("measurements", nargs="*")
    parser.add_argument("--tuned", action="store_true", help="leave out the sites that are set aside")
    parser.add_argument("--peers", action="store_true", help="add other auditors' scores to `ranking`, which is slow")
    arguments = parser.parse_args()
    sites = study.tuned_sites() + ([] if arguments.tuned else study.set_aside_sites())
    with Referee() as referee:
        reports: dict[str, Callable[[], list[str]]] = {
            "bounds": bounds.report,
            "pages": partial(pages.report, referee, sites),
            "ranking": partial(ranking.report, referee, sites, with_peers=arguments.peers),
            "census": partial(census.report, referee, sites),
            "accuracy": partial(accuracy.report, referee, sites),
            "order": partial(order.report, referee, sites),
            "discovery": partial(discovery.report, referee, sites),
            "certainty": partial(certainty.report, sites),
            "cost": partial(cost.report, referee, sites),
            "promises": partial(promises.report, referee, sites),
            "moves": moves.report,
        }
        if unknown := set(arguments.measurements) - set(reports):
            parser.error(f"There is no measurement {unknown.pop()!r}. Choose from {', '.join(reports)}.")
        study.install_everything()
        offline.enter()
        missed = [target for name in arguments.measurements or reports for target in reports[name]()]
    return "\n".join(f"Missed: {target}" for target in missed) or None


sys.exit(main())
