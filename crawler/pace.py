"""The one owner of every pace and rate limit in a crawl, however many workers fetch.

A brand asks for an operator's turn, sends its request, and reports back. The messages are plain data, and hold
durations and never times, so they mean the same on any machine. A message that is delayed only slows the pace.
"""

import heapq
import itertools
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from queue import SimpleQueue
from typing import Protocol

from publicsuffixlist import PublicSuffixList

from proofboard.crawler.settings import MAX_WAIT
from proofboard.evidence.records import services, urls

Peer = tuple[str, int]
WITNESSES = 3
LEASE_SECONDS = 3.0
"""How long a worker may keep a turn that no other brand has asked for. It saves most messages."""
_API_HOSTS = frozenset(map(urls.host, services.APIS))
_NEVER = float("-inf")


@dataclass(frozen=True, slots=True)
class Ask:
    """A brand's request for a turn to send to a host."""

    rank: int
    """The brand's place in the crawl. The earliest goes first, so that brands finish steadily."""
    host: str
    crawl_delay: float = 0.0


@dataclass(frozen=True, slots=True)
class Grant:
    """The operator's turn. Nobody else sends until it is reported back."""

    id: int
    wait: float
    delay: float
    keep: float
    """For how many seconds it may be used for more requests to that host, `delay` apart."""
    witnesses: tuple[Peer, ...]
    """The servers that last answered any worker."""


@dataclass(frozen=True, slots=True)
class Later:
    """The host is slower than its operator, so the turn is left to others: ask again after this long."""

    wait: float


@dataclass(frozen=True, slots=True)
class Closed:
    """A rate limit has closed the host for this crawl."""


@dataclass(slots=True)
class Report:
    """The message that gives a turn back, with what was learned during it."""

    id: int
    since_sent: float | None = None
    """How long ago the last request went out, if one did."""
    delay: float = 0.0
    """The shortest delay that the operator's address permits."""
    retry_after: float | None = None
    """Set when the host told us to wait."""
    is_limited: bool = False
    """Whether it did so with a rate limit, and not because it is unavailable."""
    peer: Peer | None = None


Reply = Grant | Later | Closed


class Pace(Protocol):
    """How a process that fetches reaches the `PaceOwner`."""

    def ask(self, ask: Ask) -> Reply: ...

    def report(self, report: Report) -> None: ...


@dataclass(slots=True)
class _Host:
    crawl_delay: float = 0.0
    last_sent: float = _NEVER
    not_before: float = _NEVER
    was_limited: bool = False
    closed: bool = False


@dataclass(order=True, slots=True)
class _Waiter:
    rank: int
    id: int
    host: str = field(compare=False)
    worker: str | None = field(compare=False)
    reply: Callable[[Reply], None] = field(compare=False)


@dataclass(slots=True)
class _Operator:
    delay: float
    first_rank: int
    shared: bool = False
    taken: bool = False
    last_sent: float = _NEVER
    queue: list[_Waiter] = field(default_factory=list)


def with_margin(delay: float) -> float:
    """A little over the delay, so that jitter on the way cannot make the server see less."""
    return delay + min(delay / 20, 0.01)


def with_witness(witnesses: tuple[Peer, ...], peer: Peer) -> tuple[Peer, ...]:
    """The servers that answered last, once `peer` has answered too."""
    others = [other for other in witnesses if other != peer]
    return (*others, peer)[-WITNESSES:]


class PaceOwner:
    """Hands out each operator's turn to one brand at a time. It never sleeps: the brand does."""

    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._lock = threading.Lock()
        self._ids = itertools.count()
        self._operators: dict[str, _Operator] = {}
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._closed_hosts: dict[str, set[str]] = {}
        self._holders: dict[int, _Waiter] = {}
        self._witnesses: tuple[Peer, ...] = ()
        self.queued = 0
        """How many brands are waiting behind another brand."""

    def ask(self, ask: Ask) -> Reply:
        """For a brand in this process."""
        replies: SimpleQueue[Reply] = SimpleQueue()
        self.enqueue(ask, replies.put)
        return replies.get()

    def enqueue(self, ask: Ask, reply: Callable[[Reply], None], worker: str | None = None) -> None:
        """`reply` is called once, and must not block."""
        name = operator(ask.host)
        with self._lock:
            pace = self._operators.setdefault(name, _Operator(self._delay, ask.rank))
            pace.shared |= ask.rank != pace.first_rank
            host = self._hosts[ask.host]
            host.crawl_delay = max(host.crawl_delay, ask.crawl_delay)
            heapq.heappush(pace.queue, _Waiter(ask.rank, next(self._ids), ask.host, worker, reply))
            self.queued += 1
            self._serve(pace)

    def report(self, report: Report) -> None:
        with self._lock:
            holder = self._holders.pop(report.id, None)
            if not holder:
                return
            pace = self._operators[operator(holder.host)]
            host = self._hosts[holder.host]
            pace.delay = max(pace.delay, report.delay)
            if report.since_sent is not None:
                pace.last_sent = host.last_sent = time.monotonic() - report.since_sent
            if report.retry_after is not None:
                self._pause(holder.host, report.retry_after, report.is_limited)
            if report.peer:
                self._witnesses = with_witness(self._witnesses, report.peer)
            pace.taken = False
            self._serve(pace)

    def drop(self, worker: str) -> None:
        """Take back the turns of a worker that has gone. It may have sent a request just now."""
        with self._lock:
            for holder in self._holders.values():  # only an operator whose turn is taken has a queue
                pace = self._operators[operator(holder.host)]
                staying = sorted(waiter for waiter in pace.queue if waiter.worker != worker)
                self.queued -= len(pace.queue) - len(staying)
                pace.queue = staying
            lost = [id for id, holder in self._holders.items() if holder.worker == worker]
        for id in lost:
            self.report(Report(id, since_sent=0))

    def _serve(self, pace: _Operator) -> None:
        while pace.queue and not pace.taken:
            waiter = heapq.heappop(pace.queue)
            self.queued -= 1
            waiter.reply(self._decide(pace, waiter))

    def _decide(self, pace: _Operator, waiter: _Waiter) -> Reply:
        if self._is_closed(waiter.host):
            return Closed()
        host = self._hosts[waiter.host]
        now = time.monotonic()
        wait = max(pace.last_sent + with_margin(pace.delay) - now, 0)
        host_wait = max(host.last_sent + with_margin(host.crawl_delay), host.not_before) - now
        if host_wait > wait:
            return Later(host_wait)
        pace.taken = True
        self._holders[waiter.id] = waiter
        may_keep = waiter.worker is not None and not pace.shared and host.crawl_delay <= pace.delay
        return Grant(waiter.id, wait, pace.delay, LEASE_SECONDS if may_keep else 0, self._witnesses)

    def _pause(self, name: str, retry_after: float, is_limited: bool) -> None:
        """A short wait is waited out. A long one closes the host, and so does its second rate limit."""
        host = self._hosts[name]
        host.closed = (is_limited and host.was_limited) or retry_after > MAX_WAIT
        host.was_limited |= is_limited
        host.not_before = time.monotonic() + retry_after
        if host.closed and name not in _API_HOSTS:
            self._closed_hosts.setdefault(urls.registrable(name), set()).add(name)

    def _is_closed(self, name: str) -> bool:
        """Two closed hosts close their whole domain. An API has a limit of its own."""
        whole_domain = len(self._closed_hosts.get(urls.registrable(name), ())) > 1
        return self._hosts[name].closed or (whole_domain and name not in _API_HOSTS)


@lru_cache(maxsize=8192)
def operator(host: str) -> str:
    """Who runs a host: its domain by the suffix list's ICANN section, so that a platform's tenants share a pace."""
    domain = urls.registrable(host)
    # A domain of two labels is on no platform, and most crawls need never load the whole list.
    if domain.count(".") < 2 or domain.replace(".", "").isdigit():
        return domain
    return str(_icann().privatesuffix(host) or domain)


@cache
def _icann() -> PublicSuffixList:
    return PublicSuffixList(only_icann=True)
