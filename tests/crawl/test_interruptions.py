"""Time limits, and killing a worker, the scheduler or the crawl: nothing is lost and no brand is blamed."""

import os
import random
import resource
import signal
import threading
import time
from contextlib import closing
from itertools import pairwise

import psutil
import pytest

from support.cluster import DaskCluster

pytestmark = pytest.mark.slow
SEEDS = range(int(os.environ.get("PROOFBOARD_CLUSTER_KILLS", "1")))
IDS = [f"b{n}" for n in range(8)]
DELAY = 0.05


@pytest.fixture
def staggered(board, web):
    """Brands that end one after another, since each waits its turn at the registries."""
    brands = [web.brand(id, packages=["pypi", "npm"], repo=True) for id in IDS]
    return board.configure(*brands, crawl={"delay": DELAY, "timeout": 60})


def finished(board):
    return {path.parent.name for path in board.root.glob(".git/proofboard/spool/*/done")}


def end(process):
    out, errors = process.communicate(timeout=240)
    assert "Traceback" not in errors, errors
    return process.returncode, out + errors


def kill_during_crawl(board, web, seed, flags, kill):
    """Gives the exit code and output of the crawl that was hit. If it did not finish, the caller runs another."""
    process, requests = board.start("crawl", *flags), random.Random(seed).randrange(30, 84)
    while len(web.log) < requests:
        assert process.poll() is None, process.communicate()
        time.sleep(0.002)
    done = finished(board)
    kill(process)
    return *end(process), done


def assert_whole(board, web, done):
    assert {brand["scores"]["overall"] for brand in board.brands().values()} == {100}
    assert {brand["coverage"] for brand in board.brands().values()} == {100} and len(board.brands()) == len(IDS)
    assert all(web.asked().count(f"https://{id}.example/") == 1 for id in done)
    times = [seen.time for seen in web.log if "github.com" in seen.url]
    assert sorted(b - a for a, b in pairwise(times))[1] >= DELAY * 0.8
    board.cli("verify")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("victim", ["worker", "crawl", "ctrl-c"])
def test_local_workers(staggered, web, victim, seed):
    workers = []

    def kill(process):
        workers.extend(child for child in psutil.Process(process.pid).children() if "git" not in child.name())
        if victim == "worker":
            random.Random(seed).choice(workers).kill()
        else:
            os.killpg(process.pid, signal.SIGKILL if victim == "crawl" else signal.SIGINT)

    code, _, done = kill_during_crawl(staggered, web, seed, ["--workers", 2], kill)
    assert code == {"worker": 0, "crawl": -9, "ctrl-c": 130}[victim]
    assert len(workers) == 2 and all(not one.is_running() or one.status() == "zombie" for one in workers)
    assert done <= set(staggered.json("crawl")["resumed" if code else "fresh"])
    assert_whole(staggered, web, done)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("victim", ["worker", "scheduler", "crawl"])
def test_dask(staggered, web, tmp_path, victim, seed):
    with closing(DaskCluster(tmp_path / "dask")) as cluster:

        def kill(process):
            {"worker": cluster.workers[seed % 2], "scheduler": cluster.scheduler, "crawl": process}[victim].kill()

        code, said, done = kill_during_crawl(staggered, web, seed, ["--cluster", cluster.address], kill)
        assert code == {"worker": 0, "scheduler": 3, "crawl": -9}[victim], said
        assert victim != "scheduler" or "the finished brands are kept" in said
        again = [] if victim == "scheduler" else ["--cluster", cluster.address]
        assert done <= set(staggered.json("crawl", *again)["resumed" if code else "fresh"])
    assert_whole(staggered, web, done)


@pytest.mark.parametrize("workers", [1, 2])
def test_max_time_commits_the_finished_brands_and_the_next_run_goes_on(board, web, workers):
    board.configure(*(web.brand(id) for id in "abc"), crawl={"timeout": 120})
    released, home = threading.Event(), web.pages["https://b.example/"]
    web.pages["https://b.example/"] = lambda _: (released.wait(120), home)[1]
    code, said = end(board.start("crawl", "--max-time", "8s", "--workers", workers))
    released.set()
    assert code == 0 and "the time ran out, and the next run goes on): b" in said
    assert list(board.brands()) == ["a", "c"]
    assert board.json("crawl", "--max-time", "1h")["fetched"] == ["b"]
    board.cli("reproduce", "--all")


def test_more_brands_than_open_files(board, web):
    web.pages["*"] = "User-agent: *\nDisallow: /l\n"
    board.configure(*(f"b{n}.example" for n in range(100)), crawl={"delay": 0.02})
    process = board.start(
        "crawl", "--workers", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (96, 96))
    )
    code, said = end(process)
    assert code == 0 and "Crawled 100 brands" in said and "unread" not in said


@pytest.mark.parametrize("workers", [1, 2])
def test_no_memory_for_another_thread(board, web, workers):
    def limit():
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 30, 1 << 30))  # which is each thread's size
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    board.configure(*(web.brand(f"b{n}") for n in range(30)), crawl={"delay": 0.1})
    code, said = end(board.start("crawl", "--workers", workers, preexec_fn=limit))
    assert code == 3 and "out of memory or threads" in said
