"""A brand's pages: its scorecards, now and at each change, its evidence, its badge and its feed."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.wording import number
from proofboard.site_builder.model.brand_names import brand_names
from proofboard.site_builder.model.context import Asset, Page
from proofboard.site_builder.model.site_history import StablePeriod
from proofboard.site_builder.outputs import feeds
from proofboard.site_builder.outputs.badge import badge
from proofboard.site_builder.pages.evidence import evidence_page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import ends, rank
from proofboard.site_builder.rendering.renderer import Renderer

_ONLY_A_ROW = "This board has full scorecards only for its top brands. See this brand's row."


def brand_pages(renderer: Renderer) -> Iterator[Page | Asset]:
    """Every brand's pages and files. One that has left keeps its permanent scorecards."""
    for (market_id, brand), by_rubric in list(renderer.site_history.periods.items()):
        market = renderer.latest.market(market_id)
        cards = _read(renderer, market, brand) if market and renderer.is_listed(market_id, brand) else {}
        if market and cards:
            write = _current_pages if renderer.limit.has_scorecard(market_id, brand) else _forwards_to_row
            yield from write(renderer, market, list(cards.values()))
        for rubric, periods in by_rubric.items():
            for period in periods if rubric else ():
                yield from _permanent(renderer, period, cards)


def _read(renderer: Renderer, market: Market, brand: str) -> dict[str, Scorecard]:
    """The brand's current scorecards by rubric. What the tables need of them is kept in the renderer."""
    latest = renderer.latest
    cards = {id: Scorecard.at(latest, market.id, id, brand) for id in market.rubrics}
    for id, card in cards.items():
        renderer.matrices[market.id, id].add(card)
    earlier = (period.at.brand_score for period in renderer.site_history.history(market, brand, market.rubrics[0]))
    home = card.manifest.brand.home
    aliases = renderer.context.aliases.get(brand, ())
    renderer.names[market.id, brand] = brand_names(card.brand_score, home, earlier, market.about(brand), aliases)
    return cards


def _current_pages(renderer: Renderer, market: Market, cards: list[Scorecard]) -> Iterator[Page | Asset]:
    for card in cards:
        at = _position(renderer, market, card)
        main, *others = paths.scorecard_addresses(market, at.brand_score.id, at.rubric_id)
        image = badge(renderer, main, at)
        for path in (main, *others):
            yield replace(image, path=path + paths.BADGE)
            if path == main or renderer.has_been_secondary(market.id, at.rubric_id):
                yield _scorecard(renderer, market, card, path)
                yield _json(renderer, path, card.to_json())
            else:
                yield renderer.forward(path, main, "See the scorecard.")
    yield evidence_page(renderer, market, cards)
    yield feeds.brand_feed(renderer, market, cards[0].brand_score)


def _forwards_to_row(renderer: Renderer, market: Market, cards: list[Scorecard]) -> Iterator[Asset]:
    """Every brand has an address. One that once had a scorecard keeps all of that scorecard's addresses."""
    brand = cards[0].brand_score.id
    row = renderer.limit.address(market, brand, market.rubrics[0])
    if not renderer.limit.was_published(market.id, brand):
        yield renderer.forward(paths.brand(market.id, brand), row, _ONLY_A_ROW)
        return
    for card in cards:
        target = renderer.limit.address(market, brand, card.rubric.id)
        for path in paths.scorecard_addresses(market, brand, card.rubric.id):
            yield from renderer.forward_with_copy(path, target, _ONLY_A_ROW)
            yield badge(renderer, path, _position(renderer, market, card))
            is_main = path == paths.scorecard(market, brand, card.rubric.id)
            if is_main or renderer.has_been_secondary(market.id, card.rubric.id):
                yield _json(renderer, path, card.to_json())
    yield renderer.forward(paths.evidence(market.id, brand), row, _ONLY_A_ROW)
    yield feeds.brand_feed(renderer, market, cards[0].brand_score)


def _scorecard(renderer: Renderer, market: Market, card: Scorecard, path: str) -> Page:
    at = _position(renderer, market, card)
    brand = card.brand_score
    periods = renderer.site_history.history(market, brand.id, at.rubric_id)
    folder = paths.brand(market.id, brand.id)
    html = renderer.html(
        "scorecard.html",
        path,
        at=at,
        market=market,
        card=card,
        periods=periods,
        cite=_citation(renderer, at),
        evidence=paths.relative(paths.evidence(market.id, brand.id), path),
        under_rubric=partial(paths.scorecard, market, brand.id),
    )
    return Page(
        path,
        f"{brand.name}: {at.rubric_id} scorecard",
        _description(at, market),
        html,
        card.manifest.crawled_at,
        listed=path == folder,
        feed=folder + paths.FEED,
        schema={"about": {"@type": "Organization", "name": brand.name, "url": card.manifest.brand.home}},
    )


def _permanent(renderer: Renderer, period: StablePeriod, current: dict[str, Scorecard]) -> Iterator[Page | Asset]:
    at = period.at
    path = period.permalink
    brand = period.at.brand_score.id
    # It is kept if the brand is a top one now, or was while these verdicts could be cited.
    crawls = (renderer.latest, *renderer.crawls_of(period))
    markets = () if current else (one.id for one in renderer.latest.record.markets if brand in one.brands)
    is_in_a_history = any(renderer.limit.has_scorecard(market, brand) for market in markets)
    if not is_in_a_history and not any(renderer.limit.has_scorecard(at.market, brand, crawl) for crawl in crawls):
        if period.changes or renderer.limit.was_published(at.market, brand):
            yield renderer.forward(path, paths.brand(at.market, brand) if current else paths.CHANGES, _ONLY_A_ROW)
        return
    is_current = at.snapshot is renderer.latest
    card = current[at.rubric_id] if is_current else at.scorecard()
    time = at.snapshot.record.time
    market = at.listing
    cited = {one.fetch.request.key: one for result in card.to_do for one in result.cited_fetches[:3]}
    values = {"period": period, "ranks": renderer.ranks(period), "cited": cited.values()}
    html = renderer.html("permanent.html", path, at=at, market=market, card=card, **values)
    title = f"{at.brand_score.name}: {at.rubric_id} scorecard of {time[:10]}"
    yield Page(path, title, _description(at, market), html, time, listed=False, has_markdown=False)


def _citation(renderer: Renderer, at: BrandAtCommit) -> str:
    """The permanent address of the current verdicts, at the line that gives the current rank."""
    period = renderer.site_history.periods[at.market, at.brand_score.id][at.rubric_id][-1]
    ranks = renderer.ranks(period)
    return f"{period.permalink}#{paths.rank_anchor(ranks[-1].crawl.commit)}" if ranks[1:] else period.permalink


def _position(renderer: Renderer, market: Market, card: Scorecard) -> BrandAtCommit:
    return BrandAtCommit(renderer.latest, market.id, card.rubric.id, card.brand_score)


def _json(renderer: Renderer, path: str, card: Json) -> Asset:
    return Asset(
        f"{path}scorecard.json",
        json.dumps({"commit": renderer.latest.commit, **card}, separators=(",", ":"), check_circular=False),
    )


def _description(at: BrandAtCommit, market: Market) -> str:
    row = at.brand_score
    intervals = {name: f" ({ends(interval)})" for name, interval in row.intervals.items()}
    scores = "".join(f"{name} {number(score)}{intervals.get(name, '')}, " for name, score in row.scores.items())
    if row.rank:
        scores += f"rank {rank(row)}, "
    return (
        f"{row.name} in {market.name}, by {at.rubric_id} v{at.method[1]}: {scores}{at.counts}. "
        f"Crawled {at.snapshot.record.visits[row.id].crawled_at[:10]}."
    )
