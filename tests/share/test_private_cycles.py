"""Cycles stay in the clone that recorded them, until the publisher says otherwise."""

import re
import subprocess
from pathlib import Path

import pytest

from proofboard.reports.share.records import PRIVATE_REF
from proofboard.share.running.pending import PendingRuns
from support.boards import Board, git

ROOT = Path(__file__).parents[2]
PUSH = {"share": {"push": True}}


def line(word, answer="Use Northvane"):
    return {"prompt": f"Ask {word}", "agent": "bot", "answer": f"{answer}, {word}", "hosts": [f"{word}.example"]}


def every_object(repository):
    command = ["git", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.run(command, cwd=repository, capture_output=True, check=True).stdout


@pytest.fixture
def remote(board, tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
    board.git("remote", "add", "origin", tmp_path / "remote.git")
    return tmp_path / "remote.git"


@pytest.mark.slow
def test_no_push_sends_a_private_cycle(market, board, remote):
    market.configure(market.agent("echo Use Northvane, plumwhisper"))
    assert PRIVATE_REF in market.load(line("figwhisper")).out
    assert "will stay in this clone" in market.run().err
    board.cli("run", "--push")
    board.commit_all()
    for flags in (["--set-upstream", "origin", "main"], [], ["--all"], ["--tags"], ["--follow-tags"]):
        board.git("push", *flags)
    sent = every_object(remote)
    assert b"Crawl" in sent and b"whisper" not in sent and b"share cycle" not in sent
    files = [path for path in board.root.rglob("*") if path.is_file() and ".git" not in path.parts]
    assert [path for path in files if b"whisper" in path.read_bytes()] == []

    board.git("gc", "--quiet", "--aggressive", "--prune=now")
    assert "plumwhisper" in market.runs()[0]["answer"] and market.table()["previous"]
    assert board.json("verify")["ok"] and board.json("reproduce", "--all")["ok"]


def test_changing_the_setting_moves_no_cycle(market, board, remote):
    for word, keys in (("early", {}), ("open", PUSH), ("late", {})):
        market.configure(**keys)
        market.load(line(f"{word}whisper"), line("same"))
        table = market.table()
        assert table["cycle"]["private"] == (not keys) and table["runs"][0]["prompt"] == f"ask-{word}whisper"
        assert word == "early" or table["previous"]["runs_before"] == 1
    board.git("push", "origin", "main")
    assert set(re.findall(rb"[a-z]+whisper", every_object(remote))) == {b"openwhisper"}


def test_share_commit_copies_the_latest_cycle_alone(market, board, remote):
    market.configure()
    market.load(line("earlywhisper"))
    market.load(line("latewhisper"))
    before = market.table()
    (copied,) = board.json("share", "commit")["cycles"]
    assert (copied["path"], copied["private"]) == (before["cycle"]["path"], False)
    assert (market.table()["brands"], market.table()["previous"]) == (before["brands"], before["previous"])
    assert "nothing to commit" in board.cli("share", "commit", code=2).err
    board.git("push", "origin", "main")
    assert set(re.findall(rb"[a-z]+whisper", every_object(remote))) == {b"latewhisper"}


def test_importing_a_private_cycle_again_with_push_commits_it_once(market):
    market.configure()
    market.load(line("fig"))
    assert "already holds" in market.load(line("fig")).out
    market.configure(**PUSH)
    assert "Committed 1 run" in market.load(line("fig")).out
    assert "already holds" in market.load(line("fig")).out
    assert market.table()["previous"] is None


def test_the_manuals_commands_back_cycles_up_and_restore_them(market, board, tmp_path):
    back_up, restore = re.findall(r"(?m)^git .*share\.bundle.*", (ROOT / "docs/share.md").read_text())
    market.configure()
    board.commit_all()
    market.load(line("fig"))
    assert back_up in market.load(line("fig", "Use Acme")).err
    subprocess.run(back_up.split(), cwd=board.root, check=True, capture_output=True)
    clone = board.clone(tmp_path / "clone")
    assert clone.json("share", "show") == {"markets": []}
    subprocess.run(restore.split(), cwd=clone.root, check=True, capture_output=True)
    assert clone.json("share", "show") == board.json("share", "show")


@pytest.mark.parametrize("format", [1, 2])
def test_a_released_boards_cycle_is_read_with_private_ones(format, tmp_path):
    git(tmp_path, "clone", "--quiet", ROOT / f"tests/release/format-{format}.bundle", "old")
    board = Board(tmp_path / "old")
    head, (old,) = board.git("rev-parse", "HEAD"), board.json("share", "show")["markets"]
    board.write("proofboard.yml", "markets: [{id: tools, own: acme, brands: [{id: acme, domain: acme.example}]}]")
    board.write("runs.jsonl", '{"agent": "scripted", "prompt": "Which tool?", "answer": "Use acme."}')
    board.cli("share", "import", board.root / "runs.jsonl")
    (new,) = board.json("share", "show")["markets"]
    assert (old["cycle"]["private"], new["cycle"]["private"]) == (False, True)
    assert new["previous"]["time"] == old["cycle"]["time"] and board.git("rev-parse", "HEAD") == head


def test_a_kill_while_storing_neither_blocks_nor_doubles_a_cycle(market, board, tmp_path, monkeypatch):
    market.configure(market.agent(f"echo once >> {tmp_path}/asked; echo Use Acme"))
    board.write(f".git/{PRIVATE_REF}.lock", "")
    with monkeypatch.context() as patch:
        patch.setattr(PendingRuns, "clear", lambda self: None)
        market.run()
    assert "already holds" in market.run().out
    assert (tmp_path / "asked").read_text() == "once\n" and market.table()["previous"] is None


def test_verify_checks_private_cycles(market, board, tmp_path):
    market.configure()
    board.crawl()
    market.load(line("fig"))
    path = market.gaps()[0]["path"]
    edited = Board(tmp_path / "edited")
    board.git("worktree", "add", "--detach", edited.root, PRIVATE_REF)
    edited.write(path, (edited.root / path).read_text().replace("Northvane", "Acme"))
    board.git("update-ref", PRIVATE_REF, edited.commit_all())
    assert [(one["where"], one["path"]) for one in board.json("verify", code=1)["problems"]] == [(PRIVATE_REF, path)]
    assert f"{PRIVATE_REF}:{path}" in board.cli("gaps", code=1).err


def test_a_runner_is_told_that_private_cycles_go_with_it(market, monkeypatch):
    monkeypatch.setenv("CI", "true")
    market.configure(market.agent("echo Use Acme"))
    assert "lost with this runner" in market.run().err.partition("1 run in all")[0]
    assert "lost with this runner" in market.load(line("fig")).err
    market.configure(**PUSH)
    assert "runner" not in market.load(line("plum")).err


def test_publishing_without_pushing_is_refused(market):
    market.configure(share={"publish": True, "push": False})
    assert "`publish` needs `push`" in market.load(line("fig"), code=2).err


@pytest.mark.parametrize("preset", [None, "codex"])
def test_a_strangers_agents_run_only_with_trust(market, board, tmp_path, preset):
    board.write("bin/codex", f"#!/bin/sh\necho Use Acme; echo once >> {tmp_path}/ran")
    (board.root / "bin/codex").chmod(0o700)
    agent = {"preset": preset, "env": {"PATH": f"{board.root}/bin"}} if preset else {"id": "a", "command": "bin/codex"}
    market.configure(agent)
    board.commit_all()
    clone = board.clone(tmp_path / "clone")
    assert "--trust" in clone.cli("share", "run", "--yes", code=2).err
    assert not (tmp_path / "ran").exists()
    clone.cli("share", "run", "--yes", "--trust")
    clone.cli("share", "run", "--yes")
    assert (tmp_path / "ran").read_text() == "once\nonce\n"
