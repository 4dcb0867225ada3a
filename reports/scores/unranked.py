"""Why a brand has no rank, in a sentence."""

from collections.abc import Callable

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.scoring.brand_score import AWAITING_CRAWL, FORWARDS, HOME_UNREAD, BrandScore
from proofboard.evidence.records.crawl import EXCLUDED
from proofboard.evidence.records.fetch import ErrorCause, Fetch, robots_request
from proofboard.evidence.records.manifest import Manifest

_HOME_OUTCOMES = {
    "challenge": "it answered with a bot challenge",
    "refused": "it refused our request",
    "robots_disallowed": "robots.txt disallows our crawler",
}
_ERRORS = {
    ErrorCause.TIMEOUT: "did not answer in time",
    ErrorCause.RESET: "broke the connection",
    ErrorCause.CONNECTION_REFUSED: "refused the connection",
    ErrorCause.NO_SUCH_DOMAIN: "is on a domain that does not exist",
    ErrorCause.BAD_CERTIFICATE: "has a TLS certificate that is not valid",
    ErrorCause.RATE_LIMITED: "limited our requests",
    ErrorCause.REDIRECT_LOOP: "redirects without end",
    ErrorCause.NETWORK_DOWN: "could not be reached, through a fault in our own network",
}
_TOO_MANY_REQUESTS = 429


def why_unranked(row: BrandScore, rubric: Rubric, manifest: Callable[[], Manifest]) -> str | None:
    """None if nothing bars the brand from a rank. The manifest is read only where the row cannot tell."""
    if row.unranked == HOME_UNREAD and row.home == ErrorCause.ROBOTS_UNREADABLE:
        return f"The home page was not read: asked for robots.txt, the server {_robots_trouble(manifest())}."
    if row.unranked == HOME_UNREAD:
        return f"The home page was not read ({_HOME_OUTCOMES.get(row.home) or row.home.replace('_', ' ')})."
    if row.unranked == EXCLUDED:
        return "The publisher has excluded this brand from the ranking. Its notes say why."
    if row.unranked == FORWARDS and row.home == ErrorCause.WITHDRAWN:
        return "Its domain forwards to a withdrawn brand."
    if row.unranked == FORWARDS:
        return "Its domain now forwards to another brand on this leaderboard."
    if row.unranked == AWAITING_CRAWL:
        return "Its docs have not been measured under the current method yet. The next crawl will do that."
    if row.unranked and row.coverage >= rubric.min_coverage:
        return "We could find or read too few pages of its docs to stand for them."
    if row.unranked:
        return f"We could see only {row.coverage:g}% of what is scored, and a rank needs {rubric.min_coverage}%."
    return None


def _robots_trouble(manifest: Manifest) -> str:
    home = manifest.by_key.get(manifest.brand.home)
    robots = manifest.by_key.get(robots_request(home.final_url).key) if home else None
    return what_happened(robots) if robots else "gave no usable answer"


def what_happened(fetch: Fetch) -> str:
    """The end of a sentence that starts with `the server`, for a fetch that gave no content."""
    if fetch.error:
        return _ERRORS.get(fetch.error.cause, "gave no usable answer")
    if fetch.status == _TOO_MANY_REQUESTS:
        return f"limited our requests (HTTP {fetch.status})"
    return f"answered with {'a server error, ' if (fetch.status or 0) >= 500 else ''}HTTP {fetch.status}"
