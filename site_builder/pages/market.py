"""The home page, the list of markets, and each market's leaderboards and matrices."""

from collections.abc import Iterator

from proofboard.reports.wording import count
from proofboard.site_builder.model.claims import lead_sentence
from proofboard.site_builder.model.context import Asset, Page
from proofboard.site_builder.model.leaderboard_view import LeaderboardView
from proofboard.site_builder.model.paging import page_count, paged
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer


def market_pages(renderer: Renderer) -> Iterator[Page | Asset]:
    """Each market's tables, the home page and the list of markets."""
    ranking = []
    for matrix in renderer.matrices.values():
        view = LeaderboardView(matrix, renderer.site_history, renderer.limit)
        main, *others = paths.leaderboard_addresses(view.market, view.rubric.id)
        yield from _tables(renderer, view, main, listed=True)
        for address in others:
            yield from _own_address(renderer, view, address, main)
        if view.rubric.id == view.market.rubrics[0]:
            ranking.append(view)
    time = renderer.latest.time
    title = renderer.context.publication.title
    brands = count(len(renderer.latest.record.visits), "brand")
    description = f"How well AI agents can find, fetch and read {brands}, with stored evidence for every number."
    html = renderer.html("home.html", paths.HOME, views=ranking)
    image = renderer.previews.get((ranking[0].market.id, ranking[0].rubric.id)) if len(ranking) == 1 else None
    yield Page(paths.HOME, title, description, html, time, schema={"@type": "WebSite"}, menu="Overview", image=image)
    description = f"The {count(len(ranking), 'market')} of {title}, each with its leaderboards and who could lead it."
    html = renderer.html("markets.html", paths.LEADERBOARDS, views=ranking)
    menu = "Leaderboards" if ranking[1:] else None
    yield Page(paths.LEADERBOARDS, "Leaderboards", description, html, time, listed=bool(menu), menu=menu)


def _tables(renderer: Renderer, view: LeaderboardView, address: str, *, listed: bool) -> Iterator[Page | Asset]:
    market = view.market
    rubric = view.rubric
    time = renderer.latest.time
    method = f"{rubric.id} v{rubric.version}"
    brands = count(len(view.rows), "brand")
    is_only = len(renderer.latest.record.markets) == 1 and address == paths.market(market.id)
    image = renderer.previews.get((market.id, rubric.id))
    lead = lead_sentence(view.board.brand_scores)
    for page in paged(address, view.rows):
        title = f"{market.name}: {rubric.id} leaderboard{page.suffix}"
        description = f"How well AI agents can find, fetch and read {brands} in {market.name}, judged by {method}."
        description = f"{description} {lead}".rstrip()
        html = renderer.html("leaderboard.html", page.path, view=view, page=page)
        menu = "Leaderboard" if is_only and page.number == 1 else None
        yield Page(page.path, title, description, html, time, listed=listed, menu=menu, image=image)
    for page in paged(address + paths.MATRIX, view.rows):
        description = f"The verdict of each of {brands} in {market.name} on every check of {method}."
        html = renderer.html("matrix.html", page.path, view=view, page=page)
        yield Page(page.path, f"{market.name}: {rubric.id} matrix{page.suffix}", description, html, time, listed=listed)
    yield from _former_pages(renderer, view, address)


def _own_address(renderer: Renderer, view: LeaderboardView, address: str, main: str) -> Iterator[Page | Asset]:
    """The ranking rubric's own address has the first page. It has them all if it did when another rubric ranked."""
    if renderer.has_been_secondary(view.market.id, view.rubric.id):
        yield from _tables(renderer, view, address, listed=False)
        return
    html = renderer.html("leaderboard.html", address, view=view, page=next(paged(main, view.rows)))
    description = f"The leaderboard of {view.market.name} by {view.rubric.id}, whichever rubric ranks the market."
    title = f"{view.market.name}: {view.rubric.id} leaderboard"
    image = renderer.previews.get((view.market.id, view.rubric.id))
    yield Page(address, title, description, html, renderer.latest.record.time, listed=False, image=image)
    yield renderer.forward(address + paths.MATRIX, main + paths.MATRIX, "See every brand by every check.")


def _former_pages(renderer: Renderer, view: LeaderboardView, address: str) -> Iterator[Asset]:
    """The last pages of a market that was once larger."""
    listings = (crawl.market(view.market.id) for crawl in renderer.context.crawls)
    sizes = (len(market.brands) for market in listings if market)
    for number in range(page_count(len(view.rows)) + 1, page_count(max(sizes)) + 1):
        for table in (address, address + paths.MATRIX):
            yield renderer.forward(paths.page(table, number), table, "This table is shorter now.")
