"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from proofboard.evidence.store.repository import Repository
    from proofboard.reports.commits.timeline import Timeline

Board = Annotated[Path | None, typer.Option("--board", metavar="DIR", help="The board, if not the current folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
At = Annotated[str | None, typer.Option("--at", metavar="REV|DATE", help="A commit or a date. The latest by default.")]
Market = Annotated[str | None, typer.Option("--market", metavar="ID", help="Only this market.")]
RubricId = Annotated[str | None, typer.Option("--rubric", metavar="ID", help="A rubric other than the default.")]
Trust = Annotated[
    bool,
    typer.Option("--trust", help="Let this clone run the board's code, and send tokens by its routes. Remembered."),
]
RouteFlags = Annotated[
    list[str] | None,
    typer.Option("--route", metavar="FROM=TO", help="Send an origin's requests to another. FROM may be *. Repeatable."),
]
Delay = Annotated[
    float,
    typer.Option(
        min=0, max=3600, metavar="SECONDS", help="Between requests to a domain. Under 1 only for private hosts."
    ),
]

_named_first: list[Path | None] = [None]


def _version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        typer.echo(f"proofboard {metadata.version('proofboard')}")
        raise typer.Exit


def root_options(
    board: Board = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Show each request, and the traceback of a check that raised.")
    ] = False,
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Take the options that come before a command's name."""
    from proofboard.cli.render.terminal import show_log

    _named_first[0] = board
    show_log(debug=debug)


def board_folder(board: Path | None) -> Path | None:
    """The folder of --board, whether it came after the command's name or before it."""
    return board or _named_first[0]


def repository_of(board: Path | None, trust: bool = False) -> "Repository":
    """The repository of the board that a command is for."""
    from proofboard.board import open_repository

    return open_repository(board_folder(board), trust=trust)


def timeline_of(board: Path | None) -> "Timeline":
    """The crawls of the board that a command is for."""
    from proofboard.reports.commits.timeline import Timeline

    return Timeline(repository_of(board))
