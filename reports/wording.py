"""How scores, counts and long texts are written, on the site and in a terminal alike."""

from collections.abc import Sequence


def number(score: float | None) -> str:
    """A score with one decimal, or `withheld`."""
    return "withheld" if score is None else f"{score:.1f}"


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
