"""The addresses of the services that all brands share. The registries' come from packageurl-python."""

import re
from dataclasses import dataclass
from functools import cache

from packageurl.contrib import purl2url

from proofboard.evidence.records import urls


def _origin(url: str | None) -> str:
    return urls.origin(url or "")


PYPI = _origin(purl2url.get_repo_url("pkg:pypi/name"))
NPM = _origin(purl2url.get_download_url("pkg:npm/name@1"))
NPM_WEB = _origin(purl2url.get_repo_url("pkg:npm/name"))
GITHUB = _origin(purl2url.get_repo_url("pkg:github/owner/name"))
GITHUB_API = GITHUB.replace("://", "://api.")
PAGESPEED = "https://pagespeedonline.googleapis.com"


@dataclass(frozen=True)
class Service:
    """An outside service that all brands share, and how the crawler must treat it."""

    name: str
    """Its name in `routes`, and the role of a request to it."""
    origin: str
    is_api: bool = True
    """A documented API is used under its own terms, so robots.txt does not apply to a call."""
    accept: str = "application/json"
    revalidate: bool = True
    """Whether a stored answer may be confirmed with a conditional request."""
    token_variable: str | None = None
    """The environment variable that holds its token."""
    token_parameter: str | None = None
    """The query parameter that carries the token. With none, it is sent as a bearer token."""
    off_without_token: str | None = None
    """For a service that needs its token: what to tell the user when there is none."""
    timeout_factor: int = 1


SERVICES = {
    service.name: service
    for service in (
        Service("pypi", PYPI),
        Service("npm", NPM),
        Service("github", GITHUB, is_api=False, revalidate=False),
        Service(
            "github-api",
            GITHUB_API,
            accept="application/vnd.github+json",
            token_variable="GITHUB_TOKEN",
        ),
        Service(
            "pagespeed",
            PAGESPEED,
            revalidate=False,
            token_variable="PAGESPEED_API_KEY",
            token_parameter="key",
            off_without_token="PageSpeed Insights is off. Set PAGESPEED_API_KEY to turn it on.",
            timeout_factor=4,  # it loads the page in a browser before it answers
        ),
    )
}
APIS = frozenset(service.origin for service in SERVICES.values() if service.is_api)

_REPOSITORY = re.compile(r"([A-Za-z0-9][A-Za-z0-9_-]{0,38})/(?!\.+$)([A-Za-z0-9_.-]{1,100}?)(?:\.git)?")
_NOT_OWNERS = {
    "advisories",
    "collections",
    "customer-stories",
    "user-attachments",
    "about",
    "apps",
    "features",
    "marketplace",
    "orgs",
    "settings",
    "sponsors",
    "topics",
    "users",
}


def is_shared(url: str) -> bool:
    """Whether a URL is on the domain of a registry, GitHub or PageSpeed."""
    return urls.domain(url) in _shared_domains()


@cache
def _shared_domains() -> frozenset[str]:
    return frozenset(map(urls.domain, APIS))


def repository_name(text: str) -> str | None:
    """`owner/name` if the text is exactly that."""
    match = _REPOSITORY.fullmatch(text)
    return f"{match[1]}/{match[2]}" if match and match[1].lower() not in _NOT_OWNERS else None


def repository_at(url: str) -> str | None:
    """`owner/name` of the GitHub repository that a normalized URL points into."""
    if urls.site(url) != urls.site(GITHUB):
        return None
    return repository_name("/".join(urls.path(url).split("/")[1:3]))
