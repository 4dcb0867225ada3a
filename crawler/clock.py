"""The clock that dates evidence."""

import time
from datetime import UTC, datetime, timedelta
from typing import Self


def now() -> datetime:
    """The machine's time, in UTC."""
    return datetime.now(UTC)


class SteadyClock:
    """Reads the machine's clock once and then counts seconds, so that a step of that clock cannot split a crawl."""

    def __init__(self, start: datetime | None = None) -> None:
        self._start = start or now()
        self._started = time.monotonic()

    def __call__(self) -> datetime:
        return self._start + timedelta(seconds=time.monotonic() - self._started)

    def __reduce__(self) -> tuple[type[Self], tuple[datetime]]:
        """A worker's copy goes on from our reading, whatever its own machine's clock says."""
        return type(self), (self(),)
