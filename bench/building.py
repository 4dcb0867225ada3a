"""Building the site of a market whose docs are large enough for a full sample."""

from bench import baselines
from bench.measure import run
from bench.pages import FULL_SAMPLE
from bench.report import brand_count, report_share, size
from bench.world import crawled, world


def build() -> None:
    """The best of three turns each. Each release crawls the board itself, so it has its own number of pages."""
    brands = brand_count(200, 3)
    seconds = {}
    for under, command in baselines.commands().items():
        with world(page_bytes=20_000, paths=FULL_SAMPLE) as site:
            board = site.board("build", brands, delay=0, command=command)
            crawled(board, command=command)
            seconds[under] = min(run(command, "build", "--board", board).cpu for _ in range(size(3, 1)))
    report_share(f"CPU to build the site of {brands} brands", seconds, "s", most=1.5, target="1.5 x")
