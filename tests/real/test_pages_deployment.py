"""The workflow's shell steps, against a stand-in for GitHub that serves each build version only once."""

import json
import os
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from support.boards import git

pytestmark = pytest.mark.real


class GitHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(200, {"value": "identity"} if self.path == "/identity" else {"status": self.server.status})

    def do_POST(self):
        server, sent = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert self.headers["Authorization"] == "Bearer token"
        if self.path == "/repos/me/board/git/commits":
            assert git(server.remote, "cat-file", "-t", sent["tree"]) == "tree"
            server.commits.append(uuid.uuid4().hex)
            return self.answer(201, {"sha": server.commits[-1]})
        version = sent["pages_build_version"]
        if sent["oidc_token"] != "identity" or version not in [
            *server.commits,
            *git(server.remote, "rev-list", "--all").split(),
        ]:
            return self.answer(404, {"message": "Not Found"})
        if version not in server.deployed:
            server.deployed[version] = sent["artifact_id"]
        return self.answer(200, {"page_url": "https://me.example/board/"})

    def answer(self, status, data):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(data).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def github(board, web, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), GitHub)
    server.remote, server.commits, server.deployed, server.status = tmp_path / "remote.git", [], {}, "succeed"
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", server.remote)
    board.configure(web.brand("acme"), own="acme").commit_all()
    board.git("remote", "add", "origin", server.remote)
    board.git("push", "--quiet", "origin", "main")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def deploy(board, github, started_at, artifact, tmp_path):
    """Runs the two steps after a crawl, and gives the exit code of the second."""
    jobs = yaml.safe_load((board.root / ".github/workflows/proofboard.yml").read_text())["jobs"]
    steps = {step.get("id"): step for job in jobs.values() for step in job["steps"]}
    api, output = f"http://127.0.0.1:{github.server_port}", tmp_path / f"output-{artifact}"
    env = os.environ | {"GITHUB_API_URL": api, "GITHUB_REPOSITORY": "me/board", "GITHUB_SHA": started_at}
    env |= {"GITHUB_TOKEN": "token", "GITHUB_OUTPUT": str(output), "ARTIFACT": str(artifact)}
    env |= {"ACTIONS_ID_TOKEN_REQUEST_URL": f"{api}/identity", "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "request"}
    shell = ["bash", "-eo", "pipefail", "-c"]
    subprocess.run([*shell, steps["version"]["run"]], cwd=board.root, env=env, check=True)
    env["VERSION"] = output.read_text().strip().removeprefix("commit=")
    return subprocess.run([*shell, steps["deployment"]["run"]], cwd=tmp_path, env=env).returncode


def test_each_runs_site_is_served_though_all_start_at_one_commit(board, github, tmp_path):
    started_at = board.git("rev-parse", "HEAD")
    for artifact in (1, 2):
        board.cli("run", "--push")
        assert deploy(board, github, started_at, artifact, tmp_path) == 0
    board.cli("run")  # as when the push is refused
    assert deploy(board, github, started_at, 3, tmp_path) == 0
    assert list(github.deployed.values()) == [1, 2, 3]
    github.status = "deployment_failed"
    assert deploy(board, github, started_at, 4, tmp_path) == 1
