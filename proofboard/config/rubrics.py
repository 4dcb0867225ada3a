"""The rubrics of a board, as its next crawl will use them."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from proofboard.checks.core.rubric import Rubric, Sampling
from proofboard.checks.rubrics.registry import RubricRegistry
from proofboard.config.model import ConfigFile
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest

log = logging.getLogger("proofboard")


def board_rubrics(root: Path, source: str, used: Iterable[str], file: ConfigFile) -> dict[str, Rubric]:
    """The rubrics that a board uses. Its own stay on the parent version that they were last published with."""
    registry = RubricRegistry(root / "rubrics")
    ids = list(used)
    for id in (*ids, *filter(None, [file.rubric])):
        if id not in registry.ids:
            raise BadInput(f"{source}: unknown rubric {id!r}. {suggest(id, registry.ids)}")
    rubrics = {id: registry.get(id) for id in ids}
    for published in _last_published(root, rubrics.keys() - registry.built_in):
        rubrics[published.id] = registry.get_as_published(published)
    return {id: _with_sampling(rubric, file) for id, rubric in rubrics.items()}


def _with_sampling(rubric: Rubric, file: ConfigFile) -> Rubric:
    """A rubric that draws from the site's lists has its own number of pages."""
    if not rubric.samples_docs:
        return rubric
    return replace(rubric, sampling=Sampling(file.sample_seed, file.sample_size if rubric.draws_evenly else None))


def warn_of_newer_parents(rubrics: Mapping[str, Rubric]) -> None:
    """Tell the owner of a rubric that is held on an earlier version of the one it extends."""
    for rubric in rubrics.values():
        if not rubric.parent:
            continue
        newest = RubricRegistry().get(rubric.parent["id"])
        if newest.version > rubric.parent["version"]:
            log.warning(
                "Your rubric %r extends version %d of %r, and version %d exists. To move to it, set `version: %d` in "
                "your rubric's file and add an entry to its `changes`.",
                *(rubric.id, rubric.parent["version"], newest.id, newest.version, rubric.version + 1),
            )


def _last_published(root: Path, ids: set[str]) -> list[Rubric]:
    if not ids or not (root / ".git").exists():
        return []
    from proofboard.evidence.store.repository import Repository  # most boards have no rubric of their own
    from proofboard.reports.commits.timeline import Timeline

    with closing(Repository(root)) as repository:
        last = Timeline(repository).last
        return [last.rubric(id) for id in sorted(ids) if id in last.method.rubrics] if last else []
