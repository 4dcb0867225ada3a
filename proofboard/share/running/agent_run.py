"""One run: one agent, one prompt, an empty folder and a time limit."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from proofboard.crawler.settings import Settings
from proofboard.evidence.records import formats
from proofboard.reports.share.records import AgentRun, Cycle, RunStatus
from proofboard.share.capture.recorder import recording_run
from proofboard.share.redaction import Redactor, public_words
from proofboard.share.running.output import Output, plain, read_output
from proofboard.share.running.plan import ANSWER_FILE, PROMPT, PlannedRun
from proofboard.share.running.process import ProcessResult, run_command, tail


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
