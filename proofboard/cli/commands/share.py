"""Commands for share cycles."""

from pathlib import Path
from typing import Annotated

import typer

from proofboard.cli.options import AsJson, Board, Market, Trust, repository_of, timeline_of
from proofboard.cli.render.terminal import note, print_json

commands = typer.Typer()
share = typer.Typer(help="Measure what real agents retrieve, name and choose.", no_args_is_help=True)
commands.add_typer(share, name="share")


@share.command("run")
def run(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before running the agents.")] = False,
    restart: Annotated[bool, typer.Option("--restart", help="Do not resume an interrupted cycle.")] = False,
    market: Market = None,
    trust: Trust = False,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Give each prompt to each agent, and store the runs. Unsandboxed, and it may cost money."""
    import signal
    from functools import partial

    from proofboard import config
    from proofboard.cli.render.share import confirm, print_run, print_stored
    from proofboard.share.running.cycle import run_cycles

    repository = repository_of(board, trust)
    loaded = config.load(repository.root)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        approve = partial(confirm, asks=not yes, proxy=loaded.settings().proxy, private=loaded.file.share.is_private)
        stored = run_cycles(repository, loaded, market, approve=approve, report=print_run, restart=restart)
    except KeyboardInterrupt:
        note("Interrupted. Finished runs are kept, and `proofboard share run` carries on from there.")
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, before)
    print_stored(repository, stored, as_json)


@share.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="JSON Lines, or - for stdin.")],
    preset: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The files are transcripts of claude-code, codex, gemini or opencode."),
    ] = None,
    prompt: Annotated[str | None, typer.Option(metavar="ID|TEXT", help="With --preset: what was asked.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="ID", help="With --preset: the agent's name in results.")] = None,
    market: Annotated[str | None, typer.Option(metavar="ID", help="The market of lines that name none.")] = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Store runs that were recorded elsewhere, as one cycle."""
    from proofboard import config
    from proofboard.cli.render.share import print_stored
    from proofboard.share.importing.importer import import_runs, import_transcripts

    if preset is None and (prompt or agent):
        raise typer.BadParameter("--prompt and --agent go with --preset. In other files, each line names its own.")
    repository = repository_of(board)
    loaded = config.load(repository.root)
    if preset is None:
        stored = import_runs(repository, loaded, files, market)
    else:
        stored = import_transcripts(repository, loaded, files, market, preset=preset, prompt=prompt, agent=agent)
    print_stored(repository, stored, as_json)


@share.command("commit")
def commit(market: Market = None, board: Board = None, as_json: AsJson = False) -> None:
    """Commit the latest cycle to the board's branch if it is private, so that the next push sends it."""
    from proofboard.cli.render.share import print_stored
    from proofboard.crawler.clock import now
    from proofboard.share.storing import commit_latest

    repository = repository_of(board)
    print_stored(repository, commit_latest(repository, market, now()), as_json)


@share.command("show")
def show(market: Market = None, board: Board = None, as_json: AsJson = False) -> None:
    """Show each brand's share of the latest completed cycle."""
    from proofboard.cli.render.share import print_shares
    from proofboard.reports.share.report import requested_reports

    reports = requested_reports(timeline_of(board), market)
    if as_json:
        print_json({"markets": [report.to_json() for report in reports]})
    else:
        print_shares(reports)


@commands.command()
def gaps(market: Market = None, board: Board = None, as_json: AsJson = False) -> None:
    """List the prompts and agents where your own brand missed, and why."""
    from proofboard.cli.render.share import print_gaps
    from proofboard.reports.share.report import asked_gaps, gaps_json

    found = asked_gaps(timeline_of(board), market)
    if as_json:
        print_json(gaps_json(found))
    else:
        print_gaps(found)
