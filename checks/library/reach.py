"""Checks whose subject is the refusal itself: here a definite bad answer fails."""

from proofboard.checks.check import Level, check
from proofboard.checks.unread import seen, sources
from proofboard.checks.verdict import Verdict, failed, passed
from proofboard.evidence import services
from proofboard.evidence.answers import Answer, Unread, face_value
from proofboard.evidence.dossier import Dossier
from proofboard.evidence.fetch import Cause

_DEAD_ORIGIN = (Cause.NO_SUCH_DOMAIN, Cause.CONNECTION_REFUSED, Cause.BAD_CERTIFICATE)
_BAD_ANSWERS = ("challenge", "not_found", "refused", "server_error", "bad_status")
_DEFINITE = (*_DEAD_ORIGIN, Cause.REDIRECT_LOOP, Cause.BAD_REDIRECT, *_BAD_ANSWERS)
_OUTCOMES = {"reachable": "{url} answers 200."}


def reached(answer: Answer) -> Verdict:
    """Whether a page ends in a 200. A timeout, a rate limit or a robots.txt bar says nothing about that."""
    if answer.is_content and answer.doc.fetch.status == 200:
        return passed("reachable", answer, **seen(answer))
    outcome = "bad_status" if answer.is_content else answer.outcome
    if outcome == Cause.ROBOTS_UNREADABLE and answer.because:
        # robots.txt is asked for first, so that is where an origin that is gone shows.
        robots = face_value(answer.because)
        if robots.outcome in _DEAD_ORIGIN:
            outcome = robots.outcome
    # Docs on GitHub or a registry: that host's trouble with us is not the brand's.
    not_theirs = services.is_shared(answer.doc.url) and answer.reason is not None
    if outcome not in _DEFINITE or not_theirs:
        raise Unread(answer)
    return failed(outcome, *sources(answer), **seen(answer))


@check(
    title="The site is reachable",
    rule="The home page ends in a 200 that is not a challenge page.",
    reason="An agent that is turned away at the home page learns nothing about the brand.",
    severity="high",
    level=Level.OPERATORS,
    outcomes=_OUTCOMES,
)
def site_reachable(site: Dossier) -> Verdict:
    """Serve the home page with status 200 to plain HTTP clients. If a firewall challenges them, exempt public pages."""
    return reached(site.home)


@check(
    title="The docs are reachable",
    rule="The docs URL ends in a 200 that is not a challenge page.",
    reason="Agents read the docs to learn what a product does and how to use it.",
    severity="high",
    level=Level.OPERATORS,
    surface="docs",
    outcomes=_OUTCOMES,
)
def docs_reachable(docs_page: Answer) -> Verdict:
    """Serve the docs with status 200 to plain HTTP clients, with no login and no challenge."""
    return reached(docs_page)
