"""A market's brands, prompts and agents as the config declares them, in the form in which a cycle stores them."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from proofboard.config import CONFIG, Config
from proofboard.config.model import MarketEntry
from proofboard.config.presets import PRESETS
from proofboard.config.share import AgentEntry, PromptEntry, parse_host
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import Strict, decode, read_bytes, read_yaml, validate
from proofboard.reports.share.records import RULE_VERSION, Cycle, DeclaredAgent, Prompt
from proofboard.share.redaction import Redactor

PICK_REQUEST = (
    'End your final answer with one last line, "Recommendation: NAME", where NAME is the one product that you '
    'recommend or used. If there is no single one, write "Recommendation: none".'
)


def chosen_markets(config: Config, market: str | None) -> list[Market]:
    """The market that the user named, or all of them."""
    found = [one for one in config.markets if market in (None, one.id)]
    if not found:
        raise BadInput(f"There is no market {market!r}. {suggest(market or '', (m.id for m in config.markets))}")
    return found


def declared_cycle(config: Config, root: Path, market: Market) -> Cycle:
    """The market as declared now, with no runs yet."""
    prompts = _read_prompts(next(entry for entry in config.file.markets if entry.id == market.id), root)
    _require_distinct((prompt.id for prompt in prompts), f"the prompts of {market.id!r}")
    _require_distinct((agent.id for agent in config.file.agents), "agents")
    return Cycle(
        market.id,
        market.name,
        market.own,
        tuple(config.brands[id] for id in market.brands),
        {id: config.aliases[id] for id in market.brands if config.aliases[id]},
        tuple(Prompt(prompt.id, prompt.text) for prompt in prompts),
        tuple(map(_declared, config.file.agents)),
        "run",
        "",
        rule=RULE_VERSION,
    )


def _declared(entry: AgentEntry) -> DeclaredAgent:
    environment = {**os.environ, **entry.env}
    model_hosts = list(entry.model_hosts)
    variable = PRESETS[entry.preset].base_url_variable if entry.preset else None
    if variable and environment.get(variable):
        with suppress(ValueError):
            model_hosts.append(parse_host(environment[variable]))
    return DeclaredAgent(
        entry.id,
        Redactor(environment).command(entry.command),
        tuple(dict.fromkeys(model_hosts)),
        tuple(entry.own_hosts),
        entry.local,
        entry.vendor_search,
        entry.preset,
        entry.model,
        PICK_REQUEST if entry.ask_pick else "",
    )


def _require_distinct(ids: Iterable[str], place: str) -> None:
    for id, count in Counter(ids).items():
        if count > 1:
            raise BadInput(f"{CONFIG}: {id!r} is among {place} twice. Remove one, or give each its own `id`.")


class _PromptFile(Strict):
    prompts: list[PromptEntry] = Field(min_length=1)


def _read_prompts(market: MarketEntry, root: Path) -> list[PromptEntry]:
    """A file is read only when a cycle needs it, so that a clone without it can still crawl and build."""
    if not market.prompts_file:
        return market.prompts
    path = root / market.prompts_file.replace("\\", "/")
    if path.suffix.lower() in (".yml", ".yaml", ".json"):
        listed = read_yaml(path)
    else:
        lines = (line.strip() for line in decode(read_bytes(path), path).rstrip("\x1a").splitlines())
        listed = [line for line in lines if line and not line.startswith("#")]
    if not listed:
        raise BadInput(f"{path} holds no prompts. Write one on each line.")
    return validate(_PromptFile, listed if isinstance(listed, dict) else {"prompts": listed}, str(path)).prompts
