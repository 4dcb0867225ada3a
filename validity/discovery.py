"""Whether our census finds the pages that the referee reaches by links."""

from dataclasses import dataclass

from validity import ours, study
from validity.census import census
from validity.referee import Referee
from validity.sites import Site
from validity.tables import print_table, share
from validity.walk import destination

_TARGET = 0.95


@dataclass(frozen=True)
class Discovery:
    """The referee's pages and ours, each by its path after redirects."""

    reachable: set[str]
    missed: set[str]
    strays: set[str]
    """What we scored as a page, and the referee does not count among the docs or their indexes."""
    listed: int

    @property
    def found(self) -> int:
        return len(self.reachable) - len(self.missed)


def compare(referee: Referee, site: Site) -> Discovery:
    theirs = census(referee, site)
    sample = ours.audit(site, sampling=ours.ALL_PAGES).card["sample"]
    pages = _paths(site, sample["pages"])
    # The routes of a single-page app are one address to a fetch tool.
    reachable = {page.partition("#")[0] for page in theirs.linked_pages}
    missed = reachable - pages - _paths(site, sample.get("indexes", []))
    strays = pages - {entry.path for entry in theirs.entries} - set(theirs.indexes)
    return Discovery(reachable, missed, strays, sample["listed"])


def report(referee: Referee, sites: list[Site]) -> list[str]:
    """Each site is held to the target, since a large one would hide the rest in a total."""
    found = {site: compare(referee, site) for site in sites}
    print_table(
        "Pages that our census finds",
        ["Site", "Of those that links reach", "Missed, such as", "Known to us", "Not the referee's", "Such as"],
        (
            [site.name, _total([one]), _first(one.missed), one.listed, len(one.strays), _first(one.strays)]
            for site, one in found.items()
        ),
    )
    totals = ([name, _total([found[site] for site in group])] for name, group in study.groups(sites).items())
    print_table("Pages found in all", ["Sites", "Of those that links reach"], totals)
    short = [site for site, one in found.items() if one.found < _TARGET * len(one.reachable)]
    return [f"a census that finds {_TARGET:.0%} of the linked pages of {site.name}" for site in short]


def _paths(site: Site, urls: list[str]) -> set[str]:
    ends = {url: destination(site, url) for url in urls}
    return {end.path if end else url for url, end in ends.items()}


def _total(found: list[Discovery]) -> str:
    return share(sum(one.found for one in found), sum(len(one.reachable) for one in found))


def _first(paths: set[str]) -> str | None:
    return min(paths, default=None)
