"""The scoring engine as a set of files: its source and exact pins, which every commit carries."""

from functools import cache
from importlib import metadata
from pathlib import Path

from proofboard import checks, evidence

PINNED = ("idna", "lxml", "packageurl-python", "protego", "publicsuffixlist")
REQUIREMENTS = "requirements.txt"
ENTRY_POINT = "proofboard.checks.replay"
# Scoring a commit needs neither git nor YAML: the rubrics are stored resolved.
_LEFT_OUT = ("evidence/store/", "evidence/user_files.py", "checks/rubric_files.py")


@cache
def engine_files() -> dict[str, bytes]:
    files = {"proofboard/__init__.py": b""}
    for name, package in (("checks", checks), ("evidence", evidence)):
        root = Path(package.__file__ or "").parent
        for path in sorted(root.rglob("*.py")):
            relative = f"{name}/{path.relative_to(root).as_posix()}"
            if not relative.startswith(_LEFT_OUT):
                files[f"proofboard/{relative}"] = path.read_bytes().replace(b"\r\n", b"\n")
    files[REQUIREMENTS] = "".join(f"{name}=={metadata.version(name)}\n" for name in PINNED).encode()
    return files
