"""The reading commands on a large board.

Two real brands are crawled, a sound one and one with a dead page. Their files are then listed under many ids in two
commits, between which one brand in fifty breaks. So this measures reading, and not crawling. Equal reports are parsed
once, so the commands that read every report are slower on a real board.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.report import brand_count
from proofboard.checks.scoring.assessment import leaderboard_file, report_path
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.snapshot import Snapshot
from support.boards import COMMAND, Board, cli
from support.web import Web

LOAD = "import pathlib, proofboard.config; proofboard.config.load(pathlib.Path())"
COMMANDS = (
    "show",
    "show b7",
    "history b0",
    "diff",
    "diff --json",
    "export --format csv --history",
)
READS_EVERY_REPORT = ("report HEAD~1 --json", "export --format csv --checks", "show --json")
MOST_FOR_THOSE = 10_000


def make_board(root: Path, size: int) -> None:
    web = Web()
    cli("init", root)
    brands = [web.brand(id, docs=True) for id in ("sound", "broken")]
    del web.pages["https://docs.broken.example/quickstart"]
    board = Board(root, web).configure(*brands, rubric="standard")
    real = Snapshot(Repository(root), board.crawl())
    web.stop()
    for sequence in (2, 3):
        kinds = {f"b{n}": "broken" if n % 50 == sequence - 2 else "sound" for n in range(size)}
        head = f"commit refs/heads/main\ncommitter Bench <bench@boards.example> {int(time.time())} +0000\ndata 0\n"
        stream = f"{head}from refs/heads/main^0\n".encode() + b"".join(_copies(real, kinds, sequence))
        subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream, check=True)
    entry = "  - {{id: b{0}, name: Brand {0}, domain: b{0}.example, docs: docs.b{0}.example}}\n"
    board.write("proofboard.yml", "markets:\n- id: tools\n  brands:\n" + "".join(map(entry.format, range(size))))


def _copies(real: Snapshot, kinds: dict[str, str], sequence: int) -> Iterator[bytes]:
    market = replace(real.record.markets[0], brands=tuple(kinds))
    table = real.table("tools", "standard")
    visits = {id: real.record.visits[kind] for id, kind in kinds.items()}
    record = replace(real.record, sequence=sequence, markets=(market,), visits=visits, fetched=tuple(kinds))
    rows = [replace(table[kind], id=id, name=f"Brand {id}") for id, kind in kinds.items()]
    leaderboard = leaderboard_file(market, {"standard": real.rubric("standard")}, {"standard": rows})
    for path, data in ((RECORD, record.dump()), leaderboard):
        yield f"M 100644 inline {path}\ndata {len(data)}\n".encode() + data
    folders = {kind: real.repository.folder_id(real.commit, f"evidence/{kind}") for kind in table}
    reports = {kind: real.repository.file_id(real.commit, report_path("tools", kind)) for kind in table}
    for id in sorted(kinds):
        yield f"M 040000 {folders[kinds[id]]} evidence/{id}\n".encode()
        yield f"M 100644 {reports[kinds[id]]} {report_path('tools', id)}\n".encode()


def measure(root: Path, command: list[str]) -> str:
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    failed = " FAILED" if status else ""
    return f"{usage.ru_utime + usage.ru_stime:7.1f} s of CPU {usage.ru_maxrss // 1024:6,} MB{failed}"


def reading() -> None:
    for size in (brand_count(10_000, 10), brand_count(100_000, 100)):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder) / "board"
            # In a process of its own, since a child starts with its parent's peak memory.
            subprocess.run([sys.executable, "-m", "bench.reading", root, str(size)], check=True)
            print(f"{size:,} brands")
            print(f"  {'load the config':32}{measure(root, [sys.executable, '-c', LOAD])}", flush=True)
            for command in COMMANDS + READS_EVERY_REPORT * (size <= MOST_FOR_THOSE):
                print(f"  {command:32}{measure(root, [*COMMAND, *command.split()])}", flush=True)


if __name__ == "__main__":
    make_board(Path(sys.argv[1]), int(sys.argv[2]))
