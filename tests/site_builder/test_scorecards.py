import json
import re
import shlex

import pytest
from lxml import etree

from proofboard.evidence.readers.robots import Robots

pytestmark = pytest.mark.slow

MARKET = "markets/vector-db/"
TOOLS = "markets/tools/"
ACME = f"{TOOLS}brands/acme/"


def widths(node, xpath):
    return [float(style.removeprefix("width:").removesuffix("%")) for style in node.xpath(f"{xpath}/@style")]


def test_a_scorecard_opens_with_the_funnel_and_a_row_for_each_page(story):
    brand, card = story.board.brands()["bolt"], story.page(f"{TOOLS}brands/bolt/")
    assert widths(card, "//*[@id='funnel']//span") == [stage["remaining"] for stage in brand["funnel"]]
    assert card.xpath("//article//h2/@id")[:2] == ["pages", "problems"]
    rows = card.xpath("//table[contains(@class, 'pb-pages')]/tbody/tr")
    by_url = {f"https://{row[0].text_content()}": row for row in rows}
    assert set(by_url) == {page["url"] for page in brand["pages"]}
    shown = {page["result"]: by_url[page["url"]] for page in brand["pages"]}
    assert shown["cut"].xpath(".//i/@class") == ["pb-menu", "pb-past"] and "cut off" in shown["cut"].text_content()
    assert shown["read"].xpath(".//i/@class")[-1] == "pb-content"
    assert "No content without JavaScript" in shown["shell"].text_content()
    assert "This page " in shown["shell"][1].text_content() and "https://" not in shown["shell"][1].text_content()


def test_every_page_with_a_score_draws_its_ceiling(story):
    shy, folder = story.board.brands()["shy"], f"{TOOLS}brands/shy/"
    score, ceiling = shy["scores"]["overall"], shy["ceilings"]["overall"]
    assert ceiling > score
    for path in ("", TOOLS):
        assert story.page(path).xpath("//tr[th/a='shy']//*[@class='pb-plot']/*[@class='pb-hatch']"), path
    for path in (folder, story.link(folder, "their permanent scorecard").partition("#")[0]):
        assert round(ceiling - score, 1) in widths(story.page(path), "//span[@class='pb-hatch']"), path
    assert f"up to {ceiling:.1f}" in story.read(f"{folder}badge.svg")
    row = next(row for row in story.rows(TOOLS, "leaderboard") if row[1] == "shy")
    assert row[2] == f"{score:.1f}"
    assert row[5:8] == [f"+{ceiling - score:.1f}", f"{shy['reach']:.1f}", f"{shy['ease']:.1f}"]
    assert "guide-1" not in story.text(folder, "//section[contains(@class, 'pb-is-fail')]//*[@class='pb-fail']/..")
    for path in ("", "method/"):
        assert "What we could not see earns nothing, and is never called a failure" in story.text(path)


def test_a_held_answer_is_shown_with_its_failed_attempt(story):
    for path in (f"{TOOLS}brands/flaky/", f"{TOOLS}brands/flaky/evidence/"):
        note = story.text(path, "//p[b='Held.']")
        assert "kept from 2026-01-08" in note and "at 2026-01-16 06:00 UTC ended in 503" in note


def test_a_warning_is_no_tick_and_no_adoption(demo):
    table = f"{MARKET}rubrics/access-readability/"
    brands = demo.board.brands("--rubric", "access-readability")
    id, check = next((id, c) for id, b in brands.items() for c in b["checks"] if c["warning"] and c["status"] == "pass")
    card = demo.page(f"{MARKET}brands/{id}/rubrics/access-readability/")
    assert card.xpath(f"//section[@id='{check['id']}']") and not card.xpath(f"//li[@id='{check['id']}']")
    column = demo.page(f"{table}matrix/").xpath("//table[@id='matrix']/thead//th/a/text()").index(check["title"])
    assert (
        next(row for row in demo.rows(f"{table}matrix/", "matrix") if row[0] == brands[id]["name"])[column + 1] == "!"
    )
    same = [one for brand in brands.values() for one in brand["checks"] if one["id"] == check["id"]]
    passed = sum(one["status"] == "pass" and not one["warning"] for one in same)
    assert f"{check['title']} {passed} of " in demo.text(table)


def test_checks_of_no_weight_look_unscored(story):
    problems = [c for c in story.board.checks("acme").values() if c["status"] in ("fail", "warn")]
    unscored = {check["id"] for check in problems if not check["weight"]}
    card = story.page(ACME)
    assert unscored and set(card.xpath("//section[contains(@class, 'pb-is-unscored')]/@id")) == unscored
    assert not card.xpath("//section[contains(@class, 'pb-is-unscored')]//*[contains(@class, 'pb-fail')]")
    assert story.text(ACME, "//h2[@id='problems']") == f"Problems ({len(problems) - len(unscored)})"


def test_the_history_links_the_lines_of_a_drop(story):
    path, anchor = story.link(ACME, "The lines that changed").split("#")
    assert "2026-01-08" in story.text(path, "//h1")
    assert '<div id="root">' in story.text(path, f"//*[@id='{anchor}']")


def test_cite_leads_to_todays_rank_though_only_rivals_moved(story):
    brands = story.board.brands()
    then = story.board.brands("--at", "2026-01-08")["acme"]["rank"]
    path, anchor = story.link(ACME, "their permanent scorecard").split("#")
    assert then != brands["acme"]["rank"] == 2 and brands["acme"]["rank_range"] == [2, 3]
    assert story.text(path, f"//*[@id='{anchor}']") == "2 (2–3) of 4 from 2026-01-16"
    assert re.search(rf"Rank on 2026-01-08 {then} (\(.–.\) )?of 4", story.text(path))


def test_the_commands_check_that_brand_alone(story):
    install, clone, *commands = story.page(ACME).xpath("string(//*[@id='reproduce']/following::pre[2])").splitlines()
    assert install.startswith("pipx install ") and clone == "git clone https://git.example/tools board"
    show, reproduce, live = (shlex.split(line.removesuffix(" --board board"))[1:] for line in commands)
    assert [brand["id"] for brand in story.board.json(*show)["markets"][0]["brands"]] == ["acme"]
    assert reproduce[-2:] == ["--brand", "acme"] and story.board.json(*reproduce)["ok"]
    assert live[0] == "verify" and live[-3:] == ["--live", "--brand", "acme"]


def test_notes_statuses_and_the_own_brand_go_with_the_rank(story):
    for path in ("", TOOLS, f"{TOOLS}matrix/", "brands/"):
        text = story.text(path)
        assert all(words in text for words in ("bolt under review brand replied", "flaky publisher's own")), path
        assert "out excluded note" in text, path
    for path in (TOOLS, f"{TOOLS}brands/bolt/"):
        assert "The brand's reply, 2026-01-02. We <b>moved</b>." in story.text(path)
    assert "It is our sponsor." in story.text(f"{TOOLS}brands/out/")
    assert "under review" in story.read(f"{TOOLS}brands/bolt/badge.svg")


def test_the_badge_says_what_it_measures_and_has_both_snippets(story):
    assert "docs that reach AI agents" in "".join(etree.parse(story.root / ACME / "badge.svg").getroot().itertext())
    address = f"https://boards.example/tools/{ACME}"
    assert f"]({address}badge.svg)]({address})" in story.text(ACME, "//code[@class='language-markdown']")
    assert f'<a href="{address}"><img src="{address}badge.svg"' in story.text(ACME, "//code[@class='language-html']")


def test_a_permanent_scorecard_links_the_weights_and_rules_of_its_version(board, web, build):
    brand = web.brand("acme")
    del web.pages["https://acme.example/llms.txt"]
    for version, weight in ((1, 7), (2, 3)):
        changes = [{"version": n + 1, "date": "2026-01-01", "note": "A weight."} for n in range(version)]
        rubric = {"id": "house", "version": version, "extends": "aeo", "weights": {"llms-txt-present": weight}}
        board.write("rubrics/house.yml", json.dumps(rubric | {"changes": changes}))
        commit = board.configure(brand, rubric="house").crawl()
        if version == 1:
            old = f"{ACME}at/{commit[:12]}/house/"
    board.configure(brand, rubric="aeo").crawl()
    site, check = build(board), board.checks("acme")["llms-txt-present"]
    assert site.link(old, check["title"]) == "method/rubrics/house/v1/#llms-txt-present"
    assert not [link for link in site.page(old).xpath("//div[@class='pb']//a/@href") if "method/checks/" in link]
    rule = site.text("method/checks/llms-txt-present/", "//div[h2='The rule']/p")
    for address, weight in (("v1/", "7"), ("v2/", "3")):
        assert site.text(f"method/rubrics/house/{address}", "//tr[@id='llms-txt-present']/td[2]") == weight
        assert rule in site.text(f"method/rubrics/house/{address}")
    assert "This board used it from" in site.text("method/rubrics/house/")
    assert "house no longer used" in site.text("method/")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("User-agent: *\nCrawl-delay: 5\n", ""),
        ("", "User-agent: *\nCrawl-delay: 5\n"),
        ("User-agent: Googlebot\nCrawl-delay: 5\n", "User-agent: *\nDisallow: /private\n"),
    ],
)
def test_the_bot_pages_snippet_blocks_nobody_else(story, before, after):
    snippet = story.page("bot/").xpath("string(//code[@class='language-text'])")
    robots = Robots(f"{before}\n{snippet}\n\n{after}".encode())
    assert not any(one.allowed for one in robots.readings("ProofboardBot", "https://acme.example/"))
    assert all(one.allowed for one in robots.readings("Googlebot", "https://acme.example/"))
