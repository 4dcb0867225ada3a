"""Reading the text and YAML files that people write, as their editors save them."""

import codecs
import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from bs4.dammit import UnicodeDammit
from pydantic import BaseModel, ConfigDict, ValidationError

from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest

MAX_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 20
MAX_VALUES = 3_000_000
_NULLS = ("", "~", "null", "Null", "NULL")
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Strict(BaseModel):
    """A section of a user's file: an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=BaseModel)


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """A file's bytes. Raises BadInput if it cannot be read, or is over the limit."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > limit:
        raise BadInput(f"{path} is larger than {limit // 2**20} MiB, the limit for this kind of file. Split it.")
    return data


def decode(data: bytes, name: object) -> str:
    """The text of the named file: UTF-8 or UTF-16, with or without a byte-order mark, else Windows-1252.

    The first that fits is taken. A statistical detector reads some short UTF-8 lists of names as Windows-1252.
    """
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # the library would print a warning
        return ""
    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise BadInput(f"{name} is not a text file, or is damaged UTF-16. Save it as UTF-8 text.")
    return text.lstrip("\ufeff")


def read_yaml(path: Path) -> Any:
    """A YAML file as plain data. Every scalar stays text, so that a brand may be called No or 1.10."""
    # Pasting from a web page or a chat brings no-break spaces, which YAML does not take for indentation.
    text = decode(read_bytes(path), path).replace("\u00a0", " ").rstrip("\x1a")
    try:
        return _Reader(text, path).document()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = "".join(text.splitlines()[mark.line : mark.line + 1]) if mark else ""
        problem = getattr(error, "problem", None) or getattr(error, "reason", "it cannot be parsed")
        tabbed = re.match(r" *\t", line)
        advice = "Indent with spaces, not tabs." if tabbed else "Check the indentation, and quote values with : @ or #."
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise BadInput(f"{place}: not valid YAML: {problem}. {advice}") from error


class _Reader:
    """Builds plain data from the parser's events in one pass. PyYAML's nodes would take ten times the memory."""

    def __init__(self, text: str, path: Path) -> None:
        self._events = yaml.parse(text, _Loader)
        self._path = path
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0

    def document(self) -> Any:
        found: list[Any] = []
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if found:
                    raise self._error(event, "a second document starts here. Remove the `---` before it.")
                found.append(self._value(event, 0))
        return found[0] if found else None

    def _value(self, event: Any, depth: int) -> Any:
        start = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(
                    event, f"not valid YAML: there is no anchor &{event.anchor} before it. Quote the value."
                )
            value, size = self._anchors[event.anchor]
            self._count(size, depth)  # aliases can make a small file unfold without end
            return value
        self._count(1, depth)
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._members()]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - start
        return value

    def _members(self) -> Iterator[Any]:
        return takewhile(lambda event: not isinstance(event, yaml.CollectionEndEvent), self._events)

    def _mapping(self, depth: int) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for event in self._members():
            written = self._value(event, depth)
            if isinstance(written, list | dict):
                raise self._error(event, "not valid YAML: a key must be plain text. Quote values with { or [.")
            key = sys.intern(getattr(event, "value", str(written)))
            value = self._value(next(self._events), depth)
            if key in own:
                raise self._error(event, f"the key {key!r} appears twice. Keep one.")
            if key == "<<" and isinstance(value, dict):
                merged |= value
            else:
                own[key] = value
        return {key: value for key, value in (merged | own).items() if value is not None}

    def _count(self, values: int, depth: int) -> None:
        self._values += values
        if self._values > MAX_VALUES or depth > MAX_DEPTH:
            raise BadInput(
                f"{self._path} nests deeper than {MAX_DEPTH} levels or holds over {MAX_VALUES:,} values. Simplify it."
            )

    def _error(self, event: Any, problem: str) -> BadInput:
        return BadInput(f"{self._path}, line {event.start_mark.line + 1}: {problem}")


def validate(model: type[Model], data: Any, source: str) -> Model:
    """Build a model, or raise an error that names the file, the entry and how to fix it."""
    try:
        return model.model_validate({} if data is None else data)
    except ValidationError as invalid:
        errors = sorted(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        lines = []
        for error in errors[:10]:
            place = error["loc"]
            if error["type"] == "extra_forbidden":
                place, key = place[:-1], str(place[-1])
                problem = f"unknown key {key!r}. {suggest(key, _keys(model, place))}"
            elif error["type"] == "missing":
                place, key = place[:-1], str(place[-1])
                problem = f"the key {key!r} is missing. Add it."
            elif error["type"] in ("model_type", "dict_type"):
                problem = "this must be a set of `key: value` lines."
            else:
                problem = error["msg"].removeprefix("Value error, ").rstrip(".") + "."
            lines.append(": ".join(filter(None, (source, _entry(data, place), problem))))
        raise BadInput("\n".join(lines)) from invalid


def _entry(data: Any, place: Sequence[int | str]) -> str:
    """A place in the data as a message names it, such as `markets[0] (vector-db).brands[2] (acme)`."""
    path = ""
    for step in place:
        try:
            data = data[step]
        except (LookupError, TypeError):
            data = None
        if isinstance(step, int):
            label = isinstance(data, dict) and (data.get("id") or data.get("name") or data.get("domain"))
            path += f"[{step}] ({label})" if label else f"[{step}]"
        else:
            path += f".{step}"
    return path.lstrip(".")


def _keys(model: type[BaseModel], place: Sequence[int | str]) -> list[str]:
    for step in place:
        if step in model.model_fields:
            model = _model_in(model.model_fields[str(step)].annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
