"""A report for a terminal."""

from itertools import islice

from proofboard.cli.render.scores import ranking_text
from proofboard.cli.render.terminal import heading, say, table
from proofboard.reports.editions.breakdown import Group
from proofboard.reports.editions.report import MarketReport, Report
from proofboard.reports.wording import INTERVAL_MEANING, count, first_few, is_range, number, rank_text, score_text

_MOST_ROWS = 25
_MOST_NAMES = 10


def print_report(report: Report) -> None:
    """Print each market's leaderboard, spread, movers, adoptions, obstacles and changes of method."""
    start, end = report.start, report.end
    say(f"From {start.commit[:10]} ({start.time}) to {end.commit[:10]} ({end.time})")
    for market in report.markets:
        heading(f"{market.market.name}, by {market.rubric.id} v{market.rubric.version}")
        say(f"{count(len(market.table), 'brand')}. During the period {market.joined} joined and {market.left} left.")
        for section in (_leader, _leaderboard, _spread, _movers, _adoption, _obstacles, _breakdowns, _method):
            section(market)


def _leader(market: MarketReport) -> None:
    if market.leader:
        say(f"{market.leader.name} leads.")
    elif market.could_lead:
        names = first_few([row.name for row in market.could_lead], _MOST_NAMES)
        say(f"No brand is surely first. Any of these could be: {names}.")


def _leaderboard(market: MarketReport) -> None:
    rows = []
    shown = list(islice(market.table.values(), _MOST_ROWS))
    for row in shown:
        marks = ["publisher's own" if row.id == market.market.own else None, market.market.about(row.id).status]
        name = row.name + "".join(f" ({mark.replace('-', ' ')})" for mark in marks if mark)
        was = market.table_before.get(row.id)
        rank_before = rank_text(was.rank, was.rank_range) if was else None
        score_before = ranking_text(was) if was and was.score is not None else None
        rows.append([rank_text(row.rank, row.rank_range), name, ranking_text(row), rank_before, score_before])
    say()
    table(["Rank", "Brand", "Score", "Rank before", "Score before"], rows)
    if len(market.table) > _MOST_ROWS:
        say(f"and {len(market.table) - _MOST_ROWS:,} more, which --json lists")
    if any(is_range(ends) for row in shown for ends in row.intervals.values()):
        say(INTERVAL_MEANING)


def _spread(market: MarketReport) -> None:
    rows = []
    for when, one in (("Before", market.spread_before), ("After", market.spread)):
        if one:
            figures = (one.lowest, one.lower_quartile, one.median, one.upper_quartile, one.highest)
            rows.append([when, f"{one.rubric} v{one.version}", one.ranked, *map(number, figures)])
    if rows:
        heading("The spread of scores")
        table(["", "Rubric", "Ranked", "Lowest", "25%", "Median", "75%", "Highest"], rows, right=range(2, 8))
        if not market.is_comparable:
            say("The method changed during the period, so the two rows differ partly for that reason.")


def _movers(market: MarketReport) -> None:
    heading("Top movers, by what their own sites changed" if market.only_news else "Top movers")
    for mover in (*market.risers, *market.fallers):
        change = mover.change
        say(f"{mover.points:+6.1f}  {change.name}: {number(change.before)} -> {number(change.after)}")
        for check in mover.checks:
            say(f"{'':8}{check['points']:+.1f} {check['check']} ({check['cause']})")
        for aside in mover.asides:
            say(f"{'':8}{aside}")
    if not market.risers and not market.fallers:
        say("None.")


def _adoption(market: MarketReport) -> None:
    heading("What brands adopted")
    rows = [
        [
            one.check,
            one.adopted,
            one.dropped,
            f"{one.passed_before}/{one.measured_before}",
            f"{one.passed}/{one.measured}",
        ]
        for one in market.adoptions
    ]
    if rows:
        table(["Check", "Adopted", "Dropped", "Passed before", "Passed"], rows, range(1, 5))
    else:
        say("Nothing.")


def _obstacles(market: MarketReport) -> None:
    heading(market.obstacles_heading)
    by_reach = any(one.outcome for one in market.obstacles)
    rows = [
        [one.title, one.check, f"{one.failed}/{one.measured}", one.reach if by_reach else one.points]
        for one in market.obstacles
    ]
    if rows:
        table(["", "Check", "Brands", f"Points off the mean {'reach' if by_reach else 'score'}"], rows, right=[2, 3])
    else:
        say("Nothing that we measured.")


def _breakdowns(market: MarketReport) -> None:
    for title, found in (("By tag", market.by_tag), ("By docs generator or platform", market.by_generator)):
        rows = [[one.name, one.brands, one.ranked, _mean(one), one.lowest, one.highest] for one in found]
        if rows and market.rubric.scores:
            heading(title)
            table(["", "Brands", "Ranked", "Mean", "Lowest", "Highest"], rows, right=[1, 2, 4, 5])


def _mean(group: Group) -> str | None:
    return score_text(group.mean, group.interval) if group.ranked else None


def _method(market: MarketReport) -> None:
    if market.method_changes:
        heading("Changes of method")
    for row in market.method_changes:
        say(f"{row.date}  {row.note}")
        if impact := row.impact:
            pending = f", {impact.pending} not yet known" if impact.pending else ""
            counts = f"{impact.stayed} stayed, {impact.rose} rose, {impact.fell} fell, {impact.withheld} withheld"
            say(f"{'':12}Against {impact.replaced}: {counts}{pending}.")
