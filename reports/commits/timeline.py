"""A board's history: the commits that wrote a crawl's record. The user's own commits are not among them."""

import re
from datetime import UTC, datetime
from functools import cached_property

from proofboard.evidence.records import formats
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.store.crawls import all_crawls, last_crawl, previous_crawl, read_heading
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.snapshot import Snapshot

DATE = re.compile(r"\d{4}-\d\d?-\d\d?([T ].+)?")
_DEEPEN = "Run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`."


class Timeline:
    """The crawls of a board, found by position, revision or date."""

    def __init__(self, repository: Repository, *, public: bool = False, head: str | None = None) -> None:
        self.repository = repository
        self.public = public
        """Whether to leave out what only this clone holds: its private share cycles."""
        self._given_head = head
        self._snapshots: dict[str, Snapshot] = {}

    @cached_property
    def head(self) -> str | None:
        return self._given_head or self.repository.commit_id("HEAD")

    @cached_property
    def last(self) -> Snapshot | None:
        commit = self.head and last_crawl(self.repository, self.head)
        return self.snapshot(commit) if commit else None

    @property
    def latest(self) -> Snapshot:
        if not self.last:
            raise BadInput(f"{self.repository.root} has no crawl yet. Run `proofboard crawl` first.")
        return self.last

    @cached_property
    def available(self) -> list[Snapshot]:
        """The crawls that this clone holds, oldest first."""
        return self.up_to(self.latest, self.head or "HEAD")

    @property
    def points(self) -> list[Snapshot]:
        """Every crawl, oldest first."""
        self.require_whole()
        return self.available

    def up_to(self, last: Snapshot, tip: str) -> list[Snapshot]:
        """The crawls in the history of `tip`, oldest first, ending with `last`."""
        record = self.repository.file_id(last.commit, RECORD)
        crawls = all_crawls(self.repository, tip)
        return [*(self.snapshot(crawl) for crawl in crawls if self.repository.file_id(crawl, RECORD) != record), last]

    def snapshot(self, commit: str) -> Snapshot:
        if commit not in self._snapshots:
            self._snapshots[commit] = self._open(commit)
        return self._snapshots[commit]

    def _open(self, commit: str) -> Snapshot:
        return Snapshot(self.repository, commit)

    def previous(self, snapshot: Snapshot) -> Snapshot | None:
        if commit := previous_crawl(self.repository, snapshot.commit):
            return self.snapshot(commit)
        self.require_whole()
        return None

    def at(self, when: str | None) -> Snapshot:
        """The crawl that was current at a revision or a date, or the latest."""
        return self.locate(when)[1]

    def locate(self, when: str | None) -> tuple[str, Snapshot]:
        """The commit that a revision or date names, and the crawl that was current there."""
        if when is None:
            latest = self.latest
            return self.head or latest.commit, latest
        if DATE.fullmatch(when):
            snapshot = self._on(when)
            return snapshot.commit, snapshot
        commit = self.repository.commit_id(when) if when.isprintable() else None
        if not commit:
            advice = "Give a commit from `git log`, or a date such as 2026-12-25."
            shallow = f" This clone is shallow, so the commit may be missing. {_DEEPEN}"
            raise BadInput(f"Unknown revision {when!r}. {advice}{shallow if self.repository.is_shallow else ''}")
        crawl = last_crawl(self.repository, commit)
        if not crawl:
            raise self._too_early(when)
        return commit, self.snapshot(crawl)

    def _on(self, when: str) -> Snapshot:
        """A date means the end of that day, in UTC."""
        try:
            moment = datetime.fromisoformat(when if len(when) > 10 else f"{when}T23:59:59")
            limit = formats.stamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
        except (ValueError, OverflowError) as error:
            raise BadInput(f"{when!r} is not a date. Write it as 2026-12-25 or 2026-12-25T06:00:00Z.") from error
        for snapshot in reversed(self.available):
            if read_heading(self.repository, snapshot.commit).time <= limit:
                return snapshot
        raise self._too_early(when)

    def _too_early(self, when: str) -> BadInput:
        first = self.points[0]
        return BadInput(
            f"{when} is before the first crawl, which is commit {first.commit[:10]} of {first.record.time}. "
            "Give that or a later one."
        )

    def require_whole(self) -> None:
        """Raise if this is a shallow clone that lacks earlier crawls."""
        if self.repository.is_shallow and self.available[0].record.sequence > 1:
            raise BadInput(f"This clone is shallow, so the earlier crawls are missing. {_DEEPEN}")
