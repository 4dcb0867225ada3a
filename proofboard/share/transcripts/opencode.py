"""OpenCode's `run --format json`. It shows each fetch's status and each search's results, and not the model."""

import re

from proofboard.evidence.records.formats import Json
from proofboard.share.transcripts.session import Session, text, total

# An MCP server's tools can have any name, so every other tool may have searched.
_LOCAL_TOOLS = re.compile(r"read|write|(multi)?edit|(apply_)?patch|glob|grep|list|lsp|todo\w+|skill|question|invalid")
_RESULT_URL = re.compile(r'^URL: (\S+)|"url": ?"([^"]+)"', re.M)


def session_id(event: Json) -> str | None:
    """The session that an event names, if the event is OpenCode's."""
    return event.get("sessionID") if "type" in event else None


def read(events: list[Json], session: Session) -> None:
    """Fill in a session from OpenCode's events."""
    pieces: list[str] = []
    for event in events:
        kind = event.get("type")
        if kind == "step_start":
            session.ended = False
            pieces.clear()  # the answer is the text of the last step
        elif kind == "text":
            pieces.append(text(event["part"]["text"]))
        elif kind == "tool_use":
            _read_tool(text(event["part"]["tool"]), event["part"]["state"], session)
        elif kind == "step_finish":
            part = event["part"]
            session.ended = part["reason"] not in ("tool-calls", "length")
            tokens = part.get("tokens") or {}
            cached = total(tokens.get("cache") or {}, "read", "write")
            session.add_usage(total(tokens, "input") + cached, total(tokens, "output", "reasoning"), part.get("cost"))
        elif kind == "error":
            session.error = text((event["error"].get("data") or {}).get("message") or event["error"]["name"])
    session.answer = "\n\n".join(pieces)


def _read_tool(name: str, state: Json, session: Session) -> None:
    arguments = state.get("input") or {}
    output = state.get("output") or ""
    ok = state["status"] == "completed"
    if name == "webfetch":
        session.add_fetch(arguments.get("url") or "", ok)
    elif name == "websearch":
        found = [plain or quoted for plain, quoted in _RESULT_URL.findall(output)]
        session.add_search(arguments.get("query") or "", (found or None) if ok else [])
    elif name == "bash":
        if ok:
            session.add_command(arguments["command"], (state.get("metadata") or {}).get("exit"), output)
    elif not _LOCAL_TOOLS.fullmatch(name):
        session.opaque_tools.append(name)
