"""The installed checks and rubrics, with a board's own rubrics when there is a board."""

from dataclasses import asdict
from pathlib import Path

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.method.catalog import Catalog, CheckInfo
from proofboard.checks.rubrics.registry import DEFAULT_RUBRIC, RubricRegistry
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.user_errors import suggest


def registry_of(board: Path | None) -> RubricRegistry:
    """The built-in rubrics, and the board's own if the folder holds a board."""
    folder = board or Path.cwd()
    return RubricRegistry(folder / "rubrics" if (folder / "proofboard.yml").exists() else None)


def listings(registry: RubricRegistry, id: str | None, rubric: str | None) -> list[CheckInfo]:
    """The check named, or else all checks, or all those of a rubric."""
    known = Catalog.installed(registry.get(rubric).by_check if rubric else None).checks
    if id and id not in known:
        raise BadInput(f"Unknown check {id!r}. {suggest(id, known)}")
    return [known[id]] if id else list(known.values())


def rubric_json(rubric: Rubric) -> Json:
    """A rubric as `rubrics --json` prints it."""
    return {
        "id": rubric.id,
        "version": rubric.version,
        "default": rubric.id == DEFAULT_RUBRIC,
        "digest": rubric.digest,
        **asdict(rubric.about),
        "scores": list(map(asdict, rubric.scores)),
        "checks": [{"id": entry.check, **asdict(entry)} for entry in rubric.entries],
    }
