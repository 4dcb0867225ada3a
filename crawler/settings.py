"""How a crawl behaves, and how it names itself."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from importlib import metadata

from proofboard.crawler.clock import SteadyClock
from proofboard.crawler.exchange import Exchange
from proofboard.crawler.routes import Routes
from proofboard.evidence.readers.robots import OUR_TOKEN
from proofboard.evidence.records import urls
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.fetch import Request
from proofboard.evidence.records.services import SERVICES
from proofboard.evidence.withdrawn_sites import WithdrawnSites

MAX_REDIRECTS = 5
MAX_BODY = 2 * 1024 * 1024
MAX_WAIT = 30.0
"""The longest Crawl-delay or Retry-After that is waited out."""
PUBLIC_DELAY = 1.0
"""The shortest pause between requests to a public address, whatever `delay` says."""
PROXY_VARIABLE = "PROOFBOARD_PROXY"


def _tokens() -> dict[str, str]:
    tokens = {}
    for service in SERVICES.values():
        token = os.environ.get(service.token_variable, "").strip() if service.token_variable else ""
        if token:
            tokens[service.name] = token
    return tokens


def proxy_of_environment() -> str | None:
    """The proxy's URL, which here may hold a login."""
    url = os.environ.get(PROXY_VARIABLE, "").strip()
    if url and not urls.normalize(url):
        raise BadInput(
            f"{PROXY_VARIABLE} is not an http or https URL. Write one such as http://NAME:PASSWORD@proxy.example:3128, "
            "with any / ? or # in the password percent-encoded."
        )
    return url or None


@dataclass(frozen=True)
class Settings:
    """The settings that every request of one crawl follows."""

    board_url: str | None = None
    delay: float = 1.0
    timeout: float = 20.0
    grace_days: float = 7
    """How long a URL's last answer stands in for it, counted from the first failed attempt."""
    routes: Routes = field(default_factory=Routes)
    withdrawn: WithdrawnSites = field(default_factory=WithdrawnSites)
    allow_private: bool = False
    typed_origins: frozenset[str] = frozenset()
    """Origins that the user typed on the command line, which may be private."""
    proxy: str | None = field(default_factory=proxy_of_environment, repr=False)
    local: Callable[[Request, str], Exchange | None] | None = None
    """Answers some URLs from a build folder, in place of the network."""
    clock: Callable[[], datetime] = field(default_factory=SteadyClock)
    tokens: Mapping[str, str] = field(default_factory=_tokens, repr=False)
    """By the name of the service."""

    @property
    def user_agent(self) -> str:
        name = f"{OUR_TOKEN}/{metadata.version('proofboard')}"
        return f"{name} (+{self.board_url.rstrip('/')}/bot/)" if self.board_url else name
