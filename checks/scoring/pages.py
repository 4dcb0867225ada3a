"""What happened to each sampled page on its way through the stages of reach."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Literal

from proofboard.checks.core import stages
from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.verdict import Status, Subject, Verdict

Result = Literal["read", "cut", "copy_only", "shell", "login", "dead", "barred", "noindex", "unseen"]
_BY_OUTCOME: dict[str, Result] = {"login": "login", "copy_only": "copy_only", "thin": "read"}
_BY_STAGE: dict[str, Result] = {
    stages.ADMITTED: "barred",
    stages.DELIVERED: "dead",
    stages.READABLE: "shell",
    stages.WINDOW: "cut",
    stages.INDEXABLE: "noindex",
}


@dataclass(frozen=True)
class PageResult:
    """One sampled page, with its result at each stage that it came to."""

    url: str
    stages: dict[str, Subject]

    @cached_property
    def credit(self) -> Fraction:
        """The share of the page that is proven to reach an agent."""
        return prod((one.credit or Fraction(0) for one in self.stages.values()), start=Fraction(1))

    @property
    def ceiling(self) -> Fraction:
        """That share if all that we could not see had passed."""
        return prod((one.ceiling or Fraction(0) for one in self.stages.values()), start=Fraction(1))

    @property
    def weight(self) -> Fraction:
        """How much it counts in reach, from 0 to 1."""
        return next(iter(self.stages.values())).weight or Fraction(1)

    @property
    def deciding_stage(self) -> str | None:
        """The stage that cost the page most. One that we saw it fail outright comes before one we could not judge."""
        lost = {check: one for check, one in self.stages.items() if one.status is not Status.PASS and one.credit != 1}
        return min(lost, key=lambda check: (lost[check].ceiling != 0, lost[check].credit), default=None)

    @property
    def result(self) -> Result:
        """What became of the page, in one word."""
        check = self.deciding_stage
        if not check:
            return "read"
        subject = self.stages[check]
        if subject.unseen:
            return "unseen"
        return _BY_OUTCOME.get(subject.outcome) or _BY_STAGE.get(check, "read")


def page_results(rubric: Rubric, verdicts: Mapping[str, Verdict]) -> list[PageResult]:
    """Each sampled page's result, in the sample's order. A rubric with no stages has none."""
    pages: dict[str, PageResult] = {}
    for check in rubric.stages:
        for subject in verdicts[check].subjects:
            pages.setdefault(subject.name, PageResult(subject.name, {})).stages[check] = subject
    return list(pages.values())
