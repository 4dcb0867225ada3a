"""What the brands of one process share: the pace, the shared hosts' robots.txt, and whether we are online."""

import itertools
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection

from proofboard.crawler import ip_addresses
from proofboard.crawler.exchange import Exchange, RequestFailed
from proofboard.crawler.pace import Pace, PaceOwner, Peer, with_witness
from proofboard.crawler.settings import Settings
from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.fetch import ErrorCause


class CrawlState:
    """One crawl's state in one process. With no `pace` to reach another process's, it owns the pace itself."""

    def __init__(self, settings: Settings, pace: Pace | None = None, stop: threading.Event | None = None) -> None:
        self.settings = settings
        self.user_agent = settings.user_agent
        self.pace = pace or PaceOwner(settings.delay)
        self.ranks = itertools.count()
        self.stop = stop or threading.Event()
        self.answered = False
        self.failures: set[str] = set()
        self.others_heard_from: tuple[Peer, ...] = ()
        self._heard_from: tuple[Peer, ...] = ()
        self._lock = threading.Lock()
        self._shared: dict[str, Exchange | RequestFailed] = {}
        self._sharing: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    @property
    def queued(self) -> int:
        """How many brands are waiting behind another brand for a shared host, if the pace is owned here."""
        return self.pace.queued if isinstance(self.pace, PaceOwner) else 0

    def once(self, url: str, ask: Callable[[], Exchange]) -> Exchange:
        """Ask for a URL once, and give every brand that answer or that failure."""
        with self._lock:
            lock = self._sharing[url]
        with lock:
            if url not in self._shared:
                try:
                    self._shared[url] = ask()
                except RequestFailed as failed:
                    self._shared[url] = failed
        result = self._shared[url]
        if isinstance(result, RequestFailed):
            raise RequestFailed(result.failure.cause, result.failure.detail)
        return result

    def require_an_answer(self, consequence: str) -> None:
        if not self.answered:
            raise CannotRun(no_answer(self.failures, consequence))

    def heard_from(self, peer: Peer) -> None:
        self.answered = True
        self._heard_from = with_witness(self._heard_from, peer)

    def went_offline(self) -> bool:
        """Whether the servers that answered us most recently have all become unreachable.

        An outage of ours can look like "no such domain" or "connection refused". This opens a connection and sends
        nothing, so it costs no site a request.
        """
        witnesses = self._heard_from or self.others_heard_from
        for address, port in reversed(witnesses):
            try:
                ip_addresses.connect([address], port, time.monotonic() + min(self.settings.timeout, 5)).close()
            except RequestFailed:
                continue
            return False
        return bool(witnesses)


def no_answer(failures: Collection[str], consequence: str) -> str:
    """The message for a crawl in which every request failed."""
    seen = ", ".join(sorted(failures)).replace("_", " ")
    advice = "Check the network, the addresses and any routes, then run again."
    if ErrorCause.ADDRESS_REFUSED in failures:
        advice = "To reach private addresses, set network.allow_private in proofboard.yml, or use a route."
    return (
        f"No server gave an HTTP answer ({seen}), so an outage of theirs cannot be told from ours. "
        f"{consequence} {advice}"
    )
