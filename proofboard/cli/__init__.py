"""The `proofboard` command. A command parses, calls one function and renders.

Each command imports what it needs when it runs, which keeps `--help` quick.
"""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from proofboard.cli.commands import audit, catalog, crawl, fix, init, read, share, verify
from proofboard.cli.options import root_options

app = typer.Typer(
    help="Leaderboards of how well AI agents can find, fetch and read the brands of a market.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback()(root_options)
for _module in (init, crawl, read, catalog, verify, audit, fix, share):
    app.add_typer(_module.commands)


def main() -> None:
    """Run the command line."""
    gc.set_threshold(20_000)  # imports and parsing make many objects and few cycles
    atexit.register(gc.freeze)  # nothing needs collecting on the way out
    with reporting_errors():
        app(_debug_first(sys.argv[1:]), prog_name="proofboard")


def _debug_first(arguments: list[str]) -> list[str]:
    """--debug belongs to the root command, and people also type it at the end of the line."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return sorted(arguments[:end], key=lambda argument: argument != "--debug") + arguments[end:]


@contextmanager
def reporting_errors() -> Iterator[None]:
    """End the process on an error of ours, with its message and exit code and no traceback."""
    from proofboard.evidence.records.errors import ProofboardError
    from proofboard.evidence.user_errors import disk_errors

    try:
        with disk_errors():
            yield
    except ProofboardError as error:
        from proofboard.cli.render.terminal import complain

        complain(str(error))
        sys.exit(error.exit_code)
    except BrokenPipeError:
        os._exit(0)
