"""How the brands of one process share its core and its memory."""

import heapq
import itertools
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from proofboard.crawl.parsed import PageCache, ParsedFacts
from proofboard.evidence.records.fetch import Fetch

MEMORY = 130_000_000
"""The bytes for what is parsed, on one machine or cluster worker."""
_SHARE_FOR_PAGES = 0.3  # a page that lacks room only moves to disk, while a brand with a long listing must wait
_ALLOWANCE = 500_000  # what any brand may hold with no reservation
_BYTES_PER_LINK = 600
_PLACES_PER_SECOND = 30


class OrderedSemaphore:
    """Gives out a fixed amount, to the lowest rank first."""

    def __init__(self, capacity: int) -> None:
        self.capacity = self._free = capacity
        self._lock = threading.Lock()
        self._tickets = itertools.count()
        self._waiting: list[tuple[float, int, int, threading.Lock]] = []

    def try_acquire(self, rank: float, amount: int) -> bool:
        with self._lock:
            return self._take(rank, amount)

    def acquire(self, rank: float, amount: int) -> None:
        with self._lock:
            if self._take(rank, amount):
                return
            granted = threading.Lock()
            granted.acquire()
            heapq.heappush(self._waiting, (rank, next(self._tickets), amount, granted))
        granted.acquire()

    def release(self, amount: int) -> None:
        with self._lock:
            self._free += amount
            while self._waiting and self._waiting[0][2] <= self._free:
                _, _, wanted, granted = heapq.heappop(self._waiting)
                self._free -= wanted
                granted.release()

    def _take(self, rank: float, amount: int) -> bool:
        if amount > self._free or (self._waiting and self._waiting[0][0] < rank):
            return False
        self._free -= amount
        return True


class Resources:
    """One process's core and memory for parsing."""

    def __init__(self, memory: int | None = None) -> None:
        # Python runs one thread at a time anyway. Taking turns keeps the parsers from delaying the requests, and
        # favouring the earlier brands means that they finish steadily, and that their pages are in the cache.
        self.core = OrderedSemaphore(1)
        memory = memory or MEMORY
        for_pages = int(memory * _SHARE_FOR_PAGES)
        self.pages = PageCache(for_pages)
        self.listings = OrderedSemaphore(memory - for_pages)


class Allotment:
    """One brand's part of the resources.

    What checks derive from a long sitemap or from many links cannot move to disk, so such a brand reserves room. While
    it waits for room it holds none, so brands cannot block each other for good.
    """

    def __init__(self, resources: Resources, rank: int, folder: Path) -> None:
        self._resources = resources
        self._rank = rank
        self._reserved = self._needed = 0
        self.facts = ParsedFacts(resources.pages, folder)

    @contextmanager
    def core(self, seconds_paced: float) -> Iterator[None]:
        """A brand moves back in the queue as its pace's waits pass.

        By rank alone the last brands would barely start until the others were done, and then wait out their whole
        pace with the core idle.
        """
        self._resources.core.acquire(self._rank + seconds_paced * _PLACES_PER_SECOND, 1)
        try:
            yield
        finally:
            self._resources.core.release(1)

    def try_reserve(self, fetches: Iterable[Fetch], links: int) -> bool:
        """Whether the brand has room for its links and the listings among its fetches, or could take that at once."""
        listings = self._resources.listings
        # Each page adds links, and each wait for room costs a replay of the draw, so their room is taken in doublings.
        weight = sum(map(_listing_weight, fetches)) + 2 ** links.bit_length() * _BYTES_PER_LINK
        self._needed = min(weight - _ALLOWANCE, listings.capacity)
        more = max(self._needed - self._reserved, 0)
        if more and not listings.try_acquire(self._rank, more):
            return False
        self._reserved += more
        return True

    def reserve(self) -> None:
        """Wait for the room that was lacking. The caller has dropped what it had parsed."""
        listings = self._resources.listings
        listings.release(self._reserved)
        self._reserved = self._needed
        listings.acquire(self._rank, self._reserved)

    def close(self) -> None:
        self.facts.close()
        self._resources.listings.release(self._reserved)


def _listing_weight(fetch: Fetch) -> int:
    """About how many bytes a sitemap or an llms.txt takes once its URLs are parsed and known as pages."""
    if not fetch.body or fetch.request.role not in ("sitemap", "llms-txt") or "html" in fetch.header("content-type"):
        return 0
    return fetch.body.size * (60 if fetch.final_url.endswith(".gz") else 6)
