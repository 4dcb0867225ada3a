"""Printing. Everything goes through here, so that crawled text can never be an escape sequence or a new line."""

import logging
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

import typer

from proofboard.reports.export.json_stream import json_pieces
from proofboard.reports.wording import paragraphs

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"pass": "green", "fail": "red", "warn": "yellow", "error": "red"}


def inert(text: object) -> str:
    """One line, with control characters escaped."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text))


def _write(stream: TextIO, text: str, tone: str | None = None) -> None:
    line = inert(text).encode(stream.encoding or "ascii", "backslashreplace").decode(stream.encoding or "ascii")
    if tone and stream.isatty() and not os.environ.get("NO_COLOR"):
        line = typer.style(line, fg=_COLOURS.get(tone), bold=tone == "heading")
    print(line.rstrip(), file=stream, flush=True)


def say(text: str = "", tone: str | None = None) -> None:
    """Print a line on stdout, in the colour of a status if `tone` names one."""
    _write(sys.stdout, text, tone)


def say_paragraphs(lead: str, text: str) -> None:
    """Print a note after its lead, with each further paragraph indented on a line of its own."""
    first, *others = paragraphs(text) or [""]
    say(lead + first)
    for paragraph in others:
        say(f"    {paragraph}")


def heading(text: str) -> None:
    """Print a heading after an empty line."""
    say()
    say(text, "heading")


def note(text: str) -> None:
    """Print a line on stderr."""
    _write(sys.stderr, text)


def complain(message: str) -> None:
    """Print an error on stderr."""
    for line in message.splitlines():
        _write(sys.stderr, f"error: {line}", "error")


def print_json(data: object) -> None:
    """Print JSON. An iterator stands for a list, and is printed as it goes."""
    sys.stdout.writelines(json_pieces(data))
    print(flush=True)


def table(header: Sequence[str], rows: Sequence[Sequence[object]], right: Sequence[int] = ()) -> None:
    """Print plain columns. They are never wrapped or cut, so that the output is the same under cron."""
    cells = [[inert("-" if cell is None else cell) for cell in row] for row in (header, *rows)]
    widths = [max(_width(row[column]) for row in cells) for column in range(len(header))]
    for number, row in enumerate(cells):
        pads = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        line = "  ".join(pads[i] + cell if i in right else cell + pads[i] for i, cell in enumerate(row))
        say(line, None if number else "heading")


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    combining = sum(bool(unicodedata.combining(letter)) for letter in text)
    return len(text) + wide - combining


class _LogPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(f"{'warning' if record.levelno >= logging.WARNING else 'debug'}: {record.getMessage()}")
        if record.exc_info:
            for line in logging.Formatter().formatException(record.exc_info).splitlines():
                note(line)


def show_log(*, debug: bool = False) -> None:
    """Print warnings on stderr, and with `debug` each request and the traceback of each check that raised."""
    logger = logging.getLogger("proofboard")
    logger.handlers = [_LogPrinter()]
    logger.propagate = False
    logger.setLevel(logging.DEBUG if debug else logging.WARNING)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and nothing anywhere else."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
