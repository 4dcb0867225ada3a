"""A brand's manifest: its declaration and every fetch of its latest crawl."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.fetch import FETCH_TOOL, Fetch, Request

MANIFEST = "manifest.json"


def brand_folder(brand_id: str) -> str:
    """Where a brand's manifest and bodies are, relative to the board."""
    return f"evidence/{brand_id}"


@dataclass(frozen=True)
class Manifest:
    """The record of one visit to a brand."""

    brand: Brand
    crawled_at: str
    fetches: tuple[Fetch, ...]
    previous_sample: tuple[str, ...] = ()
    """The pages of the brand's last docs sample, each with the listing that named it."""
    redacted: bool = False
    """False for a visit by a release that stored all that it was sent."""
    draw: Draw | None = None
    """None for a visit that drew no even sample."""

    @cached_property
    def by_key(self) -> dict[str, Fetch]:
        return {fetch.request.key: fetch for fetch in self.fetches}

    def page_fetch(self, url: str) -> Fetch | None:
        """The fetch of a sampled page, as a fetch tool asks for it if it was."""
        return self.by_key.get(Request(url, "sample", FETCH_TOOL).key) or self.by_key.get(url)

    @property
    def routed(self) -> bool:
        return any(fetch.routed for fetch in self.fetches)

    @property
    def held(self) -> list[Fetch]:
        """The answers that were kept from an earlier visit, because this visit's attempt failed."""
        return [fetch for fetch in self.fetches if fetch.held]

    def body_path(self, fetch: Fetch) -> str | None:
        """Where a fetch's body is, relative to the board."""
        return f"{brand_folder(self.brand.id)}/{fetch.body.path}" if fetch.body else None

    def dump(self) -> bytes:
        fetches = [fetch.to_json() for fetch in sorted(self.fetches, key=lambda fetch: fetch.request.key)]
        sample = {"previous_sample": self.previous_sample} if self.previous_sample else {}
        redacted = {"redacted": True} if self.redacted else {}
        draw = {"draw": vars(self.draw)} if self.draw else {}
        heading = {"brand": self.brand.to_json(), "crawled_at": self.crawled_at}
        return formats.dump(redacted | heading | sample | draw | {"fetches": fetches})

    @classmethod
    def parse(cls, data: bytes, path: str = MANIFEST) -> Self:
        return formats.load(data, path, cls._from_json)

    @classmethod
    def _from_json(cls, stored: formats.Json) -> Self:
        fetches = tuple(Fetch.from_json(fetch) for fetch in stored["fetches"])
        sample = tuple(map(str, stored.get("previous_sample", ())))
        draw = Draw.from_json(stored["draw"]) if "draw" in stored else None
        brand = Brand.from_json(stored["brand"])
        return cls(brand, stored["crawled_at"], fetches, sample, bool(stored.get("redacted")), draw)

    @classmethod
    def load(cls, read: formats.Read, brand_id: str) -> Self:
        path = f"{brand_folder(brand_id)}/{MANIFEST}"
        return cls.parse(read(path), path)
