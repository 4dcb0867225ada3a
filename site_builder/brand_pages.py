"""A brand's pages: its scorecards, now and at each change, its evidence, its badge and its feed."""

import json
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from proofboard.checks.conformance import conformance
from proofboard.evidence.record import Market
from proofboard.reports.causes import Position
from proofboard.reports.scorecard import Scorecard
from proofboard.site_builder import addresses, feeds
from proofboard.site_builder.badge import badge
from proofboard.site_builder.edition import Asset, Page
from proofboard.site_builder.exhibits import sources
from proofboard.site_builder.ledger import Spell
from proofboard.site_builder.press import Press
from proofboard.site_builder.spelling import number

# A current scorecard and its permanent copy share their findings, and differ in where the evidence is.
_EVIDENCE = Markup("<evidence>")


def brand_pages(press: Press, market_id: str, brand: str) -> Iterator[Page | Asset]:
    """A brand that has left keeps its permanent scorecards."""
    fresh: dict[str, tuple[Scorecard, Markup]] = {}
    if (market := press.latest.market(market_id)) and press.is_listed(market_id, brand):
        latest = press.latest
        verdicts, manifest = latest.assessment(market_id, brand).verdicts, latest.manifest(brand)
        for id in market.rubrics:
            standing = latest.table(market_id, id)[brand]
            card = Scorecard(standing, latest.rubric(id), latest.catalog, verdicts[id], manifest, latest.read)
            fresh[id] = card, _findings(press, card)
            press.tallies[market_id, id].add(card)
            yield from _current(press, market, *fresh[id])
        yield _evidence(press, market, [card for card, _ in fresh.values()])
        yield feeds.brand_feed(press, market, latest.table(market_id, market.rubrics[0])[brand])
    for rubric, spells in press.ledger.spells[market_id, brand].items():
        for spell in spells if rubric else ():
            if spell.at.snapshot is press.latest:
                yield _permanent(press, spell, *fresh[spell.at.rubric_id])
            else:
                card = Scorecard.at(spell.at.snapshot, market_id, spell.at.rubric_id, brand)
                yield _permanent(press, spell, card, _findings(press, card))


def _findings(press: Press, card: Scorecard) -> Markup:
    problems = [(result, card.stake(result.id) if result.entry.weight else {}) for result in card.problems]
    practices = conformance(card.rubric, card.verdicts)
    return press.fragment(
        "findings.html",
        card=card,
        problems=problems,
        practices=practices,
        crawlers=tuple(card.crawlers),
        evidence=_EVIDENCE,
    )


def _current(press: Press, market: Market, card: Scorecard, findings: Markup) -> Iterator[Page | Asset]:
    brand, rubric = card.standing, card.rubric.id
    at, path = Position(press.latest, market.id, rubric, brand), addresses.scorecard(market, brand.id, rubric)
    spells = press.ledger.history(market, brand.id, rubric)
    evidence = addresses.way_up(path) + addresses.evidence(market.id, brand.id)
    findings = findings.replace(_EVIDENCE, evidence)
    html = press.html(
        "scorecard.html",
        path,
        at=at,
        market=market,
        card=card,
        findings=findings,
        spells=spells,
        under_rubric=partial(addresses.scorecard, market, brand.id),
    )
    yield Page(
        path,
        f"{brand.name}: {rubric} scorecard",
        _described(at, market),
        html,
        card.manifest.crawled_at,
        listed=rubric == market.rubrics[0],
        feed=addresses.brand(market.id, brand.id) + addresses.FEED,
        schema={"about": {"@type": "Organization", "name": brand.name, "url": card.manifest.brand.home}},
    )
    yield badge(press, path, at)
    yield Asset(f"{path}scorecard.json", json.dumps({"commit": press.latest.commit, **card.to_json()}))


def _permanent(press: Press, spell: Spell, card: Scorecard, findings: Markup) -> Page:
    at, path = spell.at, spell.permalink
    record = at.snapshot.record
    market = next(market for market in record.markets if market.id == at.market)
    cited = [source for source in sources([(path, card)]) if source.checks]
    findings = findings.replace(_EVIDENCE, "")
    html = press.html(
        "permanent.html", path, at=at, market=market, card=card, findings=findings, spell=spell, cited=cited
    )
    title = f"{at.standing.name}: {at.rubric_id} scorecard of {record.time[:10]}"
    return Page(path, title, _described(at, market), html, record.time, listed=False, twinned=False)


def _evidence(press: Press, market: Market, cards: list[Scorecard]) -> Page:
    card, brand = cards[0], cards[0].standing
    path = addresses.evidence(market.id, brand.id)
    found = sources((addresses.scorecard(market, brand.id, one.rubric.id), one) for one in cards)
    html = press.html("evidence.html", path, market=market, card=card, sources=found)
    description = f"Every fetch behind the scores of {brand.name}, with its status, headers, hash and deciding lines."
    return Page(
        path, f"{brand.name}: evidence", description, html, card.manifest.crawled_at, listed=False, twinned=False
    )


def _described(at: Position, market: Market) -> str:
    row = at.standing
    scores = "".join(f"{name} {number(score)}, " for name, score in row.scores.items())
    return (
        f"{row.name} in {market.name}, by {at.rubric_id} v{at.method[1]}: {scores}{row.passed} passed of "
        f"{row.measured} measured, {row.not_measured} not measured. "
        f"Crawled {at.snapshot.record.visits[row.id].crawled_at[:10]}."
    )
