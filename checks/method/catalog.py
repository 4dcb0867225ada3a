"""The prose of the checks. A commit stores the catalog that ran, and every rendering takes its words from there."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Self

from proofboard.checks.core.verdict import Verdict
from proofboard.evidence.records import formats

REASONS = {
    "no_registered_surface": "No such docs, package or repository is listed, or the link leads off the site.",
    "not_applicable": "There is nothing to judge here, or an optional service is off.",
    "dependency_unmeasured": "This check needs a page or file that is missing or unusable.",
    "robots_disallowed": "robots.txt disallows our crawler, ProofboardBot.",
    "blocked": "The server refused our request, or answered with a bot challenge.",
    "fetch_error": "The request got no usable answer.",
    "rate_limited": "The server limited our requests.",
    "budget_exhausted": "Our crawler reached its limit on requests or on size before it could tell.",
    "check_degraded": "A problem on our side kept this check from working, so it counts for no brand in that crawl.",
    "not_fetched": "This check needs a page that was not fetched, because the check is newer than the last crawl.",
}

# Outcomes that any check can end with.
COMMON_OUTCOMES = {
    "no_docs": "No docs URL is listed for this brand.",
    "no_packages": "No package is listed for this brand.",
    "no_repo": "No repository is listed for this brand.",
    "no_pages_left": "No sampled page got through the earlier stages, so there is nothing to judge.",
    "out_of_scope": "{url} is on another site, which our crawler does not visit, so the link was not tested.",
    "prerequisite_absent": "{url} does not exist, so there is nothing to judge.",
    "app_shell": "The content of {url} appears only once JavaScript runs, so it is not judged here.",
    "not_html": "{url} is not an HTML page.",
    "forwarding_page": "{url} only forwards to another page, with a meta refresh tag.",
    "partly_read": "{url} is too large or too deeply nested for our crawler to read to its end.",
    "malformed": "{url}, line {line}: {problem}.",
    "no_sitemap": "There is no sitemap to judge.",
    "sitemap_not_tried": "robots.txt names more sitemaps than our crawler tries, such as {url}.",
    "sitemap_partly_read": "Only part of the sitemap {url} was read, and that part is not enough to judge by.",
    "resolves": "{url} answers with HTTP {status}.",
    "dead_link": "{url} does not exist.",
    "not_found": "{url} answers with HTTP {status}.",
    "catch_all": "{url} gets the same answer as a URL that we made up, so it counts as missing.",
    "unconfirmed": "{url} may be an error page. We could not fetch a made-up URL to compare it with.",
    "error_page": "{url} answers with HTTP {status}, but the page says that it was not found.",
    "private_address": "The site publishes {url}. That is a private address, which no visitor can reach.",
    "private_redirect": "{url} redirects to {private_redirect}, a private address that no visitor can reach.",
    "login_wall": "{url} asks for a login in place of its content.",
    "challenge": "{url} answers with a bot challenge from {vendor}.",
    "refused": "{url} refuses our request with HTTP {status}.",
    "server_error": "{url} answers with a server error, HTTP {status}.",
    "bad_status": "{url} answers with HTTP {status}.",
    "rate_limited": "{url} was not read, because the server limited our requests.",
    "no_such_domain": "The domain of {url} does not exist.",
    "connection_refused": "The server of {url} refuses connections.",
    "bad_certificate": "The TLS certificate of {url} is not valid.",
    "redirect_loop": "{url} redirects more than five times.",
    "needs_cookie": (
        "{url} sets the cookie {cookie} and redirects until it is sent back. Most crawlers and agents keep no cookies."
    ),
    "bad_redirect": "{url} redirects to something that is not an http or https URL.",
    "timeout": "{url} did not answer in time.",
    "reset": "The connection to {url} broke.",
    "bad_response": "The answer from {url} is not valid HTTP.",
    "network_down": "Our own network or DNS failed while we requested {url}.",
    "unreachable_redirect": "{url} redirects to a server that we could not reach.",
    "host_only": "{url} came from a build folder, and only a web server can set what this check judges.",
    "address_refused": "{url} leads to a private address, which our crawler does not contact.",
    "robots_disallowed": "robots.txt disallows {url} for our crawler, ProofboardBot.",
    "robots_unreadable": "robots.txt could not be read, so {url} was not requested.",
    "budget_exhausted": (
        "{url} was not requested: our limit on requests for one brand was reached, or robots.txt sets a Crawl-delay "
        "of over 30 seconds."
    ),
    "address_redacted": "{url} was not requested: part of it is redacted, and the redirect that gives it did not come.",
    "withdrawn": "{url} leads to the site of a withdrawn brand, which we do not crawl.",
    "not_public": "The repository is not public.",
    "service_off": "{detail}",
    "service_failed": "{detail}",
    "not_understood": "The answer from {url} does not have the format that this service documents.",
    "check_raised": "Our check stopped with an internal error ({error}). That is not the site's doing.",
    "degraded": "A problem on our side affected this check for several brands, so it counts for none in this crawl.",
    "not_fetched": "{url} has not been fetched yet. The next crawl will fetch it.",
}
# Why a URL that did answer counts as missing, by the observed key that says so.
_NOTES = {
    "catch_all": " It gets the same answer as a URL that we made up.",
    "error_page": " It answers with a page that says so, under HTTP {status}.",
    "private_redirect": " It redirects to the private address {private_redirect}.",
}
_IN_WORDS = {"__usage_ai-training": "AI training in general"}  # a token of robots.txt that names no crawler


@dataclass(frozen=True)
class CheckInfo:
    """The texts of one check."""

    id: str
    title: str
    rule: str
    reason: str
    fix: str
    severity: str
    level: str
    surface: str
    outcomes: dict[str, str]


@dataclass(frozen=True)
class Catalog:
    """The texts of a set of checks, and of the outcomes and reasons that they share."""

    checks: dict[str, CheckInfo]
    outcomes: dict[str, str]
    reasons: dict[str, str]

    @classmethod
    def installed(cls, ids: Iterable[str] | None = None) -> Self:
        """The texts of these checks, or of all, as this release words them."""
        from proofboard.checks.library import CHECKS  # reading a stored catalog needs none of the checks' code

        infos = {}
        for id in CHECKS if ids is None else ids:
            one = CHECKS[id]
            infos[id] = CheckInfo(
                id, one.title, one.rule, one.reason, one.fix, one.severity, one.level.value, one.surface, one.outcomes
            )
        return cls(infos, COMMON_OUTCOMES, REASONS)

    def describe(self, check: str, verdict: Verdict) -> str:
        """One sentence on what was observed. It holds crawled text: escape it wherever it is shown."""
        own = self.checks[check].outcomes if check in self.checks else {}
        sentence = own.get(verdict.outcome) or self.outcomes.get(verdict.outcome) or verdict.outcome
        sentence += "".join(
            note for key, note in _NOTES.items() if verdict.observed.get(key) and verdict.outcome != key
        )
        return re.sub(r"\{(\w+)\}", lambda name: format_value(verdict.observed.get(name[1], "?")), sentence)

    def dump(self) -> bytes:
        return formats.dump(asdict(self))

    @classmethod
    def from_json(cls, data: formats.Json) -> Self:
        return cls({id: CheckInfo(**info) for id, info in data["checks"].items()}, data["outcomes"], data["reasons"])


def format_value(value: object) -> str:
    """An observed value as text."""
    if isinstance(value, list | tuple):
        return ", ".join(map(format_value, value)) or "none"
    if isinstance(value, dict):
        return ", ".join(f"{key}: {format_value(item)}" for key, item in value.items()) or "none"
    return f"{value:,}" if type(value) is int else _IN_WORDS.get(str(value), str(value))
