"""Takes out of a fetch whatever the site may have told us alone, before the fetch is stored.

A URL that was asked for came from the config or from a stored page, so it is public. One that a header gave may be
signed, or carry a session. Each of its values is kept only if public text already holds it. The others become
placeholders, which this visit can still ask for: it remembers what each stands for.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import unquote

from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.routes import Routes
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import Body, ErrorCause, Fetch, Headers, Hop
from proofboard.evidence.records.formats import sha256
from proofboard.evidence.safe_headers import REDACTED, safe_headers

PLACEHOLDER = re.compile(rf"{REDACTED}-[0-9a-f]{{8}}")
_LINK_TARGET = re.compile(r"(?<=<)[^<>]*(?=>)")
_LINK_PIECE = re.compile(r'<(?P<href>[^<>]*)>|;\s*(?P<parameter>[\w*-]+)\s*=\s*(?:"[^"]*"?|[^;,\s]*)')
_SAFE_LINK_PARAMETERS = ("rel", "type", "hreflang", "as", "media", "crossorigin")
_WORDS_OF_A_PAGE = 80
SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,15}:")
_NAME = re.compile(r"[\w.%-]{1,40}=")
_FILE_TYPE = re.compile(r"(\.[A-Za-z]{2,5})?$")
_UNBROKEN = re.compile(r"[A-Za-z0-9]{8,}")
_WORD_OR_NUMBER = re.compile(r"[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|\d+")
_HEX = re.compile(r"[0-9a-f]{12}", re.I)


@dataclass(frozen=True)
class Part:
    """A piece of a URL. Only its `value` could be secret, and most pieces have none."""

    before: str
    value: str = ""
    after: str = ""
    is_parameter: bool = False

    @property
    def text(self) -> str:
        return self.before + self.value + self.after


def parts(url: str) -> list[Part]:
    """Cut a normalized URL or a relative link into parts, whose texts together are the URL."""
    origin = urls.origin(url) if SCHEME.match(url) else ""
    path, mark, query = url.removeprefix(origin).partition("?")
    found = [Part(origin), *map(_path_part, re.split("([/;])", path)), Part(mark)]
    for piece in re.split("(&)", query):
        found.append(Part(piece) if piece == "&" else _parameter(piece))
    return found


def looks_random(text: str) -> bool:
    """Whether a text looks like a key or a signature, and not like words or a version."""
    return len(text) >= 12 and bool(random_runs(text))


def random_runs(text: str) -> list[str]:
    """The unbroken runs of letters and digits that are very long, or hexadecimal, or change too often to be words.

    This misses about 2 in 100 random keys of 22 characters, and 2 in 1,000 of 32.
    """
    return [
        run
        for run in _UNBROKEN.findall(unquote(text))
        if len(run) >= 32 or _HEX.search(run) or len(run) <= 3 * len(_WORD_OR_NUMBER.findall(run))
    ]


def _path_part(piece: str) -> Part:
    """A path names a page, so it is taken for a secret only where it has a parameter or looks random."""
    if "=" in piece:
        return _parameter(piece)
    stem = _FILE_TYPE.sub("", piece, count=1)
    return Part("", stem, piece.removeprefix(stem)) if looks_random(stem) else Part(piece)


def _parameter(piece: str) -> Part:
    found = _NAME.match(piece)
    name = found[0] if found and not looks_random(found[0]) else ""
    return Part(name, piece.removeprefix(name), is_parameter=True)


class Redactor:
    """Redacts the fetches of one visit. `stored_bodies` gives the bodies that the visit has stored so far."""

    def __init__(self, routes: Routes, stored_bodies: Callable[[], Iterable[bytes]]) -> None:
        self._routes = routes
        self._stored_bodies = stored_bodies
        self._values: dict[str, str] = {}
        self._placeholders: dict[str, str] = {}
        self._path_secrets: list[str] = []

    def reveal(self, url: str) -> str:
        """The URL to send for one that may hold placeholders."""
        if any(placeholder not in self._values for placeholder in PLACEHOLDER.findall(url)):
            raise RequestFailed(ErrorCause.ADDRESS_REDACTED)
        return PLACEHOLDER.sub(lambda found: self._values[found[0]], url)

    def redact(self, fetch: Fetch, body: bytes) -> tuple[Fetch, bytes]:
        """The fetch and its body as they may be stored."""
        asked = fetch.request.url
        headers = _change_links(safe_headers(fetch.headers), partial(self._plain_links, fetch.final_url))
        links = [href for name, value in headers if name.lower() == "link" for href in _LINK_TARGET.findall(value)]
        targets = [hop.location for hop in fetch.hops]
        secrets = self._secrets([*targets, *links], fetch, body)
        for secret in secrets:
            self._remember(asked, secret)
        self._path_secrets += [secret.value for secret in secrets if not secret.is_parameter]

        stored = {url: self._hide(url, secrets) for url in targets}
        stored[fetch.hops[0].url if fetch.hops else fetch.final_url] = asked
        hops = tuple(Hop(stored[hop.url], hop.status, stored[hop.location]) for hop in fetch.hops)
        headers = _change_links(headers, partial(_LINK_TARGET.sub, lambda href: self._hide(href[0], secrets)))
        redacted = replace(fetch, hops=hops, final_url=stored[fetch.final_url], headers=headers)

        echoes = [secret.value for secret in secrets]
        echoes += [self._values[found] for found in PLACEHOLDER.findall(asked) if found in self._values]
        if fetch.request.role != "robots":  # a page must have one name in the whole visit, also in a later sitemap
            echoes += self._path_secrets
        return redacted, self._without_echoes(body, echoes)

    def _plain_links(self, page: str, header: str) -> str:
        """A Link header with no login, fragment, nonce, route's real address or anything that is not a link."""
        links: list[str] = []
        for piece in _LINK_PIECE.finditer(header):
            if not piece["parameter"]:
                links.append(f"<{self._plain_target(piece['href'], page)}>")
            elif links and piece["parameter"].lower() in _SAFE_LINK_PARAMETERS:
                links[-1] += piece[0]
        return ", ".join(links)

    def _plain_target(self, href: str, page: str) -> str:
        href = href.strip().partition("#")[0]
        if not (href.startswith("//") or SCHEME.match(href)):
            return href
        url = urls.normalize(href, page)
        return self._routes.restore(url, page) if url else only_scheme(href)

    def _secrets(self, addresses: list[str], fetch: Fetch, body: bytes) -> list[Part]:
        """The parts of these URLs whose values no public text holds."""
        asked = unquote(fetch.request.url)
        found = []
        for part in dict.fromkeys(part for url in addresses for part in parts(url)):
            if unquote(part.value) in asked or PLACEHOLDER.search(part.value):
                continue
            if part.text.encode() not in body or not _is_page_name(part, fetch, body):
                found.append(part)
        if not found:
            return []
        for earlier in self._stored_bodies():
            found = [part for part in found if part.text.encode() not in earlier]
        return found

    def _remember(self, asked: str, secret: Part) -> None:
        """A placeholder is made from public text alone. It is the same in every visit, and tells two pages apart."""
        seed = f"{asked} {secret.before}"
        while secret.value not in self._placeholders:
            seed = sha256(seed.encode())
            placeholder = f"{REDACTED}-{seed[:8]}"
            if placeholder not in self._values:
                self._values[placeholder] = secret.value
                self._placeholders[secret.value] = placeholder

    def _hide(self, url: str, secrets: list[Part]) -> str:
        hidden = {secret: replace(secret, value=self._placeholders[secret.value]) for secret in secrets}
        return "".join(hidden.get(part, part).text for part in parts(url))

    def _without_echoes(self, body: bytes, values: list[str]) -> bytes:
        """A value that could be a word stays in the body, since the page may be about it."""
        for value in filter(looks_random, values):
            # A page may escape the value in any way, but leaves its runs of letters and digits as they are.
            for form in (value, unquote(value), *random_runs(value)):
                body = body.replace(form.encode(), self._placeholders[value].encode())
        return body


def only_scheme(location: str) -> str:
    """What is stored of an address that is not a web address."""
    scheme = SCHEME.match(location)
    return f"{scheme[0] if scheme else ''}{REDACTED}"


def _is_page_name(part: Part, fetch: Fetch, body: bytes) -> bool:
    """For a part that the page itself repeats. A sign-in page repeats its state, which does not make that public."""
    if not looks_random(part.value):
        return True
    doc = Document(replace(fetch, body=Body("", len(body), "")), lambda _: body, {})
    is_open_page = fetch.status == 200 and doc.is_html and doc.page.words >= _WORDS_OF_A_PAGE
    return not part.is_parameter and is_open_page and not doc.page.asks_for_password


def _change_links(headers: Headers, change: Callable[[str], str]) -> Headers:
    return tuple((name, change(value) if name.lower() == "link" else value) for name, value in headers)
