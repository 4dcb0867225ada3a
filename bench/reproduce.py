"""What `reproduce --all` costs on a year of daily crawls, beside scoring each visit once.

Both are CPU times. The command's includes its start-up, its workers and git. The baseline's is this process alone.
The sites are small and quick to score, which is the hard case: all else that the command does weighs the most.
"""

import tempfile
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bench.measure import PROOFBOARD, run
from bench.report import brand_count, report, size
from proofboard import config as configs
from proofboard.checks.scoring.assessment import assess_stored
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.evidence.store.repository import Repository
from proofboard.publish.init import init_board
from proofboard.reports.commits.timeline import Timeline
from support.web import Web


def crawl_daily(board: Path, web: Web, brands: int, days: int) -> None:
    """The own brand is fetched every day, and the others every week."""
    listed = [web.brand(f"b{n}", docs=True) for n in range(brands)]
    data = {
        "markets": [{"id": "bench", "own": "b0", "brands": listed}],
        "crawl": {"delay": 0},
        "network": {"routes": {"*": web.origin}},
    }
    init_board(board, data, workflow=False)
    config = configs.load(board)
    start = datetime.now(UTC) - timedelta(days=days)
    for day in range(days):
        date = start + timedelta(days=day)
        with closing(Repository(board)) as repository:
            crawl(repository, config, CrawlOptions(workers=1), replace(config.settings(), clock=date.astimezone))
        web.log.clear()


def score_each_visit(board: Path) -> tuple[int, float]:
    """How many visits the board holds, and the CPU time that it takes to score each once."""
    visits = 0
    began = time.process_time()
    for point in Timeline(Repository(board)).points:
        rubrics = {id: point.rubric(id) for id in point.method.rubrics}
        for brand in point.record.fetched:
            assess_stored(point.read, point.record, rubrics, brand)
            visits += 1
    return visits, time.process_time() - began


def reproduce() -> None:
    brands = brand_count(100, 3)
    days = size(365, 9)
    with tempfile.TemporaryDirectory() as name:
        board = Path(name)
        web = Web()
        try:
            crawl_daily(board, web, brands, days)
        finally:
            web.stop()
        visits, baseline = score_each_visit(board)
        cost = run(PROOFBOARD, "reproduce", "--all", "--board", board)
    report(
        f"reproduce --all after {days} daily crawls of {brands} brands, with {visits:,} visits",
        f"{cost.cpu:.1f} s of CPU, {cost.megabytes:.0f} MB: {cost.cpu / baseline:.2f} x the {baseline:.1f} s "
        "of scoring each visit once",
        "2 x",
        cost.cpu <= 2 * baseline,
    )
