"""What a visitor may know a brand by: its name and its domain, now or earlier, its aliases and its tags."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records import urls
from proofboard.evidence.records.crawl import Editorial


@dataclass(frozen=True, slots=True)
class BrandNames:
    """A brand's id, name and domain, and those that it had earlier."""

    id: str
    name: str
    domain: str
    former_names: tuple[str, ...]
    former_addresses: tuple[str, ...]
    """Its earlier ids and domains."""
    aliases: tuple[str, ...]
    tags: tuple[str, ...]

    @property
    def searched(self) -> list[object]:
        """What the site's scripts find it by. A list is smaller than an object."""
        return [self.id, self.name, self.domain, self.former_names, self.former_addresses, self.aliases, self.tags]


def brand_names(
    now: BrandScore, home: str, earlier: Iterable[BrandScore], about: Editorial, aliases: Iterable[str]
) -> BrandNames:
    """Gather a brand's names from its present row and its earlier ones."""
    rows = list(earlier)
    names = dict.fromkeys(row.name for row in rows if row.name != now.name)
    domains = (_domain(row.url) for row in rows if row.url and _domain(row.url) != _domain(home))
    addresses = tuple(dict.fromkeys((*about.was, *domains)))
    return BrandNames(now.id, now.name, _domain(home), tuple(names), addresses, tuple(aliases), about.tags)


def sort_key(name: str) -> str:
    """A name without case or accents, so that Émile is listed under E."""
    return "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))


def _domain(url: str) -> str:
    parts = urlsplit(url)
    return urls.site_name(parts.netloc) + parts.path.rstrip("/")
