"""A local worker process. It reads tasks and replies from stdin, writes to stdout, and ends when stdin does."""

import gc
import os
import pickle
import sys
import threading
from concurrent.futures import Future
from functools import partial

from proofboard.crawl.executors.allocator import limit_allocator
from proofboard.crawl.executors.messages import Ended, Run, sendable
from proofboard.crawl.executors.session import Session
from proofboard.crawl.task import Outcome
from proofboard.crawler.pool import in_thread


def main() -> None:
    gc.freeze()
    limit_allocator()
    lock = threading.Lock()
    out = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that no library's output can garble a message

    def send(number: int | None, message: object) -> None:
        data = pickle.dumps((number, message))
        try:
            with lock:
                out.write(data)
                out.flush()
        except OSError:
            os._exit(0)

    def report(rank: int, ended: Future[Outcome]) -> None:
        error = ended.exception()
        send(None, Ended(rank, sendable(error) if error else ended.result()))

    session = Session(send)
    while True:
        try:
            number, message = pickle.load(sys.stdin.buffer)
        except (EOFError, OSError, pickle.UnpicklingError):
            os._exit(0)  # the crawl is over or dead, and no request may outlive it
        if not isinstance(message, Run):
            session.deliver(number, message)
            continue
        try:
            in_thread(session.run, message.task, message.folder).add_done_callback(partial(report, message.task.rank))
        except RuntimeError as error:
            send(None, Ended(message.task.rank, error))


if __name__ == "__main__":
    main()
