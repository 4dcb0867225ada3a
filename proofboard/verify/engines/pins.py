"""The packages that an engine pins, in a folder of their own. Only wheels are taken, since a build would run code."""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
from importlib import metadata, resources
from pathlib import Path

from proofboard.checks.method.engine import REQUIREMENTS
from proofboard.checks.method.files import ENGINE
from proofboard.evidence.records.errors import CannotRun, CorruptEvidence

log = logging.getLogger("proofboard")
# A version as PEP 440 normalizes it. Anything looser, such as `a==1.zip`, pip may take for a file.
_PIN = re.compile(r"[A-Za-z0-9][\w.-]*==(\d+!)?\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?", re.ASCII)


def shipped_hashes() -> dict[str, list[str]]:
    """The SHA-256 of every wheel of each pin that a release has had."""
    hashes: dict[str, list[str]] = json.loads((resources.files("proofboard.verify") / "data/pins.json").read_bytes())
    return hashes


def install(requirements: bytes, python: str, folder: Path) -> Path:
    """Install an engine's pins under `folder`, and give their folder. A release's must have a hash that we ship."""
    pins = requirements.decode(errors="replace").split()
    for pin in pins:
        if not _PIN.fullmatch(pin):
            raise CorruptEvidence(f"{ENGINE}/{REQUIREMENTS} may hold only exact pins, and it holds {pin!r}.")
    packages = folder / "packages"
    packages.mkdir()
    missing = [pin for pin in pins if python != sys.executable or not _copy_installed(pin, packages)]
    if missing:
        log.warning("The commit's engine needs %s, which pip will now download.", ", ".join(missing))
        run([python, "-I", "-m", "venv", "pip"], folder, "A temporary environment for pip could not be made")
        hashes = shipped_hashes()
        for pin in missing:
            _download(pin, hashes.get(pin, []), packages)
    return packages


def _download(pin: str, hashes: list[str], packages: Path) -> None:
    folder = packages.parent
    (folder / "pin.txt").write_text(" ".join([pin, *(f"--hash=sha256:{hash}" for hash in hashes)]), encoding="ascii")
    python = folder / "pip" / ("Scripts" if os.name == "nt" else "bin") / "python"
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--no-compile", "--target", str(packages)]
    failure = f"{pin} could not be installed from a package index"
    if hashes:
        failure += ", with a hash that we know"
    run([str(python), "-I", "-m", "pip", "install", *options, "--requirement", "pin.txt"], folder, failure)


def _copy_installed(pin: str, packages: Path) -> bool:
    """A pin that is installed here already needs no download."""
    name, _, version = pin.partition("==")
    try:
        distribution = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return False
    if distribution.version != version or not distribution.files:
        return False
    for file in distribution.files:
        if ".." not in file.parts and file.suffix != ".pyc":
            (packages / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(str(file.locate()), packages / file)
    return True


def run(command: list[str], folder: Path, failure: str) -> None:
    """Run a command. If it fails, raise CannotRun with `failure` and the last line that it said."""
    done = subprocess.run(command, capture_output=True, cwd=folder, check=False)
    if done.returncode:
        raise CannotRun(f"{failure}: {last_line(done.stderr)}")


def last_line(output: bytes) -> str:
    """The last line of what a program printed."""
    return "".join(output.decode(errors="replace").strip().splitlines()[-1:])
