"""Wording for errors: a suggestion for an unknown name, and advice when the disk or memory runs out."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from proofboard.evidence.records.errors import CannotRun

_ADVICE = {
    errno.ENOSPC: "Free some disk space",
    errno.EDQUOT: "Free some disk space",
    errno.EMFILE: "Raise the limit on open files (ulimit -n)",
    errno.ENOMEM: "Free some memory",
    errno.EROFS: "Make the board writable",
    errno.EACCES: "Make the board writable",
    errno.EPERM: "Make the board writable",
}


def suggest(name: str, known: Iterable[str]) -> str:
    """The advice for an unknown name: the nearest known one, else the choices."""
    choices = sorted(known)
    if nearest := get_close_matches(name.lower(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    if not choices:
        return "There are none to choose from."
    ending = ", ..." if len(choices) > 20 else "."
    return f"Use one of: {', '.join(choices[:20])}{ending}"


@contextmanager
def disk_errors() -> Iterator[None]:
    """Turns a failing disk, or a machine out of memory or threads, into an error that says what to do."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        advice = _ADVICE.get(error.errno or 0, "Fix that")
        raise CannotRun(f"{error.strerror or error}{place}. {advice}, then run again: no commit was lost.") from error
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "can't start new thread" not in str(error):
            raise
        raise CannotRun(
            "This machine has run out of memory or threads. Free some memory, or raise the limits that `ulimit -v` and "
            "`ulimit -u` show, then run again: no commit was lost."
        ) from error
