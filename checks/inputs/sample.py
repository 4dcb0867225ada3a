"""Which pages of a brand's docs were chosen, and from what."""

from dataclasses import dataclass, field
from typing import Literal, Self

from proofboard.evidence.records.formats import Json

Origin = Literal["declared", "found", "site"]
"""Where the docs page came from: the board's listing, a link on the home page, or nowhere, so it is the home page."""
MOST_LINKED = 5000
"""How many pages may be known from links alone. A calendar or a search has no end."""
STRAY = "prose"
"""The source of a URL that is only a broken link in some page's text."""


@dataclass(frozen=True)
class Sample:
    """The sampled pages. The fields from `root` on are set by an even draw alone."""

    docs: str
    origin: Origin
    pages: dict[str, str]
    """Each page's URL, and what named it: `docs`, `sitemap`, `llms.txt`, `links` or `prose`."""
    listed: int
    """How many pages of the docs are known."""
    complete: bool = False
    """Whether every known page was read, and named no other."""
    root: str | None = None
    why: str | None = None
    """Why the root was taken for the docs."""
    indexes: list[str] = field(default_factory=list)
    """The pages that were read and are only lists of links."""
    limit: str | None = None
    """What kept us from knowing or reading more: `lists`, `pages`, `scope` or `budget`."""
    too_small: bool = False
    """Whether that limit left too few pages for a rank."""
    provisional: bool = False
    """Whether these are the pages of a visit that was made under other settings or another rubric."""
    redrawn: bool = False
    tenths: tuple[int, int] | None = None
    """What these pages earn, and their ceiling, with every check that reads no sampled page taken as passed."""

    @property
    def keys(self) -> tuple[str, ...]:
        """What the next crawl needs in order to keep the pages of a list that is then withheld."""
        return tuple(f"{source} {url}" for url, source in self.pages.items())

    def to_json(self) -> Json:
        return vars(self) | {"tenths": self.tenths and list(self.tenths)}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        tenths = data.get("tenths")
        fields: Json = data | {"pages": dict(data["pages"]), "tenths": tenths and (int(tenths[0]), int(tenths[1]))}
        return cls(**fields)
