"""What runs on a Dask worker. It needs no file of the board, and no connection but Dask's own."""

import logging
import pickle
import tempfile
import threading
import time
import uuid
from functools import cache
from importlib import metadata
from pathlib import Path

from distributed import Worker, get_worker, secede

from proofboard.checks.method.files import installed_engine
from proofboard.crawl.executors.messages import Outbox, sendable
from proofboard.crawl.executors.session import Session
from proofboard.crawl.task import Outcome, ResultFolder, Task
from proofboard.crawler import pool, timers
from proofboard.evidence.records.errors import CannotRun

SILENCE_SECONDS = 60
"""After this long with no word from a crawl, its tasks stop."""
BATCH_SECONDS = 0.05
"""The least time between two batches of messages. A batch costs Dask about as much as a single message."""
Result = tuple[Outcome, dict[str, bytes]]


class _ClusterSession(Session):
    """Messages go out as Dask events on the crawl's topic, and replies come in through `deliver`."""

    def __init__(self, worker: Worker, crawl: str) -> None:
        self.id = uuid.uuid4().hex
        self.slots = threading.Semaphore(pool.max_started())
        self.heard_at = time.monotonic()

        def send(batch: list[object]) -> bool:
            worker.log_event(crawl, [worker.address, self.id, pickle.dumps(batch)])
            return True

        self._outbox = Outbox(send, pause=BATCH_SECONDS)
        super().__init__(self._outbox.put)

    def close(self) -> None:
        super().close()
        self._outbox.close()


_sessions: dict[tuple[str, str], _ClusterSession] = {}
_lock = threading.Lock()


@cache
def engine() -> str:
    """What must be the same on every worker, for all to fetch and score alike."""
    return f"Proofboard {metadata.version('proofboard')} with engine {installed_engine()[:12]}"


def is_crawling() -> bool:
    """Whether tasks of an earlier crawl may still be running here."""
    return bool(_sessions)


def fetch(crawl: str, crawls_engine: str, pickled_task: bytes) -> Result | BaseException:
    """Dask's task. An error is returned, since Dask would log a failed task's arguments, and with them its tokens."""
    worker = get_worker()
    if engine() != crawls_engine:
        return CannotRun(
            f"The worker {worker.address} has {engine()}, and this crawl has {crawls_engine}. Install the same "
            "Proofboard, under the same minor version of Python, on every machine, and restart the workers."
        )
    try:
        task: Task = pickle.loads(pickled_task)
        session = _session(worker, crawl)
        with session.slots, tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
            secede()  # a brand mostly waits, so it must not keep one of the worker's few threads
            folder = ResultFolder(Path(scratch) / "result", task.brand.id)
            return session.run(task, folder.path), folder.files()
    except BaseException as error:
        return sendable(error)


def deliver(crawl: str, session_id: str, pickled_replies: bytes, dask_worker: Worker) -> bool:
    """Says whether the session is still here. A worker that was restarted may have the same address."""
    session = _sessions.get((dask_worker.address, crawl))
    if not session or session.id != session_id:
        return False
    session.heard_at = time.monotonic()
    for reply in pickle.loads(pickled_replies):
        session.deliver(*reply)
    return True


def end(crawl: str, dask_worker: Worker) -> None:
    """Stop the crawl's tasks on this worker."""
    with _lock:
        session = _sessions.pop((dask_worker.address, crawl), None)
        _pause_profiler(dask_worker)
    if session:
        session.close()


def _pause_profiler(worker: Worker) -> None:
    """While a crawl runs here. Dask samples every task's stack 100 times a second, and a crawl has hundreds."""
    if sampler := worker.periodic_callbacks.get("profile"):
        worker.loop.add_callback(sampler.stop)
        if all(address != worker.address for address, _ in _sessions):
            worker.loop.add_callback(sampler.start)


def _is_no_delivery(record: logging.LogRecord) -> bool:
    """Dask would log each one."""
    return record.args != (deliver.__name__,)


def _session(worker: Worker, crawl: str) -> _ClusterSession:
    with _lock:
        session = _sessions.get((worker.address, crawl))
        if not session:
            session = _sessions[worker.address, crawl] = _ClusterSession(worker, crawl)
            _end_after_silence(worker, crawl, session)
            logging.getLogger("distributed.worker").addFilter(_is_no_delivery)
            _pause_profiler(worker)
        return session


def _end_after_silence(worker: Worker, crawl: str, session: _ClusterSession) -> None:
    def check() -> None:
        if time.monotonic() - session.heard_at >= SILENCE_SECONDS:
            end(crawl, worker)
        else:
            _end_after_silence(worker, crawl, session)

    timers.call_at(session.heard_at + SILENCE_SECONDS, check)
