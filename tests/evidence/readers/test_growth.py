"""No reader's work grows faster than its input.

Work is counted as the bytecode lines and C calls that Python runs, so the result does not depend on the machine.
What happens inside one call to lxml or `re` is not counted. For that, `python -m pytest -m slow --durations=0` shows
the time of each reader on large inputs, whose size PROOFBOARD_GROWTH_BYTES sets.
"""

import os
import random
import sys

import pytest

from proofboard.evidence.readers import llms_txt
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.dates import any_date
from proofboard.evidence.readers.directives import read_directives, read_link_header, read_signal
from proofboard.evidence.readers.discovery import agent_catalog, named_urls
from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.json_ld import nodes, read_block
from proofboard.evidence.readers.json_text import parse_error_at, read_json
from proofboard.evidence.readers.llms_txt import unclosed_fence
from proofboard.evidence.readers.page import author, stated_dates
from proofboard.evidence.readers.pagespeed import read_pagespeed
from proofboard.evidence.readers.registries import read_npm, read_pypi
from proofboard.evidence.readers.robots import Robots
from proofboard.evidence.readers.shells import shell_sign
from proofboard.evidence.readers.sitemap import read_sitemap
from proofboard.evidence.readers.text import file_kind
from proofboard.evidence.readers.walls import wall_in_body
from support.recorded import HOME

SEEDS = int(os.environ.get("PROOFBOARD_GROWTH_SEEDS", "2"))


def html(text):
    page = read_page(text)
    return (
        shell_sign(page),
        page.code_languages,
        author(page),
        list(stated_dates(page)),
        wall_in_body(text, page),
    )


def converted(text):
    return read_page(text).view.content_text


def robots(text):
    file = Robots(text.encode())
    return [file.readings(token, HOME + path) for token in "ab" for path in ("a/b", "é?a")]


def json_files(text):
    value = read_json(text := f'{{"entries": [{text}0]}}')
    flaws = list(agent_catalog(value, ai_catalog=False)) if isinstance(value, dict) else []
    return [parse_error_at(text, *flaw) for flaw in flaws[-1:]], list(named_urls(value)), list(nodes(value))


def services(text):
    return [reader(f'{{{text}"name": "a"}}') for reader in (read_npm, read_pypi, read_pagespeed)]


def headers(text):
    return read_link_header(text), read_directives([text], [], ["a"]), read_signal(text), any_date(text)


def plain_text(text):
    return (
        texts.decode(text.encode()),
        texts.words(text),
        file_kind(text),
        llms_txt.front_matter_keys(text),
        unclosed_fence(text),
    )


def sitemap(text):
    return read_sitemap(f"<urlset>{text}".encode()), read_sitemap(f"{HOME}\n{text}".encode())


# The pieces that each reader treats specially. `#` becomes a running number.
PIECES = {
    html: "<div>|</div>|</i>|<body>|<a href=a>|<h1>|<p>|<nav>|<main>|<pre>|<noscript>|<div id=app>|<article>|<button>"
    "|<b class=author>|<b a#=1 |<!--|<script>|<table><td>|Loading |captcha |<svg>|<i style=display:none>|&#",
    converted: "<div>|</div>|<ul><li>a|<blockquote>a|<p>a</p>|<a href=a>a|<h2>a|<nav>|<main>|<pre>a\n|<table><tr><td>a"
    "|<td>a|<b>a|<div role=tabpanel>a|<section>a|<ol><li>|<br>|<code>`",
    llms_txt.read_outline: '`|`` |[|![|]|](|[a](|[a](<|[a](b "|[a](b)|[a#]: b\n|[a]|<|<a |<!--|> |> # a\nb\n|- |\n|  '
    "|\\|a\n|```\n|&a|<a b='|1. |[a\n",
    robots: "User-agent: a\n|User-agent: *\n|User-agent: x#\n|Disallow: /*a#*b\n|Allow: /*\n|Disallow: /*é#$\n"
    "|Crawl-delay: 1\n|Disallow: /a%2Fb*\n|Disallow: /|*|*a",
    json_files: '{"url": "http://a/#"},|[[]],|"\\\\",|{"@type": "A"},|[|"|1',
    services: '"a#": 1,|"info": {"name": "a"},|"a": [[]],| |"',
    read_block: "<!--| |//|[|]]>|\n|{}",
    headers: '<a>|<|,|;|"|; rel=|a:|noindex,| |a=|unavailable_after: |1 ',
    plain_text: "<!--|-->|<script|<p>|</p>| |\n|[|](|---\n|a: |向|<meta |<?xml|=|```\n|`",
    sitemap: f"<url><loc>{HOME}#</loc></url>|<url>|<a>|<!--|&amp;|\n|{HOME}\n|<a b#='' ",
}


def inputs(reader, seed):
    """Runs of each piece, and of a few mixtures, as functions of their length."""
    rng, pieces = random.Random(seed), PIECES[reader].split("|")
    mixtures = [["".join(rng.sample(pieces, 3))] for _ in range(3)] + [rng.sample(pieces, 2) for _ in range(3)]
    for runs in mixtures if seed else [[piece] for piece in pieces]:
        yield runs, lambda count, runs=runs: "".join(numbered(run, n) for run in runs for n in range(count))


def numbered(piece, number):
    return piece if "# " in piece else piece.replace("#", f"{number:06}")


def work(reader, text):
    count = 0

    def step(frame, event, argument):
        nonlocal count
        count += 1
        return step

    before = sys.gettrace(), sys.getprofile()
    sys.settrace(step), sys.setprofile(step)
    try:
        reader(text)
    finally:
        sys.settrace(before[0]), sys.setprofile(before[1])
    return count


def grows_linearly(reader, make, count):
    reader(make(1))  # imports and caches
    return work(reader, make(4 * count)) <= 5 * work(reader, make(count))


def test_the_measure_tells_quadratic_work():
    assert not grows_linearly(lambda text: [a for a in text for _ in text], lambda count: "a" * count, 50)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("reader", PIECES, ids=lambda reader: reader.__name__)
def test_work_grows_with_the_input(reader, seed, monkeypatch):
    monkeypatch.setattr(llms_txt, "MAX_STEPS", 2000)  # so that these small inputs reach it
    assert [runs for runs, make in inputs(reader, seed) if not grows_linearly(reader, make, 100)] == []


def test_input_that_markdown_it_rescans_ends_the_reading(monkeypatch):
    monkeypatch.setattr(llms_txt, "MAX_STEPS", 2000)
    outline = llms_txt.read_outline("# Acme\n" + "> # a\nb\n" * 200)
    assert (outline.complete, outline.titles[0].text) == (False, "Acme")


def test_each_further_url_costs_little_against_many_wildcard_rules():
    file = Robots(("User-agent: *\n" + "".join(f"Disallow: /*a{n}*b\n" for n in range(500))).encode())
    first = work(lambda url: file.decide("a", url), HOME)
    assert work(lambda url: file.readings("a", url), f"{HOME}a/b") < min(first / 10, 3 * 500)


@pytest.mark.slow
@pytest.mark.parametrize("reader", PIECES, ids=lambda reader: reader.__name__)
def test_large_inputs_finish(reader):
    size = int(os.environ.get("PROOFBOARD_GROWTH_BYTES", "30000"))
    for _, make in inputs(reader, 0):
        assert reader(make(size // len(make(1)))) is not None
