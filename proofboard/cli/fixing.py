"""Commands for mending the publisher's own brand."""

import typer

commands = typer.Typer()
