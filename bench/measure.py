"""Running a command under the network guard, and measuring it."""

import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROOFBOARD = ROOT / "build/installed/bin/proofboard"
GEO_CHECK = ROOT / "build/peers/bin/geo-check"
VERCEL = ROOT / "build/npm/node_modules/.bin/agent-readability"
_GUARDED = {"PYTHONPATH": str(ROOT / "tests/support/child"), "NODE_OPTIONS": f"--require {ROOT}/bench/guard.cjs"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    """Of the process and the children that it waited for, git's included."""
    megabytes: float
    """The peak of the largest of them."""
    out: str


def run(*command: object) -> Cost:
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        began = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors, env=os.environ | _GUARDED)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.monotonic() - began
        out.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{command} failed:\n{errors.read().decode()}")
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read().decode())


def seconds_to_stop(*command: object, after: float) -> float:
    """From Ctrl-C to the end of the process."""
    process = subprocess.Popen(list(map(str, command)), env=os.environ | _GUARDED, preexec_fn=_hear_interrupts)
    time.sleep(after)
    began = time.monotonic()
    process.send_signal(signal.SIGINT)
    if process.wait() != 130:
        raise SystemExit(f"{command} was not interrupted.")
    return time.monotonic() - began


def _hear_interrupts() -> None:
    """A shell starts a background job with SIGINT ignored, and children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def median(*command: object, times: int = 5) -> Cost:
    return sorted((run(*command) for _ in range(times)), key=lambda cost: cost.seconds)[times // 2]
