"""A market of invented brands, and agents that are shell scripts."""

import json
import os
import time
from pathlib import Path

import pytest


class Market:
    def __init__(self, board, web, scratch):
        self.board, self.web, self.scratch = board, web, scratch
        self.brands = [web.brand(id, packages=["pypi"]) | {"name": id.title()} for id in ("acme", "northvane")]

    def agent(self, script, *arguments, id="bot", **keys):
        path = self.scratch / f"{id}.sh"
        path.write_text(script)
        return {"id": id, "command": ["sh", str(path), *arguments], "local": "model_hosts" not in keys} | keys

    def configure(self, *agents, prompts=("Which tool?",), own="acme", **keys):
        self.board.configure(*self.brands, own=own, market={"prompts": list(prompts)}, agents=list(agents), **keys)

    def run(self, *flags, code=0):
        return self.board.cli("share", "run", "--yes", *flags, code=code)

    def load(self, *lines, code=0):
        path = self.scratch / "runs.jsonl"
        path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
        return self.board.cli("share", "import", path, code=code)

    def table(self):
        return self.board.json("share", "show")["markets"][0]

    def shares(self, brand):
        return next(row for row in self.table()["brands"] if row["id"] == brand)

    def runs(self):
        """The stored runs of the latest completed cycle."""
        table = self.table()
        return [json.loads(self.board.git("show", f"{table['cycle']['ref']}:{run['path']}")) for run in table["runs"]]

    def gaps(self):
        return self.board.json("gaps")["gaps"]

    def stored_text(self):
        """Every version of every cycle's files and their names, private or not."""
        return self.board.git("log", "--all", "--patch", "--text", "--", "evidence/_share")

    def read(self, path):
        """A file of the latest completed cycle."""
        return json.loads(self.board.git("show", f"{self.table()['cycle']['ref']}:{path}"))


@pytest.fixture
def market(board, web, tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "NPM_CONFIG_", "UV_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    return Market(board, web, tmp_path)


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)

    return wait


@pytest.fixture
def has_ended():
    def ended(pid_file):
        try:
            return Path("/proc", pid_file.read_text().strip(), "stat").read_text().rpartition(")")[2].split()[0] == "Z"
        except (FileNotFoundError, ProcessLookupError):
            return True

    if not Path("/proc/self/stat").exists():
        pytest.skip("needs /proc")
    return ended
