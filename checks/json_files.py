"""Looking for a discovery file in JSON, and judging it. An absent one does not apply, and a broken one fails."""

from collections.abc import Iterable

from proofboard.checks.citing import at_fault
from proofboard.checks.pages import read_in_part
from proofboard.checks.text_files import look_for
from proofboard.checks.unread import seen
from proofboard.checks.verdict import Unmeasured, Verdict, failed, not_applicable, passed
from proofboard.evidence.document import Document
from proofboard.evidence.dossier import Dossier
from proofboard.evidence.readers.discovery import Flaws
from proofboard.evidence.readers.faults import Fault
from proofboard.evidence.readers.json_text import fault_at, read_json

OUTCOMES = {
    "valid": "{url} is valid.",
    "not_published": "{url} does not exist. The file is optional.",
}
WRONG_TYPE = {"wrong_type": "{url} is served as {type}, and must be {expected}."}


def published(site: Dossier, places: Iterable[str]) -> Document:
    """The first place that holds a file. An HTML page there is the site's catch-all, and no file."""
    lookup = look_for(site, places, "discovery")
    answer = lookup.answer
    if lookup.outcome in ("absent", "html"):
        raise Unmeasured(not_applicable("not_published", answer, *lookup.tried, **seen(answer)))
    if answer.doc.fetch.cut:
        raise read_in_part(answer.doc)
    return answer.doc


def value(doc: Document) -> object:
    return doc.read(read_json)


def validity(doc: Document, flaws: Flaws, media_type: str | None = None) -> Verdict:
    """Fails at the first fault: of the syntax, of the shape, or of a media type that the standard requires."""
    fault = value(doc)
    if not isinstance(fault, Fault) and (flaw := next(flaws, None)):
        fault = fault_at(doc.text, *flaw)
    if isinstance(fault, Fault):
        return failed("malformed", at_fault(doc, fault), url=doc.url, line=fault.line, problem=fault.problem)
    if media_type and doc.media_type != media_type:
        return failed("wrong_type", doc, url=doc.url, type=doc.media_type[:100] or "no type", expected=media_type)
    return passed("valid", doc, url=doc.url)
