"""A real HTTP server on loopback that plays any number of sites, and logs what it is asked."""

import contextlib
import json
import socket
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

from proofboard.evidence.records import services
from proofboard.evidence.records.brand import Package

PROSE = "Acme is an invented product. It stores documents and finds them again when you ask. " * 8
SHELL = '<!doctype html><title>The Acme app</title><div id="root"></div><script src="/main.js"></script>'
CHALLENGE = (
    '<html><head><title>Just a moment...</title><meta name="robots" content="noindex"></head>'
    "<body><script>window._cf_chl_opt={}</script></body></html>"
)


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict | list = field(default_factory=dict)


@dataclass
class Seen:
    url: str
    headers: dict
    time: float


def redirect(to, status=301):
    return Reply("", status, {"Location": to})


def as_json(data, status=200, headers=None):
    return Reply(json.dumps(data), status, {"Content-Type": "application/json", **(headers or {})})


def page(url, body="", head=""):
    """A sound server-rendered page."""
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<title>Acme, an invented product</title>\n'
        '<meta name="description" content="Acme is an invented product that stores documents and finds them.">\n'
        f'<link rel="canonical" href="{url}">\n{head}</head>\n'
        f"<body>\n<h1>Acme</h1>\n<p>{PROSE}</p>\n{body}\n</body></html>"
    )


class Web(ThreadingHTTPServer):
    """`pages` maps a URL, `<origin>/*` or `*` to a body, a Reply, or a function of the handler.

    A function may return a reply, or write to the socket itself and return None. A routed request is known by its
    original URL, and a direct one by this server's own.
    """

    request_queue_size = 1024

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.pages = {}
        self.log = []
        self.connections = set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
        for connection in list(self.connections):
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def handle_error(self, request, client_address):
        """The crawler hangs up on purpose."""

    def asked(self, prefix=""):
        return [seen.url for seen in self.log if seen.url.startswith(prefix)]

    def gaps(self, part):
        """The seconds between the requests whose URL holds that text."""
        return [b - a for a, b in pairwise(seen.time for seen in self.log if part in seen.url)]

    def brand(self, id, *, docs=False, packages=(), repo=False):
        """Serve an invented brand that passes every aeo check, and give its declaration."""
        home, manual = f"https://{id}.example", f"https://docs.{id}.example"
        declared = {"id": id, "domain": f"{id}.example"}
        self.pages |= {
            f"{home}/": page(f"{home}/", f'<a href="/about">About</a> <a href="{manual}/">Docs</a>'),
            f"{home}/about": page(f"{home}/about"),
            f"{home}/robots.txt": "User-agent: *\nDisallow: /private\n",
            f"{home}/llms.txt": f"# Acme\n\n## Pages\n\n- [About]({home}/about)\n",
            f"{home}/llms-full.txt": f"# Acme\n\n{PROSE}\n",
        }
        if docs:
            declared["docs"] = f"{manual}/"
            self.pages[f"{manual}/"] = page(f"{manual}/", '<a href="/quickstart">Quickstart</a>')
            self.pages[f"{manual}/quickstart"] = page(f"{manual}/quickstart")
        source = f"{services.GITHUB}/{id}/{id}"
        if repo or packages:
            self.pages[source] = page(source)
        if repo:
            declared["repo"] = f"{id}/{id}"
            self.pages[f"{services.GITHUB_API}/repos/{id}/{id}"] = as_json({"private": False, "description": "A tool"})
            self.pages[f"{services.GITHUB_API}/repos/{id}/{id}/readme"] = as_json({"size": 900})
        for registry in packages:
            declared.setdefault("packages", []).append(f"{registry}:{id}")
            links = {"Homepage": home, "Source": source}
            pypi = {"info": {"name": id, "summary": "A client", "description": PROSE, "project_urls": links}}
            npm = {"name": id, "version": "1", "description": "A client", "readme": PROSE}
            document = pypi if registry == "pypi" else npm | {"homepage": home, "repository": source}
            self.pages[Package(registry, id).url] = as_json(document)
        return declared


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        web, host = self.server, self.headers.get("X-Forwarded-Host")
        web.connections.add(self.connection)
        origin = f"{self.headers['X-Forwarded-Proto']}://{host}" if host else web.origin
        self.url = origin + self.path if self.path.startswith("/") else self.path
        web.log.append(Seen(self.url, dict(self.headers), time.monotonic()))
        keys = (self.url, self.url.partition("?")[0] + "?*", f"{origin}/*", "*")
        reply = next((web.pages[key] for key in keys if key in web.pages), Reply("Not found", 404))
        if callable(reply) and (reply := reply(self)) is None:
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = list(reply.headers.items() if isinstance(reply.headers, dict) else reply.headers)
        if not any(name.lower() == "content-type" for name, _ in headers):
            headers.append(("Content-Type", f"text/{'html' if body[:1] == b'<' else 'plain'}; charset=utf-8"))
        unchanged = ("ETag", self.headers.get("If-None-Match")) in headers
        self.send_response_only(304 if unchanged else reply.status)
        for name, value in [*headers, ("Content-Length", len(body))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if unchanged else body)

    do_POST = do_GET

    def finish(self):
        self.server.connections.discard(self.connection)
        super().finish()

    def log_message(self, *args):
        pass


def closed_port():
    """The origin of a loopback port that nothing listens on."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}"
