"""Reading a JSON Lines file however it was saved: any usual encoding or line ending, gzip, indented, or as an array."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_files import decode, read_bytes

MAX_BYTES = 64 * 2**20
MAX_RECORD = 4 * 2**20
_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1a\x1e]+|(?:#|//|```)[^\n]*)*+")
# A line that is not JSON, or that begins like a stack trace's object. One with an event in it is not passed over.
_WARNING = re.compile(r'(?!\[?\s*\{\s*")(?![^\n]*"type" ?:)[^\n]+')
_HINT = "Write one JSON object a line, with its keys and text in straight double quotes."


def read_records(path: Path, *, is_transcript: bool = False) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object in a file, with the line on which it starts."""
    return parse_records(decode(_contents(path), path), str(path), is_transcript=is_transcript)


def parse_records(text: str, source: str, *, is_transcript: bool = False) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object in a text, with its line. A transcript may have an agent's warnings between its events."""
    text = re.sub(r"\r+\n|\r", "\n", text)
    limit = MAX_BYTES if is_transcript else MAX_RECORD
    place = 0
    line = 1
    in_array = False
    while True:
        gap = _BETWEEN.match(text, place)
        start = gap.end() if gap else place
        line += text.count("\n", place, start)
        if start == len(text):
            break
        warning = _WARNING.match(text, start) if is_transcript and not in_array else None
        if warning:
            place = warning.end()
            continue
        opens_array = place == 0 and text[start] == "["
        closes_array = in_array and text[start] == "]"
        if opens_array or closes_array:
            in_array = opens_array
            place = start + 1
            continue
        record, length = _record(text, start, f"{source}, line {line}", line, limit)
        yield line, record
        place = start + length
        line += text.count("\n", start, place)
    if in_array:
        raise BadInput(f"{source}, line {line}: the file ends inside a list, so it may be cut short. Save it again.")


def _record(text: str, start: int, where: str, line: int, limit: int) -> tuple[dict[str, Any], int]:
    if text[start] != "{":
        raise BadInput(f"{where}: this is not a JSON object. {_HINT}")
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_distinct)
    # It is parsed from a slice, so that one huge value is refused before it fills the memory.
    for size in (MAX_RECORD >> 8, MAX_RECORD >> 4, MAX_RECORD, limit):
        try:
            return decoder.raw_decode(text[start : start + size])
        except json.JSONDecodeError as error:
            problem = error
        except RecursionError as error:
            raise BadInput(f"{where}: it is nested too deeply. Keep only the documented keys.") from error
        except ValueError as error:
            raise BadInput(f"{where}: {str(error).partition(':')[0]}. Fix that value.") from error
    if start + limit < len(text) and (problem.pos > limit - 20 or problem.msg.startswith("Unterminated")):
        raise BadInput(
            f"{where}: a run is longer than {MAX_RECORD // 2**20} MiB, the limit. Keep only its final answer."
        )
    spot = f"column {problem.colno}"
    if problem.lineno > 1:
        spot = f"line {line + problem.lineno - 1}, {spot}"
    if re.search(r",\s*[}\]]", text[start + max(0, problem.pos - 8) : start + problem.pos + 2]):
        raise BadInput(f"{where}: not valid JSON: a comma has nothing after it, near {spot}. Remove it.")
    raise BadInput(f"{where}: not valid JSON: {problem.msg.removesuffix(' at')} at {spot}. {_HINT}")


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) is not value and found[key] != value:
            raise ValueError(f"the key {key[:40]!r} appears twice")
    return found


def _contents(path: Path) -> bytes:
    data = sys.stdin.buffer.read(MAX_BYTES + 1) if str(path) == "-" else read_bytes(path, MAX_BYTES)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise BadInput(f"{path} is a damaged gzip file. Save it again.") from error
    if len(data) > MAX_BYTES:
        raise BadInput(f"{path} holds more than {MAX_BYTES // 2**20} MiB, the limit for an import. Split it by market.")
    return data
