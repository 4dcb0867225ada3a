"""Addresses that never break, withdrawal, editions, and the files that other programs read."""

import codecs
import csv
import io
import json
import os
import re
import shutil
import subprocess
from urllib.parse import urljoin

import feedparser
import openpyxl
import pytest
from lxml import etree
from PIL import Image

from support.publisher import Publisher
from support.web import SHELL, redirect

SEEDS = range(int(os.environ.get("PROOFBOARD_ADDRESS_SEEDS", "1")))


def final_page(site, path):
    """Follows forwarding pages, as a browser would."""
    for _ in range(4):
        assert (site.root / path / "index.html").is_file(), f"{path} is missing"
        forward = re.search(r'http-equiv="refresh" content="0;url=([^"#]*)', site.read(f"{path}index.html"))
        if not forward:
            return path
        path = urljoin(f"http://site/{path}", forward[1]).removeprefix("http://site/")
    raise AssertionError(f"{path} forwards in a loop")


def check_file(site, path):
    data = (site.root / path).read_bytes()
    if path.endswith("index.html"):
        final_page(site, path.removesuffix("index.html"))
    elif path.endswith("feed.xml"):
        feed = feedparser.parse(io.BytesIO(data))
        assert not feed.bozo and feed.version == "atom10" and feed.feed.title, path
    elif path.endswith(".svg"):
        etree.fromstring(data)
    elif path.endswith(".json"):
        json.loads(data)
    elif path.endswith(".csv"):
        header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
        assert {len(row) for row in rows} <= {len(header)}, path


def published(site):
    """The theme's own files are left out."""
    return {str(file.relative_to(site.root)) for file in site.files() if "assets" not in file.parts}


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_every_address_ever_published_still_answers(board, build, seed):
    publisher = Publisher(board, seed)
    addresses = set()
    for step in publisher.steps():
        publisher.publish(step)
        site = build(board)
        gone = [f"/brands/{id}/" for brand in publisher.withdrawn for id in (brand["id"], *brand.get("was", ()))]
        addresses = {path for path in addresses | published(site) if not any(folder in path for folder in gone)}
        assert sorted(addresses - published(site)) == [], step
    for path in addresses:
        check_file(site, path)
    board.cli("reproduce", "--all")


@pytest.mark.slow
def test_a_renamed_brands_old_links_lead_to_it_and_a_removed_ones_say_so(board, web, build):
    acme, bolt = web.brand("acme") | {"name": "Acme"}, web.brand("bolt")
    first = board.configure(acme, bolt).crawl()[:12]
    del web.pages["https://acme.example/llms.txt"]
    board.crawl()
    old = "markets/tools/brands/acme/"
    entries = [entry.id for entry in feedparser.parse(build(board).root / old / "feed.xml").entries]
    board.configure(
        acme | {"id": "apex", "name": "Apex", "was": ["acme"]}, market={"id": "kit", "was": ["tools"]}
    ).crawl()
    site = build(board)
    assert final_page(site, old) == "markets/kit/brands/apex/"
    assert final_page(site, f"{old}at/{first}/aeo/") == f"markets/kit/brands/apex/at/{first}/aeo/"
    assert final_page(site, "markets/tools/matrix/") == "markets/kit/matrix/"
    assert f"proofboard show acme --market tools --rubric aeo --at {first}" in site.text(
        final_page(site, f"{old}at/{first}/aeo/")
    )
    assert site.read(f"{old}badge.svg") == site.read("markets/kit/brands/apex/badge.svg")
    renamed, *earlier = feedparser.parse(site.root / old / "feed.xml").entries
    assert "Apex" in renamed.title and [entry.id for entry in earlier] == entries != []
    assert "no longer listed" in site.text(final_page(site, "markets/tools/brands/bolt/"))
    assert "no longer listed" in site.read("markets/tools/brands/bolt/badge.svg")


@pytest.mark.slow
def test_a_withdrawn_brand_is_named_nowhere_and_past_figures_stay(board, web, build):
    brands = [web.brand("acme"), web.brand("zorvex", docs=True) | {"name": "Zorvex Labs"}, web.brand("heir")]
    keys = {"rubric": "standard", "also": ["aeo"]}
    board.configure(*brands, **keys).crawl_on("2026-03-01")
    web.pages["https://docs.zorvex.example/quickstart"] = SHELL
    web.pages["https://zorvex.example/robots.txt"] = "User-agent: Googlebot\nDisallow: /\n"
    note = {"date": "2026-03-09", "by": "brand", "text": "Zorvex objects."}
    brands[1] |= {"id": "zorvex-two", "was": ["zorvex"], "status": "under-review", "notes": [note]}
    board.configure(*brands, **keys).crawl_on("2026-03-10")
    web.pages["https://zorvex.example/"] = redirect("https://heir.example/")
    board.crawl_on("2026-03-20")
    keys["editions"] = [{"id": "march", "title": "March", "from": "2026-03-01", "to": "2026-03-10"}]
    before = build(board.configure(*brands, **keys))
    figures = {name: before.read(f"editions/march/{name}.csv") for name in ("leaderboard", "figures")}
    assert all("Zorvex Labs" in text for text in figures.values())
    assert Image.open(before.root / "editions/march/preview.png").size == (1200, 630)
    for path in published(before):
        check_file(before, path)

    board.configure(*brands, withdrawn=["zorvex-two"], **keys)
    for crawled in (False, True):
        if crawled:
            board.crawl_on("2026-04-01")
        site = build(board)
        assert [path for path, data in site.contents().items() if b"zorvex" in path.encode() + data.lower()] == []
        for name, text in figures.items():
            unnamed = text.replace("Zorvex Labs", "A withdrawn brand").replace("zorvex-two", "_withdrawn-1")
            assert site.read(f"editions/march/{name}.csv") == unnamed
        assert "A withdrawn brand" in site.text("editions/march/") and "A withdrawn brand" in site.read(
            "data/history.csv"
        )
        assert not [path for path, data in site.contents().items() if re.search(rb'href="[^"#]*_withdrawn', data)]


@pytest.mark.slow
def test_a_drops_lines_stay_on_its_page_and_the_scorecard_links_them(small, web, build):
    web.pages["https://acme.example/robots.txt"] += "User-agent: GPTBot\nDisallow: /\n"
    drop = small.crawl()[:12]
    small.crawl()
    site = build(small)
    assert "+ User-agent: GPTBot" in site.text(f"changes/{drop}/", "//*[@id='tools.acme']")
    assert site.page("markets/tools/brands/acme/").xpath(f"//a[contains(@href, 'changes/{drop}/#tools.acme')]")


@pytest.mark.slow
def test_a_crawl_that_moved_nothing_forwards_to_its_row_unless_it_is_the_latest(small, web, build):
    quiet = small.crawl()[:12]
    web.pages["https://acme.example/robots.txt"] += "User-agent: GPTBot\nDisallow: /\n"
    drop, also_quiet, latest = (small.crawl()[:12] for _ in range(3))
    site = build(small)
    for commit in (quiet, also_quiet):
        assert f'url=../#c-{commit}"' in site.read(f"changes/{commit}/index.html")
        assert f"#c-{commit}" in site.read(f"changes/{commit}/index.md")
        assert "Nothing." in site.text("changes/", f"//tr[@id='c-{commit}']")
    assert "No verdict, score or rank changed." in site.text(f"changes/{latest}/")
    assert site.page(f"changes/{drop}/").xpath("//a[starts-with(., 'Later')]/@href") == [f"../../changes/{latest}/"]


@pytest.mark.slow
def test_the_evidence_page_shows_no_headers_for_a_request_that_was_not_made(board, web, build):
    board.configure(web.brand("acme"), web.brand("bolt"), rubric="standard").crawl()
    site, path = build(board), "markets/tools/brands/bolt/evidence/"
    assert "service off" in site.text(path) and "testing as OAI-SearchBot" not in site.text(path)
    assert site.text(path).count("ProofboardBot/") == 1 + site.text(path).count("testing as Claude-User") == 2


@pytest.mark.slow
def test_an_edition_takes_an_introduction_keeps_text_as_text_and_outlives_its_entry(board, web, build):
    text = "<img src=x onerror=planted()> [a](//planted.example) {{ 7*7 }}"
    brand = web.brand("acme") | {"name": text, "notes": [{"date": "2026-03-01", "text": text}]}
    board.configure(web.brand("acme") | {"name": text}).crawl_on("2026-03-01")
    del web.pages["https://acme.example/llms.txt"]
    edition = {"id": "one", "title": text, "from": "2026-03-01", "to": "2026-03-10"}
    board.configure(brand, editions=[edition], market={"name": text}).crawl_on("2026-03-10")
    board.write("docs/editions/one/index.md", "Our *own* words.\n")
    site = build(board)
    assert "Our own words" in site.text("editions/one/") and text in site.text("editions/one/")
    for path in published(site):
        check_file(site, path)
        assert not path.endswith((".html", ".svg", ".xml")) or "<img src=x" not in site.read(path), path
    figures = site.read("editions/one/figures.csv")
    site = build(board.configure(brand))
    assert "No longer listed" in site.text("editions/one/") and site.read("editions/one/figures.csv") == figures


@pytest.mark.real
def test_libreoffice_opens_the_downloads_with_their_accents(board, web, build, tmp_path):
    assert shutil.which("soffice"), "Install Debian's libreoffice-calc-nogui."
    name = "Émile Škoda 東京"
    board.configure(web.brand("acme") | {"name": name}, web.brand("bolt") | {"name": "=1+1"}).crawl_on("2026-03-01")
    edition = {"id": "one", "from": "2026-03-01", "to": "2026-03-01"}
    site = build(board.configure(web.brand("acme") | {"name": name}, editions=[edition]))
    files = [site.root / path for path in ("data/scores.csv", "data/history.csv", "editions/one/leaderboard.csv")]
    # With no filter options at all, LibreOffice 7.4's converter reads any CSV as Windows-1252. These name no encoding.
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        [
            "soffice",
            profile,
            "--headless",
            "--infilter=CSV:44,34",
            "--convert-to",
            "xlsx",
            "--outdir",
            tmp_path,
            *files,
        ],
        check=True,
    )
    for file in files:
        assert file.read_bytes().startswith(codecs.BOM_UTF8), "Excel needs it"
        header, *rows = openpyxl.load_workbook(tmp_path / f"{file.stem}.xlsx").active.values
        first, second = (dict(zip(header, row, strict=True)) for row in rows)
        assert header[0] in ("commit", "market") and (first["name"], first["score"]) == (name, 100)
        assert second["name"] == "'=1+1"
