"""An audit's report for a terminal and as Markdown, and the view of one page."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from proofboard.auditing.baseline import Comparison
from proofboard.auditing.report import AuditReport
from proofboard.auditing.view import PageView
from proofboard.cli.render import scores
from proofboard.cli.render.recipes import fixed_checks, print_recipe
from proofboard.cli.render.terminal import heading, inert, note, say
from proofboard.reports.actions.fix_spec import failing_subjects
from proofboard.reports.scores.conformance import conformance
from proofboard.reports.wording import number

_MOST_DIFFERENCES = 20
_MARKDOWN_ROWS = 200  # GitHub drops a job summary of more than 1 MiB


@contextmanager
def status_line() -> Iterator[Callable[[str], None] | None]:
    """Shows what the audit is doing on a terminal, and nothing anywhere else."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console

    with Console(stderr=True).status("Auditing") as status:
        yield status.update


def print_audit(report: AuditReport) -> None:
    """Print the scorecard, then the fixes and the comparison, which a terminal thus leaves in view."""
    scores.print_scorecard(report.card)
    scores.print_surer(report.census_command)
    if fixes := fixed_checks(report.card, report.recipes):
        heading(f"Fixes for {' and '.join(dict.fromkeys(recipe.generator for recipe, _ in fixes))}")
        for recipe, checks in fixes:
            say(f"  For {checks}:")
            print_recipe(recipe, "    ")
    if comparison := report.comparison:
        heading("Compared with the baseline")
        say(f"  {score_changes(comparison)}")
        for label, tone, found in (
            ("WORSE", "fail", comparison.regressions),
            ("better", "pass", comparison.improvements),
        ):
            for difference in found[:_MOST_DIFFERENCES]:
                say(f"  {label} {difference}", tone)
                say(f"       {difference.summary}")
            if found[_MOST_DIFFERENCES:]:
                say(f"  and {len(found) - _MOST_DIFFERENCES:,} more, which --json lists")


def score_changes(comparison: Comparison) -> str:
    """How the scores moved since the baseline, in words."""
    moves = [
        f"{name} went from {number(comparison.before.get(name))} to {number(score)}. "
        for name, score in comparison.after.items()
    ]
    return "".join(moves) + f"{len(comparison.regressions)} got worse, and {len(comparison.improvements)} got better."


def markdown(report: AuditReport) -> str:
    """The report as Markdown, for a pull request or a job's summary."""
    from jinja2 import Environment, PackageLoader

    # Every value is escaped on its way out, as autoescape would do for HTML.
    environment = Environment(loader=PackageLoader("proofboard.cli.render"), finalize=_as_text, trim_blocks=True)
    card = report.card
    return environment.get_template("audit.md.j2").render(
        report=report,
        card=card,
        scores=scores,
        practices=conformance(card.rubric, card.verdicts),
        fixes=fixed_checks(card, report.recipes),
        failing_subjects=failing_subjects,
        score_changes=score_changes,
        most=_MARKDOWN_ROWS,
        verbatim=_Verbatim,
    )


class _Verbatim(str):
    """A recipe's code or link, which is Proofboard's own text and must not be escaped."""


def _as_text(value: object) -> str:
    """Escape Markdown and HTML with backslashes. Bare URLs and mentions would still link, so those are broken too."""
    if isinstance(value, _Verbatim):
        return value
    return re.sub(r"[\\`*_{}\[\]<>|#!~&$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", inert("" if value is None else value))


def print_view(page: PageView) -> None:
    """Print a page's text with its marks on stdout, and the summary on stderr."""
    text = page.view.text
    shown = 0
    for offset, mark in page.marks:
        _print_text(text[shown:offset])
        say(f"======== {mark} (character {offset:,}) ========", "warn")
        shown = offset
    _print_text(text[shown:])
    form = "as Markdown" if page.is_markdown else "after conversion"
    note(f"{page.url} answers {page.status}, and is {len(text):,} characters {form}.")
    note(
        page.problem
        or f"Its content is {page.view.content_length:,} characters, after {page.view.content_start:,} of menus. "
        f"{page.percent_within}% of it lies within the windows."
    )


def _print_text(text: str) -> None:
    for line in text.removesuffix("\n").split("\n") if text else ():
        say(line.removesuffix("\r").expandtabs(4))
