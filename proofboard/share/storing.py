"""Storing cycles, under the private ref or on the branch. Only evidence/_share/ changes in either place."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from proofboard.board import writing
from proofboard.crawl.commits import refuse_foreign_folders
from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import BadInput, CorruptEvidence
from proofboard.evidence.store.checksums import attributes, with_checksums
from proofboard.evidence.store.commit import commit, commit_to_ref
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.archive import LIST, BoardCycles, CycleArchive
from proofboard.reports.share.history import CycleHistory
from proofboard.reports.share.records import CYCLE, PRIVATE_REF, SHARE, AgentRun, Cycle, Prompt
from proofboard.share.redaction import Redactor, secrets_in

Recorded = tuple[Cycle, Sequence[AgentRun]]


@dataclass(frozen=True)
class StoredCycle:
    """Where a cycle was stored, and how many runs it holds."""

    market: str
    path: str
    commit: str | None
    """None if the board held this very cycle already."""
    complete: bool
    runs: int
    failed: int
    private: bool


def writable_cycles(timeline: Timeline, *, private: bool) -> BoardCycles:
    """The board's cycles. Raises if another could not be added."""
    if not private and not timeline.last:
        refuse_foreign_folders(timeline.repository)
    cycles = BoardCycles(timeline)
    for archive in (cycles.branch, cycles.private):
        if not archive.hashes and archive.commit and timeline.repository.folder_id(archive.commit, SHARE):
            raise CorruptEvidence(
                f"{archive.shown(LIST)} is missing. Restore it from git, or remove the whole folder and commit that."
            )
    return cycles


def store(
    repository: Repository, recorded: Sequence[Recorded], now: datetime, *, private: bool, again: bool = True
) -> list[StoredCycle]:
    """Commit cycles together, at most one for each market. The caller holds the board's lock.

    With `again`, these runs may have been stored before, and are then not stored twice.
    """
    timeline = Timeline(repository)
    cycles = writable_cycles(timeline, private=private)
    last_crawl = timeline.last.record.sequence if timeline.last else 0
    held = []
    new = {}
    for begun, runs in recorded:
        cycle = replace(_finalized(begun, runs), last_crawl=last_crawl)
        folder = _find_identical(cycles, cycle, runs) if again else None
        if not folder:
            new[cycles.next_folder(cycle)] = cycle, runs
        elif cycles.holder(folder).is_private and not private:
            new[folder] = _read(cycles.private, folder)
        else:
            held.append(_summary(folder, (cycle, runs), None, cycles.holder(folder)))
    return held + _commit(timeline, cycles.private if private else cycles.branch, new, now)


def commit_latest(repository: Repository, market: str | None, now: datetime) -> list[StoredCycle]:
    """Copy each market's latest completed cycle to the branch, if it is private. Earlier ones stay private."""
    with writing(repository):
        timeline = Timeline(repository)
        cycles = writable_cycles(timeline, private=False)
        folders = [table.folder for table in CycleHistory(timeline).requested(market) if table.private]
        if not folders:
            raise BadInput("No market's latest cycle is private, so there is nothing to commit.")
        return _commit(timeline, cycles.branch, {folder: _read(cycles.private, folder) for folder in folders}, now)


def _commit(timeline: Timeline, archive: CycleArchive, new: Mapping[str, Recorded], now: datetime) -> list[StoredCycle]:
    if not new:
        return []
    files = []
    for folder, (cycle, runs) in new.items():
        files.append((f"{folder}/{CYCLE}", cycle.dump()))
        files += [(f"{folder}/{run.file_name}", run.dump()) for run in runs]
    edits = list(with_checksums(SHARE, files, archive.hashes))
    # Without an attributes file, which the first crawl writes, a checkout could alter the bytes that were hashed.
    if archive.is_private or not timeline.last:
        edits.append(attributes("evidence"))
    kind = "a share cycle" if all(cycle.complete for cycle, _ in new.values()) else "an interrupted share cycle"
    message = f"Record {kind} of {', '.join(cycle.market for cycle, _ in new.values())}\n"
    if archive.is_private:
        id = commit_to_ref(timeline.repository, PRIVATE_REF, archive.commit, message, now, edits)
    else:
        id = commit(timeline.repository, message, now, edits)
    return [_summary(folder, recorded, id, archive) for folder, recorded in new.items()]


def _summary(folder: str, recorded: Recorded, commit: str | None, archive: CycleArchive) -> StoredCycle:
    cycle, runs = recorded
    failed = sum(run.status != "ok" for run in runs)
    return StoredCycle(cycle.market, folder, commit, cycle.complete, len(runs), failed, archive.is_private)


def _read(archive: CycleArchive, folder: str) -> Recorded:
    cycle = archive.cycle(folder)
    return cycle, [archive.run(f"{folder}/{name}") for name in cycle.runs]


def _find_identical(cycles: BoardCycles, cycle: Cycle, runs: Sequence[AgentRun]) -> str | None:
    """The folder that already holds this cycle, if it is the market's newest or has the same time."""
    for folder in (*cycles.folders(cycle.market)[:1], *cycles.of_same_second(cycle)):
        archive = cycles.holder(folder)
        same_runs = all(archive.sha256(f"{folder}/{run.file_name}") == formats.sha256(run.dump()) for run in runs)
        if same_runs and replace(archive.cycle(folder), time=cycle.time, last_crawl=cycle.last_crawl) == cycle:
            return folder
    return None


def _finalized(cycle: Cycle, runs: Sequence[AgentRun]) -> Cycle:
    """The cycle with its runs listed, and with only the prompts and agents that they used."""
    prompts = {run.prompt for run in runs}
    agents = {run.agent for run in runs}
    redactor = Redactor(secrets_in(os.environ))
    return replace(
        cycle,
        prompts=tuple(
            Prompt(prompt.id, redactor.text(prompt.text)) for prompt in cycle.prompts if prompt.id in prompts
        ),
        agents=tuple(agent for agent in cycle.agents if agent.id in agents),
        time=max(run.started_at or cycle.time for run in runs),
        runs=tuple(run.file_name for run in runs),
    )
