"""Which engine scores a commit."""

from collections.abc import Iterator, Mapping

from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.engines.installed import InstalledEngine, Reports
from proofboard.verify.engines.recorded import RecordedEngine
from proofboard.verify.engines.releases import installed_release, releases, shipped_by


class EngineChoice:
    """Runs a commit's own engine if a release shipped it, byte for byte, and otherwise the installed one.

    With `recorded`, it runs the commit's own whatever that is. The Python version that a commit names is only its
    own claim, so it has no part in the choice.
    """

    def __init__(self, *, recorded: bool) -> None:
        self._always_recorded = recorded
        self._this_release = installed_release()
        self.releases = (*releases(), self._this_release)
        self._installed = InstalledEngine()
        self._recorded = RecordedEngine(under_its_python=recorded)

    def release_of(self, crawl: Snapshot) -> str | None:
        """The version of a release that shipped the commit's engine."""
        return next((release.version for release in shipped_by(crawl, self.releases)), None)

    def runs_own_engine(self, crawl: Snapshot) -> bool:
        return self._always_recorded or self.release_of(crawl) is not None

    def score(self, snapshot: Snapshot, records: Mapping[str, bytes]) -> Iterator[Reports]:
        """For each brand in turn, the reports that the commit would have under the record given for it."""
        shipped = shipped_by(snapshot, self.releases)
        is_earlier_release = bool(shipped) and self._this_release not in shipped
        engine = self._recorded if self._always_recorded or is_earlier_release else self._installed
        return engine.score(snapshot, records)

    def close(self) -> None:
        self._installed.close()
        self._recorded.close()
