"""What a board's history knows of its withdrawn brands: their names and their addresses."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.withdrawn_sites import WithdrawnSites
from proofboard.reports.commits.snapshot import Snapshot


@dataclass(frozen=True)
class WithdrawnBrands:
    """Each withdrawn brand as it was last declared, and where its home page then ended."""

    brands: tuple[Brand, ...] = ()
    moved_to: tuple[str, ...] = ()

    @property
    def sites(self) -> WithdrawnSites:
        declared = [page for brand in self.brands for page in (brand.home, brand.docs) if page]
        return WithdrawnSites((*declared, *self.moved_to))


def withdrawn_brands(ids: Collection[str], crawls: Sequence[Snapshot], listed: Iterable[Brand]) -> WithdrawnBrands:
    """`crawls` are oldest first. `listed` are the brands that remain: a site that one of them declares is its own."""
    brands, moved_to, missing = [], [], set(ids)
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
