"""Finding a board, and holding it while writing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.store import finalize_commit, remote
from proofboard.evidence.store.lock import locked
from proofboard.evidence.store.repository import Repository
from proofboard.evidence.user_errors import disk_errors

# A clone never brings git settings, but a copy of a board's folder does. These are the ones that can start a program
# when we check files out or merge, and when we fetch or push.
_PROGRAMS_OF_A_CHECKOUT = re.compile(r"filter\..+\.(clean|smudge|process)|merge\..+\.driver")
PROGRAMS_OF_A_REMOTE = re.compile(
    r"core\.(sshcommand|gitproxy|askpass|alternaterefscommand)|credential\.(.+\.)?helper"
    r"|remote\..+\.(uploadpack|receivepack|vcs)|protocol\.(ext\.)?allow|gpg\.(.+\.)?(program|defaultkeycommand)"
)


def find_root(folder: Path | None) -> Path:
    """The folder given, or else the board that the current folder is in."""
    if folder:
        if not folder.is_dir():
            raise BadInput(f"{folder} is not a folder. Check the path, or make a board: proofboard init {folder}")
        return folder
    for candidate in (Path.cwd(), *Path.cwd().parents):
        if (candidate / "proofboard.yml").exists() or (candidate / ".git").exists():
            return candidate
    raise BadInput("This folder is not in a board. Name one with --board DIR, or make one: proofboard init DIR")


def open_repository(folder: Path | None, *, trust: bool = False) -> Repository:
    """Open a board's repository. With `trust`, the clone is trusted from now on."""
    repository = Repository(find_root(folder))
    if trust:
        with disk_errors():
            repository.trust()
    return repository


def require_trust(repository: Repository, code: str) -> None:
    """Stop before a board's own code would run in a clone that is not trusted. `code` says what that is."""
    if not repository.is_trusted:
        raise BadInput(
            f"This would run code from the board in {repository.root}, and this clone is not trusted: {code}. "
            "If the board is yours, or you have read that code, add --trust. It is remembered."
        )


def require_trust_for_git_settings(repository: Repository, programs: re.Pattern[str]) -> None:
    """Stop if the repository's own git settings name one of these programs, and the clone is not trusted."""
    if repository.is_trusted:
        return
    listed = repository.git("config", "--list", "--name-only", "--show-scope")
    rows = (row.partition("\t") for row in listed.splitlines())
    named = [name for scope, _, name in rows if scope in ("local", "worktree") and programs.fullmatch(name)]
    if named:
        require_trust(repository, f"{', '.join(named)} in its git settings")


@contextmanager
def writing(repository: Repository) -> Iterator[None]:
    """Hold the board's lock, with whatever a dead run left behind cleared up."""
    require_trust_for_git_settings(repository, _PROGRAMS_OF_A_CHECKOUT)
    with disk_errors(), locked(repository):
        finalize_commit.recover(repository)
        remote.recover(repository)
        yield
