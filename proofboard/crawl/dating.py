"""The time of a crawl's commit, chosen so that its visits follow the rules that `reproduce` checks."""

from collections.abc import Mapping
from datetime import datetime

from proofboard.crawl.task import Outcome
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.rules.times import CLOCK_SLACK, earliest_visit, moment


def commit_time(outcomes: Mapping[str, Outcome], now: datetime) -> datetime:
    """Never before a fetch that the commit holds. One from an interrupted crawl may have had another clock."""
    return max([now, *(moment(outcome.ended_at) for outcome in outcomes.values())])


def misdated(outcomes: Mapping[str, Outcome], last: Snapshot | None, committed: datetime) -> list[str]:
    """The brands whose visit is dated too early for this commit: before the last crawl, or over a week ago."""
    earliest = earliest_visit(committed, moment(last.record.time) if last else None)
    return [id for id, outcome in outcomes.items() if moment(outcome.crawled_at) < earliest - CLOCK_SLACK]
