"""What the fetch of a robots.txt means by RFC 9309, for the crawler and for the checks alike."""

from enum import Enum, auto

from proofboard.evidence.answers.answer import is_rate_limit
from proofboard.evidence.readers.walls import wall_in_headers
from proofboard.evidence.records.fetch import ErrorCause, Fetch

# The file redirects to something that is no robots.txt.
_LEADS_NOWHERE = (
    ErrorCause.REDIRECT_LOOP,
    ErrorCause.NEEDS_COOKIE,
    ErrorCause.BAD_REDIRECT,
    ErrorCause.ROBOTS_DISALLOWED,
    ErrorCause.WITHDRAWN,
)
_OUR_SIDE = (ErrorCause.BUDGET_EXHAUSTED, ErrorCause.ADDRESS_REFUSED, ErrorCause.NETWORK_DOWN)


class RobotsStatus(Enum):
    """What follows from the answer to a request for robots.txt."""

    READ = auto()
    """Its rules apply."""
    ABSENT = auto()
    """There are no rules, so everything is allowed."""
    REFUSED = auto()
    """The crawler may go on, as the RFC says. Checks conclude nothing, since other agents may be shown rules."""
    UNREADABLE = auto()
    """The server failed or limited us, so nothing else is fetched from that origin."""
    NOT_TRIED = auto()
    """Our budget, address guard or network stopped the request. A page on that origin fails for the same cause."""


def robots_status(fetch: Fetch) -> RobotsStatus:
    """What the fetch of a robots.txt means for the other URLs of its origin."""
    if fetch.error:
        if fetch.error.cause in _LEADS_NOWHERE:
            return RobotsStatus.ABSENT
        return RobotsStatus.NOT_TRIED if fetch.error.cause in _OUR_SIDE else RobotsStatus.UNREADABLE
    status = fetch.status or 0
    if is_rate_limit(fetch.final_url, status, fetch.headers):
        return RobotsStatus.UNREADABLE
    if status >= 400 and wall_in_headers(fetch.headers):  # vendors send their challenges with different statuses
        return RobotsStatus.REFUSED
    if status >= 500:
        return RobotsStatus.UNREADABLE
    if 200 <= status < 300:
        return RobotsStatus.READ
    return RobotsStatus.ABSENT if status >= 400 and status not in (401, 403, 451) else RobotsStatus.REFUSED
