"""The files under method/: the resolved rubrics, the catalog and the engine that scored."""

import platform
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Self

from proofboard.checks.core.rubric import METHOD, Rubric, rubric_path
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.method.engine import engine_files
from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import checked_id
from proofboard.evidence.records.errors import BadInput

CATALOG = "method/catalog.json"
ENGINE = "method/engine"


@dataclass(frozen=True)
class Method:
    """What a commit was scored by: its rubrics' versions, the engine, and the sample's seed and size."""

    rubrics: dict[str, int]
    """The version of each rubric in use."""
    digests: dict[str, str]
    """The digest of every `id@version` that this board has ever used, so that none is used for two methods."""
    engine: str
    python: str
    sample_seed: str = ""
    sample_size: int | None = None
    """That of the rubrics which draw evenly, if one is in use."""

    @classmethod
    def of(cls, rubrics: Mapping[str, Rubric], previous: "Method | None") -> Self:
        digests = dict(previous.digests) if previous else {}
        for rubric in rubrics.values():
            if digests.setdefault(f"{rubric.id}@{rubric.version}", rubric.digest) != rubric.digest:
                used = [int(key.partition("@")[2]) for key in digests if key.startswith(f"{rubric.id}@")]
                raise BadInput(
                    f"The rubric {rubric.id!r} is not the version {rubric.version} that this board has published: "
                    f"it was edited, or a rubric of yours that it extends was. Scores compare only within a version, "
                    f"so set `version: {max(used) + 1}` in its file under rubrics/ and add to its `changes`."
                )
        versions = {id: rubric.version for id, rubric in rubrics.items()}
        unused_seed = previous.sample_seed if previous else ""  # kept, so that dropping a market needs no bridge
        seed = next((rubric.sampling.seed for rubric in rubrics.values() if rubric.samples_docs), unused_seed)
        size = next((rubric.sample_size for rubric in rubrics.values() if rubric.draws_evenly), None)
        return cls(versions, digests, installed_engine(), platform.python_version(), seed, size)

    def scores_like(self, other: "Method") -> bool:
        """A rubric that only falls out of use changes no score."""
        same = (self.engine, self.sample_seed) == (other.engine, other.sample_seed)
        return same and self.sample_size in (None, other.sample_size) and self.rubrics.items() <= other.rubrics.items()

    def files(self, rubrics: Mapping[str, Rubric]) -> dict[str, bytes]:
        used = dict.fromkeys(entry.check for rubric in rubrics.values() for entry in rubric.entries)
        return {
            METHOD: formats.dump(asdict(self)),
            CATALOG: Catalog.installed(used).dump(),
            **{rubric_path(id): rubric.dump() for id, rubric in rubrics.items()},
            **{f"{ENGINE}/{path}": data for path, data in engine_files().items()},
        }

    @classmethod
    def load(cls, read: formats.Read) -> Self:
        return formats.load(read(METHOD), METHOD, cls._from_json)

    @classmethod
    def _from_json(cls, data: formats.Json) -> Self:
        rubrics = {checked_id(id): version for id, version in data["rubrics"].items()}
        sampling = data.get("sample_seed", ""), data.get("sample_size")
        return cls(rubrics, data["digests"], data["engine"], data["python"], *sampling)


def installed_engine() -> str:
    """A hash of this engine's source, its pins and Python's minor version."""
    hashes = {path: formats.sha256(data) for path, data in engine_files().items()}
    return formats.digest([hashes, sys.version_info[:2]])
