"""Finding a program without looking in the current folder, which may be a stranger's board."""

import os
import sys
from pathlib import Path


def find_program(name: str) -> str | None:
    """The path of a program in one of PATH's absolute folders.

    `shutil.which` tries the current folder first on Windows, and obeys a `.` on PATH everywhere.
    """
    file_name = f"{name}.exe" if sys.platform == "win32" else name
    for folder in map(Path, os.get_exec_path()):
        path = folder / file_name
        if folder.is_absolute() and os.access(path, os.X_OK) and path.is_file():
            return str(path)
    return None
