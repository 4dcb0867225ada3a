"""JSON from strangers: its value or the place of its error, and the place of any value in it."""

import json
import re
from collections.abc import Iterator

from proofboard.evidence.readers.text import ParseError
from proofboard.evidence.records.formats import Json

# Python's own limit depends on how deep the caller's stack is, and a verdict must not.
MAX_DEPTH = 64
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|[\[\]{}]', re.S)
_GAP = re.compile(r"[\s,:]*+")
_DECODER = json.JSONDecoder(strict=False)

Path = tuple[str | int, ...]


def read_json(text: str) -> object:
    """The value, or a ParseError. A raw line break inside a string is let through, as search engines do."""
    position = _too_deep(text)
    if position is not None:
        return ParseError.at(text, position, f"nested more than {MAX_DEPTH} levels deep")
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        return ParseError.at(text, error.pos, f"not JSON ({error.msg})")
    except ValueError:
        return ParseError.at(text, 0, "holds a number with thousands of digits")


def parse_error_at(text: str, path: Path, problem: str) -> ParseError:
    """An error of the value at a path in valid JSON. That of a missing member is placed at its parent."""
    position = _past_gap(text, 0)
    for step in path:
        position = dict(_children(text, position)).get(step, position)
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in path).lstrip(".")
    return ParseError.at(text, position, f"{name or 'the file'} {problem}")


def mapping(value: object) -> Json:
    """A value if it is a JSON object, and else an empty one."""
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[object]:
    """A value if it is a JSON array, and else an empty one."""
    return value if isinstance(value, list) else []


def _too_deep(text: str) -> int | None:
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return None
    depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        if depth > MAX_DEPTH:
            return token.start()
    return None


def _children(text: str, position: int) -> Iterator[tuple[str | int, int]]:
    """The key or index, and the position, of each value in the object or array that starts here."""
    opening = text[position]
    if opening not in "[{":
        return
    index = 0
    position = _past_gap(text, position + 1)
    while text[position] not in "]}":
        step: str | int = index
        if opening == "{":
            step, position = _DECODER.raw_decode(text, position)
            position = _past_gap(text, position)
        yield step, position
        position = _past_gap(text, _DECODER.raw_decode(text, position)[1])
        index += 1


def _past_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
