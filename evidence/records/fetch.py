"""The record of one fetch, whether it was answered, failed, or was never sent."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Self

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.formats import Json, sha256

Headers = tuple[tuple[str, str], ...]

# Variants: the ways in which one URL can be asked for.
PLAIN = ""
MARKDOWN = "markdown"
FETCH_TOOL = "tool"  # with the Accept header of Claude Code's fetch tool
RENDERED = "rendered"
AS_AGENT = "as:"
FIREWALL_AGENT = "Claude-User"
FIREWALL_TEST = AS_AGENT + FIREWALL_AGENT

# A manifest may be a stranger's, and `verify --live` sends what it lists.
_VARIANT = re.compile(r"[A-Za-z0-9:_-]*")
_BODY_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,80}")


class ErrorCause(StrEnum):
    """Why a fetch has no usable answer."""

    NO_SUCH_DOMAIN = "no_such_domain"
    CONNECTION_REFUSED = "connection_refused"
    BAD_CERTIFICATE = "bad_certificate"
    REDIRECT_LOOP = "redirect_loop"
    NEEDS_COOKIE = "needs_cookie"
    BAD_REDIRECT = "bad_redirect"
    TIMEOUT = "timeout"
    RESET = "reset"
    BAD_RESPONSE = "bad_response"
    NETWORK_DOWN = "network_down"
    ADDRESS_REFUSED = "address_refused"
    ROBOTS_DISALLOWED = "robots_disallowed"
    ROBOTS_UNREADABLE = "robots_unreadable"
    RATE_LIMITED = "rate_limited"
    BUDGET_EXHAUSTED = "budget_exhausted"
    NOT_PUBLIC = "not_public"
    SERVICE_OFF = "service_off"
    SERVICE_FAILED = "service_failed"
    ADDRESS_REDACTED = "address_redacted"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Request:
    """What to fetch. The role says why, and is no part of its identity: no URL is fetched twice for two roles."""

    url: str
    role: str = field(compare=False)
    variant: str = PLAIN

    @property
    def key(self) -> str:
        return f"{self.variant} {self.url}".lstrip()

    @property
    def is_optional(self) -> bool:
        """Whether it needs a service that a crawl may have off."""
        needs_token = bool(self.service and self.service.off_without_token)
        return needs_token or self.variant == RENDERED or self.is_for_owner_only

    @property
    def is_for_owner_only(self) -> bool:
        """Whether it tests an agent's name that we try only on a site whose owner asks."""
        return self.variant.startswith(AS_AGENT) and self.variant != FIREWALL_TEST

    @property
    def widens_sample(self) -> bool:
        """Whether it asks for one more page of an even draw, which a visit can do without."""
        return self.role == "sample" and self.variant == FETCH_TOOL

    @property
    def service(self) -> services.Service | None:
        """The shared service that this request is meant for."""
        return services.SERVICES.get(self.role)

    def api_at(self, url: str) -> services.Service | None:
        """The API that one hop of this request calls. A link that only points at an API is no call."""
        service = self.service
        return service if service and service.is_api and service.origin == urls.origin(url) else None

    @property
    def file_name(self) -> str:
        """Readable, the same in every crawl so that git diffs it, and safe whatever the URL holds."""
        slug = re.sub(r"[^a-z0-9]+", "-", f"{urls.path(self.url)} {self.variant}".lower())[-48:].strip("-")
        return f"{slug or 'index'}-{sha256(self.key.encode())[:12]}"


def robots_request(url: str) -> Request:
    """The request for the robots.txt that governs a URL."""
    return Request(f"{urls.origin(url)}/robots.txt", "robots")


@dataclass(frozen=True)
class Hop:
    """One redirect."""

    url: str
    status: int
    location: str


@dataclass(frozen=True)
class Body:
    """Where a response body is stored in the brand's folder."""

    path: str
    size: int
    sha256: str


@dataclass(frozen=True)
class FetchError:
    """Why a request got no answer, or was not sent."""

    cause: ErrorCause
    detail: str = ""


_PASSING = (
    ErrorCause.TIMEOUT,
    ErrorCause.RESET,
    ErrorCause.RATE_LIMITED,
    ErrorCause.NETWORK_DOWN,
    ErrorCause.ADDRESS_REDACTED,
)


@dataclass(frozen=True)
class Held:
    """Why an earlier visit's answer stands in this one: the attempt to fetch it again failed."""

    since: str
    """The time of the first of the failed attempts."""
    grace_days: float
    attempt: "Fetch"
    """This visit's failed attempt. Its body is not stored."""

    @property
    def is_within_grace(self) -> bool:
        elapsed = datetime.fromisoformat(self.attempt.time) - datetime.fromisoformat(self.since)
        return 0 <= elapsed.total_seconds() < self.grace_days * 86_400

    def to_json(self) -> Json:
        return vars(self) | {"attempt": self.attempt.to_json()}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        attempt = Fetch.from_json(data["attempt"])
        _time(attempt.time)
        return cls(_time(data["since"]), float(data["grace_days"]), attempt)


@dataclass(frozen=True)
class Fetch:
    """A request, and its answer or the reason that it has none."""

    request: Request
    time: str
    final_url: str
    request_headers: Headers = ()
    hops: tuple[Hop, ...] = ()
    status: int | None = None
    headers: Headers = ()
    body: Body | None = None
    cut: bool = False
    revalidated: bool = False
    routed: bool = False
    error: FetchError | None = None
    from_folder: bool = False
    """Answered from a build folder, by an audit."""
    held: Held | None = None
    """Set when all the other fields are an earlier visit's."""
    failing_since: str | None = None
    """For a passing fault that no answer is held for: the time of the first failed attempt."""

    @property
    def is_passing_fault(self) -> bool:
        """Whether it failed in a way that may soon be over: a timeout, a reset, a 5xx, a rate limit, or our network."""
        if self.error:
            return self.error.cause in _PASSING
        status = self.status or 0
        return status == 429 or status >= 500 or is_github_limit(self.final_url, status, self.headers)

    def header(self, name: str) -> str:
        """The first value of a response header, or an empty string."""
        return header(self.headers, name)

    def header_values(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key.lower() == name]

    def to_json(self) -> Json:
        fields = vars(self.request) | vars(self)
        del fields["request"], fields["held"], fields["failing_since"], fields["from_folder"]
        fields |= {
            "hops": list(map(vars, self.hops)),
            "body": self.body and vars(self.body),
            "error": self.error and vars(self.error),
        }
        optional = {
            "held": self.held and self.held.to_json(),
            "failing_since": self.failing_since,
            "from_folder": self.from_folder,
        }
        return fields | {key: value for key, value in optional.items() if value}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        body, error = data["body"], data["error"]
        if body and not _BODY_NAME.fullmatch(body["path"]):
            raise ValueError(f"unsafe body path {body['path']!r}")
        if not _VARIANT.fullmatch(data["variant"]):
            raise ValueError(f"unsafe variant {data['variant']!r}")
        return cls(
            request=Request(urls.checked(data["url"]), _text(data["role"]), data["variant"]),
            time=_text(data["time"]),
            final_url=urls.checked(data["final_url"]),
            request_headers=tuple((_text(name), _text(value)) for name, value in data["request_headers"]),
            hops=tuple(Hop(**hop) for hop in data["hops"]),
            status=None if data["status"] is None else int(data["status"]),
            headers=tuple((_text(name), _text(value)) for name, value in data["headers"]),
            body=Body(**body) if body else None,
            cut=data["cut"],
            revalidated=data["revalidated"],
            routed=data["routed"],
            error=FetchError(ErrorCause(error["cause"]), error["detail"]) if error else None,
            from_folder=bool(data.get("from_folder")),
            held=Held.from_json(data["held"]) if data.get("held") else None,
            failing_since=_time(data["failing_since"]) if data.get("failing_since") else None,
        )


def header(headers: Headers, name: str) -> str:
    """The first value of a header, by its name in lower case, or an empty string."""
    return next((value for key, value in headers if key.lower() == name), "")


def is_github_limit(url: str, status: int, headers: Headers) -> bool:
    """Whether an answer is the 403 that GitHub's API gives for a spent rate limit."""
    if status != 403 or urls.origin(url) != services.GITHUB_API:
        return False
    return header(headers, "x-ratelimit-remaining") == "0" or bool(header(headers, "retry-after"))


def _time(value: str) -> str:
    if not datetime.fromisoformat(value).tzinfo:
        raise ValueError(f"{value!r} has no time zone")
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{value!r} is not text")
    return value
