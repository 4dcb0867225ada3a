"""Pulling from and pushing to the board's remote. It never forces, and never drops a commit of either side."""

import contextlib
import os
from functools import partial
from pathlib import Path, PurePosixPath

from proofboard.evidence.records.crawl import RECORD, CrawlRecord
from proofboard.evidence.records.errors import BadInput, CannotRun
from proofboard.evidence.store import finalize_commit
from proofboard.evidence.store.git_command import GitFailed
from proofboard.evidence.store.lock import changing_index
from proofboard.evidence.store.repository import Repository

_TRIES = 3
_SECONDS = 600
_PUSH_SECONDS = 1800
# Notes in the private folder, which tell the next run what a dead one was doing.
_TRANSFERRING = "transferring"
_MOVING_TO = "moving-to"
_MOST_NAMED = 5


def recover(repository: Repository) -> None:
    """Clear up after a run that died while it fetched, merged or pushed. The caller holds the board's lock."""
    note = repository.private_dir / _TRANSFERRING
    if note.exists():
        for lock in (*repository.common_dir.glob("refs/remotes/**/*.lock"), repository.common_dir / "shallow.lock"):
            lock.unlink(missing_ok=True)
        note.unlink()
    _finish_move(repository)


class Remote:
    """The remote branch that the board's current branch follows."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        branch = finalize_commit.branch(repository)
        key = f"branch.{branch.removeprefix('refs/heads/')}"
        self._name = repository.ask("config", f"{key}.remote") or "origin"
        self._ref = repository.ask("config", f"{key}.merge") or branch
        if self._name not in repository.git("remote").split():
            raise BadInput(f"The board has no git remote {self._name!r} to push to. Run `git remote add origin URL`.")

    def catch_up(self) -> None:
        """Fetch the remote's new commits, and merge them."""
        repository = self._repository
        if not repository.git("ls-remote", self._name, self._ref, timeout=_SECONDS):
            return
        self._transfer("fetch", "--quiet", "--no-auto-gc", self._name, self._ref, timeout=_SECONDS)
        theirs = repository.git("rev-parse", "FETCH_HEAD")
        ours = repository.commit_id("HEAD")
        if ours and repository.is_ancestor(theirs, ours):
            return
        if ours and not repository.is_ancestor(ours, theirs):
            theirs = self._merged(ours, theirs)
        _fast_forward(repository, theirs)

    def push(self) -> None:
        """Push the branch. If the remote has moved meanwhile, merge and try again."""
        repository = self._repository
        for tries_left in reversed(range(_TRIES)):
            try:
                self._transfer("push", "--quiet", self._name, f"HEAD:{self._ref}", timeout=_PUSH_SECONDS)
                return
            except GitFailed as refusal:
                before = repository.commit_id("HEAD")
                try:
                    self.catch_up()
                except CannotRun as error:
                    raise CannotRun(f"{refusal}\n{error}") from error
                if not tries_left or before == repository.commit_id("HEAD"):
                    raise

    def _transfer(self, *arguments: str, timeout: float) -> None:
        """Git locks the remote's branch in this clone. A note tells the next run that such a lock was ours."""
        note = self._repository.private_dir / _TRANSFERRING
        note.touch()
        self._repository.git(*arguments, timeout=timeout)
        note.unlink()

    def _merged(self, ours: str, theirs: str) -> str:
        """A merge commit, made without touching the work tree.

        Two crawls cannot be merged line by line. If both sides crawled, the later crawl becomes current, whole, and
        the other stays in the history.
        """
        repository = self._repository
        base = repository.ask("merge-base", ours, theirs)
        if not base:
            raise CannotRun(f"{self._name} holds an unrelated history. Merge it yourself, or use an empty repository.")
        sides = [theirs, ours]
        if all(repository.git("diff-tree", "-r", base, tip, "--", RECORD) for tip in sides):
            earlier, later = sorted(sides, key=lambda tip: CrawlRecord.load(partial(repository.read, tip)).time)
            sides = [later, self._with_crawl_of(later, earlier)]
        tree = repository.ask("merge-tree", "--write-tree", *sides)
        if not tree:
            raise CannotRun(f"Your own files conflict with those on {self._name}. Run `git pull` and resolve them.")
        message = f"Merge {self._name}"
        return repository.git("commit-tree", "--no-gpg-sign", "-p", ours, "-p", theirs, "-m", message, tree.split()[0])

    def _with_crawl_of(self, source: str, tip: str) -> str:
        repository = self._repository
        index = repository.private_dir / "index-merge"
        environment = {"GIT_INDEX_FILE": str(index)}
        crawled = ("evidence", "reports", "method", ":(exclude)evidence/_share")
        try:
            repository.git("read-tree", tip, env=environment)
            repository.git("restore", f"--source={source}", "--staged", "--", *crawled, env=environment)
            tree = repository.git("write-tree", env=environment)
        finally:
            index.unlink(missing_ok=True)
        return repository.git("commit-tree", "--no-gpg-sign", "-p", tip, "-m", "Take the later crawl", tree)


def _fast_forward(repository: Repository, target: str, *, resuming: bool = False) -> None:
    """Move the branch and the work tree to the target, unless that would overwrite uncommitted work.

    A killed `git merge` would leave its lock and half of the files behind. Here the target is noted first, and every
    step can be repeated, so the next run finishes the move. The caller holds the board's lock.
    """
    name = finalize_commit.branch(repository)
    head = repository.commit_id("HEAD")
    start = head or repository.git("hash-object", "-t", "tree", os.devnull)
    note = repository.private_dir / _MOVING_TO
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


def _finish_move(repository: Repository) -> None:
    """Finish the move that a dead run began, unless the user has gone on from there."""
    note = repository.private_dir / _MOVING_TO
    if not note.exists():
        return
    finalize_commit.clear_branch_locks(repository)
    target = repository.commit_id(note.read_text(encoding="ascii"))
    head = repository.commit_id("HEAD")
    if target and (not head or repository.is_ancestor(head, target)):
        with contextlib.suppress(CannotRun):  # the next pull says what is in the way
            _fast_forward(repository, target, resuming=True)
    note.unlink(missing_ok=True)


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
