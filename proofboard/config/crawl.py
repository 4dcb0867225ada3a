"""The `crawl` and `network` sections of proofboard.yml."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import PROXY_VARIABLE, Settings, proxy_of_environment
from proofboard.evidence.records import urls
from proofboard.evidence.user_files import Strict


def _routes(pairs: dict[str, str]) -> dict[str, str]:
    return dict(Routes.parse(pairs).table)


def _proxy(text: str) -> str:
    if not urls.normalize(text):
        raise ValueError("this is not an http or https URL. Write one such as http://proxy.example:3128")
    if "@" in urlsplit(text).netloc:
        raise ValueError(
            f"this file is committed, so it must hold no login. Move the whole URL to the environment variable "
            f"{PROXY_VARIABLE}, and change the password if the file was ever pushed"
        )
    return text


class CrawlSection(Strict):
    """The `crawl` section: how often, how much and how fast to fetch."""

    freshness_days: float = Field(default=7, ge=0, le=36_500)
    per_brand: int | None = Field(default=None, ge=1)
    per_crawl: int | None = Field(default=None, ge=1)
    grace_days: float = Field(default=7, ge=0, le=365)
    delay: float = Field(default=1.0, ge=0, le=3600)
    timeout: float = Field(default=20, gt=0, le=3600)


def usual_budget(sample_size: int) -> int:
    """Enough requests for a brand's checks, a sample and a redraw, if each page redirects and has two forms."""
    return 100 + 6 * sample_size


class NetworkSection(Strict):
    """The `network` section: which way requests go."""

    allow_private: bool = False
    routes: Annotated[dict[str, str], AfterValidator(_routes)] = {}
    proxy: Annotated[str, AfterValidator(_proxy)] | None = None


def crawler_settings(
    crawl: CrawlSection, network: NetworkSection, board_url: str | None, preview: Routes | None, *, trusted: bool
) -> Settings:
    """The crawler's settings. A preview's routes win over the board's, and its `*` replaces them all."""
    over = preview.table if preview else {}
    own = {} if "*" in over else {source: to for source, to in network.routes.items() if source not in over}
    return Settings(
        board_url=board_url,
        delay=crawl.delay,
        timeout=crawl.timeout,
        grace_days=crawl.grace_days,
        routes=Routes({**own, **over}, untrusted=frozenset(() if trusted else own)),
        allow_private=network.allow_private,
        proxy=proxy_of_environment() or network.proxy,
    )
