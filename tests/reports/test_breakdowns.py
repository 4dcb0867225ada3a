"""Tags, a market broken down by tag and by generator, and obstacles by the reach that they cost."""

import csv
import io
import json

import pytest

import proofboard
from support.boards import cli
from support.docs_sites import docs_page
from support.sample_pages import sound_page, urlset
from support.web import SHELL, Reply

SPHINX = '<script src="_static/doctools.js"></script>'
DOXYGEN = '<meta name="Generator" content="Doxygen 1.9.4">'


def docs_brand(web, id, pages=10, head="", sentences=30, **declared):
    home, docs = f"https://{id}.example/", f"https://docs.{id}.example/"
    urls = [docs, *(f"{docs}guide-{n}" for n in range(1, pages))]
    web.pages[home] = sound_page(home, f'<a href="{docs}">Docs</a>')
    web.pages[f"{docs}sitemap.xml"] = urlset(*urls)
    web.pages |= {url: docs_page(url, head=head, sentences=sentences) for url in urls}
    return {"id": id, "domain": home, "docs": docs, **declared}


def test_init_keeps_a_spreadsheets_names_and_tags_and_lists_what_it_ignored(tmp_path):
    rows = 'Project,Website,Category,Tags,Stars,Owner\nAcme,acme.example,Message Queues,"Open source; SaaS",5,Jo\n'
    (tmp_path / "list.csv").write_text(f"{rows}Bolt,bolt.example,,,1,Jo\n")
    done = cli("init", tmp_path / "board", "--from", tmp_path / "list.csv")
    assert "ignored: Stars, Owner." in done.out
    config = proofboard.config.load(tmp_path / "board")
    assert [brand.name for brand in config.brands.values()] == ["Acme", "Bolt"]
    assert config.markets[0].about("acme-example").tags == ("Message Queues", "Open source", "SaaS")


def test_tags_reach_every_output_and_may_differ_between_markets(board, web):
    acme, bolt = web.brand("acme") | {"tags": ["Queues", "=SaaS"]}, web.brand("bolt")
    markets = [{"id": "one", "brands": [acme, bolt]}, {"id": "two", "brands": [acme | {"tags": "Caches"}]}]
    board.configure(markets=markets).crawl()
    assert {id: brand["tags"] for id, brand in board.brands().items()} == {"acme": ["Queues", "=SaaS"], "bolt": []}
    assert board.brands("--market", "two")["acme"]["tags"] == ["Caches"]
    assert list(board.brands("--tag", "queues")) == ["acme"]
    assert "'Queues'" in board.cli("show", "--tag", "Queus", code=2).err
    assert next(csv.DictReader(io.StringIO(board.cli("export", "--format", "csv").out)))["tags"] == "Queues;' =SaaS"
    assert json.loads(board.cli("export", "--format", "json").out)["results"][0]["tags"] == ["Queues", "=SaaS"]
    with proofboard.open_board(board.root) as opened:
        assert opened.leaderboard().brands[0].tags == ("Queues", "=SaaS")
    bolt["tags"] = ["Queues"]
    web.log.clear()
    board.configure(markets=markets).cli("crawl")
    assert not web.log and board.brands()["bolt"]["tags"] == ["Queues"]
    board.cli("reproduce", "--all")


@pytest.mark.slow
def test_a_report_breaks_a_market_down_and_its_obstacles_go_by_outcome(board, web):
    brands = [
        docs_brand(web, "acme", 40, SPHINX, tags=["Queues"]),
        docs_brand(web, "bolt", 10, SPHINX, tags=["queues", "Caches"]),
        docs_brand(web, "thin", 2, DOXYGEN, sentences=3),
        docs_brand(web, "down", tags=["Caches"]),
    ]
    web.pages["https://docs.bolt.example/guide-1"] = SHELL
    web.pages["https://docs.bolt.example/guide-2"] = Reply("No", 403)
    web.pages["https://docs.bolt.example/guide-3"] = Reply("Gone", 404)
    web.pages["https://down.example/"] = web.pages["https://docs.down.example/"] = Reply("Down", 503)
    board.configure(*brands, rubric="standard", sample_size=10).crawl()
    shown = board.brands()
    [market] = board.json("report")["markets"]

    queues, caches, untagged = (
        next(one for one in market["by_tag"] if one["name"] == name) for name in ("Queues", "Caches", "No tag")
    )
    assert [(one["brands"], one["ranked"]) for one in (queues, caches, untagged)] == [(2, 2), (2, 1), (1, 1)]
    assert queues["mean"] == pytest.approx(
        (shown["acme"]["scores"]["overall"] + shown["bolt"]["scores"]["overall"]) / 2, abs=0.06
    )
    assert queues["interval"][0] < queues["mean"] <= queues["interval"][1]
    assert [(one["name"], one["brands"]) for one in market["by_generator"]] == [
        ("Sphinx", 2),
        ("Doxygen", 1),
        ("Not seen", 1),
    ]

    lost = {one["outcome"]: one["reach"] for one in market["obstacles"]}
    assert lost == {"thin": pytest.approx((100 - shown["thin"]["reach"]) / 3, abs=0.1), "shell": 3.3, "dead": 3.3}
    assert "JavaScript" not in market["obstacles"][0]["title"]
    assert "Doxygen" in board.cli("report").out
