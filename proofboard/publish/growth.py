"""Warning of a repository or a site that will outgrow its host, from how fast it has grown so far."""

import os
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from proofboard.evidence.store.packing import size_of_history, size_on_disk
from proofboard.reports.commits.timeline import Timeline
from proofboard.site_builder.rendering.paths import CHANGES

LIMIT = 1_000_000_000
"""GitHub's limit for a Pages site, and its advice for a repository."""
_NOTICE = timedelta(days=180)
_NEAR = 0.7
_MIN_AGE = timedelta(days=14)  # a younger board shows no trend yet
_ADVICE = {
    "repository": "Raise crawl.freshness_days, split the board, or archive it and go on in a new repository",
    "site": "Set site.scorecards to limit the full scorecards, split the board, or publish on another host",
}


@dataclass(frozen=True)
class SizeWarning:
    """The repository or the site is near the limit, or will be soon."""

    what: str
    size: int
    reached_on: date | None
    """None when there is no trend to go by, or the limit is passed."""

    def __str__(self) -> str:
        if self.size >= LIMIT:
            outlook = "which is over GitHub's 1 GB"
        elif self.reached_on:
            outlook = f"and at its rate so far it reaches GitHub's 1 GB around {self.reached_on}"
        else:
            outlook = "which is near GitHub's 1 GB"
        return f"The {self.what} takes {self.size / 1e6:,.0f} MB, {outlook}. {_ADVICE[self.what]}."


def size_warnings(timeline: Timeline, site: Path) -> list[SizeWarning]:
    """The part of each size that is history, over the board's age, is its rate of growth."""
    repository, last = timeline.repository, timeline.latest
    now = datetime.fromisoformat(last.record.time)
    age = now - datetime.fromisoformat(timeline.available[0].record.time)
    stored = size_on_disk(repository)
    # Even if all of it were history, a small repository is far from the limit, and need not be walked.
    history = size_of_history(repository, last.commit) if forecast("repository", stored, stored, age, now) else 0
    found = (forecast("repository", stored, history, age, now), forecast("site", *_site_sizes(site), age, now))
    return [warning for warning in found if warning]


def forecast(what: str, size: int, history: int, age: timedelta, now: datetime) -> SizeWarning | None:
    """A warning, if the size is near the limit or will reach it within half a year."""
    days_left = (LIMIT - size) / history * age.days if history > 0 and age >= _MIN_AGE else None
    if size < _NEAR * LIMIT and (days_left is None or days_left > _NOTICE.days):
        return None
    is_datable = days_left is not None and 0 < days_left < 36_500
    return SizeWarning(what, size, (now + timedelta(days=days_left or 0)).date() if is_datable else None)


def _site_sizes(site: Path) -> tuple[int, int]:
    """All its bytes, and those of the pages that stay for each crawl: its changes and the permanent scorecards."""
    total = history = 0
    for folder, _, names in os.walk(site):
        size = sum((Path(folder) / name).lstat().st_size for name in names)
        address = f"{Path(folder).relative_to(site).as_posix()}/"
        total += size
        history += size if address.startswith(CHANGES) or "/at/" in address else 0
    return total, history
