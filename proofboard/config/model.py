"""The shape of proofboard.yml."""

import re
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from proofboard.checks.core.rubric import EVEN_SAMPLE_SIZE, MOST_SAMPLE_SIZE
from proofboard.config.crawl import CrawlSection, NetworkSection
from proofboard.config.share import AgentEntry, PromptEntry, ShareSection
from proofboard.config.surfaces import parse_glob, parse_id, parse_package, parse_repo, parse_url, slug
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import SAFE_ID
from proofboard.evidence.user_files import Strict

MAX_BRANDS = 100_000
_COMMIT = re.compile(r"[0-9a-f]{7,64}")


def _listed(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return [item for item in re.split(r"\s*[,;|\n]\s*", value.strip()) if item]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _contact(text: str) -> str:
    if re.fullmatch(r"(mailto:)?[^\s@:/]+@[^\s@]+", text):
        return f"mailto:{text.removeprefix('mailto:')}"
    return parse_url(text)


def _date(text: str) -> str:
    try:
        return datetime.strptime(text, "%Y-%m-%d").date().isoformat()
    except ValueError:
        raise ValueError(f"{text!r} is not a date. Write it as 2026-12-25") from None


def _date_or_commit(text: str) -> str:
    """A branch or a tag can move, and an edition must not."""
    if _COMMIT.fullmatch(text.lower()):
        return text.lower()
    try:
        return _date(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a date such as 2026-12-25, or a commit's hash from `git log`") from None


Id = Annotated[str, AfterValidator(parse_id)]
Url = Annotated[str, AfterValidator(parse_url)]
Name = Annotated[str, Field(max_length=300), AfterValidator(_one_line)]
Tag = Annotated[str, Field(min_length=1, max_length=100), AfterValidator(_one_line)]
Names = Annotated[list[str], BeforeValidator(_listed)]
Ids = Annotated[list[Id], BeforeValidator(_listed)]
PackageId = Annotated[str, AfterValidator(lambda text: str(parse_package(text)))]


class NoteEntry(Strict):
    """A publisher's note on a brand, or the brand's reply."""

    date: Annotated[str, AfterValidator(_date)]
    by: Literal["publisher", "brand"] = "publisher"
    text: str = Field(min_length=1, max_length=5000)


class EditionEntry(Strict):
    """A report that the site publishes for a fixed period."""

    id: Id
    title: str | None = Field(default=None, max_length=300)
    start: Annotated[str, AfterValidator(_date_or_commit)] = Field(alias="from")
    end: Annotated[str, AfterValidator(_date_or_commit)] = Field(alias="to")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if "-" in self.start and "-" in self.end and self.start > self.end:
            raise ValueError(f"`from` ({self.start}) is later than `to` ({self.end}). Swap them")
        return self


Globs = Annotated[
    list[Annotated[str, AfterValidator(parse_glob)]],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(max_length=100),
]


class ScopeEntry(Strict):
    """Which URLs are a brand's docs, where Proofboard would take too much or too little."""

    include: Globs = []
    exclude: Globs = []


class BrandEntry(Strict):
    """One brand of a market: a bare domain, or a set of keys."""

    id: Id | None = None
    name: Name | None = None
    domain: Url
    docs: Url | None = None
    scope: ScopeEntry | None = None
    packages: Annotated[list[PackageId], BeforeValidator(_listed)] = []
    repo: Annotated[str, AfterValidator(parse_repo)] | None = None
    aliases: Names = []
    tags: Annotated[list[Tag], BeforeValidator(_listed), Field(max_length=50)] = []
    was: Ids = []
    status: Literal["under-review", "excluded"] | None = None
    notes: list[NoteEntry] = []

    @model_validator(mode="before")
    @classmethod
    def _bare_domain(cls, value: Any) -> Any:
        return {"domain": value} if isinstance(value, str) else value

    @property
    def address(self) -> str:
        """The home page with no scheme and no `www.`."""
        authority = urls.origin(self.domain).partition("://")[2]
        return urls.site_name(authority) + urls.path(self.domain).rstrip("/")


def default_id(entry: BrandEntry) -> str:
    """An id made from the brand's address, so that reordering the list or correcting a name does not change it."""
    id = slug(entry.address)
    return id if SAFE_ID.fullmatch(id) else f"{id}-site"


class MarketEntry(Strict):
    """One market, with the brands that compete in it."""

    id: Id
    was: Ids = []
    name: Name | None = None
    own: str | None = None
    rubric: str | None = None
    brands: list[BrandEntry] = Field(max_length=MAX_BRANDS)
    prompts: list[PromptEntry] = []
    prompts_file: str | None = None
    """Written as `prompts: FILE`."""

    @model_validator(mode="before")
    @classmethod
    def _named_file(cls, value: Any) -> Any:
        name = value.get("prompts") if isinstance(value, dict) else None
        if not isinstance(name, str):
            return value
        if not re.fullmatch(r"[^?\n]*[^.\s]\.[A-Za-z]{2,4}|\S+", name.strip()):
            raise ValueError("`prompts` is a list, or the name of a file. Put a single prompt in [brackets]")
        return value | {"prompts": [], "prompts_file": name}


class SiteSection(Strict):
    """How much of the site is built."""

    scorecards: int | None = Field(default=None, ge=1)
    """Full scorecards for only this many of each market's top brands. By default, for all."""


class ConfigFile(Strict):
    """The whole file, as its owner wrote it."""

    title: Name | None = None
    url: Url | None = None
    repository: Url | None = None
    contact: Annotated[str, AfterValidator(_contact)] | None = None
    rubric: str | None = None
    also: Names = []
    sample_seed: Name = ""
    sample_size: int = Field(default=EVEN_SAMPLE_SIZE, ge=1, le=MOST_SAMPLE_SIZE)
    withdrawn: Ids = []
    editions: list[EditionEntry] = []
    markets: list[MarketEntry] = Field(min_length=1)
    crawl: CrawlSection = CrawlSection()
    network: NetworkSection = NetworkSection()
    agents: list[AgentEntry] = []
    share: ShareSection = ShareSection()
    site: SiteSection = SiteSection()
