"""Plain `reproduce` runs an earlier release's engine, and nothing that only resembles one."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from proofboard.checks.method.engine import REQUIREMENTS, engine_files
from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import CannotRun
from proofboard.verify.engines import pins
from support.boards import Board, git
from support.forging import commit, edit
from support.wheels import wheel

RELEASES = Path(__file__).parents[1] / "release"
pytestmark = pytest.mark.slow


@pytest.fixture(params=[1, 2])
def released(request, tmp_path):
    git(tmp_path, "clone", "--quiet", RELEASES / f"format-{request.param}.bundle", "board")
    git(tmp_path / "board", "reset", "--quiet", "--hard", "HEAD^")  # the share cycle is no crawl
    return Board(tmp_path / "board")


def a_report(board):
    return next(board.root.glob("reports/*/*.json"))


@pytest.mark.parametrize("release", ["b6ef975", "ac6cc87"])
def test_a_board_that_a_release_writes_reproduces(release, tmp_path):
    archive = subprocess.run(["git", "archive", release], cwd=RELEASES.parents[1], capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the release")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=tmp_path, check=True)
    for folder in ("checks", "crawler", "evidence", "reports", "site_builder"):
        (tmp_path / "proofboard" / folder).unlink(missing_ok=True)
        (tmp_path / folder).rename(tmp_path / "proofboard" / folder)
    for old in tmp_path.glob("tests/release/*.bundle"):
        old.unlink()
    path = os.pathsep.join([str(tmp_path), str(tmp_path / "tests"), os.environ["PYTHONPATH"]])
    script = tmp_path / "tests/release/make_board.py"
    subprocess.run([sys.executable, script], env=os.environ | {"PYTHONPATH": path}, check=True)
    git(tmp_path, "clone", "--quiet", *tmp_path.glob("tests/release/*.bundle"), "board")
    commits = Board(tmp_path / "board").json("reproduce", "--all")["commits"]
    assert all(one["engine_shipped"] and one["verdicts"] for one in commits)


def test_a_forged_verdict_of_an_earlier_release_is_caught(released):
    report = a_report(released)
    report.write_text(report.read_text().replace('"status": "pass"', '"status": "fail"', 1))
    commit(released, amend=True)
    assert "stored fail, recomputed pass" in released.cli("reproduce", code=1).out


@pytest.mark.parametrize("path", ["engine/proofboard/__init__.py", "engine/json.py", "Engine/json.py", "json.py"])
def test_code_that_was_added_to_a_released_engine_does_not_run(released, tmp_path, path):
    released.write(f"method/{path}", f"open({str(tmp_path / 'ran')!r}, 'w')\n")
    commit(released, amend=True, engine_hash=True)
    released.cli("reproduce", code=None)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("altered", [False, True], ids=["relabelled", "altered"])
@pytest.mark.parametrize(
    "change",
    [
        lambda report: report["sample"].update(listed=999),
        lambda report: report["rubrics"]["standard"]["checks"][1]["subjects"][0].update(name="https://acme.example/x"),
    ],
    ids=["size", "page"],
)
def test_another_python_or_engine_hides_no_forged_page(board, web, change, altered):
    board.configure(web.brand("acme", docs=True), rubric="standard").crawl()
    engine = board.root / "method/engine"
    if altered:
        (engine / "proofboard/__init__.py").write_text("\n")
    files = [path for path in engine.rglob("*") if path.is_file()]
    hashes = {path.relative_to(engine).as_posix(): formats.sha256(path.read_bytes()) for path in files}
    relabelled = {"python": "3.99.0", "engine": formats.digest([hashes, [3, 99]])}
    edit(board, "method/method.json", lambda method: method.update(relabelled))
    commit(board, amend=True)
    assert board.json("reproduce")["commits"][0]["engine_differs"] == altered
    edit(board, "reports/tools/acme.json", change)
    commit(board, amend=True)
    board.cli("reproduce", code=1)


def test_the_installed_pins_have_hashes_for_the_release_that_will_ship_them():
    assert set(engine_files()[REQUIREMENTS].decode().split()) <= pins.shipped_hashes().keys()


@pytest.mark.parametrize("is_known", [True, False])
def test_a_downloaded_pin_must_have_a_hash_that_we_ship(tmp_path, monkeypatch, is_known):
    data = wheel("oldpin")
    (tmp_path / "oldpin-1.0-py3-none-any.whl").write_bytes(data)
    for name, value in {"NO_INDEX": "1", "FIND_LINKS": str(tmp_path), "DISABLE_PIP_VERSION_CHECK": "1"}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    known = hashlib.sha256(data if is_known else b"what the release had").hexdigest()
    monkeypatch.setattr(pins, "shipped_hashes", lambda: {"oldpin==1.0": [known]})
    if is_known:
        assert (pins.install(b"oldpin==1.0\n", sys.executable, tmp_path) / "oldpin.py").exists()
    else:
        with pytest.raises(CannotRun, match="with a hash that we know"):
            pins.install(b"oldpin==1.0\n", sys.executable, tmp_path)
