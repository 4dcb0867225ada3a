import csv
import io
import json
import shlex
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html
import pytest
from lxml import etree

from proofboard.evidence.records import services
from support.web import Reply

MARKET = "markets/vector-db/"
TOOLS = "markets/tools/"


def test_the_leaderboard_shows_what_the_terminal_shows(demo):
    brands = demo.board.brands().values()
    rows = demo.rows(MARKET, "leaderboard")
    assert [(row[0].split()[0], row[1], row[2], row[-3], row[-2]) for row in rows] == [
        (
            str(b["rank"]),
            b["name"],
            f"{b['scores']['overall']:.1f}",
            "{passed} of {measured}".format(**b["scored_checks"]),
            str(b["scored_checks"]["not_measured"]),
        )
        for b in brands
        if b["rank"]
    ]
    assert "standard v3" in demo.text(MARKET, "//caption")
    assert "Ironmoat unranked The home page was not read" in demo.text(MARKET, "//ul[@class='pb-apart']")
    assert "Routed." in demo.text(MARKET)


def test_rank_moves_are_those_of_the_diff(demo):
    names = {id: brand["name"] for id, brand in demo.board.brands().items()}
    moves = {names[move["brand"]]: move["before"] - move["after"] for move in demo.board.json("diff")["ranks"]}
    shown = {row[1]: row[0].split()[-2:] for row in demo.rows(MARKET, "leaderboard") if {"▲", "▼"} & set(row[0])}
    assert moves
    assert shown == {name: ["▲up" if n > 0 else "▼down", str(abs(n))] for name, n in moves.items()}


def test_the_matrix_and_the_adoption_count_the_same_verdicts(demo):
    brands = demo.board.brands().values()
    signs = {"pass": "✓", "warn": "!", "fail": "✕", "not_measured": "–"}

    def cell(brand, check):
        """What we could not see is not taken off, so a stage shows how much of the ceiling it lets through."""
        share = check["share"] or 0
        above = 100
        for stage in brand["funnel"]:
            if stage["check"] == check["id"] and brand["crawler_access"] and above:
                share = stage["ceiling"] / above
            above = stage["ceiling"]
        is_partial = check["weight"] and check["status"] != "not_measured" and 0 < share < 1
        return str(int(100 * share + 1e-9)) if is_partial else signs[check["status"]]

    expected = [
        [brand["name"], *(cell(brand, check) for check in sorted(brand["checks"], key=lambda c: not c["weight"]))]
        for brand in brands
    ]
    assert demo.rows(f"{MARKET}matrix/", "matrix") == expected
    assert any(brand["crawler_access"] for brand in brands)
    llms = [check for brand in brands for check in brand["checks"] if check["id"] == "llms-txt-present"]
    passed, failed = (sum(check["status"] == status for check in llms) for status in ("pass", "fail"))
    assert f"{llms[0]['title']} {passed} of {passed + failed}" in demo.text(MARKET)
    assert f"{passed} of {passed + failed} measured brands pass" in demo.text("method/checks/llms-txt-present/")


def test_a_scorecard_leads_with_problems_and_each_reaches_its_bytes(demo):
    path, check = f"{MARKET}brands/acme/", demo.board.checks("acme")["reach-admitted"]
    assert demo.page(path).xpath("//article//h2/@id")[:5] == ["pages", "problems", "unscored", "passed", "not-measured"]
    pages = demo.board.brands()["acme"]["pages"]
    assert len(demo.page(path).xpath("//table[contains(@class, 'pb-pages')]/tbody/tr")) == len(pages)
    problem = demo.text(path, "//section[@id='reach-admitted']")
    cited = check["evidence"][0]
    for words in (check["summary"], check["evidence_level"], "points at stake", "Fix:", cited["text"]):
        assert words in problem
    link = demo.page(path).xpath("//section[@id='reach-admitted']/p[@class='pb-exhibit']/a/@href")[0]
    target, anchor = urljoin(path, link).split("#")
    fetch = demo.text(target, f"//*[@id='{anchor}']")
    for words in (cited["url"], cited["sha256"], cited["path"], "200", "Headers"):
        assert words in fetch
    assert cited["text"] in demo.text(target, f"//*[@id='{anchor}']//mark")
    assert "blocked" in demo.text(path, "//table[contains(@class, 'pb-crawlers')]")


def test_the_commands_on_a_permanent_scorecard_run_and_give_its_score(demo):
    path = str(demo.files(f"{MARKET}brands/brightloom/at/*/aeo/index.html")[0].parent.relative_to(demo.root)) + "/"
    lines = demo.page(path).xpath("string((//code[@class='language-shell'])[last()])").splitlines()
    show, *proofs = (shlex.split(line)[1:] for line in lines[1:] if "--live" not in line)
    score = demo.board.json(*show)["markets"][0]["brands"][0]["scores"]["overall"]
    assert demo.text(path, "//p[@class='pb-big']/b") == f"{score:.1f}"
    assert [(command[0], demo.board.json(*command)["ok"]) for command in proofs] == [("reproduce", True)]


def test_no_line_crosses_a_change_of_method(demo):
    chart = demo.page(f"{MARKET}brands/northvane/").xpath("//figure")[0]
    marks = [float(x.rstrip("%")) for x in chart.xpath(".//line[@class='pb-mark']/@x1")]
    lines = [[float(dot.split(",")[0]) for dot in points.split()] for points in chart.xpath(".//polyline/@points")]
    assert marks and len(lines) > 1
    assert not any(min(line) < mark < max(line) for line in lines for mark in marks)
    assert "method: standard v3" in chart.text_content()


def test_a_crawls_page_gives_each_part_of_each_move(demo):
    found = demo.board.json("diff")
    path = f"changes/{found['to'][:12]}/"
    text = demo.text(path)
    assert found["changes"]
    for change in found["changes"]:
        for cause in change["causes"]:
            points = f"{cause['points']:+.1f}".replace("-", "−") if cause["points"] else "0.0"
            assert f"{points} {cause['cause']} {cause['check']}" in text
    assert '+ <div id="root">' in text
    assert "Rivals moved" in text


def test_the_method_pages_give_impact_credit_and_limits(demo):
    assert "Against aeo@" in demo.text("method/rubrics/standard/")
    assert "geo-check" in demo.text("method/rubrics/access-readability/")
    for heading in ("What a score does not measure", "How large a difference is noise", "What can be gamed"):
        assert heading in demo.text("method/", "//h2")
    bot = demo.text("bot/")
    for words in ("User-agent: ProofboardBot Disallow: /", "API terms", "(+https://boards.example/demo/bot/)"):
        assert words in bot


@pytest.mark.parametrize("name", ["demo", "six"])
@pytest.mark.slow
def test_every_link_is_relative_and_leads_somewhere(name, request):
    site = request.getfixturevalue(name)
    pages = {str(file.relative_to(site.root)): lxml.html.parse(file) for file in site.files("index.html")}
    ids = {path: set(tree.xpath("//@id")) for path, tree in pages.items()}
    there = set(site.contents())
    for path, tree in pages.items():
        assert len(tree.xpath("//h1")) == 1, path
        assert not [url for url in tree.xpath("//@src | //link[@rel!='canonical']/@href") if "//" in url], path
        for link in set(tree.xpath("//@href | //@src")):
            if not urlsplit(link).scheme:
                target, _, anchor = unquote(urljoin(f"http://host/base/{path}", link)).partition("#")
                assert target.startswith("http://host/base/"), (path, link)
                file = target.removeprefix("http://host/base/").partition("?")[0]
                file += "index.html" * (file.endswith("/") or not file)
                assert file in there and (not anchor or anchor in ids[file]), (path, link)


@pytest.mark.slow
def test_every_rubric_shows_its_scores_with_their_basis(six):
    for rubric in ("aeo", "access-readability", "visibility", "agent-readability", "agentready"):
        brand, path = six.board.brands("--rubric", rubric)["acme"], f"{TOOLS}brands/acme/rubrics/{rubric}/"
        summary = six.text(path, "//div[@class='pb-summary']")
        badge = " ".join(etree.parse(six.root / path / "badge.svg").getroot().itertext())
        for shown in (summary, badge):
            assert all(f"{score:.1f}" in shown for score in brand["scores"].values())
            assert f"{rubric} v{brand['rubric']['version']}" in shown and "2026-01-08" in shown
        counts = brand["scored_checks"]
        assert "{passed} of {measured} scored checks Not measured {not_measured}".format(**counts) in summary
        assert "{passed} of {measured} scored checks passed, {not_measured} not".format(**counts) in badge
        assert json.loads(six.read(f"{path}scorecard.json"))["checks"] == brand["checks"]


@pytest.mark.slow
def test_caps_grades_and_conformance_are_shown(six):
    apart = six.text(f"{TOOLS}rubrics/access-readability/", "//ul[@class='pb-apart']")
    assert "Access: 10.0 grade F cap 10" in apart
    assert "cannot pass 49 while page-static-text" in six.text(f"{TOOLS}brands/acme/rubrics/visibility/")
    heads = six.text(f"{TOOLS}rubrics/agentready/", "//table[@id='leaderboard']/thead")
    assert "MUST practices met" in heads and "Rank" not in heads
    assert "AR-READ-01 · read MUST ✕ fail" in six.text(f"{TOOLS}brands/acme/rubrics/agentready/")
    assert six.text(f"{TOOLS}brands/walled/", "//p[@class='pb-big']/b") == "withheld"
    assert "at stake" not in six.text(f"{TOOLS}brands/walled/")


@pytest.mark.slow
def test_evidence_links_the_file_at_its_commit_and_never_serves_it(six):
    cited = six.board.checks("acme")["site-reachable"]["evidence"][0]
    link = f"https://git.example/tools/blob/{six.board.git('rev-parse', 'HEAD')}/{cited['path']}"
    assert link in six.page(f"{TOOLS}brands/acme/evidence/").xpath("//a/@href")
    body = (six.board.root / cited["path"]).read_bytes()
    assert not any(body in content for content in six.contents().values())


def test_downloads_hold_the_results(demo):
    rows = list(csv.DictReader(io.StringIO(demo.read(f"{MARKET}scores.csv"))))
    scores = {id: brand["scores"]["overall"] for id, brand in demo.board.brands().items()}
    assert {row["brand"]: float(row["score"]) if row["score"] else None for row in rows} == scores
    everything = json.loads(demo.read("data/scores.json"))
    assert {row["brand"]: row["score"] for row in everything if row["rubric"] == "standard"} == scores
    assert {"aeo", "agentready"} < {row["rubric"] for row in everything}
    commits = {row["commit"] for row in csv.DictReader(io.StringIO(demo.read("data/history.csv")))}
    assert len(commits) == len(demo.files("changes/*/index.html"))


@pytest.mark.slow
def test_ids_cannot_take_the_place_of_fixed_pages(board, web, build):
    ids = ["index.html", "index.md", "feed.xml", "matrix", "evidence", "at", "a", "a.md", "brands"]
    brands = [{"id": id, "domain": web.brand(f"site{n}")["domain"]} for n, id in enumerate(ids)]
    markets = [{"id": id, "brands": brands[:2] if n else brands} for n, id in enumerate(("method", "index.html"))]
    board.configure(markets=markets).crawl()
    site = build(board)
    assert [site.text(f"markets/method/brands/{id}/", "//h1") for id in ids] == ids
    assert site.text("method/", "//h1") == "Method"
    assert len(site.rows("markets/index.html/", "leaderboard")) == 2
    assert len(site.page("").xpath("//table")) == 2


def test_degraded_checks_and_waiting_brands_are_named(board, web, build):
    brands = [web.brand(id, repo=True) for id in ("acme", "bolt", "late")]
    for id in ("acme", "bolt"):
        web.pages[f"{services.GITHUB_API}/repos/{id}/{id}"] = Reply("[]", 200, {"Content-Type": "application/json"})
    commit = board.configure(*brands).crawl("--brand", "acme", "--brand", "bolt")
    site = build(board)
    for path in ("", TOOLS, f"{TOOLS}brands/acme/", f"changes/{commit[:12]}/"):
        assert "github-description-present" in site.text(path, "//p[@class='pb-note'][b='Degraded.']")
    assert "Not crawled yet: late" in site.text(TOOLS)


@pytest.mark.slow
def test_a_market_with_nobody_to_rank_still_has_its_pages(board, web, build):
    walled = web.brand("walled")
    web.pages["https://walled.example/"] = Reply("Forbidden", 403)
    markets = [{"id": "closed", "brands": [walled]}, {"id": "later", "brands": [web.brand("acme")]}]
    board.configure(markets=markets, also=["agentready"]).crawl("--market", "closed")
    site = build(board)
    assert "none could be ranked" in site.text("markets/closed/")
    assert "Not crawled yet: acme" in site.text("markets/later/")
    assert site.rows("markets/later/matrix/", "matrix") == []
