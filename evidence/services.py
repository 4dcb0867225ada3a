"""The addresses of the services that all brands share. The registries' come from packageurl-python."""

import re

from packageurl.contrib import purl2url

from proofboard.evidence import urls


def _origin(url: str | None) -> str:
    return urls.origin(url or "")


PYPI = _origin(purl2url.get_repo_url("pkg:pypi/name"))
NPM = _origin(purl2url.get_download_url("pkg:npm/name@1"))
NPM_WEB = _origin(purl2url.get_repo_url("pkg:npm/name"))
GITHUB = _origin(purl2url.get_repo_url("pkg:github/owner/name"))
GITHUB_API = GITHUB.replace("://", "://api.")
PAGESPEED = "https://pagespeedonline.googleapis.com"

# Documented JSON APIs, used under their API terms and not under robots.txt.
APIS = frozenset({PYPI, NPM, GITHUB_API, PAGESPEED})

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
    return urls.domain(url) in {urls.domain(api) for api in APIS}


def repository_name(text: str) -> str | None:
    """`owner/name` if the text is exactly that."""
    match = _REPOSITORY.fullmatch(text)
    return f"{match[1]}/{match[2]}" if match and match[1].lower() not in _NOT_OWNERS else None


def repository_at(url: str) -> str | None:
    """`owner/name` of the GitHub repository that a normalized URL points into."""
    if urls.host(url).removeprefix("www.") != urls.host(GITHUB):
        return None
    return repository_name("/".join(urls.path(url).split("/")[1:3]))
