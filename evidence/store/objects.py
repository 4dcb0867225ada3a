"""Reading git objects through one `git cat-file`, in SHA-1 and SHA-256 repositories alike."""

import subprocess
import threading
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.store.git_command import start_git

FOLDER_MODE = "040000"
SUBMODULE_MODE = "160000"
# Git finds a name by walking the whole folder. After this many look-ups, an index of our own is cheaper.
_LOOKUPS_BEFORE_INDEXING = 16
_INDEXED_NAMES = 500_000
_INDEXED_FOLDERS = 512


class Child(NamedTuple):
    """A file or folder in a git tree."""

    mode: str
    id: str


class StoredObject(NamedTuple):
    """What git says of an object. `data` is empty unless it was asked for."""

    id: str
    kind: str
    size: int
    data: bytes


class ObjectReader:
    """Reads commits, trees and blobs. Threads may share it."""

    def __init__(self, root: Path, env: Mapping[str, str]) -> None:
        self._root = root
        self._env = env
        self._process: Any = None
        self._lock = threading.RLock()
        self._lookups: dict[str, int] = {}
        self._indexes: OrderedDict[str, dict[str, Child]] = OrderedDict()
        self._indexed_names = 0

    def close(self) -> None:
        """End the git process. The next read starts another."""
        with self._lock:
            if process := self._process:
                self._process = None
                process.kill()
                with suppress(OSError, ValueError):
                    process.communicate()

    def identify(self, name: str, kind: str) -> str | None:
        """The id of the object that git knows by a name, if it is a `commit`, `tree` or `blob` as asked."""
        found = self._request("info", name)
        return found.id if found and found.kind == kind else None

    def size(self, name: str) -> int | None:
        """None if the repository lacks the object."""
        found = self._request("info", name)
        return found.size if found else None

    def read(self, name: str, kind: str) -> bytes | None:
        found = self._request("contents", name)
        return found.data if found and found.kind == kind else None

    def name_in(self, tree: str, name: str) -> str | None:
        """A name by which git finds a tree's child quickly. None if it is known to have no such child."""
        with self._lock:
            if len(self._lookups) > _INDEXED_NAMES:
                self._lookups.clear()
            self._lookups[tree] = self._lookups.get(tree, 0) + 1
            if tree not in self._indexes and self._lookups[tree] <= _LOOKUPS_BEFORE_INDEXING:
                return f"{tree}:{name}"
            child = self.children(tree).get(name)
            return child.id if child else None

    def children(self, tree: str) -> Mapping[str, Child]:
        """A tree's files and folders, by name."""
        with self._lock:
            if tree in self._indexes:
                self._indexes.move_to_end(tree)
                return self._indexes[tree]
            data = self.read(tree, "tree")
            if data is None:
                raise CorruptEvidence(f"The repository lacks the folder with id {tree[:10]}. Clone the board again.")
            listed = list(_parse_tree(data, len(tree) // 2))
            index = dict(listed)
            if len(index) < len(listed):
                raise CorruptEvidence(f"The folder with id {tree[:10]} lists a name twice, which git never writes.")
            while self._indexes and (self._indexed_names > _INDEXED_NAMES or len(self._indexes) > _INDEXED_FOLDERS):
                dropped, names = self._indexes.popitem(last=False)
                self._lookups.pop(dropped, None)
                self._indexed_names -= len(names)
            self._indexes[tree] = index
            self._indexed_names += len(index)
            return index

    def _request(self, command: str, name: str) -> StoredObject | None:
        if any(character in name for character in "\r\n\0"):
            return None
        with self._lock:
            if not self._process:
                self._process = start_git(self._root, ("cat-file", "--batch-command"), self._env, subprocess.PIPE)
            try:
                return self._exchange(command, name)
            except BaseException:
                self.close()  # the rest of this answer would be taken for the next
                raise

    def _exchange(self, command: str, name: str) -> StoredObject | None:
        process = self._process
        with suppress(OSError):  # if git has ended, its own words follow below
            process.stdin.write(f"{command} {name}\n".encode(errors="surrogateescape"))
            process.stdin.flush()
        header = process.stdout.readline().decode(errors="replace").split()
        if not header:
            said = " ".join(process.stderr.read().decode(errors="replace").split())
            raise CorruptEvidence(f"git could not read {name} ({said}). Clone the board again, in full.")
        if len(header) != 3 or not header[2].isdigit():
            return None
        data = process.stdout.read(int(header[2])) if command == "contents" else b""
        if command == "contents" and not process.stdout.read(1):
            raise CorruptEvidence(f"git stopped while reading {name}. Run `git fsck`, or clone the board again.")
        return StoredObject(header[0], header[1], int(header[2]), data)


def _parse_tree(data: bytes, id_size: int) -> Iterator[tuple[str, Child]]:
    start = 0
    while True:
        end = data.find(b"\0", start)
        if end <= 0:
            return
        mode, _, name = data[start:end].decode(errors="surrogateescape").partition(" ")
        start = end + 1 + id_size
        yield name, Child(mode.zfill(6), data[end + 1 : start].hex())
