"""A brand's manifest: its declaration and every fetch of its latest crawl."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.fetch import Fetch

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

    @cached_property
    def by_key(self) -> dict[str, Fetch]:
        return {fetch.request.key: fetch for fetch in self.fetches}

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
        return formats.dump(
            {**redacted, "brand": self.brand.to_json(), "crawled_at": self.crawled_at, **sample, "fetches": fetches}
        )

    @classmethod
    def parse(cls, data: bytes, path: str = MANIFEST) -> Self:
        return formats.load(data, path, cls._from_json)

    @classmethod
    def _from_json(cls, stored: formats.Json) -> Self:
        fetches = tuple(Fetch.from_json(fetch) for fetch in stored["fetches"])
        sample = tuple(map(str, stored.get("previous_sample", ())))
        return cls(
            Brand.from_json(stored["brand"]), stored["crawled_at"], fetches, sample, bool(stored.get("redacted"))
        )

    @classmethod
    def load(cls, read: formats.Read, brand_id: str) -> Self:
        path = f"{brand_folder(brand_id)}/{MANIFEST}"
        return cls.parse(read(path), path)
