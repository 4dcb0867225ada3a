"""The registry of checks, and of the fixtures that give them their inputs.

A check is a function whose parameters name its inputs and whose docstring is the fix. A fixture is a function that
provides one input, and may name other inputs itself. A check that needs `page` or `package`, directly or through a
fixture, runs once for each page or package.

Checks that ask the same question share one function, which is registered once for each of them.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from typing import Any, Literal, TypeVar

from proofboard.checks.core.verdict import Verdict

Severity = Literal["high", "medium", "low", "info"]
SEVERITIES: tuple[Severity, ...] = ("high", "medium", "low", "info")
Surface = Literal["site", "docs", "packages", "repo"]
Judge = TypeVar("Judge", bound=Callable[..., Verdict])
Input = TypeVar("Input", bound=Callable[..., object])


class Level(StrEnum):
    """How well it is known that what a check measures matters."""

    OPERATORS = "documented by crawler operators"
    SEARCH = "search engine guidance"
    MIXED = "mixed studies"
    UNPROVEN = "no proven effect"
    EMERGING = "emerging standard"


@dataclass(frozen=True)
class Check:
    """One rule: its description, and the function that judges it."""

    id: str
    title: str
    rule: str
    reason: str
    fix: str
    severity: Severity
    level: Level
    surface: Surface
    outcomes: dict[str, str]
    """A sentence for each outcome. `{name}` stands for an observed value."""
    judge: Callable[..., Verdict]
    inputs: Mapping[str, str]
    """The parameters of the function that receive an input of another name."""
    given: Mapping[str, object]
    """The parameters of the function that receive a fixed value."""

    @property
    def wiring(self) -> dict[str, str]:
        """The name of the input that each parameter receives, apart from those that are given."""
        return {name: self.inputs.get(name, name) for name in parameters(self.judge) if name not in self.given}

    @cached_property
    def needs(self) -> frozenset[str]:
        """The names of all its inputs, and of theirs."""
        return _needs(self.wiring.values())


CHECKS: dict[str, Check] = {}
FIXTURES: dict[str, Callable[..., Any]] = {}
SUPPLIED = frozenset({"site", "agents", "crawlers", "pages", "page", "package", "sampling", "sample_rules"})
"""The inputs that the runner itself supplies."""


class RegistryError(Exception):
    """A check or a fixture is declared wrongly. It is raised when its module is imported."""


def check(
    *,
    title: str,
    rule: str,
    reason: str,
    severity: Severity,
    level: Level,
    outcomes: dict[str, str],
    surface: Surface = "site",
    id: str = "",
    fix: str = "",
    inputs: Mapping[str, str] | None = None,
    given: Mapping[str, object] | None = None,
) -> Callable[[Judge], Judge]:
    """Register a check. Unless they are stated, its id is the function's name, and its fix the docstring."""

    def register(judge: Judge) -> Judge:
        name = id or judge.__name__.replace("_", "-")
        if name in CHECKS:
            first = CHECKS[name].judge.__module__
            raise RegistryError(f"The check {name!r} is defined in {first} and {judge.__module__}.")
        remedy = " ".join((fix or judge.__doc__ or "").split())
        new = Check(
            name, title, rule, reason, remedy, severity, level, surface, outcomes, judge, inputs or {}, given or {}
        )
        if unused := [key for key in (*new.inputs, *new.given) if key not in parameters(judge)]:
            raise RegistryError(f"The check {name!r} sets {unused[0]!r}, which is no parameter of {judge.__name__}.")
        _require_known_inputs(judge, new.wiring.values())
        CHECKS[name] = new
        return judge

    return register


def fixture(provider: Input) -> Input:
    """Register an input under the function's name."""
    name = provider.__name__
    if name in FIXTURES or name in SUPPLIED:
        raise RegistryError(f"The input {name!r} exists already. Give the fixture in {provider.__module__} a new name.")
    _require_known_inputs(provider, parameters(provider))
    FIXTURES[name] = provider
    return provider


@cache
def parameters(function: Callable[..., object]) -> tuple[str, ...]:
    """The names of a function's parameters."""
    return tuple(inspect.signature(function).parameters)


def _require_known_inputs(function: Callable[..., object], names: Iterable[str]) -> None:
    if unknown := [name for name in names if name not in SUPPLIED and name not in FIXTURES]:
        raise RegistryError(
            f"{function.__module__}.{function.__name__} asks for the unknown input {unknown[0]!r}. Use one of "
            f"{', '.join(sorted({*SUPPLIED, *FIXTURES}))}, or define or import its @fixture above this function."
        )


def _needs(names: Iterable[str]) -> frozenset[str]:
    found = set(names)
    for name in found & FIXTURES.keys():
        found |= _needs(parameters(FIXTURES[name]))
    return frozenset(found)
