"""A loopback server that shows the site as a static host would, under the path at which it is published."""

import errno
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from os import PathLike
from pathlib import Path
from socketserver import TCPServer
from typing import BinaryIO
from urllib.parse import quote, unquote

from proofboard.evidence.records.errors import CannotRun

HOST = "127.0.0.1"
_TEXT_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".md": "text/markdown",
    ".txt": "text/plain",
    ".csv": "text/csv",
    ".json": "application/json",
    ".xml": "application/xml",
    ".svg": "image/svg+xml",
    "feed.xml": "application/atom+xml",
}


class SiteServer(ThreadingHTTPServer):
    """Serves a built site on loopback."""

    request_queue_size = 64

    def __init__(self, site: Path, prefix: str, port: int) -> None:
        self.site = site
        self.prefix = prefix
        try:
            super().__init__((HOST, port), partial(_Handler, directory=str(site)))
        except OSError as error:
            cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
            raise CannotRun(
                f"Cannot serve on port {port}: {cause}. Choose another with --port, or let --port 0 pick a free one."
            ) from error

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's would look up this machine's name

    @property
    def origin(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}"

    @property
    def url(self) -> str:
        return self.origin + self.prefix


class _Handler(SimpleHTTPRequestHandler):
    server: SiteServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # a browser may leave in the middle of an answer
            super().handle()

    def send_head(self) -> BytesIO | BinaryIO | None:
        path = self.path.partition("?")[0]
        prefix = self.server.prefix
        if prefix == "/" or unquote(path) not in ("/", unquote(prefix).rstrip("/")):
            return super().send_head()
        self.send_response(HTTPStatus.FOUND)
        self.send_header("Location", prefix)
        self.end_headers()
        return None

    def translate_path(self, path: str) -> str:
        """The file at an address. It is "", which names no file, outside the prefix or the site's folder."""
        address = unquote(path.partition("?")[0])
        prefix = unquote(self.server.prefix)
        if not address.startswith(prefix) or "\0" in address:
            return ""
        file = super().translate_path(quote(address.removeprefix(prefix)))
        return file if Path(file).resolve().is_relative_to(self.server.site.resolve()) else ""

    def guess_type(self, path: str | PathLike[str]) -> str:
        text_type = _TEXT_TYPES.get(Path(path).name) or _TEXT_TYPES.get(Path(path).suffix)
        return f"{text_type}; charset=utf-8" if text_type else super().guess_type(path)

    def list_directory(self, path: str | PathLike[str]) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        page = self.server.site / "404.html"
        if code == HTTPStatus.NOT_FOUND and page.is_file():
            self.error_message_format = page.read_text(encoding="utf-8").replace("%", "%%")
        super().send_error(code, message, explain)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a new build shows at once
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass
