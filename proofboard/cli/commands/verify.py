"""Commands that check a board's numbers."""

import signal
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from proofboard.cli.options import AsJson, At, Board, Delay, RouteFlags, board_folder, timeline_of
from proofboard.cli.render.terminal import note, print_json

if TYPE_CHECKING:
    from proofboard.crawler.routes import Routes
    from proofboard.reports.commits.timeline import Timeline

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
    address: Annotated[
        str | None, typer.Argument(metavar="[ADDRESS]", help="A published scorecard or leaderboard. It needs no clone.")
    ] = None,
    at: At = None,
    live: Annotated[bool, typer.Option("--live", help="Also fetch the evidence again. Commits nothing.")] = False,
    brand: Brand = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="With --live: only N fetches, at random.")
    ] = None,
    route: RouteFlags = None,
    delay: Delay = 1.0,
    repository: Annotated[
        str | None, typer.Option(metavar="URL_OR_PATH", help="With ADDRESS: in place of the one that the page names.")
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="With ADDRESS: first forget the commits that you saw of its board.")
    ] = False,
    max_size: Annotated[
        float, typer.Option(min=0, metavar="MB", help="With ADDRESS: the most to fetch of the repository.")
    ] = 1000,
    max_time: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="With ADDRESS: the longest to take, apart from --live.")
    ] = 1800,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Check a published page against its commit, or a clone's files against their hashes."""
    from proofboard.crawler.routes import Routes
    from proofboard.evidence.records.errors import BadInput

    if not live and (sample or (route and address is None)):
        raise BadInput("--sample and --route are for fetching again. Add --live.")
    routes = Routes.from_flags(route or ())
    if address is None:
        if repository or forget:
            raise BadInput("--repository and --forget are for a published page. Give its address.")
        _verify_clone(timeline_of(board), at, brand, routes if live else None, delay, sample, as_json)
    if at or brand or board_folder(board):
        raise BadInput("An address names its own commit and brand. For a clone of yours, give --repository.")

    from proofboard.cli.render.published_page import print_outcome
    from proofboard.verify.address.check import Options, check_address
    from proofboard.verify.address.limits import Limits
    from proofboard.verify.address.outcome import EXIT_CODES

    options = Options(repository, routes, Limits(max_size, max_time), forget, live, sample, delay)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that git is ended with us
    try:
        outcome = check_address(address, options)
    finally:
        signal.signal(signal.SIGTERM, before)
    if as_json:
        print_json(outcome.to_json())
    else:
        print_outcome(outcome)
    raise typer.Exit(EXIT_CODES[outcome.result])


def _verify_clone(
    timeline: "Timeline",
    at: str | None,
    brand: str | None,
    live_routes: "Routes | None",
    delay: float,
    sample: int | None,
    as_json: bool,
) -> NoReturn:
    from proofboard.cli.render.verification import print_live, print_repair_advice, print_verification
    from proofboard.verify import hashes as verifying

    result = verifying.verify(timeline, at, brand)
    shown = result.to_json()
    fetched = None
    if live_routes:
        from proofboard.verify.live import LiveResult, verify_live

        brands = [brand] if brand else None
        fetched = verify_live(timeline.at(at), live_routes, delay, sample, brands) if result.ok else LiveResult()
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
