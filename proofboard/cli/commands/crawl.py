"""Commands that crawl a board, and build and serve its site."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proofboard.cli.options import AsJson, Board, Trust, repository_of
from proofboard.cli.render.terminal import print_json, progress, say

if TYPE_CHECKING:
    from proofboard.crawl.options import CrawlOptions

commands = typer.Typer()

Workers = Annotated[
    int | None,
    typer.Option(metavar="N", help="Fetch in N processes. The default follows the cores and the board's size."),
]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Fetch on the Dask cluster with this scheduler.")]
MaxTime = Annotated[
    str | None,
    typer.Option(metavar="DURATION", help="Stop the crawl in time and commit the finished brands, as in 5h or 90m."),
]


@commands.command()
def crawl(
    market: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this market. Repeatable.")] = None,
    brand: Annotated[list[str] | None, typer.Option(metavar="ID", help="Only this brand. Repeatable.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Fetch fresh brands too, and every file in full.")] = False,
    workers: Workers = None,
    cluster: Cluster = None,
    max_time: MaxTime = None,
    trust: Trust = False,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Fetch the brands that are due, score them, and commit."""
    from dataclasses import asdict, replace

    from proofboard import config
    from proofboard.board import find_root
    from proofboard.cli.options import board_folder
    from proofboard.cli.render.crawl import print_summary
    from proofboard.crawl import pipeline

    options = replace(_options(workers, cluster, max_time), markets=market or (), brands=brand or (), force=force)
    loaded = config.load(find_root(board_folder(board)))
    repository = repository_of(board, trust)
    with progress("Crawling") as tick:
        summary = pipeline.crawl(repository, loaded, options, progress=tick)
    if as_json:
        print_json(asdict(summary))
    else:
        print_summary(repository, summary)


@commands.command()
def run(
    push: Annotated[bool, typer.Option("--push", help="Push the commits to the remote. Never forces.")] = False,
    workers: Workers = None,
    cluster: Cluster = None,
    max_time: MaxTime = None,
    trust: Trust = False,
    board: Board = None,
    as_json: AsJson = False,
) -> None:
    """Crawl, then build. Made for cron."""
    from dataclasses import asdict

    from proofboard.cli.render.crawl import print_summary, warn_of_size
    from proofboard.publish import run as running

    options = _options(workers, cluster, max_time)
    repository = repository_of(board, trust)
    with progress("Crawling") as tick:
        done = running.run(repository, push=push, progress=tick, options=options)
    if as_json:
        print_json(asdict(done.summary) | {"site": str(done.site), "pushed": done.pushed})
    else:
        print_summary(repository, done.summary)
        say(f"{'Pushed, and built' if done.pushed else 'Built'} {done.site}")
    warn_of_size(repository, done.site)
    if done.failure:
        raise done.failure


def _options(workers: int | None, cluster: str | None, max_time: str | None) -> "CrawlOptions":
    from proofboard.crawl.options import CrawlOptions, parse_duration

    seconds = None if max_time is None else parse_duration(max_time)
    return CrawlOptions(workers=workers, cluster=cluster, max_seconds=seconds)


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
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    trust: Trust = False,
    board: Board = None,
) -> None:
    """Serve the site on loopback."""
    from proofboard.publish import site

    site.serve(repository_of(board, trust), port, lambda url: say(f"Serving {url} (Ctrl-C stops it)"), rebuild=trust)
