"""What the site tells its readers about a change, and what follows a brand through the board's edits."""

import re
import xml.etree.ElementTree as ET

import feedparser
import pytest

from support.docs_sites import docs_page, docs_site, large_site, serve
from support.recorded import DOCS, HOME
from support.sample_pages import urlset
from support.web import SHELL, Reply

pytestmark = pytest.mark.slow
ACME = {"id": "acme", "name": "Acme", "domain": HOME, "docs": DOCS}
CARD = "markets/tools/brands/acme/"


def titles(site, folder):
    return [entry.title for entry in feedparser.parse(site.read(f"{folder}feed.xml")).entries]


def test_a_change_of_sample_is_no_news_anywhere(board, web, build):
    pages = serve(web, large_site(12))
    board.configure(ACME, web.brand("bolt"), rubric="standard").crawl_on("2026-03-01")
    web.pages |= {
        f"{DOCS}sound": docs_page("Sound", sentences=30),
        f"{DOCS}sitemap.xml": urlset(*pages, f"{DOCS}sound"),
    }
    board.crawl_on("2026-03-09")
    web.pages |= {f"{DOCS}new": SHELL, f"{DOCS}sitemap.xml": urlset(*pages, f"{DOCS}sound", f"{DOCS}new")}
    editions = [{"id": "march", "from": "2026-03-01", "to": "2026-03-17"}]
    board.configure(ACME, web.brand("bolt"), rubric="standard", editions=editions).crawl_on("2026-03-17")
    site = build(board)
    assert board.json("diff")["changes"][0]["after"] < board.json("diff")["changes"][0]["before"]
    assert titles(site, "") == titles(site, CARD) == []
    assert "No ranked brand's score moved" in site.text("editions/march/")
    assert "Largest move" not in site.text("markets/tools/")


def test_the_method_tables_link_leads_to_its_figures(board, web, build):
    serve(web, docs_site(9))
    brands = ACME, web.brand("bolt")
    board.configure(*brands).crawl()
    board.configure(*brands, rubric="standard").crawl()
    site = build(board)
    table = "method/rubrics/standard/"
    figures = re.search(r"\d+ stayed.*Largest move: .*?\d\.\d", site.text(table))[0]
    text = site.text(site.link(table, "Against aeo@2"))
    assert figures in text and "became unranked" not in text
    before = board.brands("--at", "HEAD~2")
    for id, brand in board.brands().items():
        assert f"{brand['name']} {before[id]['scores']['overall']} {brand['scores']['overall']}" in text


def test_history_names_and_events_follow_a_brand_to_another_market(board, web, build):
    acme, bolt = web.brand("acme") | {"name": "Oldname"}, web.brand("bolt")

    def crawl(day, one, two):
        markets = [{"id": "one", "brands": one}, {"id": "two", "brands": two}]
        board.configure(markets=markets).crawl_on(f"2026-03-{day}", force=True)

    crawl(10, [acme, bolt], [bolt])
    del web.pages[f"{HOME}llms.txt"]
    crawl(11, [acme, bolt], [bolt])
    apex = acme | {"id": "apex", "name": "Apex", "was": ["acme"]}
    crawl(12, [bolt], [bolt, apex])
    reply = {"date": "2026-03-13", "by": "brand", "text": "We object\nto this.\n\nPlease look again."}
    crawl(13, [bolt], [bolt, apex | {"status": "excluded", "notes": [reply]}])
    site = build(board)
    card = "markets/two/brands/apex/"
    said = " | ".join(titles(site, card))
    assert all(words in said for words in ("overall from 100.0", "joined the market", "new note", "became unranked"))
    assert titles(site, "markets/one/brands/acme/") == titles(site, card)
    assert "formerly Oldname" in site.text(card) and "Oldname" in site.read("brands/index.json")
    assert site.text(card, "//div[@class='pb-history']").count("in one") >= 2
    paragraphs = site.page(card).xpath("//div[contains(@class, 'pb-editorial')]/p")
    assert [one.text_content().split(". ")[-1] for one in paragraphs] == ["We object to this.", "Please look again."]
    assert "<p>Please look again.</p>" in site.read(f"{card}feed.xml")
    for command in (["show"], ["show", "apex"], ["diff"]):
        assert "\\n" not in board.cli(*command).out and "\n    Please look again." in board.cli(*command).out


def test_a_removed_brands_badge_has_the_date_of_its_last_score(board, web, build):
    acme, bolt = web.brand("acme"), web.brand("bolt")
    board.configure(acme, bolt, own="bolt").crawl_on("2026-03-01")
    board.crawl_on("2026-03-03")
    board.configure(acme, bolt, own="bolt", crawl={"grace_days": 0})
    web.pages[HOME] = Reply("No", 403)
    board.crawl_on("2026-03-10")
    board.configure(bolt, own="bolt").crawl_on("2026-03-11")
    assert "Last scored on 2026-03-01" in build(board).read(f"{CARD}badge.svg")


def test_letting_the_crawler_in_has_its_place_and_is_no_failure(story):
    section = story.page("markets/tools/brands/shy/").xpath("//section[contains(@class, 'pb-problem')]")[0]
    assert section.get("id") == "crawler-access" and "pb-is-not_measured" in section.get("class")
    assert "points at stake" in section.text_content() and "ProofboardBot a group of its own" in section.text_content()
    assert "Disallow: /guide-1" in section.text_content()


def test_counts_agree_with_the_lists_and_no_page_shows_our_own_names(demo):
    for id, brand in demo.board.brands().items():
        page = demo.page(f"markets/vector-db/brands/{id}/")
        counts = brand["scored_checks"]
        listed = page.xpath("//div[@class='pb-passed']/ul[not(preceding-sibling::h3)]/li")
        problems = page.xpath("//section[contains(@class, 'pb-is-fail') or contains(@class, 'pb-is-warn')]")
        assert (len(listed), len(listed) + len(problems)) == (counts["passed"], counts["measured"])
    for file in demo.files("index.html"):
        path = str(file.relative_to(demo.root)).removesuffix("index.html")
        text = "".join(demo.page(path).xpath("//article//text()[not(ancestor::pre or ancestor::code)]"))
        assert not re.search(r"\b0 of 0\b|`|prerequisite absent|__usage|robots unreadable", text), path


def test_a_downloaded_chart_stands_alone(demo):
    edition = "editions/first-report/"
    links = demo.page(edition).xpath("//figcaption/a")
    day = demo.board.json("report", "first-report")["to_time"][:10]
    assert len({link.get("download") for link in links}) == len(links) >= 5
    for link in links:
        assert "vector-db" in link.get("download") and link.get("download").endswith(f"{day}.svg")
        words = " ".join(ET.fromstring(demo.read(link.get("href").removeprefix("../../"))).itertext())
        assert all(part in words for part in (demo.board.json("show")["title"], "Vector databases", day, edition))
