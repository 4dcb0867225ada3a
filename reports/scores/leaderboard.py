"""The leaderboards of one commit."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.user_errors import suggest
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.scores.separation import Separation, separations

if TYPE_CHECKING:
    from proofboard.reports.commits.timeline import Timeline


@dataclass(frozen=True)
class Leaderboard:
    """One market's brands under one rubric, in rank order."""

    snapshot: Snapshot
    market: Market
    rubric: Rubric
    brand_scores: list[BrandScore]

    @property
    def waiting(self) -> list[str]:
        """Declared brands that no crawl has reached yet."""
        return [brand for brand in self.market.brands if brand not in self.snapshot.record.visits]

    @property
    def degraded(self) -> list[str]:
        visits = self.snapshot.record.visits
        found = {check for brand_score in self.brand_scores for check in visits[brand_score.id].degraded}
        return [entry.check for entry in self.rubric.entries if entry.check in found]

    def scorecard(self, brand: str) -> Scorecard:
        return Scorecard.at(self.snapshot, self.market.id, self.rubric.id, brand)

    def position(self, row: BrandScore) -> BrandAtCommit:
        return BrandAtCommit(self.snapshot, self.market.id, self.rubric.id, row)

    def separations(self, brand: str | None = None) -> list[Separation]:
        return separations(self.snapshot, self.market.id, self.rubric.id, brand)

    def brand_json(self, brand: str, *, with_crawlers: bool = False) -> Json:
        """A brand's scorecard, and what the publisher says about it."""
        about = self.market.about(brand)
        editorial = {"was": list(about.was), "status": about.status, "notes": list(map(asdict, about.notes))}
        return self.scorecard(brand).to_json(with_crawlers=with_crawlers) | editorial

    def to_json(self, *, with_crawlers: bool = False) -> Json:
        """For `json_pieces`: the brands are an iterator."""
        return {
            "id": self.market.id,
            "name": self.market.name,
            "own": self.market.own,
            "rubric": {"id": self.rubric.id, "version": self.rubric.version},
            "brands": (self.brand_json(one.id, with_crawlers=with_crawlers) for one in self.brand_scores),
            "waiting": self.waiting,
            "degraded": self.degraded,
        }


def leaderboards(
    snapshot: Snapshot, market: str | None = None, rubric: str | None = None, brand: str | None = None
) -> list[Leaderboard]:
    """The leaderboards that a user asked about, cut down to one brand if that is named."""
    found = []
    for one, rubric_id in snapshot.select(market, rubric, brand):
        brand_scores = [row for row in snapshot.table(one.id, rubric_id).values() if brand in (None, row.id)]
        found.append(Leaderboard(snapshot, one, snapshot.rubric(rubric_id), brand_scores))
    return found


def ranked_count(rows: Iterable[BrandScore]) -> int:
    """How many of the brands have a rank."""
    return sum(row.rank is not None for row in rows)


def with_tag(boards: list[Leaderboard], tag: str) -> list[Leaderboard]:
    """The leaderboards cut down to the brands that have a tag, in any case. Ranks stay those of the whole market."""
    found = []
    for board in boards:
        tagged = {id for id, about in board.market.editorial.items() if tag.casefold() in map(str.casefold, about.tags)}
        if rows := [row for row in board.brand_scores if row.id in tagged]:
            found.append(replace(board, brand_scores=rows))
    if not found:
        known = {one for board in boards for about in board.market.editorial.values() for one in about.tags}
        raise BadInput(f"No brand has the tag {tag!r} in this crawl. {suggest(tag, known) if known else ''}".strip())
    return found


def show_json(snapshot: Snapshot, boards: list[Leaderboard], brand: str | None) -> Json:
    """What `show --json` prints, for `json_pieces`."""
    return {
        "commit": snapshot.commit,
        "time": snapshot.record.time,
        "title": snapshot.record.publication.title,
        "markets": (
            board.to_json(with_crawlers=bool(brand))
            | {"to_separate": [pair.to_json() for pair in board.separations(brand)]}
            for board in boards
        ),
    }


def ids_at(
    timeline: "Timeline", crawl: Snapshot, market: str | None, brand: str | None
) -> tuple[str | None, str | None]:
    """The ids that a crawl uses for a market and a brand, which a user may name by an earlier or a later id."""
    if (not market or crawl.market(market)) and (not brand or brand in crawl.record.visits):
        return market, brand
    identities = Identities(timeline.available).as_of(crawl)
    return market and identities.market(market), brand and identities.brand(brand)
