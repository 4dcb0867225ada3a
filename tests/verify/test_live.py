"""`verify --live`."""

import json

import pytest

from support.forging import RECORD, forge
from support.web import Reply, closed_port, page

HOME = "https://acme.example"


def live(board, *flags, code=0):
    result = board.json("verify", "--live", "--delay", 0, *flags, code=code)
    return {fetch["url"]: (fetch["result"], fetch["checks"]) for fetch in result["fetches"]}


def test_live_tells_drift_from_changed_findings_and_commits_nothing(crawled, web):
    head, route = crawled.git("rev-parse", "HEAD"), ("--route", f"*={web.origin}")
    assert {result for result, _ in live(crawled, *route).values()} == {"same"}
    web.pages[f"{HOME}/"] += "<!-- nonce -->"
    web.pages[f"{HOME}/llms-full.txt"] = Reply("", 503)
    found = live(crawled, *route)
    assert (found[f"{HOME}/"][0], found[f"{HOME}/llms-full.txt"][0]) == ("bytes_changed", "unreachable")
    web.pages[f"{HOME}/robots.txt"] = "User-agent: GPTBot\nDisallow: /\n"
    web.pages[f"{HOME}/llms.txt"] = "# Acme\n## Pages\n- [New](/gone)\n"
    found = live(crawled, *route, code=1)
    assert found[f"{HOME}/robots.txt"] == ("findings_changed", ["robots-allows-agents"])
    assert found[f"{HOME}/llms.txt"] == ("findings_changed", ["llms-txt-links-resolve"])
    assert found[f"{HOME}/"] == ("bytes_changed", [])
    assert crawled.git("rev-parse", "HEAD") == head
    assert len(live(crawled, *route, "--sample", 3, code=None)) == 3


@pytest.mark.slow
def test_live_sees_a_header_change_under_the_same_bytes(board, web):
    board.configure(web.brand("acme"), rubric="checklist").crawl()
    web.pages[f"{HOME}/"] = Reply(web.pages[f"{HOME}/"], headers={"X-Robots-Tag": "noindex"})
    assert live(board, "--route", f"*={web.origin}", code=1)[f"{HOME}/"] == ("findings_changed", ["page-indexable"])


def test_live_sees_a_share_change_under_the_same_status(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/robots.txt"] = "User-agent: PerplexityBot\nDisallow: /\n"
    board.configure(brand, rubric="access-readability").crawl()
    web.pages[f"{HOME}/robots.txt"] += "User-agent: OAI-SearchBot\nDisallow: /\n"
    assert live(board, "--route", f"*={web.origin}", code=1)[f"{HOME}/robots.txt"][0] == "findings_changed"


def test_live_ignores_a_strangers_network_settings(board, web):
    web.pages["*"] = page("/")
    board.configure({"id": "inside", "domain": web.origin}, network={"allow_private": True}).crawl()
    board.configure(
        {"id": "inside", "domain": web.origin}, network={"allow_private": True, "routes": {"*": web.origin}}
    )
    web.log.clear()
    assert {result for result, _ in live(board).values()} == {"unreachable"}
    assert not web.log


def test_live_with_every_site_down_blames_nobody_and_says_so(crawled):
    done = crawled.cli("verify", "--live", "--delay", 0, "--route", f"*={closed_port()}", "--json")
    assert {fetch["result"] for fetch in json.loads(done.out)["fetches"]} == {"unreachable"}
    assert "nothing was confirmed" in done.err


def test_one_brand_is_fetched_alone(crawled, web):
    web.log.clear()
    assert live(crawled, "--route", f"*={web.origin}", "--brand", "bolt")
    assert web.asked() == web.asked("https://bolt.example/")


def test_a_check_that_the_commit_left_out_is_reported_once_it_can_be_measured(board, web):
    brands = web.brand("acme"), web.brand("bolt")
    del web.pages[f"{HOME}/llms-full.txt"]
    board.configure(*brands).crawl()
    forge(board, RECORD, lambda data: data["visits"]["acme"].update(degraded=["llms-full-present"]), amend=False)
    flags = ("verify", "--live", "--delay", 0, "--route", f"*={web.origin}", "--brand")
    assert board.json(*flags, "acme", code=1)["newly_measurable"] == [
        {"brand": "acme", "check": "llms-full-present", "reason": "check_degraded", "status": "fail"}
    ]
    assert "llms-full-present was not measured in the commit" in board.cli(*flags, "acme", code=1).out
    board.cli(*flags, "bolt")


@pytest.mark.parametrize("per_brand", [3, 6, 12])
def test_a_brand_that_spent_its_budget_is_confirmed(board, web, per_brand):
    board.configure(web.brand("acme", docs=True), rubric="standard", crawl={"per_brand": per_brand}).crawl()
    assert "budget_exhausted" in json.dumps(board.fetches("acme"))
    assert {result for result, _ in live(board, "--route", f"*={web.origin}").values()} == {"same"}


def test_a_budget_that_the_visit_cannot_have_spent_is_no_excuse(crawled, web):
    def starve(manifest):
        fetch = next(one for one in manifest["fetches"] if one["url"] == f"{HOME}/llms-full.txt")
        (crawled.root / "evidence/acme" / fetch["body"]["path"]).unlink()
        error = {"cause": "budget_exhausted", "detail": "the budget of 60 requests was spent"}
        fetch.update(status=None, body=None, headers=[], error=error)

    forge(crawled, "evidence/acme/manifest.json", starve, amend=True)
    found = crawled.json("verify", "--live", "--delay", 0, "--route", f"*={web.origin}", code=1)
    assert [one["check"] for one in found["newly_measurable"]] == ["llms-full-present"]
