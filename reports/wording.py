"""How scores, counts and long texts are written, on the site and in a terminal alike."""

import re
from collections.abc import Sequence

INTERVAL_MEANING = (
    "We are 95% sure that reading every known page would give a score within its interval, "
    "and a rank's range is the places that those intervals allow."
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# The outcomes whose names mean nothing to a reader. Any other is shown with spaces for its underscores.
_OUTCOME_WORDS = {
    "prerequisite_absent": "nothing to judge",
    "no_pages_left": "no page got this far",
    "app_shell": "needs JavaScript",
    "shell": "needs JavaScript",
    "copy_only": "only as a Markdown copy",
    "catch_all": "the same as a made-up URL",
    "soft_404": "an error page",
    "sent_home": "redirects to the home page",
    "sent_elsewhere": "redirects to another page",
    "markdown_short": "short Markdown",
    "cut_unread": "larger than we read",
    "firewall_unseen": "firewall not tested",
    "robots_unreadable": "robots.txt not read",
    "robots_disallowed": "robots.txt bars our crawler",
    "budget_exhausted": "beyond our limit on requests",
    "check_raised": "our own error",
    "host_only": "only a server can set it",
    "out_of_scope": "on another site",
    "barred": "blocked",
    "unseen": "not seen",
}


def outcome_words(name: str) -> str:
    """An outcome, or a page's result, in words that a ranked brand knows."""
    return _OUTCOME_WORDS.get(name) or name.replace("_", " ")


def paragraphs(text: str) -> list[str]:
    """The paragraphs of a note. Where it has blank lines, a single line break only wraps a long line."""
    pieces = _BLANK_LINE.split(text.strip()) if _BLANK_LINE.search(text.strip()) else text.splitlines()
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def number(score: float | None) -> str:
    """A score with one decimal, or `withheld`."""
    return "withheld" if score is None else f"{score:.1f}"


def score_text(score: float | None, interval: tuple[float, float] | None) -> str:
    """A score, with its interval unless it is exact: `82.0 [78.2-85.9]`."""
    if interval and is_range(interval):
        return f"{number(score)} [{interval[0]:.1f}-{interval[1]:.1f}]"
    return number(score)


def rank_text(rank: int | None, rank_range: tuple[int, int] | None) -> str | None:
    """A rank, with its range unless that is the one place: `5 (3-7)`. None for no rank."""
    if rank_range and is_range(rank_range):
        return f"{rank} ({rank_range[0]}-{rank_range[1]})"
    return None if rank is None else str(rank)


def is_range(ends: tuple[float, float] | None) -> bool:
    """Whether an interval or a rank's range has two different ends."""
    return ends is not None and ends[0] != ends[1]


def count(amount: int, noun: str) -> str:
    """An amount with its noun: `1 brand`, `1,200 brands`."""
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """The first names, and how many more there are: `a, b and 3 more`."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def shortened(text: str, most: int) -> str:
    """The text, cut to `most` characters with an ellipsis if it is longer."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def line_from(line: str, start: int, width: int) -> str:
    """A part of a line, with an ellipsis on each side that was cut."""
    before = "…" if start else ""
    after = "…" if len(line) > start + width else ""
    return before + line[start : start + width] + after


def line_around(line: str, text: str | None, width: int) -> str:
    """The part of a long line around a text, or else its start."""
    start = max(line.find(text) - width // 4, 0) if text and len(line) > width else 0
    return line_from(line, start, width)
