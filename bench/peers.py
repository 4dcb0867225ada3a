"""Benchmarks against geo-check and afdocs."""

import json
import random
import tempfile
from pathlib import Path

from bench import baselines, pages
from bench.measure import PROOFBOARD, median, run
from bench.report import brand_count, report, size
from bench.world import World, crawled, world
from support import debian_docs

_AFDOCS = ("check", "--format", "json", "--quiet", "--request-delay", 0)
_REPEATED = (
    "import sys; from geo_check.cli import main\nfor _ in range(int(sys.argv[2])): main([sys.argv[1], '--pages', '10'])"
)


def cpu() -> None:
    """Start-up is left out for the peers, and is part of ours."""
    brands = brand_count(100, 5)
    repeats = size(10, 2)
    geo_check = baselines.geo_check()
    with world() as site:
        board = site.board("cpu", brands, delay=0)
        cost = crawled(board)
        ours = cost.cpu / _pages_read(site, per_host=True)
        once, often = (run(geo_check.with_name("python"), "-c", _REPEATED, site.origin, n) for n in (1, 1 + repeats))
        (site.folder / "access.log").write_text("")
        run(geo_check, site.origin, "--pages", 10)
        geo = (often.cpu - once.cpu) / repeats / _pages_read(site)
        (site.folder / "access.log").write_text("")
        urls = ",".join(f"{site.origin}/{path}" for path in pages.PATHS)
        checked = run(*baselines.afdocs(), *_AFDOCS, site.origin, "--urls", urls, check=False)
        json.loads(checked.out)
        afdocs = (checked.cpu - median(*baselines.afdocs(), "--version").cpu) / _pages_read(site)
    report(
        f"CPU for each 100 KB page read, in a market of {brands}",
        f"{ours * 1000:.1f} ms. geo-check: {geo * 1000:.0f} ms. afdocs: {afdocs * 1000:.0f} ms",
        "a fifth of geo-check's and a tenth of afdocs'",
        ours <= geo / 5 and ours <= afdocs / 10,
    )


def _pages_read(site: World, *, per_host: bool = False) -> int:
    """Distinct pages, however often and in whichever forms each was asked for."""
    known = {f"/{path}" for path in pages.PATHS}
    return len(
        {(per_host and host, path) for _, host, path, status in site.requests() if path in known and status == "200"}
    )


def audit() -> None:
    """The others read ten pages: geo-check by a sitemap, afdocs by its flag. Ours follows links to a full sample."""
    times = size(5, 1)
    root = debian_docs.ROOTS["flask"]
    names = sorted(path.name for path in root.glob("*.html") if path.stem not in ("index", "genindex", "search"))
    paths = ["", *random.Random(0).sample([name for name in names if "modindex" not in name], 9)]
    with tempfile.TemporaryDirectory(prefix="proofboard-bench-") as scratch:
        folder = Path(scratch)
        server = debian_docs.site("flask") + f"location = /sitemap.xml {{ root {folder}; }}"
        with debian_docs.nginx(folder, {"docs": server}) as origins:
            urls = [f"{origins['docs']}/{path}" for path in paths]
            entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
            (folder / "sitemap.xml").write_text(
                f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
            )
            ours = median(PROOFBOARD, "audit", urls[0], "--docs", urls[0], "--delay", 0, "--json", times=times)
            geo = median(baselines.geo_check(), urls[0], "--pages", 10, times=times)
            afdocs = median(*baselines.afdocs(), *_AFDOCS, urls[0], "--urls", ",".join(urls), times=times, check=False)
    json.loads(afdocs.out)
    report(
        f"audit of {len(json.loads(ours.out)['pages'])} pages of Flask's docs, no delay, start-up included",
        f"{ours.seconds:.2f} s. geo-check: {geo.seconds:.2f} s. afdocs: {afdocs.seconds:.2f} s",
        "no slower than geo-check, and a quarter of afdocs' time",
        ours.seconds <= geo.seconds and ours.seconds <= afdocs.seconds / 4,
    )
