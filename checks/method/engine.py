"""The scoring engine as a set of files: its source and exact pins, which every commit carries."""

from functools import cache
from importlib import import_module, metadata
from pathlib import Path

# Every Python file in these packages belongs to the engine, and no other does. A change to one bridges every board.
PACKAGES = (
    "proofboard.evidence.records",
    "proofboard.evidence.readers",
    "proofboard.evidence.answers",
    "proofboard.checks.core",
    "proofboard.checks.inputs",
    "proofboard.checks.library",
    "proofboard.checks.scoring",
    "proofboard.checks.replay",
)
PINNED = (
    "frostwork", "idna", "lxml", "markdown-it-py", "mdurl", "packageurl-python", "protego", "publicsuffixlist",
    "turbohtml", "w3lib",
)  # fmt: skip
REQUIREMENTS = "requirements.txt"
ENTRY_POINT = "proofboard.checks.replay"


@cache
def engine_files() -> dict[str, bytes]:
    """The engine's files by path. The packages above its own are stored empty."""
    files = {"proofboard/__init__.py": b""}
    for package in PACKAGES:
        parent, _, name = package.rpartition(".")
        folder = parent.replace(".", "/")
        root = Path(import_module(parent).__path__[0])
        files[f"{folder}/__init__.py"] = b""
        for path in sorted((root / name).rglob("*.py")):
            files[f"{folder}/{path.relative_to(root).as_posix()}"] = path.read_bytes().replace(b"\r\n", b"\n")
    files[REQUIREMENTS] = "".join(f"{name}=={metadata.version(name)}\n" for name in PINNED).encode()
    return files
