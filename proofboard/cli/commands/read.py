"""Commands that read a board's commits."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from proofboard.cli.options import AsJson, At, Board, Market, RubricId, timeline_of
from proofboard.cli.render.terminal import print_json, say

commands = typer.Typer()


class Format(StrEnum):
    """What `export` can write."""

    CSV = "csv"
    JSON = "json"
    WARC = "warc"


@commands.command()
def show(
    brand: Annotated[str | None, typer.Argument(help="Show its scorecard, and not the leaderboard.")] = None,
    at: At = None,
    rubric: RubricId = None,
    market: Market = None,
    tag: Annotated[str | None, typer.Option("--tag", metavar="TAG", help="Only the brands with this tag.")] = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Show the leaderboards, or one brand's scorecard."""
    from proofboard.cli.render.scores import print_leaderboard, print_notes, print_scorecard, print_surer
    from proofboard.reports.scores.leaderboard import ids_at, leaderboards, show_json, with_tag

    timeline = timeline_of(board)
    snapshot = timeline.at(at)
    market, brand = ids_at(timeline, snapshot, market, brand)
    boards = leaderboards(snapshot, market, rubric, brand)
    if tag:
        boards = with_tag(boards, tag)
    if as_json:
        print_json(show_json(snapshot, boards, brand))
        return
    for one in boards:
        if brand:
            card = one.scorecard(brand)
            print_scorecard(card, one.market.name)
            print_surer(card.census_command, one.separations(brand))
            print_notes(one.market.about(brand))
        else:
            print_leaderboard(one)


@commands.command()
def history(
    brand: Annotated[str, typer.Argument(help="Its id.")],
    rubric: RubricId = None,
    market: Market = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Show a brand's scores over time."""
    from proofboard.cli.render.changes import print_history
    from proofboard.reports.changes import history as histories

    points = histories.history(timeline_of(board).points, brand, market, rubric)
    if as_json:
        print_json({"brand": brand, "history": [point.to_json() for point in points]})
    else:
        print_history(points)


@commands.command()
def diff(
    start: Annotated[str | None, typer.Argument(metavar="[FROM]", help="By default, the crawl before TO.")] = None,
    end: Annotated[str | None, typer.Argument(metavar="[TO]", help="By default, the latest crawl.")] = None,
    brand: Annotated[str | None, typer.Option(metavar="ID", help="Only this brand.")] = None,
    rubric: RubricId = None,
    market: Market = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Explain what changed between two commits or dates."""
    from proofboard.cli.render.changes import print_diff
    from proofboard.reports.changes import diff

    found = diff.asked_diff(timeline_of(board), start, end, rubric, market, brand)
    if as_json:
        print_json(found.to_json())
    else:
        print_diff(found)


@commands.command()
def report(
    start: Annotated[
        str | None,
        typer.Argument(metavar="[FROM]", help="A date, a commit or an edition. By default, the first crawl."),
    ] = None,
    end: Annotated[str | None, typer.Argument(metavar="[TO]", help="By default, the latest crawl.")] = None,
    market: Market = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Report the state of each market over a period."""
    from proofboard.cli.render.report import print_report
    from proofboard.publish.report import asked_report

    found = asked_report(timeline_of(board), start, end, market)
    if as_json:
        print_json(found.to_json())
    else:
        print_report(found)


@commands.command()
def discover(
    brand: Annotated[str | None, typer.Argument(help="By default, every brand.")] = None,
    market: Market = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Suggest docs, packages and repositories from the stored pages. It fetches and edits nothing."""
    from proofboard.publish import discover as discovering

    found = discovering.discover(timeline_of(board), market, brand)
    if as_json:
        print_json({"brands": (one.to_json() for one in found)})
    else:
        for line in discovering.as_yaml(found):
            say(line)


@commands.command()
def export(
    format: Annotated[Format, typer.Option("--format", help="Results as csv or json, or the evidence as warc.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Not stdout. A .gz WARC is compressed.")
    ] = None,
    over_time: Annotated[bool, typer.Option("--history", "--all", help="Every crawl, not just one.")] = False,
    by_check: Annotated[bool, typer.Option("--checks", help="A row for each check, not each score.")] = False,
    bom: Annotated[bool, typer.Option("--bom", help="Mark a CSV as UTF-8, so that Excel shows its accents.")] = False,
    at: At = None,
    rubric: RubricId = None,
    market: Market = None,
    board: Board = None,
) -> None:
    """Export results or evidence."""
    from proofboard.evidence.records.errors import BadInput
    from proofboard.publish.export import Export, exported_crawls

    crawls, market = exported_crawls(timeline_of(board), at, over_time, market, rubric)
    job = Export(format, crawls, market, rubric, by_check, bom)
    if output:
        job.save(output)
    elif format is Format.WARC and sys.stdout.isatty():
        raise BadInput("A WARC is not for a terminal. Name a file with --output evidence.warc.gz.")
    else:
        job.write(sys.stdout.buffer)
