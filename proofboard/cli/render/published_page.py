"""Printing what the check of a published page showed."""

from collections.abc import Sequence

from proofboard.cli.render.terminal import say
from proofboard.cli.render.verification import print_live, print_reproduction
from proofboard.evidence.readers.text import brief
from proofboard.site_builder.rendering.formatting import moment
from proofboard.verify.address.outcome import Outcome

_MOST = 20
_LONGEST = 600
_RESULTS = {
    "holds": ("The page holds.", "pass"),
    "false": ("The page does not hold.", "fail"),
    "unchecked": ("The page could not be checked. That does not make it false.", "warn"),
}


def print_outcome(outcome: Outcome) -> None:
    """The details of a failure come first, so that the output ends with a few plain lines."""
    if outcome.reproduction and not outcome.reproduction.ok:
        print_reproduction(outcome.reproduction, None)
        say()
    if outcome.live:
        print_live(outcome.live)
        say()
    _print("Checked", [outcome.checked])
    _print("Sent from", [outcome.forwarded_from] if outcome.forwarded_from else [])
    if outcome.commit:
        later = ["The repository has a later crawl than this site shows."] if outcome.has_later_crawl else []
        crawled = f", crawled {moment(outcome.time)}" if outcome.time else ""
        _print("Commit", [f"{outcome.commit} of {outcome.repository}{crawled}", *later])
    _print("Forgotten", outcome.forgotten)
    _print("Holds", outcome.holds, "pass")
    _print("False", [problem.message for problem in outcome.false], "fail")
    _print("Not checked", [outcome.unchecked] if outcome.unchecked else [], "warn")
    _print("Cannot show", outcome.cannot_show)
    if [problem.kind for problem in outcome.false] == ["live"]:
        say("The page follows from its evidence, but the sites answer differently today.", "fail")
    else:
        say(*_RESULTS[outcome.result])


def _print(label: str, lines: Sequence[str], tone: str | None = None) -> None:
    more = [f"and {len(lines) - _MOST:,} more, which --json lists"] if lines[_MOST:] else []
    for number, line in enumerate([*lines[:_MOST], *more]):
        say(f"{'' if number else label + ':':<13}{brief(line, _LONGEST)}", tone)
