"""The verdict for an answer that could not be read, and for a prerequisite that did not pass."""

from dataclasses import replace

from proofboard.checks.core.verdict import Source, Unmeasured, Verdict, at_line, at_text, not_applicable, unmeasured
from proofboard.evidence.answers.answer import Answer, Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.robots import OUR_TOKEN
from proofboard.evidence.readers.walls import UNKNOWN_VENDOR, Wall
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.formats import Json

_OUR_SIDE = (Reason.BLOCKED, Reason.RATE_LIMITED, Reason.FETCH_ERROR)
_ANY_REPOSITORY = f"{services.GITHUB}/owner/name"


def seen(answer: Answer) -> Json:
    """What was observed of an answer: its URL and status, and the vendor of a challenge page."""
    fetch = answer.doc.fetch
    observed: Json = {"url": fetch.request.url}
    if fetch.status:
        observed["status"] = fetch.status
    if answer.outcome == "catch_all":
        observed["catch_all"] = True
    if answer.outcome == "error_page":
        observed["error_page"] = True
    if answer.outcome == "private_redirect":
        observed["private_redirect"] = answer.doc.url
    if answer.outcome == "challenge":
        wall = answer.doc.wall or Wall(UNKNOWN_VENDOR, "the same page at every URL")
        observed |= {"vendor": wall.vendor, "sign": wall.sign}
    if answer.outcome == ErrorCause.NEEDS_COOKIE and fetch.error:
        observed["cookie"] = fetch.error.detail
    if fetch.error and fetch.error.cause in (ErrorCause.SERVICE_OFF, ErrorCause.SERVICE_FAILED):
        observed["detail"] = fetch.error.detail
    return observed


def sources(answer: Answer) -> list[Source]:
    """The fetches behind an answer, with the line that shows the challenge or disallows us."""
    if answer.outcome == "challenge" and answer.doc.wall:
        return [answer, at_text(answer.doc, answer.doc.wall.sign)]
    if answer.outcome == ErrorCause.ROBOTS_DISALLOWED and answer.because:
        readings = answer.because.robots.readings(OUR_TOKEN, answer.doc.url)
        rules = [reading.rule for reading in readings if reading.rule and not reading.allowed]
        return [answer, *(at_line(answer.because, rule.number, rule.text) for rule in rules)]
    return [answer]


def unread(site: BrandEvidence, answer: Answer) -> Verdict:
    """The verdict of a check that needed an answer which we could not read."""
    reason = answer.reason or Reason.FETCH_ERROR
    verdict = unmeasured(reason, answer.outcome, *sources(answer), **seen(answer))
    return replace(verdict, blind=answer.outcome == ErrorCause.SERVICE_FAILED or _service_failed_us(site, answer))


def _service_failed_us(site: BrandEvidence, answer: Answer) -> bool:
    """Whether an unread answer is evidence about us or a shared service, and not about this one brand."""
    doc = answer.doc
    request = doc.fetch.request  # where a brand's own URL redirects is the brand's choice
    is_service = request.service or services.repository_at(request.url)
    if not is_service or not services.is_shared(request.url) or site.is_own(request.url):
        return False
    if answer.reason is Reason.ROBOTS_DISALLOWED:
        # GitHub disallows /*/download, and with it every repository whose name starts so.
        return bool(answer.because and not answer.because.robots.decide(OUR_TOKEN, _ANY_REPOSITORY).allowed)
    origin = urls.origin(doc.url)
    status = doc.fetch.status
    if origin == services.PAGESPEED and (status in (400, 500) or answer.outcome == ErrorCause.TIMEOUT):
        # These are how it reports a page that it could not load, and a key that is not valid.
        return "API key" in doc.text
    # One repository was taken down, or its owner restricts the API.
    is_theirs = status == 451 or (origin == services.GITHUB_API and status == 403 and answer.outcome == "refused")
    return answer.reason in _OUR_SIDE and not is_theirs


def not_understood(doc: Document) -> Unmeasured:
    """For a shared service's 200 that is not what its API documents."""
    verdict = unmeasured(Reason.FETCH_ERROR, "not_understood", doc, url=doc.fetch.request.url)
    return Unmeasured(replace(verdict, blind=not doc.fetch.cut))


def prerequisite(outcome: str, *cited: Source, **observed: object) -> Unmeasured:
    """For a prerequisite that we saw and that did not pass. It fails its own check, and costs nothing here."""
    return Unmeasured(unmeasured(Reason.DEPENDENCY_UNMEASURED, outcome, *cited, **observed))


def served(doc: Document) -> Document:
    """Call this before judging something that only a web server sets, such as a header."""
    if doc.fetch.from_folder:
        raise Unmeasured(not_applicable("host_only", doc, url=doc.url))
    return doc


def content(answer: Answer) -> Document:
    """The document of an answer that a check depends on."""
    if not answer.exists:
        raise prerequisite("prerequisite_absent", answer, **seen(answer))
    return answer.doc
