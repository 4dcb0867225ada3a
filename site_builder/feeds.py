"""Atom feeds. The board's and the brands' hold what the sites did, and the method's holds what the method did."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from proofboard.checks.standing import Standing
from proofboard.evidence.record import Market
from proofboard.reports.changes import Event, ScoreChange
from proofboard.site_builder import addresses
from proofboard.site_builder.edition import Asset
from proofboard.site_builder.ledger import Step
from proofboard.site_builder.press import Press
from proofboard.site_builder.spelling import count, number

MAX_ENTRIES = 50


@dataclass(frozen=True)
class Entry:
    step: Step
    title: str
    link: str
    changes: list[ScoreChange]
    events: list[Event]


def board_feed(press: Press, *, of_method: bool) -> Asset:
    entries = (entry for step in reversed(press.ledger.steps) if (entry := _crawl_entry(step, of_method)))
    title = f"{press.edition.publication.title}: {'effects of the method' if of_method else 'changes'}"
    return _feed(press, addresses.METHOD if of_method else addresses.HOME, title, entries, of_method)


def brand_feed(press: Press, market: Market, brand: Standing) -> Asset:
    entries = (
        Entry(Step(spell.at.snapshot, None), f"{brand.name}: {_moved(changes)}", spell.permalink, changes, [])
        for spell in reversed(press.ledger.history(market, brand.id, market.rubrics[0]))
        if (changes := _caused(spell.changes, of_method=False))
    )
    return _feed(press, addresses.brand(market.id, brand.id), f"{brand.name} in {market.name}: changes", entries, False)


def _crawl_entry(step: Step, of_method: bool) -> Entry | None:
    changes = _caused([change for one in step.ranking for change in one.changes], of_method=of_method)
    events = [event for one in step.ranking for event in one.events] if step.is_bridge == of_method else []
    if not changes and not events:
        return None
    brands = count(len({change.brand for change in changes} | {event.brand for event in events}), "brand")
    what = f"the method moved {brands}" if of_method else f"{brands} changed"
    return Entry(step, f"{step.crawl.record.time[:10]}: {what}", addresses.crawl(step.crawl.commit), changes, events)


def _caused(changes: Iterable[ScoreChange], *, of_method: bool) -> list[ScoreChange]:
    return [change for change in changes if any((part.cause == "method") == of_method for part in change.parts)]


def _moved(changes: list[ScoreChange]) -> str:
    """A move that is partly the method's is not put in a title as the site's."""
    own = [c for c in changes if c.before != c.after and not any(p.cause == "method" and p.tenths for p in c.parts)]
    return ", ".join(f"{c.score} from {number(c.before)} to {number(c.after)}" for c in own) or "verdicts changed"


def _feed(press: Press, folder: str, title: str, entries: Iterable[Entry], of_method: bool) -> Asset:
    latest, first = list(islice(entries, MAX_ENTRIES)), press.edition.crawls[0]
    return press.asset(
        "feed.xml",
        folder + addresses.FEED,
        id=f"urn:proofboard:{first.commit}:{folder}",
        folder=folder,
        title=title,
        updated=(latest[0].step.crawl if latest else first).record.time,
        entries=latest,
        of_method=of_method,
    )
