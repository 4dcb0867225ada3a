"""Checks and rubrics for a terminal."""

import textwrap
from collections.abc import Sequence

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.method.catalog import CheckInfo
from proofboard.checks.rubrics.registry import DEFAULT_RUBRIC, RubricRegistry
from proofboard.cli.render.terminal import heading, say, table


def _paragraph(label: str, text: str) -> None:
    for line in textwrap.wrap(text, 100, initial_indent=f"{label:<10}", subsequent_indent=" " * 10):
        say(line)


def print_checks(listings: Sequence[CheckInfo]) -> None:
    """Print a table of checks."""
    table(["Check", "Severity", "Evidence level", "Title"], [(c.id, c.severity, c.level, c.title) for c in listings])


def print_check(listing: CheckInfo, registry: RubricRegistry) -> None:
    """Print one check's rule, reason and fix, and its weight in each rubric."""
    heading(f"{listing.id}: {listing.title}")
    entries = {id: registry.get(id).by_check.get(listing.id) for id in registry.ids}
    weights = ", ".join(f"{id} {entry.weight:g}" for id, entry in entries.items() if entry)
    _paragraph("Rule", listing.rule)
    _paragraph("Reason", listing.reason)
    _paragraph("Fix", listing.fix)
    _paragraph("Severity", listing.severity)
    _paragraph("Evidence", listing.level)
    _paragraph("Weight", weights or "in no rubric")


def print_rubrics(rubrics: Sequence[Rubric]) -> None:
    """Print a table of rubrics."""
    rows = []
    for rubric in rubrics:
        scores = ", ".join(score.id for score in rubric.scores) or "none"
        title = rubric.about.title + (" (the default)" if rubric.id == DEFAULT_RUBRIC else "")
        rows.append((rubric.id, rubric.version, len(rubric.entries), scores, title))
    table(["Rubric", "Version", "Checks", "Scores", "Title"], rows, right=[1, 2])


def print_rubric(rubric: Rubric) -> None:
    """Print one rubric's checks, weights and versions."""
    about = rubric.about
    heading(f"{rubric.id} v{rubric.version}: {about.title}")
    _paragraph("Summary", about.summary)
    _paragraph("Follows", " ".join(filter(None, (about.follows, about.follows_url))))
    for difference in about.differences:
        _paragraph("Differs", difference)
    say()
    table(["Group", "Check", "Weight"], [(e.group, e.check, f"{e.weight:g}") for e in rubric.entries], right=[2])
    say()
    table(["Version", "Date", "Change"], [(change.version, change.date, change.note) for change in about.changes])
