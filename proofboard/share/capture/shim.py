"""Wraps an installer in an agent's run, and logs each install command with its exit code.

A copy of this file runs under whatever Python the agent starts, so it imports nothing of Proofboard's. As a script
it is the `pip` or `npm` on PATH. As `sitecustomize` it catches `python -m pip`, and the pip of a new virtual
environment, neither of which PATH leads to.
"""

from __future__ import annotations

import os
import sys

LOG = "PROOFBOARD_INSTALL_LOG"
PROXY = "PROOFBOARD_INSTALL_PROXY"
PROXY_VARIABLES = (
    *("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"),
    *("PIP_PROXY", "npm_config_proxy", "npm_config_https_proxy", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"),
)
VERBS = frozenset({"install", "i", "add", "ci", "sync"})
_HERE = os.path.dirname(__file__)  # noqa: PTH120  (pathlib would slow the start of each Python of the agent's)


def _logged(command: list[str], real: list[str], environment: dict[str, str]) -> int:
    import json
    import subprocess

    log = os.open(environment.pop(LOG), os.O_WRONLY | os.O_APPEND)  # what the installer itself starts is not logged
    environment.update(dict.fromkeys(PROXY_VARIABLES, environment[PROXY]))
    entry = {"id": os.urandom(8).hex(), "command": command, "listed": _listed(command), "exit_code": None}
    os.write(log, f"{json.dumps(entry)}\n".encode())
    code = subprocess.call(real, env=environment, close_fds=False)
    os.write(log, f"{json.dumps(dict(entry, exit_code=code))}\n".encode())
    return code if code >= 0 else 128 - code


def _listed(command: list[str]) -> list[str]:
    """What the command's requirements files or package.json ask for. They may be gone when the run ends."""
    import json
    from pathlib import Path

    try:
        if command[0] in ("npm", "pnpm", "yarn"):
            manifest = json.loads(Path("package.json").read_bytes())
            return [*manifest.get("dependencies", ()), *manifest.get("devDependencies", ())]
        flags = ("-r", "--requirement", "--requirements", "sync")
        names = [command[i + 1] for i, word in enumerate(command[:-1]) if word in flags]
        names += [word.partition("=")[2] for word in command if word.startswith("--requirement=")]
        files = [Path(name) for name in names if Path(name).is_file() and not name.startswith("/dev/")]
        return [line for file in files for line in file.read_text("utf-8-sig").splitlines()]
    except (OSError, ValueError, TypeError, AttributeError):
        return []


def _is_logged(command: list[str]) -> bool:
    bare_yarn = command[0] == "yarn" and all(word.startswith("-") for word in command[1:])
    return os.access(os.environ.get(LOG, ""), os.W_OK) and (bare_yarn or not VERBS.isdisjoint(command[1:]))


def _as_installer(command: list[str]) -> None:
    import shutil
    import signal

    # Version managers look along PATH for the real program too, and would come back here for ever.
    path = os.pathsep.join(folder for folder in os.get_exec_path() if folder != _HERE)
    environment = dict(os.environ, PATH=path)
    real = shutil.which(command[0], path=path)
    if not real:
        sys.exit(f"{command[0]}: command not found")
    if _is_logged(command):
        sys.exit(_logged(command, [real, *command[1:]], environment))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execve(real, [real, *command[1:]], environment)


def _as_sitecustomize() -> None:
    started = getattr(sys, "orig_argv", [])
    arguments = getattr(sys, "argv", [""])
    program = started[-len(arguments)] if len(started) > len(arguments) else ""
    command = ["pip", *arguments[1:]]
    if program.rpartition("/")[2].rstrip("0123456789.") in ("pip", "-mpip") and _is_logged(command):
        os._exit(_logged(command, [sys.executable, *started[1:]], dict(os.environ)))
    # This file hides any other sitecustomize, which must still run.
    sys.path[:] = [folder for folder in sys.path if folder != _HERE]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own


if __name__ == "__main__":
    _as_installer(sys.argv[1:])
elif __name__ == "sitecustomize":
    _as_sitecustomize()
