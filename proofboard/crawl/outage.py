"""Telling an outage of ours from a day on which only dead sites were due."""

from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from itertools import islice

from proofboard.crawl.options import Summary
from proofboard.crawl.plan import Plan
from proofboard.crawler.downloader import Budget, Downloader
from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.pace import WITNESSES
from proofboard.crawler.state import CrawlState
from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.fetch import Request, robots_request


class Outage(CannotRun):
    """No server answered, so no fetch was stored. `summary` has what was committed all the same."""

    def __init__(self, message: str, summary: Summary) -> None:
        super().__init__(message)
        self.summary = summary


def is_online(plan: Plan, tried: Collection[str]) -> bool:
    """Whether another brand, which answered at its last visit, answers a request for its robots.txt now."""
    state = CrawlState(plan.settings)
    with closing(Downloader(state, 0, {})) as downloader:
        for request in islice(_witnesses(plan, tried), WITNESSES):
            with suppress(RequestFailed):
                downloader.get(request, request.url, Budget(1), retry=False)
                return True
    return False


def _witnesses(plan: Plan, tried: Collection[str]) -> Iterator[Request]:
    for id in plan.last.record.visits if plan.last else ():
        if plan.last and id in plan.config.brands and id not in tried:
            request = robots_request(plan.config.brands[id].home)
            fetch = plan.last.manifest(id).by_key.get(request.key)
            if fetch and fetch.status and not fetch.held:
                yield request
