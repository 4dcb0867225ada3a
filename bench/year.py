"""Boards that are aged by a year of daily crawls, through the real pipeline on simulated dates."""

import random
import statistics
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bench import baselines, pages
from bench.measure import PROOFBOARD, environment, median, megabytes_in, run
from bench.report import brand_count, report, report_share, size
from bench.world import World, crawled, sampled_pages, world

DAYS = size(365, 10)
_START = datetime.now(UTC) - timedelta(days=DAYS)


@contextmanager
def dated_crawler(board: Path, command: Path = PROOFBOARD) -> Iterator[Callable[[int], None]]:
    """A function that crawls on the day of that number: the own brand daily, and the others weekly."""
    arguments = [command.with_name("python"), "-P", Path(__file__).with_name("dated_crawl.py"), board]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(arguments, text=True, env=environment(), **pipes) as process:

        def crawl_on(day: int) -> None:
            print((_START + timedelta(days=day)).isoformat(), file=process.stdin, flush=True)
            if not process.stdout.readline():
                raise SystemExit(f"The crawl of {board} failed on day {day}.")

        yield crawl_on


class _ChangingSite:
    """A brand's own pages of 300 KB. Each week the hashes in its assets' names change, and 2% of its prose."""

    def __init__(self, site: World, brand: str) -> None:
        self._rng = rng = random.Random(brand)
        menu = pages.menu(rng, 300_000)
        self._hosts = {
            site.folder / "hosts" / host: [pages.Page.of_size(path, 300_000, menu, rng) for path in paths]
            for host, paths in ((f"{brand}.example", pages.PATHS), (f"docs.{brand}.example", pages.FULL_SAMPLE))
        }

    def publish(self) -> None:
        rng = self._rng
        assets = "".join(f'<link rel="preload" href="/assets/{n}.{rng.randbytes(10).hex()}.js">\n' for n in range(40))
        for folder, served in self._hosts.items():
            folder.mkdir(exist_ok=True)
            for name, text in pages.listings(served=tuple(page.path for page in served)).items():
                (folder / name).write_text(text)
            for page in served:
                page.sections = [
                    pages.section(rng, n) if rng.random() < 0.02 else old for n, old in enumerate(page.sections)
                ]
                (folder / f"{page.path or 'index'}.html").write_text(page.html(assets, nonce=""))


def churn() -> None:
    """Each week one brand also gains or loses its llms.txt, so that scores move."""
    growth = {under: _churn(under, command) for under, command in baselines.commands().items()}
    report_share("The repository's growth for each sampled page", growth, "KB", most=0.5, target="half")


def _churn(under: str, command: Path) -> float:
    """Gives the kilobytes that the repository grew by after the first crawl, for each sampled page."""
    brands = brand_count(12, 2)
    rng = random.Random(0)
    with world() as site:
        board = site.board("churn", brands, delay=0, command=command)
        sites = [_ChangingSite(site, f"b{n}") for n in range(brands)]
        peak = first = 0.0
        with dated_crawler(board, command) as crawl_on:
            for day in range(DAYS):
                if day % 7 == 0:
                    site.flip_llms_txt(f"b{rng.randrange(brands)}")
                    for changing in sites:
                        changing.publish()
                crawl_on(day)
                first = first or megabytes_in(board / ".git/objects")
                peak = max(peak, megabytes_in(board / ".git/objects"))
        run(command, "build", "--board", board)
        kept = megabytes_in(board / ".git/objects")
        run("git", "-C", board, "gc", "--quiet", "--aggressive")
        packed = megabytes_in(board / ".git/objects")
        built = megabytes_in(board / "site")
        growth = 1000 * (kept - first) / sampled_pages(board)
    report(
        f"The repository of {brands} brands after {DAYS} days of churn{under}",
        f"{kept / brands:.2f} MB for each brand, and {peak / brands:.2f} at most on any day: {kept / packed:.2f} x its "
        "size after git gc --aggressive",
        "" if under else "1.5 x",
        kept <= 1.5 * packed,
    )
    report("  its site", f"{built:.1f} MB")
    return growth


def history() -> None:
    """Each day one brand gains or loses its llms.txt."""
    brands = brand_count(100, 2)
    rng = random.Random(0)
    tenth = {}
    commands = {"show": ["show"], "diff": ["diff"], "history": ["history", "b0"], "build": ["build"]}
    with world(page_bytes=10_000) as site:
        board = site.board("year", brands, delay=0)
        with dated_crawler(board) as crawl_on:
            for day in range(DAYS):
                site.flip_llms_txt(f"b{rng.randrange(brands)}")
                crawl_on(day)
                if day == DAYS // 10:
                    tenth = {
                        name: run(PROOFBOARD, *words, "--board", board).seconds for name, words in commands.items()
                    }
        for name, words in commands.items():
            seconds = median(PROOFBOARD, *words, "--board", board, times=3).seconds
            limit = 60 if name == "build" else 2
            figure = f"{seconds:.2f} s, {seconds / tenth[name]:.1f} x that after {DAYS // 10}"
            report(
                f"{brands} brands with 10 KB pages, after {DAYS} daily crawls: {name}",
                figure,
                f"{limit} s",
                seconds < limit,
            )
        report("  reproduce --all", f"{run(PROOFBOARD, 'reproduce', '--all', '--board', board).seconds:.1f} s")
        # In turns, so that a slow period of the machine hits both alike.
        pairs = [(crawled(site.board(f"new-{n}", brands, delay=0)).seconds, crawled(board).seconds) for n in range(3)]
    first, last = map(statistics.median, zip(*pairs, strict=True))
    report(
        "  a full crawl then, against the first", f"{last:.1f} s, {last / first:.2f} x", "1.2 x", last <= 1.2 * first
    )
