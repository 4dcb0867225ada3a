"""Intervals, rank ranges and the claims that rest on them, in every command that shows a score."""

import csv
import io
import json
import shlex

import pytest

import proofboard
from support.boards import cli
from support.build_folders import docs_files, many_names, serve_site, write_site
from support.web import SHELL

BASE = "https://acme.example/"


def brand(web, id, pages, shells=0):
    base = f"https://{id}.example/"
    names = many_names(pages)
    serve_site(web, base, docs_files(base, names))
    web.pages |= {f"{base}{name}/": SHELL for name in names[len(names) - shells :]}
    return {"id": id, "domain": base, "docs": base}


def configure(board, *brands, **keys):
    return board.configure(*brands, rubric="standard", **{"sample_seed": "fixed", "sample_size": 10} | keys)


def market_report(board, *span):
    return board.json("report", *span)["markets"][0]


def test_overlapping_brands_have_ranges_everywhere_and_neither_leads(board, web):
    configure(board, brand(web, "acme", 40), brand(web, "bolt", 40, shells=8)).crawl()
    bolt = board.brands()["bolt"]
    low, high = bolt["intervals"]["overall"]
    score = f"{bolt['scores']['overall']:.1f} [{low:.1f}-{high:.1f}]"
    assert low < high and bolt["rank_range"] == [1, 2]
    for command in (["show"], ["show", "bolt"], ["history", "bolt"], ["report"]):
        out = board.cli(*command).out
        assert score in out and "2 (1-2)" in out and "95% sure" in out
    found = market_report(board)
    assert (found["leader"], found["could_lead"]) == (None, ["acme", "bolt"])
    assert "No brand is surely first" in board.cli("report").out
    exported = json.loads(board.cli("export", "--format", "json").out)["results"][1]
    for shown in (found["leaderboard"][1], exported, board.json("history", "bolt")["history"][0]):
        assert all(shown[key] == bolt[key] for key in ("intervals", "rank_range", "cost"))
    row = list(csv.reader(io.StringIO(board.cli("export", "--format", "csv").out)))[2]
    assert list(map(float, row[-7:-1])) == [low, high, 1, 2, bolt["cost"]["tokens"], bolt["cost"]["wasted"]]
    with proofboard.open_board(board.root) as opened:
        card = opened.leaderboard().brands[1]
    assert (card.intervals, card.rank_range, card.cost) == ({"overall": (low, high)}, (1, 2), bolt["cost"])
    assert card.sample == {"listed": 41, "complete": False}


@pytest.mark.slow
def test_the_size_that_show_gives_separates_the_first_two(board, web):
    """Each of bolt's pages loses the same, so its score holds whichever are drawn."""
    brands = brand(web, "acme", 40), brand(web, "bolt", 40)
    web.pages["https://bolt.example/robots.txt"] = "User-agent: OAI-SearchBot\nDisallow: /\n"
    configure(board, *brands).crawl()
    [pair] = board.json("show")["markets"][0]["to_separate"]
    assert pair["brands"] == ["acme", "bolt"] and board.json("show", "bolt")["markets"][0]["to_separate"] == [pair]
    assert pair["summary"] in board.cli("show").out and pair["summary"] in board.cli("show", "acme").out
    configure(board, *brands, sample_size=pair["sample_size"]).crawl()
    assert board.json("show")["markets"][0]["to_separate"] == [] and market_report(board)["leader"] == "acme"


def test_even_a_census_does_not_separate_a_tie(board, web):
    configure(board, brand(web, "acme", 9), brand(web, "bolt", 9)).crawl()
    out = board.cli("show", "acme").out
    assert "even a census would not" in out and "--pages all" not in out and "95%" not in out


def test_the_census_command_runs_and_a_long_scorecard_stays_short(tmp_path):
    site = write_site(tmp_path / "my site", docs_files(BASE, many_names(60)) | {"more-40/index.html": SHELL})
    flags = ("audit", BASE, "--dir", site, "--pages", 10)
    command = cli(*flags, "--json").json["census_command"]
    assert command in cli(*flags).out and "To score every page" in cli(*flags, "--markdown").out
    out = cli(*shlex.split(command)[1:]).out
    assert "We read all 61 pages" in out and "To score every page" not in out and "By our estimate" in out
    rows = [line for line in out.splitlines() if "%  " in line and BASE in line]
    assert len(rows) == 15 and rows[0].endswith("more-40/")


def test_the_apis_audit_takes_a_scope_and_a_number_of_pages(web):
    brand(web, "acme", 30)
    options = {"docs": BASE, "routes": {"*": web.origin}, "delay": 0}
    assert proofboard.audit(BASE, pages=10, **options).sample == {"listed": 31, "complete": False}
    assert proofboard.audit(BASE, pages="all", exclude="/more-*", **options).sample == {"listed": 10, "complete": True}
    with pytest.raises(proofboard.BadInput, match="not a number of pages"):
        proofboard.audit(BASE, pages=0, **options)


@pytest.mark.slow
def test_a_change_of_sample_makes_no_mover(board, web):
    configure(board, brand(web, "acme", 9), sample_size=20).crawl()
    files = docs_files(BASE, many_names(10))
    serve_site(web, BASE, {"sitemap.xml": files["sitemap.xml"], "more-0/index.html": SHELL})
    web.pages[f"{BASE}llms.txt"] += f"- [More]({BASE}more-0/)\n"
    board.crawl()
    [change] = board.json("diff")["changes"]
    assert change["after"] < change["before"] - 5 and change["site_points"] == 0
    assert market_report(board)["movers"] == []


@pytest.mark.slow
def test_repairing_only_the_sampled_pages_is_credited_with_what_a_fresh_sample_shows(board, web):
    configure(board, brand(web, "acme", 200, shells=180)).crawl()
    before = board.brands()["acme"]
    files = docs_files(BASE, many_names(200))
    web.pages |= {one["url"]: files[one["url"].removeprefix(BASE) + "index.html"] for one in before["pages"]}
    board.crawl()
    [change] = board.json("diff")["changes"]
    assert change["interval_before"] == before["intervals"]["overall"]
    assert change["interval_after"] == board.brands()["acme"]["intervals"]["overall"]
    borne_out = round(max(change["after"] - change["before"], 0), 1)
    assert sum(one["points"] for one in change["causes"] if one["cause"] == "site") > borne_out == change["site_points"]
    assert sum(mover["points"] for mover in market_report(board)["movers"]) == borne_out
    assert "[{:.1f}-{:.1f}] ->".format(*change["interval_before"]) in board.cli("diff").out
