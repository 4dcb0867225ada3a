"""Prints the CPU seconds that all readers take for the HTML files that it is given. It runs under the baseline too."""

import hashlib
import sys
import time
from pathlib import Path

from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import fetch_view
from proofboard.evidence.records.fetch import Body, Fetch, Request

URL = "https://docs.site.example/page"


def read(data: bytes) -> tuple[object, ...]:
    body = Body("page", len(data), hashlib.sha256(data).hexdigest())
    doc = Document(Fetch(Request(URL, "sample"), "", URL, status=200, body=body), lambda _: data, {})
    facts = doc.wall, doc.refresh, doc.shell_sign, doc.page
    return *facts, doc.view if hasattr(doc, "view") else doc.read(fetch_view.read_view)


if __name__ == "__main__":
    pages = [Path(name).read_bytes() for name in sys.argv[1:]]
    began = time.process_time()
    for page in pages:
        read(page)
    print(time.process_time() - began)
