"""What every executor does, which one a crawl gets, and the one that needs no other process."""

import os
from concurrent.futures import Future
from importlib.util import find_spec
from typing import Protocol

from proofboard.crawl.executors.allocator import limit_allocator
from proofboard.crawl.executors.processes import Processes
from proofboard.crawl.plan import Plan
from proofboard.crawl.spool import Spool
from proofboard.crawl.task import Outcome, Task, TaskRunner
from proofboard.crawler import pool
from proofboard.crawler.state import CrawlState
from proofboard.evidence.records.errors import CannotRun

# A worker takes about as long to start as five brands take to score, and some 50 MB.
BRANDS_PER_WORKER = 20
MAX_DEFAULT_WORKERS = 8


class Executor(Protocol):
    """Runs tasks, and leaves their results in the spool."""

    def capacity(self) -> int:
        """How many tasks may run at once, for now. It is asked often, and raises if the executor has broken down."""

    def submit(self, task: Task) -> Future[Outcome | None]:
        """The future gives None if the task's workers kept dying."""

    def close(self) -> None:
        """Stop the tasks that are still running."""


class InProcess:
    """Runs each task on a thread of this process."""

    def __init__(self, plan: Plan, spool: Spool) -> None:
        limit_allocator()
        self._spool = spool
        self._state = CrawlState(plan.settings)
        self._runner = TaskRunner(self._state, plan.config.rubrics, plan.read_previous)
        self._most = pool.max_started()

    def capacity(self) -> int:
        return pool.room(1, self._most, self._state.queued)

    def submit(self, task: Task) -> Future[Outcome | None]:
        return pool.in_thread(self._runner.run, task, self._spool.folder(task.brand.id).path)

    def close(self) -> None:
        self._state.stop.set()


def start_executor(plan: Plan, spool: Spool, brands: int) -> Executor:
    """The executor that the options name, or else the best for this many brands."""
    if plan.options.cluster:
        if not find_spec("distributed"):
            raise CannotRun("--cluster needs Dask. Install Proofboard with its `cluster` extra: 'proofboard[cluster]'.")
        from proofboard.crawl.executors.cluster import Cluster

        return Cluster(plan.options.cluster, plan, spool)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = min(plan.options.workers or min(cores, MAX_DEFAULT_WORKERS, brands // BRANDS_PER_WORKER), brands)
    return Processes(plan, spool, workers) if workers > 1 else InProcess(plan, spool)
