"""What a visitor may know a brand by: its name and its domain, now or earlier."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records import urls


@dataclass(frozen=True, slots=True)
class BrandNames:
    """A brand's id, name and domain, and those that it had earlier."""

    id: str
    name: str
    domain: str
    former_names: tuple[str, ...]
    former_addresses: tuple[str, ...]
    """Its earlier ids and domains."""

    @property
    def all(self) -> str:
        """For a table's filter."""
        return " ".join((self.name, self.id, self.domain, *self.former_names, *self.former_addresses))


def brand_names(now: BrandScore, home: str, earlier: Iterable[BrandScore], was: Iterable[str]) -> BrandNames:
    """Gather a brand's names from its present row and its earlier ones."""
    rows = list(earlier)
    names = dict.fromkeys(row.name for row in rows if row.name != now.name)
    domains = (_domain(row.url) for row in rows if row.url and _domain(row.url) != _domain(home))
    return BrandNames(now.id, now.name, _domain(home), tuple(names), tuple(dict.fromkeys((*was, *domains))))


def sort_key(name: str) -> str:
    """A name without case or accents, so that Émile is listed under E."""
    return "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))


def _domain(url: str) -> str:
    parts = urlsplit(url)
    return urls.site_name(parts.netloc) + parts.path.rstrip("/")
