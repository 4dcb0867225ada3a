"""Comparing stored times."""

from datetime import datetime, timedelta

from proofboard.evidence.records import formats

CLOCK_SLACK = timedelta(minutes=15)
"""Workers on other machines have other clocks, and a clock may be corrected during a crawl."""
_LONGEST_CRAWL = timedelta(days=7)


def earliest_visit(committed: datetime, previous: datetime | None) -> datetime:
    """The earliest that a visit of a crawl may begin: after the previous crawl, unless that one's clock was ahead."""
    earliest = committed - _LONGEST_CRAWL
    return max(earliest, previous) if previous and previous <= committed else earliest


def moment(stamp: str) -> datetime:
    """A stored time. Raises ValueError unless it is written as Proofboard writes it: readers compare times as text."""
    parsed = datetime.fromisoformat(stamp)
    if not parsed.tzinfo or formats.stamp(parsed) != stamp:
        raise ValueError(f"{stamp!r} is not a time such as 2026-12-25T06:00:00Z")
    return parsed
