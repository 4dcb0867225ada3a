"""Which SHA256SUMS covers which file, for writing the lists and for checking them.

Each folder under evidence/ has its own list. evidence/SHA256SUMS covers the crawl's record and the brands' lists,
and reports/ and method/ have one list each.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal

from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.records.formats import SUMS
from proofboard.evidence.records.manifest import MANIFEST, Manifest

ATTRIBUTES_FILE = ".gitattributes"
DESKTOP_FILES = (".DS_Store", "._*", "Thumbs.db", "desktop.ini")
"""Patterns for the files that Finder and Explorer leave in any folder that someone looks at."""


@dataclass(frozen=True)
class Mismatch:
    """A stored file that is not as its list says."""

    path: str
    kind: Literal["changed", "missing", "extra", "unreadable"]
    detail: str = ""


def is_desktop_file(path: str) -> bool:
    """Whether Finder or Explorer made the file."""
    return any(fnmatchcase(path.rpartition("/")[2], pattern) for pattern in DESKTOP_FILES)


def with_checksums(
    folder: str, files: Iterable[tuple[str, bytes]], known: Mapping[str, str] | None = None
) -> Iterator[tuple[str, bytes]]:
    """Pass files through, then add the folder's list of their hashes and of the `known` ones."""
    hashes = dict(known or {})
    for path, data in files:
        hashes[path.removeprefix(f"{folder}/")] = formats.sha256(data)
        yield path, data
    yield f"{folder}/{SUMS}", formats.dump_sums(hashes)


def attributes(folder: str) -> tuple[str, bytes]:
    """The path and bytes of the file that keeps git from altering a folder's files."""
    return f"{folder}/{ATTRIBUTES_FILE}", formats.ATTRIBUTES


def check_folder(
    folder: str, hashes: Mapping[str, str], read: formats.Read, skipped: Collection[str] = ()
) -> list[Mismatch]:
    """Compare a folder's list, and its manifest if it has one, with the hashes of the files that it covers.

    Names are relative to the folder. The `skipped` files exist, and are not compared.
    """
    path = f"{folder}/{SUMS}"
    if SUMS not in hashes:
        return [Mismatch(path, "missing")]
    try:
        listed = formats.load_sums(read(path), path)
    except CorruptEvidence:
        return [Mismatch(path, "unreadable")]
    problems = [Mismatch(f"{folder}/{name}", "extra") for name in hashes.keys() - listed.keys() - {SUMS}]
    expected = [(name, hash) for name, hash in listed.items() if name not in skipped]
    if MANIFEST in hashes and folder not in formats.STORED_FOLDERS:
        path = f"{folder}/{MANIFEST}"
        try:
            expected += [(f.body.path, f.body.sha256) for f in Manifest.parse(read(path), path).fetches if f.body]
        except CorruptEvidence as error:
            problems.append(Mismatch(path, "unreadable", str(error)))
    wrong = {name for name, hash in expected if hashes.get(name) != hash}
    return problems + [Mismatch(f"{folder}/{name}", "changed" if name in hashes else "missing") for name in wrong]
