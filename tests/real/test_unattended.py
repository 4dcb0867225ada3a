"""The crontab line of the manual under Debian's cron, and the workflows and the action."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest
import yaml

from proofboard.evidence.records import services
from support.boards import git

pytestmark = pytest.mark.real
ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can start cron")
def test_the_manuals_crontab_line_runs_under_cron(board, web, installed, tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
    board.configure(web.brand("acme")).git("remote", "add", "origin", tmp_path / "remote.git")
    (line,) = re.findall(r"^17 5 \* \* \* (.*)$", (ROOT / "docs/publishing.md").read_text(), re.M)
    command = line.replace("$HOME/.venvs/proofboard/bin/proofboard", str(installed)).replace("$HOME/", f"{tmp_path}/")
    # cron gets a /run and a table of its own, so that the machine's own jobs and daemon play no part.
    (table := tmp_path / "cron.d").mkdir()
    guard = f"PYTHONPATH={os.environ['PYTHONPATH']}"
    (table / f"test-{uuid.uuid4().hex}").write_text(f"{guard}\n* * * * * root {command}; echo $? > {tmp_path}/code\n")
    private = "mount -t tmpfs tmpfs /run && mount -t tmpfs tmpfs /var/spool/cron && mount --bind /dev/null /etc/crontab"
    cron = subprocess.Popen(
        ["unshare", "--mount", "sh", "-c", f"{private} && mount --bind {table} /etc/cron.d && exec /usr/sbin/cron -f"]
    )
    try:
        deadline = time.monotonic() + 180
        while not (tmp_path / "code").exists() and cron.poll() is None and time.monotonic() < deadline:
            time.sleep(0.5)
    finally:
        cron.terminate()
        cron.wait()
    log = (tmp_path / "proofboard.log").read_text()
    assert (tmp_path / "code").read_text() == "0\n", log
    assert log.startswith("Crawled 1 brand") and "\x1b" not in log and len(log.splitlines()) == 2
    assert git(tmp_path / "remote.git", "rev-parse", "main") == board.git("rev-parse", "HEAD")
    assert (board.root / "site/index.html").exists()


def test_actionlint_accepts_every_workflow(board, build):
    tools = build / "actionlint/bin"
    for folder in (ROOT, board.root):
        files = list(folder.glob(".github/workflows/*.yml"))
        assert files
        subprocess.run([tools / "actionlint", f"-shellcheck={tools}/shellcheck", *files], cwd=folder, check=True)


@pytest.fixture(scope="module")
def action(tmp_path_factory, build):
    """Runs the shell steps of action.yml as a runner would. pip finds the dependencies in local wheels."""
    folder = tmp_path_factory.mktemp("runner")
    for name in git(ROOT, "ls-files").splitlines():
        (folder / "action" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "action" / name, follow_symlinks=False)
    definition = yaml.safe_load((ROOT / "action.yml").read_text())
    install, audit = (step for step in definition["runs"]["steps"] if "run" in step)

    def run(step, **inputs):
        values = {
            f"inputs.{name}": inputs.get(name, spec.get("default")) for name, spec in definition["inputs"].items()
        }
        values["steps.python.outputs.python-path"] = sys.executable
        values["inputs.token"] = values["inputs.token"].replace("${{ github.token }}", "the-jobs-token")
        assert "${{" not in step["run"]
        env = {name: values[text.strip("${} ")] for name, text in step["env"].items()}
        env |= {"RUNNER_TEMP": str(folder), "GITHUB_ACTION_PATH": str(folder / "action")}
        env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(build / "wheels"), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"):
            env[name] = str(folder / name)
            (folder / name).write_text("")
        code = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]], env=os.environ | env, cwd=folder
        ).returncode
        outputs = dict(line.split("=", 1) for line in (folder / "GITHUB_OUTPUT").read_text().splitlines())
        assert not outputs or outputs.keys() == definition["outputs"].keys()
        return code, outputs, (folder / "GITHUB_STEP_SUMMARY").read_text()

    assert run(install)[0] == 0
    return lambda **inputs: run(audit, **inputs)


def test_the_actions_own_steps(action, web, tmp_path):
    web.brand("acme")
    inputs = {"url": "acme.example", "routes": f"*={web.origin}", "delay": "0", "rubric": "access-readability"}
    code, outputs, summary = action(**inputs, **{"fail-under": "access=80"})
    assert code == 0 and json.loads(outputs["scores"])["access"] == float(outputs["score"]) == 90
    assert summary.startswith("# Audit of acme.example") and "sitemap-present" in summary
    code, outputs, summary = action(**inputs, **{"fail-under": "access=80, readability=99"})
    assert code == 1 and outputs and summary
    assert action(**inputs | {"url": f'x"; touch {tmp_path}/ran; $(touch {tmp_path}/ran)'})[0] == 2
    assert not (tmp_path / "ran").exists()


def test_the_action_asks_githubs_api_with_the_jobs_token(action, web):
    web.brand("acme", repo=True)
    assert action(url="acme.example", repo="acme/acme", routes=f"*={web.origin}", delay="0", rubric="aeo")[0] == 0
    sent = {seen.url for seen in web.log if seen.headers.get("Authorization") == "Bearer the-jobs-token"}
    assert sent and sent == set(web.asked(services.GITHUB_API))
