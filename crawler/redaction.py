"""Takes out of a fetch whatever the site may have told us alone, before the fetch is stored.

A URL that was asked for came from the config or from a stored page, so it is public. One that a header gave may be
signed, or carry a session. Each of its values is kept only if public text already holds it. The others become
placeholders, which this visit can still ask for: it remembers what each stands for.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from urllib.parse import unquote

from proofboard.crawler.exchange import RequestFailed
from proofboard.crawler.routes import Routes
from proofboard.crawler.url_parts import SCHEME, Part, looks_random, parts
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import ErrorCause, Fetch, Headers, Hop
from proofboard.evidence.records.formats import sha256
from proofboard.evidence.safe_headers import REDACTED, safe_headers

PLACEHOLDER = re.compile(rf"{REDACTED}-[0-9a-f]{{8}}")
_LINK_TARGET = re.compile(r"(?<=<)[^<>]*(?=>)")
_LINK_PIECE = re.compile(r'<(?P<href>[^<>]*)>|;\s*(?P<parameter>[\w*-]+)\s*=\s*(?:"[^"]*"?|[^;,\s]*)')
_SAFE_LINK_PARAMETERS = ("rel", "type", "hreflang", "as", "media", "crossorigin")


class Redactor:
    """Redacts the fetches of one visit. `stored_bodies` gives the bodies that the visit has stored so far."""

    def __init__(self, routes: Routes, stored_bodies: Callable[[], Iterable[bytes]]) -> None:
        self._routes = routes
        self._stored_bodies = stored_bodies
        self._values: dict[str, str] = {}
        self._placeholders: dict[str, str] = {}

    def reveal(self, url: str) -> str:
        """The URL to send for one that may hold placeholders."""
        if any(placeholder not in self._values for placeholder in PLACEHOLDER.findall(url)):
            raise RequestFailed(ErrorCause.ADDRESS_REDACTED)
        return PLACEHOLDER.sub(lambda found: self._values[found[0]], url)

    def redact(self, fetch: Fetch, body: bytes) -> tuple[Fetch, bytes]:
        """The fetch and its body as they may be stored."""
        asked = fetch.request.url
        headers = _change_links(safe_headers(fetch.headers), _LINK_PIECE, partial(self._plain_link, fetch.final_url))
        links = [href for name, value in headers if name.lower() == "link" for href in _LINK_TARGET.findall(value)]
        targets = [hop.location for hop in fetch.hops if urls.normalize(hop.location)]
        secrets = self._secrets([*targets, *links], asked, body)
        for secret in secrets:
            self._remember(asked, secret)

        stored = {url: self._hide(url, secrets) for url in targets}
        stored[fetch.hops[0].url if fetch.hops else fetch.final_url] = asked
        hops = tuple(
            Hop(stored[hop.url], hop.status, stored.get(hop.location) or _only_scheme(hop.location))
            for hop in fetch.hops
        )
        headers = _change_links(headers, _LINK_TARGET, lambda href: self._hide(href[0], secrets))

        echoes = [secret.value for secret in secrets if secret.is_parameter]
        echoes += [self._values[found] for found in PLACEHOLDER.findall(asked) if found in self._values]
        redacted = replace(fetch, hops=hops, final_url=stored[fetch.final_url], headers=headers)
        return redacted, self._without_echoes(body, echoes)

    def _plain_link(self, page: str, piece: re.Match[str]) -> str:
        """A piece of a Link header with no login, fragment, nonce or route's real address."""
        if piece["parameter"]:
            return piece[0] if piece["parameter"].lower() in _SAFE_LINK_PARAMETERS else ""
        href = piece["href"].strip().partition("#")[0]
        if href.startswith("//") or SCHEME.match(href):
            url = urls.normalize(href, page)
            href = self._routes.restore(url, page) if url else _only_scheme(href)
        return f"<{href}>"

    def _secrets(self, addresses: list[str], asked: str, body: bytes) -> list[Part]:
        """The parts of these URLs whose values no public text holds."""
        found = []
        for part in dict.fromkeys(part for url in addresses for part in parts(url)):
            if unquote(part.value) in unquote(asked) or PLACEHOLDER.search(part.value):
                continue
            # A sign-in page repeats its own state, which does not make that public.
            is_echo = part.is_parameter and looks_random(part.value)
            if is_echo or part.text.encode() not in body:
                found.append(part)
        for earlier in self._stored_bodies() if found else ():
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
            for form in (value, unquote(value)):
                body = body.replace(form.encode(), self._placeholders[value].encode())
        return body


def _change_links(headers: Headers, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> Headers:
    return tuple((name, pattern.sub(change, value) if name.lower() == "link" else value) for name, value in headers)


def _only_scheme(location: str) -> str:
    scheme = SCHEME.match(location)
    return f"{scheme[0] if scheme else ''}{REDACTED}"
