"""Moving the branch, the index and the work tree to a commit that is already written, in a way that survives a kill.

The commit waits on a ref of its own. If that ref exists when a run starts, the last commit was interrupted. The
index moves before the branch. In the other order, a commit by the user in between would delete the evidence.
"""

import logging
import shutil
import tempfile
from pathlib import Path

from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.formats import BESIDE_BRANDS, STORED_FOLDERS
from proofboard.evidence.store.checksums import is_desktop_file
from proofboard.evidence.store.crawls import last_crawl
from proofboard.evidence.store.lock import changing_index, clear_abandoned
from proofboard.evidence.store.repository import Repository

PENDING = "refs/worktree/proofboard"
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_FEW_PARTS = 50
log = logging.getLogger("proofboard")


def branch(repository: Repository) -> str:
    """The branch to commit on. Raises if the user is in the middle of something."""
    for marker, work in _UNFINISHED.items():
        if (repository.git_dir / marker).exists():
            raise CannotRun(f"A git {work} is in progress in {repository.root}. Finish or abort it, then run again.")
    name = repository.ask("symbolic-ref", "--quiet", "HEAD")
    if not name:
        raise CannotRun(f"HEAD is detached in {repository.root}, so a commit would be lost. Run `git switch BRANCH`.")
    return name


def recover(repository: Repository) -> None:
    """Clear up after a run that died, and finish its commit. The caller holds the board's lock."""
    clear_abandoned(repository)
    for leftover in (repository.git_dir / f"{PENDING}.lock", *repository.git_dir.glob("fast_import_crash_*")):
        leftover.unlink(missing_ok=True)
    branch(repository)
    pending = repository.commit_id(PENDING)
    if not pending:
        return
    clear_branch_locks(repository)
    if repository.commit_id(f"{pending}^") == repository.commit_id("HEAD"):
        finalize(repository)
    else:
        _forget(repository)


def clear_branch_locks(repository: Repository) -> None:
    """Remove git's locks on the branch, after a run that is known to have died while it moved the branch."""
    for lock in (repository.common_dir / f"{branch(repository)}.lock", repository.git_dir / "HEAD.lock"):
        lock.unlink(missing_ok=True)


def finalize(repository: Repository) -> str:
    """Move the branch to the pending commit, and give its id."""
    name = branch(repository)
    pending = repository.git("rev-parse", PENDING)
    parent = repository.commit_id(f"{pending}^")
    if parent != repository.commit_id("HEAD"):
        _forget(repository)
        raise CannotRun("The branch moved while the commit was written. Run again: the fetches are kept.")
    _check_out(repository, pending)
    repository.git("update-ref", "-m", "proofboard", name, pending, parent or "")
    _forget(repository)
    return pending


def edited_since_crawl(repository: Repository) -> list[str]:
    """The stored files that commits have changed since the last crawl. Share cycles are no part of a crawl."""
    head = repository.commit_id("HEAD")
    crawl = last_crawl(repository, head) if head else None
    if not head or not crawl:
        return []
    names = repository.changed_files(crawl, head, *STORED_FOLDERS)
    return [name for name in names if not name.startswith(BESIDE_BRANDS)]


def _forget(repository: Repository) -> None:
    """`update-ref -d` locks packed-refs, and a kill would leave that lock, so a loose ref is simply removed."""
    (repository.git_dir / PENDING).unlink(missing_ok=True)
    if repository.commit_id(PENDING):
        repository.git("update-ref", "-d", PENDING)


def _check_out(repository: Repository, commit: str) -> None:
    with changing_index(repository) as environment:
        folders = [entry.path for entry in repository.entries(commit, *STORED_FOLDERS, recursive=False)]
        edited = repository.uncommitted_files(*folders) + edited_since_crawl(repository)
        _set_aside(repository, commit, folders, edited)
        paths = folders if edited else _changed_parts(repository, commit, folders)
        repository.git("restore", f"--source={commit}", "--staged", "--worktree", "--", *paths, env=environment)


def _changed_parts(repository: Repository, commit: str, folders: list[str]) -> list[str]:
    """Git looks at every file that it is told to restore, so when few brands have changed, only those are named."""
    head = repository.commit_id("HEAD")
    if not head:
        return folders
    inside = [f"{folder}/" for folder in folders]
    old, new = (set(repository.entries(one, *inside, recursive=False)) for one in (head, commit))
    changed = sorted({entry.path for entry in old ^ new})
    return changed if 0 < len(changed) <= _FEW_PARTS else folders


def _set_aside(repository: Repository, commit: str, folders: list[str], edited: list[str]) -> None:
    """The user's edits in the stored folders, committed or not, would be overwritten. They are moved out instead."""
    place: Path | None = None
    for name in dict.fromkeys(edited):
        path = repository.root / name
        if is_desktop_file(name):
            continue
        if path.is_symlink() or (path.is_file() and path.read_bytes() != repository.find(commit, name)):
            place = place or Path(tempfile.mkdtemp(prefix="set-aside-", dir=repository.private_dir))
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, place / name)
    if place:
        log.warning("Files that were edited or added under %s have been moved to %s.", ", ".join(folders), place)
