"""Everything that the site holds, one piece at a time, so that a large board is never in memory whole."""

from collections.abc import Iterator
from importlib import resources

from proofboard.site_builder import feeds
from proofboard.site_builder.brand_pages import brand_pages
from proofboard.site_builder.change_pages import change_pages
from proofboard.site_builder.downloads import downloads
from proofboard.site_builder.edition import Asset, Page
from proofboard.site_builder.market_pages import market_pages
from proofboard.site_builder.method_pages import method_pages
from proofboard.site_builder.press import Press
from proofboard.site_builder.share_pages import share_pages


def contents(press: Press) -> Iterator[Page | Asset]:
    for market, brand in list(press.ledger.spells):
        yield from brand_pages(press, market, brand)
    yield from market_pages(press)
    yield from share_pages(press)
    yield from change_pages(press)
    yield from method_pages(press)
    yield from downloads(press)
    yield feeds.board_feed(press, of_method=False)
    yield feeds.board_feed(press, of_method=True)
    for file in (resources.files(__package__) / "data").iterdir():
        yield Asset(f"assets/{file.name}", file.read_text(encoding="utf-8"))
