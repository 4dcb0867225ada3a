"""The sample over a board's life: redraws, small budgets, declared scopes and upgrades."""

import re
from pathlib import Path

import pytest

from proofboard.checks.inputs.even_draw import _hash
from proofboard.checks.rubrics import registry
from support.docs_sites import docs_page, large_site, page_urls
from support.forging import forge
from support.recorded import DOCS, HOME
from support.sample_pages import SHELL, urlset
from support.web import Reply

PAGES = page_urls(240)
BROKEN = PAGES[1::2]
ACME = {"id": "acme", "domain": HOME, "docs": DOCS}


@pytest.fixture
def half_broken(board, web):
    web.pages |= large_site(240) | dict.fromkeys(BROKEN, SHELL)
    board.configure(ACME, rubric="standard", own="acme", sample_seed="a").crawl()
    return board


def acme(board):
    return board.brands()["acme"]


def repair(web, pages):
    web.pages |= {url: docs_page(url, sentences=30) for url in pages}


def causes(board, *span):
    (change,) = board.json("diff", *span)["changes"]
    found = {}
    for part in change["causes"]:
        found[part["cause"]] = round(found.get(part["cause"], 0) + part["points"], 1)
    assert round(sum(found.values()), 1) == round(change["after"] - change["before"], 1)
    return found


def test_an_unchanged_site_keeps_its_pages_under_a_random_seed(board, web):
    web.pages |= large_site(240) | dict.fromkeys(BROKEN, SHELL)
    board.configure(ACME, ACME | {"id": "twin"}, rubric="standard", sample_seed="").crawl()
    before = board.brands()
    board.crawl()
    assert acme(board)["pages"] == before["acme"]["pages"] != before["twin"]["pages"]


def test_repairing_only_the_sampled_pages_is_found_out(half_broken, web):
    first = half_broken.git("rev-parse", "HEAD")
    repair(web, acme(half_broken)["sample"]["pages"])
    half_broken.crawl()
    after = acme(half_broken)
    found = causes(half_broken)
    assert after["reach"] < 88 and after["sample"]["redrawn"] and found["site"] > 25 and found["sample"] < -5
    half_broken.crawl()
    assert acme(half_broken)["pages"] == after["pages"] and causes(half_broken, first) == found
    assert causes(half_broken, "HEAD", first) == {cause: -points for cause, points in found.items()}
    half_broken.cli("reproduce", "--all")


def test_withholding_the_sitemap_does_not_confirm_a_repair(half_broken, web):
    repair(web, acme(half_broken)["sample"]["pages"])
    web.pages[f"{DOCS}sitemap.xml"] = Reply("No", 403)
    half_broken.crawl()
    assert acme(half_broken)["unranked"] == "low_coverage"
    half_broken.cli("reproduce", "--all")


def test_a_new_size_does_not_confirm_a_repair(half_broken, web):
    repair(web, acme(half_broken)["sample"]["pages"])
    half_broken.configure(ACME, rubric="standard", own="acme", sample_seed="a", sample_size=49).crawl()
    assert acme(half_broken)["sample"]["redrawn"] and acme(half_broken)["reach"] < 90


def test_planting_pages_under_the_known_seed_is_found_out(half_broken, web):
    planted = [DOCS + name for name in sorted((f"new-{n}" for n in range(20_000)), key=lambda n: _hash("a", n))[:50]]
    repair(web, planted)
    web.pages[f"{DOCS}sitemap.xml"] = urlset(*PAGES, *planted)
    half_broken.crawl()
    assert acme(half_broken)["sample"]["redrawn"] and acme(half_broken)["reach"] < 88


def test_breaking_every_page_and_repairing_the_sampled_ones_is_found_out(board, web):
    web.pages |= large_site(240)
    board.configure(ACME, rubric="standard").crawl()
    web.pages |= dict.fromkeys(PAGES, SHELL)
    board.crawl()
    repair(web, acme(board)["sample"]["pages"])
    board.crawl()
    assert acme(board)["reach"] < 50


def test_a_repair_of_the_whole_site_shows_at_once_and_closes_the_finding(half_broken, web):
    repair(web, BROKEN)
    assert half_broken.json("recheck", "reach-readable")["closed"]
    assert acme(half_broken)["reach"] == 100 and causes(half_broken).get("sample", 0) == 0
    half_broken.cli("reproduce", "--all")
    half_broken.cli("verify", "--live", "--route", f"*={web.origin}", "--delay", 0)


@pytest.mark.parametrize(
    ("forged", "what"),
    [({"tenths": 1000}, "the draw's tenths"), ({"size": 3}, "the draw's size"), ({"replaced_seed": "a"}, "the sample")],
)
def test_a_forged_draw_does_not_reproduce(forged, what, half_broken):
    half_broken.crawl()
    forge(half_broken, "evidence/acme/manifest.json", lambda data: data["draw"].update(forged), amend=True)
    (commit,) = half_broken.json("reproduce", code=1)["commits"]
    assert what in [one["what"] for one in commit["differences"]]


@pytest.mark.parametrize("per_brand", [40, 60, 100])
def test_a_small_budget_gives_a_smaller_sample_and_costs_no_points(per_brand, board, web):
    web.pages |= large_site(240)
    brand = web.brand("other", packages=["pypi"]) | ACME
    board.configure(brand, rubric="standard").crawl()
    full = acme(board)
    board.configure(brand, rubric="standard", crawl={"per_brand": per_brand, "per_crawl": 450})
    web.log.clear()
    said = board.cli("crawl", "--force").err
    small = acme(board)
    assert len(web.log) <= per_brand and "Set crawl.per_brand to 400" in " ".join(said.split())
    assert 5 <= len(small["pages"]) < 50 == len(full["pages"])
    assert small["scores"] == small["ceilings"] == full["scores"]
    board.cli("reproduce", "--all")
    board.cli("verify", "--live", "--route", f"*={web.origin}", "--delay", 0)


def test_the_old_default_budget_still_holds_a_redraw(half_broken, web):
    half_broken.configure(ACME, rubric="standard", own="acme", sample_seed="a", crawl={"per_brand": 60}).crawl()
    half_broken.crawl()
    repair(web, acme(half_broken)["sample"]["pages"])
    half_broken.crawl()
    assert acme(half_broken)["sample"]["redrawn"]
    half_broken.cli("reproduce", "--all")


def test_a_new_size_is_a_change_of_method(half_broken):
    first = half_broken.git("rev-parse", "HEAD")
    half_broken.configure(ACME, rubric="standard", own="acme", sample_seed="a", sample_size=120)
    assert half_broken.json("crawl")["bridge"]
    assert len(acme(half_broken)["pages"]) == 120 and set(causes(half_broken, first)) == {"method"}
    half_broken.cli("reproduce", "--all")


def test_a_scope_is_a_declaration_that_the_scorecard_shows(half_broken):
    scope = {"exclude": ["docs.acme.example/guide-*[02468]"]}
    half_broken.configure(ACME | {"scope": scope}, rubric="standard", own="acme", sample_seed="a").cli("crawl")
    assert acme(half_broken)["reach"] == 100 and set(causes(half_broken)) == {"declaration"}
    assert "leaves out https://docs.acme.example/guide-*" in " ".join(half_broken.cli("show", "acme").out.split())
    half_broken.configure(ACME | {"scope": {"exclude": "api"}}, rubric="standard")
    assert "'api' is not a glob" in half_broken.cli("crawl", code=2).err


def test_a_board_with_ten_page_samples_upgrades_and_nobody_loses_a_rank(board, web):
    web.pages |= large_site(240) | dict.fromkeys(BROKEN, SHELL)
    written = (Path(registry.__file__).parent / "data/rubrics/standard.yml").read_text()
    board.write("rubrics/ten.yml", re.sub(r"\nsample: .*", "", written).replace("id: standard", "id: ten"))
    board.configure(ACME, rubric="ten", crawl={"per_brand": 60, "per_crawl": 450})
    first = board.crawl()
    board.configure(ACME, rubric="standard", crawl={"per_brand": 60, "per_crawl": 450})
    bridge = board.json("crawl")["bridge"]
    between = board.brands("--at", bridge)["acme"]
    assert between["rank"] == acme(board)["rank"] == 1 and between["sample"]["provisional"]
    assert not acme(board)["sample"]["provisional"]
    assert {cause for cause, points in causes(board, first).items() if points} == {"method"}
    board.cli("reproduce", "--all")


def test_the_agents_name_goes_once_to_every_brand_and_says_whose_test_it_is(board, web):
    web.pages |= large_site(60)
    board.configure(ACME, rubric="standard").crawl()
    (test,) = [seen for seen in web.log if "testing as" in seen.headers["User-Agent"]]
    assert test.headers["User-Agent"].startswith("ProofboardBot/") and test.headers["User-Agent"].endswith(
        "Claude-User"
    )
    accepts = {seen.headers["Accept"] for seen in web.log if seen.url == test.url}
    assert "text/markdown, text/html, */*" == test.headers["Accept"] in accepts
