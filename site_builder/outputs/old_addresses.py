"""Keeping every address that a build has published, after a rename, a move, a removal or a change of rubric.

The addresses are worked out from the commits, so a fresh clone builds them too. A page forwards or says what happened.
A badge, a feed or a download cannot forward, so it is written again. This runs last, and fills only the gaps.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

from proofboard.checks.scoring.brand_score import AWAITING_CRAWL
from proofboard.evidence.records.crawl import Market
from proofboard.reports.changes.causes import BrandAtCommit, brand_at
from proofboard.reports.commits.identities import is_withdrawn
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.site_builder.model.context import Asset, BuildContext, Page
from proofboard.site_builder.model.paging import CLOSED_SIZE, page_count, top_length
from proofboard.site_builder.model.site_history import StablePeriod
from proofboard.site_builder.outputs.badge import badge, closed_badge
from proofboard.site_builder.outputs.downloads import leaderboard_downloads
from proofboard.site_builder.outputs.feeds import brand_feed
from proofboard.site_builder.outputs.previews import PREVIEW, leaderboard_preview
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

_MOVED = "This page has a new address."
_LAST_RESULT = "This scorecard is no longer updated. See its last result."


class _FormerIds:
    """The ids under which a build may have published each market and brand, even by a `was` since taken back."""

    def __init__(self, context: BuildContext) -> None:
        ids = context.identities
        listings = [market for crawl in context.timeline.points for market in crawl.record.markets]
        markets = {(one.id, former) for one in listings for former in one.was}
        brands = {(id, former) for one in listings for id, about in one.editorial.items() for former in about.was}
        self._markets = _by_current_id(ids.markets, markets, ids.market)
        self._brands = _by_current_id(ids.brands, brands, ids.brand)

    def of_market(self, id: str) -> list[str]:
        """Today's id comes first."""
        return [id, *sorted(self._markets.get(id, set()) - {id})]

    def of_brand(self, id: str) -> list[str]:
        """Today's id comes first."""
        return [id, *sorted(self._brands.get(id, set()) - {id})]


def _by_current_id(
    current: Mapping[str, str], claims: Iterable[tuple[str, str]], today: Callable[[str], str]
) -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for former, id in current.items():
        found[id].add(former)
    for id, former in sorted(claims):
        if today(id) != today(former):
            found[today(former)] |= {id, *found[today(id)]}
            found[today(id)].add(former)
    return found


def old_addresses(renderer: Renderer) -> Iterator[Page | Asset]:
    """Whatever an earlier build published and this one has not written yet."""
    former = _FormerIds(renderer.context)
    for piece in _pieces(renderer, former):
        file = f"{piece.path}index.html" if isinstance(piece, Page) else piece.path
        if file not in renderer.published:
            yield piece


def _pieces(renderer: Renderer, former: _FormerIds) -> Iterator[Page | Asset]:
    """An id may have been used twice. Its latest owner comes first."""
    markets = _past_markets(renderer)
    homes = {brand: market for market in reversed(renderer.latest.record.markets) for brand in market.brands}
    for is_former in (False, True):
        for id, past in markets.items():
            for address_id in former.of_market(id)[1:] if is_former else [id]:
                yield from _market(renderer, id, past, address_id, len(former.of_market(id)) > 1)
        for (market, brand), by_rubric in list(renderer.site_history.periods.items()):
            if by_rubric[None] and renderer.limit.was_published(market, brand):
                current, *others = product(former.of_market(market), former.of_brand(brand))
                for ids in others if is_former else [current]:
                    yield from _brand(renderer, (market, brand), ids, homes.get(brand), bool(others))
                    if others:
                        yield from _permalinks(renderer, (market, brand), ids)


@dataclass
class _PastMarket:
    """The last crawl that had each of a market's rubrics, and the market's largest size."""

    last: dict[str | None, Snapshot]
    size: int = 0
    interrupted: set[str | None] = field(default_factory=set)
    """The rubrics that were dropped and came back. This module wrote their addresses in between."""


def _past_markets(renderer: Renderer) -> dict[str, _PastMarket]:
    found: dict[str, _PastMarket] = {}
    crawls = renderer.context.crawls
    for previous, crawl in zip([None, *crawls], crawls, strict=False):
        for market in crawl.record.markets:
            past = found.setdefault(market.id, _PastMarket({}))
            past.interrupted |= {id for id in market.rubrics if past.last.get(id, previous) is not previous}
            past.last |= dict.fromkeys((None, *market.rubrics), crawl)
            past.size = max(past.size, len(market.brands))
    return found


def _market(renderer: Renderer, id: str, past: _PastMarket, address_id: str, renamed: bool) -> Iterator[Page | Asset]:
    for rubric, crawl in past.last.items():
        market = next(one for one in crawl.record.markets if one.id == id)
        rubric_id = rubric or market.rubrics[0]
        is_live = crawl is renderer.latest
        if is_live and address_id == id and not (renamed or rubric in past.interrupted):
            continue
        address = _under(paths.market(address_id), rubric)
        home = _under(paths.market(id), rubric)
        if is_live and rubric:
            home = paths.leaderboard(market, rubric)
        if address == home and not is_live:
            yield _closed_leaderboard(renderer, address, crawl, market, rubric_id)
        for table in ("", paths.MATRIX):
            for number in range(1, page_count(past.size) + 1):
                old = paths.page(address + table, number)
                new = _existing(renderer, paths.page(home + table, number), home + table) or home
                if old != new:
                    yield from renderer.forward_with_copy(old, new, _MOVED)
        yield from leaderboard_downloads(address, crawl, id, rubric_id)
        if rubric:
            yield leaderboard_preview(renderer, address + PREVIEW, crawl, market, rubric)
            yield Asset(f"{address}compare.json", json.dumps({"checks": [], "brands": {}, "moved_to": home}))
        elif renderer.context.with_share:
            yield from renderer.forward_with_copy(
                paths.actions(address_id), _existing(renderer, paths.actions(id)) or home, _MOVED
            )


def _closed_leaderboard(renderer: Renderer, address: str, crawl: Snapshot, market: Market, rubric: str) -> Page:
    rows = list(crawl.table(market.id, rubric).values())
    shown = rows[: top_length([row.rank for row in rows], CLOSED_SIZE)]
    linked = {row.id for row in shown if not is_withdrawn(row.id) and renderer.limit.was_published(market.id, row.id)}
    positions = [BrandAtCommit(crawl, market.id, rubric, row) for row in shown]
    values = {"crawl": crawl, "market": market, "rubric": rubric, "total": len(rows), "linked": linked}
    html = renderer.html("closed_leaderboard.html", address, positions=positions, **values)
    description = f"The last leaderboard of {market.name} by {rubric}, of {crawl.time[:10]}. It is no longer updated."
    return Page(address, f"{market.name}: last {rubric} leaderboard", description, html, crawl.time, listed=False)


def _brand(
    renderer: Renderer, key: tuple[str, str], ids: tuple[str, str], home: Market | None, renamed: bool
) -> Iterator[Asset]:
    """`key` is the market and the brand today, and `ids` those in the address. `home` is a market that lists it now."""
    market_id, brand = key
    folder = paths.brand(*ids)
    latest = renderer.latest
    by_rubric = renderer.site_history.periods[key]
    if renderer.is_listed(*key):
        home = latest.market(market_id)
    elif home and not renderer.is_listed(home.id, brand):
        home = None
    for rubric, periods in by_rubric.items():
        now = brand_at(latest, home.id, rubric, brand) if home else None
        if not periods or (now and (now.market, brand) == ids and not renamed and _is_unbroken(renderer, periods)):
            continue
        address = _under(folder, rubric)
        last = _last_scored(periods)
        if home and now:
            target = _existing(renderer, paths.scorecard(home, brand, now.rubric_id), paths.brand(home.id, brand))
            yield from renderer.forward_with_copy(address, target or paths.market(home.id), _MOVED)
            yield badge(renderer, address, now)
        else:
            target = _existing(renderer, last.permalink) or paths.crawl(last.until.commit)
            yield from renderer.forward_with_copy(address, target, _LAST_RESULT)
            why = f"no longer scored by {rubric}" if home else "no longer listed"
            yield closed_badge(renderer, address, last.at.brand_score.name, why, _time_of_last_score(periods))
        yield _scorecard_json(address, now or brand_at(last.until, market_id, rubric, brand) or last.at, bool(now))
    if home and (home.id, brand) == ids:
        return
    last = _last_scored(by_rubric[None])
    evidence = _existing(renderer, paths.evidence(home.id, brand)) if home else _existing(renderer, last.permalink)
    yield renderer.forward(paths.evidence(*ids), evidence or paths.CHANGES, _MOVED if home else _LAST_RESULT)
    at = (home and brand_at(latest, home.id, None, brand)) or last.at
    yield brand_feed(renderer, at.listing, at.brand_score, folder)


def _last_scored(periods: list[StablePeriod]) -> StablePeriod:
    """A brand that left just as the method changed was never scored by the new one."""
    return next((one for one in reversed(periods) if one.at.brand_score.unranked != AWAITING_CRAWL), periods[-1])


def _time_of_last_score(periods: list[StablePeriod]) -> str | None:
    """A later commit may only have kept the brand's evidence, or withheld its score."""
    for period in reversed(periods):
        row = period.at.brand_score
        if row.score is not None or not row.unranked:
            return period.until.record.visits[row.id].crawled_at
    return None


def _is_unbroken(renderer: Renderer, periods: list[StablePeriod]) -> bool:
    """Whether the brand was never away. If it was, this module wrote its addresses in between."""
    whole = renderer.crawls_of(replace(periods[0], until=periods[-1].until))
    return len(whole) == sum(len(renderer.crawls_of(period)) for period in periods)


def _permalinks(renderer: Renderer, key: tuple[str, str], ids: tuple[str, str]) -> Iterator[Asset]:
    for rubric, periods in renderer.site_history.periods[key].items():
        for period in periods if rubric else ():
            target = _existing(renderer, period.permalink) or paths.crawl(period.at.snapshot.commit)
            for crawl in _starts(renderer, period):
                old = paths.permalink(*ids, crawl.commit, period.at.rubric_id)
                if old != target:
                    yield renderer.forward(old, target, _MOVED)


def _starts(renderer: Renderer, period: StablePeriod) -> Iterator[Snapshot]:
    """The period's first crawl, and each that changed an id: until `was` was added, a build began a period there."""
    yield period.at.snapshot
    market, brand = period.at.market, period.at.brand_score.id
    for earlier, later in pairwise(renderer.crawls_of(period)):
        if len({(crawl.stored_market(market), crawl.stored_brand(brand)) for crawl in (earlier, later)}) > 1:
            yield later


def _scorecard_json(address: str, at: BrandAtCommit, is_current: bool) -> Asset:
    data = {"commit": at.snapshot.commit, **at.scorecard().to_json()}
    if not is_current:
        data["no_longer_updated"] = True
    return Asset(f"{address}scorecard.json", json.dumps(data, separators=(",", ":")))


def _existing(renderer: Renderer, *addresses: str) -> str | None:
    return next((address for address in addresses if f"{address}index.html" in renderer.published), None)


def _under(folder: str, rubric: str | None) -> str:
    return paths.under_rubric(folder, rubric) if rubric else folder
