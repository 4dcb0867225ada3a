"""Commands that make a board: the demo's, or the user's own."""

from pathlib import Path
from typing import Annotated

import typer

from proofboard.cli.render.terminal import note, say
from proofboard.reports.wording import count

commands = typer.Typer()


@commands.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="An earlier demo there is replaced.")] = Path(
        "proofboard-demo"
    ),
) -> None:
    """Crawl an invented market on loopback, and build its site."""
    from proofboard.cli.render.demo import print_demo
    from proofboard.demo import run_demo

    print_demo(run_demo(folder, note), folder)


@commands.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or one to add a board to.")],
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Brands, as CSV, TSV, xlsx or one domain a line.")
    ] = None,
    market: Annotated[
        str | None, typer.Option(metavar="NAME", help="The market's name. By default, from DIR or FILE.")
    ] = None,
) -> None:
    """Make a board. Files that are already there are kept."""
    from proofboard.config import CONFIG
    from proofboard.publish.github import WORKFLOW, install_source
    from proofboard.publish.init import UNNAMED_MARKET, init_board, starting_config

    config, ignored = starting_config(folder, source, market)
    board = init_board(folder, config)
    for verb, names in (("Wrote", board.written), ("Kept", board.kept)):
        for name in names:
            say(f"{verb} {folder / name}")
    if source and CONFIG in board.kept:
        note(f"warning: {source} was not used, since {CONFIG} is there. To use it, set `brands:` to its path.")
    elif source:
        say(f"It lists {count(len(config['markets'][0]['brands']), 'brand')}.")
        if ignored:
            say(f"These columns were ignored: {', '.join(ignored)}. To keep one as tags, name it Tags.")
    if market and CONFIG in board.kept:
        note(f"warning: --market was not used, since {CONFIG} is there. Edit the market's `name` in it.")
    elif CONFIG in board.written:
        (listed,) = config["markets"]
        advice = " Give it a name and id of its own before you publish." if listed["name"] == UNNAMED_MARKET else ""
        say(f"The market is {listed['name']!r}, at markets/{listed['id']}/ on the site.{advice}")
    if WORKFLOW in board.written and not install_source():
        say(f"To run on GitHub Actions, fill in PROOFBOARD_SOURCE in {WORKFLOW}: this copy came from a local path.")
    say(f"Next: edit {folder / CONFIG}, then run `proofboard run --board {folder}`.")
