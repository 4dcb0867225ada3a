"""One brand's side of the pace: it gets a turn from the owner, waits until it is due, and reports back."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from proofboard.crawler import timers
from proofboard.crawler.exchange import RequestFailed, Stopped
from proofboard.crawler.pace import Ask, Closed, Grant, Later, Peer, Report, with_margin
from proofboard.crawler.state import CrawlState
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import ErrorCause


@dataclass
class Turn:
    """The right to send to one host. The sender fills in what it learns."""

    ask: Ask
    grant: Grant
    granted_at: float
    delay: float
    in_use: bool = True
    sent_at: float | None = None
    retry_after: float | None = None
    is_limited: bool = False
    peer: Peer | None = None

    @property
    def due(self) -> float:
        if self.sent_at is None:
            return self.granted_at + self.grant.wait
        return self.sent_at + with_margin(self.delay)

    @property
    def can_be_kept(self) -> bool:
        return self.retry_after is None and max(self.due, time.monotonic()) < self.granted_at + self.grant.keep


class Throttle:
    """Holds at most one turn, and gives it back by itself when its time is over."""

    def __init__(self, state: CrawlState, rank: int) -> None:
        self._state = state
        self._rank = rank
        self._crawl_delays: dict[str, float] = {}
        self._lock = threading.Lock()
        self._turn: Turn | None = None

    def obey_crawl_delay(self, url: str, delay: float) -> None:
        if delay:
            host = urls.host(url)
            self._crawl_delays[host] = max(delay, self._crawl_delays.get(host, 0))

    def close(self) -> None:
        with self._lock:
            self._give_back()

    @contextmanager
    def turn(self, url: str) -> Iterator[Turn]:
        """Enters when a request may be sent. Raises RequestFailed if a rate limit has closed the host."""
        host = urls.host(url)
        ask = Ask(self._rank, host, self._crawl_delays.get(host, 0))
        turn = self._kept(ask) or self._new(ask)
        try:
            self._sleep(turn.due - time.monotonic())
            yield turn
        finally:
            with self._lock:
                turn.in_use = False
                if not turn.can_be_kept:
                    self._give_back()

    def _kept(self, ask: Ask) -> Turn | None:
        with self._lock:
            if self._turn and self._turn.ask == ask and self._turn.can_be_kept:
                self._turn.in_use = True
            else:
                self._give_back()
            return self._turn

    def _new(self, ask: Ask) -> Turn:
        reply = self._state.pace.ask(ask)
        while isinstance(reply, Later):
            self._sleep(reply.wait)
            reply = self._state.pace.ask(ask)
        if isinstance(reply, Closed):
            raise RequestFailed(ErrorCause.RATE_LIMITED, "not asked, since the host had told us to wait")
        self._state.others_heard_from = reply.witnesses
        turn = self._turn = Turn(ask, reply, time.monotonic(), reply.delay)
        if reply.keep:
            timers.call_at(turn.granted_at + reply.keep, partial(self._expire, turn))
        return turn

    def _expire(self, turn: Turn) -> None:
        with self._lock:
            if self._turn is turn and not turn.in_use:
                self._give_back()

    def _give_back(self) -> None:
        if turn := self._turn:
            self._turn = None
            since_sent = None if turn.sent_at is None else time.monotonic() - turn.sent_at
            report = Report(turn.grant.id, since_sent, turn.delay, turn.retry_after, turn.is_limited, turn.peer)
            self._state.pace.report(report)

    def _sleep(self, seconds: float) -> None:
        if self._state.stop.is_set() or (seconds > 0 and self._state.stop.wait(seconds)):
            raise Stopped
