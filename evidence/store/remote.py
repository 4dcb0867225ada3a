"""Pulling from and pushing to the board's remote. It never forces, and never drops a commit of either side."""

from functools import partial

from proofboard.evidence.records.crawl import RECORD, CrawlRecord
from proofboard.evidence.records.errors import BadInput, CannotRun
from proofboard.evidence.store import fast_forward, finalize_commit
from proofboard.evidence.store.git_command import GitFailed
from proofboard.evidence.store.repository import Repository

_TRIES = 3
_SECONDS = 600
_PUSH_SECONDS = 1800
_TRANSFERRING = "transferring"


def recover(repository: Repository) -> None:
    """Clear up after a run that died while it fetched, merged or pushed. The caller holds the board's lock."""
    note = repository.private_dir / _TRANSFERRING
    if note.exists():
        for lock in (*repository.common_dir.glob("refs/remotes/**/*.lock"), repository.common_dir / "shallow.lock"):
            lock.unlink(missing_ok=True)
        note.unlink()
    fast_forward.recover(repository)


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
        fast_forward.fast_forward(repository, theirs)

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
