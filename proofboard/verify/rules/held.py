"""A held answer is the previous visit's, and stands in for a passing fault within the board's grace period."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import yaml

from proofboard.evidence.records.fetch import Held
from proofboard.evidence.records.manifest import Manifest
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.engines.releases import releases, shipped_by

_MAX_GRACE_DAYS = 365


def check_held(crawl: Snapshot, manifest: Manifest, parent: Snapshot | None) -> Iterator[tuple[str, object, object]]:
    """What is wrong, its stored value, and what was expected. `parent` is the previous crawl, if it has the brand."""
    earlier = parent.manifest(manifest.brand.id).by_key if parent and manifest.held else {}
    for fetch in manifest.fetches:
        if not (held := fetch.held):
            continue
        what, last = f"the held answer for {fetch.request.key}", earlier.get(fetch.request.key)
        if crawl.record.kind == "recheck":
            yield what, "held", "none, since a recheck holds nothing"
        elif not last or last.error or last.is_passing_fault or replace(last, held=None) != replace(fetch, held=None):
            yield what, "another answer", "the one that the previous visit got"
        elif held.attempt.request != fetch.request or not held.attempt.is_passing_fault:
            yield what, "no passing fault", "a timeout, a reset, a 5xx or a rate limit in this visit"
        elif held.since != (since := last.held.since if last.held else held.attempt.time):
            yield what, f"failing since {held.since}", f"since {since}"
        elif held.grace_days > (most := _most_grace_days(crawl, last.held)):
            yield what, f"a grace period of {held.grace_days:g} days", f"at most {most:g}, as the board had set"
        elif not held.is_within_grace:
            yield what, f"failing since {held.since}", f"within its grace period of {held.grace_days:g} days"


def _most_grace_days(crawl: Snapshot, earlier: Held | None) -> float:
    """The board's period at this crawl, and no more than when the hold began."""
    at_start = earlier.grace_days if earlier else _MAX_GRACE_DAYS
    if any(release.version == "0.2.0" for release in shipped_by(crawl, releases())):
        # That release did not record the period, and let a change of the setting lengthen a hold.
        return min(max(at_start, _configured_grace_days(crawl)), _MAX_GRACE_DAYS)
    return min(crawl.record.grace_days, at_start, _MAX_GRACE_DAYS)


def _configured_grace_days(crawl: Snapshot) -> float:
    with suppress(yaml.YAMLError, LookupError, TypeError, ValueError):
        return float(
            yaml.safe_load(crawl.repository.find(crawl.commit, "proofboard.yml") or b"")["crawl"]["grace_days"]
        )
    return 0
