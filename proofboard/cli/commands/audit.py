"""The commands that need no board: the one-site audit, and the view of one page."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from proofboard.cli.options import AsJson, Delay, RouteFlags, RubricId
from proofboard.cli.render.terminal import note, print_json

commands = typer.Typer()


class Format(StrEnum):
    """What an audit can be printed as."""

    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


@commands.command()
def audit(
    url: Annotated[str, typer.Argument(help="A URL, or a domain.")],
    docs: Annotated[str | None, typer.Option(metavar="URL", help="The documentation's first page.")] = None,
    package: Annotated[list[str] | None, typer.Option(metavar="ID", help="pypi:NAME or npm:NAME. Repeatable.")] = None,
    repo: Annotated[str | None, typer.Option(metavar="OWNER/NAME", help="The GitHub repository.")] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="URLs to take for the docs, as in `scope`. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="URLs to leave out of the docs. Repeatable.")
    ] = None,
    rubric: RubricId = None,
    folder: Annotated[
        Path | None, typer.Option("--dir", metavar="BUILD", help="Read the site from this build folder.")
    ] = None,
    pages: Annotated[
        str | None,
        typer.Option(metavar="N|all", help="How many docs pages to read. 50 by default. `all` follows every link."),
    ] = None,
    route: RouteFlags = None,
    delay: Delay = 1.0,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each request, in total.")] = 20.0,
    fail_under: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]N", help="Exit 1 if a score is lower, or withheld. Repeatable.")
    ] = None,
    fail_on: Annotated[
        str | None, typer.Option(metavar="SEVERITY", help="Exit 1 on a finding this severe: high, medium, low or info.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An earlier --json. Exit 1 if a page or a check got worse.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the evidence, as a board.")] = None,
    format: Annotated[Format, typer.Option("--format", help="How the report is printed.")] = Format.TEXT,
    as_json: AsJson = False,
    as_markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
) -> None:
    """Score one site, with no board and no config."""
    from proofboard.auditing.audit import Audit
    from proofboard.auditing.report import run_audit
    from proofboard.cli.render.audit import markdown, print_audit, status_line
    from proofboard.crawler.routes import Routes

    routes = Routes.from_flags(route or ())
    job = Audit(
        url,
        docs,
        package or (),
        repo,
        rubric,
        routes,
        delay,
        timeout,
        folder,
        include=include or (),
        exclude=exclude or (),
    )
    with status_line() as progress:
        report = run_audit(
            job,
            pages=pages,
            baseline=baseline,
            fail_under=fail_under or (),
            fail_on=fail_on,
            save=save,
            progress=progress,
        )
    if as_json or format is Format.JSON:
        print_json(report.to_json())
    elif as_markdown or format is Format.MARKDOWN:
        typer.echo(markdown(report).encode(errors="replace"), nl=False)
    else:
        print_audit(report)
    for failure in report.failures:
        note(f"Gate failed: {failure}")
    raise typer.Exit(1 if report.failures else 0)


@commands.command()
def view(
    url: Annotated[str, typer.Argument(help="A page.")],
    html: Annotated[bool, typer.Option("--html", help="Do not ask the server for Markdown.")] = False,
    route: RouteFlags = None,
    delay: Delay = 1.0,
    as_json: AsJson = False,
) -> None:
    """Print a page as an agent's fetch tool would hand it on."""
    from proofboard.auditing.view import view_page
    from proofboard.cli.render.audit import print_view
    from proofboard.crawler.routes import Routes

    page = view_page(url, Routes.from_flags(route or ()), delay, html=html)
    if as_json:
        print_json(page.to_json())
    else:
        print_view(page)
