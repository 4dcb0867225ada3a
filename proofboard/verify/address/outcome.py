"""What checking a page showed: that it holds, that it is false, or that it could not be checked."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.formats import Json
from proofboard.reports.wording import count, number
from proofboard.site_builder.rendering import formatting
from proofboard.verify.address.figures import Figure
from proofboard.verify.live import LiveResult
from proofboard.verify.reproduce import Reproduction

Result = Literal["holds", "false", "unchecked"]
EXIT_CODES: dict[Result, int] = {"holds": 0, "false": 1, "unchecked": 3}
_ANOTHER_ENGINE = (
    "The commit was scored by an engine that your Proofboard does not know, and its own gives other results. "
    "Upgrade Proofboard. If that does not help, the engine is the publisher's own: read it in a clone, "
    "and run `proofboard reproduce --recorded-engine`."
)


@dataclass(frozen=True)
class Problem:
    """One reason why a page is false."""

    kind: Literal[
        "figure", "missing_commit", "rewritten_history", "not_in_commit", "damaged", "hashes", "reproduction", "live"
    ]
    message: str


@dataclass
class Outcome:
    """It is filled in step by step, so a check that was stopped keeps what it had found."""

    address: str
    forwarded_from: str | None = None
    repository: str | None = None
    commit: str | None = None
    time: str | None = None
    kind: str | None = None
    market: Market | None = None
    rubric: Rubric | None = None
    rows: Sequence[BrandScore] = ()
    figures: list[Figure] = field(default_factory=list)
    reproduction: Reproduction | None = None
    live: LiveResult | None = None
    has_later_crawl: bool = False
    seen_before: Sequence[str] = ()
    forgotten: Sequence[str] = ()
    downloaded: int = 0
    problems: list[Problem] = field(default_factory=list)
    stopped: str | None = None
    """Why the check did not get to its end."""

    def describe(self, kind: str, market: Market, rubric: Rubric, rows: Sequence[BrandScore]) -> None:
        self.kind, self.market, self.rubric, self.rows = kind, market, rubric, rows

    def compare(self, figures: Iterable[Figure]) -> None:
        try:
            self.figures += figures
        except (ValueError, LookupError, TypeError, AttributeError) as error:  # if it is forged, it will not reproduce
            self.stopped = f"The commit's figures could not be read ({type(error).__name__}: {error})."
        for figure in self.figures:
            if not figure.holds:
                shown, expected = (f'"{one}"' if one is not None else "none" for one in (figure.shown, figure.expected))
                message = f"For {figure.what}, the page shows {shown}, and the commit gives {expected}."
                self.problems.append(Problem("figure", message))

    @property
    def result(self) -> Result:
        if self.false:
            return "false"
        return "unchecked" if self.unchecked else "holds"

    @property
    def false(self) -> list[Problem]:
        found = list(self.problems)
        if done := self.reproduction:
            if not done.hashes.ok:
                found.append(Problem("hashes", "The commit's files do not match their hashes."))
            if any(one.kind == "rule" for one in done.differences):
                found.append(Problem("reproduction", "The commit holds values that no crawl can have made."))
            elif done.differences and not done.engine_differs:
                found.append(Problem("reproduction", "The commit's reports do not follow from its evidence."))
        if self.live and not self.live.ok:
            found.append(Problem("live", "The sites have changed since the crawl, or its evidence is not true."))
        return found

    @property
    def unchecked(self) -> str | None:
        done = self.reproduction
        if done and done.engine_differs and any(one.kind == "result" for one in done.differences):
            return _ANOTHER_ENGINE
        if self.live and self.live.reached_nothing:
            return "No site could be reached, so the evidence was not compared. Check the network, or give --route."
        return self.stopped

    @property
    def checked(self) -> str:
        if not self.market or not self.rubric:
            return self.address
        of = self.rows[0].name if self.kind == "scorecard" else count(len(self.rows), "brand")
        method = f"{self.rubric.id} v{self.rubric.version}"
        return f"the {self.kind} of {of} in {self.market.name}, by {method}, at {self.address}"

    @property
    def holds(self) -> list[str]:
        found = []
        is_reproduced = self.reproduction and self.reproduction.ok
        if is_reproduced and not self.stopped and all(figure.holds for figure in self.figures):
            found.append(f"{self._headline()}All {len(self.figures):,} figures that were compared are the commit's.")
        if self.reproduction and self.reproduction.ok:
            verdicts = count(self.reproduction.verdicts, "verdict")
            engine = ", by your engine, which is not the commit's" if self.reproduction.engine_differs else ""
            found.append(f"The stored evidence matches its hashes, and gives the same {verdicts} and scores{engine}.")
        if self.commit and self.seen_before and not any(one.kind == "rewritten_history" for one in self.problems):
            found.append(f"The history still has commit {self.seen_before[0][:12]}, which you saw before.")
        if self.live and self.live.ok and not self.live.reached_nothing:
            reached = sum(fetch.result != "unreachable" for fetch in self.live.fetches)
            found.append(
                f"Of {count(len(self.live.fetches), 'request')}, {reached:,} got an answer with the same findings."
            )
        return found

    @property
    def cannot_show(self) -> list[str]:
        if not self.market:
            return []
        found = ["Whether the sites sent these bytes then." + ("" if self.live else " --live asks them again now.")]
        if len(self.rows) < len(self.market.brands):
            found.append("Whether other brands' scores are right. Ranks were checked against their stored scores.")
        if self.kind == "scorecard":
            found.append("Whether other crawls' scores are right. Each permanent scorecard can be checked in this way.")
        if not self.seen_before:
            found.append("Whether the history was rewritten before today. From now on, that would be noticed.")
        return [
            *found,
            "Whether the rest of the page is true: its prose, verdicts, arrows, images, styles and scripts.",
        ]

    def to_json(self) -> Json:
        return {
            "ok": None if self.result == "unchecked" else self.result == "holds",
            "result": self.result,
            "address": self.address,
            "forwarded_from": self.forwarded_from,
            "checked": self.checked,
            "kind": self.kind,
            "market": self.market and self.market.id,
            "brands": [row.id for row in self.rows],
            "rubric": self.rubric and {"id": self.rubric.id, "version": self.rubric.version},
            "repository": self.repository,
            "commit": self.commit,
            "time": self.time,
            "has_later_crawl": self.has_later_crawl,
            "holds": self.holds,
            "problems": list(map(asdict, self.false)),
            "could_not_check": self.unchecked,
            "cannot_show": self.cannot_show,
            "figures": [asdict(figure) | {"holds": figure.holds} for figure in self.figures],
            "reproduction": self.reproduction and self.reproduction.to_json(),
            "live": self.live and self.live.to_json(),
            "forgotten": self.forgotten,
            "downloaded_bytes": self.downloaded,
        }

    def _headline(self) -> str:
        if self.kind != "scorecard" or not self.rows[0].scores:
            return ""
        row = self.rows[0]
        ends = next((f" ({formatting.ends(interval)})" for interval in row.intervals.values()), "")
        return f"Score {number(row.score)}{ends}, {'rank ' if row.rank else ''}{formatting.rank(row)}. "
