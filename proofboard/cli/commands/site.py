"""Building and serving the site."""

from pathlib import Path
from typing import Annotated

import typer

from proofboard.cli.options import Board, Trust, repository_of
from proofboard.cli.render.terminal import say

commands = typer.Typer()


@commands.command()
def build(
    stage: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an ordinary MkDocs project there, and do not build it.")
    ] = None,
    trust: Trust = False,
    board: Board = None,
) -> None:
    """Render the site into site/."""
    from proofboard.publish import site

    repository = repository_of(board, trust)
    if stage:
        site.stage(repository, stage)
        say(f"Staged {stage}. In that folder, `mkdocs build` or `zensical build` makes the site.")
    else:
        say(f"Built {site.build(repository)}")


@commands.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000, trust: Trust = False, board: Board = None
) -> None:
    """Serve the site on loopback."""
    from proofboard.publish import site

    site.serve(repository_of(board, trust), port, lambda url: say(f"Serving {url} (Ctrl-C stops it)"), rebuild=trust)
