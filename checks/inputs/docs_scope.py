"""Which URLs are pages of a brand's docs, and the name that each has wherever the docs are served."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from urllib.parse import unquote

from proofboard.checks.inputs import editions
from proofboard.checks.inputs.docs_root import Root
from proofboard.checks.inputs.site_urls import is_docs_page
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Scope
from proofboard.evidence.records.urls import lies_under, page_key

_MOST_FOLDERS = 20
_VALUES_OF_A_PAGE_NAME = 5
_SEARCH_PARAMETERS = ("q", "s", "query", "search", "highlight")
# A wiki keeps its tools, its users and its files apart from its pages, as in `Special:Search`.
_NAMESPACE = re.compile(r"(?<=[/=])([A-Z]\w*):(?!:)")
_PATH_PARAMETER = re.compile(r";\w+=[^/]*")
_WIKI_DOCS = ("Manual", "Help", "API")
_SOURCE_LISTING = re.compile(r"/(?:src|source)/.*\.(?:rs|py|c|cpp|h|java|js|ts|go|rb|hs)\.html$")


@dataclass(frozen=True)
class DocsScope:
    """The docs' root, with what the first page shows of their language and what the board declares."""

    root: Root
    start: str
    """The first page."""
    parameters: frozenset[str]
    """The query parameters that name a page."""
    declared: Scope

    def page_url(self, url: str) -> str:
        """A URL without the parameters that only pick a tab, a search, an action or a session."""
        address, _, query = url.partition("?")
        kept = "&".join(piece for piece in query.split("&") if piece.partition("=")[0] in self.parameters)
        return _PATH_PARAMETER.sub("", address) + (f"?{kept}" if kept else "")

    def name(self, url: str, *, is_listed: bool = False) -> str | None:
        """A page's path below the root, or None if it is no page of the docs."""
        address = urls.without_query(url)
        if not is_docs_page(address) or matches_any(url, self.declared.exclude):
            return None
        key = page_key(url)
        path = self._below_root(key)
        if matches_any(url, self.declared.include):
            return f"//{key}" if path is None else path
        if path is None or self._is_narrowed or not self._is_this_edition(address, path):
            return None
        return path if _is_content(url, self.start, is_listed) else None

    def _below_root(self, key: str) -> str | None:
        rest = key.removeprefix(self._root_key)
        return rest.removeprefix("/") if key.startswith(self._root_key) and rest[:1] in ("", "/", "?") else None

    def _is_this_edition(self, address: str, path: str) -> bool:
        first, slash, _ = urls.without_query(path).partition("/")
        is_folder = bool(slash) or not address.endswith(f"{first}.html")
        if is_folder and (editions.is_edition(first) or first == "blog"):
            return False
        return editions.file_language(address) in ("", editions.file_language(urls.path(self.start)) or "en")

    @cached_property
    def _root_key(self) -> str:
        return page_key(self.root.url)

    @cached_property
    def _is_narrowed(self) -> bool:
        """A glob outside the docs that we found adds to them. One inside says that the globs are all there is."""
        for folder in included_folders(self.declared, self.start):
            path = self._below_root(page_key(folder))
            if path is not None and self._is_this_edition(folder, path):
                return True
        return False


def matches_any(url: str, globs: Iterable[str]) -> bool:
    """Whether a glob matches a URL. One that starts with a slash stands for that path on any host."""
    for glob in globs:
        address = unquote(urls.target(url) if glob.startswith("/") else _without_scheme(url))
        pattern = unquote(_without_scheme(glob))
        if pattern.endswith("/") or "*" not in pattern:  # a folder stands for all that is in it
            pattern = f"{pattern.removesuffix('/')}/*"
        forms = (address, f"{address}/", address.removesuffix("/"), address.removesuffix(".md"))
        if any(fnmatchcase(form, pattern) for form in forms):
            return True
    return False


def included_folders(declared: Scope, start: str) -> list[str]:
    """For each glob that includes, the folder that all its matches lie in."""
    fixed = (re.split(r"[*?\[]", glob)[0].rpartition("/")[0] + "/" for glob in declared.include)
    return list(dict.fromkeys(filter(None, (urls.normalize(folder, start) for folder in fixed))))


def naming_parameters(root: Root, start: str, named: Iterable[str]) -> frozenset[str]:
    """The parameters of the first page's query, and those by which the site's lists and menu tell many pages apart."""
    values: dict[tuple[str, str], set[str]] = defaultdict(set)
    plain: set[str] = set()
    for url in named:
        address, _, query = url.partition("?")
        if not query:
            if len(plain) < _VALUES_OF_A_PAGE_NAME and lies_under(url, root.url):
                plain.add(page_key(url))
        elif lies_under(url, root.url):
            for name, _, value in (piece.partition("=") for piece in query.split("&")):
                if name not in _SEARCH_PARAMETERS and not editions.is_edition(value):
                    values[address, name].add(value)
    most: Counter[str] = Counter()
    for (_, name), found in values.items():
        most[name] = max(most[name], len(found))
    enough = min(_VALUES_OF_A_PAGE_NAME, max(len(plain), 1) + 1)
    own = {piece.partition("=")[0] for piece in start.partition("?")[2].split("&") if piece}
    names = {name for name, count in most.items() if count >= enough}
    return frozenset(names | own if names else ())


def _is_content(url: str, start: str, is_listed: bool) -> bool:
    path = urls.path(url)
    namespace = _NAMESPACE.search(unquote(urls.target(url)))
    if namespace and not is_listed and namespace[1] not in _WIKI_DOCS and namespace[0] not in unquote(start):
        return False
    is_mangled = ":/" in path or path.count("/") > _MOST_FOLDERS  # an address that was taken for a relative link
    return not is_mangled and not _SOURCE_LISTING.search(path)


def _without_scheme(url: str) -> str:
    return url if url.startswith(("/", "*")) else url.partition("://")[2].removeprefix("www.")
