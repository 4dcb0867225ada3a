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


def is_prose(key, value):
    """A sentence or an excerpt of changed lines may be put better. Its key must stay."""
    return key in ("summary", "fix") or (key == "evidence" and value and "added" in value[0])


def within(old, new):
    """`new` without the keys that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: was if is_prose(key, was) else within(was, new[key]) for key, was in old.items() if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


def mend_the_causes_of_acme(shown, now):
    """Its docs page lost its content in the crawl after a new rubric, which that release took for the method's."""
    old, new = (
        next(one for one in (side.get("history") or [side])[-1]["changes"] if one["brand"] == "acme")
        for side in (shown, now)
    )
    by_site = {one["check"]: one["points"] for one in new["causes"] if one["cause"] == "site"}
    assert by_site["reach-readable"] < -20
    old["causes"] = new["causes"]


@pytest.mark.parametrize("format", sorted(bundle.stem[-1] for bundle in HERE.glob("format-*.bundle")))
def test_a_released_board_opens_shows_reproduces_and_takes_a_new_crawl(format, web, tmp_path):
    git(tmp_path, "clone", "--quiet", HERE / f"format-{format}.bundle", "board")
    board = Board(tmp_path / "board", web)
    for command, shown in json.loads((HERE / f"format-{format}.json").read_text()).items():
        now = board.json(*command.split())
        if format == "2" and command.split()[0] in ("diff", "history"):
            mend_the_causes_of_acme(shown, now)
        assert within(shown, now) == shown, command
    board.cli("verify")
    done = board.cli("reproduce", "--all", "--json")
    assert not done.err and not any(commit["engine_differs"] for commit in done.json["commits"])
    assert set((board.root / "method/engine/requirements.txt").read_text().split()) <= shipped_hashes().keys()
    board.configure(web.brand("acme"), rubric="standard").cli("run")
    board.cli("reproduce", "--all")
    assert len(board.json("history", "acme")["history"]) > 3
