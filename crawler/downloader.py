"""Asks for one URL politely: within the budget, at the operator's pace, by its route, with one retry."""

import logging
import math
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import quote, urlsplit

from requests import PreparedRequest

from proofboard.crawler import api_answers, decoding, ip_addresses
from proofboard.crawler.clock import now
from proofboard.crawler.exchange import Exchange, RequestFailed
from proofboard.crawler.routes import forwarding_headers
from proofboard.crawler.settings import MAX_WAIT, PUBLIC_DELAY
from proofboard.crawler.state import CrawlState
from proofboard.crawler.throttle import Throttle, Turn
from proofboard.crawler.transport import Attempt, Transport, prepare, proxy_login_refused
from proofboard.evidence.answers.answer import is_rate_limit
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.fetch import (
    AS_AGENT,
    FETCH_TOOL,
    FIREWALL_TEST,
    MARKDOWN,
    ErrorCause,
    Headers,
    Request,
    header,
)
from proofboard.evidence.safe_headers import REDACTED

_FILE_ENDINGS = (".txt", ".md", ".mdx", ".xml", ".gz", ".json", ".js", ".mjs", ".yaml", ".yml")
_MAX_TIMEOUTS = 6
_SECONDARY_LIMIT_WAIT = 60.0  # what GitHub's documentation asks for
log = logging.getLogger("proofboard")


@dataclass
class Budget:
    """How many requests a brand may make, and how many it has made."""

    limit: int
    used: int = 0

    def require(self, reserve: int = 0) -> None:
        """Raise unless a request is left, besides `reserve` that are kept back."""
        limit = max(self.limit - reserve, 0)
        if self.used >= limit:
            raise RequestFailed(ErrorCause.BUDGET_EXHAUSTED, f"the budget of {limit} requests was spent")

    def spend(self) -> None:
        self.require()
        self.used += 1


class Downloader:
    """Sends one brand's requests, one at a time."""

    def __init__(self, state: CrawlState, rank: int, tokens: Mapping[str, str]) -> None:
        self._state = state
        self._settings = state.settings
        self._tokens = tokens
        self._transport = Transport()
        self._timeouts: Counter[str] = Counter()
        self.throttle = Throttle(state, rank)

    def close(self) -> None:
        self.throttle.close()
        self._transport.close()

    def headers(self, request: Request, url: str) -> dict[str, str]:
        """The request headers that are stored. Credentials are added only on the way out."""
        agent = self._state.user_agent
        if request.variant.startswith(AS_AGENT):
            agent += f" testing as {request.variant.removeprefix(AS_AGENT)}"
        if request.variant == MARKDOWN:
            accept = "text/markdown"
        elif request.variant in (FETCH_TOOL, FIREWALL_TEST):
            accept = "text/markdown, text/html, */*"
        elif api := request.api_at(url):
            accept = api.accept
        elif urls.path(url).lower().endswith(_FILE_ENDINGS) or urls.path(url).startswith("/.well-known/"):
            accept = "*/*"
        else:
            accept = "text/html, */*;q=0.8"
        return {"User-Agent": agent, "Accept": accept}

    def get(
        self, request: Request, url: str, budget: Budget, stored: Document | None = None, *, retry: bool = True
    ) -> Exchange:
        """Ask for a URL, with one retry. A 5xx counts against a site, so it stands only when both tries end in one."""
        from_folder = self._settings.local(request, url) if self._settings.local else None
        if from_folder:
            budget.spend()
            self._state.answered = True
            return from_folder
        result = self._logged_try(request, url, budget, stored)
        is_limited = isinstance(result, Exchange) and _is_limit(request, url, result)
        is_broken = isinstance(result, RequestFailed) and result.failure.cause in (ErrorCause.TIMEOUT, ErrorCause.RESET)
        if retry and (is_limited or is_broken or _is_5xx(result)):
            self._state.stop.wait(0 if is_limited else 2 * self._settings.delay)
            second = self._logged_try(request, url, budget, stored)
            if _is_5xx(result) or (isinstance(second, Exchange) and not _is_5xx(second)):
                result = second
        if isinstance(result, RequestFailed):
            raise result
        return result

    def _logged_try(
        self, request: Request, url: str, budget: Budget, stored: Document | None
    ) -> Exchange | RequestFailed:
        """A log may be public, so of a URL that a redirect gave it has only the origin."""
        shown = url if url == request.url else f"{request.url} at {urls.origin(url)}"
        name = f"{request.variant} {shown}".lstrip()
        try:
            exchange = self._try(request, url, budget, stored)
        except RequestFailed as failed:
            log.debug("GET %s: %s", name, f"{failed.failure.cause} {failed.failure.detail}".strip())
            return failed
        log.debug("GET %s: %d, %d bytes", name, 304 if exchange.revalidated else exchange.status, len(exchange.body))
        return exchange

    def _try(self, request: Request, url: str, budget: Budget, stored: Document | None) -> Exchange:
        origin = urls.origin(url)
        if self._timeouts[origin] >= _MAX_TIMEOUTS:
            raise RequestFailed(
                ErrorCause.TIMEOUT, f"not asked, after {_MAX_TIMEOUTS} timeouts in a row from this origin"
            )
        budget.require()
        with self.throttle.turn(url) as turn:
            budget.spend()
            try:
                exchange = self._send(request, url, turn, stored)
            except RequestFailed as failed:
                if failed.failure.cause is ErrorCause.TIMEOUT:
                    self._timeouts[origin] += 1
                raise self._ours_or_theirs(failed) from None
            self._timeouts[origin] = 0
            self._note_wait(request, url, exchange, turn)
        api = request.api_at(url)
        return api_answers.public_part(api, exchange) if api and api.token_variable else exchange

    def _note_wait(self, request: Request, url: str, exchange: Exchange, turn: Turn) -> None:
        """Tell the pace how long the host wants to be left alone."""
        stated = seconds_to_wait(exchange.headers)
        if _is_limit(request, url, exchange):
            # GitHub's 403 means that the hour's requests are spent, unless it names a wait.
            usual = math.inf if exchange.status == 403 else min(5 * self._settings.delay, MAX_WAIT)
            turn.retry_after = usual if stated is None else stated
            turn.is_limited = True
        elif urls.origin(url) == services.GITHUB_API and api_answers.is_secondary_limit(exchange):
            turn.retry_after = _SECONDARY_LIMIT_WAIT
            turn.is_limited = True
            raise RequestFailed(ErrorCause.RATE_LIMITED, "GitHub answered 403: a secondary rate limit")
        elif exchange.status == 503 and not request.variant.startswith(AS_AGENT):
            turn.retry_after = stated

    def _ours_or_theirs(self, failed: RequestFailed) -> RequestFailed:
        definite = failed.failure.cause in (ErrorCause.NO_SUCH_DOMAIN, ErrorCause.CONNECTION_REFUSED)
        if definite and self._state.went_offline():
            failed = RequestFailed(ErrorCause.NETWORK_DOWN, "servers that had answered could not be reached either")
        self._state.failures.add(failed.failure.cause.value)
        return failed

    def _send(self, request: Request, url: str, turn: Turn, stored: Document | None) -> Exchange:
        settings = self._settings
        routed = settings.routes.target(url)
        wire_url = routed or url
        headers = self.headers(request, url) | {"Accept-Encoding": decoding.ACCEPT_ENCODING}
        if routed:
            headers |= forwarding_headers(url)
        timeout = settings.timeout
        secret = ""
        api = request.api_at(url)
        if api and settings.routes.may_carry_secrets(url):
            timeout *= api.timeout_factor
            secret = self._tokens.get(api.name, "")
            if secret and api.token_parameter:
                wire_url += f"{'&' if '?' in wire_url else '?'}{api.token_parameter}={quote(secret)}"
            elif secret:
                headers["Authorization"] = f"Bearer {quote(secret)}"
        private = bool(routed) or settings.allow_private or urls.origin(url) in settings.typed_origins
        attempt = Attempt(time.monotonic() + timeout, private, None if routed else settings.proxy)
        prepared = prepare(wire_url, headers)
        try:
            exchange = self._exchange(prepared, attempt, stored)
        finally:
            turn.sent_at = attempt.sent_at or time.monotonic()
            is_public = ip_addresses.is_public(attempt.peer[0]) if attempt.peer else not private
            if is_public or attempt.proxy:
                turn.delay = max(turn.delay, PUBLIC_DELAY)
        if attempt.proxy and exchange.status == 407:
            raise proxy_login_refused()
        if attempt.peer:
            turn.peer = attempt.peer
            self._state.heard_from(attempt.peer)
        return _without(secret, exchange) if secret else exchange

    def _exchange(self, prepared: PreparedRequest, attempt: Attempt, stored: Document | None) -> Exchange:
        if attempt.proxy:
            _check_behind_proxy(prepared.url or "", attempt)
        try:
            if stored:
                from proofboard.crawler import conditional  # slow to import, and an audit has nothing stored

                return conditional.ask(prepared, stored, lambda request: self._transport.exchange(request, attempt))
            return self._transport.exchange(prepared, attempt)
        except RequestFailed as failed:
            if attempt.proxy and not attempt.peer:
                raise RequestFailed(ErrorCause.NETWORK_DOWN, "the proxy cannot be reached") from failed
            raise


def _is_5xx(result: Exchange | RequestFailed) -> bool:
    return isinstance(result, Exchange) and result.status >= 500


def _is_limit(request: Request, url: str, exchange: Exchange) -> bool:
    """A firewall's answer to another agent's name may be a 429 too, and is not about our pace."""
    return is_rate_limit(url, exchange.status, exchange.headers) and not request.variant.startswith(AS_AGENT)


def _check_behind_proxy(url: str, attempt: Attempt) -> None:
    """The proxy resolves the name itself, so this is all that can be checked. Our own DNS may know no outside name."""
    try:
        ip_addresses.permitted(urls.host(url), urlsplit(url).port or 443, attempt.deadline, attempt.allow_private)
    except RequestFailed as failed:
        if failed.failure.cause is ErrorCause.ADDRESS_REFUSED:
            raise


def _without(secret: str, exchange: Exchange) -> Exchange:
    """An API's answer may quote the key that it was given."""
    headers = tuple((name, value.replace(secret, REDACTED)) for name, value in exchange.headers)
    return replace(exchange, headers=headers, body=exchange.body.replace(secret.encode(), REDACTED.encode()))


def seconds_to_wait(headers: Headers) -> float | None:
    """The wait that Retry-After names, if any. A date is counted from the answer's own, and not from our clock."""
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
