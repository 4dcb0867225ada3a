"""What an answer means: content, absent or unread. Decided here once, for every check."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.walls import wall_in_headers
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import ErrorCause, Headers, is_github_limit


class Reason(StrEnum):
    """Why a check was not measured."""

    NO_REGISTERED_SURFACE = "no_registered_surface"
    NOT_APPLICABLE = "not_applicable"
    DEPENDENCY_UNMEASURED = "dependency_unmeasured"
    ROBOTS_DISALLOWED = "robots_disallowed"
    BLOCKED = "blocked"
    FETCH_ERROR = "fetch_error"
    RATE_LIMITED = "rate_limited"
    BUDGET_EXHAUSTED = "budget_exhausted"
    CHECK_DEGRADED = "check_degraded"
    NOT_FETCHED = "not_fetched"


UNSEEN = frozenset(
    {Reason.ROBOTS_DISALLOWED, Reason.BLOCKED, Reason.FETCH_ERROR, Reason.RATE_LIMITED, Reason.BUDGET_EXHAUSTED}
)
_REASONS = {
    ErrorCause.ROBOTS_DISALLOWED: Reason.ROBOTS_DISALLOWED,
    ErrorCause.RATE_LIMITED: Reason.RATE_LIMITED,
    ErrorCause.BUDGET_EXHAUSTED: Reason.BUDGET_EXHAUSTED,
    ErrorCause.SERVICE_OFF: Reason.NOT_APPLICABLE,
}


@dataclass(frozen=True)
class Answer:
    """A fetch, and whether it gave content, showed that the URL does not exist, or left us unable to tell."""

    doc: Document
    outcome: str
    """`content`, one of the ways to be absent, or what kept it unread."""
    reason: Reason | None = None
    """Set exactly when the answer is unread."""
    because: Document | None = None
    """Another fetch that explains this one: robots.txt, or the made-up URL."""
    via: Document | None = None
    """The declared page, when all it does is forward here by meta refresh."""
    html: "Answer | None" = None
    """For a sampled page that gave a fetch tool Markdown: what it gives a request for HTML."""

    @property
    def requested(self) -> str:
        """The URL that was first asked for, before any redirect or meta refresh."""
        return (self.via or self.doc).fetch.request.url

    @property
    def documents(self) -> list[Document]:
        """The page, and the stub that forwarded to it if there was one."""
        return [self.doc, self.via] if self.via else [self.doc]

    @property
    def urls(self) -> list[str]:
        """Each URL that was asked for or arrived at on the way to the page."""
        return [url for doc in self.documents for url in (doc.fetch.request.url, doc.url)]

    @property
    def forwards_to(self) -> str | None:
        """The other URL that a meta refresh leads to, if the page holds little else."""
        refresh = self.doc.refresh if self.is_content else None
        url = self.doc.resolve(refresh) if refresh else None
        return None if url == self.doc.url else url

    @property
    def is_content(self) -> bool:
        return self.outcome == "content"

    @property
    def is_absent(self) -> bool:
        return not self.is_content and self.reason is None

    @property
    def exists(self) -> bool:
        """True for content and False for absence. An unread answer proves neither, so it raises."""
        if self.reason:
            raise Unread(self)
        return self.is_content


class Unread(Exception):
    """A check needed an answer that we could not read. The runner makes it not measured."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


def require_read(answers: Iterable[Answer]) -> None:
    """Raise for the first unread answer. Call this before saying that none of them has something."""
    for answer in answers:
        if answer.reason:
            raise Unread(answer)


def classify_response(doc: Document) -> Answer:
    """What a fetch means by itself, before it is compared with the answer for a made-up URL."""
    fetch = doc.fetch
    if fetch.error:
        cause = fetch.error.cause
        if cause is ErrorCause.ADDRESS_REFUSED and fetch.hops and urls.is_private(doc.url):
            return Answer(doc, "private_redirect")
        if cause is ErrorCause.NETWORK_DOWN and fetch.hops:  # our network has just carried the redirect
            return Answer(doc, "unreachable_redirect", Reason.FETCH_ERROR)
        if cause is ErrorCause.NOT_PUBLIC:
            return Answer(doc, cause.value)
        return Answer(doc, cause.value, _REASONS.get(cause, Reason.FETCH_ERROR))
    status = fetch.status or 0
    if is_rate_limit(doc.url, status, fetch.headers):
        return Answer(doc, "rate_limited", Reason.RATE_LIMITED)
    if doc.wall:
        return Answer(doc, "challenge", Reason.BLOCKED)
    if status in (404, 410):
        return Answer(doc, "not_found")
    if status in (401, 403, 451):
        return Answer(doc, "refused", Reason.BLOCKED)
    if 200 <= status < 300:
        return Answer(doc, "content")
    return Answer(doc, "server_error" if status >= 500 else "bad_status", Reason.FETCH_ERROR)


def is_rate_limit(url: str, status: int, headers: Headers) -> bool:
    """A 429 that no header calls a challenge, or the 403 that GitHub's API gives for a spent limit."""
    if status != 429:
        return is_github_limit(url, status, headers)
    # Cloudflare challenges with 403. With 429 it is enforcing a rate limit, as it does for Read the Docs.
    wall = wall_in_headers(headers)
    return not wall or wall.vendor == "Cloudflare"
