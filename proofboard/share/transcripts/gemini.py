"""Gemini CLI's `-o stream-json`. It shows no search results, exit codes or cost."""

import re

from proofboard.evidence.records.formats import Json
from proofboard.share.transcripts.session import Session, text, total

_URL = re.compile(r"https?://[^\s<>\"'`]+")
# An MCP server, a sub-agent or a tool that we do not know may have searched.
_LOCAL_TOOLS = re.compile(
    r"(?:read|write|list)_\w+|replace|glob|grep_search|search_file_content|run_shell_command"
    r"|update_topic|activate_skill|save_memory|ask_user|(?:enter|exit)_plan_mode"
)


def session_id(event: Json) -> str | None:
    """The session that an event names, if the event is Gemini CLI's."""
    return event.get("session_id") if event.get("type") == "init" else None


def read(events: list[Json], session: Session) -> None:
    """Fill in a session from Gemini CLI's events."""
    calls: dict[str, Json] = {}
    pieces: list[str] = []
    for event in events:
        kind = event.get("type")
        if kind == "init":
            session.model = text(event["model"])
        elif kind == "message" and event["role"] == "user":
            session.prompt = session.prompt or text(event["content"])
        elif kind == "message" and event["role"] == "assistant":
            if not event.get("delta"):
                pieces.clear()
            pieces.append(text(event["content"]))
        elif kind == "tool_use":
            calls[event["tool_id"]] = event
            pieces.clear()  # what came before a tool call was narration
        elif kind == "tool_result":
            _read_tool(calls[event["tool_id"]], event, session)
        elif kind == "result":
            session.ended = True
            stats = event.get("stats") or {}
            session.add_usage(total(stats, "input_tokens"), total(stats, "output_tokens"))
            if event["status"] != "success":
                session.error = text((event.get("error") or {}).get("message") or event["status"])
    session.answer = "".join(pieces)


def _read_tool(call: Json, result: Json, session: Session) -> None:
    name = text(call["tool_name"])
    arguments = call["parameters"]
    ok = result["status"] == "success"
    if name == "web_fetch":
        found = _URL.findall(arguments.get("url") or arguments.get("prompt") or "")
        for url in found:  # with several, a success does not say which of them came
            session.add_fetch(url.rstrip(".,;:!?)]"), None if ok and len(found) > 1 else ok)
    elif name == "google_web_search":
        session.add_search(arguments.get("query") or "", None if ok else [])
    elif name == "run_shell_command" and ok:  # `ok` means that the command ran, whatever its exit code
        session.add_command(arguments["command"], None, result.get("output"))
    elif not _LOCAL_TOOLS.fullmatch(name):
        session.opaque_tools.append(name)
