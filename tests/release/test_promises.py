"""Programs and boards that were written against a release keep working."""

import json
import runpy
from pathlib import Path

import pytest

from proofboard.verify.engines.pins import shipped_hashes
from support.boards import Board, git

HERE = Path(__file__).parent


def test_no_command_flag_json_key_or_export_is_lost(demo_board, tmp_path):
    recorded = set(json.loads((HERE / "interface.json").read_text()))
    current = runpy.run_path(str(HERE / "interface.py"))["current"](demo_board, tmp_path / "copy")
    assert sorted(recorded - current) == [], "this breaks programs that were written against a release"
    assert sorted(current - recorded) == [], "record what is new with interface.py"


def within(old, new):
    """`new` without the keys that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


@pytest.mark.parametrize("format", sorted(bundle.stem[-1] for bundle in HERE.glob("format-*.bundle")))
def test_a_released_board_opens_shows_reproduces_and_takes_a_new_crawl(format, web, tmp_path):
    git(tmp_path, "clone", "--quiet", HERE / f"format-{format}.bundle", "board")
    board = Board(tmp_path / "board", web)
    for command, shown in json.loads((HERE / f"format-{format}.json").read_text()).items():
        assert within(shown, board.json(*command.split())) == shown, command
    board.cli("verify")
    done = board.cli("reproduce", "--all", "--json")
    assert not done.err and not any(commit["engine_differs"] for commit in done.json["commits"])
    assert set((board.root / "method/engine/requirements.txt").read_text().split()) <= shipped_hashes().keys()
    board.configure(web.brand("acme"), rubric="standard").cli("run")
    board.cli("reproduce", "--all")
    assert len(board.json("history", "acme")["history"]) > 3
