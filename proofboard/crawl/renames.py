"""Moving a renamed brand's stored evidence to its new id, in a commit of its own before the crawl.

The brand then keeps its place until it is next due, and its next visit has its earlier answers and sample.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain

from proofboard.checks.scoring.assessment import Assessment
from proofboard.config import Config
from proofboard.crawl import edits
from proofboard.evidence.records import formats
from proofboard.evidence.records.crawl import CrawlRecord, Market, renamed_brands
from proofboard.evidence.records.formats import SUMS
from proofboard.evidence.records.manifest import MANIFEST, brand_folder
from proofboard.evidence.store.commit import Edit, Removal, commit
from proofboard.evidence.store.repository import TreeEntry
from proofboard.reports.commits.snapshot import Snapshot

_EVIDENCE_SUMS = f"evidence/{SUMS}"


def follow_renames(config: Config, last: Snapshot, now: datetime) -> Snapshot:
    """The commit that a crawl builds on: `last`, unless a brand has a new id. Call it after any bridge."""
    former = renamed_brands(last.record, config.markets)
    if not former:
        return last
    new_ids = {old: new for new, old in former.items()}
    record = replace(
        last.record,
        kind="crawl",
        time=formats.stamp(now),
        sequence=last.record.sequence + 1,
        markets=tuple(_renamed(market, new_ids) for market in last.record.markets),
        visits=dict(sorted((new_ids.get(id, id), visit) for id, visit in last.record.visits.items())),
        fetched=(),
    )
    rubrics = {id: last.rubric(id) for id in last.method.rubrics}

    def assess(brand: str) -> Assessment:
        stored = former.get(brand, brand)
        reports = [last.assessment(market.id, stored) for market in last.record.markets if stored in market.brands]
        return replace(reports[0], verdicts={id: each for one in reports for id, each in one.verdicts.items()})

    method = TreeEntry("040000", last.repository.folder_id(last.commit, "method") or "", "method")
    changes: Iterator[Edit] = chain(
        _evidence(record, last, former), edits.reports(record, rubrics, assess), [Removal("method"), method]
    )
    named = ", ".join(f"{old} to {new}" for new, old in former.items()) if len(former) < 4 else f"{len(former)} brands"
    return Snapshot(last.repository, commit(last.repository, f"Rename {named}\n", now, changes))


def _renamed(market: Market, new_ids: dict[str, str]) -> Market:
    editorial = {new_ids.get(id, id): about for id, about in market.editorial.items()}
    for old in filter(market.brands.__contains__, new_ids):
        about = market.about(old)
        editorial[new_ids[old]] = replace(about, was=(old, *(id for id in about.was if id != new_ids[old])))
    brands = tuple(dict.fromkeys(new_ids.get(id, id) for id in market.brands))
    return replace(market, brands=brands, own=market.own and new_ids.get(market.own, market.own), editorial=editorial)


def _evidence(record: CrawlRecord, last: Snapshot, former: dict[str, str]) -> Iterator[Edit]:
    """The bodies stay as they are. Only the id in each manifest changes, and the hashes that cover it."""
    lists: dict[str, str] = {}
    for edit in edits.evidence(last.repository, record, last):
        if isinstance(edit, tuple) and edit[0] == _EVIDENCE_SUMS:
            lists = formats.load_sums(edit[1], _EVIDENCE_SUMS)
        else:
            yield edit
    for new, old in former.items():
        source = brand_folder(old)
        target = brand_folder(new)
        stored = last.manifest(old)
        manifest = replace(stored, brand=replace(stored.brand, id=new)).dump()
        hashes = formats.load_sums(last.read(f"{source}/{SUMS}"), f"{source}/{SUMS}")
        sums = formats.dump_sums(hashes | {MANIFEST: formats.sha256(manifest)})
        yield TreeEntry("040000", last.repository.folder_id(last.commit, source) or "", target)
        yield f"{target}/{MANIFEST}", manifest
        yield f"{target}/{SUMS}", sums
        lists[f"{new}/{SUMS}"] = formats.sha256(sums)
    yield _EVIDENCE_SUMS, formats.dump_sums(lists)
