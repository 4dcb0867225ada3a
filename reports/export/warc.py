"""The evidence as WARC."""

import io
import itertools
import uuid
from collections.abc import Iterable
from http.client import responses
from typing import Any, BinaryIO

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from proofboard.evidence.records import formats, urls
from proofboard.evidence.records.fetch import RENDERED, Fetch, Headers
from proofboard.evidence.safe_headers import REDACTED
from proofboard.reports.commits.snapshot import Snapshot

# Bodies are stored decoded, so these would make a reader decode them again.
_RENAMED = ("content-encoding", "transfer-encoding", "content-length")


def write_warc(crawls: Iterable[Snapshot], out: BinaryIO, *, gzip: bool, market: str | None = None) -> None:
    """Write each redirect and answer as a response and a request, and each manifest entry as metadata."""
    writer = WARCWriter(out, gzip=gzip, warc_version="1.1")
    writer.write_record(writer.create_warcinfo_record("evidence.warc", {"software": "Proofboard"}))
    # Hashes stand for the entries and the answers, since a large board has millions.
    written: set[bytes] = set()
    answers: set[int] = set()
    for crawl in crawls:
        listed = {brand for one in crawl.record.markets if market in (None, one.id) for brand in one.brands}
        for manifest in (crawl.manifest(brand) for brand in crawl.record.visits if brand in listed):
            for fetch in manifest.fetches:
                entry = formats.dump({"brand": manifest.brand.id, **fetch.to_json()})
                identity = formats.sha256(entry)
                if bytes.fromhex(identity) in written:
                    continue
                written.add(bytes.fromhex(identity))
                # A held answer is an earlier response, which may be in the file already.
                answer = hash((manifest.brand.id, fetch.request.key, fetch.time))
                is_new = not fetch.held or answer not in answers
                answers.add(answer)
                path = manifest.body_path(fetch)
                body = crawl.read(path) if path and is_new else None
                _write_fetch(writer, fetch, body, entry, identity, is_new=is_new)
        crawl.release()


def _write_fetch(writer: Any, fetch: Fetch, body: bytes | None, entry: bytes, identity: str, *, is_new: bool) -> None:
    """A replay tool serves any record of a URL as that page, so only the answer to a plain request has the URL."""
    numbers = itertools.count()

    def write(kind: str, url: str, payload: bytes, **more: Any) -> None:
        id = uuid.uuid5(uuid.NAMESPACE_URL, f"{identity} {next(numbers)}")
        fields = {"WARC-Date": fetch.time, "WARC-Record-ID": f"<{id.urn}>"}
        if fetch.cut and kind == "response" and payload:
            fields["WARC-Truncated"] = "length"
        label = ":".join(filter(None, ["metadata" if kind == "metadata" else "", fetch.request.variant]))
        target = f"urn:{label}:{url}" if label else url
        writer.write_record(
            writer.create_warc_record(target, kind, io.BytesIO(payload), len(payload), warc_headers_dict=fields, **more)
        )

    def exchange(url: str, status: int, headers: Headers, payload: bytes) -> None:
        line = f"{status} {responses.get(status, 'Unknown')}"
        head = StatusAndHeaders(line, [*headers, ("Content-Length", str(len(payload)))], protocol="HTTP/1.1")
        write("response", url, payload, http_headers=head)
        asked = [("Host", urls.origin(url).partition("://")[2]), *fetch.request_headers]
        request = StatusAndHeaders(f"GET {urls.target(url)} HTTP/1.1", asked, is_http_request=True)
        write("request", url, b"", http_headers=request)

    for hop in fetch.hops if is_new else ():
        source = urls.normalize(hop.url)
        location = urls.normalize(hop.location)
        if source and location:
            exchange(source, hop.status, (("Location", location),), b"")
    if body is not None and fetch.request.variant == RENDERED:
        write("conversion", fetch.final_url, body, warc_content_type="text/html; charset=utf-8")
    elif body is not None:
        exchange(fetch.final_url, fetch.status or 0, tuple(map(_replayable, fetch.headers)), body)
    write("metadata", fetch.request.url, entry, warc_content_type="application/json")


def _replayable(header: tuple[str, str]) -> tuple[str, str]:
    name, value = header
    is_renamed = name.lower() in _RENAMED or value == REDACTED
    return f"X-Original-{name}" if is_renamed else name, " ".join(value.split())
