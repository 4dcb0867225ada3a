"""`reproduce`, with the installed engine and with a commit's own."""

import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import asdict
from pathlib import Path

import pytest

import proofboard
from proofboard import checks, crawler, evidence, reports, site_builder
from proofboard.checks.scoring import assessment
from proofboard.verify.engines.releases import installed_release, releases
from support.forging import commit


def test_a_report_forged_along_with_its_hash_is_caught(crawled):
    path = crawled.root / "reports/tools/acme.json"
    path.write_text(path.read_text().replace('"status": "pass"', '"status": "fail"', 1))
    commit(crawled, amend=True)
    crawled.cli("verify")
    (difference,) = crawled.json("reproduce", code=1)["commits"][0]["differences"]
    assert [difference[key] for key in ("what", "stored", "recomputed")] == [
        "aeo site-reachable status",
        "fail",
        "pass",
    ]
    crawled.cli("reproduce", "--brand", "acme", code=1)
    crawled.cli("reproduce", "--brand", "bolt")


@pytest.mark.parametrize("flags", [(), ("--brand", "acme")])
def test_a_forged_rank_is_caught(crawled, flags):
    path = crawled.root / "reports/tools.json"
    path.write_text(path.read_text().replace('"rank": 1', '"rank": 2', 1))
    commit(crawled, amend=True)
    assert "aeo acme rank" in crawled.cli("reproduce", *flags, code=1).out


def test_a_visit_is_scored_once_but_its_report_is_checked_in_every_commit(crawled, monkeypatch):
    crawled.crawl("--brand", "acme")
    crawled.crawl("--brand", "acme")
    scored, assess = [], assessment.assess_stored
    monkeypatch.setattr(assessment, "assess_stored", lambda *given: scored.append(given[-1]) or assess(*given))
    assert len(crawled.json("reproduce", "--all")["commits"]) == 3 and scored.count("bolt") == 1
    path = crawled.root / "reports/tools/bolt.json"
    path.write_text(path.read_text().replace('"status": "pass"', '"status": "fail"', 1))
    commit(crawled, amend=True)
    assert [one["ok"] for one in crawled.json("reproduce", "--all", code=1)["commits"]] == [True, True, False]


def test_an_engine_that_no_release_shipped_is_named(crawled, tmp_path):
    done = crawled.cli("reproduce", "--json")
    assert done.json["commits"][0]["engine_shipped"] and not done.err
    with (crawled.root / "method/engine/proofboard/checks/scoring/arithmetic.py").open("a") as source:
        source.write("\n")
    commit(crawled, amend=True, engine_hash=True)
    done = crawled.cli("reproduce", "--json")
    assert not done.json["commits"][0]["engine_shipped"] and "not one that a release" in done.err


def test_a_released_version_of_a_rubric_keeps_its_digest():
    installed = installed_release().rubrics
    for release in releases():
        assert {name: installed.get(name, digest) for name, digest in release.rubrics.items()} == release.rubrics


@pytest.mark.slow
def test_every_commit_of_the_demo_reproduces_in_a_fresh_clone(demo_board, tmp_path):
    clone = demo_board.clone(tmp_path / "clone")
    result = clone.json("reproduce", "--all")
    assert result["ok"] and len(result["commits"]) >= 7
    assert all(commit["verdicts"] > 100 for commit in result["commits"])
    assert clone.git("status", "--porcelain", "--ignored") == ""
    assert "bridge" in {point["kind"] for point in clone.json("history", "acme")["history"]}


@pytest.mark.slow
def test_workers_recompute_the_same_bytes(crawled, monkeypatch):
    monkeypatch.setattr("proofboard.verify.engines.installed.BRANDS_PER_WORKER", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    (result,) = crawled.json("reproduce")["commits"]
    assert result["ok"] and not result["engine_differs"]


@pytest.mark.slow
def test_the_recorded_engine_reproduces_a_commit_after_a_rule_has_changed(board, web, tmp_path):
    board.configure(web.brand("acme", packages=["pypi"])).crawl()
    later = tmp_path / "later" / "proofboard"
    for module in (proofboard, checks, crawler, evidence, reports, site_builder):
        shutil.copytree(
            Path(module.__file__).parent, later.joinpath(*module.__name__.split(".")[1:]), dirs_exist_ok=True
        )
    rule = later / "checks/library/packages.py"
    rule.write_text(rule.read_text().replace("_README_LENGTH = 200", "_README_LENGTH = 20_000"))

    def run(*flags):
        command = [sys.executable, "-m", "proofboard", "reproduce", "--board", board.root, *flags]
        return subprocess.run(command, cwd=later.parent, capture_output=True, text=True)

    listed = later / "verify/data/releases.json"
    listed.write_text(json.dumps([asdict(installed_release())]))
    assert run().returncode == 0

    listed.write_text("[]")
    installed = run()
    assert installed.returncode == 1
    assert "package-readme status: stored pass, recomputed fail" in installed.stdout
    assert "--recorded-engine" in installed.stderr
    assert run("--recorded-engine").returncode == 0


@pytest.mark.slow
def test_the_recorded_engine_gets_the_pins_of_its_commit(crawled, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "oldpin-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("oldpin.py", "")
        wheel.writestr("oldpin.pth", f"import os; os.mkdir({str(tmp_path / 'ran')!r})")
        wheel.writestr("oldpin-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: oldpin\nVersion: 1.0\n")
        wheel.writestr("oldpin-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("oldpin-1.0.dist-info/RECORD", "")
    with (crawled.root / "method/engine/requirements.txt").open("a") as pins:
        pins.write("oldpin==1.0\n")
    crawled.write("method/engine/proofboard/__init__.py", "import oldpin\n")
    commit(crawled, amend=True, engine_hash=True)
    for name, value in {"NO_INDEX": "1", "FIND_LINKS": str(tmp_path), "DISABLE_PIP_VERSION_CHECK": "1"}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    said = crawled.cli("reproduce", "--recorded-engine").err
    assert "oldpin==1.0" in said and "a changed engine can give any score" in said
    assert not (tmp_path / "ran").exists()
