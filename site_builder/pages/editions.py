"""The editions: frozen reports, each with its charts, its figures and a preview image."""

from collections.abc import Iterator

from proofboard.evidence.records.crawl import Edition
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.commits.identities import is_withdrawn
from proofboard.reports.editions.period import edition_period, known_editions, period_crawls
from proofboard.reports.editions.report import FIGURE_COLUMNS, ROW_COLUMNS, MarketReport, Report, figure_rows, report
from proofboard.reports.export.json_stream import json_pieces
from proofboard.reports.scores.funnel import RESULT_LABELS
from proofboard.reports.wording import count
from proofboard.site_builder.model.context import INTRO, Asset, Page
from proofboard.site_builder.model.paging import top_length
from proofboard.site_builder.outputs.downloads import csv_asset
from proofboard.site_builder.outputs.edition_charts import market_charts
from proofboard.site_builder.outputs.previews import PREVIEW, PreviewRow, lead_claim, preview, top_rows
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

EDITIONS = "editions/"
_MOST_ROWS = 100


def edition_pages(renderer: Renderer) -> Iterator[Page | Asset]:
    """The editions and their list. One that left proofboard.yml stays at its address, but leaves the list."""
    context = renderer.context
    timeline = context.timeline
    declared = context.publication.editions
    withdrawn = [id for id, current in context.identities.brands.items() if is_withdrawn(current)]
    editions = known_editions(timeline.points, declared)
    listed = []
    for edition in editions:
        try:
            period = edition_period(timeline, edition)
        except BadInput as error:
            if edition not in declared:
                continue  # it names a commit that this history has lost
            raise BadInput(f"proofboard.yml: editions[{declared.index(edition)}] ({edition.id}): {error}") from error
        found = report(period_crawls(timeline, period, withdrawn), only_news=period.only_news)
        yield from _edition(renderer, edition, found, edition in declared)
        if edition in declared:
            listed.append((edition, period))
    if editions:
        listed.sort(key=lambda one: one[1].end.time, reverse=True)
        description = f"Reports on {context.publication.title} over fixed periods, with figures that never change."
        html = renderer.html("editions.html", EDITIONS, editions=listed, intro=INTRO)
        yield Page(EDITIONS, "Editions", description, html, renderer.latest.time, menu="Editions" if listed else None)


def _edition(renderer: Renderer, edition: Edition, found: Report, is_listed: bool) -> Iterator[Page | Asset]:
    folder = f"{EDITIONS}{edition.id}/"
    charts = {one.market.id: market_charts(renderer, folder, found, one) for one in found.markets}
    yield from (chart.asset for own in charts.values() for chart in own.values())
    yield csv_asset(f"{folder}leaderboard.csv", (row for one in found.markets for row in one.rows()), ROW_COLUMNS)
    yield csv_asset(f"{folder}figures.csv", figure_rows(found), FIGURE_COLUMNS)
    yield Asset(f"{folder}report.json", "".join(json_pieces(found.to_json())))
    brands = count(len({brand for one in found.markets for brand in one.table}), "brand")
    dates = f"{found.start.time[:10]} to {found.end.time[:10]}"
    yield _preview(renderer, folder + PREVIEW, edition, found, f"{brands} · {dates}")

    def link(market: MarketReport, brand: str) -> str | None:
        """The brand's address today, which forwards or says so if the brand has gone."""
        ids = renderer.context.identities
        key = ids.market(market.market.id), ids.brand(brand)
        return (
            paths.brand(*key) if key in renderer.site_history.periods and renderer.limit.was_published(*key) else None
        )

    html = renderer.html(
        "edition.html",
        folder,
        edition=edition,
        report=found,
        charts=charts,
        link=link,
        shown=lambda market: top_length([row.rank for row in market.table.values()], _MOST_ROWS),
        results=RESULT_LABELS,
        is_listed_edition=is_listed,
        intro=INTRO,
    )
    description = f"How well AI agents could read {brands}, from {dates}: the ranks, the movers and the obstacles."
    schema = {"@type": "Report", "temporalCoverage": f"{found.start.time[:10]}/{found.end.time[:10]}"}
    yield Page(
        folder, edition.title, description, html, found.end.time, is_listed, schema=schema, image=folder + PREVIEW
    )


def _preview(renderer: Renderer, path: str, edition: Edition, found: Report, basis: str) -> Asset:
    """One market's top brands, or each market's median."""
    footer = f"{basis} · {renderer.context.publication.title}"
    title = (edition.title, edition.id)
    if len(found.markets) == 1:
        only = found.markets[0]
        lead = f"{only.market.name}, by {only.rubric.id} v{only.rubric.version}"
        claim = lead_claim(found.end, only.market, only.rubric.id)
        return preview(path, title, lead, top_rows(found.end, only.market, only.rubric.id), footer, claim)
    scored = [(one.market, one.spread) for one in found.markets if one.spread]
    rows = [PreviewRow(market.name, spread.median or 0, fallback=market.id) for market, spread in scored]
    return preview(path, title, "The median score of each market", rows, footer)
