"""Finding and comparing brands: the A to Z list, the compare page, and the files that the site's scripts load."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.formats import Json
from proofboard.reports.scores.leaderboard import ranked_count
from proofboard.reports.wording import count
from proofboard.site_builder.model.brand_names import sort_key
from proofboard.site_builder.model.check_matrix import CheckMatrix
from proofboard.site_builder.model.context import Asset, Page
from proofboard.site_builder.model.paging import page_count, paged
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import printable, rank
from proofboard.site_builder.rendering.renderer import Renderer

_PAGE_SIZE = 1000
_COMPARED = ("rank_range", "scores", "intervals", "ceilings", "reach", "ease", "cost")


@dataclass(frozen=True, slots=True)
class Entry:
    """A brand in one market, under its name or a former one."""

    name: str
    market: Market
    row: BrandScore

    @property
    def letter(self) -> str:
        first = sort_key(self.name)[:1]
        return first if "a" <= first <= "z" else "other"


def directory_pages(renderer: Renderer) -> Iterator[Page | Asset]:
    """The A to Z list of brands, and the index for the search box."""
    latest = renderer.latest
    listed = [(market, row) for market in latest.record.markets for row in _table(renderer, market)]
    entries = [
        Entry(name, market, row)
        for market, row in listed
        for name in (row.name, *renderer.names[market.id, row.id].former_names)
    ]
    entries.sort(key=lambda entry: (entry.letter == "other", sort_key(entry.name)))
    pages = list(paged(paths.BRANDS, entries, _PAGE_SIZE))
    letters: dict[str, str] = {}
    for page in pages:
        for entry in page.rows:
            letters.setdefault(entry.letter, page.path)
    description = f"All {count(len(latest.record.visits), 'brand')} on this board from A to Z, in every market."
    for page in pages:
        html = renderer.html("directory.html", page.path, page=page, letters=letters)
        menu = None if page.start else "Brands"
        yield Page(page.path, f"Brands from A to Z{page.suffix}", description, html, latest.record.time, menu=menu)
    most = max(sum(len(market.brands) for market in crawl.record.markets) for crawl in renderer.context.crawls)
    for number in range(len(pages) + 1, page_count(most + len(entries) - len(listed), _PAGE_SIZE) + 1):
        yield renderer.forward(paths.page(paths.BRANDS, number), paths.BRANDS, "This list is shorter now.")
    yield _index(renderer)


def _table(renderer: Renderer, market: Market) -> list[BrandScore]:
    return list(renderer.latest.table(market.id, market.rubrics[0]).values())


def _index(renderer: Renderer) -> Asset:
    """Each brand is a list and not an object, which keeps the file small."""
    markets = []
    for market in renderer.latest.record.markets:
        brands = []
        for row in _table(renderer, market):
            searched = renderer.names[market.id, row.id].searched
            brands.append([searched, row.rank and rank(row), renderer.marks(market, row.id)])
        rubrics = [(id, renderer.latest.rubric(id).about.title) for id in market.rubrics]
        markets.append({"id": market.id, "name": market.name, "was": market.was, "rubrics": rubrics, "brands": brands})
    return Asset(paths.BRAND_INDEX, printable(json.dumps(markets, separators=(",", ":"), ensure_ascii=False)))


def compare_pages(renderer: Renderer) -> Iterator[Page | Asset]:
    """The one page that compares any brands, and the small file that it loads for each leaderboard."""
    description = "Two to four brands side by side, check by check, with their differences first."
    html = renderer.html("compare.html", paths.COMPARE)
    yield Page(paths.COMPARE, "Compare brands", description, html, renderer.latest.record.time, menu="Compare")
    for (market, rubric), matrix in renderer.matrices.items():
        text = json.dumps(_comparison(renderer, matrix), separators=(",", ":"), ensure_ascii=False)
        yield Asset(f"{paths.under_rubric(paths.market(market), rubric)}compare.json", printable(text))


def _comparison(renderer: Renderer, matrix: CheckMatrix) -> Json:
    board = matrix.board
    latest = renderer.latest
    checks = [[entry.check, latest.catalog.checks[entry.check].title, matrix.counts(entry)] for entry in matrix.entries]
    ranked = ranked_count(board.brand_scores)
    brands = {
        row.id: {
            **{key: getattr(row, key) for key in _COMPARED},
            "rank": rank(row, ranked),
            "counts": str(board.position(row).counts),
            "losses": matrix.losses[row.id],
            "crawled": latest.record.visits[row.id].crawled_at[:10],
            "card": renderer.limit.has_scorecard(board.market.id, row.id),
            "statuses": "".join(status[0] for status in matrix.statuses[row.id]),
        }
        for row in board.brand_scores
    }
    return {"version": board.rubric.version, "checks": checks, "brands": brands}
