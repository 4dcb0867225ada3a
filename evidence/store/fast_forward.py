"""Moving the branch and the work tree on to the remote's commits, in a way that survives a kill.

`git merge` would leave its lock and half of the files behind. Here the target is noted first, and every step can be
repeated, so the next run finishes the move.
"""

import contextlib
import os
from pathlib import Path, PurePosixPath

from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.store import finalize_commit
from proofboard.evidence.store.lock import changing_index
from proofboard.evidence.store.repository import Repository

_MOST_NAMED = 5


def fast_forward(repository: Repository, target: str, *, resuming: bool = False) -> None:
    """Move to the target, unless that would overwrite uncommitted work. The caller holds the board's lock."""
    name = finalize_commit.branch(repository)
    head = repository.commit_id("HEAD")
    start = head or repository.git("hash-object", "-t", "tree", os.devnull)
    note = _note(repository)
    try:
        with changing_index(repository) as environment:
            if repository.git("ls-files", "--unmerged"):
                raise CannotRun(f"Files in {repository.root} have conflicts that are not resolved. See `git status`.")
            if lost := _in_the_way(repository, start, target, resuming):
                raise CannotRun(
                    f"The remote changed files that you have changed too: {', '.join(lost[:_MOST_NAMED])}. "
                    "Commit or move your changes."
                )
            note.write_text(target, encoding="ascii")
            repository.git("read-tree", "--reset", "-u", start, target, env=environment)
        repository.git("update-ref", "-m", "proofboard: take the remote's commits", name, target, head or "")
    except CannotRun:
        note.unlink(missing_ok=True)
        raise
    note.unlink()


def recover(repository: Repository) -> None:
    """Finish the move that a dead run began, unless the user has gone on from there."""
    note = _note(repository)
    if not note.exists():
        return
    finalize_commit.clear_branch_locks(repository)
    target = repository.commit_id(note.read_text(encoding="ascii"))
    head = repository.commit_id("HEAD")
    if target and (not head or repository.is_ancestor(head, target)):
        with contextlib.suppress(CannotRun):  # the next pull says what is in the way
            fast_forward(repository, target, resuming=True)
    note.unlink(missing_ok=True)


def _note(repository: Repository) -> Path:
    return repository.private_dir / "moving-to"


def _in_the_way(repository: Repository, start: str, target: str, resuming: bool) -> list[str]:
    """The files with uncommitted work that the move would replace or remove."""
    changed = set(repository.changed_files(start, target))
    folders = {str(folder) for name in changed for folder in PurePosixPath(name).parents}
    tops = sorted({f":(literal){name.partition('/')[0]}" for name in changed})
    found = []
    for name in repository.uncommitted_files(*tops):
        is_touched = name in changed or name in folders or not changed.isdisjoint(map(str, PurePosixPath(name).parents))
        if is_touched and not _holds_nothing_new(repository.root / name, repository.find(target, name), resuming):
            found.append(name)
    return found


def _holds_nothing_new(path: Path, wanted: bytes | None, resuming: bool) -> bool:
    """Whether a file is gone or is what it should become. An interrupted move may have written only its start."""
    if path.is_symlink():
        return str(path.readlink()).encode() == wanted
    if not path.is_file():
        return True
    if wanted is None:
        return False
    held = path.read_bytes().replace(b"\r\n", b"\n")
    wanted = wanted.replace(b"\r\n", b"\n")
    return wanted.startswith(held) if resuming else wanted == held
