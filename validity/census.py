"""The referee's census of a site: every docs page, with its weight and what it earns.

Nothing here imports Proofboard.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from validity import tools
from validity.cache import cached_value
from validity.referee import Referee
from validity.sites import Site
from validity.tables import print_table
from validity.walk import walk

FULL_WEIGHT = 1500
_DEAD_IN_PROSE = FULL_WEIGHT // 15
_RULES = [
    Path(__file__).with_name(f"{name}.py").read_text()
    for name in ("census", "layouts", "originals", "referee", "sites", "walk")
]
"""A change to one of these takes every census again, from the pages' cached conversions."""


@dataclass(frozen=True)
class Entry:
    """One page of a census."""

    path: str
    weight: int
    credit: float
    """What the page should earn towards reach, from 0 to 1."""
    arrives: float
    """The share of its content that is within the tools' windows."""
    is_linked: bool = True
    """False if only a sitemap names it."""
    is_dead: bool = False


@dataclass(frozen=True)
class Census:
    """A site's docs pages, and the indexes that lead to them."""

    entries: list[Entry]
    indexes: list[str]

    @property
    def reach(self) -> float:
        return self._percent(lambda entry: entry.credit)

    @property
    def arrives(self) -> float:
        return self._percent(lambda entry: entry.arrives)

    @property
    def linked_pages(self) -> set[str]:
        """The live pages of content that links reach."""
        return {entry.path for entry in self.entries if entry.is_linked and not entry.is_dead}

    def _percent(self, value: Callable[[Entry], float]) -> float:
        total = sum(entry.weight for entry in self.entries)
        return 100 * sum(entry.weight * value(entry) for entry in self.entries) / (total or 1)


def census(referee: Referee, site: Site) -> Census:
    inputs = site.fingerprint, site.original.layout, tools.NPM["turndown"], _RULES
    stored = cached_value("census", inputs, lambda: asdict(take_census(referee, site)))
    return Census([Entry(**entry) for entry in stored["entries"]], stored["indexes"])


def take_census(referee: Referee, site: Site) -> Census:
    found = walk(site)
    live = [_entry(referee, site, path, path in found.linked) for path in sorted(found.linked | found.listed)]
    dead = [
        Entry(path, FULL_WEIGHT if is_in_a_menu else _DEAD_IN_PROSE, credit=0, arrives=0, is_dead=True)
        for path, is_in_a_menu in sorted(found.dead.items())
    ]
    return Census(live + dead, sorted(found.indexes))


def report(referee: Referee, sites: list[Site]) -> list[str]:
    """Print each site's census. There is no target to miss."""
    header = ["Site", "Linked pages", "Only in a sitemap", "Indexes", "Dead in menus", "Dead in prose"]
    rows = ([site.name, *_row(census(referee, site))] for site in sites)
    print_table("The referee's census", [*header, "Reach", "Content that arrives, %"], rows)
    return []


def _row(found: Census) -> list[float]:
    dead = [entry.weight for entry in found.entries if entry.is_dead]
    only_listed = sum(not entry.is_linked for entry in found.entries)
    pages = [len(found.linked_pages), only_listed, len(found.indexes)]
    return [*pages, dead.count(FULL_WEIGHT), dead.count(_DEAD_IN_PROSE), found.reach, found.arrives]


def _entry(referee: Referee, site: Site, path: str, is_linked: bool) -> Entry:
    page = referee.measure(site, quote(path, safe="/#"))
    is_missing = page.content_length > 0 and page.present < 0.5
    weight = FULL_WEIGHT if is_missing else min(page.content_length, FULL_WEIGHT)
    credit = page.arrives + (page.present - page.arrives) / 2
    return Entry(path, weight, credit / 2 if page.is_barred_from_search else credit, page.arrives, is_linked)
