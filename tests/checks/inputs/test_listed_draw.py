"""Which pages a sample from the site's lists holds, and where it finds the docs."""

from dataclasses import replace

import pytest

from proofboard.checks.core.rubric import Sampling
from proofboard.checks.core.runner import wanted
from proofboard.checks.inputs.docs_sample import draw_sample
from support import docs_sites
from support.docs_sites import docs_page, docs_site, menu, page_urls, ten_pages
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import as_markdown, sound_page, urlset


def scored(answers, rubric=None, **brand):
    return docs_sites.scored(answers, rubric or ten_pages(), **brand)


def sample_of(links, docs=DOCS, **answers):
    site = {HOME: sound_page(HOME), docs: docs_page("Welcome", menu(links))} | {url: docs_page(url) for url in links}
    return set(scored(site | answers, docs=docs).sample.pages) - {docs}


def test_it_draws_from_each_list_in_turn_and_counts_a_markdown_copy_with_its_page():
    sample = scored(docs_site(40)).sample
    assert list(sample.pages.values()) == ["docs", *["sitemap", "llms.txt", "links"] * 3]
    assert sample.listed == 41 and not any(url.endswith(".md") for url in sample.pages)


def test_it_holds_still_while_the_docs_grow_and_moves_with_the_seed():
    before = set(scored(docs_site(60)).sample.pages)
    assert len(before & set(scored(docs_site(63)).sample.pages)) >= 8
    assert len(before & set(scored(docs_site(60), replace(ten_pages(), sampling=Sampling("new"))).sample.pages)) <= 5


@pytest.mark.parametrize(
    ("docs", "kept", "left_out"),
    [
        (f"{HOME}docs/start/intro", [f"{HOME}docs/api/a"], [f"{HOME}blog/a", f"{HOME}docs/2.1/a", f"{HOME}docs/fr/a"]),
        (f"{DOCS}en/stable/", [f"{DOCS}en/stable/a"], [f"{DOCS}de/stable/a", f"{DOCS}en/latest/a"]),
        (f"{HOME}en/docs/", [f"{HOME}en/docs/a"], [f"{HOME}en/pricing", f"{HOME}de/docs/a"]),
        (DOCS, [f"{DOCS}en/a", f"{DOCS}en/b"], [f"{DOCS}fr/a"]),
        ("https://acme.host.example/intro", ["https://acme.host.example/a"], ["https://other.host.example/a"]),
        ("https://host.example/acme/", ["https://host.example/acme/a"], ["https://host.example/other/a"]),
        (
            DOCS,
            [f"{DOCS}guide/vector-search"],
            [
                f"{DOCS}{path}"
                for path in ("search.html", "genindex.html", "_modules/a.html", "a_8h_source.html", "a.pdf", "a?b=c")
            ],
        ),
        (
            DOCS,
            [f"{DOCS}Widget.html"],
            [f"{DOCS}{path}.html" for path in ("a_8h_source", "a-members", "index-all", "allclasses", "class-use/A")],
        ),
    ],
)
def test_it_stays_in_the_docs_in_one_language_and_version(docs, kept, left_out):
    assert sample_of(kept + left_out, docs) == set(kept)


def test_a_markdown_file_with_no_html_page_is_the_page():
    found = sample_of([], **{f"{DOCS}llms.txt": f"# A\n- [A]({DOCS}a.md)\n", f"{DOCS}a.md": as_markdown()})
    assert found == {f"{DOCS}a.md"}


def test_a_page_that_is_linked_by_two_urls_is_read_at_the_one_that_exists():
    answers = {HOME: sound_page(HOME), DOCS: docs_page("Welcome", menu([f"{DOCS}a.html", f"{DOCS}a/"]))}
    for url in (f"{DOCS}a.html", f"{DOCS}a/"):
        assert list(scored(answers | {url: docs_page("A")}).sample.pages) == [DOCS, url]


def test_the_pages_of_a_withheld_list_stay():
    answers = docs_site(30, furnished=False) | {DOCS: docs_page("Welcome", menu(page_urls(3)))}
    before = scored(answers | {"/sitemap.xml": urlset(*page_urls(30))}).sample
    site = scored(answers | {"/sitemap.xml": Reply("", 503)}).site
    assert len(draw_sample(site, ten_pages()).pages) == 4
    remembering = site.overlaid([])
    remembering.previous_sample = before.keys
    assert draw_sample(remembering, ten_pages()).pages.keys() == before.pages.keys()


@pytest.mark.parametrize("declared", [None, f"{HOME}old-docs/"])
@pytest.mark.parametrize("root", [DOCS, f"{HOME}docs/"])
def test_docs_that_are_found_score_as_if_they_were_declared(declared, root):
    found, listed = scored(docs_site(root=root), docs=declared), scored(docs_site(root=root), docs=root)
    assert (found.sample.origin, listed.sample.origin) == ("found", "declared")
    assert (found.score, found.sample.pages) == (listed.score, listed.sample.pages)


def test_docs_that_are_withheld_are_not_replaced_by_other_pages():
    assert scored(docs_site() | {DOCS: Reply("", 403)}, docs=None).sample.docs == DOCS


def test_with_no_docs_the_sites_own_pages_are_sampled():
    links = [f"{HOME}pricing", "https://elsewhere.example/docs/"]
    found = scored({HOME: docs_page("Home", menu(links)), links[0]: docs_page("Prices")}, docs=None).sample
    assert (found.origin, list(found.pages)) == ("site", [HOME, links[0]])


def test_reach_is_fetched_before_ease_and_ease_before_the_rest():
    site = scored(docs_site(furnished=False), packages=["pypi:acme"]).site
    roles = [request.role for request in site.documents]
    last_page = max(index for index, role in enumerate(roles) if role == "sample")
    assert last_page < roles.index("pypi") < roles.index("llms-full")
    assert list(wanted(site, [ten_pages()])) == []
