"""A requests adapter with our cap on size, our deadline and our address guard."""

import contextlib
import http.client
import os
import socket
import ssl
import tempfile
import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

import certifi
import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from proofboard.crawler import decoding, ip_addresses, timers
from proofboard.crawler.exchange import Exchange, RequestFailed
from proofboard.crawler.response_head import Response
from proofboard.crawler.settings import MAX_BODY, PROXY_VARIABLE
from proofboard.evidence.records.fetch import ErrorCause, Headers
from proofboard.evidence.user_errors import disk_errors

_MAX_HEADER = 8192
_KEPT_WHOLE = ("link", "x-robots-tag")  # lists that checks read to the end
_CHUNK = 128 * 1024
_decoding = threading.Lock()
REDIRECTS = (301, 302, 303, 307, 308)


@dataclass
class Attempt:
    """The limits of one request, and what its connection learned."""

    deadline: float
    allow_private: bool
    proxy: str | None = None
    sent_at: float | None = None
    peer: tuple[str, int] | None = None
    expired: bool = False
    _socket: socket.socket | None = None

    def watch(self, connection: socket.socket) -> None:
        """Keep a handle of our own: TLS replaces the socket object, and http.client drops it before the body."""
        self.release()
        self._socket = socket.socket(fileno=socket.dup(connection.fileno()))
        self.peer = self._socket.getpeername()[:2]

    def expire(self) -> None:
        """A socket timeout counts each read, so a dripping answer is ended by shutting the socket."""
        self.expired = True
        with contextlib.suppress(OSError, AttributeError):
            self._socket.shutdown(socket.SHUT_RDWR)  # type: ignore[union-attr]

    def release(self) -> None:
        if self._socket:
            self._socket.close()


_attempt: ContextVar[Attempt] = ContextVar("attempt")


class _Guarded(HTTPConnection):
    response_class = Response

    def _new_conn(self) -> socket.socket:
        attempt = _attempt.get()
        host = self._dns_host.strip("[]")
        allowed = ip_addresses.permitted(
            host, self.port, attempt.deadline, attempt.allow_private or bool(attempt.proxy)
        )
        connection = ip_addresses.connect(allowed, self.port, attempt.deadline)
        connection.settimeout(max(attempt.deadline - time.monotonic(), 0.001))
        attempt.watch(connection)
        return connection

    def request(self, *args: Any, **kwargs: Any) -> None:
        attempt = _attempt.get()
        if self.sock:
            attempt.watch(self.sock)
        super().request(*args, **kwargs)
        attempt.sent_at = time.monotonic()


class _GuardedTLS(_Guarded, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Guarded


class _TLSPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _GuardedTLS


@cache
def _tls(bundle: str) -> ssl.SSLContext:
    """Loading the roots takes far longer than a request, so all connections share them."""
    return ssl.create_default_context(cafile=bundle)


class Transport(HTTPAdapter):
    """Sends one request. It has no Session, so that no cookie, .netrc entry or proxy variable can reach a request."""

    def __init__(self) -> None:
        super().__init__(pool_connections=1, pool_maxsize=1)
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _TLSPool}

    def proxy_manager_for(self, proxy: str, **kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **kwargs)
        manager.pool_classes_by_scheme = self.poolmanager.pool_classes_by_scheme
        return manager

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        if url.startswith("https"):
            conn.conn_kw["ssl_context"] = _tls(authorities())

    def build_response(self, req: Any, resp: Any) -> requests.Response:
        response = requests.Response()
        response.raw = resp
        return response

    def exchange(self, request: requests.PreparedRequest, attempt: Attempt) -> Exchange:
        _attempt.set(attempt)
        seconds = max(attempt.deadline - time.monotonic(), 0.001)
        timer = timers.call_at(attempt.deadline, attempt.expire)
        try:
            exchange = _read(self.send(request, timeout=seconds, proxies={"all": attempt.proxy or ""}).raw)
        except (OSError, ValueError, urllib3.exceptions.HTTPError, http.client.HTTPException) as error:
            raise RequestFailed(ErrorCause.TIMEOUT) if attempt.expired else _classify(error) from None
        finally:
            timer.cancel()
            attempt.release()
        if attempt.expired:  # a shut socket looks like the end of a body that has no length
            raise RequestFailed(ErrorCause.TIMEOUT)
        return exchange


def prepare(url: str, headers: dict[str, str]) -> requests.PreparedRequest:
    """A GET request that sends the URL exactly as the evidence records it, where requests would quote it again."""
    request = requests.PreparedRequest()
    request.method = "GET"
    request.url = url
    request.prepare_headers(headers)
    return request


def _read(raw: Any) -> Exchange:
    pairs: Headers = raw._original_response.pairs
    headers = tuple(
        (name, value if name.lower() in _KEPT_WHOLE else value[:_MAX_HEADER])
        for name, value in pairs
        if name.lower() != "set-cookie"
    )
    try:
        if raw.status in REDIRECTS and any(name.lower() == "location" for name, _ in pairs):
            cookies = (value for name, value in pairs if name.lower() == "set-cookie" and "=" in value)
            return Exchange(raw.status, headers, cookies=tuple(one.partition("=")[0][:80] for one in cookies))
        encodings = ", ".join(value for name, value in pairs if name.lower() == "content-encoding")
        return Exchange(raw.status, headers, *_body(raw, encodings))
    finally:
        raw.close()
        raw.release_conn()


def _body(raw: Any, encodings: str) -> tuple[bytes, bool]:
    """Hundreds of bodies arrive at once. A long one waits on disk, and comes into memory only when it is whole."""
    with tempfile.SpooledTemporaryFile(_CHUNK) as spool:
        while spool.tell() <= MAX_BODY and not raw.closed:
            chunk = raw.read(_CHUNK, decode_content=False)
            if not chunk:
                break
            with disk_errors():  # a full disk must not be taken for the site's failure
                spool.write(chunk)
                spool.flush()
        with _decoding:
            spool.seek(0)
            return decoding.decode(spool.read(), encodings)


def _classify(error: BaseException) -> RequestFailed:
    """Details are our own words: a library's message can hold the URL, and with it an API key."""
    for link in _chain(error):
        if isinstance(link, ssl.SSLCertVerificationError):
            return RequestFailed(ErrorCause.BAD_CERTIFICATE, getattr(link, "verify_message", ""))
        if isinstance(link, TimeoutError):
            return RequestFailed(ErrorCause.TIMEOUT)
        if str(link).startswith("Tunnel connection failed: 407"):
            return proxy_login_refused()
        if isinstance(link, ConnectionError | ssl.SSLEOFError | http.client.IncompleteRead):
            return RequestFailed(ErrorCause.RESET)
    return RequestFailed(ErrorCause.BAD_RESPONSE, type(link).__name__)


def authorities() -> str:
    """The file of the certificate authorities to trust."""
    return os.environ.get("SSL_CERT_FILE") or certifi.where()


def proxy_login_refused() -> RequestFailed:
    """The failure for a proxy's 407."""
    return RequestFailed(ErrorCause.NETWORK_DOWN, f"the proxy wants a login; check {PROXY_VARIABLE}")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
