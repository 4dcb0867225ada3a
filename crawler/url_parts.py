"""Cuts a URL into parts, and says which of them could hold a secret."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from proofboard.evidence.records import urls

SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,15}:")
_NAME = re.compile(r"[\w.%-]{1,40}=")
_FILE_TYPE = re.compile(r"(\.[A-Za-z]{2,5})?$")
_UNBROKEN = re.compile(r"[A-Za-z0-9]{8,}")
_WORD_OR_NUMBER = re.compile(r"[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+")
_HEX = re.compile(r"[0-9a-f]{12}", re.I)


@dataclass(frozen=True)
class Part:
    """A piece of a URL. Only its `value` could be secret, and most pieces have none."""

    before: str
    value: str = ""
    after: str = ""
    is_parameter: bool = False

    @property
    def text(self) -> str:
        return self.before + self.value + self.after


def parts(url: str) -> list[Part]:
    """Their texts, joined, are the URL. It is normalized, or a relative link."""
    origin = urls.origin(url) if SCHEME.match(url) else ""
    path, mark, query = url.removeprefix(origin).partition("?")
    found = [Part(origin), *map(_path_part, re.split("([/;])", path)), Part(mark)]
    for piece in re.split("(&)", query):
        found.append(Part(piece) if piece == "&" else _parameter(piece))
    return found


def looks_random(text: str) -> bool:
    """Whether a text looks like a key or a signature, and not like words or a version."""
    return len(text) >= 12 and bool(random_runs(text))


def random_runs(text: str) -> list[str]:
    """The unbroken runs of letters and digits that are very long, or hexadecimal, or change too often to be words."""
    return [
        run
        for run in _UNBROKEN.findall(unquote(text))
        if len(run) >= 32 or _HEX.search(run) or len(run) <= 3 * len(_WORD_OR_NUMBER.findall(run))
    ]


def _path_part(piece: str) -> Part:
    """A path names a page, so it is taken for a secret only where it has a parameter or looks random."""
    if "=" in piece:
        return _parameter(piece)
    stem = _FILE_TYPE.sub("", piece, count=1)
    return Part("", stem, piece.removeprefix(stem)) if looks_random(stem) else Part(piece)


def _parameter(piece: str) -> Part:
    found = _NAME.match(piece)
    name = found[0] if found and not looks_random(found[0]) else ""
    return Part(name, piece.removeprefix(name), is_parameter=True)
