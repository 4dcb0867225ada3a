"""Sending messages in batches, from a thread of their own, so that a receiver which hangs holds up nothing else."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue

Send = Callable[[list[object]], bool]
"""Takes all the messages that are waiting, and says whether the receiver is still there."""


class Outbox:
    """The messages for one receiver, in order."""

    def __init__(self, send: Send, *, heartbeat: float | None = None, pause: float = 0) -> None:
        """An empty batch goes after `heartbeat` idle seconds. A `pause` after each batch makes them fewer."""
        self._queue: SimpleQueue[object] = SimpleQueue()
        self._closed = False
        threading.Thread(target=self._serve, args=(send, heartbeat, pause), daemon=True).start()

    def put(self, message: object) -> None:
        self._queue.put(message)

    def put_numbered(self, number: int | None, message: object) -> None:
        """A question or its reply, with the number that pairs them."""
        self.put((number, message))

    def close(self) -> None:
        self._closed = True
        self._queue.put(None)

    def _serve(self, send: Send, heartbeat: float | None, pause: float) -> None:
        while True:
            try:
                batch = [self._queue.get(timeout=heartbeat)]
            except Empty:
                batch = []
            while not self._queue.empty():
                batch.append(self._queue.get())
            if self._closed or not send(batch):
                return
            if pause:
                time.sleep(pause)
