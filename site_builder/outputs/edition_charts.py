"""An edition's charts. Each stands alone: it names the board, the market, the dates and where it comes from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofboard.checks.scoring.intervals import Interval
from proofboard.reports.editions.breakdown import Group
from proofboard.reports.editions.report import MarketReport, Report
from proofboard.reports.editions.statistics import BAND
from proofboard.reports.wording import count, is_range, number, shortened
from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import ends, signed
from proofboard.site_builder.rendering.renderer import Renderer

_WIDTH = 560
_TOP = 76
_ROW = 46
_FOOT = 78
_SPREAD_HEIGHT = 384
_LONGEST_LABEL = 54
_LONGEST_LINE = 80
_MOST_GROUPS = 12


@dataclass(frozen=True)
class Bar:
    """One row of a bar chart."""

    label: str
    value: float
    text: str
    interval: Interval | None = None


@dataclass(frozen=True)
class BarChart:
    """What a bar chart shows."""

    name: str
    title: str
    lead: str
    bars: Sequence[Bar]
    full_width: float | None = None
    """The value that fills the width. By default, the largest."""


@dataclass(frozen=True)
class Chart:
    """A chart's file, and what a page needs to show it."""

    asset: Asset
    title: str
    file_name: str
    """For a download."""
    height: int
    width: int = _WIDTH


def market_charts(renderer: Renderer, edition: str, report: Report, market: MarketReport) -> dict[str, Chart]:
    """A market's charts in the edition at that address, by name. One with nothing to draw is left out."""
    publication = renderer.context.publication
    day = report.end.time[:10]
    rubric = f"{market.rubric.id} v{market.rubric.version}"
    source = [
        shortened(f"{market.market.name} · {publication.title}", _LONGEST_LINE),
        f"{report.start.time[:10]} to {day} · scored by {rubric} · commit {paths.short(report.end.commit)}",
        shortened(f"Source: {publication.url or ''}{edition}", _LONGEST_LINE),
    ]
    board = "-".join(re.findall(r"\w+", publication.title.lower()))[:40]
    charts = {}

    def add(name: str, title: str, lead: str, height: int, **values: object) -> None:
        values |= {"title": title, "lead": lead, "source": source, "width": _WIDTH, "height": height}
        path = f"{edition}{paths.market(market.market.id)}{name}.svg"
        asset = renderer.asset("edition_chart.svg", path, market=market.market, **values)
        file_name = "-".join(dict.fromkeys(filter(None, (board, market.market.id, name, day))))
        charts[name] = Chart(asset, f"{title}. {lead}", f"{file_name}.svg", height)

    if market.spread:
        sides = [(report.start, market.spread_before), (report.end, market.spread)]
        series = [(f"{crawl.time[:10]}, {one.rubric} v{one.version}", one.bands) for crawl, one in sides if one]
        most = max(max(bands) for _, bands in series)
        lead = "Ranked brands, by score"
        add("spread", "The spread of scores", lead, _SPREAD_HEIGHT, series=series, most=most, band=BAND)
    for chart in _bar_charts(market):
        if chart.bars:
            scale = chart.full_width or max(abs(bar.value) for bar in chart.bars) or 1
            rows = [(shortened(bar.label, _LONGEST_LABEL - len(bar.text)), bar) for bar in chart.bars]
            height = _TOP + _ROW * len(rows) + _FOOT
            add(chart.name, chart.title, chart.lead, height, rows=rows, scale=scale, top=_TOP, step=_ROW)
    return charts


def _bar_charts(market: MarketReport) -> Iterator[BarChart]:
    movers = [Bar(one.change.name, one.points, signed(one.points)) for one in (*market.risers, *market.fallers[::-1])]
    why = "through changes that the sites made" if market.only_news else "for any other reason than the method"
    yield BarChart("movers", "Top movers", f"Points gained or lost {why}", movers)
    adopted = [Bar(one.title, one.adopted, f"{one.adopted:,}") for one in market.adoptions if one.adopted]
    yield BarChart("adoption", "What brands adopted", "Brands that changed their site, and now pass the check", adopted)
    if any(one.outcome for one in market.obstacles):
        lead = "Percentage points that each takes off the mean reach"
        lost = [Bar(one.title, -one.reach, number(one.reach)) for one in market.obstacles if one.reach]
    else:
        lead = "Points that each failed check takes off the mean score"
        lost = [Bar(f"Failed: {one.title}", -one.points, number(one.points)) for one in market.obstacles if one.points]
    yield BarChart("obstacles", market.obstacles_heading, lead, lost)
    yield _groups("tags", "Scores by tag", market.by_tag)
    yield _groups("generators", "Scores by docs generator or platform", market.by_generator)


def _groups(name: str, title: str, groups: Sequence[Group]) -> BarChart:
    ranked = [group for group in groups if group.mean is not None]
    bars = []
    for group in ranked[:_MOST_GROUPS]:
        interval = group.interval if is_range(group.interval) else None
        text = number(group.mean) + (f" ({ends(interval)})" if interval else "")
        bars.append(
            Bar(f"{shortened(group.name, 24)}, {count(group.ranked, 'brand')}", group.mean or 0, text, interval)
        )
    lead = "The ranked brands' mean score" + (", with its interval" if any(bar.interval for bar in bars) else "")
    return BarChart(
        name, title, lead + (f". The first {_MOST_GROUPS} groups" if ranked[_MOST_GROUPS:] else ""), bars, 100
    )
