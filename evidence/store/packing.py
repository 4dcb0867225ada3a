"""Keeping the repository small. A commit stores its files whole, and only a repack finds what they share."""

import contextlib
import math
import os
import tempfile
import time

from proofboard.evidence.store.git_command import OFFLINE, GitFailed, start_git
from proofboard.evidence.store.repository import Repository

# A repack copies the whole repository, so it waits until what is new is a fair part of that.
_NEW_SHARE = 0.25
_MIN_BYTES = 1_000_000
_MAX_PACKS = 15
# The speeds of a slow machine.
_NEW_BYTES_PER_SECOND = 2_000_000
_COPIED_BYTES_PER_SECOND = 20_000_000
_DEPTH = 120  # over two years of weekly versions, before a file is stored whole again
_PACKED_UP_TO = "packed"
_LOW_MEMORY = {"GIT_CONFIG_PARAMETERS": "'pack.windowMemory=64m' 'pack.deltaCacheSize=32m'"}


def keep_packed(repository: Repository, previous_crawl: str, seconds_left: float = math.inf) -> None:
    """Repack if that is due, and should take no longer than the time left. A failure costs only disk space."""
    _remove_abandoned_packs(repository)
    note = repository.private_dir / _PACKED_UP_TO
    if not note.exists():
        note.write_text(previous_crawl, encoding="ascii")
    packed_up_to, _, size_then = note.read_text(encoding="ascii", errors="ignore").partition(" ")
    counts = _counts(repository)
    packs = sorted((repository.common_dir / "objects/pack").glob("pack-*.pack"), key=lambda pack: pack.stat().st_size)
    total = (counts["size"] + counts["size-pack"]) * 1024
    largest = packs[-1].stat().st_size if packs else 0
    new = total - max(largest, int(size_then) if size_then.isdigit() else 0)
    has_grown = new > max(_NEW_SHARE * (total - new), _MIN_BYTES)
    is_scattered = len(packs) + counts["count"] // 100 > _MAX_PACKS
    seconds = new / _NEW_BYTES_PER_SECOND + total / _COPIED_BYTES_PER_SECOND
    if not (has_grown or is_scattered) or seconds > seconds_left:
        return
    with contextlib.suppress(GitFailed):
        _add_deltas(repository, packed_up_to)
        if packs:  # where an object is in two packs, git takes it from the preferred one, or else from the newest
            repository.git("multi-pack-index", "write", f"--preferred-pack={packs[-1].name}")
    with contextlib.suppress(GitFailed):
        # Packed objects that no commit reaches may be the user's, such as a dropped stash.
        options = ("--keep-unreachable", f"--depth={_DEPTH}", "--no-write-bitmap-index")
        repository.git("repack", "-a", "-d", "-l", "-q", *options, env=_LOW_MEMORY)
        note_packed(repository, repository.commit_id("HEAD") or previous_crawl)


def note_packed(repository: Repository, commit: str) -> None:
    """Remember that a repack up to this commit would gain nothing, and the repository's size then."""
    (repository.private_dir / _PACKED_UP_TO).write_text(f"{commit} {size_on_disk(repository)}", encoding="ascii")


def _add_deltas(repository: Repository, since: str) -> None:
    """Add a pack that holds each newer file as its difference from the version before, as a push would send it.

    A repack alone would not find these. It never takes a delta for a base, unless it computes all history's anew.
    """
    with tempfile.TemporaryFile(dir=repository.private_dir) as revisions:
        revisions.write(f"HEAD\n^{since}\n".encode())
        revisions.seek(0)
        arguments = ("pack-objects", "--revs", "--thin", "--no-reuse-delta", "--delta-base-offset", "--stdout", "-q")
        sender = start_git(repository.root, arguments, OFFLINE | _LOW_MEMORY, revisions)
        try:
            said = repository.git("index-pack", "--stdin", "--fix-thin", istream=sender.stdout, env=_LOW_MEMORY)
        finally:
            sender.communicate()
    # Git prefers the newest pack, by whole seconds. This one must look newer than the commit's own.
    soon = time.time() + 1
    with contextlib.suppress(OSError):
        os.utime(repository.common_dir / f"objects/pack/pack-{said.split()[-1]}.pack", (soon, soon))


def size_on_disk(repository: Repository) -> int:
    """The bytes of all the repository's objects."""
    counts = _counts(repository)
    return (counts["size"] + counts["size-pack"]) * 1024


def size_of_history(repository: Repository, commit: str) -> int:
    """The bytes of the objects that a commit's own files do not need."""
    return size_on_disk(repository) - int(repository.git("rev-list", "--disk-usage", "--objects", f"{commit}^{{tree}}"))


def _remove_abandoned_packs(repository: Repository) -> None:
    """A git that is killed leaves its unfinished pack, which can be as large as a crawl."""
    for path in (repository.common_dir / "objects/pack").glob("tmp_pack_*"):
        with contextlib.suppress(OSError):
            if time.time() - path.stat().st_mtime > 86_400:
                path.unlink()


def _counts(repository: Repository) -> dict[str, int]:
    rows = (line.split(": ", 1) for line in repository.git("count-objects", "-v").splitlines())
    return {name: int(value) for name, value in rows if value.isdigit()}
