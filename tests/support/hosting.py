"""A host for a board: its built site, and its repository behind git's own HTTP server, over HTTPS on loopback."""

import gzip
import os
import ssl
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlsplit

import trustme

from support.boards import git
from support.web import Reply, Web, redirect

SITE = "https://boards.example/tools/"
REPOSITORY = "https://git.example/owner/board"


class Hosting:
    """Serves `site` at SITE and the bare repository `bare` at REPOSITORY, to those who take its `routes`."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        authority = trustme.CA()
        self.authorities = folder / "authorities.pem"
        authority.cert_pem.write_to_path(self.authorities)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self.web = Web(context)
        self.web.pages["*"] = self._answer
        self.site = folder / "site"
        self.bare = folder / "git/owner/board"
        self.sent = 0
        """The bytes of git's answers."""
        self.routes = [f"--route=https://{host}.example={self.web.origin}" for host in ("boards", "git")]

    def push(self, board):
        if not self.bare.exists():
            object_format = git(board, "rev-parse", "--show-object-format")
            git(board, "init", "--quiet", "--bare", "-b", "main", f"--object-format={object_format}", self.bare)
            self.configure("uploadpack.allowFilter", "true")
        git(board, "push", "--quiet", "--force", self.bare, "HEAD:refs/heads/main")

    def configure(self, key, value):
        git(self.bare, "config", key, value)

    def edit(self, page, old, new):
        file = self.site / page / "index.html"
        html = file.read_text(encoding="utf-8")
        assert old in html
        file.write_text(html.replace(old, new, 1), encoding="utf-8")

    def _answer(self, handler):
        url = urlsplit(handler.url)
        if not url.path.startswith(urlsplit(SITE).path):
            return self.git_answer(handler, url)
        file = Path(self.site, unquote(url.path.removeprefix(urlsplit(SITE).path)))
        if file.is_dir() and not url.path.endswith("/"):
            return redirect(f"{url.path}/")
        file = file / "index.html" if file.is_dir() else file
        return Reply(file.read_bytes()) if file.is_file() else Reply("Not found", 404)

    def git_answer(self, handler, url):
        variables = {
            "GIT_PROJECT_ROOT": str(self.bare.parent.parent),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REQUEST_METHOD": handler.command,
            "PATH_INFO": url.path,
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": handler.headers.get("Content-Type", ""),
            "GIT_PROTOCOL": handler.headers.get("Git-Protocol", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=_body(handler), env=os.environ | variables, capture_output=True
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        headers.pop("Content-Length", None)
        self.sent += len(body)
        return Reply(body, int(headers.pop("Status", "200")[:3]), headers)


def _body(handler):
    body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
    if handler.headers.get("Transfer-Encoding") == "chunked":
        while size := int(handler.rfile.readline(), 16):
            body += handler.rfile.read(size)
            handler.rfile.readline()
        handler.rfile.readline()
    return gzip.decompress(body) if handler.headers.get("Content-Encoding") == "gzip" else body
