"""A market's statistics: the spread of its scores, what its brands adopted, and what costs them most."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import quantiles

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.arithmetic import shown
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.checks.scoring.pages import page_results

_MOST_ROWS = 10
BAND = 10


@dataclass(frozen=True)
class Spread:
    """The scores of the ranked brands at one crawl."""

    rubric: str
    version: int
    ranked: int
    lowest: float | None
    lower_quartile: float | None
    median: float | None
    upper_quartile: float | None
    highest: float | None
    mean: float | None
    bands: list[int]
    """How many scored from 0 to under 10, and so on. The last band includes 100."""


def spread(rubric: str, version: int, rows: Iterable[BrandScore]) -> Spread | None:
    """The spread of the ranked brands' scores, if any. Quartiles are interpolated, as a spreadsheet's are."""
    tenths = sorted(round(10 * row.score) for row in rows if row.rank and row.score is not None)
    if not tenths:
        return None
    cuts = quantiles(tenths, method="inclusive") if tenths[1:] else tenths * 3
    figures = (tenths[0], *cuts, tenths[-1], Fraction(sum(tenths), len(tenths)))
    lowest, lower, median, upper, highest, mean = (shown(Fraction(figure) / 10) for figure in figures)
    bands = [0] * (100 // BAND)
    for score in tenths:
        bands[min(score // (10 * BAND), len(bands) - 1)] += 1
    return Spread(rubric, version, len(tenths), lowest, lower, median, upper, highest, mean, bands)


@dataclass(frozen=True)
class Adoption:
    """A check that brands came to pass, or stopped passing, by changing their sites."""

    check: str
    title: str
    adopted: int
    dropped: int
    passed_before: int
    measured_before: int
    passed: int
    measured: int


@dataclass(frozen=True)
class Obstacle:
    """A check that brands were seen to fail at the end of the period."""

    check: str
    title: str
    failed: int
    measured: int
    points: float
    """What it takes off the mean score of the ranked brands."""


class CheckCounts:
    """Counts verdicts one brand at a time."""

    def __init__(self, rubric: Rubric, catalog: Catalog) -> None:
        self._rubric = rubric
        self._catalog = catalog
        self._counts: Counter[tuple[str, str]] = Counter()
        self._ranked = 0
        self.pages: Counter[str] = Counter()
        """The sampled pages of the ranked brands, by result."""

    def add_before(self, verdicts: Verdicts) -> None:
        self._count(verdicts, "passed_before", "measured_before")

    def add(self, verdicts: Verdicts, *, ranked: bool) -> None:
        self._count(verdicts, "passed", "measured")
        if ranked:
            self._ranked += 1
            self.pages.update(page.result for page in page_results(self._rubric, verdicts))
            self._count_losses(verdicts)

    def add_change(self, before: Verdicts, after: Verdicts, by_site: Container[str | None]) -> None:
        """Only what the brand's own site changed counts, and not a change of method, sample or coverage."""
        for check, new in after.items():
            old = before.get(check)
            if check in by_site and old and old.measured and new.measured and _passes(old) != _passes(new):
                self._counts[check, "adopted" if _passes(new) else "dropped"] += 1

    def adoptions(self) -> list[Adoption]:
        """The most adopted first."""
        keys = ("adopted", "dropped", "passed_before", "measured_before", "passed", "measured")
        rows = [Adoption(id, self._title(id), *(self._counts[id, key] for key in keys)) for id in self._rubric.by_check]
        changed = [row for row in rows if row.adopted or row.dropped]
        return sorted(changed, key=lambda row: (-row.adopted, -row.dropped))[:_MOST_ROWS]

    def obstacles(self) -> list[Obstacle]:
        """The costliest first."""
        failed = [id for id in self._rubric.by_check if self._counts[id, "failed"]]
        failed.sort(key=lambda id: (-self._counts[id, "tenths"], -self._counts[id, "failed"]))
        rows = []
        for id in failed[:_MOST_ROWS]:
            points = arithmetic.shown(Fraction(self._counts[id, "tenths"], 10 * self._ranked)) or 0.0
            rows.append(Obstacle(id, self._title(id), self._counts[id, "failed"], self._counts[id, "judged"], points))
        return rows

    def _title(self, check: str) -> str:
        return self._catalog.checks[check].title

    def _count(self, verdicts: Verdicts, passed: str, measured: str) -> None:
        for check, verdict in verdicts.items():
            if verdict.measured:
                self._counts[check, measured] += 1
                self._counts[check, passed] += _passes(verdict)

    def _count_losses(self, verdicts: Verdicts) -> None:
        score = self._rubric.scores[0]
        terms = arithmetic.terms(self._rubric, score, verdicts)
        for check, term in terms.items():
            verdict = verdicts[check]
            self._counts[check, "judged"] += verdict.measured
            if verdict.status is Status.FAIL:
                # What we could not see is no failure, so it is not counted as a loss here.
                unseen = (term.ceiling or 0) - (term.credit or 0) if term.ceiling is not None else 0
                fixed = replace(term, credit=None if term.credit is None else Fraction(1) - unseen, cap=None)
                # A stage answers for what it stops, even if a later stage would have stopped that too.
                later = score.stages[score.stages.index(check) + 1 :] if term.is_stage else ()
                rest = {id: one for id, one in terms.items() if id not in later}
                now = arithmetic.value(score, rest.values()) or Fraction()
                then = arithmetic.value(score, (rest | {check: fixed}).values()) or Fraction()
                self._counts[check, "failed"] += 1
                self._counts[check, "tenths"] += arithmetic.tenths(then) - arithmetic.tenths(now)


def _passes(verdict: Verdict) -> bool:
    """A warning is no adoption, even where the rubric counts it as a pass."""
    return verdict.status is Status.PASS and not verdict.warning
