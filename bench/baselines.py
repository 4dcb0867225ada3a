"""What the figures are compared with: another commit of Proofboard, and other tools. Each is installed once."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.measure import PROOFBOARD, ROOT
from validity import tools
from validity.cache import cached_folder

BASELINE = os.environ.get("BASELINE", "")
"""Any commit. With none, only this checkout is measured."""


def commands() -> dict[str, Path]:
    """The `proofboard` command of this checkout, and then the baseline's, each by the words that a figure ends with."""
    return {"": PROOFBOARD} | ({f", under {BASELINE}": _baseline()} if BASELINE else {})


def _baseline() -> Path:
    found = subprocess.run(["git", "rev-parse", "--verify", f"{BASELINE}^{{commit}}"], cwd=ROOT, capture_output=True)
    if found.returncode:
        raise SystemExit(f"BASELINE: this repository has no commit {BASELINE!r}.")
    commit = found.stdout.decode().strip()

    def install(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as source:
            archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
            subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
            tools.run(sys.executable, "-m", "venv", "--without-pip", folder)
            tools.run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", source)

    return cached_folder(f"tools/proofboard-{commit[:10]}", commit, install) / "bin/proofboard"


def geo_check() -> Path:
    return tools.python_bin("geo-check") / "geo-check"


def afdocs() -> tuple[Path, Path]:
    return tools.node(), tools.node_modules("afdocs") / ".bin/afdocs"
