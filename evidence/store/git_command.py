"""Running git so that no repository's settings can start another program."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from proofboard.evidence.programs import find_program
from proofboard.evidence.records.errors import CannotRun

os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # or a missing git is a traceback on import
import git

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "log.showSignature=false",
    "advice.graftFileDeprecated=false",
    "core.longpaths=true",  # Windows otherwise stops at 260 characters
    # Git would map the whole of a pack into memory, and a large crawl's has gigabytes.
    "core.packedGitLimit=32m",
    "core.packedGitWindowSize=8m",
    "core.deltaBaseCacheLimit=32m",
)
_NAME = "Proofboard"
_EMAIL = "proofboard@proofboard.invalid"
IDENTITY = f"{_NAME} <{_EMAIL}>"
_ENVIRONMENT = {
    "GIT_AUTHOR_NAME": _NAME,
    "GIT_AUTHOR_EMAIL": _EMAIL,
    "GIT_COMMITTER_NAME": _NAME,
    "GIT_COMMITTER_EMAIL": _EMAIL,
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    # Replacements and grafts would let a commit's id stand for other files or parents.
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": os.devnull,
}
OFFLINE = {"GIT_ALLOW_PROTOCOL": "none"}
"""Stops git from fetching a missing object, which runs whatever command the repository's settings name."""


class GitFailed(CannotRun):
    """A git command failed. The message holds all that git said, line by line."""


def git_command(arguments: Sequence[str]) -> list[str]:
    """The whole command line."""
    program = find_program("git")
    if not program:
        raise CannotRun("git is not on PATH. Install git 2.38 or later.")
    return [program, *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]


def git_failure(arguments: Sequence[str], errors: bytes) -> GitFailed:
    """The error for a command, from what it printed on stderr."""
    said = [line.rstrip() for line in errors.decode(errors="replace").splitlines() if line.strip()]
    separator = "\n" if len(said) > 1 else " "
    return GitFailed(separator.join([f"git {arguments[0]} failed:", *said]))


def start_git(folder: Path, arguments: Sequence[str], env: Mapping[str, str], stdin: IO[bytes] | int | None) -> Any:
    """A running git, which is ended when the object is dropped. It has the attributes of a `subprocess.Popen`."""
    options: dict[str, Any] = {"env": {**_ENVIRONMENT, **env}, "istream": stdin, "as_process": True}
    try:
        return git.Git(folder).execute(git_command(arguments), **options)
    except git.GitCommandNotFound as error:
        raise CannotRun(f"git could not be started: {error.status}") from error


def run_git(
    folder: Path,
    arguments: Sequence[str],
    env: Mapping[str, str] = OFFLINE,
    istream: IO[bytes] | None = None,
    timeout: float | None = None,
) -> str:
    """What a git command printed, without the last line break."""
    process = start_git(folder, arguments, env, istream)
    try:
        # GitPython's own time limit is refused on Windows, and relies on GNU ps elsewhere.
        out, errors = process.communicate(timeout=timeout)
    except subprocess.TimeoutExpired as error:
        process.kill()
        raise GitFailed(f"git {arguments[0]} did not finish within {timeout:g} seconds.") from error
    if process.returncode:
        raise git_failure(arguments, errors)
    return str(out.decode(errors="surrogateescape").removesuffix("\n"))
