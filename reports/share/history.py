"""A board's completed cycles, read under today's ids, so that they follow a renamed brand or market."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise

from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.archive import BoardCycles, was_crawled_since
from proofboard.reports.share.attribution.rule import AttributionRule
from proofboard.reports.share.records import Cycle
from proofboard.reports.share.shares import AttributedRun, ShareTable


class CycleHistory:
    """Finds a market's cycles, also those stored under a former id, and attributes their runs."""

    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self._cycles = BoardCycles(timeline)

    @cached_property
    def _identities(self) -> Identities:
        return Identities(self.timeline.available if self.timeline.last and self._cycles.markets else ())

    @property
    def markets(self) -> list[str]:
        """Those that have cycles."""
        return list(dict.fromkeys(map(self._identities.market, self._cycles.markets)))

    @property
    def former_markets(self) -> list[str]:
        """Those with cycles that an earlier crawl listed and the last does not, nor names under `was`."""
        missing = [id for id in self.markets if self.timeline.last and not self.crawled(id)]
        return [id for id in missing if any(crawl.market(id) for crawl in self.timeline.available)]

    @property
    def private_markets(self) -> list[str]:
        """Those whose latest completed cycle is private."""
        latest = {market: folder for market in self.markets for folder, _ in islice(self._completed(market), 1)}
        return [market for market, folder in latest.items() if self._cycles.holder(folder).is_private]

    def crawled(self, market: str) -> Market | None:
        """The market as the last crawl lists it."""
        return self.timeline.last.market(market) if self.timeline.last else None

    def latest(self, market: str) -> ShareTable | None:
        """None if the market has no completed cycle."""
        return next((self._table(folder, cycle) for folder, cycle in self._completed(market)), None)

    def before(self, table: ShareTable) -> ShareTable | None:
        """The completed cycle before this one. It is read by the same rule, so that only the runs differ."""
        for (later, _), (folder, cycle) in pairwise(self._completed(table.cycle.market)):
            if later == table.folder:
                return self._table(folder, replace(cycle, rule=table.cycle.rule))
        return None

    def requested(self, market: str | None) -> list[ShareTable]:
        """The latest cycle of the market that a user named, or of every market that has one."""
        crawled = [one.id for one in self.timeline.last.record.markets] if self.timeline.last else []
        known = list(dict.fromkeys([*crawled, *self.markets]))
        market = self._identities.market(market) if market else None
        if market and known and market not in known:
            raise BadInput(f"There is no market {market!r} on this board. {suggest(market, known)}")
        return list(filter(None, map(self.latest, [market] if market else known)))

    def _completed(self, market: str) -> Iterator[tuple[str, Cycle]]:
        """Newest first."""
        today = self._identities.market
        folders = [one for id in self._cycles.markets if today(id) == today(market) for one in self._cycles.folders(id)]
        for folder in sorted(folders, key=lambda folder: self._order(folder, today(market)), reverse=True):
            cycle = self._cycles.holder(folder).cycle(folder)
            if cycle.complete:
                yield folder, cycle

    @staticmethod
    def _order(folder: str, market: str) -> tuple[str, bool, str]:
        """By time. Within one second, a cycle under today's id is the later one."""
        *_, stored, name = folder.split("/")
        return name.partition("-")[0], stored == market, name

    def _table(self, folder: str, stored: Cycle) -> ShareTable:
        cycle = self._renamed(stored)
        archive = self._cycles.holder(folder)
        rule = AttributionRule(cycle)
        runs = []
        for path in (f"{folder}/{name}" for name in cycle.runs):
            run = archive.run(path)
            attribution = rule.attribute(run) if run.status == "ok" else None
            runs.append(AttributedRun(run, path, archive.sha256(path), attribution))
        names = {brand.id: brand.name for brand in cycle.brands}
        own = cycle.own
        last = self.timeline.last
        market = self.crawled(cycle.market)
        # The later of the cycle and the last crawl decides, so that setting `own` needs no new cycle.
        if last and market and was_crawled_since(last, folder, cycle):
            rows = last.table(market.id, market.rubrics[0])
            names |= {id: rows[id].name for id in names if id in rows}
            cycle = replace(cycle, name=market.name)
            own = market.own
        return ShareTable(cycle, folder, own, runs, names, private=archive.is_private)

    def _renamed(self, cycle: Cycle) -> Cycle:
        ids = {brand.id: brand.id for brand in cycle.brands}
        for stored in ids:
            today = self._identities.brand(stored)
            if today not in ids.values():  # two brands that merged stay two here
                ids[stored] = today
        return replace(
            cycle,
            market=self._identities.market(cycle.market),
            own=cycle.own and ids.get(cycle.own),
            brands=tuple(replace(brand, id=ids[brand.id]) for brand in cycle.brands),
            aliases={ids.get(id, id): names for id, names in cycle.aliases.items()},
        )
