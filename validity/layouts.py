"""The ways in which hosted platforms put a folder of built docs on a host."""

import re
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Layout:
    """Where a host serves a site's files, and the redirects and sitemap that it adds."""

    folder: str = "/"
    other_versions: tuple[str, ...] = ()
    """More folders that serve the same files. They are outside the docs' scope."""
    bare_address: bool = False
    """Whether people give the host alone as the docs' address, which then redirects to the first page."""
    clean_urls: bool = False
    sitemap: Literal["versions", "pages"] | None = None
    """What a sitemap at the root lists: each version's folder, or the pages of every version and language."""

    @property
    def folders(self) -> tuple[str, ...]:
        return self.folder, *self.other_versions

    def address(self, file: str, folder: str | None = None) -> str:
        """The path at which a file is served, from its path among the site's files."""
        path = page_of((folder or self.folder) + file.removeprefix("/"))
        return path.removesuffix(".html") if self.clean_urls else path

    def folder_of(self, path: str) -> str | None:
        return next((folder for folder in self.folders if f"{path}/".startswith(folder)), None)

    def leads_to_first_page(self, path: str) -> bool:
        """True of the folders above the docs, and of the root if that is the docs' address."""
        path = page_of(path).rstrip("/") + "/"
        is_above = path != self.folder and self.folder.startswith(path)
        return is_above or (self.bare_address and path == "/")


def page_of(path: str) -> str:
    return re.sub(r"(?<=/)index\.html$", "", path)


PLAIN = Layout()
FIRST_PAGE = Layout(bare_address=True)
CLEAN_URLS = Layout(clean_urls=True)
LANGUAGES = Layout(bare_address=True, sitemap="pages")


def read_the_docs(version: str) -> Layout:
    return Layout("/en/stable/", ("/en/latest/", f"/en/{version}/"), bare_address=True, sitemap="versions")


def versions(current: str, *older: str) -> Layout:
    return Layout(f"/docs/{current}/", tuple(f"/docs/{one}/" for one in older), bare_address=True, sitemap="pages")
