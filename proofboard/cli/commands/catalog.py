"""Commands that list the checks and rubrics."""

from typing import Annotated

import typer

from proofboard.cli.options import AsJson, Board, RubricId, board_folder
from proofboard.cli.render.terminal import print_json

commands = typer.Typer()


@commands.command()
def checks(
    id: Annotated[str | None, typer.Argument(help="Show this check in full.")] = None,
    rubric: RubricId = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """List the checks, or explain one."""
    from dataclasses import asdict

    from proofboard.catalog import listings, registry_of
    from proofboard.cli.render.catalog import print_check, print_checks

    registry = registry_of(board_folder(board))
    found = listings(registry, id, rubric)
    if as_json:
        print_json({"checks": list(map(asdict, found))})
    elif id:
        print_check(found[0], registry)
    else:
        print_checks(found)


@commands.command()
def rubrics(
    id: Annotated[str | None, typer.Argument(help="Show this rubric in full.")] = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """List the rubrics, or show one's checks and weights."""
    from proofboard.catalog import registry_of, rubric_json
    from proofboard.cli.render.catalog import print_rubric, print_rubrics

    registry = registry_of(board_folder(board))
    found = [registry.get(each) for each in ([id] if id else registry.ids)]
    if as_json:
        print_json({"rubrics": list(map(rubric_json, found))})
    elif id:
        print_rubric(found[0])
    else:
        print_rubrics(found)
