"""The pages that an agent learns of when it starts at the docs page, and follows only the links that it is handed."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass

from proofboard.checks.inputs.known_pages import KnownPages
from proofboard.evidence.answers.answer import Answer

MOST_FETCHES = 20
PAGES_WANTED = 50


@dataclass(frozen=True)
class Walked:
    """How many pages besides the first an agent learned of, and how many it should have."""

    reached: int
    wanted: int
    withheld: Answer | None
    """An answer that we could not read, and whose links might have led further."""


class LinkWalk:
    """A walk in progress. The shallowest page comes next, and no seed has a say."""

    def __init__(self, known: KnownPages, first: str | None, listed: Iterable[str]) -> None:
        self._known = known
        self._first = first
        self._reached: set[str] = set()
        self._waiting: list[tuple[bool, int, int, bool, str]] = []
        self.fetches = 0
        self.reach([*([] if first is None else [first]), *listed])

    @property
    def reached(self) -> int:
        return sum(name in self._known.pages for name in self._reached - {self._first})

    def reach(self, names: Iterable[str]) -> None:
        """Note that a list or a link has led to these pages."""
        for name in names:
            if name not in self._reached and name in self._known.pages:
                self._reached.add(name)
                heapq.heappush(self._waiting, (name != self._first, *self._known.shallowness(name)))

    def next_page(self) -> str | None:
        """The page to read next. Call `step` once it is read."""
        return self._waiting[0][-1] if self._waiting else None

    def step(self, names: Iterable[str]) -> None:
        """Go on from the next page, which links these."""
        heapq.heappop(self._waiting)
        self.fetches += 1
        self.reach(names)
