"""Explaining a change to the brand that it happened to: the page, the line and the cause."""

import csv
import io
import json
import random
from collections import Counter
from types import SimpleNamespace

import pytest

from proofboard.evidence.store.repository import Repository
from proofboard.reports.changes.alignment import align
from proofboard.reports.changes.excerpts import Clues, changed_lines
from proofboard.reports.changes.impact import method_history
from proofboard.reports.changes.ranks import rank_moves
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.export.json_stream import json_pieces
from support import recorded
from support.docs_sites import docs_page, docs_site, menu, serve, standard
from support.sample_pages import urlset
from support.web import SHELL, Reply, page, redirect

HOME, DOCS = recorded.HOME, recorded.DOCS
ACME = {"id": "acme", "domain": HOME, "docs": DOCS}


def only_change(board, *span):
    [change] = board.json("diff", *span)["changes"]
    if None not in (change["before"], change["after"]):
        assert sum(round(10 * one["points"]) for one in change["causes"]) == round(
            10 * (change["after"] - change["before"])
        )
    return change


def history_of_method(board):
    return method_history(Timeline(Repository(board.root)).points)


def test_diff_names_each_page_with_its_own_points(board, web):
    pages = serve(web, docs_site(9))
    board.configure(ACME, rubric="standard").crawl()
    web.pages |= {pages[3]: SHELL, pages[4]: Reply("Gone", 404), pages[5]: Reply("No", 403)}
    del web.pages[f"{pages[3]}.md"]
    board.crawl()
    stages = [one for one in only_change(board)["causes"] if one["check"].startswith("reach-")]
    assert {(one["check"], one["cause"], p["url"], p["after"]) for one in stages for p in one["pages"]} == {
        ("reach-readable", "site", pages[3], "shell"),
        ("reach-delivered", "site", pages[4], "dead"),
        ("reach-delivered", "coverage", pages[5], "unseen"),
    }
    for one in stages:
        assert -25 < one["points"] == one["pages"][0]["points"] < -10
        assert {lines["url"].split()[-1] for lines in one["evidence"]} == {one["pages"][0]["url"]}
    assert pages[3] in board.cli("diff").out
    [row] = csv.DictReader(io.StringIO(board.cli("export", "--format", "csv").out))
    assert list(row)[15:19] == ["unranked", "reach", "ease", "ceiling"] and row["reach"] == row["group_reach"] == "48.3"
    assert float(row["ceiling"]) > float(row["score"])
    assert "reach-" in board.cli("history", "acme").out and DOCS in board.cli("history", "acme").out


@pytest.mark.slow
def test_a_page_that_changes_at_two_stages_gives_each_its_points(board, web):
    pages = serve(web, docs_site(9))
    board.configure(ACME, rubric="standard").crawl()
    web.pages[f"{DOCS}robots.txt"] = "User-agent: PerplexityBot\nDisallow: /guide-3\n"
    web.pages[pages[4]] = docs_page("Hidden", head='<meta name="robots" content="noindex">')
    board.crawl()
    moved = {one["check"]: one["points"] for one in only_change(board)["causes"] if one["pages"]}
    assert moved == {"reach-admitted": pytest.approx(-2.4, abs=0.2), "reach-indexable": pytest.approx(-3.6, abs=0.2)}


@pytest.mark.slow
def test_a_new_formulas_points_go_to_the_stage_that_costs_them(board, web):
    pages = serve(web, docs_site(9))
    web.pages |= dict.fromkeys(pages[3:], Reply("Gone", 404))
    start = board.configure(ACME, rubric="checklist").crawl()
    board.configure(ACME, rubric="standard").crawl()
    largest = only_change(board, start)["causes"][0]
    assert (largest["check"], largest["cause"]) == ("reach-delivered", "method") and largest["points"] < -50


@pytest.mark.slow
def test_a_page_that_enters_the_sample_is_the_samples_doing_and_one_that_breaks_is_the_sites(board, web):
    pages = serve(web, docs_site(8))
    board.configure(ACME, rubric="standard").crawl()
    web.pages |= {f"{DOCS}new": SHELL, f"{HOME}sitemap.xml": urlset(HOME, DOCS, *pages, f"{DOCS}new")}
    web.pages[f"{DOCS}llms.txt"] += f"- [New]({DOCS}new)\n"
    web.pages[pages[4]] = docs_page("Hidden", head='<meta name="robots" content="noindex">')
    board.crawl()
    moved = {(one["check"], one["cause"]): one for one in only_change(board)["causes"] if one["points"]}
    assert {key for key in moved if key[1] != "sample"} == {("reach-indexable", "site")}
    assert moved["reach-readable", "sample"]["pages"] == [
        {"url": f"{DOCS}new", "before": None, "after": "shell", "points": None}
    ]


@pytest.mark.slow
def test_a_new_seed_is_a_change_of_method_and_its_impact_arrives_with_the_crawl(board, web):
    pages = serve(web, docs_site(40))
    web.pages[DOCS] = docs_page("Welcome", menu(pages), sentences=40)  # enough content, should it alone be left
    start = board.configure(ACME, rubric="standard", sample_size=10).crawl()
    sampled = {one["url"] for one in board.brands()["acme"]["pages"]}
    web.pages |= {url: Reply("Gone", 404) for url in pages[1:] if url not in sampled}
    summary = board.configure(ACME, rubric="standard", sample_size=10, sample_seed="other").json("crawl")
    assert summary["bridge"] and summary["fetched"] == ["acme"]
    for span in ((), (start,)):
        change = only_change(board, *span)
        assert change["after"] < change["before"] - 30
        assert {one["cause"] for one in change["causes"]} == {"method"}
        assert all(one["points"] <= 0 for one in change["causes"])
    newest = history_of_method(board)["standard"][0]
    assert "seed" in newest.note and newest.impact.fell == 1
    assert newest.impact.largest.points == round(change["after"] - change["before"], 1)


@pytest.mark.slow
def test_a_score_that_returns_is_compared_with_the_last_one_shown(board, web):
    first = board.configure(web.brand("acme")).crawl()
    home = web.pages[HOME]
    web.pages[HOME] = Reply("Down", 503)
    board.crawl()
    web.pages[HOME] = home
    del web.pages[f"{HOME}llms.txt"]
    board.crawl()
    change = only_change(board)
    assert (change["before"], change["since"]) == (100, first) and change["after"] < 100
    assert {one["cause"] for one in change["causes"]} == {"site"}
    assert board.json("history", "acme")["history"][-1]["changes"][0]["before"] == 100


def test_a_held_answer_is_no_change(board, web):
    board.configure(web.brand("acme"), own="acme").crawl_on("2026-03-01")
    web.pages[f"{HOME}llms.txt"] = Reply("Down", 503)
    board.crawl_on("2026-03-02")
    assert board.fetches("acme")[f"{HOME}llms.txt"]["held"]
    found = board.json("diff")
    assert found["changes"] == found["events"] == found["ranks"] == []


@pytest.mark.slow
def test_a_move_of_domain_is_an_event(board, web):
    board.configure(web.brand("acme")).crawl()
    web.brand("apex")
    web.pages[HOME] = redirect("https://apex.example/")
    board.crawl()
    [event] = board.json("diff")["events"]
    assert event["event"] == "moved" and "forwards to apex.example" in event["reason"]
    board.configure({"id": "acme", "domain": "apex.example"}).crawl()
    assert board.json("diff")["events"] == []


@pytest.mark.slow
def test_every_row_of_the_methods_history_stays_and_has_its_commits_date(board, web):
    brand = web.brand("acme")
    for date, rubric in (("2026-03-01", "aeo"), ("2026-04-01", "checklist"), ("2026-05-01", "aeo")):
        board.configure(brand, rubric=rubric).crawl_on(date)
    applied = {id: [row for row in rows if row.commit] for id, rows in history_of_method(board).items()}
    assert [(row.date, bool(row.impact)) for row in applied["aeo"]] == [("2026-05-01", True), ("2026-03-01", False)]
    [away] = applied["checklist"]
    assert (away.date, away.impact.fell, away.impact.pending) == ("2026-04-01", 1, 0)
    assert away.impact.largest.points == round(board.brands("--at", "2026-04-01")["acme"]["scores"]["overall"] - 100, 1)


LONG = json.dumps({"@type": "Organization", "description": "words " * 60, "name": "Acme"})
GROUPS = "User-agent: A\n{}: /\nUser-agent: B\nAllow: /\nUser-agent: C\n{}: /\n"


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        (GROUPS.format("Allow", "Disallow"), GROUPS.format("Disallow", "Disallow"), "Allow: /", "Disallow: /"),
        (GROUPS.format("Allow", "Disallow"), GROUPS.format("Disallow", "Allow"), "llow: /", "llow: /"),
        (
            page(HOME, '<pre><code class="language-sh">ls</code></pre>'),
            page(HOME, "<pre><code>ls</code></pre>"),
            "language-sh",
            "ls",
        ),
        (page(HOME, '<p data-x="1">Hi</p>'), page(HOME, "<p>Hi</p>"), 'data-x="1"', "<p>Hi"),
        (
            page(HOME, head=f'<script type="application/ld+json">{LONG}</script>'),
            page(HOME, head=f'<script type="application/ld+json">{LONG[:-1]},}}</script>'),
            '"Acme"}',
            '"Acme",}',
        ),
    ],
    ids=["other groups hold both lines", "two groups swap", "a class", "any attribute", "past character 200"],
)
def test_the_changed_line_is_shown_and_cut_around_the_change(old, new, removed, added):
    sides = [recorded.record({HOME: body}, [standard()]).home.doc for body in (old, new)]
    lines = changed_lines(HOME, *sides, Clues()).to_json()
    assert removed in lines["removed"][0] and added in lines["added"][0] and lines["removed"] != lines["added"]
    assert max(map(len, lines["removed"] + lines["added"])) <= 202


def test_an_alignment_holds_every_row_of_both_files_once():
    for seed in range(150):
        chance = random.Random(seed)
        old = [str(chance.randrange(200)) for _ in range(chance.choice([0, 5, 40, 400]))]
        new = [row for row in old if chance.random() < 0.9]
        for _ in range(chance.randrange(9)):
            new.insert(chance.randrange(len(new) + 1), str(chance.randrange(300)))
        steps = align(old, new, ((), ()))
        assert [before for before, _ in steps if before is not None] == list(range(len(old)))
        assert [after for _, after in steps if after is not None] == list(range(len(new)))
        went = Counter(old[before] for before, after in steps if after is None)
        came = Counter(new[after] for before, after in steps if before is None)
        assert Counter(old) + came - went == Counter(new)


def test_rivals_are_those_that_changed_sides():
    def table(chance):
        scores = {id: chance.choice([None, *range(6)]) for id in "abcdefghij" if chance.random() < 0.9}
        ranks = {
            id: score and 1 + sum((other or 0) > score for other in scores.values()) for id, score in scores.items()
        }
        return {id: SimpleNamespace(rank=ranks[id] or None, scores=scores[id], rank_range=None) for id in scores}

    def above(side, brand):
        return {id for id, row in side.items() if row.rank and row.rank < side[brand].rank}

    for seed in range(200):
        chance = random.Random(seed)
        old, new = table(chance), table(chance)
        moved = [id for id in new if id in old and new[id].rank and old[id].rank not in (None, new[id].rank)]
        assert [(move.brand, move.rivals) for move in rank_moves("tools", old, new)] == [
            (id, sorted(above(old, id) ^ above(new, id))) for id in moved
        ]


def test_streamed_json_is_the_same_text():
    def data(kind):
        return {"a": "x\ny", "none": kind([]), "b": kind([{"c": kind([1, {"d": [2]}]), "e": {}}, "é"])}

    assert "".join(json_pieces(data(iter))) == json.dumps(data(list), indent=2)
