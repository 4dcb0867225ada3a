"""Answering a site's requests from its build folder, as a static host would."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from proofboard.crawler.exchange import Exchange, RequestFailed
from proofboard.crawler.settings import MAX_BODY
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.fetch import ErrorCause, Request

_INDEX = "index.html"
# Fixed here, because `mimetypes` answers differently from one machine to the next.
_TYPES = {
    ".html": "text/html",
    ".htm": "text/html",
    ".txt": "text/plain; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".mdx": "text/markdown; charset=utf-8",
    ".xml": "application/xml",
    ".json": "application/json",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".gz": "application/gzip",
}
_USUAL_BUILDS = ("site", "build", "dist", "html", "_build/html", ".vitepress/dist", "docs/.vitepress/dist", "public")


@dataclass(frozen=True)
class BuildFolder:
    """A folder that stands in for the URLs under `base`. The crawler calls it before it uses the network."""

    root: Path
    base: str
    """The URL of the folder itself, with a slash at its end."""
    whole_origin: bool = True
    """Whether the origin's other paths are kept off the network too."""

    @classmethod
    def open(cls, folder: Path, url: str, *, whole_origin: bool = True) -> Self:
        if not folder.is_dir():
            raise BadInput(
                f"{folder} is not a folder. Build the site first, then name the folder that the build wrote."
            )
        if not any((folder / name).is_file() for name in (_INDEX, urls.path(url).rpartition("/")[2])):
            inner = next((folder / name for name in _USUAL_BUILDS if (folder / name / _INDEX).is_file()), None)
            advice = f"Did you mean {inner}?" if inner else "Name the folder that the build wrote, not its source."
            raise BadInput(f"{folder} has no {_INDEX}. {advice}")
        return cls(folder.resolve(), urls.folder(url), whole_origin)

    @classmethod
    def of_brand(cls, folder: Path, brand: Brand, url: str | None = None) -> Self:
        """Serve the folder as `url`, or else at the address under which it holds the brand's docs page."""
        if url is None:
            page = brand.docs or brand.home
            parents = [page[: place + 1] for place in range(len(urls.origin(page)), len(page)) if page[place] == "/"]
            holding = (base for base in parents if cls(folder.resolve(), base)._answer(page).status != 404)
            url = next(holding, page)
        # A home page on the same origin, outside the folder, has to come from the live site.
        shares_origin = urls.origin(url) == urls.origin(brand.home)
        holds_home = urls.folder(brand.home).startswith(urls.folder(url))
        return cls.open(folder, url, whole_origin=holds_home or not shares_origin)

    def __call__(self, request: Request, url: str) -> Exchange | None:
        origin = urls.origin(self.base)
        if urls.origin(url) != origin:
            # Hosts redirect http and www to the site. Asking the live host would mix its pages with the folder's.
            is_alias = self.whole_origin and _site_name(url) == _site_name(origin)
            return _redirect(origin + urls.target(url)) if is_alias else None
        if f"{url.partition('?')[0]}/".startswith(self.base):
            return self._answer(url)
        if not self.whole_origin:
            return None
        if request.role == "link":  # it may well exist on the host, so it must not count as dead
            raise RequestFailed(ErrorCause.SERVICE_OFF, "The link leads outside the build folder, and was not tried.")
        return self._not_found()

    def _answer(self, url: str) -> Exchange:
        """`/a` is the file `a`, else `a.html`, else a redirect to `/a/`, which is `a/index.html`."""
        address, mark, query = url.partition("?")
        name = unquote(address[len(self.base) :])
        if address.endswith("/"):
            return self._file(name + _INDEX) or self._not_found()
        found = name and (self._file(name) or self._file(f"{name}.html"))
        if found:
            return found
        if not name or self._path(f"{name}/{_INDEX}"):
            return _redirect(f"{address}/{mark}{query}")
        return self._not_found()

    def _not_found(self) -> Exchange:
        plain = Exchange(404, (("Content-Type", "text/plain"),), b"Not found", from_folder=True)
        return self._file("404.html", 404) or plain

    def _file(self, name: str, status: int = 200) -> Exchange | None:
        path = self._path(name)
        if not path:
            return None
        try:
            with path.open("rb") as file:
                body = file.read(MAX_BODY + 1)
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}. Make the build folder readable.") from error
        headers = (("Content-Type", _TYPES.get(Path(name).suffix.lower(), "application/octet-stream")),)
        return Exchange(status, headers, body[:MAX_BODY], cut=len(body) > MAX_BODY, from_folder=True)

    def _path(self, name: str) -> Path | None:
        """The file of that name, unless `..` or a symbolic link takes it outside the folder."""
        if os.name == "nt" and ("\\" in name or ":" in name):  # there these name another host, a drive or a stream
            return None
        try:
            path = (self.root / name).resolve()
            return path if path.is_relative_to(self.root) and path.is_file() else None
        except (OSError, ValueError, RuntimeError):  # a name that is too long or holds a NUL, or a loop of links
            return None


def _redirect(to: str) -> Exchange:
    return Exchange(301, (("Location", to),), from_folder=True)


def _site_name(url: str) -> str:
    return urls.site_name(urls.origin(url).partition("://")[2])
