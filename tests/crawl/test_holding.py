"""A passing fault moves no score, and a site that stays broken does."""

import json
import os
import random
from datetime import date, timedelta

import pytest

from proofboard.evidence.records import services
from support.forging import RECORD, edit, forge
from support.web import Reply, as_json

HOME, DOCS = "https://acme.example", "https://docs.acme.example"
BRANDS, DAYS = map(int, os.environ.get("PROOFBOARD_SIMULATION", "4x5").split("x"))


def day(number):
    return str(date(2026, 3, 1) + timedelta(days=number))


def table(board):
    """The stored leaderboard, whose rows include a hash of each brand's verdicts."""
    return (board.root / "reports/tools.json").read_text()


@pytest.fixture
def crawled(board, web):
    board.configure(web.brand("acme", docs=True), web.brand("bolt")).crawl_on(day(0))
    return board


def test_an_answer_is_held_with_its_real_time_and_the_failed_attempt(crawled, web):
    before, scores, page = crawled.fetches("acme")[f"{DOCS}/"], table(crawled), web.pages[f"{DOCS}/"]
    web.pages[f"{DOCS}/"] = Reply("Down", 503)
    assert crawled.crawl_on(day(7)).held == ["acme"]
    fetches = crawled.fetches("acme")
    held = fetches[f"{DOCS}/"].pop("held")
    assert fetches[f"{DOCS}/"] == before and table(crawled) == scores
    assert (held["since"], held["grace_days"], held["attempt"]["status"]) == (f"{day(7)}T06:00:00Z", 7, 503)
    assert fetches[f"{HOME}/"]["time"].startswith(day(7))
    web.pages[f"{DOCS}/"] = page
    assert crawled.crawl_on(day(8)).fetched == ["acme"]
    assert "held" not in crawled.fetches("acme")[f"{DOCS}/"]
    assert crawled.crawl_on(day(9)).fetched == []
    crawled.cli("reproduce", "--all")


@pytest.mark.slow
@pytest.mark.parametrize(
    "fault", [Reply("", 500), Reply("", 429, {"Retry-After": "3600"}), lambda _: None], ids=["500", "429", "reset"]
)
def test_a_whole_site_that_fails_keeps_its_score_within_its_usual_budget(board, web, fault):
    brands = web.brand("acme", docs=True), web.brand("bolt")
    board.configure(*brands, rubric="standard").crawl_on(day(0))
    needed, scores = len(web.asked(HOME) + web.asked(DOCS)), table(board)
    board.configure(*brands, rubric="standard", crawl={"per_brand": needed + 1})
    web.pages = {url: page for url, page in web.pages.items() if "acme" not in url}
    web.pages |= {f"{HOME}/*": fault, f"{DOCS}/*": fault}
    board.crawl_on(day(7))
    assert table(board) == scores
    assert all("held" in fetch for fetch in board.fetches("acme").values() if not fetch["error"])


@pytest.mark.slow
def test_a_site_that_stays_broken_moves_after_the_grace_period_and_is_then_asked_less(board, web):
    board.configure(web.brand("acme", docs=True), web.brand("bolt"), crawl={"grace_days": 2, "freshness_days": 30})
    board.crawl_on(day(0))
    scores, web.pages[f"{DOCS}/"] = table(board), Reply("", 503)
    visits = {n: table(board) == scores for n in range(30, 42) if "acme" in board.crawl_on(day(n)).fetched}
    assert visits == {30: True, 31: True, 32: False, 33: False, 34: False, 36: False, 40: False}
    assert board.fetches("acme")[f"{DOCS}/"]["failing_since"].startswith(day(30))


@pytest.mark.parametrize("options", [{"force": True}, {"kind": "recheck"}])
def test_force_and_recheck_hold_nothing(crawled, web, options):
    web.pages[f"{DOCS}/"] = Reply("", 503)
    crawled.crawl_on(day(7), **options)
    assert crawled.fetches("acme")[f"{DOCS}/"]["status"] == 503
    assert crawled.crawl_on(day(8)).fetched == ["acme"]


@pytest.mark.parametrize("answer", [Reply("", 404), Reply("", 429, {"x-vercel-mitigated": "challenge"})])
def test_a_real_answer_is_not_a_passing_fault(crawled, web, answer):
    web.pages[f"{HOME}/llms.txt"] = answer
    assert crawled.crawl_on(day(7)).held == []
    assert crawled.fetches("acme")[f"{HOME}/llms.txt"]["status"] == answer.status
    assert crawled.crawl_on(day(8)).fetched == []


def test_a_brand_stays_due_while_one_of_its_checks_is_degraded(board, web):
    board.configure(web.brand("a", repo=True), web.brand("b", repo=True), web.brand("c", repo=True), web.brand("d"))
    for id in "ab":
        web.pages[f"{services.GITHUB_API}/repos/{id}/{id}"] = as_json({}, 401)
    assert not board.crawl_on(day(0)).lacked_token
    assert board.crawl_on(day(1)).fetched == ["a", "b", "c"]


def test_evidence_from_a_clock_that_ran_ahead_is_due_with_a_warning(board, web):
    board.configure(web.brand("acme"), web.brand("bolt")).crawl_on(date.today() + timedelta(days=365))
    done = board.cli("crawl", "--json")
    assert done.json["fetched"] == ["acme", "bolt"] and "in the future" in done.err
    assert board.cli("crawl").err == ""
    board.cli("reproduce", "--all")


def test_the_summary_says_how_many_brands_were_unread(board, web):
    brands = [web.brand(id) for id in "abc"]
    web.pages |= {f"https://{id}.example/robots.txt": Reply("", 503) for id in "ab"}
    assert "2 of 3 brands were unread" in board.configure(*brands).cli("crawl").out


@pytest.mark.slow
def test_no_score_moves_while_a_random_few_urls_answer_503_each_day(board, web):
    """A small run fetches every brand daily and makes more URLs fail, so that it meets as many kinds."""
    share, freshness = (0.02, 7) if BRANDS * DAYS > 1000 else (0.15, 0)
    ids, visits = [f"b{n}" for n in range(BRANDS)], 0
    brands = [
        web.brand(id, docs=n % 4 > 0, packages=["pypi", "npm"][: n % 3], repo=n % 2 > 0) for n, id in enumerate(ids)
    ]
    board.configure(*brands, rubric="standard", crawl={"freshness_days": freshness}).crawl_on(day(0))
    scores, pages, urls, rng, held = table(board), dict(web.pages), sorted(set(web.asked())), random.Random(1), 0
    for number in range(1, DAYS + 1):
        web.log.clear()
        web.pages = pages | {url: Reply("Down", 503) for url in urls if rng.random() < share}
        summary = board.crawl_on(day(number))
        held += sum("held" in fetch for id in summary.held for fetch in board.fetches(id).values())
        visits += len(summary.fetched)
        assert json.loads(table(board)) == json.loads(scores), day(number)
    print(f"{BRANDS} brands, {DAYS} days, {len(urls)} URLs, {visits} visits, {held} held answers, and no score moved")
    assert held >= share * len(urls) / BRANDS * visits / 2 > 0
    board.cli("reproduce")


def test_a_hold_keeps_the_grace_period_that_it_began_with(crawled, web):
    brands = web.brand("acme", docs=True), web.brand("bolt")
    web.pages[f"{DOCS}/"] = Reply("Down", 503)
    crawled.crawl_on(day(7))
    crawled.configure(*brands, crawl={"grace_days": 30}).crawl_on(day(8))
    assert crawled.fetches("acme")[f"{DOCS}/"]["held"]["grace_days"] == 7
    crawled.cli("reproduce", "--all")


@pytest.mark.parametrize("visits", [1, 2])
def test_a_raised_grace_period_is_caught(crawled, web, visits):
    def stretch(manifest):
        next(fetch for fetch in manifest["fetches"] if "held" in fetch)["held"]["grace_days"] = 300

    web.pages[f"{DOCS}/"] = Reply("Down", 503)
    for visit in range(visits):
        crawled.crawl_on(day(7 + visit))
    if visits == 2:  # the record too
        edit(crawled, RECORD, lambda record: record.update(grace_days=300))
    forge(crawled, "evidence/acme/manifest.json", stretch, amend=True)
    assert "a grace period of 300 days" in crawled.cli("reproduce", code=1).out
