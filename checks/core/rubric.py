"""A resolved rubric: everything that a score depends on besides evidence and the engine."""

from dataclasses import asdict, dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal, Self

from proofboard.checks.inputs.agents import Agent
from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import checked_id

Warn = Literal["pass", "fail", "half"]
Number = int | float
DOCS_SAMPLE = "docs-sample"
LISTED_SAMPLE_SIZE = 10
EVEN_SAMPLE_SIZE = 50
MOST_SAMPLE_SIZE = 5000
METHOD = "method/method.json"
_LATER_KEYS = {"first": None, "warn_credit": None, "scaled_by": (), "stages": (), "base": 0, "share": None}


@dataclass(frozen=True)
class RubricEntry:
    """One check as a rubric uses it."""

    check: str
    group: str
    weight: Number
    warn: Warn
    pages: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()
    first: int | None = None
    """When given, the check looks at only this many of its pages."""
    warn_credit: Number | None = None
    """What a warning earns under `warn: half`, if not one half."""
    scaled_by: tuple[str, ...] = ()
    """Checks whose shares multiply this one's weight. One that was not measured changes nothing."""


@dataclass(frozen=True)
class Cap:
    """The score cannot pass `at` while the check fails, with one of these outcomes if any are given."""

    check: str
    at: Number
    outcomes: tuple[str, ...] = ()
    share: Number | None = None
    """When given, the cap applies while the check earns this share or less, whatever its status."""


@dataclass(frozen=True)
class Score:
    """How one of a rubric's scores is computed from its checks."""

    id: str
    groups: tuple[str, ...]
    group_weights: dict[str, Number]
    """When given, the score is the weighted mean of its groups' scores, and not of its checks."""
    min_measured: int
    """How many measured checks a group needs to enter that mean."""
    caps: tuple[Cap, ...]
    stages: tuple[str, ...] = ()
    """The checks whose shares multiply to reach. With them, the score is `reach x (base + (100 - base) x ease)`."""
    base: Number = 0


@dataclass(frozen=True)
class Practice:
    """A row of a conformance table. With no checks, it is not tested."""

    id: str
    title: str
    group: str
    level: str
    checks: tuple[str, ...]


@dataclass(frozen=True)
class Change:
    """One entry in a rubric's history."""

    version: int
    date: str
    note: str


@dataclass(frozen=True)
class Sampling:
    """How the docs sample is drawn. A board sets the seed and the size. An audit may set the rest too."""

    seed: str = ""
    size: int | None = None
    """None for the rubric's usual size."""
    pages: tuple[str, ...] = ()
    """Read exactly these pages, as when comparing with an earlier audit."""
    stray: tuple[str, ...] = ()
    """Those of them that were only broken links in some page's prose."""
    links: int | None = None
    """How many links of llms.txt to try, if more than usual."""


@dataclass(frozen=True)
class SampleRules:
    """The numbers of a rubric that draws its sample evenly from all known pages."""

    full_weight: int
    """A page weighs by its content, up to this many characters."""
    past_window: Number
    """What content earns that a fetch tool hands on only when it is asked for more."""


@dataclass(frozen=True)
class About:
    """The rubric's prose, which its digest leaves out."""

    title: str
    summary: str
    follows: str | None
    follows_url: str | None
    differences: tuple[str, ...]
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Rubric:
    """A versioned list of checks, with the weights and formulas that turn their verdicts into scores."""

    id: str
    version: int
    about: About
    entries: tuple[RubricEntry, ...]
    scores: tuple[Score, ...]
    """Brands are ranked by the first, then by the next. A conformance rubric has none."""
    shares: bool
    """Whether a check over several pages or agents earns the share that passed, and not all or nothing."""
    min_coverage: int
    grades: dict[str, Number]
    practices: tuple[Practice, ...]
    crawlers: tuple[Agent, ...]
    sampling: Sampling = Sampling()
    parent: formats.Json | None = field(default=None, compare=False)
    """For a board's own rubric, the file of the built-in one that it extends, so that an upgrade cannot change it."""
    sample_rules: SampleRules | None = None
    """Without them, the sample is the docs page and a few pages from each of the site's lists."""

    @property
    def stages(self) -> tuple[str, ...]:
        """The checks of the reach funnel, in order."""
        return next((score.stages for score in self.scores if score.stages), ())

    @cached_property
    def samples_docs(self) -> bool:
        """Whether it reads the docs sample. Such a rubric finds the docs itself when none are declared."""
        return any(DOCS_SAMPLE in entry.pages for entry in self.entries)

    @property
    def draws_evenly(self) -> bool:
        return self.samples_docs and self.sample_rules is not None

    @property
    def usual_sample_size(self) -> int:
        return EVEN_SAMPLE_SIZE if self.sample_rules else LISTED_SAMPLE_SIZE

    @property
    def sample_size(self) -> int:
        return self.sampling.size or self.usual_sample_size

    @property
    def sample_key(self) -> tuple[Sampling, SampleRules | None]:
        """Equal for rubrics that read the same pages in the same way."""
        return self.sampling, self.sample_rules

    @cached_property
    def by_check(self) -> dict[str, RubricEntry]:
        return {entry.check: entry for entry in self.entries}

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(entry.group for entry in self.entries))

    @cached_property
    def digest(self) -> str:
        """A hash of all that a version stands for. It leaves out prose and the board's sampling."""
        data = self._to_json()
        del data["about"], data["sample_seed"], data["parent"]
        data.pop("sample_size", None)
        data["entries"] = sorted(data["entries"], key=lambda entry: entry["check"])
        for agent in data["crawlers"]:
            del agent["source"]
            if not self.stages:  # only reach is shared out by vendor
                del agent["vendor"]
        for practice in data["practices"]:
            del practice["title"]
        return formats.digest(data)

    def dump(self) -> bytes:
        return formats.dump(self._to_json())

    def _to_json(self) -> formats.Json:
        data = asdict(self)
        data["sample_seed"] = data.pop("sampling")["seed"]
        if self.sample_rules:
            data["sample_size"] = self.sample_size
        else:
            del data["sample_rules"]
        # Keys that the first release lacked are left out when unused, so that its rubrics keep their digests.
        caps = [cap for score in data["scores"] for cap in score["caps"]]
        for part in (*data["entries"], *data["scores"], *caps):
            for key, unused in _LATER_KEYS.items():
                if key in part and part[key] == unused:
                    del part[key]
        return data

    @classmethod
    def from_json(cls, data: formats.Json) -> Self:
        about = data["about"]
        changes = tuple(Change(**change) for change in about["changes"])
        return cls(
            checked_id(data["id"]),
            data["version"],
            About(**{**_tupled(about), "changes": changes}),
            tuple(RubricEntry(**_tupled(entry)) for entry in data["entries"]),
            tuple(map(_score, data["scores"])),
            data["shares"],
            data["min_coverage"],
            data["grades"],
            tuple(Practice(**_tupled(practice)) for practice in data["practices"]),
            tuple(Agent(**agent) for agent in data["crawlers"]),
            Sampling(str(data.get("sample_seed", "")), int(data["sample_size"]) if "sample_size" in data else None),
            data.get("parent"),
            SampleRules(**data["sample_rules"]) if "sample_rules" in data else None,
        )


def rubric_path(id: str) -> str:
    """Where a commit stores a rubric."""
    return f"method/rubrics/{id}.json"


def load_rubrics(read: formats.Read) -> dict[str, Rubric]:
    """The rubrics that a commit was scored by."""
    ids = formats.load(read(METHOD), METHOD, lambda data: list(map(checked_id, data["rubrics"])))
    return {id: formats.load(read(rubric_path(id)), rubric_path(id), Rubric.from_json) for id in ids}


def exact(number: Number) -> Fraction:
    """The fraction that was written: 0.1 is one tenth."""
    return Fraction(number) if isinstance(number, int) else Fraction(str(number))


def _score(data: formats.Json) -> Score:
    fields = _tupled(data)
    fields["caps"] = tuple(Cap(**_tupled(cap)) for cap in data["caps"])
    return Score(**fields)


def _tupled(data: formats.Json) -> formats.Json:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in data.items()}
