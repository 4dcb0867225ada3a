"""A brand that a crawl did not fetch keeps the evidence and the visit that it had."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace

from proofboard.evidence.records.crawl import RECORD, renamed_brands
from proofboard.evidence.records.formats import STORED_FOLDERS, SUMS
from proofboard.evidence.records.manifest import brand_folder
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.differences import Difference, broken_rule
from proofboard.verify.hashes import Brands

_AS_BEFORE = "as in the previous crawl, since this one did not fetch that brand"


def check_kept(crawl: Snapshot, parent: Snapshot | None, brands: Brands) -> Iterator[Difference]:
    """The rules for the brands that a crawl did not fetch. `parent` is the previous crawl."""
    record = crawl.record
    before = parent.record.visits if parent else {}
    renamed = renamed_brands(parent.record, record.markets) if parent else {}
    heirs = Counter(renamed.values())
    now = crawl.repository.children(crawl.commit, "evidence")
    then = parent.repository.children(parent.commit, "evidence") if parent else {}
    listed = dict.fromkeys(brand for market in record.markets for brand in market.brands)
    for brand in listed if brands is None else filter(listed.__contains__, brands):
        if brand in record.fetched:
            continue
        former = renamed.get(brand, brand)
        visit = record.visits.get(brand)
        earlier = before.get(former)
        if former != brand and not visit:  # it waits for a crawl under its new id
            continue
        if visit != earlier:
            expected = f"{asdict(earlier)}, {_AS_BEFORE}" if earlier else "none, since no crawl has fetched that brand"
            yield broken_rule(RECORD, f"the visit to {brand}", visit and asdict(visit), expected)
        elif former == brand:
            if now.get(brand) != then.get(brand):
                yield broken_rule(brand_folder(brand), "the evidence", "changed", _AS_BEFORE)
        elif former in listed or heirs[former] > 1:
            yield broken_rule(RECORD, f"the former id of {brand}", former, "an id that no other brand has or had")
        elif parent and not _is_same_but_for_id(crawl, brand, parent, former):
            yield broken_rule(brand_folder(brand), "the evidence", "changed", f"that of {former}, which it was")


def check_restored(crawl: Snapshot, parent: Snapshot) -> Iterator[Difference]:
    """A commit that brings the previous crawl's record back, as undoing a revert does, brings all its files back."""
    for folder in STORED_FOLDERS:
        path = f"{folder}/{SUMS}"
        if crawl.repository.file_id(crawl.commit, path) != parent.repository.file_id(parent.commit, path):
            yield broken_rule(path, "the files", "changed", f"those of {parent.commit[:10]}, which has the same record")


def _is_same_but_for_id(crawl: Snapshot, brand: str, parent: Snapshot, former: str) -> bool:
    """A manifest holds the hashes of its bodies, so they need no comparing."""
    earlier = parent.manifest(former)
    return crawl.manifest(brand) == replace(earlier, brand=replace(earlier.brand, id=brand))
