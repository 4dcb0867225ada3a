"""Calls a function at a deadline. One thread serves the whole process, where threading.Timer takes one each."""

import heapq
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(order=True, slots=True)
class Timer:
    """A call that is due at a time on the monotonic clock."""

    due: float
    action: Callable[[], None] | None = field(compare=False)

    def cancel(self) -> None:
        self.action = None


_timers: list[Timer] = []
_changed = threading.Condition()
_thread: threading.Thread | None = None


def call_at(due: float, action: Callable[[], None]) -> Timer:
    """Call the action at a time on the monotonic clock. It must be quick, and must not raise."""
    global _thread
    timer = Timer(due, action)
    with _changed:
        if not _thread:
            thread = threading.Thread(target=_serve, name="timers", daemon=True)
            thread.start()
            _thread = thread
        heapq.heappush(_timers, timer)
        if _timers[0] is timer:
            _changed.notify()
    return timer


def _serve() -> None:
    while True:
        with _changed:
            while not _timers or _timers[0].due > time.monotonic():
                _changed.wait(_timers[0].due - time.monotonic() if _timers else None)
            action = heapq.heappop(_timers).action
        if action:
            action()
