"""A board's withdrawn brands: their names and addresses, and finding those in other people's text."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.withdrawn_sites import WithdrawnSites, site_name
from proofboard.reports.commits.snapshot import Snapshot

# A name starts after anything but a letter or a digit, or after an escape that ends in one.
_START = r"(?:(?<![A-Za-z0-9])|(?<=%[0-9A-F]{2})|(?<=\\[nrt]))"
_END = r"(?![A-Za-z0-9])"
# The crawler's own words, which a withdrawn brand's name must not take out of other brands' scorecards.
_OURS = r"https?://|\.well-known/[\w./-]+|robots\.txt|llms(?:-full)?\.txt|sitemap\.xml"
_SHORTEST_PACKAGE = 5  # a shorter name, such as `ai`, is mostly a word


@dataclass(frozen=True)
class WithdrawnBrands:
    """Each withdrawn brand as it was last declared, and where its home page then ended."""

    brands: tuple[Brand, ...] = ()
    moved_to: tuple[str, ...] = ()

    @property
    def sites(self) -> WithdrawnSites:
        declared = [page for brand in self.brands for page in _pages(brand)]
        return WithdrawnSites((*declared, *self.moved_to))


def withdrawn_brands(ids: Collection[str], crawls: Sequence[Snapshot], listed: Iterable[Brand]) -> WithdrawnBrands:
    """Look the withdrawn brands up in the crawls, which are oldest first.

    `listed` are the brands that remain. A site that one of them declares is not counted as withdrawn.
    """
    brands = []
    moved_to = []
    missing = set(ids)
    for crawl in reversed(crawls):
        if not missing:
            break
        for id in sorted(missing & crawl.record.visits.keys()):
            manifest = crawl.manifest(id)
            brands.append(manifest.brand)
            home = manifest.by_key.get(manifest.brand.home)
            if home and home.status and urls.path(home.final_url) == "/" and not services.is_shared(home.final_url):
                moved_to.append(home.final_url)
            missing.remove(id)
        crawl.release()
    kept = {urls.domain(brand.home) for brand in listed} if moved_to else set()
    return WithdrawnBrands(tuple(brands), tuple(url for url in moved_to if urls.domain(url) not in kept))


class WithdrawnNames:
    """Every id, name, host and package that the withdrawn brands have had in these crawls."""

    def __init__(self, ids: Collection[str], crawls: list[Snapshot]) -> None:
        latest = crawls[-1]
        listed = [latest.manifest(id).brand for id in latest.record.visits if id not in ids] if ids else []
        self.sites = withdrawn_brands(ids, crawls, listed).sites
        self._words = {*ids, *_hosts(self.sites.pages)}
        for crawl in crawls if ids else ():
            for id in set(ids).intersection(crawl.record.fetched):
                self._words.update(_names(crawl.manifest(id).brand))
        # A brand that stays, or an agent's token, may have a withdrawn one's name inside its own.
        withdrawn = _pattern(self._words, ())
        theirs = (name for brand in listed for name in (*_names(brand), *map(urls.host, _pages(brand))))
        agents = (agent.token for id in latest.method.rubrics for agent in latest.rubric(id).crawlers) if ids else ()
        self._kept = set(filter(withdrawn.search, (*theirs, *agents)))
        self._pattern = _pattern(self._words, self._kept)

    def learn(self, names: Iterable[str]) -> None:
        """Add names that no crawl knows."""
        self._words.update(names)
        self._pattern = _pattern(self._words, self._kept)

    def hide(self, text: str, instead: str) -> str:
        return self._pattern.sub(lambda found: found["kept"] or instead, text) if self._words else text


def _pages(brand: Brand) -> list[str]:
    return [page for page in (brand.home, brand.docs) if page]


def _names(brand: Brand) -> list[str]:
    packages = (package.name for package in brand.packages if len(package.name) >= _SHORTEST_PACKAGE)
    return [brand.id, brand.name, *_hosts(_pages(brand)), *packages]


def _hosts(pages: Iterable[str]) -> Iterator[str]:
    """A site in a folder shares its host with others."""
    return (name for name in map(site_name, pages) if "/" not in name and not services.is_shared(f"https://{name}/"))


def _pattern(words: Iterable[str], kept: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"{_START}(?:(?P<kept>{_OURS}|{_any_of(kept)})|(?:{_any_of(words)}){_END})", re.I)


def _any_of(words: Iterable[str]) -> str:
    """The longest first. In an id or a URL, a hyphen may stand for a space."""
    longest_first = sorted(filter(str.strip, words), key=lambda word: (-len(word), word))
    return "|".join(r"[\s_.-]?".join(map(re.escape, word.split())) for word in longest_first) or "(?!)"
