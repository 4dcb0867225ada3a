"""One brand's scores in every crawl, each with its explained change."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.user_errors import suggest
from proofboard.reports.changes.causes import BrandAtCommit, before_its_move, brand_at
from proofboard.reports.changes.events import Event, brand_events, joined
from proofboard.reports.changes.score_change import ScoreChange, explain
from proofboard.reports.changes.span import Span
from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.snapshot import Snapshot


@dataclass(frozen=True)
class HistoryPoint:
    """A brand in one market at one crawl, with what changed since the crawl before."""

    at: BrandAtCommit
    method: tuple[str, int]
    crawled_at: str
    changes: list[ScoreChange]
    events: list[Event]

    def to_json(self) -> Json:
        crawl = self.at.snapshot
        brand_score = self.at.brand_score
        counts = ("rank", "rank_range", "scores", "intervals", "cost", "unranked", "passed", "measured", "not_measured")
        return {
            "commit": crawl.commit,
            "time": crawl.time,
            "kind": crawl.kind,
            "market": self.at.market,
            "listed_as": crawl.stored_brand(brand_score.id),
            "rubric": dict(zip(("id", "version"), self.method, strict=True)),
            "crawled_at": self.crawled_at,
            **{name: getattr(brand_score, name) for name in counts},
            "changes": [change.to_json(with_lines=False) for change in self.changes],
            "events": list(map(asdict, self.events)),
        }


def history(crawls: Sequence[Snapshot], brand: str, market: str | None, rubric: str | None) -> list[HistoryPoint]:
    """A brand's points in every market that has listed it, oldest first. Former ids and brands that left count."""
    identities = Identities(crawls)
    crawls = list(map(identities.follow, crawls))
    brand = identities.brand(brand)
    market = market and identities.market(market)
    points: dict[str, list[HistoryPoint]] = {}
    previous: dict[str, tuple[int, Market]] = {}
    last_listed = None
    last_place = 0
    for place, crawl in enumerate(crawls):
        for listing in crawl.record.markets:
            if market not in (None, listing.id) or brand not in listing.brands:
                continue
            now = brand_at(crawl, listing.id, rubric, brand)
            if not now:
                continue
            changes = []
            events = []
            is_listed_still = listing.id in previous and previous[listing.id][0] == last_place
            moved = None if is_listed_still or not place else before_its_move(crawls[last_place], now, rubric)
            if moved:
                changes = explain(Span.within(crawls, last_place, place), moved, now, rubric)
                events = [joined(now, moved), *brand_events(moved, now, moved.listing, listing)]
            elif listing.id in previous:
                since, was = previous[listing.id]
                before = points[listing.id][-1].at
                changes = explain(Span.within(crawls, since, place), before, now, rubric)
                events = list(brand_events(before, now, was, listing))
            point = HistoryPoint(now, now.method, crawl.record.visits[brand].crawled_at, changes, events)
            points.setdefault(listing.id, []).append(point)
            previous[listing.id] = place, listing
        if brand in crawl.record.visits:
            last_listed = crawl
            last_place = place
        crawl.release()
    if not last_listed:
        raise BadInput(f"No crawl has a brand {brand!r}. {suggest(brand, crawls[-1].record.visits)}")
    if not points:
        last_listed.select(market, rubric, brand)  # raises an error that names the unknown market or rubric
    return [point for own in points.values() for point in own]
