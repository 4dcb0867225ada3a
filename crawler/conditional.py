"""Conditional requests: requests-cache, over a read-only view of the previous commit."""

import io
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import requests
import urllib3
from requests.adapters import BaseAdapter
from requests.structures import CaseInsensitiveDict
from requests_cache.backends.base import BaseCache
from requests_cache.models.response import CachedResponse
from requests_cache.session import CachedSession

from proofboard.crawler.exchange import Exchange
from proofboard.crawler.holding import is_intact
from proofboard.evidence.answers.document import Document

# Files that are judged by their body. A 304 cannot show that a page has lost a header.
_ROLES = frozenset({"robots", "llms-txt", "llms-full", "sitemap"})
_VALIDATORS = ("etag", "last-modified")
_OF_THE_BODY = ("content-length", "content-encoding", "content-type", "transfer-encoding")

Send = Callable[[requests.PreparedRequest], Exchange]


def _revalidatable(stored: Document) -> bool:
    fetch = stored.fetch
    service = fetch.request.service
    by_body = service.revalidate if service else fetch.request.role in _ROLES
    if not by_body or fetch.status != 200 or fetch.cut:
        return False
    # Its type is judged too, and a corrected one does not change the validators.
    if fetch.request.role == "llms-txt" and stored.media_type not in ("text/plain", "text/markdown"):
        return False
    return any(map(fetch.header, _VALIDATORS)) and is_intact(stored) and not stored.is_html


def ask(request: requests.PreparedRequest, stored: Document, send: Send) -> Exchange:
    """Ask whether a stored file has changed. If not, give it back with the new answer's headers over its own."""
    if not _revalidatable(stored):
        return send(request)
    wire = _Wire(send)
    with CachedSession(backend=_PreviousCommit(stored), expire_after=0, read_only=True) as session:
        session.trust_env = False
        session.adapters = {"": wire}
        response = session.send(request, allow_redirects=False, proxies={})
    if wire.exchange.status != 304:
        return wire.exchange
    fresh = tuple(pair for pair in wire.exchange.headers if pair[0].lower() not in _OF_THE_BODY)
    renewed = {name.lower() for name, _ in fresh}
    kept = tuple(pair for pair in stored.fetch.headers if pair[0].lower() not in renewed)
    return replace(wire.exchange, status=200, headers=kept + fresh, body=response.content, revalidated=True)


class _PreviousCommit(BaseCache):
    """Holds the one entry that the caller matched on exact URL and variant. The default keys merge distinct URLs."""

    def __init__(self, stored: Document) -> None:
        super().__init__()
        self._stored = stored

    def create_key(self, request: Any, *args: Any, **kwargs: Any) -> str:
        return self._stored.fetch.request.key

    def get_response(self, key: str, default: Any = None) -> CachedResponse:
        fetch = self._stored.fetch
        validators = CaseInsensitiveDict({name: fetch.header(name) for name in _VALIDATORS if fetch.header(name)})
        expired = datetime.fromtimestamp(0, UTC)
        return CachedResponse(status_code=200, headers=validators, content=self._stored.body, expires=expired)

    def close(self) -> None:
        """Nothing was opened."""


class _Wire(BaseAdapter):
    """Below the cache. It keeps the real answer, and shows the cache only its status."""

    exchange: Exchange

    def __init__(self, send: Send) -> None:
        self._send = send

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> requests.Response:
        self.exchange = self._send(request)
        response = requests.Response()
        response.status_code = self.exchange.status
        response.request = request
        response.raw = urllib3.HTTPResponse(io.BytesIO())
        return response

    def close(self) -> None:
        """The connection belongs to the transport."""
