"""Citations of the line that holds a fault or a tag."""

import re

from proofboard.checks.verdict import Citation, at_line
from proofboard.evidence.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.faults import Fault

_NONCE = re.compile(r"\snonce=[^\s>]*+", re.I)


def at_fault(doc: Document, fault: Fault) -> Citation:
    return at_line(doc, fault.line, fault.quote)


def at_tag(doc: Document, name: str, holding: str = "", *, skip: int = 0) -> Citation:
    """Cite an opening tag in which a pattern is found, whatever its quoting and the order of its attributes."""
    source = doc.text
    for tag in re.finditer(rf"<{name}(?![\w-])[^<>]{{0,2000}}+>?", source, re.I):
        if re.search(holding, tag[0], re.I):
            if not skip:
                # A nonce differs on every fetch, and a report must not.
                return at_line(doc, texts.line_at(source, tag.start()), texts.brief(_NONCE.sub("", tag[0])))
            skip -= 1
    return Citation(doc.fetch.request.key)
