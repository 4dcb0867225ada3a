"""A figure as a page shows it, beside the one that the commit gives, and how the site writes each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from turbohtml import Element

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.readers.text import squeezed
from proofboard.reports.scores.leaderboard import ranked_count
from proofboard.reports.scores.scorecard import unseen_points
from proofboard.reports.wording import number
from proofboard.site_builder.rendering import formatting

INTERVAL = r"95% interval ([\d.]+–[\d.]*\d)"


@dataclass(frozen=True)
class Figure:
    """None stands for a figure that is not on the page, or not in the commit."""

    what: str
    shown: str | None
    expected: str | None

    @property
    def holds(self) -> bool:
        return self.shown == self.expected


def compared(what: str, shown: str | None, expected: str | None) -> Iterator[Figure]:
    """Nothing, if neither has the figure."""
    if shown is not None or expected is not None:
        yield Figure(what, shown, expected and as_written(expected))


def as_written(text: str) -> str:
    """A commit's text as it would be read off a page."""
    return squeezed(formatting.printable(text))


def text_of(element: Element | None, without: str = "") -> str | None:
    """An element's text, but for that of its children which match a selector."""
    if element is None:
        return None
    kept = (one for one in element.children if not (without and isinstance(one, Element) and one.matches(without)))
    return squeezed("".join(one.text for one in kept))


def found_in(texts: Iterable[str | None], pattern: str) -> str | None:
    """What a pattern's group matches in the texts. If that is several things, all of them."""
    return ", ".join(match for text in texts for match in re.findall(pattern, text or "")) or None


def score_name(name: str) -> str:
    """The heading of a score."""
    return "Score" if name == "overall" else formatting.label(name)


def score(row: BrandScore, name: str) -> str:
    """With its grade and its cap."""
    grade = f" {row.grades[name]}" if name in row.grades else ""
    cap = f" cap {row.caps[name]:g}" if name in row.caps else ""
    return number(row.scores[name]) + grade + cap


def interval(row: BrandScore, name: str) -> str | None:
    """None for a score that has no interval."""
    return formatting.ends(row.intervals[name]) if name in row.intervals else None


def basis(what: str, text: str | None, row: BrandScore) -> Iterator[Figure]:
    """The interval and the ceiling in the small print under a score, where it gives them."""
    name = next(iter(row.scores), "")
    if ends := found_in([text], INTERVAL):
        yield from compared(f"the interval of {what}", ends, interval(row, name))
    if highest := found_in([text], r"up to (\S+) with"):
        yield from compared(f"the ceiling of {what}", highest, ceiling(row, name))


def ceiling(row: BrandScore, name: str) -> str | None:
    """None if nothing was unseen."""
    return number(row.ceilings[name]) if unseen_points(row, name) else None


def method(links: Iterable[Element]) -> str | None:
    """A rubric's id and version, with which its link ends."""
    return found_in(map(text_of, links), r"([\w.-]+ v\d+)\)?$")


def part(value: float | None) -> str:
    """Reach, ease, or a group of checks."""
    return "n/a" if value is None else number(value)


def rank_among(row: BrandScore, rows: Iterable[BrandScore]) -> str:
    """With its range, and the number of ranked brands."""
    return formatting.rank(row, ranked_count(rows))
