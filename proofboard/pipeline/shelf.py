"""The installed checks and rubrics, with a board's own rubrics when there is a board."""

from dataclasses import asdict
from pathlib import Path

from proofboard.checks.catalog import Catalog, Listing
from proofboard.checks.rubric import Rubric
from proofboard.checks.rubric_files import DEFAULT_RUBRIC, Shelf
from proofboard.evidence.errors import BadInput, suggest
from proofboard.evidence.formats import Json


def shelf_of(board: Path | None) -> Shelf:
    folder = board or Path.cwd()
    return Shelf(folder / "rubrics" if (folder / "proofboard.yml").exists() else None)


def listings(shelf: Shelf, id: str | None, rubric: str | None) -> list[Listing]:
    known = Catalog.installed(shelf.get(rubric).by_check if rubric else None).checks
    if id and id not in known:
        raise BadInput(f"Unknown check {id!r}. {suggest(id, known)}")
    return [known[id]] if id else list(known.values())


def rubric_json(rubric: Rubric) -> Json:
    return {
        "id": rubric.id,
        "version": rubric.version,
        "default": rubric.id == DEFAULT_RUBRIC,
        "digest": rubric.digest,
        **asdict(rubric.about),
        "scores": list(map(asdict, rubric.scores)),
        "checks": [{"id": entry.check, **asdict(entry)} for entry in rubric.entries],
    }
