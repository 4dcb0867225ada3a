"""What a cycle will run, worked out and checked before any agent starts."""

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from proofboard.config import CONFIG, Config
from proofboard.config.presets import PRESETS
from proofboard.config.share import AgentEntry
from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.share.records import MAX_RUNS, Cycle, DeclaredAgent, Prompt, run_file
from proofboard.share.declared import chosen_markets, declared_cycle
from proofboard.share.redaction import Redactor, secrets_in

PROMPT = "{prompt}"
ANSWER_FILE = "{answer_file}"
BOARD = "{board}"


@dataclass(frozen=True)
class AgentCommand:
    """The command line, environment and time limit that start one agent."""

    agent: DeclaredAgent
    command: tuple[str, ...]
    environment: dict[str, str]
    timeout: float

    @property
    def shown(self) -> str:
        """The command without its credentials, since a terminal's output may end up in a log."""
        return shlex.join(Redactor(secrets_in(self.environment)).command(self.command))

    @property
    def reads_stdin(self) -> bool:
        return not any(PROMPT in word for word in self.command)


@dataclass(frozen=True)
class PlannedRun:
    """One prompt for one agent, and which repeat of it this is."""

    prompt: Prompt
    launch: AgentCommand
    number: int

    @property
    def file_name(self) -> str:
        return run_file(self.prompt.id, self.launch.agent.id, self.number)


@dataclass(frozen=True)
class CyclePlan:
    """Every run that one market's cycle consists of."""

    cycle: Cycle
    launches: tuple[AgentCommand, ...]
    repeats: int

    @property
    def planned_runs(self) -> list[PlannedRun]:
        numbers = range(1, self.repeats + 1)
        return [
            PlannedRun(prompt, launch, n) for prompt in self.cycle.prompts for launch in self.launches for n in numbers
        ]

    @property
    def fingerprint(self) -> str:
        """The same for two plans that would make the same runs."""
        commands = [(launch.agent.id, launch.shown, launch.agent.pick_request) for launch in self.launches]
        return formats.digest([[vars(prompt) for prompt in self.cycle.prompts], commands, self.repeats])


def plans(config: Config, root: Path, market: str | None) -> list[CyclePlan]:
    """Plan a cycle for each market that has prompts, or raise BadInput if one could not run."""
    source = root / CONFIG
    declared = [declared_cycle(config, root, one) for one in chosen_markets(config, market)]
    cycles = [cycle for cycle in declared if cycle.prompts]
    if not cycles:
        problem = f"the market {market!r} has no prompts" if market else "no market has prompts"
        raise BadInput(
            f"{source}: {problem}. "
            "Write one on each line of private/prompts.txt, and give the market `prompts: private/prompts.txt`."
        )
    pairs = zip(config.file.agents, cycles[0].agents, strict=True)
    launches = tuple(_launch(config, root, entry, agent) for entry, agent in pairs if entry.command)
    if not launches:
        raise BadInput(
            f"{source}: there is no agent to run. Add one, as in "
            f"`agents: [{{preset: codex}}]`. The presets are {', '.join(PRESETS)}. Any other agent needs a `command`."
        )
    for cycle in cycles:
        total = len(cycle.prompts) * len(launches) * config.file.share.runs
        if total > MAX_RUNS:
            raise BadInput(
                f"{source}: {cycle.market!r} would take {total:,} runs, and a cycle holds {MAX_RUNS:,}. "
                "Lower share.runs, or use fewer prompts."
            )
    return [CyclePlan(cycle, launches, config.file.share.runs) for cycle in cycles]


def _launch(config: Config, root: Path, entry: AgentEntry, agent: DeclaredAgent) -> AgentCommand:
    environment = {**os.environ, **entry.env}
    program, *arguments = (word.replace(BOARD, str(root)) for word in entry.command)
    wanted = str(root / os.path.expanduser(program)) if "/" in program else program  # noqa: PTH111  (it never raises)
    found = shutil.which(wanted, path=environment.get("PATH"))
    if not found:
        problem = "is not an executable file" if "/" in program else "is not on PATH"
        advice = "Install it, or give its path, which may be relative to the board."
        if entry.preset and "/" not in program:
            advice = f"Install it with `npm install -g {PRESETS[entry.preset].package}`, or add its folder to PATH."
        raise BadInput(f"{root / CONFIG}: agent {agent.id!r}: {program!r} {problem}. {advice}")
    command = (str(Path(found).absolute()), *(_from_board(word, root) for word in arguments))
    return AgentCommand(agent, command, environment, entry.timeout or config.file.share.timeout)


def _from_board(word: str, root: Path) -> str:
    """A run starts in an empty folder, where `python agent.py` would find no agent.py."""
    names_a_file = ("." in word or "/" in word) and os.path.isfile(root / word)  # noqa: PTH113  (it never raises)
    return str(root / word) if names_a_file else word
