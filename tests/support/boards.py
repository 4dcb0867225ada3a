"""Boards in real git repositories, driven through the command line."""

import contextlib
import gc
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from unittest import mock

import yaml

from proofboard import config
from proofboard.cli import main
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.evidence.store.repository import Repository

COMMAND = [sys.executable, "-m", "proofboard"]


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments, code=0):
    """Run the command in this process. `code=None` accepts any exit code."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    with (
        mock.patch.object(sys, "argv", ["proofboard", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            exit_code = stop.code or 0
    gc.collect(1)  # ends the `git cat-file` of each repository that the command opened
    done = Done(exit_code, *(stream.buffer.getvalue().decode(errors="replace") for stream in (out, err)))
    assert code in (None, done.code), f"exit {done.code}\n{done.out}\n{done.err}"
    return done


def git(folder, *arguments, check=True):
    """Git as the board's owner would run it."""
    identity = ["-c", "user.name=Owner", "-c", "user.email=owner@boards.example"]
    done = subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout.strip()


class Board:
    def __init__(self, root, web=None):
        self.root = Path(root)
        self.web = web

    def configure(self, *brands, own=None, market=None, crawl=None, routes=None, **keys):
        """Write proofboard.yml: one market of these brands under aeo, all routed to the test server."""
        listed = {"id": "tools", "name": "Tools", "own": own, "brands": list(brands), **(market or {})}
        data = {
            "url": "https://boards.example/tools/",
            "rubric": "aeo",
            "sample_seed": "fixed",
            "markets": [listed],
            "crawl": {"delay": 0, "timeout": 10, "per_crawl": 10_000, **(crawl or {})},
            "network": {"routes": {"*": self.web.origin, **(routes or {})}},
        }
        self.write("proofboard.yml", yaml.safe_dump(data | keys, sort_keys=False))
        return self

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def cli(self, *arguments, code=0):
        return cli(*arguments, "--board", self.root, code=code)

    def json(self, *arguments, code=0):
        return self.cli(*arguments, "--json", code=code).json

    def start(self, *arguments, env=None, **options):
        """The command as a real process, in a process group of its own."""
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            cwd=self.root,
            env=os.environ | (env or {}),
            text=True,
            start_new_session=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )

    def crawl(self, *flags):
        """Fetch every brand in full, and give the new commit."""
        return self.json("crawl", "--force", *flags)["commit"]

    def crawl_on(self, date, **order):
        """A crawl on a simulated date. Gives its summary."""
        loaded, moment = config.load(self.root), datetime.fromisoformat(f"{date}T06:00:00Z")
        repository = Repository(self.root)
        settings = replace(loaded.settings(trusted=repository.is_trusted), clock=lambda: moment)
        return crawl(repository, loaded, CrawlOptions(**order), settings)

    def git(self, *arguments, check=True):
        return git(self.root, *arguments, check=check)

    def commit_all(self, message="The owner's own commit"):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, folder, *options):
        git(self.root, "clone", "--quiet", *options, f"file://{self.root}", folder)
        return Board(folder, self.web)

    def brands(self, *flags):
        """The first market's brands from `show --json`, by id."""
        return {brand["id"]: brand for brand in self.json("show", *flags)["markets"][0]["brands"]}

    def checks(self, brand, *flags):
        return {check["id"]: check for check in self.brands(*flags)[brand]["checks"]}

    def fetches(self, brand):
        """A brand's manifest entries in the work tree, by URL, with any variant in front."""
        manifest = json.loads((self.root / "evidence" / brand / "manifest.json").read_text())
        return {f"{fetch['variant']} {fetch['url']}".strip(): fetch for fetch in manifest["fetches"]}
