"""Runs tasks on a Dask cluster. Dask schedules them, shows them on its dashboard, and runs again those that it loses.

The pace stays with this process. Workers ask for turns through Dask's events, and are answered through `Client.run`.
"""

import contextlib
import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from queue import SimpleQueue
from typing import Any

from distributed import Client, KilledWorker

from proofboard.crawl.executors import cluster_worker
from proofboard.crawl.executors.coordinator import Coordinator
from proofboard.crawl.executors.outbox import Outbox
from proofboard.crawl.plan import Plan
from proofboard.crawl.resources import MEMORY
from proofboard.crawl.spool import Spool
from proofboard.crawl.task import Outcome, Task
from proofboard.crawler import pool
from proofboard.crawler.pace import LEASE_SECONDS
from proofboard.crawler.settings import PUBLIC_DELAY
from proofboard.evidence.records.errors import BadInput, CannotRun

CONNECT_SECONDS = 15
WORKERLESS_SECONDS = 60
_POLL_SECONDS = 1
_DOWNLOADS = 4
_KEPT = "Run again when it is back: the finished brands are kept."


class Cluster:
    """One crawl's use of a cluster."""

    def __init__(self, address: str, plan: Plan, spool: Spool) -> None:
        self._address, self._spool = address, spool
        self._delay = max(plan.settings.delay, PUBLIC_DELAY)
        self._crawl = f"proofboard-{uuid.uuid4().hex}"
        self._engine = cluster_worker.engine()
        self._coordinator = Coordinator(plan, MEMORY)
        self._running: dict[int, Any] = {}  # Dask cancels a task whose future is dropped
        self._sessions: dict[str, tuple[str, Outbox] | None] = {}  # None once its worker has gone
        self._failure: BaseException | None = None
        self._closed = threading.Event()
        self._client = _connect(address)
        try:
            self._workers = self._checked_workers()
        except BaseException:
            self._client.close()
            raise
        # One thread handles all messages, in order, so that no turn is given to a worker that is known to be gone.
        self._inbox = self._serve_queue(1)
        self._downloads = self._serve_queue(_DOWNLOADS)
        self._client.subscribe_topic(self._crawl, lambda event: self._inbox.put(partial(self._handle, *event[1])))
        threading.Thread(target=self._watch, daemon=True).start()

    def capacity(self) -> int:
        if self._failure:
            raise self._failure
        return pool.room(max(self._workers, 1), pool.MAX_STARTED, self._coordinator.pace.queued)

    def submit(self, task: Task) -> Future[Outcome | None]:
        future: Future[Outcome | None] = Future()
        key = f"fetch-{task.rank}-{task.brand.id}-{self._crawl}"
        try:
            remote = self._client.submit(cluster_worker.fetch, self._crawl, self._engine, pickle.dumps(task), key=key)
        except Exception as error:  # Dask raises several kinds once its scheduler has gone
            raise self._lost() from error
        self._running[task.rank] = remote
        remote.add_done_callback(lambda _: self._downloads.put(partial(self._download, task, future)))
        return future

    def close(self) -> None:
        self._closed.set()
        for _, outbox in filter(None, list(self._sessions.values())):
            outbox.close()
        for queue in (self._inbox, *[self._downloads] * _DOWNLOADS):
            queue.put(None)
        with contextlib.suppress(Exception):
            if not self._failure:
                self._client.run(cluster_worker.end, self._crawl, on_error="ignore", callback_timeout=2)
        with contextlib.suppress(Exception):
            self._client.close(timeout=2)

    def _checked_workers(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        except TimeoutError as error:
            raise self._workerless() from error
        found = self._client.run(cluster_worker.describe, on_error="return")
        for address, answer in found.items():
            if isinstance(answer, OSError):  # it has just died
                continue
            engine = f"no Proofboard that can crawl ({answer})" if isinstance(answer, Exception) else answer[0]
            if engine != self._engine:
                raise cluster_worker.other_engine(address, engine, self._engine)
        if any(answer[1] for answer in found.values() if isinstance(answer, tuple)):
            # The tasks of a crawl that was killed may still hold turns.
            time.sleep(LEASE_SECONDS + self._delay)
        return len(found)

    def _serve_queue(self, threads: int) -> SimpleQueue[Callable[[], None] | None]:
        queue: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

        def serve() -> None:
            try:
                for work in iter(queue.get, None):
                    work()
            except Exception as error:
                self._failure = self._failure or error

        for _ in range(threads):
            threading.Thread(target=serve, daemon=True).start()
        return queue

    def _handle(self, address: str, session: str, pickled: bytes) -> None:
        if session not in self._sessions:
            send = partial(self._deliver, address, session)
            self._sessions[session] = address, Outbox(send, heartbeat=_POLL_SECONDS, pause=cluster_worker.BATCH_SECONDS)
        if known := self._sessions[session]:
            for number, message in pickle.loads(pickled):
                self._coordinator.handle(session, message, partial(known[1].put_numbered, number))

    def _deliver(self, address: str, session: str, replies: list[object]) -> bool:
        arguments = (cluster_worker.deliver, self._crawl, session, pickle.dumps(replies))
        while self._sessions.get(session, True) and not self._closed.is_set():
            try:
                if self._client.run(*arguments, workers=[address])[address]:
                    return True
                self._inbox.put(partial(self._drop, session))
                break
            except Exception:  # either this passes, or `_watch` finds that the worker or the scheduler has gone
                self._closed.wait(_POLL_SECONDS)
        return False

    def _drop(self, session: str) -> None:
        if known := self._sessions[session]:
            self._sessions[session] = None
            known[1].close()
            self._coordinator.pace.drop(session)

    def _watch(self) -> None:
        had_workers = time.monotonic()
        while not self._closed.wait(_POLL_SECONDS) and not self._failure:
            sessions = self._sessions.copy()
            try:
                alive = self._client.nthreads(callback_timeout=WORKERLESS_SECONDS)
            except Exception:
                self._failure = self._lost()
                return
            for session, known in sessions.items():
                if known and known[0] not in alive:
                    self._inbox.put(partial(self._drop, session))
            self._workers = len(alive)
            if alive:
                had_workers = time.monotonic()
            elif time.monotonic() - had_workers > WORKERLESS_SECONDS:
                self._failure = self._workerless()

    def _download(self, task: Task, future: Future[Outcome | None]) -> None:
        try:
            result = self._running[task.rank].result()
        except KilledWorker:
            result = None
        except (CancelledError, OSError) as error:
            raise self._lost() from error
        except Exception as error:
            raise CannotRun(
                f"The cluster at {self._address} could not run a task ({error}). Install the same Proofboard on the "
                "scheduler and on every worker."
            ) from error
        if isinstance(result, BaseException):
            future.set_exception(result)
        elif result and not self._closed.is_set():
            (folder := self._spool.folder(task.brand.id)).clear()
            folder.finish(result[1], task.fingerprint)
            future.set_result(result[0])
        else:
            future.set_result(None)
        self._running.pop(task.rank).release()

    def _lost(self) -> CannotRun:
        return CannotRun(f"The connection to the Dask scheduler at {self._address} was lost. {_KEPT}")

    def _workerless(self) -> CannotRun:
        return CannotRun(
            f"The cluster at {self._address} has had no workers for {WORKERLESS_SECONDS} s. Start one with "
            f"`dask worker {self._address}`, and run again: any finished brands are kept."
        )


def _connect(address: str) -> Any:
    if not logging.getLogger("proofboard").isEnabledFor(logging.DEBUG):
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its tracebacks repeat our own messages
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="proofboard")
    except (ValueError, TypeError) as error:
        raise BadInput(f"--cluster: {address!r} is not usable ({error}). Write it as tcp://10.0.0.1:8786.") from error
    except OSError as error:
        raise CannotRun(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or check the address."
        ) from error
