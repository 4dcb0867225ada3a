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
    """`new` without the keys that were added since `old`. An excerpt must compare the same bytes, by any lines."""
    if isinstance(old, dict) and isinstance(new, dict):
        free = ("added", "removed", "more") if "before_sha256" in old else ()
        return {key: was if key in free else within(was, new[key]) for key, was in old.items() if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


def mend_format_1(command, shown):
    """That release quoted more files for the quickstart than the one that decides it."""
    if command.startswith("diff"):
        (cause,) = (one for one in change_of_acme(shown)["causes"] if one["check"] == "docs-quickstart-linked")
        del cause["evidence"][1:]


def mend_format_2(command, shown, now):
    """What that release said wrongly."""
    if command == "show":
        brands = {brand["id"]: brand for brand in shown["markets"][0]["brands"]}
        brands["down"]["pages"][0]["summary"] = "https://down.example/ answers with a server error, HTTP 503."
        fixes = {
            "acme": (
                "Render each page's content on the server, or build it as static HTML. "
                "If a page is empty in a browser too, write it or remove it."
            ),
            "bolt": "Write the docs: their pages arrive, but hold too little.",
        }
        for id, fix in fixes.items():
            next(one for one in brands[id]["checks"] if one["id"] == "reach-readable")["fix"] = fix
    if command.startswith(("diff", "history")):
        # The docs page lost its content in the crawl after a new rubric, which was taken for the method's doing.
        old, new = (change_of_acme(side)["causes"] for side in (shown, now))
        assert {one["check"]: one["points"] for one in new if one["cause"] != "method" and one["points"]} == {
            "reach-readable": -39.4
        }
        assert sum(one["points"] for one in new) == pytest.approx(sum(one["points"] for one in old))
        assert {one["check"] for one in new} == {one["check"] for one in old}
        old[:] = new


def change_of_acme(shown):
    return next(one for one in (shown.get("history") or [shown])[-1]["changes"] if one["brand"] == "acme")


@pytest.mark.parametrize("format", sorted(bundle.stem[-1] for bundle in HERE.glob("format-*.bundle")))
def test_a_released_board_opens_shows_reproduces_and_takes_a_new_crawl(format, web, tmp_path):
    git(tmp_path, "clone", "--quiet", HERE / f"format-{format}.bundle", "board")
    board = Board(tmp_path / "board", web)
    for command, shown in json.loads((HERE / f"format-{format}.json").read_text()).items():
        now = board.json(*command.split())
        if format == "1":
            mend_format_1(command, shown)
        if format == "2":
            mend_format_2(command, shown, now)
        assert within(shown, now) == shown, command
    board.cli("verify")
    done = board.cli("reproduce", "--all", "--json")
    assert not done.err and not any(commit["engine_differs"] for commit in done.json["commits"])
    assert set((board.root / "method/engine/requirements.txt").read_text().split()) <= shipped_hashes().keys()
    board.configure(web.brand("acme"), rubric="standard").cli("run")
    board.cli("reproduce", "--all")
    assert len(board.json("history", "acme")["history"]) > 3
