"""Brand lists as people save them: which row is the header, and which column is which."""

import re
from dataclasses import dataclass
from pathlib import Path

from proofboard.config.model import MAX_BRANDS, BrandEntry
from proofboard.config.surfaces import parse_url
from proofboard.config.tables import Row, read_table
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_files import validate

_HEADINGS = {
    "id": "id slug key brandid",
    "name": "name brand brandname company companyname product productname project projectname vendor competitor "
    "organization organisation",
    "domain": "domain domainname website websiteurl web site siteurl url homepage homepageurl home webaddress "
    "companywebsite companyurl companydomain link",
    "docs": "docs docsurl docssite docslink doc docurl documentation documentationurl documentationlink",
    "packages": "packages package packageid packageids packagename packagenames purl purls",
    "pypi": "pypi pypipackage pypipackages pypiname pip",
    "npm": "npm npmpackage npmpackages npmname",
    "repo": "repo repourl repository repositoryurl github githuburl githublink githubrepo githubrepository",
    "aliases": "aliases alias aka alsoknownas",
    "was": "was formerid formerids",
    "category": "category categories",
    "tags": "tags tag",
}
_COLUMNS = {heading: key for key, headings in _HEADINGS.items() for heading in headings.split()}
_VAGUE = ("url", "link", "key", "product", "productname", "project", "projectname")
_BLANKS = ("", "-", "–", "—", "n/a", "#n/a", "na", "none", "null", "nan", "tbd", "?")


@dataclass(frozen=True)
class BrandList:
    """The brands of a file, and the headings of the columns that were not used."""

    entries: list[BrandEntry]
    ignored: list[str]


def read_brand_list(path: Path) -> BrandList:
    """Read a CSV, TSV, text or xlsx file."""
    rows = read_table(path, is_header=lambda cells: "domain" in map(_column, cells))
    header = next((row for row in rows[:50] if "domain" in map(_column, row.cells)), None)
    if header:
        columns = _columns(header, path)
        rows = rows[rows.index(header) + 1 :]
    else:
        rows = _without_title(rows)
        columns = {"domain": _only_column(rows, path)}
    entries: dict[tuple[str | None, str], tuple[int, BrandEntry]] = {}
    for row in rows:
        if header and row.cells == header.cells:
            continue
        fields = _fields(row, columns, header, path)
        if not fields:
            continue
        entry = validate(BrandEntry, fields, f"{path}, row {row.number}")
        first, known = entries.setdefault((entry.id, "" if entry.id else entry.domain), (row.number, entry))
        if known != entry:
            raise BadInput(
                f"{path}, row {row.number}: {entry.id or entry.domain} is also in row {first}, with other details. "
                "Remove one of the rows, or give each its own id."
            )
        if len(entries) > MAX_BRANDS:
            raise BadInput(f"{path} lists more than {MAX_BRANDS:,} brands, the limit for a board. Split it.")
    if not entries:
        raise BadInput(f"{path} lists no brands. Give it one domain a line, or a header row with a Domain column.")
    headings = enumerate(header.cells if header else ())
    ignored = [cell for place, cell in headings if cell and place not in columns.values()]
    return BrandList([entry for _, entry in entries.values()], ignored)


def _heading(cell: str) -> str:
    return re.sub(r"\([^()]*\)|[\s_:*#-]", "", cell.lower())


def _column(cell: str) -> str | None:
    return _COLUMNS.get(_heading(cell))


def _columns(header: Row, path: Path) -> dict[str, int]:
    """Columns that mean nothing to us are skipped. Of two that could be the same, an exact name wins over a vague."""
    columns = {}
    for key in _HEADINGS:
        found = [(place, cell) for place, cell in enumerate(header.cells) if _column(cell) == key]
        exact = [one for one in found if _heading(one[1]) == key]
        best = exact or [one for one in found if _heading(one[1]) not in _VAGUE] or found
        if len(best) > 1:
            raise BadInput(
                f"{path}, row {header.number}: the columns {best[0][1]!r} and {best[1][1]!r} could both be the {key}. "
                "Rename the one that is not."
            )
        if best:
            columns[key] = best[0][0]
    return columns


def _only_column(rows: list[Row], path: Path) -> int:
    """With no header, only a single column of domains is unambiguous."""
    for row in rows:
        if len(list(filter(None, row.cells))) > 1:
            raise BadInput(
                f"{path}, row {row.number}: there are several columns, and no header names one of them Domain or "
                "Website. Add a header row, or keep one domain a line."
            )
    return next((place for row in rows for place, cell in enumerate(row.cells) if cell), 0)


def _without_title(rows: list[Row]) -> list[Row]:
    """A first line of words is a title. One with a dot in it may be a mistyped domain, and gets an error."""
    return rows[1:] if rows and not any(re.search(r"\w\.\w", cell) for cell in rows[0].cells) else rows


def _fields(row: Row, columns: dict[str, int], header: Row | None, path: Path) -> dict[str, str]:
    if header and any(row.cells[len(header.cells) :]):
        raise BadInput(
            f"{path}, row {row.number}: it has more cells than the header. Put quotes around a value that holds "
            "the separator, or name the extra column."
        )
    fields = {}
    for key, place in columns.items():
        cell = row.cells[place] if place < len(row.cells) else ""
        link = row.links.get(place)
        if link and key in ("domain", "docs", "repo") and "/" not in cell and not _is_url(cell):
            cell = link  # the cell shows a word, such as "Docs", and links to the address
        if cell and (key in ("id", "name") or cell.lower() not in _BLANKS):
            fields[key] = cell
    if fields and "domain" not in fields:
        raise BadInput(
            f"{path}, row {row.number}: {next(iter(fields.values()))!r} has no domain. Add it, or remove the row."
        )
    if "category" in fields:
        fields["tags"] = f"{fields.pop('category')}, {fields.get('tags', '')}"
    packages = []
    for key in ("packages", "pypi", "npm"):
        names = re.split(r"[\s,;|]+", re.sub(r":\s+", ":", fields.pop(key, "")))
        for name in filter(None, names):
            names_its_registry = key == "packages" or re.search(r":|^[^@].*/", name)
            packages.append(name if names_its_registry else f"{key}:{name}")
    if packages:
        fields["packages"] = ",".join(packages)
    return fields


def _is_url(text: str) -> bool:
    try:
        return bool(parse_url(text))
    except ValueError:
        return False
