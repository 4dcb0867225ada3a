"""Choosing a preset's reader, and dividing a transcript into the runs that it holds."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Protocol

from proofboard.config.presets import PRESETS
from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.share.transcripts import claude_code, codex, gemini, opencode
from proofboard.share.transcripts.session import Session


class Reader(Protocol):
    """What each agent's module provides."""

    def session_id(self, event: Json) -> str | None:
        """The session that an event names, if the event is in this agent's format."""

    def read(self, events: list[Json], session: Session) -> None:
        """Fill in a session from its events. Kinds of event that it does not know are passed over."""


READERS: dict[str, Reader] = {"claude-code": claude_code, "codex": codex, "gemini": gemini, "opencode": opencode}


def recognise(events: Sequence[Json]) -> str | None:
    """The preset whose format these events are in."""
    return next((name for event in events for name, reader in READERS.items() if reader.session_id(event)), None)


def read_sessions(preset: str, events: Sequence[Json], source: str) -> list[Session]:
    """One session for each run in a transcript. Raises BadInput if its shape is not the preset's."""
    reader = READERS[preset]
    expected = f"Proofboard reads what `{PRESETS[preset].command}` prints."
    found = recognise(events)
    if found != preset:
        advice = f"It looks like one for the preset {found}." if found else expected
        raise BadInput(f"{source} is not a transcript for the preset {preset}. {advice}")
    groups: dict[str, list[Json]] = {}
    current: list[Json] = []
    for event in events:
        if id := reader.session_id(event):
            # The events before the first one that names a session belong to that session.
            current = groups.setdefault(str(id), [] if groups else current)
        current.append(event)
    sessions = [Session(preset, started_at=_start(group)) for group in groups.values()]
    try:
        for group, session in zip(groups.values(), sessions, strict=True):
            reader.read(group, session)
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        detail = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:100]
        raise BadInput(f"{source} has an event of an unknown shape for {preset} ({detail}). {expected}") from error
    return sessions


def _start(events: list[Json]) -> str | None:
    """The first time that an event gives, as ISO 8601 or in milliseconds."""
    for value in filter(None, (event.get("timestamp") for event in events)):
        with suppress(ValueError, TypeError, OverflowError, OSError):
            is_number = str(value).replace(".", "", 1).isdigit()
            moment = datetime.fromtimestamp(float(value) / 1000, UTC) if is_number else datetime.fromisoformat(value)
            if moment.year > 2000:
                return formats.stamp(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    return None
