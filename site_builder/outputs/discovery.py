"""The files through which crawlers and agents find the site's pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.outputs.markdown_copy import as_text
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import as_target
from proofboard.site_builder.rendering.renderer import Renderer

_SECTIONS = {"markets": "Leaderboards", "leaderboards": "Leaderboards", "method": "Method", "changes": "Changes"}
_SITEMAP_SIZE = 45_000  # the format allows 50,000, and the first file also gets the user's pages


@dataclass(frozen=True)
class SitemapEntry:
    """A page that the sitemaps and llms.txt list."""

    path: str
    markdown: str
    title: str
    description: str
    modified: str | None
    """None for the user's own pages."""


def discovery_files(renderer: Renderer, pages: Sequence[SitemapEntry]) -> Iterator[Asset]:
    """The sitemaps, robots.txt and llms.txt. A board with no `url` has no XML sitemap, which needs absolute URLs."""
    publication = renderer.context.publication
    pages = sorted(pages, key=lambda page: page.path.count("/"))
    url = as_target(publication.url or "")
    ours = [page for page in pages if page.modified]
    sitemaps = []  # Markup marks text that is already escaped for its own format, which is not HTML
    for start in range(0, len(ours), _SITEMAP_SIZE) if url else ():
        path = f"sitemap-{start // _SITEMAP_SIZE + 1}.xml" if start else paths.SITEMAP
        part = ours[start : start + _SITEMAP_SIZE]
        yield renderer.asset("sitemap.xml", path, url=url, pages=part, with_user_pages=not start)
        sitemaps.append(Markup(url + path))
    if not url:
        yield Asset(paths.SITEMAP, "")  # MkDocs writes no file for an empty template
    yield renderer.asset("robots.txt", "robots.txt", sitemaps=sitemaps)
    main = [page for page in pages if not paths.is_detail(page.path)]
    for path, listed in (("llms.txt", main), ("sitemap.md", pages)):
        sections: dict[str, list[tuple[Markup, ...]]] = {name: [] for name in ("Leaderboards", "The board")}
        for page in listed:
            target = as_target((publication.url or "") + page.markdown)
            link = tuple(map(Markup, (as_text(page.title), target, as_text(page.description))))
            sections.setdefault(_SECTIONS.get(page.path.partition("/")[0], "The board"), []).append(link)
        everything = Markup(as_target(f"{publication.url or ''}sitemap.md")) if listed is main else None
        yield renderer.asset(
            "index.txt", path, title=Markup(as_text(publication.title)), sections=sections, everything=everything
        )
