"""How stored files are spelled: versioned JSON, SHA256SUMS lists and times."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, TypeVar

from proofboard.evidence.records.errors import BadInput, CorruptEvidence

FORMAT = 3
SUMS = "SHA256SUMS"
STORED_FOLDERS = ("evidence", "reports", "method")
# Under evidence/ and no brand, whose id cannot start with an underscore. Crawls carry these folders along.
BESIDE_BRANDS = "evidence/_"
# Without this, a clone with core.autocrlf or a filter would hold other bytes than the ones hashed.
ATTRIBUTES = b"* -text -ident -filter -working-tree-encoding\n"

Json = dict[str, Any]
Read = Callable[[str], bytes]
"""Gives the bytes at a path relative to the board, or raises CorruptEvidence."""

T = TypeVar("T")
_SUM = re.compile(r"([0-9a-f]{64})  (\S.*)")


def sha256(data: bytes) -> str:
    """The hash of some bytes, in hex."""
    return hashlib.sha256(data).hexdigest()


def digest(value: object) -> str:
    """A hash of JSON data that ignores the order of keys."""
    return sha256(json.dumps(value, sort_keys=True).encode())


def dump(document: Mapping[str, object], indent: int | None = 1) -> bytes:
    """Stored JSON. It is ASCII, so that any text from a site survives, lone surrogates included."""
    return (json.dumps({"format": FORMAT, **document}, indent=indent) + "\n").encode()


def load(data: bytes, path: str, parse: Callable[[Json], T]) -> T:
    """Read a stored JSON file with `parse`, turning any fault in its shape into a clear error."""
    try:
        document = json.loads(data)
        if document["format"] > FORMAT:
            raise BadInput(
                f"{path} has format {document['format']}, and this Proofboard reads up to format {FORMAT}. "
                "Upgrade Proofboard to open this board."
            )
        return parse(document)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        raise CorruptEvidence(
            f"{path} is not as Proofboard wrote it ({type(error).__name__}: {error}). Restore it from git."
        ) from error


def dump_sums(hashes: Mapping[str, str]) -> bytes:
    """A SHA256SUMS file from the hash of each path."""
    return "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)).encode()


def load_sums(data: bytes, path: str) -> dict[str, str]:
    """The hash of each path in a SHA256SUMS file, which must be exactly as `dump_sums` writes it."""
    matches = [_SUM.fullmatch(line) for line in data.decode(errors="replace").split("\n")[:-1]]
    hashes = {match[2]: match[1] for match in matches if match}
    if dump_sums(hashes) != data:
        raise CorruptEvidence(f"{path} is not a list of hashes as Proofboard writes it. Restore it from git.")
    return hashes


def stamp(moment: datetime) -> str:
    """A time as it is stored: in UTC, to the second."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
