"""Finding rubrics by id, built in or a board's own, and folding in what they extend."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.inputs.agents import Agent
from proofboard.checks.rubrics.resolving import resolve
from proofboard.checks.rubrics.schema import EntryFile, RubricFile
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import read_yaml, validate

DEFAULT_RUBRIC = "standard"
_DATA = Path(__file__).parent / "data"


_INHERITED = ("pages", "sample", "agents", "warn", "shares", "min_coverage", "grades", "scores", "practices")


class RubricRegistry:
    """The built-in rubrics, and a board's own. A file is read only when its rubric is asked for."""

    def __init__(self, folder: Path | None = None) -> None:
        self._paths = {path.stem: path for path in sorted((_DATA / "rubrics").glob("*.yml"))}
        self.built_in = frozenset(self._paths)
        own = [path for path in sorted(folder.glob("[!.]*")) if path.suffix in (".yml", ".yaml")] if folder else []
        for path in own:
            id = _read(path).id
            if id in self._paths:
                raise BadInput(f"{path}: the id {id!r} is taken. Give the rubric its own id, and use `extends`.")
            self._paths[id] = path

    @property
    def ids(self) -> list[str]:
        return list(self._paths)

    def get(self, id: str) -> Rubric:
        """The resolved rubric with this id."""
        if id not in self._paths:
            raise BadInput(f"Unknown rubric {id!r}. {suggest(id, self._paths)}")
        rubric = resolve(self._flatten(id), self._paths[id], crawlers())
        parent = self._built_in_parent(id)
        return replace(rubric, parent=_definition(self._flatten(parent))) if parent else rubric

    def get_as_published(self, published: Rubric) -> Rubric:
        """A board's own rubric, on the parent version and crawler tokens that it had when it was last published.

        This is how an upgrade leaves it unchanged. Once its owner gives it a new version, it takes today's parent.
        """
        today = self.get(published.id)
        if today.version != published.version or today.digest == published.digest:
            return today
        parent_id = self._built_in_parent(published.id)
        parent = None
        if parent_id:
            # The first release stored no parent. Those of its rubrics whose definition has changed are kept here.
            first = _DATA / "first-release" / f"{parent_id}.yml"
            data = published.parent or read_yaml(first if first.exists() else self._paths[parent_id])
            parent = validate(RubricFile, data, f"the stored parent of {published.id}")
        if parent and parent.id != parent_id:
            return today
        rubric = resolve(self._flatten(published.id, parent), self._paths[published.id], published.crawlers)
        return replace(rubric, parent=_definition(parent) if parent else None)

    def _built_in_parent(self, id: str) -> str | None:
        """The built-in rubric at the root of a board's own."""
        parent = None if id in self.built_in else _read(self._paths[id]).extends
        if not parent or parent in self.built_in:
            return parent or None
        return self._built_in_parent(parent)

    def _flatten(self, id: str, pinned: RubricFile | None = None, below: tuple[str, ...] = ()) -> RubricFile:
        """The file with what it extends, its `weights` and its `without` folded into `groups`."""
        if pinned and pinned.id == id:
            return pinned
        path = self._paths[id]
        file = _read(path)
        groups: dict[str, dict[str, EntryFile]] = {}
        if file.extends:
            if file.extends not in self._paths:
                raise BadInput(
                    f"{path}: extends: unknown rubric {file.extends!r}. {suggest(file.extends, self._paths)}"
                )
            if file.extends in (*below, id):
                raise BadInput(f"{path}: extends: {id!r} ends up extending itself. Extend a built-in rubric.")
            base = self._flatten(file.extends, pinned, (*below, id))
            groups = {name: dict(checks) for name, checks in base.groups.items()}
            file = file.model_copy(update={k: getattr(base, k) for k in _INHERITED if k not in file.model_fields_set})
        for name, checks in file.groups.items():
            for check, entry in checks.items():
                old = next((group.pop(check) for group in groups.values() if check in group), EntryFile())
                groups.setdefault(name, {})[check] = old.model_copy(update=entry.model_dump(exclude_none=True))
        for check, weight in file.weights.items():
            name = next((name for name, checks in groups.items() if check in checks), "other")
            holder = groups.setdefault(name, {})
            holder[check] = holder.get(check, EntryFile()).model_copy(update={"weight": weight})
        for checks in groups.values():
            for check in file.without:
                checks.pop(check, None)
        return file.model_copy(update={"groups": {name: checks for name, checks in groups.items() if checks}})


def _definition(file: RubricFile) -> Json:
    """A flattened file without its prose, to be stored."""
    kept = {"id", "version", "groups", *_INHERITED}
    return file.model_dump(mode="json", include=kept, exclude_none=True) | {"changes": []}


def _read(path: Path) -> RubricFile:
    return validate(RubricFile, read_yaml(path), str(path))


@cache
def crawlers() -> tuple[Agent, ...]:
    """Every crawler token that Proofboard knows."""
    return TypeAdapter(tuple[Agent, ...]).validate_python(read_yaml(_DATA / "agents.yml"))
