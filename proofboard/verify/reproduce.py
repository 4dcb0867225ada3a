"""Reproducing commits offline: their hashes, the rules that honest commits follow, and their scores."""

import logging
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache, partial

from proofboard.evidence.records.crawl import RECORD, renamed_brands
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.records.formats import SUMS, Json
from proofboard.evidence.records.manifest import MANIFEST
from proofboard.evidence.store.crawls import all_crawls, previous_crawl
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.verify import rescoring
from proofboard.verify.differences import Difference, broken_rule
from proofboard.verify.hashes import Brands, HashChecker, Verification, is_checked
from proofboard.verify.rules.fetched import check_fetched
from proofboard.verify.rules.kept import check_kept, check_restored
from proofboard.verify.rules.method import check_method, check_method_follows
from proofboard.verify.rules.record import check_record, check_record_follows, doubtful_times
from proofboard.verify.rules.times import moment

log = logging.getLogger("proofboard")
_SHALLOW = "This clone is shallow, so it could not be compared with the crawls before. Run `git fetch --unshallow`."


@dataclass
class Reproduction:
    """The outcome of reproducing one commit."""

    hashes: Verification
    engine_differs: bool = False
    """Whether the engine that ran is not the one that the commit holds."""
    release: str | None = None
    """The version of a release that shipped the commit's engine, if one did."""
    python: str | None = None
    """The version of Python that the commit names."""
    verdicts: int = 0
    differences: list[Difference] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """What a reader should know, though it fails nothing."""

    @property
    def ok(self) -> bool:
        return self.hashes.ok and not self.differences

    def to_json(self) -> Json:
        return self.hashes.to_json() | {
            "ok": self.ok,
            "engine_differs": self.engine_differs,
            "engine_shipped": bool(self.release) if self.hashes.ok else None,
            "verdicts": self.verdicts,
            "differences": list(map(asdict, self.differences)),
            "warnings": self.warnings,
        }


def reproduce(
    timeline: Timeline, at: str | None, *, every: bool, recorded_engine: bool, brand: str | None = None
) -> Iterator[Reproduction]:
    """Reproduce a commit, or every crawl up to it, oldest first. `brand` limits the work to that brand."""
    commit, crawl = timeline.locate(at)
    if brand:
        crawl.select(None, None, brand)
    with closing(rescoring.EngineChoice(recorded=recorded_engine)) as engines:
        reproducer = _Reproducer(timeline.repository, engines)
        brands = _ids_of(crawl, brand) if brand else None
        if not every:
            yield reproducer.with_its_sources(commit, crawl.commit, brands)
            return
        if at is None:
            timeline.require_whole()
        for id in _history(timeline.repository, commit, crawl.commit):
            yield reproducer.reproduce(id, id, brands)
        if commit != crawl.commit:
            yield reproducer.reproduce(commit, crawl.commit, brands)


def reproduce_brands(repository: Repository, at: str, brands: Collection[str]) -> Reproduction:
    """Reproduce some brands of a commit, given by its id, with no engine that a release did not ship."""
    commit, crawl = Timeline(repository).locate(at)
    ids = {id for brand in brands for id in _ids_of(crawl, brand)}
    with closing(rescoring.EngineChoice(recorded=False)) as engines:
        return _Reproducer(repository, engines).with_its_sources(commit, crawl.commit, ids)


def _ids_of(crawl: Snapshot, brand: str) -> set[str]:
    return {brand, *(former for market in crawl.record.markets for former in market.about(brand).was)}


def _history(repository: Repository, tip: str, last: str) -> list[str]:
    """Every crawl, and every commit that a crawl took its evidence from, such as a merge or an undone revert."""
    found: dict[str, None] = {}
    for crawl in (*all_crawls(repository, tip), last):
        chain = []
        link: str | None = crawl
        while link and link not in found:
            chain.append(link)
            link = previous_crawl(repository, link)
        found |= dict.fromkeys(reversed(chain))
    return [*(id for id in found if id != last), last]


class _Reproducer:
    """Reproduces commits in turn. What two of them share is read and scored once."""

    def __init__(self, repository: Repository, engines: rescoring.EngineChoice) -> None:
        self._repository = repository
        self._engines = engines
        self._hashes = HashChecker()
        self._rescorer = rescoring.Rescorer(engines)
        self._snapshot = lru_cache(maxsize=3)(partial(Snapshot, repository))  # each holds a whole record
        self._method_problems: dict[str | None, list[Difference]] = {}

    def with_its_sources(self, commit: str, crawl_id: str, brands: Brands) -> Reproduction:
        """Reproduce a commit, and check each earlier crawl back to the one that fetched its oldest evidence.

        Otherwise one honest crawl on top would hide a forged one.
        """
        result = self.reproduce(commit, crawl_id, brands)
        if not result.ok:
            return result
        crawl = self._snapshot(crawl_id)
        with _reporting_damage(result, crawl):
            inherited = crawl.record.visits if brands is None else brands
            self._repository.prefetch(self._since_their_visits(crawl, inherited), partial(is_checked, brands=brands))
            while result.ok:
                inherited = self._inherited(crawl, inherited)
                parent = self._parent(crawl)
                if not inherited or not parent:
                    break
                crawl = parent
                earlier = self.reproduce(crawl.commit, crawl.commit, inherited, only_fetched=True)
                result.hashes.problems.update({id: found for id, found in earlier.hashes.problems.items() if found})
                # Another engine's results may differ in good faith, and this commit's own have been recomputed.
                result.differences += [d for d in earlier.differences if d.kind == "rule" or not earlier.engine_differs]
                if _SHALLOW in earlier.warnings:
                    result.warnings.append(_SHALLOW)
        return result

    def reproduce(self, commit: str, crawl_id: str, brands: Brands, *, only_fetched: bool = False) -> Reproduction:
        crawl = self._snapshot(crawl_id)
        self._repository.prefetch({commit, crawl_id}, partial(is_checked, brands=brands))
        self._repository.prefetch(self._repository.parents(crawl_id), partial(_is_compared, brands=brands))
        shown = crawl if commit == crawl_id else Snapshot(self._repository, commit)
        result = Reproduction(self._hashes.verify(shown, crawl, brands))
        if result.hashes.ok:
            with _reporting_damage(result, crawl):
                self._identify_engine(crawl, result)
                self._apply_rules(crawl, brands, result)
            with _reporting_damage(result, crawl):
                self._recompute(crawl, brands, only_fetched, result)
        result.differences = [replace(one, commit=crawl_id) for one in result.differences]
        return result

    def _identify_engine(self, crawl: Snapshot, result: Reproduction) -> None:
        result.release = self._engines.release_of(crawl)
        result.python = crawl.method.python
        result.engine_differs = not self._engines.runs_own_engine(crawl)

    def _apply_rules(self, crawl: Snapshot, brands: Brands, result: Reproduction) -> None:
        record = crawl.record
        parent = self._parent(crawl)
        found = result.differences
        if parent and self._is_restored(crawl, parent):
            found += check_restored(crawl, parent)
            return
        method = self._repository.folder_id(crawl.commit, "method")
        if method not in self._method_problems:
            self._method_problems[method] = list(check_method(crawl, self._engines.releases))
        found += self._method_problems[method]
        found += check_record(crawl)
        result.warnings += doubtful_times(record, parent.record if parent else None)
        if not parent and self._repository.is_shallow and record.sequence > 1:
            result.warnings.append(_SHALLOW)
        else:
            found += check_record_follows(crawl, parent)
            if parent:
                found += check_method_follows(crawl, parent)
            found += check_kept(crawl, parent, brands)
        for brand in _among(record.fetched, brands):
            if brand in record.visits:
                found += check_fetched(crawl, brand, parent)

    def _recompute(self, crawl: Snapshot, brands: Brands, only_fetched: bool, result: Reproduction) -> None:
        record = crawl.record
        same_engine = not result.engine_differs
        found = result.differences
        chosen = [brand for brand in _among(record.visits, brands) if not only_fetched or brand in record.fetched]
        rescored = self._rescorer.rescore(crawl, chosen, same_engine=same_engine)
        result.verdicts = sum(one.verdicts for one in rescored.values())
        found += [difference for one in rescored.values() for difference in one.differences]
        if any(brand in record.fetched for brand in chosen):
            found += self._rescorer.check_degraded(crawl, same_engine=same_engine)
            if same_engine:
                found += rescoring.check_not_degraded(crawl, rescored)
        if not only_fetched:
            found += rescoring.check_leaderboards(crawl, rescored, same_engine=same_engine)
            found += rescoring.check_stray_reports(crawl)

    def _since_their_visits(self, crawl: Snapshot, brands: Collection[str]) -> Iterator[str]:
        """The commits since the brands' oldest visit. Fetched together, their lists and tables arrive as deltas."""
        visits = crawl.record.visits
        oldest = min((visits[id].crawled_at for id in _among(visits, brands)), default=crawl.record.time)
        commits = [crawl.commit]
        while commits and (self._repository.author_time(commits[0]) or 0) >= moment(oldest).timestamp():
            yield commits[0]
            commits = self._repository.parents(commits[0])

    def _inherited(self, crawl: Snapshot, brands: Collection[str]) -> set[str]:
        """Those of the brands whose evidence is partly or wholly an earlier crawl's, by their ids in that crawl."""
        record = crawl.record
        parent = self._parent(crawl)
        if not parent:
            return set()
        fetched = () if self._is_restored(crawl, parent) else record.fetched
        renamed = renamed_brands(parent.record, record.markets)
        kept = (id for id in _among(record.visits, brands) if id not in fetched or crawl.manifest(id).held)
        return {renamed.get(id, id) for id in kept}

    def _is_restored(self, crawl: Snapshot, parent: Snapshot) -> bool:
        return self._repository.file_id(crawl.commit, RECORD) == self._repository.file_id(parent.commit, RECORD)

    def _parent(self, crawl: Snapshot) -> Snapshot | None:
        commit = previous_crawl(self._repository, crawl.commit)
        return self._snapshot(commit) if commit else None


def _is_compared(path: str, brands: Brands) -> bool:
    """Whether the rules read this file or folder of the crawl before. They read no body and no list of hashes."""
    is_body = path.startswith("evidence/") and path.count("/") > 1 and not path.endswith(f"/{MANIFEST}")
    return is_checked(path, brands) and not is_body and not path.endswith(SUMS)


def _among(ids: Collection[str], brands: Brands) -> list[str]:
    return list(ids) if brands is None else sorted(brand for brand in brands if brand in ids)


@contextmanager
def _reporting_damage(result: Reproduction, crawl: Snapshot) -> Iterator[None]:
    """Any field of a commit can hold anything. One that cannot be used fails that commit, and not the command."""
    try:
        yield
    except (CorruptEvidence, ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        log.debug("Reproducing %s raised.", crawl.commit, exc_info=True)
        said = str(error) if isinstance(error, CorruptEvidence) else f"{type(error).__name__}: {error}"
        damage = broken_rule(RECORD, "this commit's files", f"unusable ({said})", "files as Proofboard writes them")
        result.differences.append(replace(damage, commit=crawl.commit))
