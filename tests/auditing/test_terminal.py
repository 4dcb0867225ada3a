"""Leaderboards and progress on a terminal."""

import os
import re
import subprocess

import pytest

from support.boards import COMMAND
from support.build_folders import docs_files, serve_site, write_site
from support.web import Reply

BASE = "https://acme.example/"


@pytest.mark.slow
def test_a_leaderboard_shows_reach_ease_the_unseen_part_and_a_status(board, web):
    serve_site(web, BASE, docs_files(BASE))
    web.pages[f"{BASE}guide-3/"] = Reply("", 403)
    note = {"date": "2026-12-01", "by": "brand", "text": "We are moving hosts."}
    brand = {"id": "acme", "domain": BASE, "docs": BASE, "status": "under-review", "notes": [note]}
    board.configure(brand, own="acme", rubric="standard").crawl()
    shown, out = board.brands()["acme"], board.cli("show").out
    score, unseen = shown["scores"]["overall"], shown["ceilings"]["overall"] - shown["scores"]["overall"]
    row = f"1 acme (own brand, under review) acme {score:.1f} +{unseen:.1f} {shown['reach']:.1f}% {shown['ease']:.1f}%"
    assert row in re.sub(" +", " ", out) and "Reply from acme, 2026-12-01: We are moving hosts." in out
    card = board.cli("show", "acme").out
    assert "Problems (0)" in card and "It would be 100.0" in card and "==??" in card


@pytest.mark.slow
def test_progress_shows_on_a_terminal_and_stays_out_of_the_output(tmp_path):
    reader, terminal = os.openpty()
    command = [*COMMAND, "audit", BASE, "--dir", write_site(tmp_path, docs_files(BASE)), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    assert b"Running the checks" in os.read(reader, 100_000) and done.stdout.startswith(b"{")
    os.close(reader)
    os.close(terminal)
