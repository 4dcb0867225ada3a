"""The workflow that `init` writes."""

import json
import os
import subprocess
from importlib import metadata
from types import SimpleNamespace

import pytest
import yaml

from support.boards import cli

GIT = {"vcs": "git", "commit_id": "a1b2c3"}


def workflow(tmp_path, monkeypatch, origin):
    monkeypatch.setattr(
        metadata, "distribution", lambda name: SimpleNamespace(read_text=lambda _: origin and json.dumps(origin))
    )
    said = cli("init", tmp_path).out
    return yaml.safe_load((tmp_path / ".github/workflows/proofboard.yml").read_text()), said


def test_it_installs_from_where_this_copy_came_from_without_credentials(tmp_path, monkeypatch):
    found, said = workflow(tmp_path, monkeypatch, {"url": "https://me:secret@git.example/proofboard", "vcs_info": GIT})
    assert found["env"]["PROOFBOARD_SOURCE"] == "git+https://git.example/proofboard@a1b2c3"
    assert "fill in" not in said
    assert found["permissions"] == {} and found["concurrency"]["cancel-in-progress"] is False
    assert found["jobs"]["crawl"]["permissions"] == {"contents": "write"}
    assert found["jobs"]["crawl"]["steps"][0]["with"]["fetch-depth"] == 0


@pytest.mark.parametrize("origin", [None, {"url": "file:///wheels/p.whl"}, {"url": "file:///src", "vcs_info": GIT}])
def test_a_local_copy_says_what_to_fill_in_and_the_step_stops(tmp_path, monkeypatch, origin):
    found, said = workflow(tmp_path, monkeypatch, origin)
    assert "fill in PROOFBOARD_SOURCE" in said
    step = next(step for step in found["jobs"]["crawl"]["steps"] if "pip install" in step.get("run", ""))
    done = subprocess.run(["bash", "-c", step["run"]], env=os.environ | found["env"], capture_output=True, text=True)
    assert done.returncode == 2 and "Fill in PROOFBOARD_SOURCE" in done.stdout


def test_it_trusts_its_clone_and_a_job_that_is_run_again_names_its_artifacts_anew(tmp_path, monkeypatch):
    steps = workflow(tmp_path, monkeypatch, None)[0]["jobs"]["crawl"]["steps"]
    assert any("proofboard run" in step.get("run", "") and "--trust" in step["run"] for step in steps)
    names = [step["with"]["name"] for step in steps if "upload" in step.get("uses", "")]
    assert len(names) == 2 and all("github.run_attempt" in name for name in names)
