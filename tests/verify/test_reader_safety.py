"""A reader's commands run nothing from a board, whatever it holds."""

import os
import pkgutil
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from proofboard.evidence.store.repository import Repository
from support.boards import Board, cli, git
from support.forging import commit

SCRIPT = Path(sysconfig.get_path("scripts")) / "proofboard"
# As the script, but with workers for two brands as if they were eighty.
WITH_WORKERS = """
import os
from proofboard.cli import main
from proofboard.verify.engines import installed
if __name__ == "__main__":
    installed.BRANDS_PER_WORKER, os.cpu_count = 1, lambda: 2
    main()
"""


@pytest.fixture
def marker(tmp_path):
    path = tmp_path / "marker"
    yield path
    assert not path.exists(), path.read_text()


def plant_modules(board, marker, except_for=()):
    """A file under the name of every module that this Python has, the standard library's and every dependency's."""
    names = {*sys.stdlib_module_names, *(module.name for module in pkgutil.iter_modules()), "sitecustomize", "pip"}
    for name in names - set(except_for):
        if name.isidentifier():
            board.write(f"{name}.py", f"open({str(marker)!r}, 'a').write('{name} ')\n")
    board.commit_all()


def run(board, *command):
    done = subprocess.run(list(map(str, command)), cwd=board.root, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"


def shell_line(marker):
    return f"echo ran >> '{marker}'; false"


@pytest.mark.slow
def test_no_command_imports_a_file_of_the_board(crawled, web, marker, tmp_path):
    crawled.crawl()
    plant_modules(crawled, marker)
    crawled.write("mkdocs.yml", "hooks: [signal.py]\nmarkdown_extensions: [venv]\nextra: !!python/module:this\n")
    crawled.commit_all()
    clone = crawled.clone(tmp_path / "clone")
    live = f"verify --live --delay 0 --route *={web.origin}"
    for line in (
        "show",
        "history acme",
        "diff",
        "export --format warc",
        live,
        "reproduce --all --recorded-engine",
        "build",
    ):
        run(clone, SCRIPT, *line.split())
    (tmp_path / "with_workers.py").write_text(WITH_WORKERS)
    for flags in ((), ("-E",)):  # pipx's scripts have -E
        run(clone, sys.executable, *flags, tmp_path / "with_workers.py", "reproduce")
    run(clone, sys.executable, "-P", "-m", "proofboard", "show")


@pytest.mark.slow
def test_python_dash_m_takes_the_board_off_the_path_at_its_first_line(crawled, marker):
    """What Python itself loads to find `proofboard` is beyond our reach, and the manual says so."""
    listing = [sys.executable, "-P", "-c", "import runpy, sys; print(*sys.modules)"]
    before_us = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.split()
    plant_modules(crawled, marker, except_for=[*before_us, "proofboard"])
    run(crawled, sys.executable, "-m", "proofboard", "reproduce")


@pytest.mark.parametrize("pin", ["-e.", "./evil", "evil==1.zip", "evil==1.tar.gz", "evil>=1", "--find-links=.", "a@b"])
def test_only_exact_pins_are_installed(crawled, pin):
    crawled.write("method/engine/requirements.txt", pin)
    commit(crawled, amend=True, engine_hash=True)
    assert "only exact pins" in crawled.cli("reproduce", "--recorded-engine", code=1).out


def test_a_yaml_tag_in_the_config_or_a_rubric_is_text(crawled, marker):
    tag = f'!!python/object/apply:os.system ["{shell_line(marker)}"]'
    crawled.write("proofboard.yml", f"title: {tag}\nmarkets: [{{id: tools, brands: [acme.example]}}]\n")
    crawled.write("rubrics/own.yml", f"id: {tag}\n")
    crawled.cli("show")
    for command in ("build", "rubrics"):
        crawled.cli(command, code=2)


@pytest.mark.slow
def test_the_git_settings_of_a_board_that_came_as_an_archive_start_nothing(crawled, marker, tmp_path):
    crawled.write(".gitattributes", "* filter=planted diff=planted\n")
    crawled.crawl()
    crawled.commit_all()
    copy = Board(shutil.copytree(crawled.root, tmp_path / "unpacked"))
    assert Repository(crawled.root).is_trusted and not Repository(copy.root).is_trusted
    keys = "core.fsmonitor core.pager core.sshCommand core.alternateRefsCommand diff.external diff.planted.textconv"
    for key in (*keys.split(), "filter.planted.clean", "filter.planted.smudge", "gpg.program"):
        copy.git("config", key, shell_line(marker))
    for hook in ("post-index-change", "reference-transaction", "post-checkout"):
        copy.write(f".git/hooks/{hook}", f"#!/bin/sh\n{shell_line(marker)}\n")
        (copy.root / ".git/hooks" / hook).chmod(0o755)
    for line in ("show", "history acme", "diff", "export --format warc", "verify", "reproduce --all", "build"):
        copy.cli(*line.split())


@pytest.mark.slow
def test_a_partial_clone_is_read_unless_its_settings_name_a_program(crawled, marker, tmp_path):
    crawled.git("config", "uploadpack.allowFilter", "true")
    plain, planted = (crawled.clone(tmp_path / name, "--filter=blob:none", "--no-checkout") for name in "ab")
    assert "acme" in plain.cli("show").out
    planted.git("config", "remote.origin.uploadpack", shell_line(marker))
    assert planted.cli("show", code=None).code


def test_a_repository_hidden_among_a_boards_files_is_not_taken_for_the_clones_own(crawled, tmp_path):
    for name, text in {"HEAD": "ref: refs/heads/main\n", "objects/x": "", "refs/x": "", "config": ""}.items():
        crawled.write(name, text)
    crawled.commit_all()
    clone = crawled.clone(tmp_path / "clone")
    assert Repository(clone.root).git_dir == clone.root / ".git"


def test_a_git_in_the_board_is_not_run_even_with_a_dot_on_the_path(crawled, marker, monkeypatch):
    crawled.write("git", f"#!/bin/sh\n{shell_line(marker)}\n")
    (crawled.root / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    cli("show", "--board", crawled.root)


def test_a_replaced_object_does_not_stand_in_for_a_stored_one(crawled):
    crawled.write("forged", "{}")
    forged = git(crawled.root, "hash-object", "-w", "forged")
    crawled.git("replace", crawled.git("rev-parse", "HEAD:reports/tools.json"), forged)
    assert crawled.brands()["acme"]["rank"] == 1
