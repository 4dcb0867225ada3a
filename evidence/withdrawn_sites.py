"""The addresses of withdrawn brands, which are neither crawled nor shown."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.manifest import Manifest

HIDDEN_URL = "https://withdrawn.invalid/"
"""Stored in place of a redirect's target on such a site."""


@dataclass(frozen=True)
class WithdrawnSites:
    """The home pages and docs of a board's withdrawn brands."""

    pages: tuple[str, ...] = ()

    def bar(self, brand: Brand, url: str) -> bool:
        """Whether a URL is a withdrawn brand's. Of two sites that hold it, the nearer one owns it."""
        nearest = _nearest(url, self.pages)
        if not nearest or _is_tenant(brand, url):
            return False
        if services.is_shared(url) and nearest <= len(urls.host(url)):  # no brand owns the whole of a shared host
            return False
        return nearest > _nearest(url, filter(None, (brand.home, brand.docs)))

    def were_reached(self, manifest: Manifest) -> bool:
        """Whether another brand's visit holds an answer from one of these sites."""
        answered = (fetch.final_url for fetch in manifest.fetches if fetch.status)
        return bool(self.pages) and any(self.bar(manifest.brand, url) for url in answered)


def site_name(page: str) -> str:
    """A site's host with no `www.`, and its folder if it does not have the host to itself."""
    return (urls.site(page) + urls.path(urls.folder(page))).rstrip("/")


def _is_tenant(brand: Brand, url: str) -> bool:
    """Whether the URL is the brand's own subdomain at a platform, which may itself be a withdrawn brand."""
    subdomain = urls.host(url).removesuffix(urls.domain(url))
    labels = {*subdomain.split("."), *re.split("[.-]", subdomain)}
    return brand.id in labels or urls.domain(brand.home).partition(".")[0] in labels


def _nearest(url: str, pages: Iterable[str]) -> int:
    """The length of the longest of these sites' names that holds the URL, or 0."""
    host = urls.site(url)
    address = f"{host}{urls.path(url)}/"
    holding = (name for name in map(site_name, pages) if address.startswith(f"{name}/") or host.endswith(f".{name}"))
    return max(map(len, holding), default=0)
