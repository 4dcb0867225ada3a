"""A proxy on loopback that notes which hosts an agent asks for. It relays TLS as it is, and keeps no path or body."""

import base64
import http.client
import selectors
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import unquote, urlsplit

from proofboard.crawler import ip_addresses
from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.routes import forwarding_headers
from proofboard.crawler.settings import Settings
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.reports.share.records import MAX_HOSTS

_CHUNK = 65536
_HOP_HEADERS = {"connection", "keep-alive", "proxy-authorization", "proxy-connection", "te", "upgrade", "expect"}
_ERRORS = (RequestFailed, OSError, ValueError, http.client.HTTPException)


class RecordingProxy(ThreadingTCPServer):
    """An HTTP proxy that records each host asked for, and whether it could be reached."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, settings: Settings, may_be_private: Callable[[str], bool]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_address[1]}"
        self.settings = settings
        self.routed = False
        self.closed = threading.Event()
        self._may_be_private = may_be_private
        self._reached: dict[str, bool] = {}

    def hosts(self, *, reached: bool) -> tuple[str, ...]:
        return tuple(sorted(host for host, outcome in self._reached.copy().items() if outcome is reached))

    @contextmanager
    def connection(self, url: str, *, tunnel: bool) -> Iterator[socket.socket]:
        """A socket to a URL's server, or to where it is routed."""
        host = urls.host(url)
        if host not in self._reached and len(self._reached) >= MAX_HOSTS:
            raise RequestFailed(ErrorCause.BUDGET_EXHAUSTED, f"a run may ask for at most {MAX_HOSTS} hosts")
        self._reached.setdefault(host, False)
        if target := self.settings.routes.target(url):
            self.routed = True
            upstream = self._connect(target, private=True, tls=not tunnel)
        elif self.settings.proxy:
            upstream = self._through(self.settings.proxy, url, tunnel)
        else:
            upstream = self._connect(url, private=self.settings.allow_private or self._may_be_private(host), tls=False)
        with upstream:
            self._reached[host] = True
            upstream.settimeout(None)  # a model may think for minutes, and the run has its own limit
            yield upstream

    def _connect(self, url: str, *, private: bool, tls: bool) -> socket.socket:
        host = urls.host(url)
        port = _port(url)
        deadline = time.monotonic() + self.settings.timeout
        upstream = ip_addresses.connect(ip_addresses.permitted(host, port, deadline, private), port, deadline)
        if tls and url.startswith("https:"):
            return ssl.create_default_context().wrap_socket(upstream, server_hostname=host)
        return upstream

    def _through(self, proxy: str, url: str, tunnel: bool) -> socket.socket:
        upstream = self._connect(urls.normalize(proxy) or proxy, private=True, tls=True)
        if tunnel:
            authority = urls.origin(url).partition("://")[2].removesuffix(f":{_port(url)}") + f":{_port(url)}"
            headers = "".join(f"{name}: {value}\r\n" for name, value in {"Host": authority, **_login(proxy)}.items())
            upstream.sendall(f"CONNECT {authority} HTTP/1.1\r\n{headers}\r\n".encode())
            with http.client.HTTPResponse(upstream, method="CONNECT") as answer:
                answer.begin()
            if answer.status != 200:
                upstream.close()
                raise RequestFailed(ErrorCause.NETWORK_DOWN, f"the board's proxy answered {answer.status}")
        return upstream


@contextmanager
def recording(settings: Settings, may_be_private: Callable[[str], bool]) -> Iterator[RecordingProxy]:
    """Run a recording proxy until the block ends."""
    with RecordingProxy(settings, may_be_private) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.closed.set()
            proxy.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: RecordingProxy
    rbufsize = 0  # a buffer would swallow the first bytes of a tunnel
    disable_nagle_algorithm = True
    _answered = False

    def do_CONNECT(self) -> None:
        self._serve(urls.normalize(f"https://{self.path}"), self._tunnel)

    def do_GET(self) -> None:
        self._serve(urls.normalize(urls.origin(self.path)) if self.path.startswith("http://") else None, self._forward)

    do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET

    def handle(self) -> None:
        with suppress(OSError):
            self.handle_one_request()

    def log_message(self, format: str, *args: object) -> None:
        """A request line may hold a credential."""

    def _serve(self, url: str | None, relay: Callable[[str], None]) -> None:
        if not url:
            self.send_error(400, explain="This is a proxy: send CONNECT host:port, or a whole http URL")
            return
        try:
            relay(url)
        except _ERRORS as error:
            if not self._answered:
                why = f"{error.failure.cause}: {error.failure.detail}" if isinstance(error, RequestFailed) else None
                self.send_error(502, explain=why)

    def _tunnel(self, url: str) -> None:
        with self.server.connection(url, tunnel=True) as upstream, selectors.DefaultSelector() as ready:
            self._answer(200, "Connection established", [])
            ready.register(self.connection, selectors.EVENT_READ, (self.connection, upstream))
            ready.register(upstream, selectors.EVENT_READ, (upstream, self.connection))
            while not self.server.closed.is_set():
                for key, _ in ready.select(0.5):
                    source, sink = key.data
                    if data := source.recv(_CHUNK):
                        sink.sendall(data)
                    elif source is upstream:
                        return
                    else:
                        ready.unregister(source)
                        upstream.shutdown(socket.SHUT_WR)

    def _forward(self, url: str) -> None:
        """One request a connection, so that the next, which may be for another host, is seen too."""
        settings = self.server.settings
        path = urls.target(self.path)
        headers = [(k, v) for k, v in self.headers.items() if k.lower() not in {*_HOP_HEADERS, "host"}]
        if target := settings.routes.target(url):
            path = urls.path(target).rstrip("/") + path
            headers += forwarding_headers(url).items()
        elif settings.proxy:
            path = urls.origin(url) + path
            headers += _login(settings.proxy).items()
        with self.server.connection(url, tunnel=False) as upstream:
            client = http.client.HTTPConnection(urls.host(url))
            client.sock = upstream
            client.putrequest(self.command, path, skip_host=True, skip_accept_encoding=True)
            for name, value in [("Host", urls.origin(target or url).partition("://")[2]), *headers]:
                client.putheader(name, value)
            client.endheaders(self._body())
            with client.getresponse() as answer:
                dropped = {*_HOP_HEADERS, "transfer-encoding"}
                kept = [(name, value) for name, value in answer.getheaders() if name.lower() not in dropped]
                self._answer(answer.status, answer.reason, [*kept, ("Connection", "close")])
                while data := answer.read1(_CHUNK):
                    self.wfile.write(data)

    def _answer(self, status: int, reason: str, headers: list[tuple[str, str]]) -> None:
        self._answered = True
        self.send_response_only(status, reason)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()

    def _body(self) -> Iterator[bytes]:
        """The request's body, framed as it came."""
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            yield from self._exactly(int(self.headers.get("Content-Length", 0)))
            return
        size = 1
        while size:
            line = self.rfile.readline(_CHUNK)
            size = int(line.partition(b";")[0], 16)
            yield line
            yield from self._exactly(size + 2)

    def _exactly(self, size: int) -> Iterator[bytes]:
        while size > 0:
            data = self.rfile.read(min(size, _CHUNK))
            if not data:
                return
            size -= len(data)
            yield data


def _port(url: str) -> int:
    return urlsplit(url).port or (443 if url.startswith("https:") else 80)


def _login(proxy: str) -> dict[str, str]:
    parts = urlsplit(proxy)
    pair = f"{unquote(parts.username or '')}:{unquote(parts.password or '')}"
    return {"Proxy-Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"} if parts.username else {}
