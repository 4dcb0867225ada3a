"""Benchmarks of one crawl: its reading, its time, its use of cores, and its memory."""

from pathlib import Path

from bench import baselines
from bench.measure import PROOFBOARD, Cost, median, megabytes_in, run, seconds_to_stop
from bench.pages import FULL_SAMPLE
from bench.report import brand_count, report, report_share, size
from bench.world import crawled, reports_id, sampled_pages, world
from support import debian_docs


def _shown(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.cpu:.1f} s of CPU, {cost.megabytes:.0f} MB"


def quick() -> None:
    seconds = median(PROOFBOARD, "--help", times=9).seconds
    report("--help", f"{seconds:.2f} s", "0.3 s", seconds < 0.3)
    with world() as site:
        seconds = run(PROOFBOARD, "demo", site.folder / "demo").seconds
        report("demo", f"{seconds:.1f} s", "30 s", seconds < 30)
        board = site.board("interrupted", 100)
        seconds = max(seconds_to_stop(PROOFBOARD, "crawl", "--board", board, after=after) for after in (1, 2.5, 4))
    report("Ctrl-C in a crawl of 100 brands, worst of three", f"{seconds:.2f} s", "2 s", seconds < 2)


def floor() -> None:
    _floor("100 KB pages", shared=False)


def registries() -> None:
    _floor("each with two packages and a repository", shared=True)


def _floor(what: str, *, shared: bool) -> None:
    brands = brand_count(100, 4)
    delay = size(20, 1) / 20
    for under, command in baselines.commands().items():
        with world(paths=FULL_SAMPLE) as site:
            cost = crawled(site.board("floor", brands, shared=shared, delay=delay, command=command), command=command)
            least = (site.busiest() - 1) * delay
            gap = site.shortest_gap()
        report(
            f"{brands} brands, {what}, {delay:g} s delay{under}",
            f"{_shown(cost)}: {cost.seconds / least:.2f} x the floor of {least:g} s. Shortest gap: {gap:.3f} s",
            "" if under else "1.15 x the floor",
            cost.seconds <= 1.15 * least,
        )


def sampled() -> None:
    """The best of three turns each."""
    brands = brand_count(100, 4)
    seconds: dict[str, list[float]] = {under: [] for under in baselines.commands()}
    for turn in range(size(3, 1)):
        for under, command in baselines.commands().items():
            with world(paths=FULL_SAMPLE) as site:
                board = site.board(f"sampled-{turn}", brands, delay=0, command=command)
                seconds[under].append(crawled(board, command=command).cpu / sampled_pages(board))
    what = f"CPU for each sampled page of 100 KB in a market of {brands}, all work included"
    best = {under: 1000 * min(turns) for under, turns in seconds.items()}
    report_share(what, best, "ms", most=1 / 3, target="a third")


def readers() -> None:
    """The best of nine turns each, on Debian's documentation pages of 70 to 130 KB."""
    every = sorted(path for root in debian_docs.ROOTS.values() for path in root.rglob("*.html"))
    pages = [path for path in every if 70_000 < path.stat().st_size < 130_000][: size(1000, 3)]
    script = Path(__file__).with_name("read_pages.py")
    seconds: dict[str, list[float]] = {under: [] for under in baselines.commands()}
    for _ in range(size(9, 1)):
        for under, command in baselines.commands().items():
            seconds[under].append(float(run(command.with_name("python"), "-P", script, *pages).out))
    what = f"CPU of all readers for each of {len(pages)} real pages of about 100 KB"
    best = {under: 1000 * min(turns) / len(pages) for under, turns in seconds.items()}
    report_share(what, best, "ms", most=0.4, target="40%")


def thousand() -> None:
    brands = brand_count(1000, 6)
    delay = size(1, 0)
    for under, command in baselines.commands().items():
        with world() as site:
            board = site.board("thousand", brands, delay=delay, command=command)
            cost = crawled(board, command=command)
            requests = f"{len(site.requests()):,} requests"
            report(f"{brands:,} brands, 100 KB pages, {delay} s delay{under}", f"{_shown(cost)}, {requests}")
            stored = f"{megabytes_in(board / '.git/objects'):.0f} MB in git, {megabytes_in(board / 'evidence'):.0f} MB"
            report("  its evidence", f"{stored} checked out")
            for name in ("reproduce", "build"):
                report(f"  {name}", _shown(run(command, name, "--board", board)))


def workers() -> None:
    brands = brand_count(400, 4)
    with world() as site:
        boards = [site.board(f"workers-{count}", brands, delay=0) for count in (1, 2)]
        one, two = (crawled(board, "--workers", count) for count, board in enumerate(boards, 1))
        same = len(set(map(reports_id, boards))) == 1
    report(
        f"{brands} brands with no delay, two workers against one",
        f"{one.seconds / two.seconds:.2f} x as fast, with {'the same' if same else 'OTHER'} reports. "
        f"Two: {_shown(two)}. One: {_shown(one)}",
        "1.6 x, with the same reports",
        same and one.seconds >= 1.6 * two.seconds,
    )


def heavy() -> None:
    for under, command in baselines.commands().items():
        for brands in (brand_count(150, 1), brand_count(600, 2)):
            with world(page_bytes=1_800_000, sitemap_urls=20_000) as site:
                cost = crawled(site.board("heavy", brands, delay=size(1, 0), command=command), command=command)
            report(
                f"{brands} brands with 1.8 MB pages and 20,000 URLs in the sitemap, 1 s delay{under}",
                _shown(cost),
                "" if under else "under 500 MB, all processes together",
                cost.megabytes < 500,
            )


def survey() -> None:
    """Many small brands, and then a crawl of the own brand alone."""
    few, many = brand_count(1000, 2), brand_count(10_000, 20)
    one_due = {}
    for under, command in baselines.commands().items():
        with world(page_bytes=5000) as site:
            small = crawled(site.board("few", few, delay=0, command=command), command=command)
            board = site.board("many", many, delay=0, command=command)
            large = crawled(board, command=command)
            report(
                f"{many:,} brands with 5 KB pages, no delay{under}",
                f"{_shown(large)}: {large.seconds / small.seconds:.1f} x that of {few:,} ({_shown(small)})",
                "" if under else "11 x",
                large.seconds <= 11 * small.seconds,
            )
            cost = one_due[under] = run(command, "crawl", "--board", board)
        times = cost.seconds / one_due[""].seconds
        figure = _shown(cost) + (f": {times:.1f} x ours" if under else "")
        report("  then a crawl with one brand due", figure, "20 x ours" if under else "", times >= 20)
