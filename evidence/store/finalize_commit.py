"""Moving the branch, the index and the work tree to a commit that is already written, whenever we are killed.

The commit waits on a ref of its own. If that ref exists when a run starts, the last commit was interrupted. The
index moves before the branch. In the other order, a commit by the user in between would delete the evidence.
"""

import logging
import os
import shutil
import tempfile
from pathlib import Path

from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.formats import BESIDE_BRANDS, STORED_FOLDERS
from proofboard.evidence.store.checksums import is_desktop_file
from proofboard.evidence.store.crawls import last_crawl
from proofboard.evidence.store.repository import Repository

PENDING = "refs/worktree/proofboard"
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
_CHECKOUT_SETTINGS = f"'checkout.workers={min(os.cpu_count() or 1, 4)}' 'checkout.thresholdForParallelism=1000'"
log = logging.getLogger("proofboard")


def branch(repository: Repository) -> str:
    """The branch to commit on. Raises if the user is in the middle of something."""
    for marker, work in _UNFINISHED.items():
        if (repository.git_dir / marker).exists():
            raise CannotRun(f"A git {work} is in progress in {repository.root}. Finish or abort it, then run again.")
    if not (name := repository.ask("symbolic-ref", "--quiet", "HEAD")):
        raise CannotRun(f"HEAD is detached in {repository.root}, so a commit would be lost. Run `git switch BRANCH`.")
    return name


def recover(repository: Repository) -> None:
    """Clear up after a run that died, and finish its commit. The caller holds the board's lock."""
    index_lock = repository.git_dir / "index.lock"
    for leftover in repository.private_dir.glob("index-*"):
        if index_lock.exists() and index_lock.samefile(leftover):
            index_lock.unlink()
        leftover.unlink(missing_ok=True)
    for leftover in (repository.git_dir / f"{PENDING}.lock", *repository.git_dir.glob("fast_import_crash_*")):
        leftover.unlink(missing_ok=True)
    name = branch(repository)
    if not (pending := repository.commit_id(PENDING)):
        return
    for lock in (repository.common_dir / f"{name}.lock", repository.git_dir / "HEAD.lock"):
        lock.unlink(missing_ok=True)
    if repository.commit_id(f"{pending}^") == repository.commit_id("HEAD"):
        finalize(repository)
    else:
        _forget(repository)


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
    if not head or not (crawl := last_crawl(repository, head)):
        return []
    names = repository.git("diff-tree", "-r", "-z", "--name-only", crawl, head, "--", *STORED_FOLDERS).split("\0")
    return [name for name in names if name and not name.startswith(BESIDE_BRANDS)]


def _forget(repository: Repository) -> None:
    """`update-ref -d` locks packed-refs, and a kill would leave that lock, so a loose ref is simply removed."""
    (repository.git_dir / PENDING).unlink(missing_ok=True)
    if repository.commit_id(PENDING):
        repository.git("update-ref", "-d", PENDING)


def _check_out(repository: Repository, commit: str) -> None:
    """Git works on a copy of the index, which replaces the real one in a single step."""
    index, lock = repository.git_dir / "index", repository.git_dir / "index.lock"
    token = repository.private_dir / f"index-{os.getpid()}-token"
    copy = repository.private_dir / f"index-{os.getpid()}"
    _take(lock, token)
    try:
        if index.exists():
            shutil.copy2(index, copy)
        folders = [entry.path for entry in repository.entries(commit, *STORED_FOLDERS, recursive=False)]
        _set_aside(repository, commit, folders)
        environment = {"GIT_INDEX_FILE": str(copy), "GIT_CONFIG_PARAMETERS": _CHECKOUT_SETTINGS}
        repository.git("restore", f"--source={commit}", "--staged", "--worktree", "--", *folders, env=environment)
        copy.replace(index)
    finally:
        for path in (lock, token, copy):
            path.unlink(missing_ok=True)


def _take(lock: Path, token: Path) -> None:
    """Take git's own index lock, as a link to a file of ours, so that a later run knows whose it was."""
    token.touch()
    try:
        try:
            os.link(token, lock)
        except OSError:  # it is taken, or this file system has no hard links
            lock.touch(exist_ok=False)
    except FileExistsError as error:
        raise CannotRun(f"Another git command holds {lock}. Run again when it ends: the fetches are kept.") from error


def _set_aside(repository: Repository, commit: str, folders: list[str]) -> None:
    """The user's edits in the stored folders, committed or not, would be overwritten. They are moved out instead."""
    status = repository.git("status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored", "--", *folders)
    place: Path | None = None
    for name in dict.fromkeys([*(row[3:] for row in status.split("\0") if row), *edited_since_crawl(repository)]):
        path = repository.root / name
        if is_desktop_file(name):
            continue
        if path.is_symlink() or (path.is_file() and path.read_bytes() != repository.find(commit, name)):
            place = place or Path(tempfile.mkdtemp(prefix="set-aside-", dir=repository.private_dir))
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, place / name)
    if place:
        log.warning("Files that were edited or added under %s have been moved to %s.", ", ".join(folders), place)
