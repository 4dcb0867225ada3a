"""A dead domain, an outage of ours or a stepped clock stops no run, and makes no commit that looks forged."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from proofboard import config
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.evidence.store.repository import Repository
from support.web import closed_port

REPLY = {"date": "2026-01-05", "by": "brand", "text": "We have read this."}


@pytest.fixture
def with_dead_domain(board, web):
    """Gives a function that configures the board with more keys for acme. Only `dead` is due."""
    acme, down = web.brand("acme"), closed_port()

    def configure(routes=None, **more):
        board.configure(
            acme | more,
            {"id": "dead", "domain": "dead.example"},
            routes={"https://dead.example": down} | (routes or {}),
        )

    configure()
    board.crawl()
    return configure


def test_a_day_on_which_only_a_dead_domain_is_due_is_a_good_run(board, web, with_dead_domain):
    with_dead_domain(notes=[REPLY])
    web.log.clear()
    assert board.json("run")["fetched"] == ["dead"]
    assert web.asked() == ["https://acme.example/robots.txt"]
    assert REPLY["text"] in (board.root / "site/markets/tools/brands/acme/index.html").read_text()
    board.cli("reproduce", "--all")


def test_an_outage_of_ours_stores_no_fetch_and_still_publishes_a_reply(board, with_dead_domain):
    before = board.git("rev-parse", "HEAD:evidence/dead")
    with_dead_domain({"*": closed_port()}, notes=[REPLY])
    assert "No server gave an HTTP answer" in board.cli("run", code=3).err
    assert board.git("rev-parse", "HEAD:evidence/dead") == before
    assert REPLY["text"] in (board.root / "site/markets/tools/brands/acme/index.html").read_text()
    board.cli("reproduce", "--all")


@pytest.mark.parametrize("step", [timedelta(hours=-1), timedelta(days=-400), timedelta(days=30)])
def test_a_step_of_the_machines_clock_during_a_crawl_does_not_reach_the_commit(board, web, monkeypatch, step):
    board.configure(web.brand("acme"), web.brand("bolt"), crawl={"per_crawl": 70}).crawl()
    answer = web.pages["https://acme.example/about"]

    def stepping(_):
        monkeypatch.setattr("proofboard.crawler.clock.now", lambda: datetime.now(UTC) + step)
        return answer

    web.pages["https://acme.example/about"] = stepping
    assert board.json("crawl", "--force")["fetched"] == ["acme", "bolt"]
    assert not any(commit["warnings"] for commit in board.json("reproduce", "--all")["commits"])


def test_a_visit_that_a_slow_clock_dated_before_the_last_crawl_waits_for_the_next(board, web):
    board.configure(web.brand("acme"), web.brand("bolt"), crawl={"per_crawl": 70}).crawl_on("2026-03-02")
    last, loaded = datetime(2026, 3, 2, 6, tzinfo=UTC), config.load(board.root)
    web.log.clear()

    def clock():
        return last + timedelta(hours=1 if web.asked("https://acme.example/about") else -1)

    summary = crawl(Repository(board.root), loaded, CrawlOptions(force=True), replace(loaded.settings(), clock=clock))
    assert (summary.fetched, summary.misdated) == (["bolt"], ["acme"])
    board.cli("reproduce", "--all")
