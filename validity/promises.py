"""Whether a fix gains the points that its action promises, on the same sample."""

from typing import Any

from validity.ours import audit, these_pages
from validity.referee import Referee
from validity.repairs import repaired
from validity.sites import Site
from validity.tables import print_table, share

_ACCESS = "crawler-access"
# Each copy, the action that it gets, and the copy in which our damage is undone. The site's own is then repaired too.
_FIXES = (
    ("one-vendor-barred", "reach-admitted", "complete"),
    ("noindex", "reach-indexable", "complete"),
    ("quarter-soft-404", "reach-delivered", "listed"),
    ("half-shells", "reach-readable", "listed"),
    ("quarter-refused", _ACCESS, "listed"),
    ("long-menu", "reach-window", "long-menu-last"),
    ("listed", "reach-window", "listed"),
    ("listed", "docs-lean", "complete"),
    ("bare", "docs-linked", "listed"),
)


def report(referee: Referee, sites: list[Site]) -> list[str]:
    """A site with no file for each page cannot be spoiled in these ways, and is left out."""
    errors: dict[str, list[tuple[float, str]]] = {}
    for original in (site.original for site in sites if not site.original.routes):
        sample = these_pages(list(audit(Site(original, "listed")).pages))
        for spoiled, check, fixed in _FIXES:
            before = audit(Site(original, spoiled), sampling=sample)
            action = _action(before.card, check)
            if action and before.score is not None:
                undone = Site(original, fixed)
                left = _failing_pages(audit(undone, sampling=sample).card, check)
                after = audit(repaired(undone, action, left, referee), sampling=sample)
                error = (after.score or 0) - before.score - action["points_at_stake"]["overall"]
                errors.setdefault(check, []).append((round(error, 1), original.name))
    rows = []
    for check, found in errors.items():
        misses = [f"{name} {error:+.1f}" for error, name in found if abs(error) > 1]
        rows.append((check, share(len(found) - len(misses), len(found)), ", ".join(misses) or None))
    print_table(
        "The gain of a fix against its promise", ["Action", "Within 1 point", "The gain less the promise"], rows
    )
    return [f"a gain within 1 point of the promise, for {check}" for check, _, misses in rows if misses]


def _failing_pages(card: dict[str, Any], check: str) -> dict[str, str]:
    subjects = (one for result in card["checks"] if result["id"] == check for one in result.get("subjects", ()))
    return {one["name"]: one["outcome"] for one in subjects if one["status"] == "fail"}


def _action(card: dict[str, Any], check: str) -> dict[str, Any] | None:
    results = [card["crawler_access"]] if check == _ACCESS else card["checks"]
    return next((one for one in results if one and one["id"] == check and one["fix"]), None)
