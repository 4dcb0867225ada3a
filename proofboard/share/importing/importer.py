"""Importing runs. The files become one cycle for each of their markets, or nothing at all."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from proofboard.board import writing
from proofboard.config import Config
from proofboard.config.presets import parse_preset
from proofboard.config.share import MAX_PROMPT
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.store.repository import Repository
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import validate
from proofboard.reports.share.records import MAX_RUNS, Prompt
from proofboard.share.declared import chosen_markets, declared_cycle
from proofboard.share.importing.market_import import MarketImport
from proofboard.share.importing.run_line import RunLine, plain_key
from proofboard.share.json_lines import read_records
from proofboard.share.storing import StoredCycle, store
from proofboard.share.transcripts.readers import read_sessions, recognise

UNKNOWN_PROMPT = "Prompt not recorded"
log = logging.getLogger("proofboard")


def import_runs(repository: Repository, config: Config, paths: Sequence[Path], market: str | None) -> list[StoredCycle]:
    """Commit the runs in JSON Lines files, as one cycle for each market."""
    now = config.settings().clock()
    markets = {one.id: one for one in chosen_markets(config, market)}
    batches: dict[str, MarketImport] = {}
    ignored: set[str] = set()
    with _all_or_nothing():
        records = ((f"{path}, line {number}", record) for path in paths for number, record in read_records(path))
        for count, (where, record) in enumerate(records, 1):
            _require_room(count, where)
            preset = None if "agent" in map(plain_key, record) else recognise([record])
            if preset:
                raise BadInput(f"{where}: this looks like an agent's own transcript. Add `--preset {preset}`.")
            line = validate(RunLine, record, where)
            ignored |= {key for key in record if plain_key(key) not in RunLine.model_fields}
            with _at(where):
                id = _market_of(line, list(markets), market)
                if id not in batches:
                    batches[id] = MarketImport(declared_cycle(config, repository.root, markets[id]), now)
                batches[id].add_line(line)
    if not batches:
        example = '{"prompt": "…", "agent": "…", "answer": "…"}'
        raise BadInput(f"{paths[0]} holds no runs. Write one a line, as in {example}.")
    if ignored:
        log.warning("These keys mean nothing to Proofboard, and were left out: %s.", ", ".join(sorted(ignored)[:20]))
    with writing(repository):
        cycles = [(batch.cycle(), batch.runs) for batch in batches.values()]
        return store(repository, cycles, now, private=config.file.share.is_private)


def import_transcripts(
    repository: Repository,
    config: Config,
    paths: Sequence[Path],
    market: str | None,
    *,
    preset: str,
    prompt: str | None,
    agent: str | None,
) -> list[StoredCycle]:
    """Commit the runs in one agent's own transcripts, as one cycle."""
    with _at("--preset"):
        preset = parse_preset(preset)
    markets = chosen_markets(config, market)
    if len(markets) > 1:
        raise BadInput("The board has several markets, and a transcript names none. Pass --market.")
    if prompt is not None and not 0 < len(prompt.strip()) <= MAX_PROMPT:
        raise BadInput(f"--prompt takes a prompt's id, or its text of up to {MAX_PROMPT:,} characters.")
    now = config.settings().clock()
    cycle = declared_cycle(config, repository.root, markets[0])
    declared = [one.id for one in cycle.agents if one.preset == preset]
    agent = agent or (declared[0] if len(declared) == 1 else preset)
    batch = MarketImport(cycle, now)
    with _all_or_nothing():
        for path in paths:
            events = [event for _, event in read_records(path, is_transcript=True)]
            for session in read_sessions(preset, events, str(path)):
                _require_room(len(batch.runs) + 1, str(path))
                asked = prompt or (session.prompt or "").strip()[:MAX_PROMPT] or _prompt_for(path, cycle.prompts)
                with _at(str(path)):
                    batch.add_session(session, asked, agent)
                if session.failure:
                    log.warning("%s holds a failed run: %s", path, batch.runs[-1].error[:200])
    with writing(repository):
        return store(repository, [(batch.cycle(), batch.runs)], now, private=config.file.share.is_private)


def _prompt_for(path: Path, prompts: Sequence[Prompt]) -> str:
    """Most transcripts leave the prompt out. The file's name may give its id, as in `build.2.jsonl`."""
    named = [one.id for one in prompts if f"{path.name.lower()}.".startswith(f"{one.id}.")]
    if named:
        return max(named, key=len)
    assumed = prompts[0].id if len(prompts) == 1 else UNKNOWN_PROMPT
    log.warning("%s does not say what was asked, so it is filed under %r. Pass --prompt to say.", path, assumed)
    return assumed


def _require_room(count: int, where: str) -> None:
    if count > MAX_RUNS:
        raise BadInput(f"{where}: an import holds at most {MAX_RUNS:,} runs. Split the file by market.")


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise BadInput(f"{where}: {error}") from error


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{error}\nNothing was imported.") from error


def _market_of(line: RunLine, known: list[str], asked: str | None) -> str:
    if not line.market:
        if len(known) > 1:
            raise ValueError('the board has several markets. Add "market" to the line, or pass --market.')
        return known[0]
    if line.market.lower() in known:
        return line.market.lower()
    if asked:
        raise ValueError(f"this run is of the market {line.market!r}, not {asked!r}. Leave out --market.")
    raise ValueError(f"there is no market {line.market!r}. {suggest(line.market, known)}")
