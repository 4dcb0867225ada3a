"""Commands that make and update a board."""

from pathlib import Path
from typing import Annotated

import typer

from proofboard.cli.options import AsJson, Board, repository_of
from proofboard.cli.terminal import count, note, print_json, progress, say

commands = typer.Typer()


@commands.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="An earlier demo there is replaced.")] = Path(
        "proofboard-demo"
    ),
) -> None:
    """Crawl an invented market on loopback, and build its site."""
    from proofboard.cli.show_demo import print_demo
    from proofboard.demo import run_demo

    print_demo(run_demo(folder, note), folder)


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Brands, as CSV, TSV, xlsx or one domain a line.")
    ] = None,
) -> None:
    """Make a board. Files that are already there are kept."""
    from proofboard.config import CONFIG
    from proofboard.pipeline.init import WORKFLOW, init_board, install_source, starting_config

    config = starting_config(folder, source)
    board = init_board(folder, config)
    for verb, names in (("Wrote", board.written), ("Kept", board.kept)):
        for name in names:
            say(f"{verb} {folder / name}")
    if source and CONFIG in board.kept:
        note(f"warning: {source} was not used, since {CONFIG} is there. To use it, set `brands:` to its path.")
    elif source:
        say(f"It lists {count(len(config['markets'][0]['brands']), 'brand')}.")
    if WORKFLOW in board.written and not install_source():
        say(f"To run on GitHub Actions, fill in PROOFBOARD_SOURCE in {WORKFLOW}: this copy came from a local path.")
    say(f"Next: edit {folder / CONFIG}, then run `proofboard run --board {folder}`.")


@commands.command()
def crawl(
    market: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this market. Repeatable.")] = None,
    brand: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this brand. Repeatable.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Fetch fresh brands too, and every file in full.")] = False,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the brands that are due, score them, and commit."""
    from dataclasses import asdict

    from proofboard import config
    from proofboard.cli.options import board_folder
    from proofboard.cli.show_changes import print_summary
    from proofboard.pipeline import crawl as crawling
    from proofboard.pipeline.board import find_root

    loaded = config.load(find_root(board_folder(board)))
    repository = repository_of(board)
    with progress("Crawling") as tick:
        summary = crawling.crawl(repository, loaded, crawling.Order(market or (), brand or (), force), progress=tick)
    print_json(asdict(summary)) if as_json else print_summary(repository, summary)


@commands.command()
def build(board: Board = None) -> None:
    """Render the site into site/."""
    from proofboard.pipeline import site

    say(f"Built {site.build(repository_of(board))}")


@commands.command()
def serve(port: Annotated[int, typer.Option(min=0, max=65535)] = 8000, board: Board = None) -> None:
    """Serve the site on loopback."""
    from proofboard.pipeline import site

    site.serve(repository_of(board), port, lambda url: say(f"Serving {url} (Ctrl-C stops it)"))


@commands.command()
def run(
    push: Annotated[bool, typer.Option("--push", help="Push the commits to the remote. Never forces.")] = False,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Crawl, then build. Made for cron."""
    from dataclasses import asdict

    from proofboard.cli.show_changes import print_summary
    from proofboard.pipeline import run as running

    repository = repository_of(board)
    with progress("Crawling") as tick:
        done = running.run(repository, push=push, progress=tick)
    pushed = push and not done.push_failure
    if as_json:
        print_json(asdict(done.summary) | {"site": str(done.site), "pushed": pushed})
    else:
        print_summary(repository, done.summary)
        say(f"{'Pushed, and built' if pushed else 'Built'} {done.site}")
    if done.push_failure:
        raise done.push_failure
