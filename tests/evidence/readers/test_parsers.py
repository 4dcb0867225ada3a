"""The readers' bounds and edge cases that no single check's table shows."""

import gzip
import json
from datetime import date

import pytest

from proofboard.evidence.readers import sitemap, tree
from proofboard.evidence.readers.dates import any_date
from proofboard.evidence.readers.directives import read_directives, read_link_header
from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.json_text import read_json
from proofboard.evidence.readers.robots import Robots
from proofboard.evidence.readers.sitemap import read_sitemap
from proofboard.evidence.readers.text import file_kind
from proofboard.evidence.readers.walls import wall_in_body
from support.recorded import HOME
from support.sample_pages import PROSE, SENTENCE, barring, page, urlset


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_sitemap_reads_no_entity(tmp_path, encoding):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<?xml version="1.0"?>\n<!DOCTYPE urlset [<!ENTITY a SYSTEM "{secret.as_uri()}">]>'
    found = read_sitemap(f"{doctype}<urlset><url><loc>{HOME}&a;</loc></url></urlset>".encode(encoding))
    assert (found.entries, found.error.line) == ([], 2)


def test_a_gzip_bomb_is_read_only_in_part():
    found = read_sitemap(
        gzip.compress(urlset(HOME).removesuffix("</urlset>\n").encode() + b" " * 2 * sitemap.MAX_BYTES)
    )
    assert (len(found.entries), found.whole, found.error) == (1, False, None)


def test_a_sitemap_stops_at_the_protocols_number_of_entries():
    found = read_sitemap(urlset(*[HOME] * (sitemap.MAX_ENTRIES + 1), lastmod=None).encode())
    assert (len(found.entries), found.whole, found.error) == (sitemap.MAX_ENTRIES, False, None)


@pytest.mark.parametrize(
    ("body", "problem", "line"),
    [
        (b"<urlset>\n<url>" + b"<a>" * 10_000, "nested", 2),
        (gzip.compress(urlset(HOME).encode())[:-20], "gzip", 1),
        (b"\n\n<?xml version='1.0'?>\n<pages/>", "root element", 4),
        (b"\n\n<urlset>\n<url></urlset>", "well-formed", 4),
        (f"{HOME}\n/about\n".encode(), "absolute", 2),
    ],
    ids=["deep", "cut gzip", "other root", "mismatched", "list"],
)
def test_a_sitemaps_error_has_its_line(body, problem, line):
    error = read_sitemap(body).error
    assert problem in error.problem
    assert error.line == line


def test_an_images_location_is_not_the_pages():
    entry = f"<url><loc><![CDATA[{HOME}]]></loc><i:image><i:loc>{HOME}a.png</i:loc></i:image><i:loc>b</i:loc></url>"
    assert read_sitemap(f'<urlset xmlns:i="urn:i">{entry}</urlset>'.encode()).entries == [sitemap.SitemapUrl(HOME)]


def test_brackets_in_a_json_string_are_no_nesting():
    assert read_json(json.dumps(['\\"' + "[" * 100])) == ['\\"' + "[" * 100]
    assert "digits" in read_json("1" * 5000).problem


def test_a_bots_name_covers_the_rest_of_its_header_only():
    rules = read_directives(
        ["noarchive, otherbot: noindex, nofollow, Googlebot: max-snippet:0", "none"], [], ["Googlebot"]
    )
    assert [(rule.bot, str(rule)) for rule in rules] == [
        ("robots", "noarchive"),
        ("googlebot", "max-snippet:0"),
        ("robots", "none"),
    ]


def test_a_link_header_keeps_commas_in_urls_and_quotes():
    assert read_link_header('</a,b>; title="x, <y>"; REL=next; rel=last, </c>') == [
        {"href": "/a,b", "title": "x, <y>", "rel": "next"},
        {"href": "/c"},
    ]


@pytest.mark.parametrize("text", ["2026-12-01", "2026-12-01 10:00+0100", "Tue, 01 Dec 2026 10:00:00 GMT", "1-Dec-26"])
def test_dates(text):
    assert any_date(text) == date(2026, 12, 1)


@pytest.mark.parametrize("text", ["2026-13-01", "2026-12-01T25:00", "12/01/2026", "٢٠٢٦-١٢-٠١", ""])
def test_no_dates(text):
    assert any_date(text) is None


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('["A" in French](/fr)\n# A', "markdown"),
        ("<Note>Read this.</Note>\n# A", "markdown"),
        ('[{"a": 1}]', "json"),
        ("# Rules\nUser-agent: *\nAllow: /", "robots_txt"),
        ("not found", "plain"),
    ],
)
def test_file_kind(text, kind):
    assert file_kind(text) == kind


@pytest.mark.parametrize("line", ["Content-Signal: search=yes", "License: https://acme.example/license.xml"])
def test_an_extension_line_changes_no_decision(line):
    source = ("User-agent: *\nAllow: /\n\n" + barring("GPTBot", "CCBot")).splitlines()
    for place in range(len(source) + 1):
        robots = Robots("\n".join([*source[:place], line, *source[place:]]).encode())
        assert [robots.decide(token, HOME).allowed for token in ("GPTBot", "CCBot", "bingbot")] == [False, False, True]


def test_an_agent_follows_its_own_groups_or_else_the_wildcard():
    robots = Robots((barring("GPTBot", path="/a") + barring("*", path="/b") + barring("gptbot", path="/c")).encode())
    followed = [[rule.value for rule in robots.rules_for(token)] for token in ("GPTBot", "CCBot")]
    assert followed == [["/a", "/c"], ["/b"]]


def test_the_main_content_leaves_out_what_surrounds_it():
    around = '<div role="navigation">Menu</div><div role="dialog">Consent</div>'
    found = read_page(page(f"{around}<p>Banner</p><main>{PROSE}<aside>Related</aside></main><footer>Legal</footer>"))
    assert found.content.split() == (SENTENCE * 9).split()
    assert found.text.startswith("Menu Consent Banner")


def test_a_dateline_is_not_the_opening():
    found = read_page(page(f"<h1>News</h1><p>Published 1 December 2026 · Tagged with vectors</p>{PROSE}"))
    assert found.opening.startswith(SENTENCE)


def test_line_numbers_are_no_code_block():
    table = '<td class="linenos"><div class="linenodiv"><pre>1</pre></div><td><pre class="brush: js">a</pre>'
    assert read_page(page(f'<table class="highlighttable"><tr>{table}</table>')).code_languages == ("js",)


@pytest.mark.parametrize("stray", ["", "</i>", "<body>", "<b><p>", "</table>"])
def test_deep_nesting_and_stray_tags_lose_no_text(stray):
    assert read_page("<div>" * 20_000 + stray * 5000 + "Deep").text == "Deep"


@pytest.mark.parametrize("tag", ['<script src="a.js"/>', "<title/>", "<style />", '<iframe src="a"/>', "<textarea/>"])
def test_a_self_closed_tag_in_xhtml_swallows_nothing(tag):
    found = read_page(f'<?xml version="1.0"?><html><head>{tag}</head><body><main>{PROSE}</main></body></html>')
    assert found.text == read_page(PROSE).text


def test_an_unclosed_link_does_not_turn_the_prose_into_a_menu():
    source = "<script></script><div><a href='/'>Logo{}</div><div><h1>Guide</h1>" + PROSE + "</div><div id=app></div>"
    unclosed, closed = read_page(source.format("")), read_page(source.format("</a>"))
    assert closed.has_prose
    assert (unclosed.prose, unclosed.anchors, unclosed.view) == (closed.prose, closed.anchors, closed.view)


def test_unclosed_formatting_does_not_multiply_a_large_page():
    code = '<pre><code class="language-go"><span>go</span></code></pre>'
    root = tree.parse(code + "<p>" + "".join(f"<b id=a{n}>" for n in range(20)) + "</p>" + "<p>x" * 41_000)
    assert len(root.select("*")) < 42_000
    assert root.select_one("code.language-go").text == "go"


def test_a_head_has_not_ended_because_its_script_names_the_body():
    assert read_page("<html><head><script>write('<body>');").ended == set()


def test_nesting_that_goes_on_inside_a_noscript_loses_no_text():
    assert "Deep" in read_page("<div>" * 500 + "<noscript>" + "<div>" * 5000 + "Deep").view.text


@pytest.mark.parametrize(
    ("title", "body", "is_wall"),
    [
        ("Just a moment...", f'<form action="/?__cf_chl_tk=1"><div style="display:none">{"+![]" * 900}</div>', True),
        ("Just a moment, please", f'{PROSE * 3}<a href="/?__cf_chl_tk=1">An example</a>', False),
        ("Challenges", "<pre>window._cf_chl_opt</pre>", False),
        ("Shop", f'<div style="display:none">{PROSE * 3}</div><div id="px-captcha"></div>', False),
    ],
    ids=["hidden puzzle", "article", "quoted marker", "hidden tabs"],
)
def test_walls(title, body, is_wall):
    source = page(body, f"<title>{title}</title>")
    assert bool(wall_in_body(source, read_page(source))) == is_wall
