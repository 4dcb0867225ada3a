"""Runs tasks on a Dask cluster. Dask schedules them, shows them on its dashboard, and runs again those that it loses.

The pace stays with this process. Workers ask for turns through Dask's events, and are answered through `Client.run`.
"""

import contextlib
import logging
import pickle
import threading
import time
import uuid
from concurrent.futures import CancelledError, Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Client, KilledWorker

from proofboard.crawl.executors import cluster_worker
from proofboard.crawl.executors.coordinator import Coordinator
from proofboard.crawl.executors.messages import Outbox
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
_Batch = tuple[str, str, bytes | None]
"""A worker's address, its session's id, and its pickled messages, or None if that session is found to have ended."""


class Cluster:
    """One crawl's use of a cluster."""

    def __init__(self, address: str, plan: Plan, spool: Spool) -> None:
        self._address = address
        self._spool = spool
        self._crawl = f"proofboard-{uuid.uuid4().hex}"
        self._coordinator = Coordinator(plan, MEMORY)
        self._inbox: SimpleQueue[_Batch] = SimpleQueue()
        self._sessions: dict[str, tuple[str, Outbox]] = {}
        """The worker's address and the outbox of each session that has written to us."""
        self._dropped: set[str] = set()
        self._workers = 1
        self._failure: BaseException | None = None
        self._closed = threading.Event()
        self._client = _connect(address)
        try:
            self._wait_for_workers(max(plan.settings.delay, PUBLIC_DELAY))
        except BaseException:
            self._client.close()
            raise
        self._client.subscribe_topic(self._crawl, lambda event: self._inbox.put(event[1]))
        threading.Thread(target=self._serve, daemon=True).start()

    def capacity(self) -> int:
        if self._failure:
            raise self._failure
        return pool.room(self._workers, pool.MAX_STARTED, self._coordinator.pace.queued)

    def submit(self, task: Task) -> Future[Outcome | None]:
        future: Future[Outcome | None] = Future()

        def download(remote: Any) -> None:
            try:
                future.set_result(self._download(task, remote))
            except BaseException as error:
                future.set_exception(error)

        arguments = (cluster_worker.fetch, self._crawl, cluster_worker.engine(), pickle.dumps(task))
        try:
            remote = self._client.submit(*arguments, key=f"fetch-{task.rank}-{task.brand.id}-{self._crawl}")
        except Exception as error:  # Dask raises several kinds once its scheduler has gone
            raise self._lost() from error
        # Dask has one thread for callbacks, and a download waits if its result was lost with a worker.
        remote.add_done_callback(partial(pool.in_thread, download))
        return future

    def close(self) -> None:
        self._closed.set()
        for _, outbox in list(self._sessions.values()):
            outbox.close()
        with contextlib.suppress(Exception):
            if not self._failure:
                self._client.run(cluster_worker.end, self._crawl, on_error="ignore", callback_timeout=2)
        with contextlib.suppress(Exception):
            self._client.close(timeout=2)

    def _wait_for_workers(self, delay: float) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        except TimeoutError as error:
            raise self._workerless() from error
        if any(self._client.run(cluster_worker.is_crawling, on_error="ignore").values()):
            time.sleep(LEASE_SECONDS + delay)  # the tasks of a crawl that was killed may still hold turns

    def _serve(self) -> None:
        """One thread answers the workers and drops the dead ones, so no turn goes to one that is known to be gone."""
        try:
            had_workers = time.monotonic()
            while not self._closed.is_set():
                if self._count_workers():
                    had_workers = time.monotonic()
                elif time.monotonic() - had_workers > WORKERLESS_SECONDS:
                    raise self._workerless()
                next_count = time.monotonic() + _POLL_SECONDS
                while time.monotonic() < next_count:
                    with contextlib.suppress(Empty):
                        self._handle(*self._inbox.get(timeout=_POLL_SECONDS))
        except Exception as error:
            self._failure = error

    def _count_workers(self) -> int:
        try:
            alive = self._client.nthreads(callback_timeout=WORKERLESS_SECONDS)
        except Exception as error:
            raise self._lost() from error
        for session, (address, _) in list(self._sessions.items()):
            if address not in alive:
                self._drop(session)
        self._workers = max(len(alive), 1)
        return len(alive)

    def _handle(self, address: str, session: str, pickled: bytes | None) -> None:
        if session in self._dropped:
            return
        if pickled is None:
            self._drop(session)
            return
        if session not in self._sessions:
            send = partial(self._deliver, address, session)
            self._sessions[session] = address, Outbox(send, heartbeat=_POLL_SECONDS, pause=cluster_worker.BATCH_SECONDS)
        _, outbox = self._sessions[session]
        for number, message in pickle.loads(pickled):
            self._coordinator.handle(session, message, partial(outbox.put, number))

    def _deliver(self, address: str, session: str, replies: list[object]) -> bool:
        arguments = (cluster_worker.deliver, self._crawl, session, pickle.dumps(replies))
        while session not in self._dropped and not self._closed.is_set():
            try:
                if self._client.run(*arguments, workers=[address])[address]:
                    return True
                self._inbox.put((address, session, None))
                break
            except Exception:  # either this passes, or `_serve` finds that the worker or the scheduler has gone
                self._closed.wait(_POLL_SECONDS)
        return False

    def _drop(self, session: str) -> None:
        self._dropped.add(session)
        _, outbox = self._sessions.pop(session)
        outbox.close()
        self._coordinator.pace.drop(session)

    def _download(self, task: Task, remote: Any) -> Outcome | None:
        try:
            result: cluster_worker.Result | BaseException = remote.result()
        except KilledWorker:
            return None
        except (CancelledError, OSError) as error:
            raise self._lost() from error
        except Exception as error:
            raise CannotRun(
                f"The cluster at {self._address} could not run a task ({error}). Install the same Proofboard on the "
                "scheduler and on every worker."
            ) from error
        finally:
            remote.release()
        if isinstance(result, BaseException):
            raise result
        if self._closed.is_set():  # another crawl may have the spool by now
            return None
        outcome, files = result
        folder = self._spool.folder(task.brand.id)
        folder.clear()
        folder.finish(files, task.fingerprint)
        return outcome

    def _lost(self) -> CannotRun:
        return CannotRun(
            f"The connection to the Dask scheduler at {self._address} was lost. "
            "Run again when it is back: the finished brands are kept."
        )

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
