"""Dates as pages, sitemaps and headers write them."""

import re
from datetime import date, timedelta

_ISO = re.compile(
    r"(\d{4})(?:-(\d\d)(?:-(\d\d)"
    r"(?:[T ](?:[01]\d|2[0-3]):[0-5]\d(?::[0-6]\d(?:\.\d{1,9})?)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?)?)?",
    re.A | re.I,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY_FIRST = re.compile(rf"\b(\d\d?)[ -]({'|'.join(_MONTHS)})[a-z]{{0,6}}[ -](\d{{4}}|\d\d)\b", re.A | re.I)
# Earlier dates are the zero of a clock that was never set.
_EARLIEST = date(1971, 1, 1)


def iso_date(text: str) -> date | None:
    """The day of an ISO 8601 date or time. A year or a month alone stands for its first day."""
    match = _ISO.fullmatch(text.strip())
    return _day(int(match[1]), int(match[2] or 1), int(match[3] or 1)) if match else None


def any_date(text: str) -> date | None:
    """The day of an ISO 8601 date, or of the day-first forms of RFC 822 and RFC 850."""
    if match := _DAY_FIRST.search(text[:80]):
        year = int(match[3])
        return _day(year + 2000 if year < 100 else year, _MONTHS.index(match[2].lower()) + 1, int(match[1]))
    return iso_date(text)


def fetched_on(time: str) -> date:
    """The day of a fetch, from its stored time."""
    return date.fromisoformat(time[:10])


def is_plausible(day: date | None, time: str) -> bool:
    """Whether something fetched at this time can have been written on that day, in any time zone."""
    return day is not None and _EARLIEST <= day <= fetched_on(time) + timedelta(days=1)


def _day(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
