"""Collecting one market's imported runs into a cycle."""

import os
import unicodedata
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from proofboard.config.share import id_for
from proofboard.evidence.records import formats, services
from proofboard.evidence.records.brand import SAFE_ID
from proofboard.reports.share.records import AgentRun, Cycle, DeclaredAgent, Prompt, Wire
from proofboard.share.declared import PICK_REQUEST
from proofboard.share.importing.run_line import RunLine
from proofboard.share.redaction import Redactor, public_words, secrets_in
from proofboard.share.transcripts.session import Session

_AGENT_KEYS = ("model_hosts", "own_hosts", "local", "vendor_search")


class MarketImport:
    """One market's runs. Its methods raise ValueError with a message that says what to fix."""

    def __init__(self, blank: Cycle, now: datetime) -> None:
        self.runs: list[AgentRun] = []
        self._blank = blank
        self._now = now
        self._texts = {prompt.id: _normalized(prompt.text) for prompt in blank.prompts}
        self._ids = {text: id for id, text in self._texts.items()}
        self._agents = {agent.id: replace(agent, command=(), model=None, pick_request="") for agent in blank.agents}
        self._stated: dict[tuple[str, str], object] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        self._redactor = Redactor(secrets_in(os.environ), public_words(blank))

    def add_line(self, line: RunLine) -> None:
        installs = tuple(filter(None, (one.install for one in line.installs)))
        prompt = self._prompt(line.prompt, line.prompt_id)
        agent = self._agent(line)
        run = AgentRun(prompt, agent, 0, line.outcome, line.answer or "", _wire(line), installs, line.exit_code)
        self._add(replace(run, started_at=formats.stamp(line.time) if line.time else None))

    def add_session(self, session: Session, prompt: str, agent: str) -> None:
        """Add a run from a transcript. `prompt` is a prompt's text or id."""
        id = _as_id(agent)
        text = prompt.strip().removesuffix(PICK_REQUEST).strip()
        declared = replace(self._agents.get(id, DeclaredAgent(id)), preset=session.preset)
        self._agents[id] = replace(declared, pick_request=PICK_REQUEST) if text != prompt.strip() else declared
        answer = "" if session.failure else session.answer.strip()
        run = AgentRun(self._prompt(text, None), id, 0, session.status, answer, started_at=session.started_at)
        self._add(replace(run, error=session.failure, transcript=session.transcript()))

    def _add(self, run: AgentRun) -> None:
        if run.started_at and run.started_at > formats.stamp(self._now + timedelta(days=1)):
            raise ValueError(f"the time {run.started_at} is in the future. Correct it, or leave it out.")
        self._counts[run.prompt, run.agent] += 1
        self.runs.append(self._redactor.run(replace(run, number=self._counts[run.prompt, run.agent])))

    def cycle(self) -> Cycle:
        prompts = tuple(Prompt(id, text) for id, text in self._texts.items())
        agents = tuple(self._agents.values())
        time = formats.stamp(self._now)
        return replace(self._blank, prompts=prompts, agents=agents, source="import", time=time, complete=True)

    def _prompt(self, written: str | None, given_id: str | None) -> str:
        text = written and _normalized(written)
        if given_id:
            id = _as_id(given_id)
        elif text in self._texts:
            return text
        else:
            id = self._ids.get(text or "") or id_for(self._redactor.text(text or ""))
            if self._texts.get(id, text) != text:  # they differ only in case or punctuation
                id = f"{id}-{formats.digest(text)[:6]}"
        if not text and id not in self._texts:
            raise ValueError(f'the market has no prompt {id!r}. Add its text as "prompt".')
        if text and self._texts.setdefault(id, text) != text:
            raise ValueError(f"the prompt {id!r} has another text elsewhere. Give each text its own prompt_id.")
        return id

    def _agent(self, line: RunLine) -> str:
        id = _as_id(line.agent)
        stated = line.model_dump(include=set(_AGENT_KEYS), exclude_none=True)
        stated = {key: tuple(sorted(value)) if isinstance(value, list) else value for key, value in stated.items()}
        for key, value in stated.items():
            if self._stated.setdefault((id, key), value) != value:
                raise ValueError(
                    f"an earlier line gives {id!r} a different {key}. Make them agree, or rename one agent."
                )
        self._agents[id] = replace(self._agents.get(id, DeclaredAgent(id)), **stated)
        return id


def _normalized(text: str) -> str:
    """Systems differ in how they store an accent, a space or a line end, and it is still one prompt."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\r\n", "\n")


def _as_id(name: str) -> str:
    name = unicodedata.normalize("NFKC", name)
    return name.lower() if SAFE_ID.fullmatch(name.lower()) and ".." not in name else id_for(name)


def _wire(line: RunLine) -> Wire | None:
    """The hosts of a line. If the run installed something, the registries among them are not counted as browsing."""
    if line.hosts is None:
        return None
    installing = {host for install in line.installs for host in install.hosts}
    if line.installs:
        installing |= set(filter(_is_registry, line.hosts))
    return Wire(tuple(sorted(set(line.hosts) - installing)), (), tuple(sorted(installing)))


def _is_registry(host: str) -> bool:
    origin = f"https://{host}"
    return services.is_shared(origin) and origin not in (services.GITHUB, services.GITHUB_API)
