"""The facts that the top of an HTML page settles. They are all that most sampled pages and link targets are asked."""

from dataclasses import dataclass, field
from typing import Self

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page import ENOUGH_TEXT, Attributes, Page

_CONTENT_START = 2000


@dataclass(frozen=True)
class PageTop:
    """Each fact holds for the whole page, however much of it was parsed."""

    title: str
    heading: str
    """The first H1 that has text and stands outside navigation, sidebars and footers."""
    base: str
    link_tags: tuple[Attributes, ...]
    links_in_head: int
    """How many of the link tags, from the first, are in the head."""
    metas: tuple[Attributes, ...]
    """Those that have a name."""
    content_start: str = field(compare=False)
    """The first characters of `Page.content`. How many depends on where the parse stopped."""
    has_prose: bool
    """Whether the page has too much prose to be an app shell, a forwarding stub or a bare error page."""
    has_content: bool
    """Whether the main content is more than a login form would have around it."""
    head_ended: bool

    @property
    def canonicals(self) -> list[str]:
        return [tag["href"] for tag in self.link_tags if tag.get("rel") == "canonical" and tag.get("href")]

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(
            page.title,
            next((h.text for h in page.headings if h.level == 1 and h.text and not h.aside), ""),
            page.base,
            tuple(page.link_tags),
            page.links_in_head,
            tuple(meta for meta in page.metas if "name" in meta),
            page.content[:_CONTENT_START],
            texts.length(page.prose[:ENOUGH_TEXT]) >= ENOUGH_TEXT,
            texts.length(" ".join(page.content[: 20 * ENOUGH_TEXT].split())) >= ENOUGH_TEXT,
            "head" in page.ended,
        )
