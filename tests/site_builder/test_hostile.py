import csv
import io
import json

import lxml.html
import markdown
import pytest
import yaml
from lxml import etree
from markdown_it import MarkdownIt
from mkdocs.utils.meta import get_data

ACME = "markets/tools/brands/acme/"


def assert_inert(tree, where):
    for node in tree.iter(etree.Element):
        assert not [name for name in node.attrib if name.startswith("on")], where
        assert not any("planted" in node.get(name, "") for name in ("href", "src")), where
        assert node.get("src") != "x", where
        if node.tag == "script" and node.get("type") != "application/ld+json":
            assert "planted" not in (node.text or ""), where
    assert "a private note" not in "".join(tree.itertext()), where


def test_in_html(hostile):
    for file in hostile.files("*.html"):
        tree = lxml.html.fromstring(file.read_text())
        assert_inert(tree, file)
        assert len(tree.xpath("//h1")) == 1, file
        assert not {"\x01", "\x02", "\u202e"} & set(file.read_text()), file
    name, tree = f"=1+1 {hostile.planted}", hostile.page(ACME)
    assert tree.xpath("string(//h1)") == name
    assert tree.xpath("string(//head/title)").startswith(name)
    assert tree.xpath("//meta[@name='description']/@content")[0].startswith(name)
    assert tree.xpath("//meta[@property='og:title']/@content")[0].startswith(name)
    assert json.loads(tree.xpath("string(//script[@type='application/ld+json'])"))["about"]["name"] == name
    evidence = hostile.text(f"{ACME}evidence/")
    assert "Server: <img src=x onerror=planted()>".lower() in evidence.lower()
    assert "Disallow: / # </title></script><script>planted()" in evidence


@pytest.mark.parametrize("reader", ["commonmark", "python-markdown"])
def test_in_markdown(hostile, reader):
    snippets = {"pymdownx.snippets": {"base_path": [str(hostile.board.root)]}}
    extensions = ["attr_list", "tables", "fenced_code", "pymdownx.snippets"]
    render = {
        "commonmark": MarkdownIt("commonmark", {"html": True}).enable("table").render,
        "python-markdown": lambda text: markdown.markdown(text, extensions=extensions, extension_configs=snippets),
    }[reader]
    trees = {}
    for file in (*hostile.files("*.md"), hostile.root / "llms.txt"):
        tree = trees[file] = lxml.html.fromstring(render(get_data(file.read_text())[0]))
        assert_inert(tree, file)
        assert len(tree.xpath("//h1")) == 1 and not tree.xpath("//img | //script"), file
    assert trees[hostile.root / ACME / "index.md"].xpath("string(//h1)") == f"=1+1 {hostile.planted}"
    rows = trees[hostile.root / "markets/tools/index.md"].xpath("(//table)[1]/tbody/tr")
    assert [row[1][0].text_content() for row in rows] == ["- a\ufffdb\ufffdc", f"=1+1 {hostile.planted}"]


def test_in_front_matter(hostile):
    front = yaml.safe_load(hostile.read(f"{ACME}index.md").split("\n---\n")[0])
    assert front["title"] == f"=1+1 {hostile.planted}: standard scorecard"
    assert set(front) == {"title", "description", "date", "canonical_url"}


def test_in_svg_atom_and_the_sitemap(hostile):
    for file in (*hostile.files("*.svg"), *hostile.files("*.xml")):
        tree = etree.parse(file).getroot()
        assert_inert(tree, file)
        assert not tree.xpath("//*[local-name()='script' or local-name()='img']"), file
    assert "=1+1 </title></script>" in "".join(etree.parse(hostile.root / ACME / "badge.svg").getroot().itertext())
    entry = etree.parse(hostile.root / ACME / "feed.xml").find("{*}entry")
    assert entry.findtext("{*}title").startswith(f"=1+1 {hostile.planted}")


def test_in_csv(hostile):
    for file in hostile.files("*.csv"):
        rows = list(csv.DictReader(io.StringIO(file.read_text())))
        assert {row["name"][:5] for row in rows} == {"'=1+1", "'- a\ufffd"}, file


def test_in_the_search_index(hostile):
    found = json.loads(hostile.read("search/search_index.json"))["docs"]
    assert any(entry["location"].startswith(ACME) for entry in found)
    assert not any(
        "<script" in entry[key] or "<img src=x" in entry[key] for entry in found for key in ("title", "text")
    )
