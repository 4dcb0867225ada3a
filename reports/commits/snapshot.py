"""One commit of a board, read lazily from git."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from proofboard.checks.core.rubric import Rubric, rubric_path
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.method.files import CATALOG, Method
from proofboard.checks.scoring.assessment import Assessment, leaderboard_path, report_path
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import checked_id
from proofboard.evidence.records.crawl import CrawlRecord, Kind, Market
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.manifest import Manifest
from proofboard.evidence.user_errors import suggest

if TYPE_CHECKING:  # an audit renders a scorecard without ever loading git
    from proofboard.evidence.store.repository import Repository

Table = dict[str, BrandScore]
"""A leaderboard: scores by brand id, in rank order."""

_MANY_BRANDS = 2000
_LARGE_FILE = 2**21


class Snapshot:
    """The record, method, reports and evidence of one crawl."""

    def __init__(self, repository: "Repository", commit: str) -> None:
        self.repository = repository
        self.commit = commit
        self._tables: dict[str, dict[str, tuple[int, Table]]] = {}
        self._versions: dict[tuple[str, str], int] = {}
        self._rubrics: dict[str, Rubric] = {}

    def read(self, path: str) -> bytes:
        return self.repository.read(self.commit, path)

    @cached_property
    def record(self) -> CrawlRecord:
        return self._read_record()

    @cached_property
    def time(self) -> str:
        return self.record.time

    @cached_property
    def kind(self) -> Kind:
        return self.record.kind

    def release(self) -> None:
        """For code that walks many crawls: forget a large board's record and tables. They are read again if needed."""
        record = self.__dict__.get("record")
        if record and len(record.visits) > _MANY_BRANDS:
            self.time = record.time
            self.kind = record.kind
            del self.record
            self._tables.clear()

    @cached_property
    def method(self) -> Method:
        return Method.load(self.read)

    @cached_property
    def catalog(self) -> Catalog:
        return _catalog(self.read(CATALOG))

    def rubric(self, id: str) -> Rubric:
        if id not in self._rubrics:
            self._rubrics[id] = _rubric(self.read(rubric_path(id)), id)
        return self._rubrics[id]

    def market(self, id: str) -> Market | None:
        return next((market for market in self.record.markets if market.id == id), None)

    def rubric_in(self, market: str, rubric: str | None) -> str | None:
        """The rubric named, or else the one that ranks. None if this crawl did not score the market by it."""
        listing = self.market(market)
        if not listing or (rubric and rubric not in listing.rubrics):
            return None
        return rubric or listing.rubrics[0]

    def stored_brand(self, id: str) -> str:
        """The id that this commit's files use for a brand. It differs only in a view under later ids."""
        return id

    def stored_market(self, id: str) -> str:
        """The id that this commit's files use for a market."""
        return id

    def table(self, market: str, rubric: str) -> Table:
        return self._leaderboards(market)[rubric][1]

    def version(self, market: str, rubric: str) -> int:
        if (market, rubric) not in self._versions:
            self._versions[market, rubric] = self._leaderboards(market)[rubric][0]
        return self._versions[market, rubric]

    def assessment(self, market: str, brand: str) -> Assessment:
        return _recent_assessment(self, report_path(market, brand))

    def report(self, brand: str) -> Assessment:
        """A brand's report in the first of its markets. Its samples are the same in all."""
        return self.assessment(next(one.id for one in self.record.markets if brand in one.brands), brand)

    def manifest(self, brand: str) -> Manifest:
        return _recent_manifest(self, brand)

    def brand_evidence(self, brand: str) -> BrandEvidence:
        return BrandEvidence.stored(self.manifest(brand), self.read)

    def select(self, market: str | None, rubric: str | None, brand: str | None = None) -> list[tuple[Market, str]]:
        """The markets that a user asked about, each with its rubric: the one named, else the one that ranks."""
        markets = list(self.record.markets)
        if market:
            known = [one.id for one in markets]
            markets = [one for one in markets if one.id == market]
            if not markets:
                raise BadInput(f"There is no market {market!r} in this crawl. {suggest(market, known)}")
        if brand:
            known = [id for one in markets for id in one.brands]
            markets = [one for one in markets if brand in one.brands]
            if not markets:
                raise BadInput(f"There is no brand {brand!r} in this crawl. {suggest(brand, set(known))}")
            if brand not in self.record.visits:
                raise BadInput(f"{brand!r} is waiting for its first crawl. Run `proofboard crawl --brand {brand}`.")
        if rubric:
            known = [id for one in markets for id in one.rubrics]
            markets = [one for one in markets if rubric in one.rubrics]
            if not markets:
                raise BadInput(
                    f"This crawl was not scored by {rubric!r}. {suggest(rubric, set(known))} "
                    "To score by another rubric, list it under `also` in proofboard.yml and crawl again."
                )
        return [(one, rubric or one.rubrics[0]) for one in markets]

    def _leaderboards(self, market: str) -> dict[str, tuple[int, Table]]:
        if market not in self._tables:
            self._tables[market] = self._read_leaderboards(market)
        return self._tables[market]

    def _read_record(self) -> CrawlRecord:
        return CrawlRecord.load(self.read)

    def _read_leaderboards(self, market: str) -> dict[str, tuple[int, Table]]:
        path = leaderboard_path(market)
        data = self.read(path)
        return _tables(data, path) if len(data) < _LARGE_FILE else _tables.__wrapped__(data, path)


# A diff of every brand asks for each brand's files many times, and cannot hold them all.


@lru_cache(maxsize=32)
def _recent_assessment(snapshot: Snapshot, path: str) -> Assessment:
    return _assessment(snapshot.read(path), path)


@lru_cache(maxsize=32)
def _recent_manifest(snapshot: Snapshot, brand: str) -> Manifest:
    return Manifest.load(snapshot.read, brand)


# Most files are the same from one commit to the next, so they are parsed once by their bytes.


@lru_cache(maxsize=8)
def _catalog(data: bytes) -> Catalog:
    return formats.load(data, CATALOG, Catalog.from_json)


@lru_cache(maxsize=32)
def _rubric(data: bytes, id: str) -> Rubric:
    return formats.load(data, rubric_path(id), Rubric.from_json)


@lru_cache(maxsize=256)
def _assessment(data: bytes, path: str) -> Assessment:
    return formats.load(data, path, Assessment.from_json)


@lru_cache(maxsize=16)
def _tables(data: bytes, path: str) -> dict[str, tuple[int, Table]]:
    def build(stored: formats.Json) -> dict[str, tuple[int, Table]]:
        return {
            id: (rubric["version"], {checked_id(row["id"]): BrandScore.from_json(row) for row in rubric["brands"]})
            for id, rubric in stored["rubrics"].items()
        }

    return formats.load(data, path, build)
