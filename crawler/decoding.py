"""Content decoding that never inflates more than the cap."""

import sys
import zlib

import brotli

from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.settings import MAX_BODY
from proofboard.evidence.records.fetch import ErrorCause

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Some servers send brotli or zstd all the same.
ACCEPT_ENCODING = "gzip, deflate"
_MAX_LAYERS = 3
_MAX_MEMBERS = 1000


def decode(raw: bytes, encodings: str) -> tuple[bytes, bool]:
    """The body, at most MAX_BODY long, and whether it was cut. `raw` is longer than MAX_BODY if more was sent."""
    layers = [name.strip() for name in encodings.lower().split(",")]
    if len(layers) > _MAX_LAYERS:
        raise RequestFailed(ErrorCause.BAD_RESPONSE, "too many content encodings")
    cut = len(raw) > MAX_BODY
    for layer in reversed(layers):
        if layer == "compress":
            raise RequestFailed(ErrorCause.BAD_RESPONSE, "content encoding compress, which no browser reads")
        if layer in _DECODERS and raw:  # browsers ignore other names, such as "utf-8"
            raw = _DECODERS[layer](raw, cut)
            cut = cut or len(raw) > MAX_BODY
    return raw[:MAX_BODY], cut


def _inflate(data: bytes, is_cut: bool) -> bytes:
    # Some servers send "deflate" with no zlib header.
    for window in (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS):
        out = bytearray()
        rest = data
        try:
            for _ in range(_MAX_MEMBERS):
                stream = zlib.decompressobj(window)
                out += stream.decompress(rest, MAX_BODY + 1 - len(out))
                rest = stream.unused_data
                if len(out) > MAX_BODY or is_cut or (stream.eof and not rest.startswith(b"\x1f\x8b")):
                    return bytes(out)
                if not stream.eof:
                    break
        except zlib.error:
            continue
    raise _damaged()


def _unpack_brotli(data: bytes, is_cut: bool) -> bytes:
    stream = brotli.Decompressor()
    try:
        out: bytes = stream.process(data, output_buffer_limit=MAX_BODY + 1)
    except brotli.error as error:
        raise _damaged() from error
    if len(out) > MAX_BODY or is_cut or stream.is_finished():
        return out
    raise _damaged()


def _unpack_zstd(data: bytes, is_cut: bool) -> bytes:
    out = bytearray()
    rest = data
    try:
        for _ in range(_MAX_MEMBERS):
            stream = zstd.ZstdDecompressor()
            out += stream.decompress(rest, MAX_BODY + 1 - len(out))
            rest = stream.unused_data
            if len(out) > MAX_BODY or (not rest and (is_cut or stream.eof)):
                return bytes(out)
            if not stream.eof:
                break
    except zstd.ZstdError as error:
        raise _damaged() from error
    raise _damaged()


def _damaged() -> RequestFailed:
    return RequestFailed(ErrorCause.BAD_RESPONSE, "the compressed body is damaged")


_DECODERS = {"gzip": _inflate, "x-gzip": _inflate, "deflate": _inflate, "br": _unpack_brotli, "zstd": _unpack_zstd}
