"""A market's `brands`: a list file, entries, or both. An entry adds to the row that has its id."""

import re
from pathlib import Path
from typing import Any

from proofboard.config.brand_lists import read_brand_list
from proofboard.config.model import BrandEntry, default_id
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import validate

# None of these endings is a top-level domain.
_LIST_FILE = re.compile(r"(?!.*://).+\.(csv|tsv|tab|txt|xlsx|xlsm|xls|ods|numbers)", re.I)


def with_lists_read(brands: Any, root: Path, place: str) -> Any:
    """The entries as the config's model takes them. `place` names the key in an error."""
    if isinstance(brands, str):
        return read_brand_list(_path(root, brands)).entries
    if not isinstance(brands, list) or not any(_is_file(item, root) for item in brands):
        return brands
    rows: dict[str, BrandEntry] = {}
    for item in brands:
        if not _is_file(item, root):
            continue
        for row in read_brand_list(_path(root, item)).entries:
            id = row.id or default_id(row)
            rows[id] = _merged(rows[id], row, f"{place}: {item}") if id in rows else row
    others = []
    for index, item in enumerate(brands):
        if _is_file(item, root):
            continue
        row_id, entry = _matched(item, rows, f"{place}[{index}]")
        if row_id:
            rows[row_id] = _merged(rows[row_id], entry, f"{place}[{index}]")
        else:
            others.append(entry)
    return [*rows.values(), *others]


def _is_file(item: Any, root: Path) -> bool:
    if not isinstance(item, str):
        return False
    return bool(_LIST_FILE.fullmatch(item.strip())) or (len(item) < 200 and _path(root, item).is_file())


def _path(root: Path, name: str) -> Path:
    return root / name.strip().replace("\\", "/")


def _matched(item: Any, rows: dict[str, BrandEntry], place: str) -> tuple[str | None, BrandEntry]:
    """The entry, and the id of the row that it adds to, if there is one."""
    if isinstance(item, dict) and "domain" not in item and "id" in item:
        id = str(item["id"]).strip()
        if id not in rows:
            raise BadInput(f"{place}: it has no domain, and no row of the list has the id {id!r}. {suggest(id, rows)}")
        entry = validate(BrandEntry, item | {"domain": rows[id].domain}, place)
        return id, entry.model_copy(update={"id": rows[id].id})
    entry = validate(BrandEntry, item, place)
    if entry.id in rows:
        return entry.id, entry
    same_site = (id for id, row in rows.items() if row.domain == entry.domain and not (row.id and entry.id))
    return next(same_site, None), entry


def _merged(row: BrandEntry, entry: BrandEntry, place: str) -> BrandEntry:
    added = {}
    for key, value in entry:
        known = getattr(row, key)
        if isinstance(value, list):
            added[key] = [*known, *(one for one in value if one not in known)]
        elif value and known and value != known:
            raise BadInput(
                f"{place}: the {key} is {value!r} here, and {known!r} in the list's row for "
                f"{row.id or default_id(row)!r}. Keep one of the two."
            )
        elif value:
            added[key] = value
    return row.model_copy(update=added)
