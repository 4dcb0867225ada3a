"""Turning what an agent printed into its answer and its transcript."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass

from proofboard.evidence.records.errors import BadInput
from proofboard.reports.share.records import Transcript
from proofboard.share.json_lines import parse_records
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
