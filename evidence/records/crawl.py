"""The crawl's record: what a commit needs, beside manifests and method, to be shown and reproduced."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Any, Literal, Self

from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import checked_id

RECORD = "evidence/crawl.json"
EXCLUDED = "excluded"
UNDER_REVIEW = "under-review"

Kind = Literal["crawl", "bridge", "recheck"]


@dataclass(frozen=True)
class Edition:
    """A frozen report on the period between two dates or commits."""

    id: str
    title: str
    start: str
    end: str


@dataclass(frozen=True)
class Publication:
    """What the board says of itself."""

    title: str
    url: str | None = None
    repository: str | None = None
    contact: str | None = None
    withdrawn: tuple[str, ...] = ()
    """The ids, former ones included, of the brands that the site must not name."""
    editions: tuple[Edition, ...] = ()
    scorecards: int | None = None
    """How many of each market's top brands get a full scorecard on the site. None is all."""


@dataclass(frozen=True)
class Note:
    """A dated remark on a brand, in plain text."""

    date: str
    by: str
    """`publisher`, or `brand` for the brand's reply."""
    text: str


@dataclass(frozen=True)
class Editorial:
    """What the publisher says about a brand, beside its measurements."""

    was: tuple[str, ...] = ()
    """Its former ids."""
    status: str | None = None
    """`under-review`, or `excluded`, which takes its rank away."""
    notes: tuple[Note, ...] = ()
    """Oldest first."""
    tags: tuple[str, ...] = ()
    """The categories that it has in this market, as the publisher typed them."""

    def __bool__(self) -> bool:
        return bool(self.was or self.status or self.notes or self.tags)


_NO_EDITORIAL = Editorial()


class _Ids(tuple[str, ...]):
    """A tuple for which `in` takes constant time, since a market may list 100,000 brands."""

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self)

    def __contains__(self, id: object) -> bool:
        return id in self._members


@dataclass(frozen=True)
class Market:
    """A set of brands that are ranked against each other."""

    id: str
    name: str
    rubrics: tuple[str, ...]
    """The one that ranks comes first."""
    brands: tuple[str, ...]
    """Every declared brand, those that have no evidence yet included."""
    own: str | None = None
    was: tuple[str, ...] = ()
    """The market's former ids."""
    editorial: dict[str, Editorial] = field(default_factory=dict, hash=False)
    """By brand, for those that have any."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "brands", _Ids(self.brands))

    def about(self, brand: str) -> Editorial:
        """A brand's former ids, status, notes and tags. Most brands have none."""
        return self.editorial.get(brand, _NO_EDITORIAL)


@dataclass(frozen=True, slots=True)
class Visit:
    """The crawl that a brand's stored evidence comes from."""

    crawled_at: str
    degraded: tuple[str, ...] = ()
    settled: str = field(default="", compare=False)
    """If the visit left nothing to try again, a digest of its terms. It only saves the next crawl some reading."""


@dataclass(frozen=True)
class CrawlRecord:
    """What one commit crawled, and how the board was declared at that time."""

    kind: Kind
    time: str
    sequence: int
    """Counts the board's records from 1, so that each differs from the last and a cut-off history shows."""
    publication: Publication
    markets: tuple[Market, ...]
    visits: dict[str, Visit]
    fetched: tuple[str, ...] = ()
    grace_days: float = 0
    """For how long the board held an answer through a passing fault."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "fetched", _Ids(self.fetched))

    def dump(self) -> bytes:
        return formats.dump(_to_json(self))

    @classmethod
    def load(cls, read: formats.Read) -> Self:
        return formats.load(read(RECORD), RECORD, cls._from_json)

    @classmethod
    def _from_json(cls, data: formats.Json) -> Self:
        return cls(
            kind=data["kind"],
            time=data["time"],
            sequence=data["sequence"],
            publication=_publication(data["publication"]),
            markets=tuple(map(_market, data["markets"])),
            visits={checked_id(id): _visit(visit) for id, visit in data["visits"].items()},
            fetched=tuple(data["fetched"]),
            grace_days=float(data.get("grace_days", 0)),
        )


def renamed_brands(parent: CrawlRecord, markets: Iterable[Market]) -> dict[str, str]:
    """The former id of each brand in `markets` whose evidence `parent` holds under that id, and not under its own."""
    found: dict[str, str] = {}
    for market in markets:
        for id, about in market.editorial.items():
            for former in about.was:
                if id not in parent.visits and former in parent.visits:
                    found.setdefault(id, former)
    return found


def _to_json(value: Any) -> Any:
    """Like `asdict`, without its deep copies, which are slow on a large board."""
    if isinstance(value, str) or value is None:
        return value
    if is_dataclass(value):
        return {key.name: _to_json(getattr(value, key.name)) for key in fields(value)}
    if isinstance(value, dict):
        return {key: _to_json(item) for key, item in value.items()}
    return list(map(_to_json, value)) if isinstance(value, tuple) else value


def _ids(data: formats.Json, key: str) -> tuple[str, ...]:
    return tuple(map(checked_id, data.get(key, ())))


def _visit(data: formats.Json) -> Visit:
    return Visit(data["crawled_at"], tuple(data["degraded"]), str(data.get("settled", "")))


def _market(data: formats.Json) -> Market:
    editorial = {checked_id(id): _editorial(entry) for id, entry in data.get("editorial", {}).items()}
    rubrics = tuple(map(checked_id, data["rubrics"]))
    brands = tuple(data["brands"])
    return Market(checked_id(data["id"]), data["name"], rubrics, brands, data["own"], _ids(data, "was"), editorial)


def _editorial(data: formats.Json) -> Editorial:
    if data.get("status") not in (None, UNDER_REVIEW, EXCLUDED):
        raise ValueError(f"unknown status {data['status']!r}")
    notes = tuple(Note(str(note["date"]), str(note["by"]), str(note["text"])) for note in data.get("notes", ()))
    return Editorial(_ids(data, "was"), data.get("status"), notes, tuple(map(str, data.get("tags", ()))))


def _publication(data: formats.Json) -> Publication:
    editions = tuple(
        Edition(checked_id(one["id"]), str(one["title"]), str(one["start"]), str(one["end"]))
        for one in data.get("editions", ())
    )
    links = data.get("url"), data.get("repository"), data.get("contact")
    scorecards = int(data["scorecards"]) if data.get("scorecards") else None
    return Publication(data["title"], *links, _ids(data, "withdrawn"), editions, scorecards)
