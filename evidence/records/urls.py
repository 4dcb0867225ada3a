"""One normal form for each URL, and what counts as the same origin, site, domain and page."""

import ipaddress
import re
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit

import idna
from publicsuffixlist import PSLFILE, PublicSuffixList

MAX_LENGTH = 2000
_DEFAULT_PORTS = {"http": 80, "https": 443}
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
_STORED = re.compile(r"https?://[a-z0-9_.:\[\]-]+/[!-~]*")
_PRIVATE_NAME = re.compile(r"(?:^[^.]*|\.(?:localhost|localdomain|local|internal|lan|home\.arpa|\d+|0x\w*))$")
# Listed here because what `ipaddress` calls private differs between Python releases, and a verdict must not.
_PRIVATE_NETWORKS = (
    "0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16",
    "::/127", "fc00::/7", "fe80::/10",
)  # fmt: skip
_UNESCAPED = "%/:@!$&'()*+,;=~?"
_PAGE_ENDING = re.compile(r"(?:/index(?:\.html?)?(?:\.mdx?)?|\.html?(?:\.mdx?)?|\.mdx?)$")


def normalize(url: str, base: str = "") -> str | None:
    """The absolute http(s) form of a URL with no fragment or credentials, or None if it has none."""
    if len(url) > MAX_LENGTH:
        return None
    try:
        parts = urlsplit(urljoin(base, url.strip()))
        name = _ascii_host(parts.hostname or "")
        if parts.scheme not in _DEFAULT_PORTS or not name:
            return None
        port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        path = quote(_without_dots(parts.path), _UNESCAPED, errors="surrogateescape")
        query = quote(parts.query, _UNESCAPED, errors="surrogateescape")
    except ValueError:
        return None
    return f"{parts.scheme}://{name}{port}{path}{'?' if query else ''}{query}"


def checked(url: str) -> str:
    """Refuse a URL that is unsafe to use with a ValueError. One read from a commit may be a stranger's."""
    if not _STORED.fullmatch(url) or not normalize(origin(url)):
        raise ValueError(f"unsafe URL {url!r}")
    return url


def _ascii_host(name: str) -> str | None:
    if ":" in name:
        return f"[{ipaddress.IPv6Address(name).compressed}]"
    name = name.rstrip(".")
    if not name.isascii():
        name = idna.encode(name, uts46=True).decode()
    return name if len(name) <= 253 and _HOST.fullmatch(name) else None


def _without_dots(path: str) -> str:
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments and segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)


def origin(url: str) -> str:
    """Scheme, host and port of a normalized URL."""
    return "/".join(url.split("/", 3)[:3])


def target(url: str) -> str:
    """Path and query of a normalized URL."""
    return url[len(origin(url)) :] or "/"


def path(url: str) -> str:
    """The path of a normalized URL."""
    return without_query(target(url))


def folder(url: str) -> str:
    """The URL of the folder that a page stands for: `/docs` and `/docs/index.html` both give `/docs/`."""
    parent, _, last = path(url).rpartition("/")
    is_file = not last or re.search(r"\.[A-Za-z]{2,5}$", last)
    return origin(url) + (f"{parent}/" if is_file else f"{parent}/{last}/")


def host(url: str) -> str:
    """The host name of a normalized URL."""
    return _host_of(origin(url))


@lru_cache(maxsize=1024)
def _host_of(origin: str) -> str:
    return urlsplit(origin).hostname or ""


def site(url: str) -> str:
    """The host of a normalized URL without `www.`, which is the same for all the URLs of one site."""
    return site_name(host(url))


def site_name(name: str) -> str:
    """The site that a host name belongs to: `www.acme.example` and `acme.example` are one."""
    return name.lower().removeprefix("www.")


def page_address(url: str) -> str:
    """The site and path of a normalized URL, without a last slash or `index.html`.

    Unlike `page_key`, this tells a page from its Markdown copy, since one may exist while the other does not.
    """
    return (site(url) + path(url)).removesuffix("index.html").rstrip("/")


@lru_cache(maxsize=1024)
def page_key(url: str) -> str:
    """The same for a page's usual URLs: either scheme, `www.`, a last slash, `index.html`, its `.md` copy.

    The URL need not be normalized. The docs sample is drawn by the hash of this key.
    """
    address, _, query = url.partition("#")[0].partition("://")[2].partition("?")
    name, slash, rest = address.partition("/")
    page = _PAGE_ENDING.sub("", unquote(slash + rest).rstrip("/"), count=1)
    return site_name(name) + page + (f"?{query}" if query else "")


def lies_under(url: str, folder: str) -> bool:
    """Whether a URL names a folder's own page, or anything below it."""
    return f"{page_key(without_query(url))}/".startswith(f"{page_key(folder)}/")


def without_query(url: str) -> str:
    """A URL up to its question mark."""
    return url.partition("?")[0]


def is_private(url: str) -> bool:
    """Whether a URL names localhost, a private address or a name with no public domain. No name is looked up."""
    return _is_private_host(host(url))


@lru_cache(maxsize=1024)
def _is_private_host(name: str) -> bool:
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return bool(_PRIVATE_NAME.search(name))
    address = getattr(address, "ipv4_mapped", None) or address
    return any(address in ipaddress.ip_network(network) for network in _PRIVATE_NETWORKS)


def domain(url: str) -> str:
    """The registrable domain of a normalized URL."""
    return registrable(host(url))


@lru_cache(maxsize=8192)
def registrable(name: str) -> str:
    """The registrable domain of a host name. An address or a bare name is its own domain."""
    if ":" in name or name.replace(".", "").isdigit():
        return name
    return str(_suffixes(_ending(name)).privatesuffix(name) or name)


@cache
def _suffixes(ending: str) -> PublicSuffixList:
    """Loading the whole list takes longer than an audit's fetches, and a name needs only its own ending's rules."""
    return PublicSuffixList(_rules().get(ending, []))


@cache
def _rules() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in Path(PSLFILE).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("//"):
            found.setdefault(_ending(line.strip()), []).append(line)
    return found


def _ending(name: str) -> str:
    """The last label. The list spells international ones in Unicode and hosts do not, so those share one group."""
    label = name.rpartition(".")[2]
    return label if label.isascii() and not label.startswith("xn--") else "xn--"
