"""Starting Python processes that cannot import a board's files.

Python puts the current folder on the import path of `python -m` and `python -c`, and a cloned board may hold a
`signal.py`. Every Python process that Proofboard starts for itself is started from here.
"""

import multiprocessing
import multiprocessing.util
import os
import sys
from multiprocessing.context import SpawnContext
from pathlib import Path

_INSTALLED_IN = Path(__file__).parent.parent


def python_command(module: str, *arguments: str) -> list[str]:
    """The command line for `python -m module`. Run it with `python_environment()`, in any folder."""
    flags = ["-P", "-s"] if sys.flags.no_user_site else ["-P"]
    return [sys.executable, *flags, "-m", module, *arguments]


def python_environment() -> dict[str, str]:
    """This process's environment, with nothing on PYTHONPATH that means the current folder."""
    folders = [] if sys.flags.ignore_environment else _absolute_pythonpath()
    if Path.cwd() == _INSTALLED_IN:  # run from a checkout, which -P would hide
        folders.append(str(_INSTALLED_IN))
    return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}


def spawn_context() -> SpawnContext:
    """The context for a process pool. Once this is called, any library's spawned workers are safe too."""
    # PYTHONSAFEPATH would not do: pipx starts us with -E, workers inherit that flag, and they then ignore it.
    # multiprocessing has no public way to add a flag.
    flags = vars(multiprocessing.util)["_args_from_interpreter_flags"]()
    if not {"-P", "-I"} & set(flags):
        vars(multiprocessing.util)["_args_from_interpreter_flags"] = lambda: [*flags, "-P"]
    if "PYTHONPATH" in os.environ:
        os.environ["PYTHONPATH"] = os.pathsep.join(_absolute_pythonpath())
    if Path.cwd() != _INSTALLED_IN:  # a worker is handed this path as it is
        sys.path[:] = [entry for entry in sys.path if Path(entry).absolute() != Path.cwd()]
    return multiprocessing.get_context("spawn")


def _absolute_pythonpath() -> list[str]:
    return [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if Path(entry).is_absolute()]
