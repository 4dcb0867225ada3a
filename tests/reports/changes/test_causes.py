"""Several changes in one crawl: each gets its own cause, its own points and its own lines."""

import pytest

from proofboard.evidence.store.repository import Repository
from proofboard.reports.changes.impact import method_history
from proofboard.reports.commits.timeline import Timeline
from support.docs_sites import docs_page, docs_site, large_site, menu, page_urls, serve
from support.recorded import DOCS, HOME
from support.sample_pages import urlset
from support.web import SHELL, Reply, redirect

ACME = {"id": "acme", "domain": HOME, "docs": DOCS}
ROBOTS = f"{DOCS}robots.txt"
NOINDEX = '<meta data-x name="robots" content="noindex"/>'


def moved(board, *span):
    """The parts that moved points, by check and cause."""
    [change] = board.json("diff", *span)["changes"]
    parts = [part for part in change["causes"] if part["points"]]
    assert round(sum(part["points"] for part in parts), 1) == round(change["after"] - change["before"], 1)
    return {(part["check"], part["cause"]): part for part in parts}


def points(board, *span):
    return {key: part["points"] for key, part in moved(board, *span).items()}


def largest_move_of_the_method(board):
    newest = method_history(Timeline(Repository(board.root)).points)["standard"][0]
    return newest.impact.largest.points if newest.impact.largest else 0


def assets(build):
    return "".join(
        f'<script src="/{name}-{build}.js"></script><link rel="stylesheet" href="/{name}-{build}.css">'
        for name in "abcde"
    )


def offer_markdown(web, url):
    html = web.pages[url]
    text = Reply(
        f"# {url}\n\n" + f"Step one of {url} stores a vector. " * 14, headers={"Content-Type": "text/markdown"}
    )
    web.pages[url] = lambda asked: text if "markdown" in asked.headers["Accept"] else html


def test_the_deciding_line_is_shown_and_the_asset_hashes_are_folded(board, web):
    pages = serve(web, docs_site(9, head=assets("BxQwErTy")))
    board.configure(ACME, rubric="standard").crawl()
    serve(web, docs_site(9, head=assets("zKlMnOpQ")))
    web.pages[pages[2]] = web.pages[pages[2]].replace("</head>", f"{NOINDEX}</head>")
    web.pages[pages[3]] = Reply(web.pages[pages[3]], headers={"X-Robots-Tag": "noindex"})
    board.crawl()
    found = {lines["url"].split()[-1]: lines for lines in moved(board)["reach-indexable", "site"]["evidence"]}
    assert (found[pages[2]]["added"], found[pages[2]]["removed"], found[pages[2]]["more"]) == ([NOINDEX], [], 20)
    assert found[pages[3]]["added"] == ["[x-robots-tag: noindex]"]
    assert "zKlMnOpQ" not in board.cli("diff").out


def test_where_no_line_is_cited_the_noise_of_a_build_is_left_out(board, web):
    pages = serve(web, docs_site(9, head=assets("BxQwErTy"), before="<p>Built on 2026-03-01</p>"))
    board.configure(ACME, rubric="standard").crawl()
    serve(web, docs_site(9, head=assets("zKlMnOpQ"), before="<p>Built on 2026-03-08</p>"))
    entries = menu(f"https://other.example/entry-{n}" for n in range(600))
    web.pages[pages[2]] = web.pages[pages[2]].replace("<main>", f"{entries}<main>")
    board.crawl()
    [lines] = moved(board)["docs-lean", "site"]["evidence"]
    assert lines["removed"] == [] and all("other.example/entry" in line for line in lines["added"])


@pytest.mark.parametrize("filler", [0, 400], ids=["short", "too long to align"])
def test_the_lines_of_robots_txt_keep_their_order_and_their_groups(board, web, filler):
    serve(web, docs_site(9))
    middle = "".join(f"User-agent: Bot{n}\nDisallow: /\n" for n in range(filler))
    web.pages[ROBOTS] = f"User-agent: *\nAllow: /\n{middle}User-agent: CCBot\nDisallow: /\n"
    board.configure(ACME, rubric="standard").crawl()
    web.pages[ROBOTS] = (
        f"User-agent: *\nAllow: /\nDisallow: /tmp\nUser-agent: GPTBot\nDisallow: /\n"
        f"User-agent: PerplexityBot\nDisallow: /\n{middle}User-agent: CCBot\nUser-agent: OAI-SearchBot\nDisallow: /\n"
    )
    board.crawl()
    [lines] = moved(board)["reach-admitted", "site"]["evidence"]
    shown = [line for line in lines["lines"] if line["sign"] != "-"]
    assert [line["text"] for line in shown] == [
        *("User-agent: PerplexityBot", "Disallow: /"),
        *("User-agent: CCBot", "User-agent: OAI-SearchBot", "Disallow: /"),
    ]
    assert [line["number"] for line in shown] == [6, 7, *range(8 + 2 * filler, 11 + 2 * filler)]


def test_dead_urls_that_join_the_sample_show_the_sitemaps_lines(board, web):
    pages = serve(web, docs_site(9))
    board.configure(ACME, rubric="standard").crawl()
    dead = [f"{DOCS}gone", f"{DOCS}guide-1/old.html"]
    web.pages[f"{HOME}sitemap.xml"] = urlset(*dead, *reversed(pages), DOCS, HOME).replace("><", ">\n<")
    web.pages[f"{DOCS}sitemap.xml"] = Reply("Not found", 404)
    board.crawl()
    [lines] = moved(board)["reach-delivered", "sample"]["evidence"]
    assert (lines["url"], lines["removed"]) == (f"{HOME}sitemap.xml", [])
    assert lines["added"] == [f"<loc>{url}</loc>" for url in dead]


def test_robots_txt_is_not_charged_with_the_pages_that_refuse_us(board, web):
    pages = serve(web, large_site(19))
    board.configure(ACME, rubric="standard").crawl()
    web.pages[ROBOTS] = "User-agent: PerplexityBot\nDisallow: /\n"
    alone = board.clone(board.root.parent / "alone").configure(ACME, rubric="standard")
    alone.crawl()
    web.pages |= dict.fromkeys(pages[3:6], Reply("No", 403))
    board.crawl()
    found = points(board)
    assert found["reach-admitted", "site"] == points(alone)["reach-admitted", "site"] < -15
    assert -11 < found["reach-delivered", "coverage"] < -8


@pytest.mark.slow
@pytest.mark.parametrize("change", [{"sample_seed": "other"}, {"sample_size": 15}], ids=["seed", "size"])
def test_robots_txt_is_the_sites_though_a_new_method_reads_other_pages(board, web, change):
    serve(web, large_site(300))
    settings = {"rubric": "standard", "sample_size": 10}
    start = board.configure(ACME, **settings).crawl()
    web.pages[ROBOTS] = "User-agent: PerplexityBot\nUser-agent: OAI-SearchBot\nDisallow: /\n"
    board.configure(ACME, **settings | change).crawl()
    for span in ((), (start,)):
        assert list(points(board, *span)) == [("reach-admitted", "site")]
    assert "Disallow: /" in moved(board)["reach-admitted", "site"]["evidence"][0]["added"]
    assert largest_move_of_the_method(board) == 0


@pytest.mark.slow
@pytest.mark.parametrize("earlier", ["aeo", "checklist"])
def test_after_a_new_rubric_what_both_visits_hold_is_the_sites(board, web, earlier):
    pages = serve(web, docs_site(9))
    web.pages[DOCS] = docs_page("Welcome", menu(pages), sentences=40)
    start = board.configure(ACME, rubric=earlier).crawl()
    alone = board.clone(board.root.parent / "alone").configure(ACME, rubric="standard")
    alone.crawl()
    web.pages[ROBOTS] = "User-agent: PerplexityBot\nUser-agent: OAI-SearchBot\nDisallow: /\n"
    board.configure(ACME, rubric="standard").crawl()
    by_site = {key: amount for key, amount in points(board, start).items() if key[1] != "method"}
    assert by_site == {("reach-admitted", "site"): pytest.approx(-50, abs=1)}
    assert largest_move_of_the_method(board) == pytest.approx(largest_move_of_the_method(alone), abs=1)


@pytest.mark.slow
def test_a_bridge_scores_the_pages_that_an_earlier_rubric_happened_to_store(board, web):
    serve(web, docs_site(30))
    board.configure(ACME, rubric="checklist").crawl()
    bridge = board.configure(ACME, rubric="standard").json("crawl")["bridge"]
    then = board.brands("--at", bridge)["acme"]
    assert then["rank"] == 1 and then["sample"]["provisional"] and len(then["pages"]) < then["sample"]["listed"]
    board.cli("reproduce", "--all")


@pytest.mark.slow
def test_markdown_that_only_the_new_method_asks_for_is_no_change_of_the_site(board, web):
    serve(web, docs_site(9, before=menu(f"https://other.example/entry-{n}" for n in range(300))))
    for url in (DOCS, *page_urls(9)):
        offer_markdown(web, url)
    board.configure(ACME, rubric="checklist").crawl()
    board.configure(ACME, rubric="standard").crawl()
    assert {cause for _, cause in points(board)} == {"method"}


@pytest.mark.slow
def test_a_sample_that_is_too_thin_only_by_its_other_pages_is_no_change_of_the_site(board, web):
    pages = serve(web, docs_site(1, furnished=False))
    board.configure(ACME, rubric="standard").crawl()
    assert board.checks("acme")["reach-readable"]["outcome"] == "thin"
    web.pages |= {f"{DOCS}sitemap.xml": urlset(*pages, f"{DOCS}more"), f"{DOCS}more": docs_page("More", sentences=40)}
    board.crawl()
    assert {key for key, amount in points(board).items() if key[0].startswith("reach-")} == {
        ("reach-readable", "sample")
    }


@pytest.mark.slow
def test_a_page_in_a_new_version_folder_is_the_same_page(board, web):
    serve(web, docs_site(9, root=f"{DOCS}v1/", furnished=False))
    web.pages[DOCS] = redirect(f"{DOCS}v1/", 302)
    board.configure(ACME, rubric="standard").crawl()
    serve(web, docs_site(9, root=f"{DOCS}v2/", furnished=False))
    web.pages[DOCS] = redirect(f"{DOCS}v2/", 302)
    web.pages[f"{DOCS}v2/guide-3"] = web.pages[f"{DOCS}v2/guide-3"].replace("</head>", f"{NOINDEX}</head>")
    board.crawl()
    [(key, part)] = moved(board).items()
    assert key == ("reach-indexable", "site") and part["evidence"][0]["added"] == [NOINDEX]


def test_a_page_that_turns_to_markdown_shows_its_content_type(board, web):
    pages = serve(web, docs_site(9, before=menu(f"https://other.example/entry-{n}" for n in range(300))))
    board.configure(ACME, rubric="standard").crawl()
    offer_markdown(web, pages[2])
    board.crawl()
    [lines] = moved(board)["docs-lean", "site"]["evidence"]
    assert lines["added"] == ["[content-type: text/markdown]"]


@pytest.mark.slow
def test_a_change_in_the_crawl_of_a_move_to_another_market_is_explained(board, web):
    pages = serve(web, docs_site(9))
    bolt = web.brand("bolt")

    def crawl(one, two):
        markets = [{"id": "one", "name": "One", "brands": one}, {"id": "two", "brands": two}]
        board.configure(markets=markets, rubric="standard").crawl()

    crawl([ACME, bolt], [bolt])
    web.pages[pages[3]] = SHELL
    del web.pages[f"{pages[3]}.md"]
    crawl([bolt], [bolt, ACME])
    assert ("reach-readable", "site") in points(board)
    last = board.json("history", "acme")["history"][-1]
    assert last["changes"][0]["before"] > last["scores"]["overall"] and last["events"][0]["reason"] == "It was in One."
