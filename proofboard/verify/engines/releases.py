"""The engines and built-in rubrics that releases have shipped. The installed release counts as one of them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata, resources

import yaml

from proofboard.checks.method.engine import engine_files
from proofboard.checks.rubrics.registry import RubricRegistry
from proofboard.evidence.records import formats
from proofboard.reports.commits.snapshot import Snapshot


@dataclass(frozen=True)
class Release:
    """One entry of data/releases.json."""

    version: str
    engine: str
    """The digest of the hashes of the engine's files."""
    rubrics: Mapping[str, str]
    """The digest of each built-in rubric, by `id@version`."""


@cache
def releases() -> tuple[Release, ...]:
    """The earlier releases, oldest first. Two builds went by 0.1.0, and each has its engine listed."""
    listed = json.loads((resources.files("proofboard.verify") / "data" / "releases.json").read_bytes())
    return tuple(Release(**entry) for entry in listed)


def installed_release() -> Release:
    """The entry that data/releases.json would have for this copy of Proofboard."""
    registry = RubricRegistry()
    rubrics = {f"{rubric.id}@{rubric.version}": rubric.digest for rubric in map(registry.get, registry.ids)}
    hashes = {path: formats.sha256(data) for path, data in engine_files().items()}
    return Release(metadata.version("proofboard"), formats.digest(hashes), rubrics)


def engine_hashes(snapshot: Snapshot) -> dict[str, str]:
    """The hash of each file of a commit's engine. Check the commit's hashes first."""
    path = f"method/{formats.SUMS}"
    listed = formats.load_sums(snapshot.read(path), path)
    return {name.removeprefix("engine/"): hash for name, hash in listed.items() if name.startswith("engine/")}


def shipped_by(snapshot: Snapshot, known: tuple[Release, ...]) -> list[Release]:
    """The releases whose engine the commit holds, judged by its files and not by the hash that it claims."""
    engine = formats.digest(engine_hashes(snapshot))
    return [release for release in known if release.engine == engine]


def allowed_grace_days(crawl: Snapshot, at_start: float) -> float:
    """The longest grace period that a crawl's release could give a hold which began with `at_start` days."""
    if not any(release.version == "0.2.0" for release in shipped_by(crawl, releases())):
        return min(crawl.record.grace_days, at_start)
    # That release did not record the period, and let a change of the setting lengthen a hold.
    try:
        config = yaml.safe_load(crawl.repository.find(crawl.commit, "proofboard.yml") or b"")
        return max(at_start, float(config["crawl"]["grace_days"]))
    except (yaml.YAMLError, LookupError, TypeError, ValueError):
        return max(at_start, 0)
