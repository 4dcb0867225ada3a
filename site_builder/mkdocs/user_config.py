"""Reading a board's mkdocs.yml without running anything in it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

import yaml

from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_files import decode, read_bytes

FILE = "mkdocs.yml"
Config = dict[str, Any]


def mkdocs_yml() -> str:
    """The mkdocs.yml that a new board starts with. A board that has none is built as if it had this one."""
    return (resources.files("proofboard.site_builder") / "templates" / "mkdocs.yml").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Tagged:
    """A value with a tag such as !ENV or !!python/name. It is written back unchanged, for MkDocs to evaluate."""

    node: yaml.Node


class _Loader(yaml.SafeLoader):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Loader.add_multi_constructor("", lambda loader, suffix, node: Tagged(node))
_Dumper.add_representer(Tagged, lambda dumper, value: value.node)


def read_config(board: Path, *, trusted: bool) -> Config:
    """The board's settings, merged with those that it inherits. A board with no file gets the starter's."""
    path = board / FILE
    config = _read(path, None if trusted else board, ()) if path.exists() else yaml.safe_load(mkdocs_yml())
    return {key: value for key, value in config.items() if value is not None}


def dump_config(config: Config) -> str:
    """The settings as YAML, with their tags as they were written."""
    return yaml.dump(config, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=2**20)


def plain(value: Any) -> Any:
    """A setting that the build itself needs, with !ENV looked up."""
    if not isinstance(value, Tagged) or value.node.tag != "!ENV":
        return value
    items = value.node.value if isinstance(value.node, yaml.SequenceNode) else [value.node]
    for name in items[:-1] or items:
        if str(name.value) in os.environ:
            return os.environ[name.value]
    return yaml.load(yaml.serialize(items[-1]), _Loader) if items[1:] else None


def nav_entries(nav: Any, title: str | None = None) -> Iterator[tuple[str | None, str]]:
    """The title and the target of each entry of `nav`, at any depth."""
    if isinstance(nav, str):
        yield title, nav
    elif isinstance(nav, dict):
        for name, item in nav.items():
            yield from nav_entries(item, name)
    elif isinstance(nav, list):
        for item in nav:
            yield from nav_entries(item)


def invalid(path: Path, cause: str) -> BadInput:
    """The error for a mistake in mkdocs.yml."""
    return BadInput(
        f"{path}: {' '.join(cause.split()).rstrip('.')}. Correct it, or delete the file to use the defaults."
    )


def _read(path: Path, within: Path | None, children: tuple[Path, ...]) -> Config:
    if within and not path.resolve().is_relative_to(within.resolve()):
        return {"INHERIT": str(path)}  # left for the untrusted filter to report
    if path.resolve() in children:
        raise invalid(path, "INHERIT leads back to this file")
    try:
        config = yaml.load(decode(read_bytes(path), path), _Loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise invalid(path, str(error).replace('in "<unicode string>", ', "at ")) from error
    if not isinstance(config, dict | None):
        raise invalid(path, "it is not a set of `key: value` lines")
    if not config or "INHERIT" not in config:
        return config or {}
    parent = config.pop("INHERIT")
    parent = path.parent / str(parent if within else plain(parent))
    return dict(_merged(_read(parent, within, (*children, path.resolve())), config))


def _merged(parent: Any, child: Any) -> Any:
    if not isinstance(parent, dict) or not isinstance(child, dict):
        return child
    return parent | {key: _merged(parent.get(key), value) for key, value in child.items()}
