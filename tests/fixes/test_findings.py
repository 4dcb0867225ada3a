"""What closes a finding under `standard`, and what does not."""

import pytest

from support.build_folders import NAMES, docs_files, heavy_menu, many_names, serve_site, write_site
from support.web import SHELL, Reply

BASE = "https://acme.example/"
PAGE = f"{BASE}guide-7/"
FINDING = "acme/reach-readable"
ACME = {"id": "acme", "domain": "acme.example", "docs": BASE}
HEAVY = docs_files(BASE, menu=heavy_menu(15_000))
WITHOUT_THE_PAGE = [name for name in NAMES if name != "guide-7"]


@pytest.fixture
def owned(board, web):
    serve_site(web, BASE, docs_files(BASE))
    web.pages[PAGE] = SHELL
    board.configure(ACME, own="acme", rubric="standard").crawl()
    return board


def open_findings(board):
    return [action["id"] for action in board.json("actions")["actions"]]


@pytest.mark.slow
def test_the_most_points_come_first_whatever_the_severity(owned, web):
    web.pages[PAGE] = docs_files(BASE, head='<meta name="robots" content="noindex">')["guide-7/index.html"]
    serve_site(web, BASE, {path: text for path, text in HEAVY.items() if not path.startswith("guide-7")})
    owned.crawl()
    rows = [(action["check"], action["severity"]) for action in owned.json("actions")["actions"]]
    assert rows == [("docs-lean", "medium"), ("reach-indexable", "high")]


def test_a_stages_finding_lists_its_pages_and_its_points(owned):
    card = owned.brands()["acme"]
    lost = 100 - card["reach"]
    assert lost == pytest.approx(100 / sum(page["weight"] for page in card["pages"]), abs=0.1)
    assert owned.json("actions")["actions"][0]["points_at_stake"]["overall"] == pytest.approx(lost, abs=0.3)
    assert [page["url"] for page in owned.json("actions", FINDING)["untrusted"]["pages"]] == [PAGE]
    assert f"{PAGE} arrives without its content" in owned.cli("actions", FINDING).out


@pytest.mark.slow
@pytest.mark.parametrize("count", [19, 80])
def test_a_finding_on_lean_gives_its_points_and_tokens_and_closes_though_one_page_stays_heavy(board, web, count):
    names = many_names(count)
    serve_site(web, BASE, docs_files(BASE, names, menu=heavy_menu(15_000)))
    board.configure(ACME, own="acme", rubric="standard", sample_seed="fixed").crawl()
    before, spec = board.brands()["acme"], board.json("actions", "docs-lean")
    assert spec["tokens_at_stake"] == before["cost"]["wasted"] > 2000
    assert f"About {spec['tokens_at_stake']:,} tokens" in board.cli("actions", "docs-lean").out
    assert board.json("actions")["standing"][0]["intervals"] == before["intervals"]
    board.cli("recheck", "docs-lean", code=1)
    kept = spec["untrusted"]["pages"][-1]["url"]
    heavy = web.pages[kept]
    serve_site(web, BASE, docs_files(BASE, names))
    web.pages[kept] = heavy
    assert board.json("recheck", "docs-lean")["closed"]
    gain = board.brands()["acme"]["scores"]["overall"] - before["scores"]["overall"]
    assert gain == pytest.approx(spec["points_at_stake"]["overall"], abs=1.5)


@pytest.mark.slow
def test_a_finding_on_linked_closes_when_links_lead_on_and_not_when_a_page_is_withheld(board, web):
    files = docs_files(BASE)
    serve_site(web, BASE, files | {"index.html": files["index.html"].replace('href="guide-', 'title="')})
    board.configure(ACME, own="acme", rubric="standard").crawl()
    web.pages[f"{BASE}quickstart/"] = Reply("", 403)
    unseen = board.json("recheck", "docs-linked", code=1)
    assert (unseen["outcome"], unseen["closed"]) == ("partly_seen", False)
    serve_site(web, BASE, files)
    assert board.json("recheck", "docs-linked")["closed"]


@pytest.mark.slow
def test_a_page_that_leaves_the_sample_closes_nothing_until_it_is_read_and_passes(owned, web):
    serve_site(web, BASE, docs_files(BASE, WITHOUT_THE_PAGE))
    owned.crawl()
    assert owned.checks("acme")["reach-readable"]["status"] == "pass"
    assert FINDING in open_findings(owned) and "unconfirmed" in owned.cli("actions").out
    assert f"Not seen to be fixed: {PAGE}" in owned.cli("recheck", FINDING, code=1).out
    web.pages[PAGE] = docs_files(BASE)["guide-7/index.html"]
    web.log.clear()
    owned.crawl()
    owned.configure(ACME, own="acme", rubric="standard", crawl={"per_brand": len(web.log)})  # nothing to spare
    assert owned.json("recheck", FINDING)["closed"]
    owned.cli("reproduce", "--all")


@pytest.mark.slow
def test_a_dead_page_is_settled_by_taking_it_out_of_every_list(owned, web, monkeypatch):
    monkeypatch.setattr("proofboard.crawl.plan.secrets.token_hex", lambda size: "eb36426738b0f747")  # for the redraw
    del web.pages[PAGE]
    owned.crawl()
    serve_site(web, BASE, docs_files(BASE, [*NAMES, *(f"new-{number}" for number in range(200))]))
    del web.pages[PAGE]
    assert owned.json("recheck", "reach-delivered", code=1)["status"] == "pass"
    serve_site(web, BASE, docs_files(BASE, WITHOUT_THE_PAGE))
    assert owned.json("recheck", "reach-delivered")["closed"]


@pytest.mark.slow
def test_a_page_that_goes_unseen_closes_nothing(owned, web):
    web.pages[PAGE] = Reply("", 403)
    owned.crawl()
    listed = owned.json("actions")
    assert FINDING in open_findings(owned) and "could not be read" in listed["not_measured"][0]


@pytest.mark.slow
def test_a_held_answer_closes_nothing_and_a_recheck_holds_nothing(owned, web):
    web.pages[PAGE], web.pages[f"{BASE}guide-1/"] = docs_files(BASE)["guide-7/index.html"], SHELL
    owned.crawl_on("2030-01-01")
    web.pages[PAGE], web.pages[f"{BASE}guide-1/"] = Reply("", 503), docs_files(BASE)["guide-1/index.html"]
    owned.crawl_on("2030-01-10")
    assert owned.fetches("acme")[f"tool {PAGE}"]["held"] and owned.checks("acme")["reach-readable"]["status"] == "pass"
    assert FINDING in open_findings(owned)
    owned.cli("recheck", FINDING, code=None)
    assert "held" not in owned.fetches("acme")[f"tool {PAGE}"]


@pytest.mark.slow
def test_a_finding_follows_a_rename(owned):
    renamed = ACME | {"id": "apex", "was": ["acme"]}
    owned.configure(renamed, own="apex", rubric="standard", market={"id": "kit", "was": ["tools"]}).crawl()
    spec = owned.json("actions", FINDING)
    assert spec["id"] == "apex/reach-readable" and spec["thread"][0]["commit"] != owned.git("rev-parse", "HEAD")
    assert owned.json("actions", "--market", "tools")["actions"][0]["market"] == "kit"


@pytest.mark.slow
def test_a_build_folder_is_a_preview_and_closes_nothing(owned, web, tmp_path):
    head, site = owned.git("rev-parse", "HEAD"), write_site(tmp_path / "site", docs_files(BASE))
    web.log.clear()
    result = owned.json("recheck", FINDING, "--dir", site)
    assert (result["ok"], result["closed"], result["folder_url"]) == (True, False, BASE) and not web.log
    assert owned.git("rev-parse", "HEAD") == head and FINDING in open_findings(owned)
    write_site(site, {"guide-7/index.html": SHELL})
    owned.cli("recheck", FINDING, "--dir", site, code=1)
    wrong = ("--dir", site, "--dir-url", "https://www2.acme.example/")
    assert "No page was read from the preview" in owned.cli("recheck", FINDING, *wrong, code=2).err


@pytest.mark.slow
def test_an_own_brand_that_was_not_measured_is_never_said_to_have_no_finding(board, web):
    web.pages[f"{BASE}robots.txt"] = "User-agent: ProofboardBot\nDisallow: /\n"
    board.configure(ACME, web.brand("bolt"), own="acme", rubric="standard").crawl("--brand", "bolt")
    assert board.cli("actions").out.startswith("acme has not been crawled yet")
    board.crawl("--brand", "acme")
    out = board.cli("actions").out
    assert "acme/crawler-access" in out and "acme was not measured. The home page was not read" in out
