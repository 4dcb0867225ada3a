"""Everything that a program can rely on, as a set of lines. Run as a script, it adds new lines to interface.json."""

import csv
import inspect
import json
import tempfile
from dataclasses import fields, is_dataclass
from enum import EnumType
from pathlib import Path
from unittest import mock

import typer.main

import proofboard
from proofboard.cli import app
from support.boards import Board, cli
from support.manual import live_demo
from support.web import Web

RECORDED = Path(__file__).with_suffix(".json")
# Their keys are data, such as the names of scores.
_OPEN = (
    "observed",
    "scores",
    "grades",
    "caps",
    "groups",
    "outcomes",
    "points_at_stake",
    "group_weights",
    "sample.pages",
)


def commands(command=None, path="proofboard"):
    command = command or typer.main.get_command(app)
    yield path
    for place, parameter in enumerate(p for p in command.params if p.param_type_name == "argument"):
        yield f"{path} argument {place}"
        yield from [f"{path} argument {place} is optional"] * (not parameter.required)
    for parameter in (p for p in command.params if p.param_type_name == "option"):
        for flag in parameter.opts:
            yield f"{path} {flag}{'' if parameter.is_flag else ' VALUE'}{' (required)' * parameter.required}"
            kind = inspect.signature(command.callback).parameters[parameter.name].annotation.__origin__
            yield from (f"{path} {flag} {choice}" for choice in (kind if isinstance(kind, EnumType) else ()))
    for name, below in getattr(command, "commands", {}).items():
        yield from commands(below, f"{path} {name}")


def exports():
    def signature(name, function):
        for place, p in enumerate(inspect.signature(function).parameters.values()):
            position = "keyword" if p.kind is p.KEYWORD_ONLY else place
            yield f"python {name}({p.name}) {position} {'required' if p.default is p.empty else repr(p.default)}"

    for name in proofboard.__all__:
        thing = getattr(proofboard, name)
        yield f"python {name}"
        if is_dataclass(thing):
            yield from (f"python {name}.{field.name}" for field in fields(thing))
        elif inspect.isfunction(thing):
            yield from signature(name, thing)
        elif issubclass(thing, Exception):
            yield f"python {name} is a {thing.__base__.__name__}"
        else:
            for method, function in inspect.getmembers(thing, inspect.isfunction):
                yield from signature(f"{name}.{method}", function)


def shape(value, path):
    if value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"
    if isinstance(value, dict) and not path.endswith(_OPEN):
        for key, item in value.items():
            yield from shape(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from shape(item, f"{path}[]")


def headers(header):
    """Each start of a CSV header, since columns may be added only at its end. A rubric's groups are data."""
    columns = [column for column in next(csv.reader([header])) if not column.startswith("group_")]
    return (f"csv {','.join(columns[:count])}" for count in range(1, len(columns) + 1))


def json_shapes(board, origin):
    route = f"--route *={origin} --delay 0"
    first = board.git("rev-list", "--max-parents=0", "HEAD")
    for line in (
        *("show", "show acme", "show --rubric agentready", "history driftmark", f"diff {first}", "reproduce"),
        *(f"verify --live {route}", "checks", "rubrics", "actions", "actions acme/reach-admitted"),
        *("history acme", "share show", "gaps", "recheck acme/reach-admitted", "crawl", "run"),
    ):
        yield from shape(board.json(*line.split(), code=None), f"json {line.split()[0]} ")
    yield from shape(cli("audit", "acme.example", *route.split(), "--json").json, "json audit ")
    for flags in ([], ["--checks"]):
        yield from shape(board.cli("export", "--format", "json", *flags).json, "json export ")
        yield from headers(board.cli("export", "--format", "csv", *flags).out.splitlines()[0])


def published_page_shapes(board):
    """Of a page whose name was edited, so that it has a problem."""
    page = "markets/vector-db/brands/acme/"
    web = Web()
    html = (board.root / "site" / page / "index.html").read_text(encoding="utf-8")
    web.pages[f"{web.origin}/{page}"] = html.replace('<h1 id="top">', '<h1 id="top">Not ')
    with mock.patch("platformdirs.user_cache_path", return_value=board.root / ".git/cache"):
        told = cli("verify", f"{web.origin}/{page}", "--repository", board.root, "--json", code=1).json
    web.stop()
    return shape(told, "json verify-address ")


def current(demo, folder):
    with live_demo(demo, folder) as (board, origin):
        return {*commands(), *exports(), *published_page_shapes(board), *json_shapes(board, origin)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        cli("demo", Path(scratch) / "demo")
        lines = current(Board(Path(scratch) / "demo"), Path(scratch) / "copy")
    known = json.loads(RECORDED.read_text()) if RECORDED.exists() else []
    RECORDED.write_text(json.dumps(sorted(lines.union(known)), indent=0) + "\n")
