"""Runs brands in parallel, starting each only when the crawl's budget, time and open files can hold it."""

import contextlib
import math
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

MAX_ACTIVE = 256
# Brands that only wait their turn at a shared host do not count as active, but each holds a thread and a socket.
MAX_STARTED = 512
_FILES_PER_BRAND = 3  # its socket, our handle on that socket, and a body
_OTHER_FILES = 64

T = TypeVar("T")
Start = Callable[[int], Future[tuple[int, T]]]
"""Starts a brand with a limit on requests. The future gives the number used, and a result."""


def admit(
    brands: Iterable[tuple[int, Start[T]]],
    per_brand: int,
    per_crawl: int,
    capacity: Callable[[], int],
    seconds_left: Callable[[], float] = lambda: math.inf,
) -> Iterator[T]:
    """Start brands in order, each given with the requests it needs, and yield results as they come.

    Those that the budget cannot hold do not start. When the time is over, those still running are left to the caller.
    """
    waiting = iter(brands)
    finished: queue.SimpleQueue[Future[tuple[int, T]]] = queue.SimpleQueue()
    running: dict[Future[tuple[int, T]], tuple[int, float]] = {}
    free = per_crawl
    typical_seconds = 0.0
    upcoming = next(waiting, None)
    while seconds_left() > 0 or not finished.empty():
        most = capacity()
        while upcoming and len(running) < most and seconds_left() > (typical_seconds if running else 0):
            need, start = upcoming
            # A brand gets less than its full allowance only as the last resort, and only if that should do.
            if free < (per_brand if running else min(per_brand, need)):
                break
            limit = min(per_brand, free)
            began = time.monotonic()
            future = start(limit)
            running[future] = limit, began
            future.add_done_callback(finished.put)
            free -= limit
            upcoming = next(waiting, None)
        if not running:
            return
        try:
            future = finished.get(timeout=0.2)
        except queue.Empty:
            continue
        used, result = future.result()
        limit, began = running.pop(future)
        free += limit - used
        typical_seconds += (time.monotonic() - began - typical_seconds) / 10
        yield result


def room(processes: int, most: int, queued: int) -> int:
    """How many brands may run at once, given the `most` for one process and how many wait for a shared host."""
    return min(processes * MAX_ACTIVE + queued, processes * most)


def max_started() -> int:
    """How many brands this process has open files for. It raises its own limit as far as it needs and may."""
    if sys.platform == "win32":
        return MAX_STARTED
    import resource

    wanted = MAX_STARTED * _FILES_PER_BRAND + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return MAX_STARTED
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return max((soft - _OTHER_FILES) // _FILES_PER_BRAND, 1)


def in_thread(work: Callable[..., T], *arguments: object) -> Future[T]:
    """Run a function on a daemon thread, so that a request which hangs cannot keep the process from ending."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
