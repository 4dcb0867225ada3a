"""Ease follows what changes for an agent, and nothing that is not content raises a score."""

import random
from itertools import pairwise

import pytest

from support.docs_sites import docs_page, menu, page_urls, prose, scored
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import SHELL, as_markdown, page, sound_page, urlset

PAGES = page_urls(30)
LLMS = {f"{DOCS}llms.txt": "# Acme\n\n## Docs\n\n" + "".join(f"- [Page]({url})\n" for url in PAGES)}
HEAVY = menu(f"https://other.example/reference/page-{n}" for n in range(260))
SCRIPT = '<script src="/menu.js"></script>'


def site(before="", contents=PAGES, head=""):
    listing = "".join(f'<li><a href="{url}">{url}</a></li>' for url in contents)
    first = page(f"{before}<main><h1>Welcome</h1>{prose('welcome', 30)}<ul>{listing}</ul></main>", head)
    pages = {url: docs_page(url, before, head) for url in PAGES}
    return {HOME: sound_page(HOME, f'<a href="{DOCS}">Docs</a>'), DOCS: first} | pages


def markdown(extra=""):
    def text(topic, sentences):
        return f"{extra}# {topic}\n\n" + prose(topic, sentences).replace("<p>", "").replace("</p>", "\n\n")

    first = text("welcome", 30) + "".join(f"- [{url}]({url})\n" for url in PAGES)
    return {f"tool {url}": as_markdown(text(url, 8)) for url in PAGES} | {f"tool {DOCS}": as_markdown(first)}


def test_plain_lean_and_linked_docs_score_high_with_no_file_for_agents():
    assert scored(site()).score >= 99


@pytest.mark.parametrize("files", [LLMS, markdown(), {f"{DOCS}sitemap.xml": urlset(*PAGES)}], ids=["llms", "md", "map"])
def test_a_file_that_changes_nothing_earns_nothing(files):
    assert abs(scored(site() | files).score - scored(site()).score) < 1


def test_markdown_counts_by_the_menu_that_it_saves():
    heavy = scored(site(HEAVY))
    assert heavy.verdicts["docs-lean"].observed["beside"] > 14_000 and heavy.row.cost["wasted"] > 3000
    assert scored(site(HEAVY) | markdown()).score >= heavy.score + 10
    with_menu = markdown("".join(f"* [page-{n}](https://other.example/reference/page-{n})\n" for n in range(290)))
    assert abs(scored(site(HEAVY) | with_menu).score - heavy.score) < 2


def test_a_converters_indentation_is_not_taken_for_a_menu():
    lines = [f"Setting {n} changes how the server answers." for n in range(900)]
    html = page("<main><h1>Settings</h1>" + "".join(f"<p>{line}</p>" for line in lines) + "</main>")
    indented = as_markdown("# Settings\n\n" + "".join(f"{' ' * 8}{line}\n\n" for line in lines))
    answers = {HOME: sound_page(HOME, f'<a href="{DOCS}">Docs</a>'), DOCS: html, f"tool {DOCS}": indented}
    assert scored(answers).verdicts["docs-lean"].share == 1


def test_markdown_that_is_a_stub_earns_little():
    full = {url: docs_page(url, HEAVY, sentences=60) for url in PAGES}
    stubs = {f"tool {url}": as_markdown(f"# {url}\n\nSee the site.\n") for url in PAGES}
    assert scored(site() | full | stubs).score < scored(site() | full).score


@pytest.mark.parametrize("listed", [{}, {f"{DOCS}sitemap.xml": urlset(*PAGES)}], ids=["unknown", "in a sitemap"])
def test_an_llms_txt_that_is_the_only_way_to_the_pages_gains(listed):
    stranded = site(contents=[], head=SCRIPT) | listed
    assert scored(stranded | LLMS).score >= scored(stranded).score + 5


def test_the_lean_scale_has_no_cliff():
    links = [f"https://other.example/reference/page-{n}" for n in range(600)]
    small = {HOME: sound_page(HOME, f'<a href="{DOCS}">Docs</a>')}
    scores = [scored(small | {DOCS: docs_page("A", menu(links[:n]), sentences=30)}).score for n in range(0, 600, 10)]
    assert all(0 <= before - after < 1.2 for before, after in pairwise(scores))
    assert scores[0] - scores[-1] > 15


def mixed_site(rng):
    """Manuals, some broken, beside stubs."""
    pages = page_urls(rng.randint(20, 45))
    answers = {HOME: sound_page(HOME, f'<a href="{DOCS}">Docs</a>'), DOCS: docs_page("Welcome", menu(pages))}
    for url in pages:
        sound = docs_page(url, rng.choice(["", HEAVY]), sentences=rng.choice([1, 1, 30]))
        answers[url] = SHELL if rng.random() < 0.3 else sound
    return pages, answers


PADDING = [
    menu(f"https://other.example/{n}" for n in range(80)),
    "".join(f'<p><a href="https://other.example/{n}">Another of our many pages, number {n}</a></p>' for n in range(25)),
    f'<div style="display: none">{prose("filler", 30)}</div>',
    f"<!-- {prose('filler', 30)} --><script>const filler = '{'x' * 3000}'</script>{' ' * 3000}",
]


@pytest.mark.parametrize("seed", range(4))
def test_hiding_padding_or_copying_pages_never_raises_the_score(seed):
    rng = random.Random(seed)
    pages, answers = mixed_site(rng)
    before = scored(answers).score
    for padding in PADDING:
        padded = {url: answers[url].replace("</main>", f"{padding}</main>") for url in pages}
        assert scored(answers | padded).score <= before + 0.5, padding[:40]
    hidden = dict.fromkeys(rng.sample(pages, 4), Reply("No", 403))
    assert scored(answers | hidden).score <= before
    copies = dict.fromkeys((f"{DOCS}copy-{n}" for n in range(60)), docs_page("One good page", sentences=30))
    once = dict(list(copies.items())[:1])
    planted, single = (scored(answers | more | {f"{DOCS}sitemap.xml": urlset(*more)}) for more in (copies, once))
    assert planted.row.intervals["overall"][0] <= single.score
