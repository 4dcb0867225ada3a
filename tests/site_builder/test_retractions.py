"""What a publisher takes back leaves the site."""

import re

import pytest

from proofboard.evidence.records import services
from proofboard.evidence.records.manifest import Manifest
from support.web import Reply, as_json, page, redirect

pytestmark = pytest.mark.slow


def holding(site, text):
    return [path for path, data in site.contents().items() if text.encode() in path.encode() + data.lower()]


def note(text):
    return {"notes": [{"date": "2026-03-02", "by": "publisher", "text": text}]}


@pytest.mark.parametrize("later", [note("It was a planned move."), {}, None], ids=["corrected", "deleted", "unlisted"])
def test_a_note_that_was_taken_back_leaves_the_site(board, web, build, later):
    acme, bolt = web.brand("acme"), web.brand("bolt")
    editions = [{"id": "march", "from": "2026-03-01", "to": "2026-03-02"}]
    board.configure(acme, bolt).crawl_on("2026-03-01")
    board.configure(acme | note("It is a libellous note."), bolt).crawl_on("2026-03-02")
    assert holding(build(board), "libellous")
    board.configure(*([] if later is None else [acme | later]), bolt, editions=editions)
    assert holding(build(board), "libellous") == []
    board.crawl_on("2026-03-03")
    site = build(board)
    assert holding(site, "libellous") == []
    assert "This note was later changed or removed" in site.read("feed.xml")
    assert ("had a note changed or removed" in site.read("feed.xml")) == (later is not None)
    assert bool(holding(site, "planned move")) == bool(later)


@pytest.mark.parametrize("rubric", ["standard", "aeo"])
def test_a_domain_that_forwards_to_a_withdrawn_brand_stays_unranked_and_names_nobody(board, web, build, rubric):
    zorvex = web.brand("zorvex", docs=True) | {"name": "Zorvex Labs"}
    brands = [web.brand("acme", docs=True), {"id": "old", "domain": "old.example"}, zorvex]
    web.pages["https://zorvex.example/"] = web.pages["https://zorvex.example/"].replace("Acme", "Zorvex Labs")
    web.pages["https://old.example/*"] = lambda asked: redirect(asked.url.replace("//old.", "//zorvex."))
    web.pages["https://acme.example/llms.txt"] += "- [Acme against Zorvex Labs](https://acme.example/vs-zorvex)\n"
    web.pages["https://acme.example/vs-zorvex"] = Reply("ZORVEX is gone", 404)
    keys = {"rubric": rubric, "repository": "https://git.example/tools"}
    board.configure(*brands, **keys).crawl_on("2026-03-01")
    web.pages["https://acme.example/robots.txt"] = "User-agent: GPTBot # unlike zorvex.example\nDisallow: /\n"
    board.crawl_on("2026-03-02", brands=["acme"], force=True)
    assert holding(build(board), "zorvex")

    board.configure(*brands[:2], withdrawn=["zorvex"], **keys)
    web.log.clear()
    for crawled in (False, True):
        if crawled:
            assert "old" in board.crawl_on("2026-03-03").fetched
        site = build(board)
        assert holding(site, "zorvex") == []
        assert "forwards to a withdrawn brand" in site.text("markets/tools/brands/old/")
    assert not [url for url in web.asked() if "zorvex.example" in url]
    assert (board.brands()["old"]["rank"], board.brands()["old"]["unranked"]) == (None, "forwards")
    assert "zorvex" not in str(board.fetches("old"))
    board.cli("reproduce", "--all")
    board.cli("verify", "--live", "--delay", 0, "--route", f"*={web.origin}")
    assert not [url for url in web.asked() if "zorvex.example" in url]


def test_a_brand_whose_name_holds_a_withdrawn_ones_keeps_it(board, web, build):
    brands = [web.brand("acme-cloud") | {"name": "Acme Cloud"}, web.brand("acme") | {"name": "Acme"}]
    web.pages["https://acme-cloud.example/"] = page("https://acme-cloud.example/")
    board.configure(*brands).crawl()
    site = build(board.configure(*brands, withdrawn=["acme"]))
    assert "https://acme-cloud.example/robots.txt" in site.text("markets/tools/brands/acme-cloud/evidence/")
    assert "Acme Cloud" in site.text("markets/tools/")


def test_a_build_ahead_of_the_crawl_closes_the_ranks_and_says_what_waits(board, web, build):
    brands = [web.brand(id) for id in ("acme", "bolt", "cove")]
    del web.pages["https://cove.example/llms-full.txt"]
    board.configure(*brands).crawl()
    assert not board.cli("build").err
    reply = {"notes": [{"date": "2026-03-02", "by": "brand", "text": "We object."}], "status": "under-review"}
    board.configure(brands[0], brands[1], brands[2] | reply, withdrawn=["acme"])
    (line,) = board.cli("build").err.splitlines()
    assert "`proofboard run`" in line and "the withdrawal of acme, the reply of cove, the status of cove" in line
    assert re.search(r"Rank\s+2\s+of 2", build(board).text("markets/tools/brands/cove/"))


@pytest.mark.parametrize("name", ["claude", "markdown", "perplexity", "robots"])
def test_a_withdrawn_name_that_is_also_a_word_of_ours_spoils_no_other_scorecard(board, web, build, name):
    brands = web.brand("acme", docs=True), web.brand(name) | {"packages": ["npm:ai"]}
    web.pages["https://docs.acme.example/robots.txt"] = (
        "User-agent: PerplexityBot\nUser-agent: Claude-User\nDisallow: /\n"
    )
    board.configure(*brands, own="acme", rubric="standard").crawl()
    paths = ["markets/tools/brands/acme/", "markets/tools/brands/acme/evidence/"]
    site = build(board.configure(*brands, own="acme", rubric="standard", withdrawn=[name]))
    assert "Claude-User" in site.text(paths[0]) and not any("withdrawn-brand" in site.text(path) for path in paths)


@pytest.mark.parametrize("platform", [services.GITHUB, "https://host.example"])
def test_withdrawing_a_platform_moves_no_score_of_a_brand_that_uses_it(board, web, platform):
    brands = web.brand("acme", docs=True, repo=True), {"id": "platform", "domain": platform}
    del web.pages[f"{services.GITHUB_API}/repos/acme/acme/readme"]
    web.pages["https://acme.host.example/"] = web.pages["https://docs.acme.example/"]
    web.pages["https://docs.acme.example/"] = redirect("https://acme.host.example/")
    board.configure(*brands, rubric="standard").crawl()
    before = board.brands()["acme"]["scores"]
    board.configure(*brands, rubric="standard", withdrawn=["platform"]).crawl()
    assert board.brands()["acme"]["scores"] == before and "withdrawn" not in str(board.fetches("acme"))


def test_the_secrets_of_a_visit_that_was_not_redacted_stay_off_the_site(board, web, build, monkeypatch):
    brand = web.brand("acme", repo=True)
    web.pages["https://acme.example/"] = redirect("/start?signature=topsecret")
    web.pages["https://acme.example/start?*"] = Reply(page("/"), headers={"X-Session": "topsecret"})
    web.pages[f"{services.GITHUB_API}/repos/acme/acme"] = as_json({"description": "A", "permissions": "topsecret"})
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("proofboard.crawler.redaction.Redactor.redact", lambda self, *fetched: fetched)
        earlier_release.setattr("proofboard.crawler.api_answers.public_part", lambda service, answer: answer)
        earlier_release.setattr(
            "proofboard.crawler.fetcher.Manifest", lambda *fields, redacted, **more: Manifest(*fields, **more)
        )
        board.configure(brand, also=["standard"]).crawl()
    assert "topsecret" in str(board.fetches("acme")) and holding(build(board), "topsecret") == []
    del web.pages["https://acme.example/start?*"]
    board.crawl()
    assert holding(build(board), "topsecret") == []
