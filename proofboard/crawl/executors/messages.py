"""What a worker and the crawl say to each other besides the pace, and how it is sent."""

import threading
import time
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue

from proofboard.checks.core.rubric import Rubric
from proofboard.crawl.task import Outcome, Task
from proofboard.crawler.settings import Settings
from proofboard.evidence.records.errors import ProofboardError


@dataclass(frozen=True)
class Setup:
    """What all the tasks of a crawl share. It holds no token."""

    settings: Settings
    rubrics: Mapping[str, Rubric]
    memory: int
    log_level: int


@dataclass(frozen=True)
class GetSetup:
    """A worker's first message. The reply is the Setup."""


@dataclass(frozen=True)
class ReadPrevious:
    """Asks for a file of the last crawl, to revalidate or hold it. The reply is its bytes, or None."""

    path: str


@dataclass(frozen=True)
class Logged:
    """A line of a worker's log."""

    level: int
    text: str


@dataclass(frozen=True)
class Run:
    """Tells a local worker to run a task, and where to leave the result."""

    task: Task
    folder: Path


@dataclass(frozen=True)
class Ended:
    """Tells the crawl how a local worker's task of that rank ended."""

    rank: int
    result: Outcome | BaseException


def sendable(error: BaseException) -> BaseException:
    """An error that can cross to the crawl's process. One that is a bug of ours takes its traceback along."""
    if isinstance(error, ProofboardError | OSError | MemoryError):
        return error
    return RuntimeError("A worker failed:\n" + "".join(traceback.format_exception(error)))


class Outbox:
    """Sends the messages for one receiver in batches, from its own thread, so a receiver that hangs blocks nobody."""

    def __init__(self, send: Callable[[list[object]], bool], *, heartbeat: float | None = None, pause: float = 0):
        """`send` returns False once the receiver has gone. It gets an empty batch after `heartbeat` idle seconds."""
        self._send = send
        self._heartbeat = heartbeat
        self._pause = pause
        self._queue: SimpleQueue[object] = SimpleQueue()
        self._closed = False
        threading.Thread(target=self._serve, daemon=True).start()

    def put(self, number: int | None, message: object) -> None:
        """A question and its reply have the same number. Other messages have none."""
        self._queue.put((number, message))

    def close(self) -> None:
        self._closed = True
        self._queue.put(None)

    def _serve(self) -> None:
        while True:
            try:
                batch = [self._queue.get(timeout=self._heartbeat)]
            except Empty:
                batch = []
            while not self._queue.empty():
                batch.append(self._queue.get())
            if self._closed or not self._send(batch):
                return
            if self._pause:
                time.sleep(self._pause)
