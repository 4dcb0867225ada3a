"""What the brands of one crawl share: the pace, the shared hosts' robots.txt, and whether we are online."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable

from proofboard.crawler import addresses
from proofboard.crawler.exchange import Exchange, Failed
from proofboard.crawler.pace import Gate
from proofboard.crawler.settings import Settings
from proofboard.evidence import urls
from proofboard.evidence.errors import CannotRun
from proofboard.evidence.fetch import Cause

Peer = tuple[str, int]
_WITNESSES = 3


class Network:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.user_agent = settings.user_agent
        self.stop = threading.Event()
        self.spent_hosts: set[str] = set()
        self.failures: set[str] = set()
        self._lock = threading.Lock()
        self._gates: dict[str, Gate] = {}
        self._answered: dict[Peer, None] = {}
        self._shared: dict[str, Exchange | Failed] = {}
        self._sharing: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def gate(self, url: str) -> Gate:
        with self._lock:
            name = urls.domain(url)
            if name not in self._gates:
                self._gates[name] = Gate(self.stop)
                self._gates[name].slow_to(self.settings.delay)
            return self._gates[name]

    @property
    def queued(self) -> int:
        """How many brands are waiting behind another brand for a shared host."""
        with self._lock:
            return sum(gate.waiting for gate in self._gates.values())

    def once(self, url: str, ask: Callable[[], Exchange]) -> Exchange:
        """One answer for all brands."""
        with self._lock:
            lock = self._sharing[url]
        with lock:
            if url not in self._shared:
                try:
                    self._shared[url] = ask()
                except Failed as failed:
                    self._shared[url] = failed
        result = self._shared[url]
        if isinstance(result, Failed):
            raise Failed(result.failure.cause, result.failure.detail)
        return result

    def require_an_answer(self, consequence: str) -> None:
        if self._answered:
            return
        seen = ", ".join(sorted(self.failures)).replace("_", " ")
        mend = "Check the network, the addresses and any routes, then run again."
        if Cause.ADDRESS_REFUSED in self.failures:
            mend = "To reach private addresses, set network.allow_private in proofboard.yml, or use a route."
        raise CannotRun(
            f"No server gave an HTTP answer ({seen}), so an outage of theirs cannot be told from ours. "
            f"{consequence} {mend}"
        )

    def heard_from(self, peer: Peer) -> None:
        with self._lock:
            self._answered.pop(peer, None)
            self._answered[peer] = None

    def went_offline(self) -> bool:
        """Whether the servers that answered us most recently have all become unreachable.

        An outage of ours can look like "no such domain" or "connection refused". This opens a connection and sends
        nothing, so it costs no site a request.
        """
        with self._lock:
            witnesses = list(self._answered)[-_WITNESSES:]
        for address, port in reversed(witnesses):
            try:
                addresses.connect([address], port, time.monotonic() + min(self.settings.timeout, 5)).close()
            except Failed:
                continue
            return False
        return bool(witnesses)
