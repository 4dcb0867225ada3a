"""The shape of proofboard.yml."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from proofboard.config.share import AgentEntry, PromptEntry, ShareSection
from proofboard.config.surfaces import parse_id, parse_package, parse_repo, parse_url
from proofboard.crawler.routes import Routes
from proofboard.evidence import urls
from proofboard.evidence.user_files import Strict

MAX_BRANDS = 10_000


def _listed(value: Any) -> Any:
    return [item for item in re.split(r"\s*[,;|\n]\s*", value.strip()) if item] if isinstance(value, str) else value


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _contact(text: str) -> str:
    if re.fullmatch(r"(mailto:)?[^\s@:/]+@[^\s@]+", text):
        return f"mailto:{text.removeprefix('mailto:')}"
    return parse_url(text)


def _routes(pairs: dict[str, str]) -> dict[str, str]:
    return dict(Routes.parse(pairs).table)


def _proxy(text: str) -> str:
    if not urls.normalize(text):
        raise ValueError("this is not an http or https URL. Write one such as http://proxy.example:3128")
    return text


Id = Annotated[str, AfterValidator(parse_id)]
Url = Annotated[str, AfterValidator(parse_url)]
Name = Annotated[str, Field(max_length=300), AfterValidator(_one_line)]
Names = Annotated[list[str], BeforeValidator(_listed)]


class BrandEntry(Strict):
    id: Id | None = None
    name: Name | None = None
    domain: Url
    docs: Url | None = None
    packages: Annotated[
        list[Annotated[str, AfterValidator(lambda text: str(parse_package(text)))]], BeforeValidator(_listed)
    ] = []
    repo: Annotated[str, AfterValidator(parse_repo)] | None = None
    aliases: Names = []

    @model_validator(mode="before")
    @classmethod
    def _bare_domain(cls, value: Any) -> Any:
        return {"domain": value} if isinstance(value, str) else value


class MarketEntry(Strict):
    id: Id
    name: Name | None = None
    own: str | None = None
    rubric: str | None = None
    brands: list[BrandEntry] = Field(max_length=MAX_BRANDS)
    prompts: list[PromptEntry] = []


class CrawlSection(Strict):
    freshness_days: float = Field(default=7, ge=0, le=36_500)
    per_brand: int = Field(default=40, ge=1)
    per_crawl: int = Field(default=300, ge=1)
    delay: float = Field(default=1.0, ge=0, le=3600)
    timeout: float = Field(default=20, gt=0, le=3600)


class NetworkSection(Strict):
    allow_private: bool = False
    routes: Annotated[dict[str, str], AfterValidator(_routes)] = {}
    proxy: Annotated[str, AfterValidator(_proxy)] | None = None


class ConfigFile(Strict):
    title: Name | None = None
    url: Url | None = None
    repository: Url | None = None
    contact: Annotated[str, AfterValidator(_contact)] | None = None
    rubric: str | None = None
    also: Names = []
    markets: list[MarketEntry] = Field(min_length=1)
    crawl: CrawlSection = CrawlSection()
    network: NetworkSection = NetworkSection()
    agents: list[AgentEntry] = []
    share: ShareSection = ShareSection()
