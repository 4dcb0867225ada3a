"""Running a command in its own process group, and ending the whole group afterwards."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import IO

from proofboard.evidence.records.errors import CannotRun

MAX_OUTPUT = 64 * 2**20
_KEPT = 2 * 2**20
_GRACE = 0.5
# It kills the agent's group when its stdin closes, so even a SIGKILL of Proofboard leaves no agent running up a bill.
_WATCHDOG = ("/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0" 2>/dev/null')


@dataclass(frozen=True)
class ProcessResult:
    """How a command ended, and the end of what it printed."""

    exit_code: int | None
    """None if it did not end by itself."""
    out: str
    err: str
    timed_out: bool = False


def can_run_agents() -> bool:
    """Whether this system has the process groups and the /bin/sh that a run needs."""
    return sys.platform != "win32"


def require_posix() -> None:
    """Raise CannotRun on a system where agents could be neither recorded nor stopped."""
    if not can_run_agents():
        raise CannotRun(
            "`share run` does not work on Windows: it needs process groups and /bin/sh to record and stop an agent. "
            "Run it under WSL, or run the agent yourself and use `proofboard share import FILE --preset NAME`."
        )


def run_command(
    command: Sequence[str], stdin: str, folder: Path, environment: Mapping[str, str], limit: float, stop: Event
) -> ProcessResult:
    """Run a command until it exits, passes `limit` seconds, prints too much, or `stop` is set."""
    # Files and not pipes: a child that is left behind would hold a pipe open.
    with TemporaryFile() as given, TemporaryFile() as out, TemporaryFile() as err:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=out, stderr=err, cwd=folder, env=environment, start_new_session=True
            )
        except (OSError, ValueError) as error:
            return ProcessResult(None, "", f"It could not be started: {error}")
        deadline = time.monotonic() + limit
        flooded = False
        try:
            with subprocess.Popen([*_WATCHDOG, str(process.pid)], stdin=subprocess.PIPE, start_new_session=True):
                while process.poll() is None and time.monotonic() < deadline and not flooded and not stop.wait(0.01):
                    flooded = _size(out) + _size(err) > MAX_OUTPUT
                code = process.poll()
                if code is None:
                    _signal_group(process, signal.SIGTERM)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_GRACE)
        finally:
            _signal_group(process, signal.SIGKILL)
            process.wait()
        if flooded:
            return ProcessResult(None, "", f"It printed more than {MAX_OUTPUT // 2**20} MiB.")
        return ProcessResult(code, tail(out, MAX_OUTPUT), tail(err), timed_out=code is None)


def tail(file: IO[bytes], size: int = _KEPT) -> str:
    """The last `size` bytes of a file, as text."""
    file.seek(max(0, _size(file) - size))
    return file.read(size).decode(errors="replace")


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _signal_group(process: "subprocess.Popen[bytes]", number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
