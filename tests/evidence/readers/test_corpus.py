"""The readers against public recordings. docs/accuracy.md publishes these counts."""

import base64
import json

import pytest

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.json_ld import read_block
from proofboard.evidence.readers.json_text import read_json
from proofboard.evidence.readers.llms_txt import front_matter_keys, read_outline
from proofboard.evidence.readers.page import author, stated_dates
from proofboard.evidence.readers.pagespeed import read_pagespeed
from proofboard.evidence.readers.registries import read_npm, read_pypi
from proofboard.evidence.readers.robots import Robots
from proofboard.evidence.readers.shells import shell_sign
from proofboard.evidence.readers.sitemap import read_sitemap
from proofboard.evidence.readers.text import ParseError, file_kind
from proofboard.evidence.readers.walls import wall_in_body
from support.recorded import HOME

pytestmark = pytest.mark.corpus


def text_of(path):
    return texts.decode(path.read_bytes())


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wall_of(path):
    source = text_of(path)
    return wall_in_body(source, read_page(source))


@pytest.fixture(scope="module")
def articles(corpus):
    """By name: our reading of the page, the expected metadata, and the expected article."""
    return {
        folder.name: (
            read_page(text_of(folder / "source.html")),
            json.loads(text_of(folder / "expected-metadata.json")),
            read_page(text_of(folder / "expected.html")),
        )
        for folder in (corpus / "html/readability").iterdir()
    }


def disagreeing(articles, agrees):
    assert len(articles) == 23
    return {name for name, article in articles.items() if not agrees(*article)}


def test_googles_robots_cases(corpus):
    cases = rows(corpus / "robots/google-cases.jsonl")
    assert (len(cases), sum(case["we_differ"] for case in cases)) == (124, 3)
    for case in cases:
        decision = Robots(base64.b64decode(case["robots_b64"])).decide(case["user_agent"], case["url"])
        assert decision.allowed == (case["expected_allowed"] != case["we_differ"]), case


def test_every_reader_takes_every_file(corpus):
    paths = [path for path in corpus.rglob("*") if path.is_file()]
    assert len(paths) > 400
    for path in paths:
        data, text = path.read_bytes(), text_of(path)
        page = read_page(text)
        for reader in (file_kind, front_matter_keys, read_block, read_json, read_npm, read_pagespeed, read_pypi):
            reader(text)
        author(page), list(stated_dates(page)), wall_in_body(text, page)
        Robots(data).readings("GPTBot", HOME)
        lines = [link.line for link in read_outline(text).links]
        lines += [error.line] if (error := read_sitemap(data).error) else []
        assert max(lines, default=1) <= len(texts.lines(text)), path


def test_shells_are_shells_and_no_walls(corpus):
    paths = list((corpus / "spa-shells").iterdir())
    assert [(bool(shell_sign(read_page(text_of(path)))), wall_of(path)) for path in paths] == [(True, None)] * 4


def test_no_article_is_a_shell_or_a_wall(corpus, articles):
    assert disagreeing(articles, lambda page, *_: not shell_sign(page)) == set()
    assert not any(map(wall_of, corpus.glob("html/readability/*/source.html")))


def test_the_body_alone_identifies_eight_of_ten_walls(corpus):
    walls = {path.name: wall_of(path) for path in (corpus / "waf").iterdir()}
    assert sorted(wall.vendor for wall in walls.values() if wall) == [
        "Akamai",
        *["Cloudflare"] * 3,
        *["Imperva"] * 2,
        *["an unknown vendor"] * 2,
    ]
    missed = {name.partition("--")[0] for name, wall in walls.items() if not wall}
    assert missed == {"blocked", "unavailable"}


def test_language(articles):
    assert disagreeing(articles, lambda page, expected, _: page.lang == (expected.get("lang") or "")) == set()


def test_presence_of_an_author(articles):
    found = disagreeing(articles, lambda page, expected, _: bool(author(page)) == bool(expected["byline"]))
    # Both do name an author, where the labels have none.
    assert found == {"tumblr", "wordpress"}


def test_each_expected_date_is_found(articles):
    def agrees(page, expected, _):
        return not expected["publishedTime"] or expected["publishedTime"][:10] in [d[:10] for d in stated_dates(page)]

    assert disagreeing(articles, agrees) == set()


def test_depth_of_the_main_content(articles):
    def agrees(page, _, article):
        return all((page.words >= least) == (article.words >= least) for least in (100, 300))

    # Its teasers are not marked as such, so they count as content.
    assert disagreeing(articles, agrees) == {"heise"}


def test_the_opening_is_part_of_the_article(articles):
    found = disagreeing(articles, lambda page, _, article: page.opening and page.opening[:40] in article.text)
    # The first opens with a summary that the expected article omits. The second has no paragraph.
    assert found == {"gitlab-blog", "ietf-1"}


def test_json_ld(corpus, articles):
    pages = list(corpus.glob("html/extruct/*.html"))
    assert len(pages) == 5
    for path in pages:
        labels = next(path.parent.glob(f"{path.stem}.json*"))
        expected = json.loads(text_of(labels))
        if labels.suffix == ".json":  # by syntax, or else a list of RDFa nodes
            expected = expected["json-ld"] if isinstance(expected, dict) and "json-ld" in expected else []
        values = [block.value for block in read_page(text_of(path)).json_ld]
        found = [item for value in values for item in (value if isinstance(value, list) else [value]) if item]
        assert found == expected, path
    assert (
        disagreeing(articles, lambda page, *_: not any(isinstance(b.value, ParseError) for b in page.json_ld)) == set()
    )


def test_kind_and_links_of_llms_txt(corpus):
    folder = corpus / "llms-txt/commoncrawl"
    labelled = rows(folder / "index.jsonl")
    finer = {"yaml_frontmatter": "markdown", "yaml": "plain"}
    kinds, links = {}, {}
    for row in labelled:
        text, number = text_of(folder / row["file"]), row["file"][:3]
        if file_kind(text) != finer.get(row["doc_kind"], row["doc_kind"]):
            kinds[number] = file_kind(text)
        if more := len(read_outline(text).links) - row["n_links"]:
            links[number] = more
    assert len(labelled) == 126
    # The labels are wrong: 132 and 138 are not JSON, and 137 is not robots.txt.
    assert kinds == {"132": "plain", "137": "plain", "138": "markdown"}
    # We read links as CommonMark does. In 026, stray <link> tags make the lines below them raw HTML.
    assert links == {"025": 1, "026": -10, "044": 4, "072": 2, "080": 2}
