"""Checking one published scorecard of a large board, beside a clone and `reproduce`."""

import os
import random
from collections import Counter
from pathlib import Path
from unittest import mock

from bench import pages
from bench.measure import PROOFBOARD, megabytes_in, run
from bench.report import brand_count, report, size
from bench.world import World, world
from bench.year import dated_crawler
from support.hosting import REPOSITORY, SITE, Hosting

_CRAWLS = size(30, 3)
_PAGE_BYTES = 10_000


def address() -> None:
    """Each brand has ten small pages of its own. Larger docs would make the repository larger, and our share less."""
    brands = brand_count(1000, 3)
    with world(page_bytes=_PAGE_BYTES) as site:
        board = _aged_board(site, brands)
        hosting = Hosting(site.folder / "hosting")
        hosting.push(board)
        hosting.site = board / "site"
        run("git", "-C", hosting.bare, "gc", "--quiet")
        variables = {"SSL_CERT_FILE": hosting.authorities, "GIT_SSL_CAINFO": hosting.authorities}
        variables["XDG_CACHE_HOME"] = cache = site.folder / "cache"
        with mock.patch.dict(os.environ, {name: str(path) for name, path in variables.items()}):
            verify = (PROOFBOARD, "verify", f"{SITE}markets/bench/brands/b1/", *hosting.routes)
            first = run(*verify)
            fetched = hosting.sent
            again = run(*verify)
            repeated = _objects_held_twice(cache)
            cloning = run("git", "clone", "--quiet", f"{hosting.web.origin}/owner/board", site.folder / "clone")
        hosting.web.stop()
        reproduce = (PROOFBOARD, "reproduce", "--board", site.folder / "clone")
        whole, one = (cloning.seconds + run(*reproduce, *only).seconds for only in ((), ("--brand", "b1")))
        megabytes = megabytes_in(hosting.bare / "objects")
    share = fetched / 1e6 / megabytes
    what = f"One scorecard of {brands} brands after {_CRAWLS} daily crawls"
    report(what, f"{fetched / 1e6:.2f} MB, {share:.1%} of the repository's {megabytes:.0f} MB", "2%", share < 0.02)
    figure = f"{first.seconds:.1f} s, against {whole:.1f} s for a clone and reproduce, or {one:.1f} s with --brand"
    report("  its time", figure, "a tenth of a clone and reproduce", first.seconds < whole / 10)
    report("  the same again", f"{again.seconds:.1f} s, {repeated} objects fetched twice", "none", not repeated)


def _aged_board(site: World, brands: int) -> Path:
    """The own brand is fetched daily. The others, b1 among them, are fetched weekly."""
    board = site.board("address", brands, delay=0)
    config = board / "proofboard.yml"
    config.write_text(config.read_text().replace("https://boards.example/bench/", SITE) + f"repository: {REPOSITORY}\n")
    for brand in range(brands):
        rng = random.Random(brand)
        menu = pages.menu(rng, _PAGE_BYTES)
        folder = site.folder / "hosts" / f"docs.b{brand}.example"
        folder.mkdir()
        for name, text in pages.listings(served=pages.PATHS).items():
            (folder / name).write_text(text)
        for path in pages.PATHS:
            (folder / f"{path or 'index'}.html").write_text(pages.Page.of_size(path, _PAGE_BYTES, menu, rng).html())
    with dated_crawler(board) as crawl_on:
        for day in range(_CRAWLS):
            crawl_on(day)
    run(PROOFBOARD, "build", "--board", board)
    return board


def _objects_held_twice(cache: Path) -> int:
    """Each fetch makes a pack of its own."""
    listings = (run("sh", "-c", 'git show-index < "$0"', index).out for index in cache.rglob("*.idx"))
    held = Counter(line.split()[1] for listing in listings for line in listing.splitlines())
    return sum(times > 1 for times in held.values())
