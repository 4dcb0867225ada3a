"""The manual's commands and examples run, and its generated pages are current."""

import runpy
import shlex

import pytest

from proofboard import config
from proofboard.checks.library import CHECKS
from support.boards import cli
from support.manual import DOCS, ROOT, blocks, live_demo

PREVIEW = "http://127.0.0.1:8000"


def lines(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("proofboard ")]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page.name for page in sorted(DOCS.glob("*.md")) if lines(page.name)])
def test_the_commands_run(page, demo_board, tmp_path, monkeypatch):
    with live_demo(demo_board, tmp_path / "demo") as (board, origin):
        monkeypatch.chdir(board.root)
        board.write("brands.csv", "Company,Website\nAcme,acme.example\n")
        board.write("runs.jsonl", '{"agent": "scripted", "prompt": "Which one?", "answer": "Use Acme."}\n')
        for line in lines(page):
            words = shlex.split(line.replace(PREVIEW, origin), comments=True)[1:]
            if words[0] == "audit" or "--live" in words:
                words += ["--route", f"*={origin}", "--delay", "0"]
            # `serve` does not end, and `demo` has made this board. Both have tests of their own.
            words += {"serve": ["--help"], "demo": ["--help"]}.get(
                words[0], ["--yes"] * (words[:2] == ["share", "run"])
            )
            assert cli(*words, code=int("# exit 1" in line)).out or "--output" in words, line


@pytest.mark.slow
def test_the_api_examples_run(demo_board, tmp_path, monkeypatch, capsys):
    with live_demo(demo_board, tmp_path / "demo") as (board, origin):
        monkeypatch.chdir(board.root)
        for example in blocks("api.md", "python"):
            exec(example.replace(PREVIEW, origin), {})
    printed = capsys.readouterr().out
    assert "robots-allows-agents robots.txt blocks" in printed
    assert "(1, 1) Northvane {'overall': 100.0}" in printed and "driftmark reach-readable site -" in printed


def test_the_sample_config_loads(tmp_path):
    (tmp_path / "proofboard.yml").write_text(blocks("config.md", "yaml")[0])
    assert list(config.load(tmp_path).brands) == ["acme", "bolt-example"]


def test_a_check_and_a_rubric_can_be_added_as_the_manual_says(board, web):
    exec(blocks("developing.md", "python")[0], {})
    try:
        rubric = blocks("own-rubric.md", "yaml")[0].replace("weights: {", "weights: {og-site-name: 1, ")
        board.write("rubrics/house.yml", rubric)
        board.configure(web.brand("acme"), rubric="house").crawl()
        checks = board.checks("acme")
    finally:
        del CHECKS["og-site-name"]
    assert checks["og-site-name"]["summary"] == "https://acme.example/ has no og:site_name."
    assert checks["llms-txt-present"]["weight"] == 1 and "llms-full-present" not in checks


@pytest.mark.parametrize("script", ["write_catalog.py", "write_reference.py"])
def test_the_generated_pages_are_current(script):
    for path, text in runpy.run_path(str(ROOT / "scripts" / script))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `make generated`"
