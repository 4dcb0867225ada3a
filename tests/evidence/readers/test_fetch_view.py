import random

import pytest

from proofboard.evidence.readers.html import read_page
from support.sample_pages import page

LINKS = '<ul><li><a href="/a">A</a></li><li><a href="/b">B</a></li></ul>'


def read_view(html):
    return read_page(html).view


def test_it_converts_to_markdown_with_menus_and_without_scripts():
    view = read_view(page(f"<nav>{LINKS}</nav><main><h1>Title</h1><p>Some <b>bold</b></p><script>x()</script></main>"))
    assert "[A](/a)" in view.text[: view.content_start] and "x()" not in view.text
    assert view.text[view.content_start : view.content_end].split() == ["#", "Title", "Some", "**bold**"]


@pytest.mark.parametrize(
    "body",
    [
        f"<nav>{LINKS}</nav><p>Words</p><footer>Legal</footer>",
        f'<div class="sidebar"><p>Menu</p></div><p>Words</p>{LINKS}',
        f"{LINKS}<p>Words</p>",
        f"<p>Banner</p><main><aside>{LINKS}</aside><p>Words</p></main>",
    ],
)
def test_menus_are_not_content(body):
    assert read_view(page(body)).content_text == "Words"


@pytest.mark.parametrize("seed", range(5))
def test_passages_lie_in_order_within_the_text(seed):
    rng = random.Random(seed)
    parts = [
        "<main>",
        "</main>",
        "<nav>",
        "</nav>",
        "<li>",
        "<pre>",
        "</pre>",
        "<a href=x>",
        "</a>",
        "<p>",
        "word ",
        "漢字",
    ]
    view = read_view(page("".join(rng.choices(parts, k=400))))
    edges = [edge for start, size in zip(view.starts, view.sizes, strict=True) for edge in (start, start + size)]
    assert " ".join(view.passages()) == view.content_text
    assert edges == sorted(edges) and view.content_end <= len(view.text)
    within = [view.content_within(window) for window in range(0, len(view.text) + 50, 50)]
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    assert within == [sum(max(min(end, n * 50) - start, 0) for start, end in spans) for n in range(len(within))]
    assert within[-1] == view.content_length


MENU = "".join(
    f"<h4>Part {part}</h4>" + "".join(f'<li><a href="/{part}/{n}">Page {n}</a></li>' for n in range(8))
    for part in range(100)
)
PROSE = " ".join(["A sentence that explains how the product works."] * 12)


@pytest.mark.parametrize(
    "body",
    [
        f"<p>Acme, version 2</p>{MENU}<p>{PROSE}</p>",
        f"<p>{PROSE}</p>{MENU}<p>Copyright Acme</p>",
        f"<main>{MENU}<p>{PROSE}</p></main>",
        f'<main><button>On this page</button><ul><li><a href="#one">One</a></ul><p>{PROSE}</p></main>',
        f'<div class="left-sidebar"><div class="menu">{MENU}</div><p>{PROSE}</p></div>',
        f'<p>{PROSE}</p><div class="footer">{PROSE.upper()}</div>',
    ],
    ids=["before", "after", "in main", "table of contents", "frame named like a menu", "long footer"],
)
def test_menus_that_are_badly_marked_are_not_content(body):
    assert read_view(page(body)).content_text.strip().removesuffix(" Part 0") == PROSE


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<div class="has-sidebar"><p>Short words</p></div>', "Short words"),
        (f"<main><h1>Index</h1>{MENU}<p>{PROSE}</p></main>", "Index Part 0 Page 0"),
        (f"<p>{PROSE}</p>{MENU}<p>{PROSE}</p>", "works. Part 0 Page 0"),
        ('<main><h2><a href="#one">One</a></h2><p>Words</p></main>', "One Words"),
        (f"<h1>Tools</h1><p>Some tools:</p>{LINKS * 10}<p>{PROSE}</p>", "Tools Some tools: A B"),
    ],
    ids=["a page with a sidebar", "an index", "links amid prose", "a heading that links to itself", "a list"],
)
def test_content_that_looks_like_a_menu_is_content(body, words):
    assert words in read_view(page(body)).content_text


def test_a_loading_message_beside_a_table_of_contents_is_no_content():
    body = '<p>A banner</p><main><p>Loading…</p><ul><li><a href="#one">One</a></li></ul></main>'
    assert list(read_view(page(body)).passages()) == []


def test_blocks_in_a_list_are_indented_and_a_drawings_labels_are_handed_on():
    view = read_view(page("<ul><li>One<p>More</p></li></ul><p>Words <svg><text>Label</text></svg></p>"))
    assert "*   One\n    More\n" in view.text and "Words Label" in view.text
    assert view.content_text == "One More Words"


def test_a_table_of_links_under_a_lesser_title_is_content():
    rows = "".join(f'<tr><td>void</td><td><a href="log.html#f{n}">log_{n}</a></td></tr>' for n in range(30))
    body = f"<h2>Logging messages</h2><table>{rows}</table><p>{'It writes a line to the log. ' * 30}</p>"
    view = read_page(f"<title>Logging messages: the manual</title>{body}").view
    assert view.content_text.startswith("Logging messages") and view.beside_content < 50
