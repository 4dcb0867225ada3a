"""Claude Code's `--output-format stream-json --verbose`. It shows each fetch's status and each search's results."""

import json
import re

from proofboard.evidence.records.formats import Json
from proofboard.share.transcripts.session import Session, text, total

_INPUT_TOKENS = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")


def session_id(event: Json) -> str | None:
    """The session that an event names, if the event is Claude Code's."""
    kind = event.get("type")
    is_own = kind in ("system", "assistant", "user") or (kind == "result" and "subtype" in event)
    return event.get("session_id") if is_own else None


def read(events: list[Json], session: Session) -> None:
    """Fill in a session from Claude Code's events."""
    calls: dict[str, Json] = {}
    for event in events:
        kind = event.get("type")
        if kind == "system" and event.get("subtype") == "init":
            session.model = text(event["model"])
        elif kind in ("assistant", "user") and isinstance(event["message"]["content"], list):
            if kind == "assistant" and not event.get("parent_tool_use_id") and not event.get("error"):
                session.model = text(event["message"].get("model") or "") or session.model
            for block in event["message"]["content"]:
                if block["type"] == "tool_use":
                    calls[block["id"]] = block
                elif block["type"] == "tool_result":
                    _read_tool(calls[block["tool_use_id"]], block, event.get("tool_use_result"), session)
        elif kind == "result":
            _read_result(event, session)
    parents = {event.get("parent_tool_use_id") for event in events}
    for id, call in calls.items():
        if call["name"].startswith("mcp__") or (call["name"] in ("Task", "Agent") and id not in parents):
            session.opaque_tools.append(call["name"])
    if not any(event.get("type") == "assistant" for event in events):  # `--output-format json` gives only the result
        session.opaque_tools.append("any tool")


def _read_tool(call: Json, result: Json, details: object, session: Session) -> None:
    arguments = call["input"]
    failed = bool(result.get("is_error"))
    content = result.get("content") or ""
    output = content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
    extra = details if isinstance(details, dict) else {}
    if call["name"] == "WebFetch" and "url" in arguments:
        session.add_fetch(arguments["url"], False if failed else _is_success(extra.get("code")))
    elif call["name"] == "WebSearch" and "query" in arguments:
        session.add_search(arguments["query"], [] if failed else _search_results(extra, output))
    elif call["name"] == "Bash" and "command" in arguments:
        if not failed:
            in_background = arguments.get("run_in_background") or "backgroundTaskId" in extra
            session.add_command(arguments["command"], None if in_background else 0, output)
        elif code := re.match(r"Exit code (\d+)", output):  # any other error means that it was not run, or did not end
            session.add_command(arguments["command"], code[1], output)


def _is_success(status: int | str | None) -> bool | None:
    return None if status is None else int(status) // 100 == 2


def _search_results(details: Json, output: str) -> list[str] | None:
    if "results" in details:
        return [hit["url"] for group in details["results"] if isinstance(group, dict) for hit in group["content"]]
    lists = re.findall(r"^Links: (\[.*\])$", output, re.M)  # a sub-agent's search has only its text
    return [hit["url"] for listed in lists for hit in json.loads(listed)] if lists else None


def _read_result(event: Json, session: Session) -> None:
    failed = event["is_error"] or event["subtype"] != "success"
    session.ended = True
    session.answer = "" if failed else text(event["result"])
    session.error = text(event.get("result") or event["subtype"]) if failed else ""
    # These are totals so far, so a later result replaces an earlier one.
    session.input_tokens = session.output_tokens = session.cost_usd = None
    models = (event.get("modelUsage") or {}).values()
    usage = event.get("usage") or {}
    session.add_usage(
        sum(total(one, *_INPUT_TOKENS) for one in models)
        or total(usage, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
        sum(total(one, "outputTokens") for one in models) or total(usage, "output_tokens"),
        event.get("total_cost_usd"),
    )
