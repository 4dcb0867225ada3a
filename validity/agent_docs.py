"""Compares the rubric `agent-docs` with afdocs on the same pages, and exits with 1 if a target is missed."""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from validity import offline, ours, peers, study
from validity.generators import SITE_URL
from validity.sites import Site
from validity.tables import print_table, share

_OUR_IDS = {"llms-txt-exists": "llms-txt-present"}
_PEER_IS_WRONG = {
    "docsify": "The HTML is an empty shell. afdocs does not know this framework's markers, and passes it.",
    "swagger-ui": "The HTML is an empty shell. afdocs does not know this framework's markers, and passes it.",
    "docusaurus/half-menus-only": "Half of the pages hold menus and no content, and afdocs passes them.",
    "vitepress/all-menus-only": "Every page holds menus and no content, and afdocs passes them.",
    "requests/all-login": "Every page redirects to a password form, which afdocs scores as the docs.",
    "starlight/rest-login": "All pages but the first redirect to a password form, which afdocs scores as the docs.",
}
"""The sites whose scores are not compared, each with the reason."""


@dataclass(frozen=True)
class Comparison:
    site: Site
    result: ours.Result
    theirs: dict[str, Any]

    @property
    def statuses(self) -> dict[str, tuple[str, str]]:
        """For each of afdocs' checks, our status in its words, and then its own."""
        checks = {check["id"]: check for check in self.result.card["checks"]}
        return {
            one["id"]: (_status(checks[_OUR_IDS.get(one["id"], one["id"])]), one["status"])
            for one in self.theirs["results"]
        }

    @property
    def their_score(self) -> float:
        return float(self.theirs["scoring"]["overall"])

    @property
    def is_close(self) -> bool:
        return self.result.score is not None and abs(self.result.score - self.their_score) <= 5


def _status(check: dict[str, Any]) -> str:
    return "skip" if check["status"] == "not_measured" else str(check["status"])


def compare(site: Site) -> Comparison:
    result = ours.audit(site, "agent-docs")
    pages = [url.removeprefix(SITE_URL) for url in result.card["sample"]["pages"]]
    return Comparison(site, result, peers.afdocs(site, pages))


def main() -> str | None:
    study.install_everything()
    offline.enter()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(compare, study.sites_for_afdocs()))
    rows = (
        [one.site.name, one.result.score, one.their_score, one.result.requests, one.theirs["requests"]] for one in found
    )
    print_table("Sites", ["Site", "`agent-docs`", "afdocs", "Our requests", "Its requests"], rows)
    differences: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    results: Counter[bool] = Counter()
    for one in found:
        for check, (our_status, their_status) in one.statuses.items():
            results[our_status == their_status] += 1
            if our_status != their_status:
                differences[check, our_status, their_status].append(one.site.name)
    rows = ([*key, ", ".join(names)] for key, names in sorted(differences.items()))
    print_table("Differences", ["Check", "We say", "afdocs says", "On"], rows)
    fair = [one for one in found if one.site.name not in _PEER_IS_WRONG]
    close = sum(one.is_close for one in fair)
    sent = sum(one.result.requests for one in found)
    theirs = sum(one.theirs["requests"] for one in found)
    measures = [
        ("Check results that agree", share(results[True], results.total()), results[True] >= 0.9 * results.total()),
        ("Scores within 5 points", share(close, len(fair)), close >= 0.9 * len(fair)),
        ("Our requests, against its own", share(sent, theirs), 3 * sent <= theirs),
    ]
    print_table("Agreement", ["Measure", "Result"], (measure[:2] for measure in measures))
    print_table("Left out of the scores' agreement", ["Site", "Reason"], _PEER_IS_WRONG.items())
    print("\nFurther apart:", ", ".join(one.site.name for one in found if not one.is_close) or "none")
    return "\n".join(f"Missed: {name}" for name, _, met in measures if not met) or None


if __name__ == "__main__":
    sys.exit(main())
