"""A board's history as it may be published: with no secret, no withdrawn brand's name and no note that was taken back.

A commit is never rewritten, so each is read through a view.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from proofboard.checks.scoring.brand_score import FORWARDS, BrandScore, rank
from proofboard.evidence.records import services
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.crawl import CrawlRecord, Market, Note
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.formats import BESIDE_BRANDS, SUMS
from proofboard.evidence.records.manifest import MANIFEST, brand_folder
from proofboard.evidence.safe_headers import REDACTED
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.identities import Identities, is_withdrawn
from proofboard.reports.commits.snapshot import Snapshot, Table
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.commits.withdrawn import WithdrawnNames

HIDDEN = "withdrawn-brand"
"""Stands for a withdrawn brand's name in what other brands' sites say. It is safe in a URL."""
# The keys of a manifest and of a report under which a site's own words and addresses are stored.
_QUOTED = frozenset(
    {"url", "final_url", "hops", "headers", "detail", "previous_sample", "previous"}
    | {"observed", "evidence", "subjects", "sample", "listed_sample", "moved_to"}
)
_VARIANT = re.compile(r"\S+ ")
_OUR_OWN = frozenset({"status", "outcome", "gap", "credit", "ceiling"})


@dataclass(frozen=True)
class ChangedNote(Note):
    """Stands for a note that the publisher has since corrected or deleted."""

    number: int = 0


class PublicTimeline(Timeline):
    """A board's crawls as the site may show them.

    `markets` and `withdrawn` are as the board declares them now, which may be ahead of its last crawl.
    """

    def __init__(
        self, repository: Repository, markets: Sequence[Market], withdrawn: Sequence[str], head: str | None = None
    ) -> None:
        super().__init__(repository, public=True, head=head)
        stored = Timeline(repository, head=head).points
        self.withdrawn_ids = {*withdrawn, *stored[-1].record.publication.withdrawn}
        self._today = Identities(stored, markets, self.withdrawn_ids)
        self.names = WithdrawnNames({id for id, now in self._today.brands.items() if is_withdrawn(now)}, stored)
        self._notes = {(id, note) for one in markets for id, about in one.editorial.items() for note in about.notes}
        self._changed: dict[Note, ChangedNote] = {}

    def shown_note(self, brand: str, note: Note) -> Note:
        if (self._today.brand(brand), note) in self._notes:
            return note
        text = "This note was later changed or removed."
        return self._changed.setdefault(note, ChangedNote(note.date, note.by, text, len(self._changed)))

    def _open(self, commit: str) -> Snapshot:
        return _PublicCrawl(self, commit)


class _PublicCrawl(Snapshot):
    def __init__(self, timeline: PublicTimeline, commit: str) -> None:
        super().__init__(timeline.repository, commit)
        self._unredacted: dict[str, _Unredacted] = {}
        self._timeline = timeline

    def _unredacted_in(self, brand: str) -> "_Unredacted":
        if brand not in self._unredacted:
            self._unredacted[brand] = _Unredacted.of(
                self.repository.find(self.commit, f"{brand_folder(brand)}/{MANIFEST}")
            )
        return self._unredacted[brand]

    def read(self, path: str) -> bytes:
        folder, _, name = path.rpartition("/")
        is_evidence = folder.startswith("evidence/") and not folder.startswith(BESIDE_BRANDS) and name != SUMS
        if not is_evidence and not path.startswith("reports/"):
            return super().read(path)
        if name.startswith(HIDDEN) and is_evidence:
            ending = name.removeprefix(HIDDEN)
            name = next((one for one in self.repository.children(self.commit, folder) if one.endswith(ending)), name)
        data = super().read(f"{folder}/{name}")
        if "/" in folder:
            brand = folder.removeprefix("evidence/") if is_evidence else name.removesuffix(".json")
            data = self._unredacted_in(brand).taken_from(name, data)
        if not self._timeline.withdrawn_ids:
            return data
        if name == MANIFEST or not is_evidence:
            return json.dumps(self._hidden(json.loads(data), is_quoted=False)).encode()
        return self._timeline.names.hide(data.decode(errors="surrogateescape"), HIDDEN).encode(errors="surrogateescape")

    def _hidden(self, value: Any, *, is_quoted: bool, key: str = "") -> Any:
        if isinstance(value, dict):
            found = {}
            for name, item in value.items():
                shown = self._timeline.names.hide(name, HIDDEN) if "://" in name else name
                quotes = (is_quoted or name in _QUOTED) and name not in _OUR_OWN
                found[shown] = self._hidden(item, is_quoted=quotes, key=name)
            return found
        if isinstance(value, list):
            return [self._hidden(item, is_quoted=is_quoted) for item in value]
        if not isinstance(value, str) or not (is_quoted or key == "path"):
            return value
        variant = _VARIANT.match(value) if key == "fetch" else None
        start = variant.end() if variant else 0
        hidden = value[:start] + self._timeline.names.hide(value[start:], HIDDEN)
        # A body's file is named after its URL's path, and ends with a hash.
        return hidden if is_quoted or hidden == value else f"{HIDDEN}-{value.rpartition('-')[2]}"

    def _read_record(self) -> CrawlRecord:
        record = super()._read_record()
        return replace(record, markets=tuple(map(self._market, record.markets)))

    def _market(self, market: Market) -> Market:
        editorial = {
            id: replace(about, notes=tuple(self._timeline.shown_note(id, note) for note in about.notes))
            for id, about in market.editorial.items()
        }
        return replace(market, editorial=editorial) if editorial != market.editorial else market

    def _read_leaderboards(self, market: str) -> dict[str, tuple[int, Table]]:
        tables = super()._read_leaderboards(market)
        if not self._timeline.withdrawn_ids or self is not self._timeline.last:
            return tables
        stored = Snapshot(self.repository, self.commit)
        return {
            id: (version, self._settled(table, stored.table(market, id))) for id, (version, table) in tables.items()
        }

    def _settled(self, table: Table, stored: Table) -> Table:
        """Until it is crawled again, a brand that forwards to a withdrawn one holds that brand's score."""
        forwarding = {row.id for row in stored.values() if self._forwards(row)}
        rows = [
            replace(row.withheld(FORWARDS), home=ErrorCause.WITHDRAWN) if row.id in forwarding else row
            for row in table.values()
        ]
        return {row.id: row for row in rank(rows)} if forwarding else table

    def _forwards(self, row: BrandScore) -> bool:
        if not row.url or not row.moved_to:
            return False
        return self._timeline.names.sites.bar(Brand(row.id, row.name, row.url), row.moved_to)


@dataclass(frozen=True)
class _Unredacted:
    """What a brand's visit may hold that is for the publisher alone, if it was stored before redaction existed."""

    queries: tuple[bytes, ...] = ()
    """Those of the URLs that redirects gave."""
    api_bodies: frozenset[str] = frozenset()
    """The names of the files that hold answers to a token."""

    @classmethod
    def of(cls, manifest: bytes | None) -> "_Unredacted":
        if not manifest or b'\n "redacted": true' in manifest[:4000]:
            return cls()
        queries = set()
        bodies = set()
        for fetch in json.loads(manifest)["fetches"]:
            for hop in fetch["hops"]:
                query = hop["location"].partition("?")[2]
                if query not in fetch["url"]:
                    queries.add(json.dumps(f"?{query}")[1:-1].encode())
            service = services.SERVICES.get(fetch["role"])
            if service and service.token_variable and fetch["body"]:
                bodies.add(fetch["body"]["path"])
        return cls(tuple(sorted(queries, key=len, reverse=True)), frozenset(bodies))

    def taken_from(self, name: str, data: bytes) -> bytes:
        """A stored file of that visit, or a report on it, without them."""
        if name in self.api_bodies:
            return b""
        for query in self.queries:
            data = data.replace(query, f"?{REDACTED}".encode())
        return data
