"""The shape of a rubric's YAML file."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from proofboard.checks.core.rubric import Warn
from proofboard.checks.library import CHECKS
from proofboard.evidence.records.brand import SAFE_ID
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import Strict


def _known_check(id: str) -> str:
    if id not in CHECKS:
        raise ValueError(f"unknown check {id!r}. {suggest(id, CHECKS)}")
    return id


def _safe(id: str) -> str:
    if not SAFE_ID.fullmatch(id):
        raise ValueError(f"{id!r} is not a safe id. Use lower-case letters, digits and hyphens")
    return id


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Id = Annotated[str, AfterValidator(_safe)]
CheckId = Annotated[str, AfterValidator(_known_check)]
Weight = Annotated[float, Field(ge=0, le=1e6), AfterValidator(lambda x: int(x) if x.is_integer() else x)]
Share = Annotated[Weight, Field(le=1)]
Pages = Annotated[list[Literal["home", "docs", "sample", "docs-sample"]], BeforeValidator(_listed), Field(min_length=1)]
Names = Annotated[list[str], BeforeValidator(_listed), Field(min_length=1)]


class EntryFile(Strict):
    """One check in a rubric's `groups`. What it leaves out comes from the rubric or its parent."""

    weight: Weight | None = None
    warn: Warn | None = None
    pages: Pages | None = None
    agents: Names | None = None
    warn_credit: Share | None = None
    scaled_by: Annotated[list[CheckId], BeforeValidator(_listed)] | None = None
    first: int | None = Field(default=None, ge=1)

    @model_validator(mode="before")
    @classmethod
    def _bare_weight(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"weight": value}


class _CapFile(Strict):
    check: CheckId
    at: Weight
    share: Share | None = None
    outcomes: list[str] = Field(default_factory=list)


class _ScoreFile(Strict):
    groups: Names | None = None
    group_weights: dict[str, Weight] = Field(default_factory=dict)
    min_measured: int = Field(default=1, ge=1)
    stages: list[CheckId] = Field(default_factory=list)
    base: Annotated[Weight, Field(le=100)] = 0
    caps: list[_CapFile] = Field(default_factory=list)


class _SampleFile(Strict):
    full_weight: int = Field(ge=100, le=100_000)
    past_window: Share


class _PracticeFile(Strict):
    id: str
    title: str
    group: str
    level: str
    checks: list[CheckId] = Field(default_factory=list)


class _ChangeFile(Strict):
    version: int
    date: datetime.date
    note: str


class RubricFile(Strict):
    """A rubric as its YAML file states it."""

    id: Id
    version: int = Field(ge=1)
    extends: str | None = None
    title: str | None = None
    summary: str = ""
    follows: str | None = None
    follows_url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    differences: list[str] = Field(default_factory=list)
    changes: list[_ChangeFile]
    pages: Pages = Field(default=["home"])
    agents: Names = Field(default=["search"])
    sample: _SampleFile | None = None
    warn: Warn = "pass"
    shares: bool = False
    min_coverage: int = Field(default=70, ge=0, le=100)
    grades: dict[str, Weight] = Field(default_factory=dict)
    scores: dict[Id, _ScoreFile] = Field(default={"overall": _ScoreFile()})
    practices: list[_PracticeFile] = Field(default_factory=list)
    groups: dict[Id, dict[CheckId, EntryFile]] = Field(default_factory=dict)
    weights: dict[CheckId, Weight] = Field(default_factory=dict)
    without: list[CheckId] = Field(default_factory=list)
