"""One run: one agent, one prompt, an empty folder and a time limit, and the answer in what it printed."""

import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from proofboard.crawler.settings import Settings
from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.share.records import AgentRun, Cycle, RunStatus, Transcript
from proofboard.share.capture.recorder import recording_run
from proofboard.share.json_lines import parse_records
from proofboard.share.redaction import Redactor, public_words
from proofboard.share.running.plan import ANSWER_FILE, PROMPT, PlannedRun
from proofboard.share.running.process import ProcessResult, run_command, tail
from proofboard.share.transcripts.readers import read_sessions, recognise

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_UNKNOWN = (
    "The agent printed JSON events that no preset reads. Make it print only its answer, or write that to {answer_file}."
)


@dataclass(frozen=True)
class Output:
    """An agent's answer and transcript, or why there is none."""

    answer: str = ""
    transcript: Transcript | None = None
    error: str = ""


def run_agent(cycle: Cycle, planned: PlannedRun, settings: Settings, stop: Event) -> AgentRun | None:
    """Make one run and redact it. Returns None if `stop` was set before it ended."""
    started_at = formats.stamp(settings.clock())
    began = time.monotonic()
    launch = planned.launch
    agent = launch.agent
    prompt = "\n\n".join(filter(None, (planned.prompt.text, agent.pick_request)))
    with TemporaryDirectory(prefix="proofboard-run-", ignore_cleanup_errors=True) as name:
        answer_file = Path(name, "answer")
        folder = Path(name, "work")
        folder.mkdir()
        command = [word.replace(ANSWER_FILE, str(answer_file)).replace(PROMPT, prompt) for word in launch.command]
        stdin = f"{prompt}\n" if launch.reads_stdin else ""
        with recording_run(Path(name), settings, cycle, agent, launch.environment | {"PWD": str(folder)}) as recorder:
            result = run_command(command, stdin, folder, recorder.environment, launch.timeout, stop)
        if result.exit_code is None and stop.is_set():
            return None
        written = _read(answer_file) if any(ANSWER_FILE in word for word in launch.command) else None
        output = read_output(result.out, written, agent.preset)
        installs = recorder.installs()
    status = _status(result, output, bool(installs))
    # An agent that fails before its first event says why on stderr. After that, its transcript says why.
    errors = (plain(result.err), output.error if output.transcript or result.exit_code == 0 else "")
    run = AgentRun(
        planned.prompt.id,
        agent.id,
        planned.number,
        status,
        output.answer,
        recorder.wire(),
        installs,
        result.exit_code,
        started_at,
        round(time.monotonic() - began, 1),
        "" if status == "ok" else "\n".join(filter(None, errors)),
        transcript=output.transcript and replace(output.transcript, model=output.transcript.model or agent.model),
    )
    return Redactor(recorder.environment, public_words(cycle)).run(run)


def _status(result: ProcessResult, output: Output, installed: bool) -> RunStatus:
    if result.exit_code != 0 or output.error:
        return "timeout" if result.timed_out else "crashed"
    return "ok" if output.answer or installed else "no_answer"


def _read(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return tail(file)
    return ""


def read_output(printed: str, answer_file: str | None, preset: str | None) -> Output:
    """The answer and transcript in what an agent printed. A preset's format is read even without that preset."""
    printed = plain(printed)
    events = _events(printed)
    preset = preset or recognise(events)
    if not preset:
        if answer_file is None and len(events) > 1 and printed.startswith("{") and printed.endswith("}"):
            return Output(error=_UNKNOWN)
        return Output(printed if answer_file is None else plain(answer_file))
    try:
        records = [record for _, record in parse_records(printed, "The agent's output", is_transcript=True)]
        sessions = read_sessions(preset, records, "The agent's output")
    except BadInput as error:
        return Output(error=str(error))
    if len(sessions) > 1:
        return Output(error=f"The agent's output holds {len(sessions)} sessions, and a run is one.")
    (session,) = sessions
    if session.failure:
        return Output("", session.transcript(), session.failure)
    return Output(plain(session.answer if answer_file is None else answer_file), session.transcript())


def plain(text: str) -> str:
    """A text without a terminal's colours."""
    return _COLOURS.sub("", text).strip()


def _events(printed: str) -> list[dict[str, object]]:
    """The JSON objects with a `type` among the first lines."""
    found = []
    for line in printed.split("\n", 20)[:20]:
        with suppress(ValueError, RecursionError):
            event = json.loads(line) if line.startswith("{") else {}
            if "type" in event:
                found.append(event)
    return found
