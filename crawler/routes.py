"""Sending an origin's requests to another origin: previews, mirrors, the demo and the tests."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.errors import BadInput

# Names for the shared services, so that a board can point one at a mirror without writing its address.
ALIASES = {name: service.origin for name, service in services.SERVICES.items()}
_THIS_MACHINE = ("127.0.0.1", "::1", "localhost")


@dataclass(frozen=True)
class Routes:
    """A table of origins whose requests are sent to another origin."""

    table: Mapping[str, str] = field(default_factory=dict)
    untrusted: frozenset[str] = frozenset()
    """The keys of the routes that an untrusted board wrote. They carry no token."""

    @classmethod
    def parse(cls, pairs: Mapping[str, str]) -> Self:
        """The routes that a user wrote. Raises a ValueError that says how to write a wrong one."""
        table = {}
        for source, written in pairs.items():
            if any("@" in text.split("://")[-1].partition("/")[0] for text in (source, written)):
                raise ValueError("a route takes no login. Write only the origins")
            key = source if source == "*" else ALIASES.get(source) or urls.normalize(source)
            if not key or (key != "*" and urls.target(key) != "/"):
                raise ValueError(
                    f'{source!r} is not an origin. Use one such as https://acme.example, "*", or one of: '
                    + ", ".join(ALIASES)
                )
            target = urls.normalize(written)
            if not target or "?" in target:
                raise ValueError(f"{written!r} is not an http or https origin. Use one such as http://127.0.0.1:8000")
            table[key.rstrip("/")] = target.rstrip("/")
        return cls(table)

    @classmethod
    def from_flags(cls, flags: Iterable[str]) -> Self:
        try:
            return cls.parse({flag.partition("=")[0]: flag.partition("=")[2] for flag in flags})
        except ValueError as error:
            raise BadInput(f"--route takes FROM=TO: {error}.") from error

    def target(self, url: str) -> str | None:
        """The URL to ask instead, if the origin is routed."""
        base = self.table.get(urls.origin(url)) or self.table.get("*")
        return base and base + urls.target(url)

    def may_carry_secrets(self, url: str) -> bool:
        """A route for every origin is meant for a site's preview, which must not get an API's token from elsewhere."""
        if self.is_untrusted(url):
            return False
        target = self.target(url)
        return not target or urls.origin(url) in self.table or urls.host(target) in _THIS_MACHINE

    def is_untrusted(self, url: str) -> bool:
        """Whether the URL takes a route that an untrusted board wrote."""
        origin = urls.origin(url)
        key = origin if origin in self.table else "*"
        return key in self.untrusted

    def restore(self, location: str, url: str) -> str:
        """A routed server redirects to its own address. The evidence keeps the original's."""
        origin = urls.origin(url)
        routed = [(origin, self.target(origin)), *((source, f"{to}/") for source, to in self.table.items())]
        for source, base in routed:
            if base and source != "*" and _server(base) == _server(location):
                return source + "/" + urls.target(location).removeprefix(urls.path(base)).removeprefix("/")
        return location


def _server(url: str) -> str:
    """A server may not know its own scheme or port. On this machine, the port is all that tells two apart."""
    host = urls.host(url)
    return f"{host}:{urlsplit(url).port}" if host in _THIS_MACHINE else host


def forwarding_headers(url: str) -> dict[str, str]:
    """The headers that tell a routed server which origin a request was for."""
    scheme, _, authority = urls.origin(url).partition("://")
    return {"X-Forwarded-Host": authority, "X-Forwarded-Proto": scheme}
