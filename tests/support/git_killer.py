"""A `git` on PATH that kills the whole run when a given command is next used, and leaves what a kill there would."""

import os
import shutil

SCRIPT = """#!/bin/sh
case " $* " in *" {command} "*)
  {before}
  kill -KILL 0;;
esac
exec {git} "$@"
"""


def killing_at(folder, command, before=""):
    """The environment for a process in a group of its own. `before` is shell, in which `$GIT` is the real git."""
    git = shutil.which("git")
    folder.mkdir(exist_ok=True)
    (folder / "git").write_text(SCRIPT.format(command=command, before=f"GIT={git}; {before}", git=git))
    (folder / "git").chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
