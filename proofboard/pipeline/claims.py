"""What a commit says that recomputing would take on trust: its rubrics' versions, and what went unmeasured."""

from collections.abc import Iterator

from proofboard.checks import scoring
from proofboard.checks.method import rubric_path
from proofboard.checks.rubric_files import Shelf
from proofboard.evidence.answers import Reason
from proofboard.evidence.fetch import Cause
from proofboard.evidence.manifest import MANIFEST, brand_folder
from proofboard.evidence.record import RECORD
from proofboard.evidence.store.crawls import last_crawl
from proofboard.reports.snapshot import Snapshot

Claim = tuple[str, str, object, object]
"""The file, what it claims, the stored value, and the one that would be true."""


def false_claims(snapshot: Snapshot, crawl: Snapshot, same_engine: bool) -> Iterator[Claim]:
    yield from _versions(snapshot, crawl)
    if same_engine:  # another engine may want other fetches, and go blind in other places
        yield from _omissions(snapshot)


def _versions(snapshot: Snapshot, crawl: Snapshot) -> Iterator[Claim]:
    """A version names one rubric: in the commit's own list, in the crawl before, and among the built-in ones."""
    repository, shelf = snapshot.repository, Shelf()
    parent = repository.commit_id(f"{crawl.commit}^")
    earlier = parent and last_crawl(repository, parent)
    known = [snapshot.method.digests, Snapshot(repository, earlier).method.digests if earlier else {}]
    for id in snapshot.method.rubrics:
        rubric = snapshot.rubric(id)
        name = f"{id}@{rubric.version}"
        ours = shelf.get(id) if id in shelf.ids else None
        built_in = {f"{id}@{ours.version}": ours.digest} if ours else {}
        for digest in {digests[name] for digests in (*known, built_in) if name in digests} - {rubric.digest}:
            yield rubric_path(id), f"the digest of {name}", rubric.digest, digest


def _omissions(snapshot: Snapshot) -> Iterator[Claim]:
    """The ways to take a failing check out of a score without lowering coverage."""
    record = snapshot.record
    for market in record.markets:
        for brand in set(record.fetched) & set(market.brands):
            path = f"{brand_folder(brand)}/{MANIFEST}"
            for verdicts in snapshot.assessment(market.id, brand).verdicts.values():
                for check in (id for id, verdict in verdicts.items() if verdict.reason is Reason.NOT_FETCHED):
                    yield path, f"a fetch that {check} needs", "missing", "a crawl records every one"
            for fetch in snapshot.manifest(brand).fetches:
                if fetch.error and fetch.error.cause is Cause.SERVICE_OFF and not fetch.request.is_optional:
                    yield path, fetch.request.key, "service_off", "it needs no optional service"
    if claimed := sorted({check for brand in record.fetched for check in record.visits[brand].degraded}):
        rubrics = snapshot.method.load_rubrics(snapshot.read)
        blind = (scoring.assess_stored(snapshot.read, record, rubrics, brand).blind for brand in record.fetched)
        if claimed != (found := list(scoring.degraded_checks(blind))):
            yield RECORD, "the degraded checks", claimed, found
