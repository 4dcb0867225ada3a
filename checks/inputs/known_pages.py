"""The pages of a brand's docs that some list or link has named, each once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from proofboard.checks.inputs import editions
from proofboard.checks.inputs.docs_scope import DocsScope
from proofboard.checks.inputs.sample import MOST_LINKED
from proofboard.checks.inputs.site_urls import names_markdown
from proofboard.evidence.answers.document import Document

MOST_LISTED = 100_000
_MOST_REFERRERS = 10
_MOST_SPELLINGS = 3
_COPY_DEPTH = 3


@dataclass(slots=True)
class KnownPage:
    """One page, under each URL that has named it."""

    source: str
    """What named it first: `docs`, `sitemap`, `llms.txt` or `links`."""
    urls: tuple[str, ...]
    distance: int = 0
    """How many links lead to it from the docs page or a list."""
    referrers: tuple[Document, ...] = ()
    """The first few pages that link it."""


class KnownPages:
    """The pages by their path below the docs' root."""

    def __init__(self, scope: DocsScope) -> None:
        self.pages: dict[str, KnownPage] = {}
        self.is_full = False
        self._scope = scope
        self._names: dict[str, str | None] = {}
        self._copies: set[str] = set()
        self._linked = 0
        self._size_when_compared = 0

    @property
    def links_kept(self) -> int:
        """How many different links are remembered, whether or not they lead to a page of the docs."""
        return len(self._names)

    def add_listed(self, named: Iterable[str], source: str) -> list[str]:
        """Take in a list's URLs. Gives the names that are new."""
        new = []
        for written in named:
            url = self._scope.page_url(written.partition("#")[0])
            name = self._scope.name(url, is_listed=True)
            if name is not None and self._add(name, KnownPage(source, (url,)), len(self.pages) < MOST_LISTED):
                new.append(name)
        return new

    def add_linked(self, links: Iterable[str], referrer: Document, distance: int) -> list[str]:
        """Take in the links of a page. Gives the names that are new."""
        new = []
        for link in links:
            if link not in self._names:
                new += self._add_link(link, distance)
            name = self._names.get(link)
            page = None if name is None else self.pages.get(name)
            if page and len(page.referrers) < _MOST_REFERRERS and referrer not in page.referrers:
                page.referrers += (referrer,)
        return new

    def names(self, urls: Iterable[str]) -> list[str]:
        """The names of those URLs that could be pages of the docs."""
        found = (self._names[url] if url in self._names else self._name(url) for url in urls)
        return [name for name in found if name is not None]

    def shallowness(self, name: str) -> tuple[int, int, bool, str]:
        """Sorts the pages that are likeliest to link many others first."""
        page = self.pages[name]
        return name.count("/"), page.distance, not page.urls[0].endswith(("/", "/index.html")), name

    def drop_copies(self) -> list[str]:
        """Forget each folder that its name and pages show to be another version or a mirror. Gives the names."""
        if len(self.pages) <= self._size_when_compared + self._size_when_compared // 20:
            return []
        self._size_when_compared = len(self.pages)
        inside: dict[str, list[str]] = defaultdict(list)
        for name in self.pages:
            parts = name.split("/")
            for depth in range(1, min(len(parts), _COPY_DEPTH + 1)):
                inside["/".join(parts[:depth])].append("/".join(parts[depth:]))
        versions = [folder for folder in inside if editions.may_be_edition(folder.rpartition("/")[2])]
        mirrors = [
            one for one in inside if all(names_markdown(self.pages[f"{one}/{path}"].urls[0]) for path in inside[one])
        ]
        copies = {folder for folder in (*versions, *mirrors) if self._is_copy(folder, inside[folder], versions)}
        self._copies |= copies
        dropped = [name for name in self.pages if self._is_in_copy(name)] if copies else []
        for name in dropped:
            del self.pages[name]
        self._size_when_compared = len(self.pages)
        return dropped

    def _is_copy(self, folder: str, paths: list[str], versions: list[str]) -> bool:
        """Whether half of a folder's pages are also beside it, or in a newer version beside it."""
        parent, slash, name = folder.rpartition("/")
        siblings = (one.rpartition("/")[2] for one in versions if one.rpartition("/")[0] == parent)
        newest = max(siblings, key=lambda one: (editions.preference(one), one), default=name)
        places = [parent + slash, *([f"{parent}{slash}{newest}/"] if folder in versions and newest != name else [])]
        repeated = sum(any(place + path in self.pages for place in places) for path in paths)
        return 2 * repeated >= len(paths) and (repeated >= 2 or (len(paths) == 1 and name[-1].isdigit()))

    def _name(self, written: str) -> str | None:
        return self._scope.name(self._scope.page_url(written.partition("#")[0]), is_listed=True)

    def _add_link(self, link: str, distance: int) -> list[str]:
        url = self._scope.page_url(link)
        name = self._scope.name(url)
        if len(self._names) < MOST_LISTED:
            self._names[link] = name
        if name is None:
            return []
        if not self._add(name, KnownPage("links", (url,), distance), self._linked < MOST_LINKED):
            return []
        self._linked += 1
        return [name]

    def _add(self, name: str, page: KnownPage, has_room: bool) -> bool:
        known = self.pages.get(name)
        if known:
            if page.urls[0] not in known.urls and len(known.urls) < _MOST_SPELLINGS:
                known.urls = tuple(sorted((*known.urls, *page.urls), key=names_markdown))
            return False
        if self._is_in_copy(name):
            return False
        if has_room:
            self.pages[name] = page
        self.is_full |= not has_room
        return has_room

    def _is_in_copy(self, name: str) -> bool:
        return any(f"{name}/".startswith(f"{folder}/") for folder in self._copies)
