"""An edition's charts, as SVG files that stand alone in a slide or an article."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofboard.reports.editions.report import MarketReport, Report
from proofboard.reports.editions.statistics import BAND
from proofboard.reports.wording import number, shortened
from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.rendering.formatting import signed
from proofboard.site_builder.rendering.renderer import Renderer

_WIDTH = 560
_TOP = 76
_ROW = 46
_FOOT = 44
_LONGEST_LABEL = 54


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


def market_charts(renderer: Renderer, folder: str, report: Report, market: MarketReport) -> dict[str, Chart]:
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
    yield "movers", "Top movers", "Points gained or lost, leaving out changes of method", movers
    adopted = [Bar(one.title, one.adopted, f"{one.adopted:,}") for one in market.adoptions if one.adopted]
    yield "adoption", "What brands adopted", "Brands that changed their site, and now pass the check", adopted
    lost = [Bar(f"Failed: {one.title}", -one.points, number(one.points)) for one in market.obstacles if one.points]
    yield "obstacles", "What stops agents most", "Points that each failed check takes off the mean score", lost
