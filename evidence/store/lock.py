"""The board's lock and git's index lock, taken so that a run that is killed never blocks the next one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.store.repository import Repository

_CHECKOUT_SETTINGS = f"'checkout.workers={min(os.cpu_count() or 1, 4)}' 'checkout.thresholdForParallelism=1000'"


@contextmanager
def locked(
    repository: Repository, name: str = "lock", holder: str = "Proofboard run", wait: float = 0
) -> Iterator[None]:
    """Hold the board's lock, waiting up to `wait` seconds for it. The thread that holds it may take it again.

    The kernel holds the lock, so a run that dies leaves none behind.
    """
    repository.private_dir.mkdir(exist_ok=True)
    lock = FileLock(repository.private_dir / name, timeout=0, is_singleton=True)
    try:
        lock.acquire(timeout=wait)
    except Timeout as error:
        raise CannotRun(f"Another {holder} is working on {repository.root}. Try again when it ends.") from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def changing_index(repository: Repository) -> Iterator[dict[str, str]]:
    """Let git change a copy of the index, by the environment that is given, then put the copy in its place."""
    index = repository.git_dir / "index"
    lock = repository.git_dir / "index.lock"
    token = repository.private_dir / f"index-{os.getpid()}-token"
    copy = repository.private_dir / f"index-{os.getpid()}"
    _take(lock, token)
    try:
        if index.exists():
            shutil.copy2(index, copy)
        yield {"GIT_INDEX_FILE": str(copy), "GIT_CONFIG_PARAMETERS": _CHECKOUT_SETTINGS}
        copy.replace(index)
    finally:
        for path in (lock, token, copy):
            path.unlink(missing_ok=True)


def clear_abandoned(repository: Repository) -> None:
    """Remove a dead run's copies, and git's lock if that run took it. The caller holds the board's lock."""
    lock = repository.git_dir / "index.lock"
    for leftover in repository.private_dir.glob("index-*"):
        if lock.exists() and lock.samefile(leftover):
            lock.unlink()
        leftover.unlink(missing_ok=True)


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
