"""Prints each figure beside its target. Give names to run only some: quick, peers, floor, thousand, year."""

import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.measure import GEO_CHECK, PROOFBOARD, VERCEL, Cost, median, run, seconds_to_stop
from bench.world import World, world
from bench.year import DAYS, daily_crawls
from support import guard

_IN_ONE_PROCESS = "import sys; from geo_check.cli import main\nfor _ in range(20): main([sys.argv[1]])"
missed = []


def report(what: str, figure: str, target: str = "", met: bool = True) -> None:
    print(f"{what:<58} {figure:<44} {target}{'' if met else '  MISSED'}", flush=True)
    if not met:
        missed.append(what)


def crawled(board: Path) -> Cost:
    """A crawl counts only if it ranked every brand."""
    cost = run(PROOFBOARD, "crawl", "--force", "--board", board)
    (table,) = json.loads((board / "reports/bench.json").read_text())["rubrics"].values()
    if not all(row["rank"] and row["coverage"] == 100 for row in table["brands"]):
        raise SystemExit(f"Some brands of {board} were not fully measured.")
    return cost


def floor(site: World) -> None:
    for shared, what in (
        (False, "100 brands, standard, 1 s delay"),
        (True, "The same, with two packages and a repository"),
    ):
        cost = crawled(site.board(f"floor-{shared}", 100, shared=shared))
        least = site.busiest() - 1
        figure = f"{cost.seconds:.1f} s, {cost.seconds / least:.2f} x {least} s, {cost.megabytes:.0f} MB"
        report(what, figure, "1.3 x the floor, 500 MB", cost.seconds <= 1.3 * least and cost.megabytes < 500)


def thousand(site: World) -> None:
    costs = {}
    for size in (100, 1000):
        board = site.board(f"size-{size}", size)
        costs[size] = [
            crawled(board),
            *(run(PROOFBOARD, command, "--board", board) for command in ("reproduce", "build")),
        ]
    for index, (what, limit) in enumerate((("crawl", 300), ("reproduce", 60), ("build", 30))):
        small, big = costs[100][index], costs[1000][index]
        figure = f"{big.seconds:.1f} s, {big.megabytes:.0f} MB, {big.seconds / small.seconds:.1f} x that of 100"
        report(
            f"1,000 brands, sites and docs: {what}",
            figure,
            f"{limit} s, 1 GB",
            big.seconds < limit and big.megabytes < 1024,
        )


def peers(site: World) -> None:
    ours = crawled(site.board("cpu", 100, rubric="access-readability", delay=0)).cpu / 100
    geo, vercel = median(GEO_CHECK, site.origin), median(VERCEL, "audit", site.origin, "--json")
    warm = (run(GEO_CHECK.with_name("python"), "-c", _IN_ONE_PROCESS, site.origin).cpu - geo.cpu) / 19
    report(
        "CPU per site, access-readability, five pages",
        f"{ours * 1000:.0f} ms",
        "a fifth of geo-check's",
        ours <= warm / 5,
    )
    report("  geo-check, without and with its start-up", f"{warm * 1000:.0f} ms, {geo.cpu * 1000:.0f} ms")
    report("  @vercel/agent-readability, with its start-up", f"{vercel.cpu * 1000:.0f} ms")
    for rubric in ("standard", "access-readability"):
        audit = median(PROOFBOARD, "audit", site.origin, "--delay", 0, "--rubric", rubric)
        report(
            f"audit of one site, {rubric}",
            f"{audit.seconds:.2f} s",
            "faster than both",
            audit.seconds < min(geo.seconds, vercel.seconds),
        )
    report("  geo-check, @vercel/agent-readability", f"{geo.seconds:.2f} s, {vercel.seconds:.2f} s")


def year(site: World) -> None:
    board, tenth = site.board("year", 100, delay=0), {}
    commands = {"show": ["show"], "diff": ["diff"], "history": ["history", "b0"], "build": ["build"]}
    for day in daily_crawls(site, board):
        if day == DAYS // 10:
            tenth = {name: run(PROOFBOARD, *command, "--board", board).seconds for name, command in commands.items()}
    for name, command in commands.items():
        seconds, limit = median(PROOFBOARD, *command, "--board", board, times=3).seconds, 60 if name == "build" else 2
        figure = f"{seconds:.2f} s, {seconds / tenth[name]:.1f} x that after {DAYS // 10}"
        report(f"100 brands after {DAYS} daily crawls: {name}", figure, f"{limit} s", seconds < limit)
    sizes = [_megabytes(board)]
    # In turns, so that a slow spell of the machine hits both alike.
    pairs = [(crawled(site.board(f"first-{n}", 100, delay=0)).seconds, crawled(board).seconds) for n in range(3)]
    first, last = map(statistics.median, zip(*pairs, strict=True))
    report(
        "  a full crawl then, against the first", f"{last:.1f} s, {last / first:.2f} x", "1.2 x", last <= 1.2 * first
    )
    run("git", "-C", board, "gc", "--quiet")
    report(
        "  repository per brand and year, before and after git gc",
        f"{sizes[0] / 100:.2f} MB, {_megabytes(board) / 100:.2f} MB",
    )


def quick(site: World) -> None:
    seconds = median(PROOFBOARD, "--help", times=9).seconds
    report("--help", f"{seconds:.2f} s", "0.3 s", seconds < 0.3)
    seconds = run(PROOFBOARD, "demo", site.folder / "demo").seconds
    report("demo", f"{seconds:.1f} s", "30 s", seconds < 30)
    board = site.board("interrupted", 100)
    seconds = max(seconds_to_stop(PROOFBOARD, "crawl", "--board", board, after=after) for after in (1, 2.5, 4))
    report("Ctrl-C in a crawl of 100 brands, worst of three", f"{seconds:.2f} s", "2 s", seconds < 2)


def _megabytes(board: Path) -> float:
    return sum(path.stat().st_size for path in (board / ".git/objects").rglob("*") if path.is_file()) / 2**20


BENCHMARKS: dict[str, Callable[[World], None]] = {
    "quick": quick,
    "peers": peers,
    "floor": floor,
    "thousand": thousand,
    "year": year,
}

guard.install()
print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, load {os.getloadavg()[0]:.1f}")
for chosen in sys.argv[1:] or BENCHMARKS:
    with tempfile.TemporaryDirectory(prefix="proofboard-bench-") as scratch, world(Path(scratch)) as served:
        BENCHMARKS[chosen](served)
sys.exit(1 if missed else 0)
