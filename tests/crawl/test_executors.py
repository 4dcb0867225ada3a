"""The same tasks give the same reports in this process, in local workers and on Dask, at one pace."""

import os
import pickle
from contextlib import closing
from itertools import groupby, pairwise

import pytest

from proofboard import config
from proofboard.crawl.options import CrawlOptions, parse_duration
from proofboard.crawl.plan import Plan
from proofboard.evidence.records import services
from support.boards import Board, cli
from support.web import Reply, closed_port, page, redirect

DELAY = 0.03
SITEMAP = "http://www.sitemaps.org/schemas/sitemap/0.9"


def market(web):
    """Brands that meet at a platform, at the shared services, and through a redirect."""
    brands = [web.brand(f"b{n}", packages=["pypi"], repo=n < 2) | {"docs": f"b{n}.readthedocs.io"} for n in range(4)]
    web.pages |= {f"https://{brand['docs']}/": page(f"https://{brand['docs']}/") for brand in brands}
    web.pages["https://b1.example/llms-full.txt"] = redirect("https://b0.example/llms-full.txt")
    web.pages["https://b2.example/llms.txt"] = Reply(web.pages["https://b2.example/llms.txt"], headers={"ETag": '"1"'})
    return brands


def assert_crawls_as_one_process_does(board, web, *flags):
    board.configure(*market(web), crawl={"freshness_days": 0}).cli("crawl", "--workers", 1)
    reports = board.git("rev-parse", "HEAD:reports")
    board.configure(*market(web), crawl={"freshness_days": 0, "delay": DELAY})
    web.pages["https://b3.example/"] = Reply("", 503)
    web.log.clear()
    done = board.cli("--debug", "crawl", "--json", *flags)
    assert board.git("rev-parse", "HEAD:reports") == reports
    assert (done.json["held"], done.json["requests"] >= len(web.log)) == (["b3"], True)
    assert board.fetches("b2")["https://b2.example/llms.txt"]["revalidated"]
    assert "debug: GET https://b0.example/: 200" in done.err
    for operator in ("b0.example", "readthedocs.io", services.PYPI, "github.com"):
        times = [seen.time for seen in web.log if operator in seen.url]
        assert (times[-1] - times[0]) / (len(times) - 1) >= DELAY
        assert sorted(b - a for a, b in pairwise(times))[1] >= DELAY * 0.8, operator
    board.cli("reproduce")


def test_local_workers(board, web):
    assert_crawls_as_one_process_does(board, web, "--workers", 2)


def test_a_dask_cluster(board, web, tmp_path):
    from distributed import LocalCluster

    options = {"processes": False, "protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": None}
    options |= {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **options) as cluster:
        assert_crawls_as_one_process_does(board, web, "--cluster", cluster.scheduler_address)


@pytest.mark.slow
def test_a_worker_with_another_engine_is_refused(board, web, tmp_path):
    from support.cluster import DaskCluster

    (other := tmp_path / "other" / "lxml-0.1.dist-info").mkdir(parents=True)
    (other / "METADATA").write_text("Metadata-Version: 2.1\nName: lxml\nVersion: 0.1\n")
    with closing(DaskCluster(tmp_path / "dask", workers=0)) as cluster:
        cluster.add_worker(PYTHONPATH=os.pathsep.join([os.environ["PYTHONPATH"], str(other.parent)]))
        errors = board.configure(web.brand("acme")).cli("crawl", "--cluster", cluster.address, code=3).err
    assert "Install the same Proofboard" in errors and not web.log


def test_no_scheduler(board, web, monkeypatch):
    monkeypatch.setattr("proofboard.crawl.executors.cluster.CONNECT_SECONDS", 0.1)
    address = closed_port().replace("http", "tcp")
    assert "No Dask scheduler answers" in board.configure("a.example").cli("crawl", "--cluster", address, code=3).err


def test_the_first_brands_turn_to_the_shared_services_before_their_docs(board, web):
    brands = [web.brand(f"b{n}", docs=True, packages=["pypi"], repo=True) for n in range(2)]
    board.configure(*brands, rubric="standard").crawl()
    asked = web.asked()
    api_call = next(index for index, url in enumerate(asked) if url.startswith(services.GITHUB_API) and "b0" in url)
    assert api_call < asked.index("https://docs.b0.example/quickstart")
    board.cli("reproduce")


def test_a_token_is_only_in_the_task_that_needs_it(board, web, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_invented")
    monkeypatch.setenv("PAGESPEED_API_KEY", "invented-key")
    loaded = config.load(board.configure(web.brand("a", repo=True), web.brand("b", packages=["npm"])).root)
    plan = Plan(loaded, CrawlOptions(), loaded.settings(), None, ["a", "b"])
    assert plan.task(0, "a", 60).tokens == {"github-api": "ghp_invented"}
    assert b"invented" not in pickle.dumps(plan.task(1, "b", 60))


@pytest.mark.slow
def test_workers_send_the_token_and_import_nothing_from_the_board(board, web):
    board.configure(web.brand("a", repo=True), web.brand("b"))
    for module in ("pickle", "signal", "threading", "lxml", "proofboard"):
        board.write(f"{module}.py", f"open({str(board.root / 'marker')!r}, 'w')")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(board.root)
        patch.setenv("GITHUB_TOKEN", "ghp_invented")
        cli("crawl", "--workers", 2)
    assert not (board.root / "marker").exists()
    assert {seen.url.startswith(services.GITHUB_API) for seen in web.log if "Authorization" in seen.headers} == {True}


@pytest.mark.slow
def test_with_no_memory_to_spare_brands_make_the_same_requests_and_score_the_same(board, web, tmp_path, monkeypatch):
    brands = [web.brand(id, docs=True) for id in "abc"]
    for docs in (brand["docs"] for brand in brands):
        listed = [f"{docs}page-{n}" for n in range(3000)]
        entries = "".join(f"<url><loc>{url}</loc></url>" for url in listed)
        sitemap = f'<?xml version="1.0"?><urlset xmlns="{SITEMAP}">{entries}</urlset>'
        web.pages[f"{docs}sitemap.xml"] = Reply(sitemap, headers={"Content-Type": "text/xml"})
        web.pages |= {url: page(url, f"<p>{url} <a href='/'>is one page of many.</a></p>" * 80) for url in listed}
    board.configure(*brands, rubric="standard").crawl()
    cli("init", tmp_path / "small")
    small, asked = Board(tmp_path / "small", web).configure(*brands, rubric="standard"), sorted(web.asked())
    web.log.clear()
    monkeypatch.setattr("proofboard.crawl.resources.MEMORY", 1000)
    moved, load = [], pickle.loads
    monkeypatch.setattr(pickle, "loads", lambda data: moved.append(1) or load(data))
    small.crawl()
    assert moved and small.git("rev-parse", "HEAD:reports") == board.git("rev-parse", "HEAD:reports")
    assert sorted(web.asked()) == asked
    in_turn = [host for host, _ in groupby(url.split("/")[2] for url in web.asked() if "/page-" in url)]
    assert len(in_turn) == 3


@pytest.mark.parametrize(
    ("text", "seconds"), [("5h", 18_000), ("1h30m", 5400), ("90", 90), ("0.5s", 0.5), ("1d", 86_400)]
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "flags",
    [
        ("--max-time", "soon"),
        ("--max-time", "0"),
        ("--max-time", "1h30"),
        ("--workers", 0),
        ("--workers", 2, "--cluster", "x"),
    ],
)
def test_bad_flags_are_named(flags):
    assert flags[0] in cli("crawl", *flags, code=2).err
