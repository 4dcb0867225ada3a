"""Running the engine that a commit holds, with its pins. This runs the code under method/engine/, and no other.

Python starts isolated and in an empty folder, so nothing else in the board can be imported. It also starts without
`site`, so a pinned package runs only if the engine imports it.
"""

import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from proofboard.checks.method.engine import ENTRY_POINT, REQUIREMENTS
from proofboard.checks.method.files import ENGINE
from proofboard.evidence.programs import find_program
from proofboard.evidence.records import formats
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.errors import CannotRun, CorruptEvidence
from proofboard.evidence.records.manifest import brand_folder
from proofboard.evidence.store.objects import FOLDER_MODE
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.engines import pins
from proofboard.verify.engines.installed import Reports
from proofboard.verify.engines.releases import engine_hashes

log = logging.getLogger("proofboard")
_PLAIN_NAME = re.compile(r"[\w.-]*[\w-]", re.ASCII)
_HOST = Path(__file__).with_name("host.py")
_OUR_PYTHON = "{}.{}".format(*sys.version_info)
# The engine needs none of the reader's tokens.
_KEPT_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")


class RecordedEngine:
    """Each commit's own engine. One process serves consecutive commits that have the same method."""

    def __init__(self, *, under_its_python: bool) -> None:
        self._under_its_python = under_its_python
        self._resources = ExitStack()
        self._host: _Host | None = None

    def score(self, snapshot: Snapshot, records: Mapping[str, bytes]) -> Iterator[Reports]:
        for brand, record in records.items():
            method = snapshot.repository.folder_id(snapshot.commit, "method")
            if not self._host or self._host.method != method:
                self.close()
                self._host = _Host(snapshot, method, self._resources, self._under_its_python)
            yield self._host.score(snapshot, brand, record)

    def close(self) -> None:
        self._host = None
        self._resources.close()


class _Host:
    """A running engine, and the temporary folder in which it finds a commit's files."""

    def __init__(self, snapshot: Snapshot, method: str | None, resources: ExitStack, under_its_python: bool) -> None:
        self.method = method
        temporary = tempfile.TemporaryDirectory(prefix="proofboard-engine-", ignore_cleanup_errors=True)
        folder = Path(resources.enter_context(temporary))
        self._board = folder / "board"
        self._log = folder / "errors.txt"
        python = _interpreter(snapshot.method.python, folder) if under_its_python else sys.executable
        _extract(snapshot, "method", self._board)
        _extract_engine(snapshot, folder / "engine")
        packages = pins.install(snapshot.read(f"{ENGINE}/{REQUIREMENTS}"), python, folder)
        paths = map(str, (self._board, folder / "engine", packages))
        self._process = resources.enter_context(
            subprocess.Popen(
                [python, "-I", "-S", "-B", str(_HOST), ENTRY_POINT, *paths],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=resources.enter_context(self._log.open("wb")),
                cwd=folder,
                env={key: value for key, value in os.environ.items() if key in _KEPT_VARIABLES},
            )
        )
        resources.callback(self._process.kill)

    def score(self, snapshot: Snapshot, brand: str, record: bytes) -> Reports:
        for name in ("evidence", "reports"):
            shutil.rmtree(self._board / name, ignore_errors=True)
        _extract(snapshot, brand_folder(brand), self._board)
        (self._board / RECORD).write_bytes(record)
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):  # it has ended, and its log says why
            self._process.stdin.write(b"\n")
        if not self._process.stdout.readline():
            raise CannotRun(f"The recorded engine failed: {pins.last_line(self._log.read_bytes())}")
        files = (self._board / "reports").rglob("*.json")
        return {path.relative_to(self._board).as_posix(): path.read_bytes() for path in files}


def _extract(snapshot: Snapshot, folder: str, board: Path) -> None:
    """Write one folder of a commit under `board`, as plain files."""
    (board / folder).mkdir(parents=True, exist_ok=True)
    for name, child in snapshot.repository.children(snapshot.commit, folder).items():
        path = f"{folder}/{name}"
        if not _PLAIN_NAME.fullmatch(name):
            raise CorruptEvidence(f"The commit holds a file name that Proofboard never writes: {path!r}.")
        if child.mode == FOLDER_MODE:
            _extract(snapshot, path, board)
        else:
            (board / path).write_bytes(snapshot.read(path))


def _extract_engine(snapshot: Snapshot, folder: Path) -> None:
    """Write only the files that the engine's hash covers, so that nothing else can be imported."""
    for name, hash in engine_hashes(snapshot).items():
        data = snapshot.read(f"{ENGINE}/{name}")
        if not all(map(_PLAIN_NAME.fullmatch, name.split("/"))) or formats.sha256(data) != hash:
            raise CorruptEvidence(f"{ENGINE}/{name} is not a file that Proofboard wrote.")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _interpreter(recorded: str, folder: Path) -> str:
    wanted = re.match(r"3\.\d\d?(?!\d)", recorded, re.ASCII)
    if not wanted or wanted[0] == _OUR_PYTHON:
        return sys.executable
    if found := find_program(f"python{wanted[0]}"):
        with suppress(CannotRun):
            pins.run([found, "-I", "-c", ""], folder, "It is only a stub")
            return found
    log.warning("The commit was scored with Python %s, which is not on PATH. Using %s.", wanted[0], _OUR_PYTHON)
    return sys.executable
