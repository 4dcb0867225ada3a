"""Replays what the real command lines printed. `make test-agents` runs them, and can record these again."""

import json
import random

import pytest

from proofboard.config.presets import PRESETS
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.share.records import PageFetch, Search
from proofboard.share.running.agent_run import read_output
from proofboard.share.transcripts.readers import READERS, read_sessions
from proofboard.share.transcripts.session import Session
from support.transcripts import ANSWER, FOLDER, PAGE, QUERY, RESULTS, TASKS, recorded

every_preset = pytest.mark.parametrize("preset", PRESETS)


def events(preset, task):
    return list(map(json.loads, recorded(preset, task).read_text().splitlines()))


def session(preset, task, old="", new=""):
    text = recorded(preset, task).read_text()
    assert old in text
    (found,) = read_sessions(preset, list(map(json.loads, text.replace(old, new).splitlines())), "it")
    return found


def test_every_preset_has_a_reader_and_no_recording_has_a_machines_path():
    assert list(READERS) == list(PRESETS)
    text = "".join(path.read_text() for path in FOLDER.rglob("*.jsonl"))
    assert text and not [
        folder for folder in ("/tmp/", "/home/", "/root/", "/Users/", "node_modules") if folder in text
    ]


@every_preset
def test_what_each_task_reports(preset):
    found = {task: session(preset, task) for task in TASKS}
    refused = found.pop("refused")
    assert refused.status == "crashed" and "scripted model refuses" in refused.failure
    assert {(one.status, one.answer) for one in found.values()} == {("ok", ANSWER)}
    assert found["fetch"].fetches == [PageFetch(PAGE, {"codex": None, "gemini": False}.get(preset, True))]
    assert found["curl"].fetches == [PageFetch(PAGE, None)]
    assert found["search"].searches == [Search(QUERY, None if preset in ("codex", "gemini") else tuple(RESULTS))]
    assert [(one.packages, one.exit_code) for one in found["install"].installs] == [(("pypi:northvane",), 0)]
    assert [one.exit_code for one in found["missing"].installs] == [None if preset == "gemini" else 1]
    memory = found["memory"].transcript()
    assert (memory.fetches, memory.searches, memory.installs, memory.hides_results) == ((), (), (), False)
    assert (found["install"].input_tokens, found["install"].output_tokens) == (200, 40)
    assert bool(memory.cost_usd) == (preset in ("claude-code", "opencode"))
    assert bool(memory.model) == (preset in ("claude-code", "gemini"))


@every_preset
def test_a_transcript_that_is_cut_anywhere_is_no_answer(preset):
    whole = events(preset, "install")
    for end in range(1, len(whole)):
        assert read_sessions(preset, whole[:end], "it")[0].status == "crashed"


@every_preset
def test_several_runs_in_one_transcript(preset):
    found = read_sessions(preset, events(preset, "search") + events(preset, "install"), "it")
    assert [(len(one.searches), len(one.installs)) for one in found] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("preset", "old", "new"),
    [
        ("claude-code", '"Bash"', '"mcp__web__search"'),
        ("claude-code", '"Bash"', '"Task"'),
        ("codex", "command_execution", "mcp_tool_call"),
        ("gemini", '"run_shell_command"', '"mcp_web_search"'),
        ("gemini", '"run_shell_command"', '"a_new_tool"'),
        ("codex", "command_execution", "a_new_item"),
        ("opencode", '"bash"', '"web_search"'),
    ],
)
def test_a_tool_that_we_cannot_see_into_may_have_searched(preset, old, new):
    assert session(preset, "curl", old, new).transcript().hides_results


def test_claude_codes_404_and_a_search_that_has_only_its_text():
    assert session("claude-code", "fetch", '"code": 200', '"code": 404').fetches == [PageFetch(PAGE, False)]
    assert session("claude-code", "search", "tool_use_result", "other").searches == [Search(QUERY, tuple(RESULTS))]


@every_preset
def test_a_damaged_event_is_refused_or_read_and_never_crashes(preset):
    seeded, refused = random.Random(preset), 0
    for _ in range(150):
        damaged = events(preset, seeded.choice(TASKS))
        holder = seeded.choice(damaged)
        while True:
            key = seeded.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or not holder[key] or seeded.random() < 0.3:
                break
            holder = holder[key]
        holder[key] = seeded.choice([None, 7, "x", [], {}, [None], {"a": []}, float("inf")])
        try:
            for one in read_sessions(preset, damaged, "it"):
                assert one.answer.isprintable() or "\n" in one.answer
                json.dumps(vars(one.transcript()), default=vars, allow_nan=False)
        except BadInput:
            refused += 1
    assert refused


@every_preset
def test_a_transcript_is_never_taken_for_the_answer(preset):
    printed = f"[WARN] an update is available\n{recorded(preset, 'search').read_text()}"
    assert read_output(printed, None, preset).answer == read_output(printed, None, None).answer == ANSWER
    other = next(name for name in PRESETS if name != preset)
    for text, named in ((printed, other), ("Use Acme", preset), ('{"type": "a"}\n{"type": "Use Acme"}', None)):
        output = read_output(text, None, named)
        assert output.error and not output.answer
    assert read_output('{"type": "pick", "name": "Acme"}', None, None).answer


@pytest.mark.parametrize(
    ("line", "exit_code", "output", "installs"),
    [
        ("cd app && python -m venv v && v/bin/pip install acme && echo ok", 0, "", [0]),
        ("/bin/zsh -lc 'cd app\nnpm i acme 2>&1'", 0, "", [0]),
        ("pip install acme && pytest", 1, "", [None]),
        ("pip install acme && pytest", 1, "Successfully installed acme-1", [0]),
        ("pip install acme 2>&1 | tail -3", 0, "ERROR: No matching distribution", [None]),
        ("npm install acme | tail -3", 0, "\nadded 3 packages in 1s", [0]),
        ("pip install acme || true", 0, "", [None]),
        ("pip install acme; echo done", 0, "", [None]),
        ("pip install acme &", 0, "", [None]),
        ("pip show acme || pip install acme", 0, "", []),
        ("echo 'a; pip install acme'", 0, "", []),
        ("cat > README <<'EOF'\nit's simple:\npip install acme\nEOF", 0, "", []),
        ("# pip install acme\nls", 0, "", []),
        ("echo 'open", 0, "", []),
    ],
)
def test_an_install_in_a_shell_line_counts_only_when_it_is_shown_to_have_worked(line, exit_code, output, installs):
    found = Session("any")
    found.add_command(line, exit_code, output)
    assert [one.exit_code for one in found.installs] == installs


def test_only_what_curl_or_wget_is_given_is_a_download():
    found = Session("any")
    found.add_command("echo https://a.example/; curl -e https://b.example/ 'https://c.example/?a=1&b=2' | head", 0, "")
    found.add_command("wget -qO- https://d.example/gone", 8, "")
    assert found.fetches == [PageFetch("https://c.example/?a=1&b=2", None), PageFetch("https://d.example/gone", False)]
