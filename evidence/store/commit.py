"""Writing a commit with `git fast-import`.

`git add` alters or drops bytes under autocrlf, attributes and ignore files, and `git commit` needs an identity and
may want to sign. fast-import does none of that, and a stream that is cut short writes no commit.
"""

import os
import subprocess
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain

from proofboard.evidence.store import finalize_commit
from proofboard.evidence.store.git_command import IDENTITY, OFFLINE, GitFailed, start_git
from proofboard.evidence.store.repository import Repository, TreeEntry

_SCRATCH = "refs/worktree/proofboard-scratch"
_MAX_WRITERS = 4
_FOLDERS_PER_WRITER = 30
# Compressing is most of a commit's time, and a later repack turns most of these objects into deltas anyway.
_SETTINGS = {"GIT_CONFIG_PARAMETERS": "'pack.compression=1'"}


@dataclass(frozen=True)
class Removal:
    """Removes a file or folder."""

    path: str


Edit = Removal | TreeEntry | tuple[str, bytes]
"""Remove a file or folder, put back one that git already holds, or write a file."""


def commit(repository: Repository, message: str, when: datetime, edits: Iterable[Edit]) -> str:
    """Add one commit to the current branch, and bring the stored folders of the work tree up to it."""
    header = _header(finalize_commit.PENDING, repository.commit_id("HEAD"), message, when)
    _import(repository, header, edits, "--force")
    return finalize_commit.finalize(repository)


def commit_to_ref(
    repository: Repository, ref: str, parent: str | None, message: str, when: datetime, edits: Iterable[Edit]
) -> str:
    """Add one commit to a ref that is never checked out, unless it has left `parent`. The caller holds the lock."""
    (repository.common_dir / f"{ref}.lock").unlink(missing_ok=True)  # left by a git that was killed
    _import(repository, _header(ref, parent, message, when), edits)
    return repository.git("rev-parse", ref)


def write_folders(
    repository: Repository, parent: str, names: Sequence[str], files: Callable[[str], Iterable[tuple[str, bytes]]]
) -> list[TreeEntry]:
    """Store the named folders of `parent` for a commit to take. Compressing is slow, so it runs on all cores."""
    stopping = threading.Event()

    def write(part: Sequence[str]) -> list[TreeEntry]:
        header = f"commit {_SCRATCH}\ncommitter {IDENTITY} 0 +0000\ndata 0\n".encode()
        edits = (file for name in part for file in files(name) if not stopping.is_set())
        # `ls` prints the folder's id. `reset` leaves the branch with no commit, so it is never written.
        ending = b"ls %s\n\nreset %s\n" % (_quoted(parent), _SCRATCH.encode())
        tree = _import(repository, header, edits, "--force", ending=ending).split()[2]
        return [replace(entry, path=f"{parent}/{entry.path}") for entry in repository.entries(tree, recursive=False)]

    count = min(os.cpu_count() or 1, _MAX_WRITERS, len(names) // _FOLDERS_PER_WRITER + 1)
    parts = [names[start::count] for start in range(count)]
    with ThreadPoolExecutor(count) as writers:
        try:
            return list(chain.from_iterable(writers.map(write, parts)))
        finally:
            stopping.set()


def _header(ref: str, parent: str | None, message: str, when: datetime) -> bytes:
    text = message.encode(errors="replace")
    head = f"commit {ref}\ncommitter {IDENTITY} {int(when.timestamp())} +0000\n".encode()
    return head + b"data %d\n%s\n" % (len(text), text) + (f"from {parent}\n".encode() if parent else b"")


def _command(edit: Edit) -> bytes:
    if isinstance(edit, Removal):
        return b"D %s\n" % _quoted(edit.path)
    if isinstance(edit, TreeEntry):
        return f"M {edit.mode} {edit.id} ".encode() + _quoted(edit.path) + b"\n"
    path, data = edit
    return b"M 100644 inline %s\ndata %d\n%s" % (_quoted(path), len(data), data)


def _quoted(path: str) -> bytes:
    """Some paths are read from a commit, and may hold anything."""
    escaped = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"'.encode(errors="surrogateescape")


def _import(repository: Repository, header: bytes, edits: Iterable[Edit], *options: str, ending: bytes = b"") -> str:
    """Stream one commit to git, which compresses it while the edits are still being made. Gives what git prints."""
    stream = chain([header], map(_command, edits), [ending, b"\ndone\n"])
    # fast-import's own deltas join unrelated files, and git would keep them for good: hence --depth=0.
    arguments = ("fast-import", "--done", "--depth=0", "--quiet", *options)
    process = start_git(repository.root, arguments, OFFLINE | _SETTINGS, subprocess.PIPE)
    try:
        for data in stream:
            try:
                process.stdin.write(data)
            except OSError:  # git has ended, and says why below
                break
    finally:
        out, errors = process.communicate()
    if process.returncode:
        raise GitFailed(f"git fast-import failed: {' '.join(errors.decode(errors='replace').split())}")
    return str(out.decode())
