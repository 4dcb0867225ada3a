"""Runs tasks in worker processes on this machine.

A brand mostly waits for its pace, so each worker runs hundreds at once on threads. That is why this is no
ProcessPoolExecutor, which runs one task in each process, and fails every task when one process dies.
"""

import contextlib
import pickle
import subprocess
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial

from proofboard.crawl.executors.coordinator import Coordinator
from proofboard.crawl.executors.messages import Ended, Outbox, Run
from proofboard.crawl.plan import Plan
from proofboard.crawl.resources import MEMORY
from proofboard.crawl.spool import Spool
from proofboard.crawl.task import Outcome, Task
from proofboard.crawler import pool
from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.services import SERVICES
from proofboard.processes import python_command, python_environment

MAX_TRIES = 4  # as on Dask


@dataclass
class _Assignment:
    run: Run
    future: Future[Outcome | None] = field(default_factory=Future)
    tries: int = 0


class _Worker:
    def __init__(self) -> None:
        tokens = {service.token_variable for service in SERVICES.values()}
        environment = {name: value for name, value in python_environment().items() if name not in tokens}
        self.process = subprocess.Popen(
            python_command("proofboard.crawl.executors.process_worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            # Ctrl-C is for the crawl, which then ends its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.name = str(self.process.pid)
        self.assignments: dict[int, _Assignment] = {}
        self.outbox = Outbox(self._write)

    def end(self) -> None:
        self.outbox.close()
        self.process.kill()
        self.process.wait()

    def _write(self, batch: list[object]) -> bool:
        assert self.process.stdin
        try:
            self.process.stdin.write(b"".join(map(pickle.dumps, batch)))
            self.process.stdin.flush()
        except (OSError, ValueError):
            return False
        return True


class Processes:
    """A worker that dies is replaced, and its unfinished tasks run again."""

    def __init__(self, plan: Plan, spool: Spool, count: int) -> None:
        self._spool = spool
        self._count = count
        self._coordinator = Coordinator(plan, MEMORY // count)
        self._most = pool.max_started()  # the workers inherit the limit on open files
        self._lock = threading.Lock()
        self._workers: list[_Worker] = []
        self._deaths_in_a_row = 0
        self._closed = False

    def capacity(self) -> int:
        return pool.room(self._count, self._most, self._coordinator.pace.queued)

    def submit(self, task: Task) -> Future[Outcome | None]:
        folder = self._spool.folder(task.brand.id)
        folder.clear()
        assignment = _Assignment(Run(task, folder.path))
        self._assign(assignment)
        return assignment.future

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.end()

    def _assign(self, assignment: _Assignment) -> None:
        with self._lock:
            if self._closed:
                return
            if len(self._workers) < self._count:
                self._workers.append(_Worker())
                threading.Thread(target=self._serve, args=(self._workers[-1],), daemon=True).start()
            worker = min(self._workers, key=lambda worker: len(worker.assignments))
            assignment.tries += 1
            worker.assignments[assignment.run.task.rank] = assignment
            worker.outbox.put(None, assignment.run)

    def _serve(self, worker: _Worker) -> None:
        """Answers a worker until it ends, and then finds another for its tasks."""
        failure = None
        try:
            self._listen(worker)
        except Exception as error:
            failure = error
        with self._lock:
            worker.end()
            self._workers.remove(worker)
            self._deaths_in_a_row += 1
        for pipe in filter(None, (worker.process.stdin, worker.process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
        self._coordinator.pace.drop(worker.name)
        for assignment in worker.assignments.values():
            try:
                self._retry(assignment, worker, failure)
            except Exception as error:
                assignment.future.set_exception(error)

    def _listen(self, worker: _Worker) -> None:
        assert worker.process.stdout
        while True:
            try:
                number, message = pickle.load(worker.process.stdout)
            except (EOFError, pickle.UnpicklingError):
                return
            if not isinstance(message, Ended):
                self._coordinator.handle(worker.name, message, partial(worker.outbox.put, number))
                continue
            with self._lock:
                future = worker.assignments.pop(message.rank).future
                self._deaths_in_a_row = 0
            if isinstance(message.result, BaseException):
                future.set_exception(message.result)
            else:
                future.set_result(message.result)

    def _retry(self, assignment: _Assignment, dead: _Worker, failure: Exception | None) -> None:
        task = assignment.run.task
        if failure:
            raise failure
        if self._deaths_in_a_row >= MAX_TRIES * self._count:
            raise CannotRun(
                f"The worker processes keep dying (exit status {dead.process.returncode}), perhaps for lack of memory. "
                "Run again with --workers 1: the finished brands are kept."
            )
        folder = self._spool.folder(task.brand.id)
        if folder.fingerprint == task.fingerprint:  # it died between finishing and saying so
            assignment.future.set_result(Outcome.of(folder.manifest(), folder.assessment()))
        elif assignment.tries < MAX_TRIES:
            self._assign(assignment)
        else:
            assignment.future.set_result(None)
