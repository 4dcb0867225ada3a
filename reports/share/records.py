"""A share cycle's records: what each agent was asked, and what it did. They hold no judgement.

A key that older files lack is read as its field's default.
"""

from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, TypeVar

from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import Brand, checked_id

SHARE = "evidence/_share"
PRIVATE_REF = "refs/proofboard/share"
"""Where private cycles are kept. It is neither a branch nor a tag, so a push does not send it."""
CYCLE = "cycle.json"
MAX_RUNS = 10_000
MAX_HOSTS = 2000
MAX_ANSWER = 200_000
RULE_VERSION = 2
"""The version of the attribution rule that new cycles are recorded under."""

RunStatus = Literal["ok", "crashed", "timeout", "no_answer"]
T = TypeVar("T")
_adapters: dict[type, Any] = {}


@dataclass(frozen=True)
class Prompt:
    """A question or task that is given to agents."""

    id: str
    text: str


@dataclass(frozen=True)
class DeclaredAgent:
    """An agent as the board declared it when the cycle was recorded."""

    id: str
    command: tuple[str, ...] = ()
    model_hosts: tuple[str, ...] = ()
    own_hosts: tuple[str, ...] = ()
    """Its other hosts: sign-in, updates, telemetry."""
    local: bool = False
    vendor_search: bool = False
    preset: str | None = None
    model: str | None = None
    pick_request: str = ""
    """The words added to each prompt to ask for a last line that names the pick, if any were."""


@dataclass(frozen=True)
class Install:
    """One install command that an agent ran."""

    command: tuple[str, ...]
    exit_code: int | None
    """None if it had not ended when the run did."""
    packages: tuple[str, ...] = ()
    """As `pypi:name`, `npm:name` or `github:owner/name`."""


@dataclass(frozen=True)
class PageFetch:
    """A page that an agent asked for."""

    url: str
    ok: bool | None
    """None if the transcript does not say whether it came."""


@dataclass(frozen=True)
class Search:
    """A web search that an agent made."""

    query: str
    results: tuple[str, ...] | None
    """Their URLs. None if the transcript does not show them."""


@dataclass(frozen=True)
class Transcript:
    """What an agent's own transcript reports. The transcript itself, which holds whole pages, is not stored."""

    preset: str
    fetches: tuple[PageFetch, ...] = ()
    searches: tuple[Search, ...] = ()
    installs: tuple[Install, ...] = ()
    opaque_tools: tuple[str, ...] = ()
    """Tools that may have searched without showing it, such as an MCP server's."""
    model: str | None = None
    input_tokens: int | None = None
    """Cached tokens are included."""
    output_tokens: int | None = None
    cost_usd: float | None = None

    @property
    def hides_results(self) -> bool:
        """Whether the agent may have seen pages that are not listed here."""
        return bool(self.opaque_tools) or any(search.results is None for search in self.searches)


@dataclass(frozen=True)
class Wire:
    """What the recording proxy saw."""

    hosts: tuple[str, ...] = ()
    unreached: tuple[str, ...] = ()
    """Asked for, but no connection could be made."""
    install_hosts: tuple[str, ...] = ()
    """Reached by install commands, which is not browsing."""
    routed: bool = False


@dataclass(frozen=True)
class AgentRun:
    """What one agent did with one prompt."""

    prompt: str
    agent: str
    number: int
    status: RunStatus
    answer: str
    wire: Wire | None = None
    installs: tuple[Install, ...] = ()
    exit_code: int | None = None
    started_at: str | None = None
    seconds: float | None = None
    error: str = ""
    cut: bool = False
    """Only the end of a longer answer is kept."""
    transcript: Transcript | None = None

    @property
    def file_name(self) -> str:
        return run_file(self.prompt, self.agent, self.number)

    def dump(self) -> bytes:
        return formats.dump(asdict(self))

    @classmethod
    def parse(cls, data: bytes, path: str) -> Self:
        return formats.load(data, path, cls._from_json)

    @classmethod
    def _from_json(cls, data: formats.Json) -> Self:
        run = _validated(cls, data)
        checked_id(run.prompt)
        checked_id(run.agent)
        return run


def run_file(prompt: str, agent: str, number: int) -> str:
    """The path of a run's file, relative to the cycle's folder."""
    return f"runs/{prompt}/{agent}.{number}.json"


@dataclass(frozen=True)
class Cycle:
    """One round of runs for a market. It keeps the market as declared, so that attribution needs no config."""

    market: str
    name: str
    own: str | None
    brands: tuple[Brand, ...]
    aliases: dict[str, tuple[str, ...]]
    prompts: tuple[Prompt, ...]
    agents: tuple[DeclaredAgent, ...]
    source: Literal["run", "import"]
    time: str
    """When its last run was made."""
    complete: bool = False
    runs: tuple[str, ...] = ()
    """The runs' files."""
    rule: int = 1
    """The version of the attribution rule that it is read by, so that an upgrade moves no published share."""
    last_crawl: int | None = None
    """The `sequence` of the board's last crawl when it was recorded. None where only the branch's history tells."""

    def dump(self) -> bytes:
        return formats.dump(asdict(self) | {"brands": [brand.to_json() for brand in self.brands]})

    @classmethod
    def parse(cls, data: bytes, path: str) -> Self:
        return formats.load(data, path, cls._from_json)

    @classmethod
    def _from_json(cls, data: formats.Json) -> Self:
        cycle = _validated(cls, data | {"brands": tuple(map(Brand.from_json, data["brands"]))})
        for id in (cycle.market, *(prompt.id for prompt in cycle.prompts), *(agent.id for agent in cycle.agents)):
            checked_id(id)
        return cycle


def _validated(record: type[T], data: formats.Json) -> T:
    """Build a record from stored JSON. Raises a ValueError that names the first wrong field."""
    from pydantic import TypeAdapter, ValidationError  # slow to import, and most boards have no cycle

    if record not in _adapters:
        _adapters[record] = TypeAdapter(record)
    try:
        validated: T = _adapters[record].validate_python(data)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise ValueError(f"{'.'.join(map(str, error['loc']))}: {error['msg']}") from invalid
    return validated
