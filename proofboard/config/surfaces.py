"""Ids, URLs, packages and repositories as people write them. A parser's ValueError says how to fix the text."""

import re
from urllib.parse import unquote, urlsplit

from packageurl import PackageURL

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import SAFE_ID, Package

_HAS_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+-]*:(?!\d+(?:/|$))")
_PYPI_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,200}[A-Za-z0-9])?")
_NPM_NAME = re.compile(r"(?:@[a-z0-9][a-z0-9._-]{0,100}/)?[A-Za-z0-9][A-Za-z0-9._-]{0,200}")
_TRACKING = re.compile(r"(utm_\w+|gclid|fbclid)=")


def parse_id(text: str) -> str:
    """An id that is safe as a folder's name and in a URL."""
    if not SAFE_ID.fullmatch(text) or ".." in text or text.endswith(".json") or text == "sha256sums":
        example = slug(text)
        if example == text or not SAFE_ID.fullmatch(example):
            example = "acme"
        raise ValueError(
            f"{text!r} is not a safe id, which names a folder and a URL. Use lower-case letters, digits and hyphens, "
            f"such as {example!r}"
        )
    return text


def slug(text: str) -> str:
    """A text's letters and digits in lower case, with hyphens between its words."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-")


def parse_url(text: str) -> str:
    """A site's normalized URL, without tracking parameters. A bare domain means https."""
    written = text.strip().strip("<>")
    absolute = written if _HAS_SCHEME.match(written) else f"https://{written.removeprefix('//')}"
    url = None if re.search(r"\s", written) else urls.normalize(absolute)
    if not url or not (re.search(r"[.:]", urls.host(url)) or urls.host(url) == "localhost"):
        raise ValueError(f"{text!r} is not a domain or an http or https URL. Write one such as https://acme.example/")
    if "@" in urlsplit(absolute).netloc:
        raise ValueError("this is an e-mail address or holds a login. Write the site's public address alone")
    address, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if not _TRACKING.match(part))
    return f"{address}?{kept}" if kept else address


def parse_glob(text: str) -> str:
    """A glob of URLs, or of paths if it starts with a slash. A bare domain means https."""
    glob = text.strip()
    if glob.startswith(("/", "*")) and not glob.startswith("//"):
        return glob
    scheme, _, rest = glob.removeprefix("//").rpartition("://")
    host, _, path = rest.partition("/")
    if scheme.lower() not in ("", "http", "https") or not re.fullmatch(r"[\w*-]+(?:[.:][\w*-]+)+", host):
        raise ValueError(f"{text!r} is not a glob of URLs. Write one such as /docs/api/* or https://acme.example/api/*")
    return f"{scheme.lower() or 'https'}://{host.lower()}/{path}"


def parse_package(text: str) -> Package:
    """The package that a text names, as `pypi:NAME`, `npm:NAME`, a purl or its page's URL."""
    registry, name = _registry_and_name(text.strip())
    if registry == "pypi" and _PYPI_NAME.fullmatch(name):
        return Package("pypi", re.sub(r"[-_.]+", "-", name).lower())
    if registry == "npm" and _NPM_NAME.fullmatch(name):
        return Package("npm", name)
    raise ValueError(
        f"{text!r} is not a package id. Write pypi:NAME or npm:NAME, a purl, or the URL of its page on PyPI or npm"
    )


def _registry_and_name(text: str) -> tuple[str, str]:
    if text.startswith("pkg:"):
        try:
            purl = PackageURL.from_string(text)
        except ValueError:
            return "", ""
        return purl.type, "/".join(filter(None, (purl.namespace, purl.name)))
    url = urls.normalize(text if "://" in text else f"https://{text}") if "/" in text else None
    if url and urls.domain(url) in (urls.domain(services.PYPI), urls.domain(services.NPM_WEB)):
        page = re.match(r"/(?:project|package|p)/((?:@[^/]+/)?[^/]+)", unquote(urls.path(url)))
        registry = "pypi" if urls.domain(url) == urls.domain(services.PYPI) else "npm"
        return registry, page[1] if page else ""
    registry, _, name = text.partition(":")
    return registry.strip().lower(), name.strip()


def parse_repo(text: str) -> str:
    """A GitHub repository as OWNER/NAME, from that or from its URL."""
    written = text.strip().rstrip("/").replace(f"git@{urls.host(services.GITHUB)}:", "")
    url = urls.normalize(written if "://" in written else f"https://{written}")
    name = services.repository_name(written) or (url and services.repository_at(url))
    if name:
        return name
    raise ValueError(f"{text!r} is not a GitHub repository. Write OWNER/NAME, or the URL of the repository's page")
