"""Presets in `share run`, with scripts in the agents' place that print a recorded transcript."""

import json

from proofboard.share.declared import PICK_REQUEST
from support.transcripts import ANSWER, recorded


def stand_in(tmp_path, name, script):
    """A PATH on which this script is the only program of that name."""
    (tmp_path / "bin").mkdir(exist_ok=True)
    (tmp_path / "bin" / name).write_text(f"#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n")
    (tmp_path / "bin" / name).chmod(0o700)
    return {"PATH": str(tmp_path / "bin")}


def test_one_line_gives_the_command_the_request_for_a_pick_and_the_reader(market, board, tmp_path):
    env = stand_in(tmp_path, "codex", f'{{ echo "$@"; cat; }} > {tmp_path}/$ID; cat {recorded("codex", "search")}')
    market.configure(
        {"preset": "codex", "model": "big", "env": env | {"ID": "asked", "OPENAI_BASE_URL": "https://gate.example/v1"}},
        {"id": "plain", "preset": "codex", "ask_pick": False, "local": True, "env": env | {"ID": "plain"}},
    )
    printed = market.run().out
    arguments, prompt = (tmp_path / "asked").read_text().split("\n", 1)
    assert arguments.startswith("exec --json") and arguments.endswith("--model big")
    assert prompt == f"Which tool?\n\n{PICK_REQUEST}\n" and (tmp_path / "plain").read_text().endswith("\nWhich tool?\n")
    assert [run["answer"] for run in market.runs()] == [ANSWER, ANSWER]
    table = market.table()
    assert [(one["id"], one["ask_pick"], one["models"]) for one in table["agents"]] == [
        ("codex", True, ["big"]),
        ("plain", False, []),
    ]
    stored = market.read(table["cycle"]["path"] + "/cycle.json")["agents"][0]
    assert stored["pick_request"] == PICK_REQUEST
    assert "gate.example" not in stored["model_hosts"], "Codex ignores that variable"
    assert "A search hid its results in 1 run of plain" in printed
    assert market.shares("acme")["reported"].items() >= {"count": 0, "n": 2, "unknown": 2, "interval": [0, 100]}.items()


def test_output_of_another_shape_is_a_failed_run(market, board, tmp_path):
    market.configure({"preset": "gemini", "env": stand_in(tmp_path, "gemini", "echo I recommend Acme.")})
    assert "not a transcript for the preset gemini" in market.run().err
    assert [(run["status"], run["answer"]) for run in market.runs()] == [("crashed", "")]
    assert "Every run of this cycle failed" in board.cli("gaps").out


def test_no_secret_in_a_transcript_is_stored(market, tmp_path):
    text = recorded("opencode", "fetch").read_text() + recorded("opencode", "search").read_text().splitlines()[2]
    events = [json.loads(line) | {"sessionID": "one"} for line in text.splitlines()]
    text = "\n".join(map(json.dumps, events)).replace("quickstart", "hunter22/x?signed=abc123")
    (tmp_path / "printed").write_text(text.replace("best vector", "hunter22"))
    env = stand_in(tmp_path, "opencode", f"cat {tmp_path}/printed") | {"MY_TOKEN": "hunter22"}
    market.configure({"preset": "opencode", "env": env})
    market.run()
    assert market.runs()[0]["transcript"]["searches"][0]["query"] == "[redacted] database"
    assert "hunter22" not in market.stored_text() and "abc123" not in market.stored_text()
    assert market.shares("acme")["reported"]["count"] == 1
