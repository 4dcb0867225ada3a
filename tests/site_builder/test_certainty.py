"""Intervals, rank ranges and cost on the built site, and the claims that they allow."""

import json
import shlex
from dataclasses import replace

import pytest

from proofboard.checks.scoring.brand_score import BrandScore, rank
from proofboard.site_builder.model.claims import lead_sentence
from proofboard.site_builder.model.interval_scale import IntervalScale
from proofboard.site_builder.rendering import formatting
from support.web import SHELL, page

CLOSE = "markets/close/"
BOLT = f"{CLOSE}brands/bolt/"
POOR = f"{CLOSE}brands/poor/"


def row(id, score, ends=None):
    intervals = {"overall": ends} if ends else {}
    return BrandScore(
        id, id, None, {"overall": score}, {}, {}, {}, 100, None, "content", 1, 1, 0, "", intervals=intervals
    )


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        ([row("a", 95, (90, 97)), row("b", 80, (70, 89.9))], "a leads."),
        ([row("a", 95, (90, 97)), row("b", 80, (70, 90))], "No sure leader: a and b could each be first."),
        (
            [row("a", 95, (90, 97)), row("b", 89, (89, 89)), row("c", 80, (60, 92))],
            "No sure leader: a and c could each be first.",
        ),
        ([row(id, 95, (90, 97)) for id in "abcde"], "No sure leader: a, b, c and 2 more could each be first."),
        ([row("a", 95), row("b", 95), row("c", 94)], "a and b share the lead."),
        ([], ""),
    ],
)
def test_a_leader_is_named_only_if_no_other_range_includes_first_place(rows, sentence):
    assert lead_sentence(rank(rows)) == sentence


def test_a_commit_with_no_ranges_has_plain_ranks_and_no_claim():
    rows = [replace(one, rank_range=None) for one in rank([row("a", 95), row("b", 94)])]
    assert [formatting.rank(one, 2) for one in rows] == ["1 of 2", "2 of 2"]
    assert lead_sentence(rows) == "" and IntervalScale.of(rows) is None


@pytest.mark.parametrize(
    ("lows", "start"), [([93] * 9 + [0], 90), ([91] * 10, 85), ([93, 93, 45], 40), ([93] * 5 + [0] * 5, 0)]
)
def test_the_scale_is_as_narrow_as_most_rows_allow(lows, start):
    scale = IntervalScale.of([row("a", low, (low, 100)) for low in lows])
    assert (scale.ticks[0], scale.ticks[-1]) == (start, 100)
    assert (scale.place(0), scale.place(start), scale.place(100)) == (0, 0, 100)


@pytest.mark.slow
def test_a_rank_has_its_range_wherever_it_is_shown(sampled):
    permanent = sampled.link(BOLT, "their permanent scorecard")
    for path in ("", CLOSE, BOLT, permanent, "brands/", "editions/first/"):
        assert "2 (1–2)" in sampled.text(path), path
    for file in (f"{BOLT}badge.svg", f"{BOLT}index.md", f"{CLOSE}index.md", "brands/index.json", "sitemap.md"):
        assert "2 (1–2)" in sampled.read(file), file
    assert sampled.rows(CLOSE, "leaderboard")[2][:2] == ["3", "poor"]


@pytest.mark.slow
def test_the_interval_and_the_cost_go_with_the_score(sampled):
    bolt = sampled.board.brands("--market", "close")["bolt"]
    ends = "{:.1f}–{:.1f}".format(*bolt["intervals"]["overall"])
    tokens = formatting.estimate(bolt["cost"]["tokens"])
    assert {ends, tokens} < set(sampled.rows(CLOSE, "leaderboard")[1])
    assert "where two intervals overlap" in sampled.read(f"{CLOSE}index.md")
    for path in (BOLT, sampled.link(BOLT, "their permanent scorecard")):
        summary = sampled.text(path, "//div[@class='pb-summary']")
        for words in (ends, f"about {tokens} tokens An estimate.", "characters beside", "pages sought", "Ways in"):
            assert words in summary
    [download] = [one for one in json.loads(sampled.read(f"{CLOSE}scores.json")) if one["brand"] == "bolt"]
    assert all(download[key] == bolt[key] for key in ("intervals", "rank_range", "cost"))


@pytest.mark.slow
def test_pages_name_the_leader_or_else_the_group(sampled):
    glance = "//dl[@class='pb-glance']/div[1]"
    assert sampled.text(CLOSE, glance).startswith("Could be first <i>Acme</i> , bolt no sure leader")
    assert sampled.text("markets/clear/", glance) == "In the lead <i>Acme</i> of 2 ranked"
    assert sampled.text("leaderboards/").count("No sure leader") == sampled.text("").count("no sure leader") == 1
    for text in (sampled.text("editions/first/"), sampled.read("llms.txt").replace("&lt;", "<").replace("&gt;", ">")):
        assert "No sure leader: <i>Acme</i> and bolt could each be first." in text and "<i>Acme</i> leads." in text
    marked_up = [file for file in sampled.files() if file.suffix in (".html", ".svg", ".xml", ".md")]
    assert not [file for file in marked_up if b"<i>Acme" in file.read_bytes().split(b"\n---\n")[-1]]


@pytest.mark.slow
def test_the_site_says_how_to_be_surer(sampled):
    [pair] = sampled.board.json("show", "--market", "close")["markets"][0]["to_separate"]
    assert f"sample_size: {pair['sample_size']}" in sampled.text(CLOSE, "//*[@id='surer']")
    assert not sampled.page("markets/clear/").xpath("//*[@id='surer']")
    command = shlex.split(sampled.text(BOLT, "//h2[@id='census']/following-sibling::pre[1]"))
    assert command[:2] == ["proofboard", "audit"] and command[-4:] == ["--exclude", "/<b>old</b>/*", "--pages", "all"]


@pytest.mark.slow
def test_a_long_sample_opens_with_its_worst_pages_and_no_check_lists_them_all(sampled):
    card = sampled.page(POOR)
    results = card.xpath("//div[@class='pb']/table[contains(@class, 'pb-pages')]/tbody/tr/td[1]/span/text()")
    assert results == ["No content without JavaScript"] * 10
    assert len(card.xpath("//details[@id='more-pages'][not(@open)]//tbody/tr")) == 10
    lists = [one.text_content() for one in card.xpath("//p[@class='pb-subjects']/span")]
    assert lists and all(one.count("https://") <= 5 for one in lists)
    assert card.xpath("//h3[starts-with(., 'Reported, but not scored')]/following-sibling::ul/li[@id='https']")


@pytest.mark.slow
def test_an_arrow_a_mover_or_a_feed_entry_needs_a_change_that_a_site_made(board, web, build):
    def publish(id, names, shells=()):
        docs = f"https://docs.{id}.example"
        web.pages[f"{docs}/"] = page(f"{docs}/", " ".join(f'<a href="/{name}">{name}</a>' for name in names))
        for name in names:
            text = " ".join(f"Step {n} of the {name} page stores one more document." for n in range(40))
            web.pages[f"{docs}/{name}"] = SHELL if name in shells else page(f"{docs}/{name}", f"<p>{text}</p>")

    def news():
        site = build(board)
        arrows = site.page("markets/tools/").xpath("//tr[.//*[contains(@class, 'pb-move')]]/th/a/text()")
        return arrows, "Largest move" in site.text("markets/tools/"), site.read("feed.xml").count("<entry>")

    names = ["quickstart", *(f"guide-{n}" for n in range(5))]
    more = [f"extra-{n}" for n in range(6)]
    board.configure(web.brand("acme", docs=True), web.brand("bolt", docs=True), rubric="standard")
    publish("acme", names)
    publish("bolt", names, names[-1:])
    board.crawl_on("2026-01-01")
    publish("acme", names + more, more)
    board.crawl_on("2026-01-08", force=True)
    found = board.json("diff")
    assert found["ranks"] and {part["cause"] for one in found["changes"] for part in one["causes"]} == {"sample"}
    assert news() == ([], False, 0)
    publish("bolt", names, names[1:])
    board.crawl_on("2026-01-15", force=True)
    assert news() == (["acme", "bolt"], True, 1)
