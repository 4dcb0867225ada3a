"""The Python API. These names and fields keep working in every later release, so there are few of them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Any, Self, TypeVar

from proofboard.auditing.audit import Audit, parse_pages
from proofboard.checks.core.rubric import Sampling
from proofboard.crawler.routes import Routes
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.store.repository import Repository
from proofboard.evidence.user_errors import disk_errors
from proofboard.reports.changes.diff import asked_diff
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.scores.leaderboard import leaderboards

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """A stored fetch that a verdict rests on, with its deciding line."""

    url: str
    sha256: str | None
    path: str | None
    line: int | None
    text: str | None


@dataclass(frozen=True, kw_only=True)
class CheckResult:
    """One check's verdict for one brand."""

    id: str
    status: str
    outcome: str
    reason: str | None
    observed: Mapping[str, Any]
    summary: str
    fix: str | None
    severity: str
    weight: float
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class Scorecard:
    """One brand's result under one rubric."""

    id: str
    name: str
    rubric: str
    version: int
    rank: int | None
    scores: Mapping[str, float | None]
    unranked: str | None
    passed: int
    measured: int
    not_measured: int
    crawled_at: str
    checks: tuple[CheckResult, ...]
    ceilings: Mapping[str, float | None] = field(default_factory=dict)
    intervals: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """For each sampled score, the 95% interval of what reading every known page would give."""
    rank_range: tuple[int, int] | None = None
    """The best and the worst rank that the intervals allow."""
    cost: Mapping[str, int] | None = None
    """The estimated `tokens` of a typical page, and how many of them are `wasted` on what is not content."""
    sample: Mapping[str, Any] | None = None
    """How many pages of the docs are known (`listed`), and whether all of them were read (`complete`)."""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Leaderboard:
    """A market's brands at one commit, in rank order."""

    commit: str
    market: str
    rubric: str
    version: int
    brands: tuple[Scorecard, ...]


@dataclass(frozen=True, kw_only=True)
class Cause:
    """One check's part in the change of a score."""

    check: str | None
    cause: str
    points: float
    before: str | None
    after: str | None
    summary: str


@dataclass(frozen=True, kw_only=True)
class Change:
    """How one score of one brand moved, and why."""

    market: str
    brand: str
    score: str | None
    before: float | None
    after: float | None
    causes: tuple[Cause, ...]
    interval_before: tuple[float, float] | None = None
    interval_after: tuple[float, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Diff:
    """The changes between two commits."""

    from_commit: str
    to_commit: str
    changes: tuple[Change, ...]


class Board:
    """A board's git repository. Reading it needs no checkout and no proofboard.yml."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self._repository = Repository(Path(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the git process that reads for this board. It starts again when needed."""
        self._repository.close()

    def markets(self, *, at: str | date | None = None) -> list[str]:
        """The ids of the markets at a commit or date. By default, now."""
        return [market.id for market in Timeline(self._repository).at(_when(at)).record.markets]

    def leaderboard(
        self, market: str | None = None, *, at: str | date | None = None, rubric: str | None = None
    ) -> Leaderboard:
        """A market's leaderboard at a commit or date. By default the first market, now, under its ranking rubric."""
        board = leaderboards(Timeline(self._repository).at(_when(at)), market, rubric)[0]
        return Leaderboard(
            commit=board.snapshot.commit,
            market=board.market.id,
            rubric=board.rubric.id,
            version=board.rubric.version,
            brands=tuple(_scorecard(board.scorecard(row.id).to_json()) for row in board.brand_scores),
        )

    def diff(
        self, start: str | date | None = None, end: str | date | None = None, *, rubric: str | None = None
    ) -> Diff:
        """The explained changes between two commits or dates. By default, those of the last crawl."""
        found = asked_diff(Timeline(self._repository), _when(start), _when(end), rubric)
        shown = [found.change_json(change, with_lines=False) for change in found.changes]
        changes = (_pick(Change, one, causes=tuple(_pick(Cause, cause) for cause in one["causes"])) for one in shown)
        return Diff(from_commit=found.start.commit, to_commit=found.end.commit, changes=tuple(changes))


def open_board(path: str | os.PathLike[str] = ".") -> Board:
    """Open the board in a folder, for reading."""
    return Board(path)


def audit(
    url: str,
    *,
    docs: str | None = None,
    packages: Sequence[str] = (),
    repo: str | None = None,
    rubric: str | None = None,
    routes: Mapping[str, str] | None = None,
    delay: float = 1.0,
    timeout: float = 20.0,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    pages: int | str | None = None,
) -> Scorecard:
    """Fetch and score one site under the crawler's rules. Nothing is stored. `pages` is a number, or "all"."""
    try:
        table = Routes.parse(routes or {})
    except ValueError as error:
        raise BadInput(f"routes: {error}.") from error
    job = Audit(
        url,
        docs,
        _listed(packages),
        repo,
        rubric,
        table,
        delay,
        timeout,
        sampling=None if pages is None else Sampling(size=parse_pages(str(pages))),
        include=_listed(include),
        exclude=_listed(exclude),
    )
    with disk_errors():
        return _scorecard(job.run().to_json())


def _listed(values: Sequence[str]) -> Sequence[str]:
    return [values] if isinstance(values, str) else values


def _when(moment: str | date | None) -> str | None:
    return moment.isoformat() if isinstance(moment, date) else moment


def _scorecard(shown: Json) -> Scorecard:
    checks = (
        _pick(CheckResult, check, evidence=tuple(_pick(Evidence, one) for one in check["evidence"]))
        for check in shown["checks"]
    )
    rubric = shown["rubric"]
    sample = shown["sample"] and {key: shown["sample"][key] for key in ("listed", "complete")}
    given = {"rubric": rubric["id"], "version": rubric["version"], "sample": sample, "tags": tuple(shown["tags"])}
    return _pick(Scorecard, shown, checks=tuple(checks), **given)


def _pick(kind: type[T], shown: Json, **given: object) -> T:
    """The API's objects are a part of what the commands print as JSON, so the two cannot disagree."""
    values = {one.name: given.get(one.name, shown.get(one.name)) for one in fields(kind)}  # type: ignore[arg-type]
    return kind(**{name: str(value) if isinstance(value, str) else value for name, value in values.items()})
