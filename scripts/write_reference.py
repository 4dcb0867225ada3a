"""Write the manual's reference pages from the commands, the file models and the Python API themselves."""

import ast
import inspect
import json
import re
from collections import defaultdict
from dataclasses import fields, is_dataclass
from enum import EnumType
from itertools import pairwise
from pathlib import Path
from typing import get_args, get_origin

import typer.main
import yaml
from jinja2 import Environment, FileSystemLoader
from pydantic import BaseModel

import proofboard
from proofboard.checks.rubrics.schema import RubricFile
from proofboard.cli import app
from proofboard.config.model import ConfigFile
from proofboard.config.presets import PRESETS
from proofboard.reports.share import gap_reasons
from proofboard.share.importing.run_line import RunLine

ROOT = Path(__file__).resolve().parents[1]
PAGES = ("commands.md", "keys.md", "json.md", "exports.md", "action.md", "share-reference.md")
# The model keeps `prompts: FILE` in a field of its own, which users do not write.
INTERNAL_KEYS = ("prompts_file",)
# The keys of these objects are data, such as hosts and URLs.
OPEN_OBJECT = re.compile(r"\.(ceilings|cited_only|contacted|gap_pressure|sample\.pages)\.")


def commands(command, name="proofboard"):
    """Each command with its arguments and flags, in the order of --help."""
    yield name, command.help, [parameter_row(command, parameter) for parameter in command.params]
    for below, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {below}")


def parameter_row(command, parameter):
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        written = value if parameter.required else f"[{value.strip('[]')}]"
    elif parameter.is_flag:
        written = ", ".join(parameter.opts)
    else:
        kind = inspect.signature(command.callback).parameters[parameter.name].annotation.__origin__
        written = f"{', '.join(parameter.opts)} {'|'.join(kind) if isinstance(kind, EnumType) else value}"
    default = "" if parameter.default is None or parameter.default is False else f"`{parameter.default}`"
    return written, "required" if parameter.required else default, parameter.help or ""


def keys(model, prefix=""):
    """Each key of a file with its type, default and docstring, and then the keys below it."""
    schemas = model.model_json_schema()["properties"]
    docstrings = field_docstrings(model)
    for name, field in model.model_fields.items():
        key = field.alias or name
        if key in INTERNAL_KEYS:
            continue
        nested = list(nested_models(field.annotation))
        default = "required" if field.is_required() else ""
        if not default and not nested and field.get_default(call_default_factory=True) not in (None, "", [], {}):
            default = f"`{json.dumps(field.default)}`"
        yield prefix + key, type_name(schemas[key]), default, docstrings.get(name, "")
        for steps, below in nested:
            yield from keys(below, f"{prefix}{key}{steps}.")


def nested_models(annotation, steps=""):
    if inspect.isclass(annotation) and issubclass(annotation, BaseModel):
        yield steps, annotation
    for argument in get_args(annotation):
        yield from nested_models(argument, steps + {list: "[]", dict: ".*"}.get(get_origin(annotation), ""))


def type_name(schema):
    if "anyOf" in schema:
        return type_name(schema["anyOf"][0])
    if "enum" in schema:
        return " or ".join(f"`{value}`" for value in schema["enum"])
    if "items" in schema:
        return f"list of {type_name(schema['items'])}"
    return schema.get("format") or schema.get("type", "object")


def field_docstrings(model):
    body = ast.parse(inspect.getsource(model)).body[0].body
    return {
        field.target.id: " ".join(after.value.value.split())
        for field, after in pairwise(body)
        if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr)
    }


def output_fields():
    """The JSON keys by command and object, and the CSV headers, as the test of compatibility records them."""
    lines = json.loads((ROOT / "tests/release/interface.json").read_text(encoding="utf-8"))
    objects = defaultdict(lambda: defaultdict(set))
    for line in lines:
        found = re.fullmatch(r"json (\S+) (\S*)\.([^.\[]+): \w+", line)
        if found and not OPEN_OBJECT.search(line):
            command, path, key = found.groups()
            objects[command][path or "."].add(key)
    starts = [line.removeprefix("csv ") for line in lines if line.startswith("csv ")]
    headers = [start for start in starts if not any(other.startswith(f"{start},") for other in starts)]
    return {"objects": objects, "headers": headers}


def exports(owner, names):
    """Each exported function, class and public method, with its parameters, fields or base class."""
    for name in names:
        thing = getattr(owner, name)
        title = f"{owner.__name__}.{name}"
        if is_dataclass(thing):
            yield title, [field.name for field in fields(thing)], thing.__doc__
        elif inspect.isfunction(thing):
            signature = inspect.signature(thing)
            bare = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
            yield f"{title}{inspect.Signature(bare)}", [], thing.__doc__
        else:
            yield f"{title}({thing.__base__.__name__})" if issubclass(thing, Exception) else title, [], thing.__doc__
            methods = [method for method, value in vars(thing).items() if callable(value) and method[0] != "_"]
            yield from exports(thing, methods)


def pages() -> dict[Path, str]:
    loader = FileSystemLoader(ROOT / "scripts/templates")
    environment = Environment(loader=loader, trim_blocks=True, keep_trailing_newline=True)
    values = {
        "commands": list(commands(typer.main.get_command(app))),
        "files": {"proofboard.yml": keys(ConfigFile), "A rubric": keys(RubricFile), "An imported run": keys(RunLine)},
        "exports": exports(proofboard, proofboard.__all__),
        "action": yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8")),
        "presets": PRESETS,
        "gaps": gap_reasons,
        **output_fields(),
    }
    return {ROOT / "docs" / name: environment.get_template(name).render(values) for name in PAGES}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
