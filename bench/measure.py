"""Running a command where it can reach no other machine, and measuring it."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from validity import offline

ROOT = Path(__file__).parent.parent
_INSTALLED = ROOT / "build/installed/bin/proofboard"
DEVELOPED = Path(sys.executable).with_name("proofboard")
PROOFBOARD = _INSTALLED if _INSTALLED.exists() else DEVELOPED
_GUARDED = {"PYTHONPATH": str(ROOT / "tests/support/child"), "NODE_OPTIONS": f"--require {ROOT}/bench/guard.cjs"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    """Of the process and the children that it waited for, git's included."""
    megabytes: float
    """The peak resident memory of all its processes together. Pages that they share count once for each."""
    out: str


def environment() -> dict[str, str]:
    """A network namespace with no way out needs no guard, and the guard costs time."""
    return os.environ | ({"PYTHONPATH": ""} if offline.is_inside() else _GUARDED)


def run(*command: object, check: bool = True) -> Cost:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        began = time.monotonic()
        ended = threading.Event()
        samples = []
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors, env=environment())
        threading.Thread(target=_sample_memory, args=(psutil.Process(process.pid), ended, samples)).start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            ended.set()
        seconds = time.monotonic() - began
        out.seek(0)
        errors.seek(0)
        if status and check:
            raise SystemExit(f"{command} failed:\n{errors.read().decode()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, max(samples, default=0) / 1e6, out.read().decode())


def _sample_memory(root: psutil.Process, ended: threading.Event, samples: list[int]) -> None:
    while not ended.wait(0.25):
        with contextlib.suppress(psutil.Error):
            samples.append(sum(process.memory_info().rss for process in (root, *root.children(recursive=True))))


def seconds_to_stop(*command: object, after: float) -> float:
    """From Ctrl-C to the end of the process."""
    process = subprocess.Popen(list(map(str, command)), env=environment(), preexec_fn=_hear_interrupts)
    time.sleep(after)
    began = time.monotonic()
    process.send_signal(signal.SIGINT)
    if process.wait() != 130:
        raise SystemExit(f"{command} was not interrupted.")
    return time.monotonic() - began


def _hear_interrupts() -> None:
    """A shell starts a background job with SIGINT ignored, and children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def median(*command: object, times: int = 5, check: bool = True) -> Cost:
    return sorted((run(*command, check=check) for _ in range(times)), key=lambda cost: cost.seconds)[times // 2]


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
