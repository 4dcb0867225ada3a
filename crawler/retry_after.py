"""The Retry-After header of RFC 9110."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from proofboard.crawler.clock import now
from proofboard.evidence.records.fetch import Headers, header


def seconds_to_wait(headers: Headers) -> float | None:
    """None if the answer names no wait. A date is counted from the answer's own, so that our clock does not matter."""
    stated = header(headers, "retry-after").strip()
    if stated.isascii() and stated.isdigit():
        return float(stated)
    until = _http_date(stated)
    if not until:
        return None
    sent = _http_date(header(headers, "date")) or now()
    return max((until - sent).total_seconds(), 0)


def _http_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)  # the asctime form names no zone
