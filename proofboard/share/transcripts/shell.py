"""Finding installs and downloads in a shell command from a transcript. Nothing here runs a command."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from proofboard.reports.share.records import Install
from proofboard.share.capture.installs import parse_install

_MAX_LINE = 20_000
_SHELL = re.compile(r"(.*/)?(ba|da|k|z)?sh -[a-z]*c")
_HEREDOC = re.compile(r"(?<!<)<<-? ?['\"]?(\w+)")
_REDIRECTION = re.compile(r"(?<!\S)(?:\d?>>?|&>)(?:&\d| *[^\s;&|)'\"]+)")
_OPERATORS = "();|&\n"
_TAKES_URL = {"-e", "--referer", "-x", "--proxy", "-d", "--data"}
_INSTALLED = re.compile(
    r"^(?:Successfully installed|Requirement already satisfied|(?:Installed|added) \d+ package|Done in \d)", re.M
)
_INSTALL_FAILED = re.compile(r"^\s*(?:ERROR|error|npm (?:error|ERR!)|ERR_PNPM|×)", re.M)


@dataclass(frozen=True)
class Command:
    """One simple command of a line."""

    words: list[str]
    exit_code: int | None
    """None where the line's exit code does not tell this command's."""


def split(line: str, exit_code: int | None) -> list[Command]:
    """A line's simple commands. Those after `||` are left out, since they may not have run."""
    with suppress(ValueError):
        words = shlex.split(line[: 10 * _MAX_LINE])
        if len(words) == 3 and _SHELL.fullmatch(" ".join(words[:2])):
            line = words[2]
    parts = _simple_commands(_without_heredocs(line)[:_MAX_LINE].strip())
    operators = [operator for _, operator in parts]
    commands = []
    last_break = max((place for place, operator in enumerate(operators[:-1]) if operator != "&&"), default=-1)
    for place, (words, operator) in enumerate(parts):
        # Success passes back along `&&`. A failure could be that of any command in the chain.
        known = place > last_break and operator != "&" and (exit_code == 0 or len(parts) == 1)
        if not place or operators[place - 1] != "||":
            commands.append(Command(words, exit_code if known else None))
    return commands


def installs(commands: list[Command], output: str) -> list[Install]:
    """The installs among the commands. With no exit code, a lone one counts as done if its output says so."""
    found = list(filter(None, (parse_install(one.words, one.exit_code) for one in commands)))
    if len(found) == 1 and found[0].exit_code is None and _INSTALLED.search(output):
        return found if _INSTALL_FAILED.search(output) else [replace(found[0], exit_code=0)]
    return found


def downloads(commands: list[Command]) -> Iterator[tuple[str, bool | None]]:
    """The URLs given to curl or wget. Exit code 0 does not show that a page came: curl gives it for a 404 too."""
    for command in commands:
        if command.words[0].rpartition("/")[2] in ("curl", "wget"):
            for before, word in pairwise(command.words):
                if word.startswith(("http://", "https://")) and before not in _TAKES_URL and "$" not in word:
                    yield word, False if command.exit_code else None


def _without_heredocs(script: str) -> str:
    kept = []
    end = None
    for line in script.replace("\\\n", " ").splitlines():
        if end:
            end = None if line.strip() == end else end
        elif not line.lstrip().startswith("#"):
            kept.append(line)
            if heredoc := _HEREDOC.search(line):
                end = heredoc[1]
    return "\n".join(kept)


def _simple_commands(line: str) -> list[tuple[list[str], str]]:
    """Each command's words, with the operator that follows it."""
    lexer = shlex.shlex(_REDIRECTION.sub("", line), posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""
    parts: list[tuple[list[str], str]] = []
    words: list[str] = []
    try:
        for token in lexer:
            if not token or token.strip(_OPERATORS):
                words.append(token)
            elif words:
                parts.append((words, token.strip("()\n")))
                words = []
    except ValueError:  # a quote is not closed, so the rest is unknown
        return [*parts, ([""], "")]
    return [*parts, (words, "")] if words else parts
