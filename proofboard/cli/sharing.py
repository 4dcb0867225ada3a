"""Commands for share cycles."""

import typer

commands = typer.Typer()
