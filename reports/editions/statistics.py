"""A market's statistics: the spread of its scores, and what its brands adopted."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from fractions import Fraction
from statistics import quantiles

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.method.catalog import Catalog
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


class CheckCounts:
    """Counts verdicts one brand at a time."""

    def __init__(self, rubric: Rubric, catalog: Catalog) -> None:
        self._rubric = rubric
        self._catalog = catalog
        self._counts: Counter[tuple[str, str]] = Counter()
        self.pages: Counter[str] = Counter()
        """The sampled pages of the ranked brands, by result."""

    def add_before(self, verdicts: Verdicts) -> None:
        self._count(verdicts, "passed_before", "measured_before")

    def add(self, verdicts: Verdicts, *, ranked: bool) -> None:
        self._count(verdicts, "passed", "measured")
        if ranked:
            self.pages.update(page.result for page in page_results(self._rubric, verdicts))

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

    def _title(self, check: str) -> str:
        return self._catalog.checks[check].title

    def _count(self, verdicts: Verdicts, passed: str, measured: str) -> None:
        for check, verdict in verdicts.items():
            if verdict.measured:
                self._counts[check, measured] += 1
                self._counts[check, passed] += _passes(verdict)


def _passes(verdict: Verdict) -> bool:
    """A warning is no adoption, even where the rubric counts it as a pass."""
    return verdict.status is Status.PASS and not verdict.warning
