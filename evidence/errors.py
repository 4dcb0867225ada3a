"""The errors that reach a user. Each message names the cause and the mend."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_MENDS = {
    errno.ENOSPC: "Free some disk space",
    errno.EDQUOT: "Free some disk space",
    errno.EROFS: "Make the board writable",
    errno.EACCES: "Make the board writable",
    errno.EPERM: "Make the board writable",
}


class ProofboardError(Exception):
    """The base of every error that Proofboard raises on purpose."""

    exit_code = 3


class CorruptEvidence(ProofboardError):
    """A stored file is missing, unreadable, or does not match its hash."""

    exit_code = 1


class BadInput(ProofboardError):
    """The config, an argument or a file that the user gave is wrong."""

    exit_code = 2


class CannotRun(ProofboardError):
    """The input is sound, but the work cannot be done now: the network is down, or the board is busy."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The mend for an unknown name: the nearest known one, else the choices."""
    choices = sorted(known)
    if nearest := get_close_matches(name.lower(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    if not choices:
        return "There are none to choose from."
    return f"Use one of: {', '.join(choices[:20])}{', ...' if len(choices) > 20 else '.'}"


@contextmanager
def disk_faults() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as fault:
        place = f" ({fault.filename})" if fault.filename else ""
        mend = _MENDS.get(fault.errno or 0, "Mend that")
        raise CannotRun(f"{fault.strerror or fault}{place}. {mend}, then run again: no commit was lost.") from fault
