"""A board that is left to cron, with dead domains, outages, kills, clock steps and edits from another clone."""

import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from support.boards import Board, git
from support.web import Reply

DAYS = int(os.environ.get("PROOFBOARD_DAYS", 45))
SEED = int(os.environ.get("PROOFBOARD_SEED", 1))
EVENTS = ["outage", "kill", "clock step", "wrong clock", "edit", "domain dies or returns", "fault", "change", "quiet"]
RUN_AT = """
import sys, datetime
from proofboard.crawler import clock
start = datetime.datetime.fromisoformat(sys.argv.pop(1))
clock.now = lambda: start
from proofboard.cli import main
main()
"""


class World:
    """The sites, the machine's clock, and a publisher who edits the config in a clone of their own."""

    def __init__(self, board, web, editor, rng):
        self.board, self.web, self.editor, self.rng = board, web, editor, rng
        self.sound, self.dead, self.full = dict(web.pages), {"dune"}, dict.fromkeys(["acme", "bolt", "cove"], True)
        self.now, self.reply, self.withdrawn = None, None, []

    def begin(self, day, event):
        self.now, web, rng = datetime(2025, 1, 1, 5, 17, tzinfo=UTC) + timedelta(days=day), self.web, self.rng
        brand = rng.choice(list(self.full))
        if event == "domain dies or returns":
            self.dead ^= {rng.choice(["cove", "dune"])}
        elif event == "change":
            self.full[brand] = not self.full[brand]
        elif event == "wrong clock":
            self.now += rng.choice([-1, 1]) * timedelta(hours=rng.choice([1, 30, 2000]))
        elif event == "edit":
            self.edit(day)
        gone = {f"https://{id}.example/llms-full.txt" for id, has in self.full.items() if not has}
        web.pages = {url: page for url, page in self.sound.items() if url not in gone}
        for id in self.dead if event != "outage" else [*self.full, "dune", "elm"]:
            web.pages = {url: page for url, page in web.pages.items() if f"//{id}." not in url}
            web.pages[f"https://{id}.example/*"] = lambda _: None
        if event == "fault":
            web.pages[f"https://{brand}.example/"] = Reply("", 503)
        if event == "clock step":
            step = rng.choice([-1, 1]) * timedelta(hours=rng.choice([1, 500]))
            web.pages = {url: self.stepping(page, step) for url, page in web.pages.items()}

    def stepping(self, page, step):
        stepped = self.now + step

        def answer(asked):
            self.now = stepped
            return page(asked) if callable(page) else page

        return answer

    def edit(self, day):
        self.editor.git("pull", "--quiet")
        config = yaml.safe_load((self.editor.root / "proofboard.yml").read_text())
        acme, bolt = config["markets"][0]["brands"][:2]
        self.reply = f"The reply of day {day}."
        acme["notes"] = [{"date": "2025-01-01", "by": "brand", "text": self.reply}]
        acme["status"] = self.rng.choice([None, "under-review", "excluded"])
        if self.rng.random() < 0.3:
            bolt.update(id=f"bolt-{day}", was=[*bolt.get("was", []), bolt["id"]])
        if day > DAYS / 2:
            config["withdrawn"] = self.withdrawn = ["elm"]
        self.editor.write("proofboard.yml", yaml.safe_dump(config))
        self.editor.commit_all()
        self.editor.git("push", "--quiet")

    def run_and_kill(self):
        """Timed from the first git command, since starting Python takes much of a run."""
        started = self.board.root / ".git/FETCH_HEAD"
        started.unlink(missing_ok=True)
        command = [sys.executable, "-P", "-c", RUN_AT, self.now.isoformat(), "run", "--push"]
        process = subprocess.Popen(command, cwd=self.board.root, stdout=subprocess.DEVNULL, start_new_session=True)
        while not started.exists() and process.poll() is None:
            time.sleep(0.001)
        time.sleep(self.rng.uniform(0, self.rng.choice([0.1, 0.6, 2])))
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        return process.wait()


@pytest.mark.slow
def test_each_day_ends_with_a_built_site_and_every_commit_reproduces(board, web, tmp_path, monkeypatch):
    rng, remote = random.Random(SEED), Board(tmp_path / "remote.git")
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", remote.root)
    board.configure(*(web.brand(id) for id in ("acme", "bolt", "cove", "dune", "elm"))).commit_all()
    board.git("remote", "add", "origin", remote.root)
    board.git("push", "--quiet", "origin", "main")
    world, endings = World(board, web, remote.clone(tmp_path / "editor"), rng), Counter()
    monkeypatch.setattr("proofboard.crawler.clock.now", lambda: world.now)
    events = ["quiet"]
    while len(events) < DAYS:
        events += rng.sample(EVENTS, len(EVENTS))

    for day, event in enumerate(events[:DAYS]):
        world.begin(day, event)
        if event == "kill":
            if rng.random() < 0.5:
                world.edit(day)
            endings["killed"] += world.run_and_kill() == -signal.SIGKILL
            for lock in remote.root.rglob("*.lock"):  # a real remote's git is not killed with ours
                lock.unlink()
        before = board.git("rev-parse", "HEAD")
        done = board.cli("run", "--push", code=None)
        endings[done.code] += 1
        assert done.code == 0 or (event == "outage" and "No server gave an HTTP answer" in done.err), (day, done.err)
        assert done.code == 0 or not board.git("diff", "--diff-filter=M", before, "HEAD", "--", "*/manifest.json")
        head = board.git("rev-parse", "HEAD")
        assert remote.git("rev-parse", "main") == head and not board.git("status", "--porcelain"), day
        last_crawl = board.git("log", "-1", "--format=%H", "--", "evidence/crawl.json")
        leaderboard = (board.root / "site/markets/tools/index.html").read_text()
        assert last_crawl[:10] in leaderboard and (world.reply or "") in leaderboard, day
        assert not world.withdrawn or "elm.example" not in leaderboard

    commits = remote.clone(tmp_path / "reader").json("reproduce", "--all")["commits"]
    print(f"{DAYS} days: {dict(endings)}, and {len(commits)} commits reproduce")
    assert endings[3] and endings["killed"] and len(commits) > DAYS / 3
