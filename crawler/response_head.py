"""Reads a response's status line and headers. http.client refuses over 100 headers, which real sites do send."""

import http.client
import io
from typing import BinaryIO

from proofboard.evidence.records.fetch import Headers

_MAX_LINE = 100 * 1024
_MAX_TOTAL = 300 * 1024
_MAX_HEADERS = 1000
_FRAMING = ("content-length", "transfer-encoding", "connection", "keep-alive", "proxy-connection")


class Response(http.client.HTTPResponse):
    """A response that keeps all its headers in `pairs`, and shows http.client only those that frame the body."""

    pairs: Headers = ()

    def begin(self) -> None:
        wire = self.fp
        status_line, self.pairs = _Head(wire).read()
        framing = "".join(f"{name}: {value}\r\n" for name, value in self.pairs if name.lower() in _FRAMING)
        self.fp = io.BytesIO(status_line + framing.encode("latin-1"))  # type: ignore[assignment]
        try:
            super().begin()
        finally:
            self.fp = wire


class _Head:
    def __init__(self, wire: BinaryIO) -> None:
        self._wire = wire
        self._left = _MAX_TOTAL

    def read(self) -> tuple[bytes, Headers]:
        """The final answer's status line and headers. An interim answer, such as 103 Early Hints, is skipped."""
        while True:
            status_line = self._line()
            if not status_line.startswith(b"HTTP/"):
                return status_line, ()
            pairs = self._pairs()
            status = b"".join(status_line.split()[1:2])
            if not status.startswith(b"1") or status == b"101":
                return status_line, pairs

    def _pairs(self) -> Headers:
        fields: list[tuple[str, list[str]]] = []
        while line := self._line().decode("latin-1").rstrip("\r\n").replace("\r", " "):
            name, colon, value = line.partition(":")
            if line[0] in " \t" and fields:
                fields[-1][1].append(line.strip(" \t"))
            elif colon and name.isascii() and name.isprintable() and name.strip():
                fields.append((name.strip(), [value.strip(" \t")]))
            if len(fields) > _MAX_HEADERS:
                raise http.client.HTTPException("too many headers")
        return tuple((name, " ".join(parts)) for name, parts in fields)

    def _line(self) -> bytes:
        line = self._wire.readline(_MAX_LINE + 1)
        self._left -= len(line)
        if len(line) > _MAX_LINE or self._left < 0:
            raise http.client.LineTooLong("header")
        return line
