"""--baseline, --fail-on, and the GitHub Action that wraps them."""

import json
import os
import re
import subprocess
import sys

import pytest
import yaml

from support.boards import cli
from support.build_folders import NAMES, docs_files, docs_page, heavy_menu, many_names, write_site
from support.manual import ROOT
from support.web import SHELL

BASE = "https://docs.acme.example/"


@pytest.fixture
def site(tmp_path):
    return write_site(tmp_path / "site", docs_files(BASE))


@pytest.fixture
def audit(site):
    return lambda *flags, code=0: cli("audit", BASE, "--dir", site, *flags, code=code)


@pytest.fixture
def baseline(audit, tmp_path):
    (tmp_path / "baseline.json").write_text(audit("--json").out)
    return tmp_path / "baseline.json"


def test_a_page_that_turns_into_a_shell_is_named_with_its_points(audit, site, baseline):
    assert "0 got worse" in audit("--baseline", baseline).out
    # So many new pages would push it out of a fresh sample.
    write_site(site, docs_files(BASE, [*NAMES, *(f"new-{number}" for number in range(60))]))
    write_site(site, {"guide-3/index.html": SHELL})
    done = audit("--baseline", baseline, code=1)
    before, after = (
        audit("--baseline", baseline, "--json", code=1).json["baseline"][key] for key in ("before", "after")
    )
    said = re.search(r"guide-3/ \(reach-readable\) went from read \(100%\) to shell \(0%\): (\S+) points", done.err)
    assert float(said[1]) == pytest.approx(after["overall"] - before["overall"], abs=1) and float(said[1]) < -5


def test_a_drift_of_lean_passes_and_a_real_loss_fails(audit, site, baseline):
    write_site(site, docs_files(BASE, menu=heavy_menu(3_100)))
    baseline.write_text(audit("--json").out)
    write_site(site, docs_files(BASE, menu=heavy_menu(3_400)))
    drifted = audit("--baseline", baseline, "--json").json
    was, now = (
        {one["id"]: one["status"] for one in side["checks"]} for side in (json.loads(baseline.read_text()), drifted)
    )
    assert (was["docs-lean"], now["docs-lean"]) == ("pass", "warn") and not drifted["baseline"]["improvements"]
    write_site(site, docs_files(BASE, menu=heavy_menu(5_000)))
    assert "docs-lean went from pass" in audit("--baseline", baseline, code=1).err


@pytest.mark.slow
@pytest.mark.parametrize("pages", ["20", "all"])
def test_a_drift_of_linked_passes_and_a_real_loss_fails(audit, site, baseline, pages):
    files = docs_files(BASE, many_names(70))
    write_site(site, files)
    baseline.write_text(audit("--json", "--pages", pages).out)
    assert "0 got worse, and 0 got better" in audit("--baseline", baseline).out
    write_site(site, {"index.html": files["index.html"].replace('href="guide-3/"', "")})
    audit("--baseline", baseline)
    write_site(site, {"index.html": files["index.html"].replace('href="more-', 'title="')})
    assert "docs-linked went from pass to fail" in audit("--baseline", baseline, code=1).err


@pytest.mark.slow
def test_a_gain_does_not_hide_a_loss(audit, site, baseline):
    write_site(site, {"guide-3/index.html": SHELL})
    baseline.write_text(audit("--json").out)
    write_site(site, docs_files(BASE))
    write_site(site, {"guide-5/index.html": docs_page("guide-5", heavy_menu(10_000))})
    shown = audit("--baseline", baseline, "--json", code=1).json["baseline"]
    assert shown["after"]["overall"] > shown["before"]["overall"]
    assert [one["check"] for one in shown["regressions"] if one["points"] < 0] == ["docs-lean"]
    assert shown["improvements"][0]["page"] == f"{BASE}guide-3/"


@pytest.mark.slow
def test_a_restored_page_that_lowers_a_later_stages_share_is_no_regression(audit, site, baseline):
    (site / "guide-3/index.html").unlink()
    baseline.write_text(audit("--json").out)
    write_site(site, {"guide-3/index.html": docs_page("guide-3", head='<meta name="robots" content="noindex">')})
    assert not audit("--baseline", baseline, "--json").json["baseline"]["regressions"]


@pytest.mark.slow
def test_a_rubric_with_no_stages_is_compared_by_check_and_unscored_checks_do_not_count(audit, site, tmp_path):
    write_site(site, {"agents.md": "# Acme\n\nHow to use it."})
    (tmp_path / "old.json").write_text(audit("--json", "--rubric", "checklist").out, encoding="utf-16")
    flags = ("--rubric", "checklist", "--baseline", tmp_path / "old.json")
    (site / "agents.md").unlink()
    audit(*flags)
    (site / "llms.txt").unlink()
    assert "llms-txt-present went from pass to fail: -" in audit(*flags, code=1).err


def test_a_baseline_that_cannot_be_compared_is_refused_with_the_reason(audit, baseline):
    text = baseline.read_text()
    data = json.loads(text)
    for content, expected in [
        (data | {"rubric": {"id": "aeo", "version": 1}}, "rubric 'aeo'"),
        (data | {"rubric": {"id": "standard", "version": 1}}, "version 1 of 'standard'"),
        (data | {"id": "bolt", "name": "bolt.example"}, "an audit of bolt.example"),
        (data | {"checks": data["checks"][1:]}, "no result for the check"),
        (data | {"pages": [{"url": "file:///x", "result": "read", "credit": 1}]}, "wrong form"),
        ({"markets": []}, "output of `show`"),
        ({}, "has no 'rubric'"),
        ([], "one object"),
        (text[:500], "not valid JSON"),
        ("", "is empty"),
    ]:
        baseline.write_text(content if isinstance(content, str) else json.dumps(content))
        assert expected in audit("--baseline", baseline, code=2).err
    baseline.write_text(text)
    assert "--pages cannot" in audit("--baseline", baseline, "--pages", "all", code=2).err


@pytest.mark.slow
def test_fail_on_gates_by_severity(audit, site):
    audit("--fail-on", "info")  # only unscored checks fail
    (site / "llms.txt").unlink()
    audit("--fail-on", "info")
    write_site(site, docs_files(BASE, menu=heavy_menu(15_000)))
    audit("--fail-on", "high")
    assert "docs-lean" in audit("--fail-on", "medium", code=1).err
    write_site(site, {"robots.txt": "User-agent: ProofboardBot\nDisallow: /\n"})
    assert "Too little was read" in audit("--fail-on", "high", code=1).err


@pytest.mark.slow
def test_the_action_puts_the_comparison_in_its_summary(site, tmp_path):
    action = yaml.safe_load((ROOT / "action.yml").read_text())

    def run(**given):
        inputs = {name: one.get("default", "") for name, one in action["inputs"].items()} | given
        env = {
            name: str(inputs[value.split(".")[1][:-3]]) for name, value in action["runs"]["steps"][-1]["env"].items()
        }
        env |= {"GITHUB_OUTPUT": str(tmp_path / "output"), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
        command = [sys.executable, "-m", "proofboard.cli.github_action"]
        return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)

    assert run(url=BASE, dir=site, pages="all", json=tmp_path / "base.json").returncode == 0
    write_site(site, {"guide-3/index.html": SHELL})
    done = run(url=BASE, dir=site, pages="all", baseline=tmp_path / "base.json")
    assert done.returncode == 1 and f"{BASE}guide-3/" in done.stderr
    assert "guide-3/ | read (100%) | shell (0%) | -15.6 |" in (tmp_path / "summary").read_text()
    assert "regressions=1" in (tmp_path / "output").read_text()
