"""The crawls that a report or an edition covers."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from proofboard.evidence.records.crawl import RECORD, Edition, renamed_brands
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.commits.identities import Identities, is_withdrawn
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline

_ONLY_NEWS_FORMAT = 3


@dataclass(frozen=True)
class Period:
    """The first and the last crawl of a report."""

    start: Snapshot
    end: Snapshot
    only_news: bool = True
    """False for an edition that an earlier release recorded. Its figures must not change."""


def asked_period(timeline: Timeline, start: str | None, end: str | None) -> Period:
    """The period between two commits or dates. By default, from the first crawl to the latest."""
    return _in_order(timeline, timeline.at(start) if start else timeline.points[0], timeline.at(end))


def edition_period(timeline: Timeline, edition: Edition) -> Period:
    """An edition's crawls, which no later crawl changes.

    A date means the last crawl of that day. More crawls may follow on the day that an edition is added, so it counts
    only those before the run that recorded it, and that run too if they do not reach its date.
    """
    crawls = timeline.points
    recorded = next((place for place, crawl in enumerate(crawls) if _declares(crawl, edition)), None)
    if recorded is not None:
        known = recorded
        while known > 1 and _prepares_a_crawl(crawls[known - 2], crawls[known - 1]):
            known -= 1
        reached = known and not (_is_date(edition.end) and crawls[known - 1].time[:10] < edition.end)
        crawls = crawls[: known if reached else recorded + 1]
    if _is_date(edition.end) and max(crawl.time[:10] for crawl in crawls) < edition.end:
        raise BadInput(
            f"`to` is {edition.end}, and the latest crawl is of {crawls[-1].time[:10]}. An edition's figures must "
            "never change, so add it once a crawl has reached that date, or give an earlier one."
        )
    period = _in_order(timeline, _find(timeline, crawls, edition.start), _find(timeline, crawls, edition.end))
    is_earlier = (
        recorded is not None and json.loads(timeline.points[recorded].read(RECORD))["format"] < _ONLY_NEWS_FORMAT
    )
    return replace(period, only_news=not is_earlier)


def check_edition(timeline: Timeline, edition: Edition, crawl_day: date | None = None) -> None:
    """Raise BadInput for an edition outside the history. A crawl that starts on `crawl_day` will be part of it."""
    today = crawl_day.isoformat() if crawl_day else ""
    if not timeline.last:
        if not edition.start == edition.end == today:
            raise BadInput("The board has no crawl yet, so this is outside its history. Add the edition later.")
    elif _is_date(edition.end) and timeline.last.time[:10] < edition.end <= today:
        _find(timeline, timeline.points, edition.start)
    else:
        edition_period(timeline, edition)


def known_editions(crawls: Sequence[Snapshot], declared: Iterable[Edition]) -> list[Edition]:
    """The declared editions, then those that only earlier crawls recorded. Their addresses must keep answering."""
    found = {edition.id: edition for edition in declared}
    for crawl in reversed(crawls):
        for edition in crawl.record.publication.editions:
            found.setdefault(edition.id, edition)
    return list(found.values())


def period_crawls(timeline: Timeline, period: Period, withdrawn: Iterable[str]) -> list[Snapshot]:
    """The period's crawls under the ids of its last one, so that no later rename changes a figure."""
    line = timeline.up_to(period.end, period.end.commit)
    crawls = line[line.index(period.start) :]
    hidden = set(withdrawn)
    if hidden:
        today = Identities(timeline.points, withdrawn=hidden).brands
        hidden |= {id for id, current in today.items() if is_withdrawn(current)}
    return list(map(Identities(crawls, withdrawn=hidden).follow, crawls))


def _declares(crawl: Snapshot, edition: Edition) -> bool:
    """Its title may be corrected later."""
    editions = crawl.record.publication.editions
    crawl.release()
    return any((one.id, one.start, one.end) == (edition.id, edition.start, edition.end) for one in editions)


def _prepares_a_crawl(parent: Snapshot, crawl: Snapshot) -> bool:
    """A bridge or a rename is made by the same run as the crawl after it, and does not record editions."""
    record = crawl.record
    return record.kind == "bridge" or (not record.fetched and bool(renamed_brands(parent.record, record.markets)))


def _is_date(text: str) -> bool:
    return "-" in text


def _find(timeline: Timeline, crawls: Sequence[Snapshot], when: str) -> Snapshot:
    if not _is_date(when):
        found = timeline.at(when)
        if found not in timeline.points:
            raise BadInput(f"The commit {when} is not in this branch's history. Give one from `git log`.")
        return found
    for crawl in reversed(crawls):
        if crawl.time[:10] <= when:
            return crawl
    raise BadInput(f"{when} is before the first crawl, which is of {crawls[0].time[:10]}. Give that or a later date.")


def _in_order(timeline: Timeline, start: Snapshot, end: Snapshot) -> Period:
    if start not in timeline.up_to(end, end.commit):
        raise BadInput(
            f"The period starts at {start.commit[:10]} ({start.time}), which does not come before its end at "
            f"{end.commit[:10]} ({end.time}). Give the earlier one first."
        )
    return Period(start, end)
