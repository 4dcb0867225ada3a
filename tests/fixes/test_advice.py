"""What a fix promises is what it gains, only advice that would help is given, and what we did not see is no failure."""

import re

import pytest
from bs4 import BeautifulSoup

from support.docs_sites import docs_page, docs_site, large_site, menu, prose, serve
from support.recorded import DOCS, HOME
from support.web import SHELL, Reply

ACME = {"id": "acme", "domain": HOME, "docs": DOCS}
MENU = menu(f"https://other.example/an-entry-{n}" for n in range(1500))


@pytest.fixture
def own(board):
    return board.configure(ACME, rubric="standard", own="acme")


def promises(board):
    return {action["check"]: action["points_at_stake"]["overall"] for action in board.json("actions")["actions"]}


def score(board):
    return board.brands()["acme"]["scores"]["overall"]


@pytest.mark.slow
def test_a_dead_page_and_refused_pages_each_promise_their_own_points(own, web):
    pages = serve(web, large_site(14))
    sound = dict(web.pages)
    web.pages |= {pages[2]: Reply("Gone", 404), **dict.fromkeys(pages[3:6], Reply("No", 403))}
    own.crawl()
    promised, before = promises(own), score(own)
    assert list(promised)[:1] == ["crawler-access"] and promised["crawler-access"] > 2 * promised["reach-delivered"]
    first = own.json("actions")["actions"][0]
    spec = own.json("actions", first["id"])
    assert first["status"] == "not_measured" and "firewall" in spec["change"]
    assert {page["url"] for page in spec["untrusted"]["pages"]} == set(pages[3:6])
    assert [cited["status"] for cited in spec["untrusted"]["evidence"]] == [403] * 3
    assert "NOT SEEN crawler-access" in own.cli("show", "acme").out

    web.pages[pages[2]] = sound[pages[2]]
    own.cli("recheck", first["id"], code=1)
    assert score(own) - before == pytest.approx(promised["reach-delivered"], abs=1)
    promised, before = promises(own), score(own)
    web.pages = sound
    assert own.json("recheck", first["id"])["closed"]
    assert score(own) - before == pytest.approx(promised["crawler-access"], abs=1)
    assert "crawler-access" not in promises(own)


def test_refused_pages_are_promised_in_full_beside_dead_ones(own, web):
    pages = serve(web, large_site(10))
    web.pages |= dict.fromkeys(pages[1:4], Reply("Gone", 404))
    with_dead_pages = dict(web.pages)
    web.pages |= dict.fromkeys(pages[4:7], Reply("No", 403))
    own.crawl()
    promised, before = promises(own)["crawler-access"], score(own)
    web.pages = with_dead_pages
    own.crawl()
    assert score(own) - before == pytest.approx(promised, abs=1)


def test_only_points_that_rest_on_pages_that_we_did_not_get_are_called_an_estimate(own, web):
    pages = serve(web, large_site(6))
    web.pages |= {pages[1]: SHELL, pages[2]: Reply("No", 403), pages[3]: docs_page(pages[3], sentences=2500)}
    own.crawl()
    own.cli("build")
    shown = own.cli("show", "acme").out
    built = BeautifulSoup(next((own.root / "site").glob("**/brands/acme/index.html")).read_text("utf-8"), "html.parser")
    for check, is_estimate in (("reach-readable", True), ("crawler-access", True), ("reach-window", False)):
        assert bool(re.search(rf"{check} \([\w ]+, about [\d.]+ points", shown)) is is_estimate
        assert ("That is an estimate" in own.cli("actions", check).out) is is_estimate
        assert built.select_one(f"#{check} .pb-stake").text.startswith("about ") is is_estimate


def test_what_our_own_budget_left_unread_is_not_the_brands_to_fix(board, web):
    serve(web, docs_site(30))
    board.configure(ACME, rubric="standard", own="acme", crawl={"per_brand": 8}).crawl()
    assert any(fetch.get("error") for fetch in board.fetches("acme").values())
    assert "crawler-access" not in promises(board)


@pytest.mark.parametrize(
    ("body", "said", "not_said"),
    [
        (lambda url: docs_page(url, sentences=2500), "Split", "menus"),
        (lambda url: docs_page(url, MENU, sentences=30), "before the menus", "Split"),
    ],
    ids=["long pages", "long menus"],
)
def test_the_fix_for_pages_that_are_cut_off_fits_their_cause(own, web, body, said, not_said):
    pages = serve(web, docs_site(3))
    web.pages |= {url: body(url) for url in pages}
    own.crawl()
    for fix in (own.checks("acme")["reach-window"]["fix"], own.json("actions", "reach-window")["change"]):
        assert said in fix and not_said not in fix


def test_code_that_is_dropped_from_a_page_that_is_also_cut_gets_its_own_remedy(own, web):
    pages = serve(web, docs_site(3))
    code = f"<pre><code>$</code>{' run --with-an-option' * 100}</pre></main>"
    lossy = {url: docs_page(url, sentences=30).replace("</main>", code) for url in pages[1:]}
    web.pages |= {url: body.replace("<main>", f"{MENU}<main>") for url, body in lossy.items()}
    own.crawl()
    fix = own.checks("acme")["reach-window"]["fix"]
    assert "before the menus" in fix and "one `code` element" in fix and "Split" not in fix
    promised, before = promises(own)["docs-lean"], score(own)
    web.pages |= lossy
    own.crawl()
    assert score(own) - before == pytest.approx(promised, abs=1)


def test_rendering_docs_that_are_the_home_page_promises_the_home_pages_points_too(board, web):
    web.pages[HOME] = SHELL
    board.configure(ACME | {"docs": HOME}, rubric="standard", own="acme").crawl()
    promised, before = promises(board)["reach-readable"], score(board)
    web.pages[HOME] = docs_page("Acme", sentences=60)
    board.crawl()
    assert score(board) - before == pytest.approx(promised, abs=1)


def test_a_generators_recipe_for_menus_is_not_offered_for_long_pages(own, web):
    pages = serve(web, docs_site(3, head='<meta name="generator" content="mkdocs-1.6, mkdocs-material-9.5">'))
    for addition, is_offered in ((f"<main>{prose('more', 2500)}", False), (f"{MENU}<main>", True)):
        web.pages[pages[1]] = web.pages[pages[2]].replace("<main>", addition).replace("guide-1", "guide-0")
        own.crawl()
        assert bool(own.json("actions", "reach-window")["recipes"]) is is_offered


def test_thin_docs_are_not_told_to_render_on_the_server(own, web):
    serve(web, docs_site(1))
    own.crawl()
    assert own.checks("acme")["reach-readable"]["fix"].startswith("Write the docs")
    web.pages[DOCS] = SHELL
    del web.pages[f"{DOCS}index.md"]
    own.crawl()
    assert "on the server" in own.checks("acme")["reach-readable"]["fix"]


@pytest.mark.parametrize("rubric", ["standard", "checklist", "agent-docs"])
@pytest.mark.parametrize("status", [403, 503])
def test_a_docs_host_that_we_cannot_read_fails_nothing(board, web, rubric, status):
    brand = web.brand("acme")
    web.pages["https://docs.acme.example/*"] = Reply("No", status)
    board.configure(brand | {"docs": DOCS}, rubric=rubric).crawl()
    about_docs = [id for id in board.checks("acme") if id.startswith(("sitemap-", "reach-", "markdown-"))]
    assert about_docs and [id for id in about_docs if board.checks("acme")[id]["status"] == "fail"] == []


@pytest.mark.parametrize(
    ("robots", "said"),
    [
        (Reply("Down", 503), "a server error, HTTP 503"),
        (Reply("Slow down", 429), "limited our requests"),
        (lambda _: None, "broke the connection"),
    ],
)
def test_a_home_page_that_was_not_read_says_what_happened_and_nothing_of_its_links(board, web, robots, said):
    brands = web.brand("acme"), web.brand("bolt")
    web.pages[f"{HOME}robots.txt"] = robots
    board.configure(*brands, rubric="standard").crawl()
    acme = board.brands()["acme"]
    assert said in acme["unranked_because"] and said in board.cli("show").out
    assert [check["id"] for check in acme["checks"] if check["status"] == "fail"] == []
    assert "No docs are listed or linked" not in board.cli("show", "acme").out
    assert acme["pages"][0]["summary"].count("was not requested") == 1
