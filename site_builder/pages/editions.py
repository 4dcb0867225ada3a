"""The editions: frozen reports, each with its charts, its figures and a preview image."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofboard.evidence.records.crawl import Edition
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.commits.identities import is_withdrawn
from proofboard.reports.editions.period import edition_period, known_editions, period_crawls
from proofboard.reports.editions.report import FIGURE_COLUMNS, ROW_COLUMNS, MarketReport, Report, figure_rows, report
from proofboard.reports.editions.statistics import BAND
from proofboard.reports.export.json_stream import json_pieces
from proofboard.reports.scores.funnel import RESULT_LABELS
from proofboard.reports.wording import count, number, shortened
from proofboard.site_builder.model.context import INTRO, Asset, Page
from proofboard.site_builder.model.paging import top_length
from proofboard.site_builder.outputs.downloads import csv_asset
from proofboard.site_builder.outputs.previews import PREVIEW, PreviewRow, lead_claim, preview, top_rows
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import signed
from proofboard.site_builder.rendering.renderer import Renderer

EDITIONS = "editions/"
_MOST_ROWS = 100
_WIDTH = 560
_TOP = 76
_ROW = 46
_FOOT = 44
_LONGEST_LABEL = 54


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
        yield from _edition(renderer, edition, report(period_crawls(timeline, period, withdrawn)), edition in declared)
        if edition in declared:
            listed.append((edition, period))
    if editions:
        listed.sort(key=lambda one: one[1].end.time, reverse=True)
        description = f"Reports on {context.publication.title} over fixed periods, with figures that never change."
        html = renderer.html("editions.html", EDITIONS, editions=listed, intro=INTRO)
        yield Page(EDITIONS, "Editions", description, html, renderer.latest.time, menu="Editions" if listed else None)


def _edition(renderer: Renderer, edition: Edition, found: Report, is_listed: bool) -> Iterator[Page | Asset]:
    folder = f"{EDITIONS}{edition.id}/"
    charts = {
        one.market.id: _market_charts(renderer, folder + paths.market(one.market.id), found, one)
        for one in found.markets
    }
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


@dataclass(frozen=True)
class Bar:
    """One row of a bar chart."""

    label: str
    value: float
    text: str


@dataclass(frozen=True)
class Chart:
    """A chart's file, and what a page needs to show it."""

    asset: Asset
    title: str
    height: int
    width: int = _WIDTH


def _market_charts(renderer: Renderer, folder: str, report: Report, market: MarketReport) -> dict[str, Chart]:
    """A market's charts, by name. One with nothing to draw is left out."""
    source = f"{report.start.time[:10]} to {report.end.time[:10]} · {market.rubric.id} v{market.rubric.version}"
    charts = {}

    def add(name: str, title: str, lead: str, height: int, **values: object) -> None:
        values |= {"title": title, "lead": lead, "source": source, "width": _WIDTH, "height": height}
        asset = renderer.asset("edition_chart.svg", f"{folder}{name}.svg", market=market.market, **values)
        charts[name] = Chart(asset, f"{title}. {lead}", height)

    if market.spread:
        sides = [(report.start, market.spread_before), (report.end, market.spread)]
        series = [(f"{crawl.time[:10]}, {one.rubric} v{one.version}", one.bands) for crawl, one in sides if one]
        most = max(max(bands) for _, bands in series)
        add("spread", "The spread of scores", "Ranked brands, by score", 350, series=series, most=most, band=BAND)
    for name, title, lead, bars in _bar_charts(market):
        if bars:
            longest = max(abs(bar.value) for bar in bars) or 1
            rows = [(shortened(bar.label, _LONGEST_LABEL), bar.text, bar.value / longest) for bar in bars]
            add(name, title, lead, _TOP + _ROW * len(bars) + _FOOT, rows=rows, top=_TOP, step=_ROW)
    return charts


def _bar_charts(market: MarketReport) -> Iterator[tuple[str, str, str, Sequence[Bar]]]:
    movers = [Bar(one.change.name, one.points, signed(one.points)) for one in (*market.risers, *market.fallers[::-1])]
    yield "movers", "Top movers", "Points gained or lost through changes that the sites made", movers
    adopted = [Bar(one.title, one.adopted, f"{one.adopted:,}") for one in market.adoptions if one.adopted]
    yield "adoption", "What brands adopted", "Brands that changed their site, and now pass the check", adopted
    lost = [Bar(f"Failed: {one.title}", -one.points, number(one.points)) for one in market.obstacles if one.points]
    yield "obstacles", "What stops agents most", "Points that each failed check takes off the mean score", lost
