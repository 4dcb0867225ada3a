"""Finding the commits that are crawls: those that raise the record's `sequence`. An edit or a revert does not."""

import re
from typing import NamedTuple

from proofboard.evidence.records import formats
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.store.repository import Repository


class Heading(NamedTuple):
    """The first fields of a record. A large board's whole record takes a while to parse."""

    sequence: int
    time: str


_NO_RECORD = Heading(0, "")
_HEADING = re.compile(
    rb'\{\s*"format": (?P<format>\d{1,9}),\s*"kind": "\w+",\s*"time": "(?P<time>[\w:-]+)",\s*'
    rb'"sequence": (?P<sequence>\d{1,9}),'
)
_headings: dict[str, Heading] = {}
"""By the record's git id."""


def last_crawl(repository: Repository, tip: str) -> str | None:
    """The crawl that is current at a commit, given by its id. At a merge, git follows the side whose record it kept."""
    if len(repository.parents(tip)) < 2 and _is_crawl(repository, tip):
        return tip
    for window in (["--max-count=1"], ["--skip=1"]):
        for commit in repository.commits_changing(RECORD, tip, *window):
            if _is_crawl(repository, commit):
                return commit
    return None


def previous_crawl(repository: Repository, crawl: str) -> str | None:
    """The crawl that was current when this one was made."""
    parents = repository.parents(crawl)
    return last_crawl(repository, parents[0]) if parents else None


def all_crawls(repository: Repository, tip: str) -> list[str]:
    """Every crawl on every side of every merge, oldest first. A record that comes back unchanged is no new crawl."""
    walk = ("--full-history", "--no-merges", "--date-order", "--reverse")
    first_with: dict[str | None, str] = {}
    for commit in repository.commits_changing(RECORD, tip, *walk):
        if _is_crawl(repository, commit):
            first_with.setdefault(repository.file_id(commit, RECORD), commit)
    return list(first_with.values())


def read_heading(repository: Repository, commit: str) -> Heading:
    """The sequence and time of a commit's record, without parsing the rest. A missing or broken record has 0."""
    record = repository.file_id(commit, RECORD)
    if not record:
        return _NO_RECORD
    if record not in _headings:
        _headings[record] = _parse_heading(repository.read(commit, RECORD))
    return _headings[record]


def _parse_heading(data: bytes) -> Heading:
    match = _HEADING.match(data)
    if match and int(match["format"]) <= formats.FORMAT:
        return Heading(int(match["sequence"]), match["time"].decode())
    try:
        return formats.load(data, RECORD, lambda stored: Heading(int(stored["sequence"]), str(stored.get("time"))))
    except CorruptEvidence:
        return _NO_RECORD


def _is_crawl(repository: Repository, commit: str) -> bool:
    parents = repository.parents(commit)
    before = read_heading(repository, parents[0]) if parents else _NO_RECORD
    return read_heading(repository, commit).sequence > before.sequence
