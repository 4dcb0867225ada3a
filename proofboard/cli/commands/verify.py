"""Commands that check a board's numbers."""

from typing import Annotated

import typer

from proofboard.cli.options import AsJson, At, Board, Delay, RouteFlags, timeline_of
from proofboard.cli.render.terminal import note, print_json

commands = typer.Typer()
Brand = Annotated[str | None, typer.Option("--brand", metavar="ID", help="Only this brand.")]


@commands.command()
def reproduce(
    rev: Annotated[str | None, typer.Argument(metavar="[REV]", help="A commit or a date. HEAD by default.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every crawl up to it.")] = False,
    recorded_engine: Annotated[
        bool, typer.Option("--recorded-engine", help="Run an engine that no release shipped. It is the board's code.")
    ] = False,
    brand: Brand = None,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Recompute a commit's scores offline, and check that it follows from the crawl before it."""
    from proofboard.cli.render.verification import print_engine_notes, print_reproduction
    from proofboard.verify import reproduce as reproducing

    timeline = timeline_of(board)
    results = []
    for result in reproducing.reproduce(timeline, rev, every=every, recorded_engine=recorded_engine, brand=brand):
        results.append(result)
        if not as_json:
            print_reproduction(result, brand)
    ok = all(result.ok for result in results)
    if as_json:
        print_json({"ok": ok, "commits": [result.to_json() for result in results]})
    words = [rev, every and "--all", brand and f"--brand {brand}", board and f"--board {board}"]
    print_engine_notes(results, recorded_engine, " ".join(str(word) for word in words if word))
    raise typer.Exit(0 if ok else 1)


@commands.command()
def verify(
    at: At = None,
    live: Annotated[bool, typer.Option("--live", help="Also fetch the evidence again. Commits nothing.")] = False,
    brand: Brand = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="With --live: only N fetches, at random.")
    ] = None,
    route: RouteFlags = None,
    delay: Delay = 1.0,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Check the stored files against their hashes, and with --live against the sites."""
    from proofboard.cli.render.verification import print_live, print_repair_advice, print_verification
    from proofboard.evidence.records.errors import BadInput
    from proofboard.verify import hashes as verifying

    if (sample or route) and not live:
        raise BadInput("--sample and --route are for fetching again. Add --live.")
    timeline = timeline_of(board)
    result = verifying.verify(timeline, at, brand)
    shown = result.to_json()
    fetched = None
    if live:
        from proofboard.verify.live import LiveResult, verify_live

        fetched = verify_live(timeline.at(at), route or (), delay, sample, brand) if result.ok else LiveResult()
        shown |= {"ok": result.ok and fetched.ok, **fetched.to_json()}
    if as_json:
        print_json(shown)
    else:
        print_verification(result)
        print_repair_advice(result)
        if fetched:
            print_live(fetched)
    if fetched and fetched.reached_nothing:
        note("warning: no site could be reached, so nothing was confirmed. Check the network, or give --route.")
    raise typer.Exit(0 if shown["ok"] else 1)
