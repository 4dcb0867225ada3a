"""Asking for a page, or for the start of a repository, with the crawler's manners and none of the user's tokens."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from proofboard.crawler.downloader import Budget, Downloader
from proofboard.crawler.exchange import Exchange, RequestFailed
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import MAX_REDIRECTS, Settings
from proofboard.crawler.state import CrawlState
from proofboard.crawler.transport import REDIRECTS
from proofboard.evidence.records import urls
from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.fetch import ErrorCause, Request, header
from proofboard.reports.wording import outcome_words

_TRIES = 2


@dataclass(frozen=True)
class Web:
    """The user's routes, and the origins that they typed. Only those may be private."""

    routes: Routes
    typed_origins: frozenset[str]

    def get(self, url: str, check: Callable[[str], None] | None = None) -> tuple[str, Exchange]:
        """Where a URL's redirects end, and the answer there. `check` may refuse each URL before it is asked for."""
        settings = Settings(delay=0, routes=self.routes, typed_origins=self.typed_origins, tokens={})
        first = url
        with closing(Downloader(CrawlState(settings), 0, {})) as downloader:
            for _ in range(MAX_REDIRECTS + 1):
                if check:
                    check(url)
                try:
                    answer = downloader.get(Request(url, "page"), url, Budget(_TRIES))
                except RequestFailed as failed:
                    raise CannotRun(f"{urls.without_query(url)} could not be read: {_why(failed)}.") from None
                if answer.status not in REDIRECTS:
                    return url, answer
                location = urls.normalize(header(answer.headers, "location"), url)
                if not location:
                    raise CannotRun(f"{urls.without_query(url)} redirects to what is no web address.")
                url = self.routes.restore(location, url)
        raise CannotRun(f"{urls.without_query(first)} redirects more than {MAX_REDIRECTS} times.")


def _why(failed: RequestFailed) -> str:
    cause, detail = failed.failure.cause, failed.failure.detail
    if cause is ErrorCause.ADDRESS_REFUSED:
        return "it is a private address, which you did not type"
    return f"{outcome_words(cause)} ({detail})" if detail else outcome_words(cause)
