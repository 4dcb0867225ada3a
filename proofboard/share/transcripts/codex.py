"""Codex's `exec --json`. It searches and opens pages on the vendor's side, and shows no results, model or cost."""

from proofboard.evidence.records.formats import Json
from proofboard.share.transcripts.session import Session, text, total

_NOT_TOOLS = ("agent_message", "reasoning", "todo_list", "error")
_KNOWN_TOOLS = ("command_execution", "web_search", "file_change")


def session_id(event: Json) -> str | None:
    """The session that an event names, if the event is Codex's."""
    return event.get("thread_id") if event.get("type") == "thread.started" else None


def read(events: list[Json], session: Session) -> None:
    """Fill in a session from Codex's events."""
    tools: dict[str, Json] = {}
    for event in events:
        kind = event.get("type")
        if kind == "turn.started":
            session.ended = False
            session.answer = ""
            _read_tools(tools, session)
        elif kind in ("item.started", "item.completed"):
            item = event["item"]
            if item["type"] not in _NOT_TOOLS:
                if item["id"] not in tools:
                    session.answer = ""  # what came before a tool call was narration
                tools[item["id"]] = item
            elif item["type"] == "agent_message" and kind == "item.completed":
                session.answer = text(item["text"])
        elif kind == "turn.completed":
            session.ended = True
            session.error = ""
            usage = event.get("usage") or {}
            session.add_usage(total(usage, "input_tokens"), total(usage, "output_tokens"))
        elif kind in ("turn.failed", "error"):
            session.error = text(event.get("error", event)["message"])
    _read_tools(tools, session)


def _read_tools(tools: dict[str, Json], session: Session) -> None:
    """Read a turn's tool calls in their last state, and forget them: the next turn may use their ids again."""
    for item in tools.values():
        action = item.get("action") or {}
        if item["type"] not in _KNOWN_TOOLS:  # such as an MCP server's or a sub-agent, which may have searched
            session.opaque_tools.append(text(item.get("tool") or item["type"]))
        elif item["type"] == "command_execution" and item.get("status") != "declined":
            session.add_command(item["command"], item.get("exit_code"), item.get("aggregated_output"))
        elif item["type"] == "web_search" and action.get("url"):
            session.add_fetch(action["url"], None)
        elif item["type"] == "web_search":
            session.add_search(item.get("query") or "", None)
    tools.clear()
