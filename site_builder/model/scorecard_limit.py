"""Which brands get a full scorecard, under `site: {scorecards: N}`. The others have only their rows."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

from proofboard.evidence.records.crawl import Market
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.site_builder.model.paging import page_count
from proofboard.site_builder.rendering import paths


class ScorecardLimit:
    """Says which brands have a scorecard. With no limit, all do."""

    def __init__(self, crawls: Sequence[Snapshot], limit: int | None) -> None:
        self._crawls = crawls
        self.limit = limit
        self._top = cache(_top)
        self._places = cache(self._count_places)
        self._published = cache(self._find_published)

    def has_scorecard(self, market: str, brand: str, crawl: Snapshot | None = None) -> bool:
        """Whether the brand is among the top ones at that crawl, or at the latest."""
        return not self.limit or brand in self._top(crawl or self._crawls[-1], market, self.limit)

    def was_published(self, market: str, brand: str) -> bool:
        """Whether a build may have given the brand a scorecard, under the limit of any crawl or under today's."""
        return not self.limit or brand in self._published(market)

    def address(self, market: Market, brand: str, rubric: str) -> str:
        """The brand's scorecard if it has one, and otherwise its row."""
        if self.has_scorecard(market.id, brand):
            return paths.scorecard(market, brand, rubric)
        number = page_count(self._places(market.id, rubric)[brand])
        return f"{paths.page(paths.leaderboard(market, rubric), number)}#{paths.row(brand)}"

    def _count_places(self, market: str, rubric: str) -> dict[str, int]:
        return {brand: place for place, brand in enumerate(self._crawls[-1].table(market, rubric), 1)}

    def _find_published(self, market: str) -> set[str]:
        found: set[str] = set()
        for crawl in self._crawls:
            then = crawl.record.publication.scorecards
            found |= _top(crawl, market, then and max(then, self.limit or 0))
        return found


def _top(crawl: Snapshot, market_id: str, limit: int | None) -> set[str]:
    """The own brand and any brand with notes count too, since the notes are on the scorecard."""
    market = crawl.market(market_id)
    if not market:
        return set()
    noted = (brand for brand, about in market.editorial.items() if about.notes)
    return {*islice(crawl.table(market.id, market.rubrics[0]), limit), *noted, *filter(None, [market.own])}
