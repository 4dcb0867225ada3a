"""Commands for fixing the publisher's own brand."""

from pathlib import Path
from typing import Annotated

import typer

from proofboard.cli.options import (
    AsJson,
    Board,
    Delay,
    Market,
    RouteFlags,
    Trust,
    board_folder,
    repository_of,
    timeline_of,
)
from proofboard.cli.render.terminal import print_json

commands = typer.Typer()
drafts = typer.Typer(help="Draft a file for the own brand's site.", no_args_is_help=True)
commands.add_typer(drafts, name="draft")


@commands.command()
def actions(
    finding: Annotated[str | None, typer.Argument(help="Show this finding's fix spec and thread.")] = None,
    market: Market = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """List the own brand's open findings in the order to fix them."""
    from proofboard.cli.render.fixes import print_actions, print_fix_spec
    from proofboard.reports.actions import priorities
    from proofboard.reports.actions.findings import find
    from proofboard.reports.actions.fix_spec import fix_spec

    timeline = timeline_of(board)
    if finding:
        spec = fix_spec(find(timeline.points, finding))
        if as_json:
            print_json(spec.to_json())
        else:
            print_fix_spec(spec)
    elif as_json:
        print_json(priorities.actions_json(timeline, market))
    else:
        print_actions(priorities.actions(timeline, market), priorities.blind_spots(timeline, market))


@commands.command()
def recheck(
    finding: Annotated[str, typer.Argument(help="Its id, as `actions` lists it.")],
    route: RouteFlags = None,
    folder: Annotated[Path | None, typer.Option("--dir", metavar="BUILD", help="Try a build folder.")] = None,
    url: Annotated[
        str | None,
        typer.Option("--dir-url", metavar="URL", help="The folder's address, if not the docs or the home page."),
    ] = None,
    trust: Trust = False,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Fetch afresh and commit; exit 0 if the finding closes. With --dir or --route, only try a preview."""
    from proofboard.cli.render.fixes import print_recheck
    from proofboard.crawler.routes import Routes
    from proofboard.fixes import recheck as rechecking

    preview = rechecking.Preview(Routes.from_flags(route or ()), folder, url=url)
    done = rechecking.recheck(repository_of(board, trust), finding, preview)
    if as_json:
        print_json(done.to_json())
    else:
        print_recheck(done)
    raise typer.Exit(0 if done.passed else 1)


@commands.command()
def mcp(trust: Trust = False, board: Board = None) -> None:
    """Serve the fix loop to a coding agent, over MCP on stdio."""
    from proofboard.fixes.mcp_server import make_server

    make_server(repository_of(board, trust).root).run()


@drafts.command("llms-txt")
def llms_txt(
    url: Annotated[str | None, typer.Argument(help="A site, if not the board's own brand.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write or repair.")] = Path(
        "llms.txt"
    ),
    full: Annotated[bool, typer.Option("--full", help="Draft llms-full.txt beside it too.")] = False,
    write: Annotated[
        bool, typer.Option("--write", help="Write the files. Without it, only the diff is shown.")
    ] = False,
    max_pages: Annotated[int, typer.Option(min=1, max=500, help="How many pages to read.")] = 30,
    route: RouteFlags = None,
    delay: Delay = 1.0,
    market: Market = None,
    board: Board = None,
) -> None:
    """Draft or repair llms.txt from the site's sitemap and its pages' own words."""
    from proofboard.cli.render.fixes import print_drafts
    from proofboard.crawler.routes import Routes
    from proofboard.fixes import draft

    routes = Routes.from_flags(route or ())
    site = draft.typed_site(url, routes, delay) if url else draft.own_site(board_folder(board), market, routes)
    result = draft.draft(*site, output, full=full, max_pages=max_pages)
    if write:
        result.write()
    print_drafts(result, written=write)
