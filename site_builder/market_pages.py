"""The home page, and each market's leaderboards and matrices. They need the tallies, so they follow the brands."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from proofboard.checks.standing import Standing
from proofboard.reports.causes import Position
from proofboard.reports.changes import ScoreChange
from proofboard.site_builder import addresses
from proofboard.site_builder.edition import Page
from proofboard.site_builder.ledger import Ledger
from proofboard.site_builder.press import Press, group_scores
from proofboard.site_builder.spelling import count
from proofboard.site_builder.tally import Adoption, Tally


@dataclass(frozen=True)
class Row:
    at: Position
    link: str
    move: int | None
    """Places gained since the crawl before. None for a brand that had no rank then under this method."""


class View:
    """One leaderboard as a reader sees it."""

    def __init__(self, tally: Tally, ledger: Ledger) -> None:
        self.tally, self.board = tally, tally.board
        self.market, self.rubric = self.board.market, self.board.rubric
        self.movement = ledger.last_movement(self.market, self.rubric.id)
        self._before = self._comparable(ledger)
        self.compared = bool(self._before)
        rows = [self._row(standing) for standing in self.board.standings]
        self.listed = [
            row for row in rows if row.at.standing.rank or not (self.rubric.scores or row.at.standing.unranked)
        ]
        shown = {row.link for row in self.listed}
        self.apart = [row for row in rows if row.link not in shown]
        self.leaders = [row for row in rows if row.at.standing.rank == 1]
        self.groups = list(dict.fromkeys(group for row in self.listed for group in group_scores(row.at)))
        self.levels = list(dict.fromkeys(practice.level for practice in self.rubric.practices if practice.checks))

    def leaderboard(self, rubric: str) -> str:
        return addresses.leaderboard(self.market, rubric)

    def matrix(self, rubric: str) -> str:
        return addresses.matrix(self.market, rubric)

    @cached_property
    def adoptions(self) -> list[Adoption]:
        return self.tally.adoptions()

    @property
    def opening(self) -> Adoption | None:
        """The check that counts and that the most brands miss."""
        counted = [row for row in self.adoptions if self.rubric.by_check[row.check].weight or not self.rubric.scores]
        missed = [row for row in counted if row.passed < row.measured]
        return max(missed, key=lambda row: row.measured - row.passed, default=None)

    @property
    def mover(self) -> ScoreChange | None:
        changes = self.movement.changes if self.movement and self.compared else []
        return next((c for c in changes if c.points and all(part.cause != "method" for part in c.parts)), None)

    def _comparable(self, ledger: Ledger) -> dict[str, Standing]:
        step, market, id = ledger.steps[-1], self.market.id, self.rubric.id
        old = step.previous.market(market) if step.previous else None
        if not step.previous or step.is_bridge or not old or id not in old.rubrics:
            return {}
        return step.previous.table(market, id) if step.previous.version(market, id) == self.rubric.version else {}

    def _row(self, standing: Standing) -> Row:
        was = self._before.get(standing.id)
        move = was.rank - standing.rank if was and was.rank and standing.rank else None
        at = Position(self.board.snapshot, self.market.id, self.rubric.id, standing)
        return Row(at, addresses.scorecard(self.market, standing.id, self.rubric.id), move)


def market_pages(press: Press) -> Iterator[Page]:
    views = [View(tally, press.ledger) for tally in press.tallies.values()]
    time, title = press.latest.record.time, press.edition.publication.title
    for view in views:
        market, rubric = view.market, view.rubric
        method, brands = f"{rubric.id} v{rubric.version}", count(len(view.board.standings), "brand")
        path = addresses.leaderboard(market, rubric.id)
        description = f"How well AI agents can find, fetch and read {brands} in {market.name}, judged by {method}."
        html = press.html("leaderboard.html", path, view=view)
        yield Page(path, f"{market.name}: {rubric.id} leaderboard", description, html, time)
        path = addresses.matrix(market, rubric.id)
        description = f"The verdict of each of {brands} in {market.name} on every check of {method}."
        yield Page(
            path, f"{market.name}: {rubric.id} matrix", description, press.html("matrix.html", path, view=view), time
        )
    ranking = [view for view in views if view.rubric.id == view.market.rubrics[0]]
    brands = count(len(press.latest.record.visits), "brand")
    description = f"How well AI agents can find, fetch and read {brands}, with stored evidence for every number."
    html = press.html("home.html", addresses.HOME, views=ranking)
    yield Page(addresses.HOME, title, description, html, time, schema={"@type": "WebSite"})
