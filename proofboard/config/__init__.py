"""A board's proofboard.yml, validated and resolved before anything is fetched."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.rubrics.registry import DEFAULT_RUBRIC
from proofboard.config.crawl import crawler_settings, usual_budget
from proofboard.config.market_brands import with_lists_read
from proofboard.config.model import MAX_BRANDS, BrandEntry, ConfigFile, MarketEntry, ScopeEntry, default_id
from proofboard.config.rubrics import board_rubrics
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import Settings
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand, Package, Scope
from proofboard.evidence.records.crawl import Edition, Editorial, Market, Note, Publication
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import read_yaml, validate

CONFIG = "proofboard.yml"


@dataclass(frozen=True)
class Config:
    """A board's settings, with every default filled in and every list and rubric read."""

    file: ConfigFile
    publication: Publication
    markets: tuple[Market, ...]
    brands: dict[str, Brand]
    aliases: dict[str, tuple[str, ...]]
    rubrics: dict[str, Rubric]
    withdrawn_unlisted: tuple[str, ...] = ()
    """The withdrawn ids that no market lists any more, so that only the board's history can tell if they are real."""
    withdrawn_listed: tuple[Brand, ...] = ()
    """The withdrawn brands that a market still lists."""

    @property
    def own(self) -> set[str]:
        return {market.own for market in self.markets if market.own}

    @property
    def per_brand(self) -> int:
        """The most requests of one visit."""
        return self.file.crawl.per_brand or usual_budget(self.file.sample_size)

    @property
    def per_crawl(self) -> int:
        """The most requests of one crawl. By default it holds every brand."""
        return self.file.crawl.per_crawl or self.per_brand * max(len(self.brands), 1)

    def settings(self, preview: Routes | None = None, *, trusted: bool = False) -> Settings:
        return crawler_settings(self.file.crawl, self.file.network, self.file.url, preview, trusted=trusted)


def load(root: Path) -> Config:
    """Read and check the proofboard.yml of the board at `root`."""
    path = root / CONFIG
    if not path.exists():
        raise BadInput(f"{path} does not exist. Run `proofboard init {root}`, or name the board with --board.")
    return resolve(read_yaml(path), root)


def resolve(data: Any, root: Path) -> Config:
    """Check the data of a proofboard.yml. Its brand lists and rubrics are read from under `root`."""
    source = str(root / CONFIG)
    file = validate(ConfigFile, _with_lists_read(data, root, source), source)
    entries = _Entries(file, source)
    markets = _markets(file, entries, source)
    used = dict.fromkeys(id for market in markets.values() for id in market.rubrics)
    rubrics = board_rubrics(root, source, used, file)
    return Config(
        file,
        _publication(file, entries.withdrawn, source),
        tuple(markets.values()),
        {id: to_brand(id, entry) for id, entry in entries.listed.items()},
        {id: tuple(entry.aliases) for id, entry in entries.listed.items()},
        rubrics,
        entries.withdrawn_unlisted,
        entries.withdrawn_listed,
    )


def to_brand(id: str, entry: BrandEntry) -> Brand:
    """The brand that an entry of the file declares."""
    packages = tuple(Package(*text.split(":", 1)) for text in dict.fromkeys(entry.packages))
    globs = entry.scope or ScopeEntry()
    scope = Scope(tuple(globs.include), tuple(globs.exclude)) if globs.include or globs.exclude else None
    return Brand(id, entry.name or entry.id or entry.address, entry.domain, entry.docs, packages, entry.repo, scope)


def _with_lists_read(data: Any, root: Path, source: str) -> Any:
    if not isinstance(data, dict) or not isinstance(data.get("markets"), list):
        return data
    for index, market in enumerate(data["markets"]):
        if isinstance(market, dict) and "brands" in market:
            place = f"{source}: markets[{index}] ({market.get('id')}).brands"
            market["brands"] = with_lists_read(market["brands"], root, place)
    return data


def _markets(file: ConfigFile, entries: "_Entries", source: str) -> dict[str, Market]:
    markets: dict[str, Market] = {}
    places = [f"{source}: markets[{index}] ({market.id})" for index, market in enumerate(file.markets)]
    for market, brands, place in zip(file.markets, entries.by_market, places, strict=True):
        if market.id in markets:
            raise BadInput(f"{place}: the id {market.id!r} is used twice. Give each market its own.")
        own = entries.own(market, brands, place)
        kept = tuple(id for id in brands if id in entries.listed)
        tags = {id: entry.tags for id, entry in zip(brands, market.brands, strict=True)}
        about = ((id, _editorial(entries.listed[id], tags[id])) for id in kept)
        editorial = {id: one for id, one in about if one}
        rubrics = tuple(dict.fromkeys([market.rubric or file.rubric or DEFAULT_RUBRIC, *file.also]))
        was = tuple(dict.fromkeys(market.was))
        markets[market.id] = Market(market.id, market.name or market.id, rubrics, kept, own, was, editorial)
    _check_former_ids("market", ((place, one.id, one.was) for place, one in zip(places, file.markets, strict=True)))
    return markets


def _check_former_ids(noun: str, entries: Iterable[tuple[str, str, list[str]]]) -> None:
    """Each former id must lead to one current id. An entry is its place in the file, its id and its `was`."""
    listed = {id: (place, was) for place, id, was in entries}
    claimed: dict[str, str] = {}
    for id, (place, was) in listed.items():
        for former in was:
            if former == id:
                raise BadInput(f"{place}: was: {former!r} is its own id, which makes a loop. List only former ids.")
            if former in listed:
                loop = ", and names this one in turn, which makes a loop" if id in listed[former][1] else ""
                raise BadInput(
                    f"{place}: was: {former!r} is still the id of another {noun}{loop}. "
                    f"Remove it from `was`, or give that {noun} another id."
                )
            if claimed.setdefault(former, id) != id:
                raise BadInput(
                    f"{place}: was: the {noun} {claimed[former]!r} also has the former id {former!r}. "
                    "Keep it on one of the two."
                )


def _editorial(entry: BrandEntry, tags: list[str]) -> Editorial:
    """`tags` are those of one market's entry. One that has none takes those of another market's."""
    notes = sorted((Note(note.date, note.by, note.text) for note in entry.notes), key=lambda note: note.date)
    return Editorial(
        tuple(dict.fromkeys(entry.was)),
        entry.status,
        tuple(notes),
        tuple(dict.fromkeys(filter(None, tags or entry.tags))),
    )


def _publication(file: ConfigFile, withdrawn: tuple[str, ...], source: str) -> Publication:
    editions: dict[str, Edition] = {}
    for index, entry in enumerate(file.editions):
        if entry.id in editions:
            raise BadInput(f"{source}: editions[{index}] ({entry.id}): the id is used twice. Give each its own.")
        editions[entry.id] = Edition(entry.id, " ".join((entry.title or entry.id).split()), entry.start, entry.end)
    return Publication(
        file.title or file.markets[0].name or file.markets[0].id,
        file.url and file.url.rstrip("/") + "/",
        file.repository and file.repository.rstrip("/").removesuffix(".git"),
        file.contact,
        withdrawn,
        tuple(editions.values()),
        file.site.scorecards,
    )


class _Entries:
    """The brands of all markets. One that is listed in several is a single brand, and is fetched once."""

    def __init__(self, file: ConfigFile, source: str) -> None:
        self._source = source
        self._by_id: dict[str, BrandEntry] = {}
        self._first: dict[str, tuple[int, str, int]] = {}
        self._named = {b.domain: b.id for market in file.markets for b in market.brands if b.id}
        self.by_market = [tuple(self._add(market, index)) for index, market in enumerate(file.markets)]
        if len(self._by_id) > MAX_BRANDS:
            raise BadInput(f"{source}: a board holds at most {MAX_BRANDS:,} brands. Split it into several boards.")
        _check_former_ids("brand", ((self._place(id), id, entry.was) for id, entry in self._by_id.items()))
        for id, entry in self._by_id.items():
            if entry.status and not entry.notes:
                raise BadInput(
                    f"{self._place(id)}: the status {entry.status!r} needs a note that tells readers why. "
                    "Add one, such as `notes: [{date: 2026-12-01, by: publisher, text: ...}]`."
                )
        self.withdrawn = self._withdrawn(file.withdrawn)
        gone = set(self.withdrawn)
        self.withdrawn_unlisted = tuple(id for id in file.withdrawn if id not in self._by_id)
        self.withdrawn_listed = tuple(to_brand(id, entry) for id, entry in self._by_id.items() if id in gone)
        self.listed = {id: entry for id, entry in self._by_id.items() if id not in gone}

    def own(self, market: MarketEntry, brands: tuple[str, ...], place: str) -> str | None:
        if not market.own:
            return None
        for id in brands:
            if market.own == id or urls.site_name(market.own) == self._by_id[id].address:
                if id not in self.listed:
                    raise BadInput(f"{place}: own: {id!r} is withdrawn. Remove it from `own` or from `withdrawn`.")
                return id
        raise BadInput(f"{place}: own: {market.own!r} is not a brand of this market. {suggest(market.own, brands)}")

    def _place(self, id: str, position: tuple[int, str, int] | None = None) -> str:
        market_index, market, index = position or self._first[id]
        return f"{self._source}: markets[{market_index}] ({market}).brands[{index}] ({id})"

    def _add(self, market: MarketEntry, market_index: int) -> Iterator[str]:
        seen = set()
        for index, entry in enumerate(market.brands):
            id = entry.id or self._named.get(entry.domain) or default_id(entry)
            position = market_index, market.id, index
            if id in seen:
                raise BadInput(
                    f"{self._place(id, position)}: duplicate id {id!r}. "
                    "Remove one of the two, or give each its own `id`."
                )
            seen.add(id)
            self._first.setdefault(id, position)
            self._by_id[id] = self._merged(id, entry, position) if id in self._by_id else entry
            yield id

    def _merged(self, id: str, entry: BrandEntry, position: tuple[int, str, int]) -> BrandEntry:
        known = self._by_id[id]
        stated = {key: value for key, value in entry if value}
        for key, value in known:
            if value and key != "tags" and stated.get(key, value) != value:
                raise BadInput(
                    f"{self._place(id, position)}: another market declares the id {id!r} with a different {key}. "
                    "Make the two agree, or give each its own `id`."
                )
        return known.model_copy(update=stated)

    def _withdrawn(self, ids: list[str]) -> tuple[str, ...]:
        """The withdrawn ids, with those brands' former ids, since the record no longer lists the brands."""
        current = {former: id for id, entry in self._by_id.items() for former in entry.was}
        for id in ids:
            if id in current and current[id] not in ids:
                raise BadInput(
                    f"{self._source}: withdrawn: {id!r} is a former id of {current[id]!r}. "
                    "Withdraw the brand by its current id, or remove the former one from its `was`."
                )
        return tuple(sorted({*ids, *(former for former, id in current.items() if id in ids)}))
