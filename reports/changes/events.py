"""What happened to a brand between two crawls, apart from its score."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from proofboard.checks.scoring.brand_score import AWAITING_CRAWL, FORWARDS, BrandScore
from proofboard.evidence.records import urls
from proofboard.evidence.records.crawl import EXCLUDED, UNDER_REVIEW, Market
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.commits.identities import is_withdrawn
from proofboard.reports.commits.public import ChangedNote

EventKind = Literal[
    "joined", "left", "unranked", "ranked", "moved", "renamed", "under-review", "reviewed", "note", "note-changed"
]
_WORDS: dict[EventKind, str] = {
    "joined": "joined the market",
    "left": "left the market",
    "unranked": "became unranked",
    "ranked": "is ranked again",
    "moved": "moved to another domain",
    "renamed": "has a new id",
    "under-review": "is under review",
    "reviewed": "is no longer under review",
    "note": "has a new note",
    "note-changed": "had a note changed or removed",
}


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened to a brand in a market."""

    market: str
    brand: str
    event: EventKind
    reason: str | None = None
    by_method: bool = False
    """Whether the brand only lost or regained its rank while a new method waited for its next crawl."""

    @property
    def words(self) -> str:
        """The end of a sentence that starts with the brand's name."""
        return _WORDS[self.event]


def joined(after: BrandAtCommit, before: BrandAtCommit | None) -> Event:
    """The event of a brand that is new to a market. `before` is where it was, if it came from another."""
    reason = f"It was in {before.listing.name}." if before else None
    return Event(after.market, after.brand_score.id, "joined", reason)


def brand_events(before: BrandAtCommit, after: BrandAtCommit, old: Market, new: Market) -> Iterator[Event]:
    """The events of a brand that is on the board on both sides. A withdrawn one only loses or regains its rank."""
    brand = after.brand_score.id
    awaited = AWAITING_CRAWL in (before.brand_score.unranked, after.brand_score.unranked)
    for kind, reason in _happenings(before, after, old, new):
        if kind in ("ranked", "unranked"):
            yield Event(new.id, brand, kind, None if is_withdrawn(brand) else reason, by_method=awaited)
        elif not is_withdrawn(brand):
            yield Event(new.id, brand, kind, reason)


def _happenings(
    before: BrandAtCommit, after: BrandAtCommit, old: Market, new: Market
) -> Iterator[tuple[EventKind, str | None]]:
    was, now = before.brand_score, after.brand_score
    former, current = (side.snapshot.stored_brand(now.id) for side in (before, after))
    if former != current:
        yield "renamed", f"It was {former}, and is now {current}."
    if move := _domain_move(was, now):
        yield "moved", move
    if was.unranked != now.unranked and (None in (was.unranked, now.unranked) or now.unranked in (EXCLUDED, FORWARDS)):
        yield "unranked" if now.unranked else "ranked", after.why_unranked
    earlier = old.about(now.id)
    later = new.about(now.id)
    if earlier.status != later.status and UNDER_REVIEW in (earlier.status, later.status):
        yield "under-review" if later.status == UNDER_REVIEW else "reviewed", None
    if any(note not in later.notes for note in earlier.notes):
        yield "note-changed", None
    for note in later.notes:
        if isinstance(note, ChangedNote) and note not in earlier.notes:
            yield "note", note.text
        elif note not in earlier.notes:
            yield "note", f"{'The brand replied' if note.by == 'brand' else 'The publisher wrote'}: {note.text}"


def _domain_move(was: BrandScore, now: BrandScore) -> str | None:
    """Where a home page was not read, we do not know where it ends, and only the listed address can be compared."""
    if not was.url or not now.url:
        return None
    both_read = was.home == now.home == "content"
    old = urls.domain((both_read and was.moved_to) or was.url)
    new = urls.domain((both_read and now.moved_to) or now.url)
    if old == new:
        return None
    return f"Its home page was at {old}, and {'now forwards to' if both_read and now.moved_to else 'is now at'} {new}."
