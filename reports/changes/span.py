"""A run of crawls to compare, and what each of them fetched."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import Self

from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline


class Span:
    """Consecutive crawls under one set of ids, oldest first. `earlier` gives those before them, newest first."""

    def __init__(
        self,
        crawls: Sequence[Snapshot],
        earlier: Callable[[], Iterable[Snapshot]] = tuple,
        *,
        backwards: bool = False,
        identities: Identities | None = None,
    ) -> None:
        self.crawls = crawls
        self.earlier = earlier
        self.backwards = backwards
        self.identities = identities or Identities(())

    @classmethod
    def within(cls, crawls: Sequence[Snapshot], first: int, last: int) -> Self:
        """From one place in a history to another, both included."""
        return cls(crawls[first : last + 1], lambda: (crawls[place] for place in reversed(range(first))))

    @property
    def start(self) -> Snapshot:
        return self.crawls[-1 if self.backwards else 0]

    @property
    def end(self) -> Snapshot:
        return self.crawls[0 if self.backwards else -1]

    def fetches_and_bridges(self, brand: str) -> Iterator[tuple[Snapshot, Snapshot]]:
        """Each crawl after the first that fetched the brand or changed the method, with the crawl before it."""
        if len(self.crawls) == 2:  # the usual span needs no index
            first, second = self.crawls
            if second.kind == "bridge" or brand in second.record.fetched:
                yield first, second
            return
        fetched, bridges = self._index
        places = fetched.get(brand, 0) | bridges
        for place in range(places.bit_length()):
            if places & (1 << place):
                yield self.crawls[place - 1], self.crawls[place]

    @cached_property
    def _index(self) -> tuple[dict[str, int], int]:
        """The places that fetched each brand, and those of the bridges. They are kept as bits to save memory."""
        fetched: dict[str, int] = {}
        bridges = 0
        for place, crawl in enumerate(self.crawls[1:], 1):
            bridges |= (crawl.kind == "bridge") << place
            for brand in crawl.record.fetched:
                fetched[brand] = fetched.get(brand, 0) | 1 << place
            if crawl is not self.crawls[-1]:
                crawl.release()
        return fetched, bridges


def span(timeline: Timeline, start: str | None, end: str | None) -> Span:
    """The crawls from one revision or date to another. By default, the last crawl and the one before it."""
    last = timeline.at(end)
    first = (timeline.previous(last) or last) if start is None else timeline.at(start)
    crawls, backwards = ([first, last], False) if start is None else _between(timeline, first, last)
    identities = Identities([*crawls, timeline.last or last]).as_of(crawls[-1])

    def earlier() -> Iterator[Snapshot]:
        return map(identities.follow, reversed(before()))

    @cache
    def before() -> list[Snapshot]:
        return timeline.up_to(crawls[0], crawls[0].commit)[:-1]

    return Span(list(map(identities.follow, crawls)), earlier, backwards=backwards, identities=identities)


def _between(timeline: Timeline, first: Snapshot, last: Snapshot) -> tuple[list[Snapshot], bool]:
    for older, newer, backwards in ((first, last, False), (last, first, True)):
        line = timeline.up_to(newer, newer.commit)
        if older in line:
            return line[line.index(older) :], backwards
    return [first, last], False
