"""The cells of a CSV, TSV, text or xlsx file, whatever its encoding and separator."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_files import decode, read_bytes

MAX_ROWS = 200_000
_MAX_UNPACKED = 32 * 1024 * 1024
_MAX_COLUMNS = 200
_SEPARATORS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\r?(?:\n|\r)', re.I)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\x1a]")
_HYPERLINK = re.compile(r'=HYPERLINK\("([^"]+)"', re.I)

IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Row:
    """One row of a table, with the address that each linked cell leads to."""

    number: int
    cells: list[str]
    links: dict[int, str] = field(default_factory=dict)


def read_table(path: Path, is_header: IsHeader) -> list[Row]:
    """The rows that hold something. `is_header` picks the separator, or the sheet."""
    data = read_bytes(path)
    if data.startswith(b"PK"):
        return _read_workbook(data, path, is_header)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput(f"{path} is an old .xls or a password-protected workbook. Save it as .xlsx or CSV.")
    return _read_text(decode(data, path), path, is_header)


def _clean(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else unicodedata.normalize("NFC", _INVISIBLE.sub("", str(value)))
    return " ".join(text.split())


def _kept(rows: Iterable[Row], path: Path) -> list[Row]:
    def is_comment(row: Row) -> bool:
        return row.cells[0].startswith("#") and not any(row.cells[1:])

    kept = list(islice((row for row in rows if any(row.cells) and not is_comment(row)), MAX_ROWS + 1))
    if len(kept) > MAX_ROWS:
        raise BadInput(f"{path} has more than {MAX_ROWS:,} rows, the limit for a brand list. Split it.")
    return kept


def _read_text(text: str, path: Path, is_header: IsHeader) -> list[Row]:
    if stated := _SEP_LINE.match(text):
        return _kept(_split("\n" + text[stated.end() :], stated[1], path), path)

    def header_width(separator: str) -> int:
        rows = _reader(text[:20_000], separator)
        return next((len(row) for row in rows if is_header(list(map(_clean, row)))), 0)

    best = max(_SEPARATORS, key=lambda separator: (header_width(separator), text[:20_000].count(separator)))
    return _kept(_split(text, best, path), path)


def _reader(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _split(text: str, separator: str, path: Path) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(_reader(text, separator), 1):
            if any(separator in line for cell in cells for line in cell.splitlines()[1:]) and text.count('"') % 2:
                raise csv.Error("a quote is never closed")
            yield Row(number, list(map(_clean, cells)))
    except (csv.Error, ValueError, TypeError) as error:
        raise BadInput(
            f"{path}, near row {number or 1}: {error}. Fix the row, or save the file again as CSV."
        ) from error


def _read_workbook(data: bytes, path: Path, is_header: IsHeader) -> list[Row]:
    import openpyxl  # slow to import

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
                raise BadInput(f"{path} unpacks to over {_MAX_UNPACKED // 2**20} MiB. Save the list alone, as CSV.")
        with warnings.catch_warnings(action="ignore"):
            values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data), data_only=False)
    except BadInput:
        raise
    except Exception as error:  # openpyxl raises whatever its zip and XML parsers do
        raise BadInput(f"{path} is not an xlsx workbook that can be read. Save it as .xlsx or CSV.") from error
    shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    sheets = {sheet.title: _kept(_cells(sheet, formulas[sheet.title]), path) for sheet in shown}
    with_header = {name: rows for name, rows in sheets.items() if any(is_header(row.cells) for row in rows[:50])}
    lists = with_header or {name: rows for name, rows in sheets.items() if rows}
    if len(lists) > 1:
        raise BadInput(f"{path}: the sheets {' and '.join(map(repr, lists))} could each be the list. Keep or show one.")
    return next(iter(lists.values()), [])


def _cells(sheet: Any, formulas: Any) -> Iterator[Row]:
    # Only cells that exist: formatting alone can stretch a sheet to a million rows.
    rows: dict[int, Row] = {}
    width = min(sheet.max_column, _MAX_COLUMNS)
    for (number, column), cell in sorted(sheet._cells.items()):
        formula = _HYPERLINK.match(str(formulas.cell(number, column).value))
        link = (cell.hyperlink and cell.hyperlink.target) or (formula and formula[1])
        if column <= width and (cell.value is not None or link):
            row = rows.setdefault(number, Row(number, [""] * width))
            row.cells[column - 1] = _clean(link if cell.value is None else cell.value)
            if link:
                row.links[column - 1] = link
    yield from rows.values()
