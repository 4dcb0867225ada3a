"""An audit with its gates, its comparison with a baseline, and its fixes: what the command and the Action show."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from proofboard.auditing.audit import ALL_PAGES, Audit, Progress, parse_pages
from proofboard.auditing.baseline import Baseline, Comparison
from proofboard.checks.core.registry import SEVERITIES
from proofboard.checks.core.rubric import Rubric, Sampling
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.user_errors import suggest
from proofboard.reports.actions.confirmation import is_finding
from proofboard.reports.actions.generators import Recipe, recipes_by_check
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.wording import number


@dataclass(frozen=True)
class Gates:
    """The least scores, and the severities, that an audit is held to."""

    thresholds: tuple[tuple[str, float], ...] = ()
    severities: tuple[str, ...] = ()

    @classmethod
    def parse(cls, rubric: Rubric, fail_under: Iterable[str], fail_on: str | None) -> Self:
        return cls(tuple(pair for flag in fail_under for pair in _thresholds(flag, rubric)), _severities(fail_on))

    def failures(self, card: Scorecard) -> list[str]:
        """Why the audit fails, with no crawled text. A site that could not be read passes no gate."""
        scores = card.brand_score.scores
        found = []
        for name, least in self.thresholds:
            score = scores[name]
            if score is None or score < least:
                found.append(f"{name} is {number(score)}, and the gate is {least:g}.")
        found += [
            f"{result.id} is a finding of {result.listing.severity} severity."
            for result in card.problems
            if is_finding(result.verdict, result.entry) and result.listing.severity in self.severities
        ]
        if self.severities and card.brand_score.unranked:
            found.append(f"Too little was read to rule out a failure. {card.why_unranked}")
        return found


def _thresholds(flag: str, rubric: Rubric) -> list[tuple[str, float]]:
    """`N` is a threshold for every score of the rubric, and `NAME=N` for one of them."""
    names = [score.id for score in rubric.scores]
    name, _, number = flag.rpartition("=")
    if not names:
        raise BadInput(f"The rubric {rubric.id!r} gives no score to gate. Leave out --fail-under, or use another.")
    if name and name not in names:
        raise BadInput(f"--fail-under: {rubric.id!r} has no score {name!r}. {suggest(name, names)}")
    if not number.replace(".", "", 1).isdecimal():
        raise BadInput(f"--fail-under: {number!r} is not a score. Write it as 80, or {names[0]}=80.")
    return [(each, float(number)) for each in ([name] if name else names)]


def _severities(least: str | None) -> tuple[str, ...]:
    """The one named, and those above it."""
    if least is None:
        return ()
    known = [str(severity) for severity in SEVERITIES]
    if least.lower() not in known:
        raise BadInput(f"--fail-on: {least!r} is not a severity. Use one of: {', '.join(known)}.")
    return tuple(known[: known.index(least.lower()) + 1])


@dataclass(frozen=True)
class AuditReport:
    """One audit's scorecard, and what follows from it."""

    card: Scorecard
    comparison: Comparison | None
    missed: list[str]
    """The thresholds and severities that it does not pass."""
    folder: Path | None = None
    """The build folder that was read."""

    @property
    def census_command(self) -> str | None:
        """The same audit of every page, unless this one has read them all or tried to."""
        command = self.card.census_command
        if not command or self.card.rubric.sample_size >= ALL_PAGES:
            return None
        return f"{command} --dir {shlex.quote(str(self.folder))}" if self.folder else command

    @property
    def failures(self) -> list[str]:
        """Why the audit exits 1. These lines hold no crawled text but normalized URLs."""
        return [*(self.comparison.failures if self.comparison else ()), *self.missed]

    @cached_property
    def recipes(self) -> dict[str, list[Recipe]]:
        return recipes_by_check(self.card)

    def to_json(self) -> Json:
        shown = self.card.to_json(with_crawlers=True)
        for check in shown["checks"]:
            check["recipes"] = [recipe.to_json() for recipe in self.recipes.get(check["id"], ())]
        return shown | {
            "census_command": self.census_command,
            "sample_size": self.card.rubric.sample_size,
            "baseline": self.comparison and self.comparison.to_json(),
            "failed_gates": self.failures,
        }


def run_audit(
    audit: Audit,
    *,
    pages: str | None = None,
    baseline: Path | None = None,
    fail_under: Iterable[str] = (),
    fail_on: str | None = None,
    save: Path | None = None,
    progress: Progress | None = None,
) -> AuditReport:
    """Check every option before the first fetch, then audit the site and apply the gates."""
    gates = Gates.parse(audit.rubric, fail_under, fail_on)
    size = None if pages is None else parse_pages(pages)
    earlier = Baseline.load(baseline, audit.brand, audit.rubric) if baseline else None
    if earlier and size not in (None, earlier.sampling.size):
        raise BadInput(
            f"--baseline reads the pages of {baseline} again, so --pages cannot choose others. Leave it out, or make "
            f"the baseline with --pages {pages} too."
        )
    if earlier or size:
        audit = replace(audit, sampling=earlier.sampling if earlier else Sampling(size=size))
    card = audit.run(save, progress)
    comparison = earlier.compare(card) if earlier else None
    return AuditReport(card, comparison, gates.failures(card), audit.folder)
