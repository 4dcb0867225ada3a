"""Cutting long tables: into pages, or down to their top."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Generic, TypeVar

from proofboard.site_builder.rendering import paths

PAGE_SIZE = 250
CLOSED_SIZE = 100
"""About how many rows a leaderboard keeps once it is no longer updated."""
_LONGEST_TIE = 4
"""A table that is cut may grow to this many times its length to keep a tie whole."""

Row = TypeVar("Row")


@dataclass(frozen=True)
class TablePage(Generic[Row]):
    """One page of a long table."""

    address: str
    """The first page's."""
    number: int
    last: int
    rows: Sequence[Row]
    start: int
    """How many rows come before it."""
    total: int

    @property
    def path(self) -> str:
        return paths.page(self.address, self.number)

    @property
    def suffix(self) -> str:
        """For its title."""
        return f", page {self.number}" if self.number > 1 else ""

    @property
    def nearby(self) -> list[int]:
        """The pages that it links: its neighbours, both ends, and some in between."""
        steps = (0, 1, 2, 10, 100)
        numbers = {1, self.last, *(self.number + sign * step for step in steps for sign in (-1, 1))}
        return sorted(number for number in numbers if 1 <= number <= self.last)


def page_count(rows: int, size: int | None = None) -> int:
    """How many pages a table of so many rows takes."""
    return max(ceil(rows / (size or PAGE_SIZE)), 1)


def paged(address: str, rows: Sequence[Row], size: int | None = None) -> Iterator[TablePage[Row]]:
    """The pages of a table. Even one with no rows has a page."""
    size = size or PAGE_SIZE
    last = page_count(len(rows), size)
    for index in range(last):
        yield TablePage(address, index + 1, last, rows[index * size : (index + 1) * size], index * size, len(rows))


def top_length(ranks: Sequence[int | None], most: int) -> int:
    """How many rows to show of a table that has room for about `most`, so that no tie is split unless it is huge."""
    if len(ranks) <= most or ranks[most - 1] is None:
        return min(len(ranks), most)
    tie = ranks[most - 1]
    start = ranks.index(tie)
    end = start + ranks.count(tie)
    return end if end <= _LONGEST_TIE * most else start or most
