"""Recognising a cycle's brands: by host, by URL, by package, and by name in an answer."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import Brand
from proofboard.reports.share.records import Cycle

# Scripts that put no space between words do not make a name part of a longer word.
_LETTER = r"[^\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_ADDRESS = re.compile(
    r"https?://[^\s<>\"'`)\]]+|(?<![\w@./-])(?:[a-z0-9-]{1,63}\.){1,8}[a-z]{2,24}(?![\w-])", re.I | re.A
)
_EXACT_CASE_UP_TO = 3
MARK = r"\x00[^\x00\x01]+\x01"
"""What stands for a mention in a marked answer: the brand's id between two control characters."""


class BrandMatcher:
    """Tells which of a cycle's brands a host, URL, package or name belongs to."""

    def __init__(self, cycle: Cycle) -> None:
        self._folders = _owners((folder, brand.id) for brand in cycle.brands for folder in _folders(brand))
        self._hosts = _owners((host, brand.id) for brand in cycle.brands for host in _hosts(brand))
        self._packages = _owners((name, brand.id) for brand in cycle.brands for name in _packages(brand))
        names = [(name, brand.id) for brand in cycle.brands for name in _names(brand, cycle.aliases.get(brand.id, ()))]
        self._names = _owners((name.lower(), brand) for name, brand in names)
        variants = sorted({name for name, _ in names}, key=lambda name: (-len(name), name))
        choices = "|".join(re.escape(s) if len(s) <= _EXACT_CASE_UP_TO else f"(?i:{re.escape(s)})" for s in variants)
        self._mention = re.compile(rf"{MARK}|(?<!{_LETTER})(?<!{_LETTER}_)(?:{choices})(?!_?{_LETTER})")

    def brand_at(self, host: str) -> str | None:
        """The brand that declares this host, or else its nearest parent."""
        labels = host.split(".")
        parents = (".".join(labels[start:]) for start in range(len(labels)))
        return next((self._hosts[parent] for parent in parents if parent in self._hosts), None)

    def brand_of_package(self, name: str) -> str | None:
        return self._packages.get(name)

    def brand_of_url(self, url: str) -> str | None:
        """A URL tells more than its host: it may lie in a brand's docs folder, repository or package page."""
        if repository := services.repository_at(url):
            return self._packages.get(f"github:{repository.lower()}")
        steps = [urls.site(url), *filter(None, urls.path(url).lower().split("/"))]
        folders = ("/".join(steps[:end]) for end in range(min(len(steps), 10), 1, -1))
        nearest = next((folder for folder in folders if folder in self._folders), None)
        return self._folders[nearest] if nearest else self.brand_at(urls.host(url))

    def mark(self, answer: str) -> tuple[str, set[str]]:
        """The answer with a mark for each mention, and the hosts that it cites."""
        cited = set()

        def address(found: re.Match[str]) -> str:
            written = found[0].rstrip(".,;:!?")
            url = urls.normalize(written if "://" in written else f"https://{written}")
            brand = url and self.brand_at(urls.host(url))
            # `setup.py` and `Acme.js` look like hosts, so a bare one counts only if it is known to be one.
            if not url or not (brand or "://" in written or written.lower().startswith("www.")):
                return found[0]
            cited.add(urls.host(url))
            return found[0] if _is_service(url) else _mark(brand) + found[0][len(written) :]

        def mention(found: re.Match[str]) -> str:
            return found[0] if found[0].startswith("\0") else _mark(self._names.get(found[0].lower()))

        marked = self._mention.sub(mention, _ADDRESS.sub(address, _plain(answer)))
        return re.sub(rf"({MARK})|[_\[\]\"]", r"\1", marked), cited


def _mark(brand: str | None) -> str:
    return f"\0{brand}\1" if brand else "…"


def brands_in(marked: str) -> set[str]:
    """The ids in a marked answer."""
    return {mark[1:-1] for mark in re.findall(MARK, marked)}


def _plain(text: str) -> str:
    text = re.sub("[\0\1*`™®]", "", text).replace("’", "'")
    return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", text))


def _owners(claims: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """What two brands both claim is nobody's."""
    owners: dict[str, str | None] = {}
    for key, brand in claims:
        owners[key] = brand if owners.get(key, brand) == brand else None
    return owners


def _is_service(url: str) -> bool:
    return services.is_shared(url) or urls.domain(url) == urls.domain(services.NPM_WEB)


def _names(brand: Brand, aliases: Iterable[str]) -> Iterator[str]:
    written = (brand.name, *aliases, *(package.name for package in brand.packages))
    return filter(None, (_plain(name).strip() for name in written))


def _hosts(brand: Brand) -> Iterator[str]:
    """Docs that are a folder on someone else's host do not make that host the brand's."""
    label = urls.domain(brand.home).partition(".")[0]
    docs = brand.docs
    own_docs = docs and (urls.path(docs) == "/" or label in urls.host(docs))
    for url in (brand.home, docs if own_docs else None):
        if url and not _is_service(url):
            host = urls.host(url)
            yield urls.domain(url) if host in (f"www.{urls.domain(url)}", f"docs.{urls.domain(url)}") else host


def _packages(brand: Brand) -> Iterator[str]:
    yield from map(str, brand.packages)
    if brand.repo:
        yield f"github:{brand.repo.lower()}"


def _folders(brand: Brand) -> Iterator[str]:
    """As `host/path`, in lower case."""
    pages = {"pypi": f"{services.PYPI}/project", "npm": f"{services.NPM_WEB}/package"}
    addresses = [urls.folder(url) for url in (brand.home, brand.docs) if url]
    for url in (*addresses, *(f"{pages[one.registry]}/{one.name}" for one in brand.packages if one.registry in pages)):
        yield urls.site(url) + urls.path(url).lower().rstrip("/")


def within(host: str, parents: Iterable[str]) -> bool:
    """Whether a host is one of these, or a subdomain of one."""
    return any(host == parent or host.endswith(f".{parent}") for parent in parents)
