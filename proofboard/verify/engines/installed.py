"""Scoring stored evidence with the installed engine, on all cores when there is much of it."""

import os
import signal
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache, lru_cache, partial
from pathlib import Path

from proofboard.checks.scoring import assessment as scoring
from proofboard.evidence.records.crawl import CrawlRecord
from proofboard.evidence.store.repository import Repository
from proofboard.processes import spawn_context
from proofboard.reports.commits.snapshot import Snapshot

# A worker takes about as long to start as ten brands take to score.
BRANDS_PER_WORKER = 40
_MAX_WORKERS = 61  # Windows' limit for a pool
_QUEUED_PER_WORKER = 8

Reports = dict[str, bytes]
"""Files under reports/, by path."""


class InstalledEngine:
    """This release's engine. It runs nothing from the board."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def score(self, snapshot: Snapshot, records: Mapping[str, bytes]) -> Iterator[Reports]:
        workers = min(os.cpu_count() or 1, _MAX_WORKERS, len(records) // BRANDS_PER_WORKER)
        if workers < 2:
            yield from (_score(snapshot, record) for record in records.values())
            return
        if not self._pool:
            ignore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
            self._pool = ProcessPoolExecutor(workers, spawn_context(), ignore_ctrl_c)
        queued: deque[Future[Reports]] = deque()
        for record in records.values():
            queued.append(self._pool.submit(_score_in_worker, snapshot.repository.root, snapshot.commit, record))
            if len(queued) > workers * _QUEUED_PER_WORKER:
                yield queued.popleft().result()
        yield from (future.result() for future in queued)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _score(snapshot: Snapshot, stored_record: bytes) -> Reports:
    record = CrawlRecord.load(lambda path: stored_record)
    rubrics = {id: snapshot.rubric(id) for id in snapshot.method.rubrics}
    return dict(scoring.reports(record, rubrics, partial(scoring.assess_stored, snapshot.read, record, rubrics)))


def _score_in_worker(root: Path, commit: str, record: bytes) -> Reports:
    return _score(_snapshot(root, commit), record)


@lru_cache(maxsize=1)
def _snapshot(root: Path, commit: str) -> Snapshot:
    return Snapshot(_repository(root), commit)


_repository = cache(Repository)
