"""Atom feeds. The board's and the brands' hold what the sites did, and the method's holds what the method did."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records.crawl import Market
from proofboard.reports.changes.events import Event
from proofboard.reports.changes.score_change import ScoreChange
from proofboard.reports.changes.site_points import site_tenths
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.wording import count, number
from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.model.site_history import Step
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

MAX_ENTRIES = 50


@dataclass(frozen=True)
class FeedEntry:
    """What one crawl adds to a feed."""

    step: Step
    title: str
    link: str
    changes: list[ScoreChange]
    events: list[Event]


def board_feeds(renderer: Renderer) -> Iterator[Asset]:
    """The feed of the sites' changes, and the feed of the method's."""
    for folder, subject, of_method in ((paths.HOME, "changes", False), (paths.METHOD, "effects of the method", True)):
        entries = filter(None, (_crawl_entry(step, of_method) for step in reversed(renderer.site_history.steps)))
        yield _feed(renderer, folder, f"{renderer.context.publication.title}: {subject}", entries, of_method)


def brand_feed(renderer: Renderer, market: Market, brand: BrandScore, folder: str | None = None) -> Asset:
    """A brand's feed, at its address or at a former one given as `folder`."""
    history = renderer.site_history
    periods = {one.at.snapshot: one for one in history.history(market, brand.id, market.rubrics[0])}
    happenings: dict[Snapshot, list[Event]] = {}
    for step, event in history.events(market, brand.id):
        if not (step.is_bridge or event.by_method):
            happenings.setdefault(step.crawl, []).append(event)
    entries = []
    for step in reversed(history.steps):
        period = periods.get(step.crawl)
        changes = _caused(period.changes, of_method=False) if period else []
        events = _without_leaving(happenings.get(step.crawl, []))
        if changes or events:
            said = _moved(changes) if changes else ", ".join(dict.fromkeys(event.words for event in events))
            link = period.permalink if period and changes else paths.crawl(step.crawl.commit)
            entries.append(FeedEntry(step, f"{brand.name}: {said}", link, changes, events))
    title = f"{brand.name} in {market.name}: changes"
    return _feed(renderer, folder or paths.brand(market.id, brand.id), title, entries, False)


def _without_leaving(events: list[Event]) -> list[Event]:
    """A brand that moves leaves one market as it joins another, and that is one event."""
    has_joined = any(event.event == "joined" for event in events)
    return [event for event in events if not (has_joined and event.event == "left")]


def _crawl_entry(step: Step, of_method: bool) -> FeedEntry | None:
    changes = _caused([change for one in step.ranking for change in one.changes], of_method=of_method)
    events = [event for one in step.ranking for event in one.events if (step.is_bridge or event.by_method) == of_method]
    if not (changes or events):
        return None
    what = f"{count(len({one.brand for one in changes} | {one.brand for one in events}), 'brand')} changed"
    if of_method:
        changes = [change for change in changes if change.points_from("method")]
        events = [event for event in events if step.is_bridge]
        what = _method_title(len({change.brand for change in changes}), events)
    return FeedEntry(step, f"{step.crawl.record.time[:10]}: {what}", paths.crawl(step.crawl.commit), changes, events)


def _method_title(movers: int, events: list[Event]) -> str:
    if waiting := len({event.brand for event in events if event.by_method}):
        moved = f"moved {count(movers, 'brand')}" if movers else "changed"
        return f"the method {moved}, with the next crawl still to score {count(waiting, 'brand')}"
    return f"the method moved {count(movers, 'brand') if movers else 'no score'}"


def _caused(changes: Iterable[ScoreChange], *, of_method: bool) -> list[ScoreChange]:
    """A change of sample is no news, so it is in neither kind of feed."""
    causes = ("method",) if of_method else ("site", "coverage", "declaration")
    return [change for change in changes if any(part.cause in causes for part in change.parts)]


def _moved(changes: list[ScoreChange]) -> str:
    """A title gives a move only if the site made it and the method had no part, or if a score was lost or regained."""
    own = [
        change
        for change in changes
        if change.before != change.after
        and not any(part.cause == "method" and part.tenths for part in change.parts)
        and (site_tenths(change) or None in (change.before, change.after))
    ]
    return ", ".join(f"{c.score} from {number(c.before)} to {number(c.after)}" for c in own) or "verdicts changed"


def _feed(renderer: Renderer, folder: str, title: str, entries: Iterable[FeedEntry], of_method: bool) -> Asset:
    latest = list(islice(entries, MAX_ENTRIES))
    first = renderer.context.crawls[0]
    return renderer.asset(
        "feed.xml",
        folder + paths.FEED,
        id=f"urn:proofboard:{first.commit}:{folder}",
        folder=folder,
        title=title,
        updated=(latest[0].step.crawl if latest else first).record.time,
        entries=latest,
        of_method=of_method,
    )
