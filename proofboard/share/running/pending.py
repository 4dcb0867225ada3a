"""The runs of a cycle that is not yet committed. They cost money, so each is on disk as soon as it ends."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.store.repository import Repository
from proofboard.reports.share.records import CYCLE, AgentRun, Cycle
from proofboard.share.running.plan import CyclePlan

MAX_AGE = timedelta(days=7)
_PLAN = "plan"


@dataclass(frozen=True)
class PendingRuns:
    """The folder in which one market's finished runs wait to be committed."""

    folder: Path

    @classmethod
    def of(cls, repository: Repository, market: str) -> "PendingRuns":
        return cls(repository.private_dir / "share" / market)

    def begin(self, plan: CyclePlan, cycle: Cycle) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self._write(CYCLE, cycle.dump())
        self._write(_PLAN, plan.fingerprint.encode())

    def cycle(self) -> Cycle | None:
        """The cycle as it was begun."""
        with suppress(OSError, CorruptEvidence):
            return Cycle.parse((self.folder / CYCLE).read_bytes(), CYCLE)
        return None

    def can_resume(self, plan: CyclePlan, now: datetime) -> bool:
        """Whether the waiting runs come from the same plan, and are recent enough to share a cycle with new ones."""
        cycle = self.cycle()
        if not cycle or now - datetime.fromisoformat(cycle.time) >= MAX_AGE:
            return False
        stored = self.folder / _PLAN
        return stored.exists() and stored.read_bytes() == plan.fingerprint.encode()

    def add(self, run: AgentRun) -> None:
        self._write(run.file_name, run.dump())

    def runs(self) -> dict[str, AgentRun]:
        found = {}
        for path in sorted(self.folder.glob("runs/*/*.json")):
            with suppress(CorruptEvidence):  # a write was cut short, so that run is made again
                run = AgentRun.parse(path.read_bytes(), path.name)
                found[run.file_name] = run
        return found

    def clear(self) -> None:
        (self.folder / CYCLE).unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _write(self, name: str, data: bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
