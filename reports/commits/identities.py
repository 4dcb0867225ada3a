"""Following brands and markets through changes of id, and taking the names off those that were withdrawn.

A commit is never rewritten. Instead, an old crawl is read through a view that gives it today's ids, so that code
which compares crawls needs to know nothing about renames.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Self

from proofboard.checks.scoring.assessment import Assessment
from proofboard.checks.scoring.brand_score import rank
from proofboard.evidence.records.crawl import CrawlRecord, Market
from proofboard.evidence.records.manifest import Manifest
from proofboard.reports.commits.snapshot import Snapshot, Table

WITHDRAWN_NAME = "A withdrawn brand"
_WITHDRAWN_PREFIX = "_withdrawn-"  # no real id starts with an underscore


def is_withdrawn(brand: str) -> bool:
    """Whether this id, from a view made with `withdrawn`, stands for a brand that must not be named."""
    return brand.startswith(_WITHDRAWN_PREFIX)


class Identities:
    """The current id of every brand and market in a run of crawls, as `was` declares them.

    `declared` gives the markets of a config that no crawl has recorded yet. The brands in `withdrawn` get a numbered
    id and lose their name. Their evidence still names them, so check `is_withdrawn` before showing any of it.
    """

    def __init__(
        self, crawls: Sequence[Snapshot], declared: Sequence[Market] = (), withdrawn: Iterable[str] = ()
    ) -> None:
        brands = _Renames()
        markets = _Renames()
        for listing in chain([declared], _listings(reversed(crawls))):
            markets.add([one.id for one in listing], {one.id: one.was for one in listing})
            was = {id: about.was for one in listing for id, about in one.editorial.items()}
            brands.add((id for one in listing for id in one.brands), was)
        self.markets = markets.current
        self.brands = brands.current
        unnamed: dict[str, str] = {}
        for id in sorted(withdrawn):
            unnamed.setdefault(self.brand(id), f"{_WITHDRAWN_PREFIX}{len(unnamed) + 1}")
        self.brands = {former: unnamed.get(id, id) for former, id in self.brands.items()} | unnamed
        self._views: dict[str, Snapshot] = {}

    def brand(self, id: str) -> str:
        """Today's id for a brand's id in any of the crawls."""
        return self.brands.get(id, id)

    def market(self, id: str) -> str:
        """Today's id for a market's id in any of the crawls."""
        return self.markets.get(id, id)

    def follow(self, crawl: Snapshot) -> Snapshot:
        """The crawl under today's ids. It is the crawl itself if none of its ids has changed."""
        if not self.brands and not self.markets:
            return crawl
        if crawl.commit not in self._views:
            listing = crawl.record.markets
            markets = _applicable(self.markets, {one.id for one in listing})
            brands = _applicable(self.brands, {id for id in self._involved for one in listing if id in one.brands})
            self._views[crawl.commit] = _View(crawl, markets, brands) if markets or brands else crawl
            crawl.release()
        return self._views[crawl.commit]

    def for_site(self, crawls: Sequence[Snapshot]) -> list[Snapshot]:
        """Like `follow` for each. The latest drops a withdrawn brand, even before a crawl has recorded that."""
        *earlier, latest = map(self.follow, crawls)
        if any(is_withdrawn(id) for market in latest.record.markets for id in market.brands):
            latest = _WithoutWithdrawn(latest, {}, {})
        return [*earlier, latest]

    def as_of(self, crawl: Snapshot) -> Self:
        """Use the ids that this crawl has, not today's. A `was` that was added after it still joins its history."""
        listing = crawl.record.markets
        self.markets = _rebased(self.markets, [id for id in self.markets if crawl.market(id)], {m.id for m in listing})
        listed = {id for id in self._involved if any(id in market.brands for market in listing)}
        self.brands = _rebased(self.brands, sorted(listed & self.brands.keys()), listed)
        return self

    @cached_property
    def _involved(self) -> set[str]:
        return {*self.brands, *self.brands.values()}


def under_current_ids(crawls: Sequence[Snapshot]) -> list[Snapshot]:
    """The crawls, oldest first, with each renamed brand and market under its latest id."""
    return list(map(Identities(crawls).follow, crawls))


def _listings(crawls: Iterable[Snapshot]) -> Iterator[Sequence[Market]]:
    for place, crawl in enumerate(crawls):
        yield crawl.record.markets
        if place:
            crawl.release()


def _rebased(current: Mapping[str, str], former_ids: Iterable[str], listed: set[str]) -> dict[str, str]:
    """The same renames, leading to the ids that an earlier crawl listed and not to today's."""
    back_then = {current[id]: id for id in former_ids if current[id] not in listed}
    rebased = {former: back_then.get(id, id) for former, id in (back_then | dict(current)).items()}
    return {former: id for former, id in rebased.items() if former != id}


class _Renames:
    """Collects former ids, from the newest listing to the oldest.

    Only the last listing of an id counts, so a mistaken `was` can be taken back, and an id can be used again.
    """

    def __init__(self) -> None:
        self.current: dict[str, str] = {}
        self._seen: set[str] = set()

    def add(self, ids: Iterable[str], was: Mapping[str, Sequence[str]]) -> None:
        last_listed = [id for id in was if id not in self._seen]
        self._seen.update(ids)
        for id in last_listed:
            for former in was[id]:
                if former not in self._seen:
                    self.current.setdefault(former, self.current.get(id, id))


def _applicable(current: Mapping[str, str], listed: set[str]) -> dict[str, str]:
    """Where a crawl listed two ids that are one today, only one of them takes today's id. No withdrawn id stays."""
    found: dict[str, str] = {}
    taken = set(listed)
    for former in sorted(listed & current.keys()):
        id = current[former]
        if id not in taken or is_withdrawn(id):
            found[former] = id if id not in taken else f"{id}-{len(taken)}"
            taken.add(found[former])
    return found


class _View(Snapshot):
    """A crawl under other ids. Its manifests keep the stored id, which the paths of their bodies need."""

    def __init__(self, crawl: Snapshot, markets: dict[str, str], brands: dict[str, str]) -> None:
        super().__init__(crawl.repository, crawl.commit)
        self._crawl = crawl
        self._markets = markets
        self._brands = brands
        self._stored_markets = {id: stored for stored, id in markets.items()}
        self._stored_brands = {id: stored for stored, id in brands.items()}

    def release(self) -> None:
        super().release()
        self._crawl.release()

    def read(self, path: str) -> bytes:
        return self._crawl.read(path)

    def stored_brand(self, id: str) -> str:
        return self._crawl.stored_brand(self._stored_brands.get(id, id))

    def stored_market(self, id: str) -> str:
        return self._crawl.stored_market(self._stored_markets.get(id, id))

    def assessment(self, market: str, brand: str) -> Assessment:
        return self._crawl.assessment(self._stored_markets.get(market, market), self._stored_brands.get(brand, brand))

    def manifest(self, brand: str) -> Manifest:
        return self._crawl.manifest(self._stored_brands.get(brand, brand))

    def _read_record(self) -> CrawlRecord:
        record = self._crawl.record
        return replace(
            record,
            markets=tuple(map(self._market, record.markets)),
            visits={self._id(id): visit for id, visit in record.visits.items()},
            fetched=tuple(map(self._id, record.fetched)),
        )

    def _read_leaderboards(self, market: str) -> dict[str, tuple[int, Table]]:
        stored = self._crawl._leaderboards(self._stored_markets.get(market, market))
        return {rubric: (version, self._table(table)) for rubric, (version, table) in stored.items()}

    def _id(self, stored: str) -> str:
        return self._brands.get(stored, stored)

    def _market(self, market: Market) -> Market:
        editorial = {self._id(stored): about for stored, about in market.editorial.items()}
        editorial |= {id: replace(about, was=(), notes=()) for id, about in editorial.items() if is_withdrawn(id)}
        return replace(
            market,
            id=self._markets.get(market.id, market.id),
            brands=tuple(map(self._id, market.brands)),
            own=market.own and self._id(market.own),
            editorial=editorial,
        )

    def _table(self, table: Table) -> Table:
        found = {}
        for stored, row in table.items():
            id = self._id(stored)
            name = WITHDRAWN_NAME if is_withdrawn(id) else row.name
            found[id] = row if id == stored else replace(row, id=id, name=name)
        return found


class _WithoutWithdrawn(_View):
    """A crawl without its withdrawn brands. The others are ranked again, as in the next commit."""

    def _read_record(self) -> CrawlRecord:
        record = super()._read_record()
        visits = {id: visit for id, visit in record.visits.items() if not is_withdrawn(id)}
        return replace(record, visits=visits, fetched=tuple(id for id in record.fetched if id in visits))

    def _market(self, market: Market) -> Market:
        own = None if market.own and is_withdrawn(market.own) else market.own
        return replace(market, brands=tuple(id for id in market.brands if not is_withdrawn(id)), own=own)

    def _table(self, table: Table) -> Table:
        return {row.id: row for row in rank(row for row in table.values() if not is_withdrawn(row.id))}
