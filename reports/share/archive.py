"""Where a board's cycles are stored: on its branch, and under the private ref. Files are checked as they are read."""

import re

from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import SAFE_ID
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.records import CYCLE, PRIVATE_REF, SHARE, AgentRun, Cycle

LIST = f"{SHARE}/{formats.SUMS}"
_CYCLE_FILE = re.compile(rf"({SAFE_ID.pattern})/(\d{{8}}T\d{{6}}Z-\d+)/{re.escape(CYCLE)}")


class CycleArchive:
    """The cycles that one commit holds."""

    def __init__(self, repository: Repository, commit: str | None, *, private: bool) -> None:
        self._repository = repository
        self.commit = commit
        self.is_private = private
        self.hashes = formats.load_sums(self._find(LIST) or b"", self.shown(LIST))

    def cycle(self, folder: str) -> Cycle:
        path = f"{folder}/{CYCLE}"
        return Cycle.parse(self._read(path), self.shown(path))

    def run(self, path: str) -> AgentRun:
        return AgentRun.parse(self._read(path), self.shown(path))

    def sha256(self, path: str) -> str | None:
        return self.hashes.get(path.removeprefix(f"{SHARE}/"))

    def shown(self, path: str) -> str:
        """A file's name in a message."""
        return f"{PRIVATE_REF}:{path}" if self.is_private else path

    def _find(self, path: str) -> bytes | None:
        return self._repository.find(self.commit, path) if self.commit else None

    def _read(self, path: str) -> bytes:
        data = self._find(path)
        if data is None or formats.sha256(data) != self.sha256(path):
            raise CorruptEvidence(f"{self.shown(path)} is missing or does not match its hash. Restore it from git.")
        return data


class BoardCycles:
    """The branch's cycles and the private ones together. One that is in both places is read from the branch."""

    def __init__(self, timeline: Timeline) -> None:
        repository = timeline.repository
        private_commit = None if timeline.public else repository.commit_id(PRIVATE_REF)
        self.branch = CycleArchive(repository, timeline.head, private=False)
        self.private = CycleArchive(repository, private_commit, private=True)
        self._folders: dict[str, list[str]] = {}
        for found in filter(None, map(_CYCLE_FILE.fullmatch, sorted(self.branch.hashes | self.private.hashes))):
            self._folders.setdefault(found[1], []).append(f"{SHARE}/{found[1]}/{found[2]}")

    @property
    def markets(self) -> list[str]:
        return list(self._folders)

    def folders(self, market: str) -> list[str]:
        """A market's cycles, newest first."""
        return self._folders.get(market, [])[::-1]

    def holder(self, folder: str) -> CycleArchive:
        return self.branch if self.branch.sha256(f"{folder}/{CYCLE}") else self.private

    def of_same_second(self, cycle: Cycle) -> list[str]:
        """The market's cycles that have this one's time, newest first."""
        return [folder for folder in self.folders(cycle.market) if folder.startswith(_dated(cycle))]

    def next_folder(self, cycle: Cycle) -> str:
        """Names sort by time, and within one second by the order of recording. They do not count private cycles."""
        numbers = [int(folder.rpartition("-")[2]) for folder in self.of_same_second(cycle)]
        return f"{_dated(cycle)}-{max(numbers, default=0) + 1:05}"


def was_crawled_since(crawl: Snapshot, folder: str, cycle: Cycle) -> bool:
    """Whether a crawl came after the cycle in `folder` was recorded."""
    if cycle.last_crawl is None:  # older cycles name no crawl, and are all on the branch
        return bool(crawl.repository.file_id(crawl.commit, f"{folder}/{CYCLE}"))
    return crawl.record.sequence > cycle.last_crawl


def _dated(cycle: Cycle) -> str:
    return f"{SHARE}/{cycle.market}/{re.sub('[-:]', '', cycle.time)}"
