"""What a crawl is asked to do, and what it reports."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from proofboard.crawler.exchange import Stopped
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records.crawl import Kind
from proofboard.evidence.records.errors import BadInput

Progress = Callable[[int, int], None]
"""Told how many brands are finished, and of how many."""

_NUMBER = r"(\d{1,9}(?:\.\d{1,9})?)"
_DURATION = re.compile(rf"(?:{_NUMBER}d)?(?:{_NUMBER}h)?(?:{_NUMBER}m)?(?:{_NUMBER}s)?")
_UNITS = (86_400, 3600, 60, 1)


@dataclass(frozen=True)
class CrawlOptions:
    """Which brands to crawl, where, and for how long."""

    markets: Sequence[str] = ()
    brands: Sequence[str] = ()
    force: bool = False
    kind: Kind = "crawl"
    stop: threading.Event = field(default_factory=threading.Event)
    """Another thread sets it to end the crawl with no commit."""
    more_requests: int = 0
    """Requests on top of the budget, for what `also` asks."""
    also: Callable[[BrandEvidence], object] | None = None
    """Called on each brand's evidence. What it finds missing is fetched and stored too, and no score reads it."""
    workers: int | None = None
    """How many processes fetch. By default that follows the cores and the number of brands."""
    cluster: str | None = None
    """The address of a Dask scheduler, whose workers fetch instead."""
    max_seconds: float | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.cluster is not None:
            raise BadInput("--workers starts processes here, and --cluster uses a Dask cluster's. Give only one.")
        if self.workers is not None and self.workers < 1:
            raise BadInput(f"--workers is {self.workers}. Give 1 or more.")
        if self.cluster == "":
            raise BadInput("--cluster is empty. Give the scheduler's address, such as tcp://10.0.0.1:8786.")

    def end_if_stopped(self) -> None:
        if self.stop.is_set():
            raise Stopped


@dataclass
class Summary:
    """What a crawl did. The lists hold brands' ids, except `degraded`, which holds checks'."""

    previous: str | None = None
    bridge: str | None = None
    commit: str | None = None
    fetched: list[str] = field(default_factory=list)
    resumed: list[str] = field(default_factory=list)
    fresh: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    """Due, and not fetched for lack of requests or time, or because their workers kept dying."""
    cut_short: list[str] = field(default_factory=list)
    """Ran out of their own budget."""
    offline: list[str] = field(default_factory=list)
    """Our own network failed them."""
    degraded: list[str] = field(default_factory=list)
    requests: int = 0
    per_crawl_needed: int = 0
    unread: list[str] = field(default_factory=list)
    """Fetched, but their home page could not be read."""
    held: list[str] = field(default_factory=list)
    """An earlier answer stands in for a request that failed."""
    lost: list[str] = field(default_factory=list)
    """The part of `waiting` whose workers kept dying."""
    misdated: list[str] = field(default_factory=list)
    """The part of `waiting` that was fetched while the clock was set before the last crawl."""
    out_of_time: bool = False
    lacked_token: bool = False
    """GitHub's API limited our requests, and no token was set."""


def parse_duration(text: str) -> float:
    """The seconds in a text such as `5h`, `1h30m` or `90s`. A bare number is seconds."""
    written = text.replace(" ", "").lower()
    match = _DURATION.fullmatch(
        f"{written}s" if written[-1:].isdigit() and not re.search("[dhm]", written) else written
    )
    seconds = sum(float(part or 0) * unit for part, unit in zip(match.groups(), _UNITS, strict=True)) if match else 0
    if not seconds:
        raise BadInput(f"--max-time: {text!r} is not a length of time. Write it as 5h, 1h30m or 90s.")
    return seconds
