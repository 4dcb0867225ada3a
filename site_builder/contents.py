"""Everything that the site holds, one piece at a time, so that a large board is never in memory whole.

To add a kind of page or file, write a function that takes the renderer and yields them, and call it in `contents`.
"""

from collections.abc import Iterator
from importlib import resources

from proofboard.site_builder.model.context import Asset, Page
from proofboard.site_builder.outputs.downloads import downloads
from proofboard.site_builder.outputs.feeds import board_feeds
from proofboard.site_builder.outputs.old_addresses import old_addresses
from proofboard.site_builder.outputs.previews import leaderboard_previews
from proofboard.site_builder.pages.brand import brand_pages
from proofboard.site_builder.pages.changes import change_pages
from proofboard.site_builder.pages.directory import compare_pages, directory_pages
from proofboard.site_builder.pages.editions import edition_pages
from proofboard.site_builder.pages.market import market_pages
from proofboard.site_builder.pages.method import method_pages
from proofboard.site_builder.pages.share import share_pages
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer


def contents(renderer: Renderer) -> Iterator[Page | Asset]:
    """Every page and file of the site."""
    yield from brand_pages(renderer)  # first, since it fills renderer.matrices and renderer.names
    yield from leaderboard_previews(renderer)
    yield from market_pages(renderer)
    yield from directory_pages(renderer)
    yield from compare_pages(renderer)
    yield from share_pages(renderer)
    yield from change_pages(renderer)
    yield from edition_pages(renderer)
    yield from method_pages(renderer)
    yield from downloads(renderer)
    yield from board_feeds(renderer)
    yield from _assets()
    yield from old_addresses(renderer)  # last, since it fills in what the others have not written


def _assets() -> Iterator[Asset]:
    """The stylesheet, the script and the icon. The files in data/ are joined into one of each kind."""
    folder = resources.files("proofboard.site_builder") / "data"
    # The others build on proofboard.css and proofboard.js.
    files = sorted(folder.iterdir(), key=lambda file: (not file.name.startswith("proofboard."), file.name))
    for bundle, ending in ((paths.STYLESHEET, ".css"), (paths.SCRIPT, ".js")):
        yield Asset(bundle, "\n".join(file.read_text(encoding="utf-8") for file in files if file.name.endswith(ending)))
    for file in files:
        if file.name.endswith(".svg"):
            yield Asset(f"assets/{file.name}", file.read_bytes())
