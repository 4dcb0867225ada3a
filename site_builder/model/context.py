"""What goes into one build of the site, and what comes out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from proofboard.evidence.records.crawl import Publication
from proofboard.evidence.records.formats import Json
from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.public import PublicTimeline
from proofboard.reports.commits.snapshot import Snapshot

INTRO = "<!--intro-->"
"""In a page's HTML, where the user's own page of the same address is shown."""


@dataclass(frozen=True)
class Bot:
    """How the crawler behaves, for the page that its user agent links."""

    token: str
    user_agent: str
    delay: float
    per_brand: int
    freshness_days: float
    max_redirects: int
    max_body: int
    max_wait: float


@dataclass(frozen=True)
class BuildContext:
    """The history and the settings that one build of the site is made from."""

    timeline: PublicTimeline
    publication: Publication
    bot: Bot
    with_share: bool
    install_source: str | None = None
    """Where a reader can install Proofboard from, if that is known."""
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By brand: the other names that it goes by."""

    @cached_property
    def identities(self) -> Identities:
        return Identities(self.timeline.points, withdrawn=self.timeline.withdrawn_ids)

    @cached_property
    def crawls(self) -> list[Snapshot]:
        """Oldest first, under today's ids and with no withdrawn brand's name."""
        return self.identities.for_site(self.timeline.points)

    @property
    def latest(self) -> Snapshot:
        return self.crawls[-1]


@dataclass(frozen=True)
class Page:
    """One page of the site. The title and the description are plain text, and the HTML goes inside the theme."""

    path: str
    title: str
    description: str
    html: str
    modified: str
    listed: bool = True
    """Whether it is in the sitemap and in the theme's search."""
    has_markdown: bool = True
    """Whether it has a Markdown copy, at its address plus index.md."""
    feed: str | None = None
    schema: Json = field(default_factory=dict)
    """What its JSON-LD says beyond its name, description, address and date."""
    menu: str | None = None
    """Its entry in the site's menu, if it has one."""
    image: str | None = None
    """The address of its social preview image."""


@dataclass(frozen=True)
class Asset:
    """A file that is published as it is."""

    path: str
    text: str | bytes
