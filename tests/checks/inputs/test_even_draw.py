"""Which pages the default rubric takes for the docs, which it knows, and which it draws."""

import random
from dataclasses import replace

import pytest

from proofboard.checks.core.rubric import Sampling
from proofboard.checks.inputs import known_pages
from proofboard.checks.inputs.docs_scope import matches_any
from proofboard.evidence.records.brand import Scope
from proofboard.evidence.records.formats import sha256
from support.docs_sites import docs_page, docs_site, large_site, menu, page_urls, prose, scored, standard
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import SHELL, as_markdown, page, sitemap_index, sound_page, urlset

GONE = Reply("Not found", 404)


def sampling(**settings):
    return replace(standard(), sampling=Sampling(**settings))


def linking(links, docs=DOCS, ends_at=None):
    first = docs_page("Welcome", menu(links))
    answers = {HOME: sound_page(HOME), docs: Reply(first, via=(ends_at,)) if ends_at else first}
    return answers | {url: docs_page(url) for url in links} | ({ends_at: first} if ends_at else {})


def drawn(answers, docs=DOCS, **brand):
    return set(scored(answers, docs=docs, **brand).sample.pages) - {docs}


@pytest.mark.parametrize(
    ("docs", "kept", "left_out"),
    [
        (f"{HOME}docs/start/intro", [f"{HOME}docs/api/a"], [f"{HOME}blog/a", f"{HOME}docs/2.1/a", f"{HOME}docs/fr/a"]),
        (f"{HOME}product/docs/", [f"{HOME}product/docs/a"], [f"{HOME}product/pricing"]),
        (f"{HOME}en/docs/", [f"{HOME}en/docs/a"], [f"{HOME}en/pricing", f"{HOME}de/docs/a"]),
        (f"{DOCS}en/stable/", [f"{DOCS}en/stable/a"], [f"{DOCS}de/stable/a", f"{DOCS}en/latest/a"]),
        (f"{DOCS}master/a.html", [f"{DOCS}master/b.html"], [f"{DOCS}v3.0.0-beta.1/b.html"]),
        (f"{DOCS}guide/intro", [f"{DOCS}api/a"], [f"{DOCS}blog/a", f"{DOCS}zh-Hans/a", f"{DOCS}v3.0.0-beta.1/a"]),
        (DOCS, [f"{DOCS}en/a", f"{DOCS}en/b"], [f"{DOCS}fr/a"]),
        (DOCS, [f"{DOCS}en/2.10/a", f"{DOCS}en/2.10/b"], [f"{DOCS}en/2.9/a", f"{DOCS}en/2.9/b"]),
        (DOCS, [f"{DOCS}{one}" for one in ("a", "b", "c", "dev/d", "oauth-2.0/e", "no-code/f", "1.2.html")], []),
        (DOCS, [f"{DOCS}{one}" for one in "abc"], [f"{DOCS}next/{one}" for one in ("", "a", "b", "new")]),
        (DOCS, [f"{DOCS}{one}" for one in "abcdef"], [f"{DOCS}legacy/{one}" for one in "abcde"]),
        (DOCS, [f"{DOCS}{sdk}{one}" for sdk in ("", "python/") for one in "abcdef"], []),
        (DOCS, [f"{DOCS}{one}" for one in ("a", "b", "c", "v2/x", "v2/y")], [f"{DOCS}v1/x", f"{DOCS}v1/y"]),
        (f"{DOCS}api/v2/start", [f"{DOCS}guides/a", f"{DOCS}api/v2/b"], []),
        (f"{HOME}docs/", [f"{HOME}docs/{n}/page-{n}{one}" for n in (1, 2, 3) for one in "ab"], []),
        (f"{HOME}docs/", [f"{HOME}docs/15/a", f"{HOME}docs/15/b"], [f"{HOME}docs/14/a", f"{HOME}docs/14/b"]),
        (f"{DOCS}w?title=Main", [f"{DOCS}w?title={one}" for one in "ABCDE"], [f"{DOCS}w?title=Special:Search"]),
        (f"{DOCS}index.ja.html", [f"{DOCS}a.ja.html"], [f"{DOCS}a.en.html", f"{DOCS}b.zh-cn.html"]),
        ("https://acme.host.example/intro", ["https://acme.host.example/a"], ["https://other.host.example/a"]),
        ("https://host.example/p/acme/", ["https://host.example/p/acme/a"], ["https://host.example/p/other/a"]),
        (DOCS, [f"{DOCS}a"], [f"{DOCS}{one}" for one in ("search.html", "src/lib.rs.html", "a.pdf", "Spezial:Suche")]),
    ],
)
def test_the_docs_are_one_root_in_one_language_and_version(docs, kept, left_out):
    assert drawn(linking(kept + left_out, docs), docs) == set(kept)


@pytest.mark.parametrize("first", ["introduction", "en/stable/", "docs/guide/intro"])
@pytest.mark.parametrize("declared", [None, DOCS])
def test_a_host_whose_root_leads_to_its_first_page_is_sound(first, declared):
    links = page_urls(6, DOCS + ("en/stable/" if "stable" in first else ""))
    found = scored(linking(links, DOCS, DOCS + first), home=DOCS, docs=declared)
    assert (found.row.reach, set(found.sample.pages), found.sample.complete) == (100, {DOCS, *links}, True)


@pytest.mark.parametrize("end", ["", "/"])
def test_the_address_of_one_page_leads_to_the_docs_around_it(end):
    start = f"{DOCS}docs/install{end}"
    found = scored(linking(page_urls(5, f"{DOCS}docs/"), start), home=start, docs=None).sample
    assert (found.root, found.listed) == (f"{DOCS}docs/", 6)


def test_a_section_about_documentation_is_not_the_docs():
    home = docs_page("Home", '<a href="contributing.html#documentation">Documentation</a>' + menu([f"{HOME}a"]))
    found = scored({HOME: home, f"{HOME}contributing.html": docs_page("Help"), f"{HOME}a": docs_page("A")}, docs=None)
    assert (found.sample.origin, found.sample.listed) == ("site", 3)


def test_pages_behind_section_pages_are_found():
    hubs = {f"{DOCS}{hub}/": [f"{DOCS}{hub}/page-{n}" for n in range(20)] for hub in ("guide", "api")}
    answers = linking(list(hubs)) | {hub: docs_page(hub, menu(links), sentences=30) for hub, links in hubs.items()}
    found = scored(answers | {url: SHELL for links in hubs.values() for url in links})
    assert (found.sample.listed, found.sample.complete) == (43, True) and found.row.reach < 8


def test_a_census_follows_every_link_and_a_sample_says_that_it_is_none():
    chain = page_urls(130)
    answers = linking(chain[:1]) | {url: docs_page(url, menu(chain[n + 1 : n + 2])) for n, url in enumerate(chain)}
    census = scored(answers, sampling(size=100_000)).sample
    assert (len(census.pages), census.listed, census.complete) == (131, 131, True)
    assert (len(scored(answers).sample.pages), scored(answers).sample.complete) == (50, False)


def test_endless_pages_end_at_the_bound(monkeypatch):
    monkeypatch.setattr(known_pages, "MOST_LINKED", 30)
    days = [f"{DOCS}calendar/day-{n}" for n in range(100)]
    answers = linking(days[:1]) | {url: docs_page(url, menu(days[n + 1 : n + 3])) for n, url in enumerate(days)}
    census = scored(answers, sampling(size=100_000)).sample
    assert (census.listed, census.complete, census.limit) == (31, False, "pages")


@pytest.mark.parametrize("session", ["?sid=", ";jsessionid="])
def test_a_session_id_makes_no_new_page(session):
    links = page_urls(6)
    answers = linking(links) | {url: docs_page(url, menu(f"{one}{session}{url[-1]}" for one in links)) for url in links}
    assert drawn(answers) == set(links)


@pytest.mark.parametrize("place", [0, 3, 7])
def test_the_docs_are_found_in_any_child_of_a_sitemap_index(place):
    root = f"{HOME}docs/"
    children = {f"{HOME}sitemap-{n}.xml": urlset(*(f"{HOME}blog/{n}-{m}" for m in range(30))) for n in range(8)}
    children[f"{HOME}sitemap-{place}.xml"] = urlset(*page_urls(200, root))
    found = scored(linking([], root) | children | {"/sitemap.xml": sitemap_index(*children), "*": SHELL}, docs=root)
    assert found.sample.listed == 201 and found.row.reach < 5


def test_an_llms_txt_may_link_others():
    answers = linking([]) | {url: docs_page(url) for url in page_urls(4)}
    answers[f"{DOCS}llms.txt"] = f"# Acme\n- [Guides]({DOCS}guides/llms.txt)\n"
    answers[f"{DOCS}guides/llms.txt"] = "# Guides\n" + "".join(f"- [A]({url})\n" for url in page_urls(4))
    assert drawn(answers) == set(page_urls(4))


@pytest.mark.parametrize(("links", "unranked"), [(3, "low_coverage"), (12, None)])
@pytest.mark.parametrize("status", [403, 503])
def test_a_withheld_sitemap_and_few_known_pages_give_no_rank(status, links, unranked):
    found = scored(linking(page_urls(links)) | {f"{DOCS}sitemap.xml": Reply("No", status)})
    assert (found.row.unranked, found.sample.complete, found.sample.limit) == (unranked, False, "lists")


@pytest.mark.parametrize("guessed", [Reply("No", 403), Reply(sound_page(HOME), via=(HOME,)), GONE])
def test_a_url_that_only_we_guessed_counts_for_nothing(guessed):
    answers = linking([]) | {f"{DOCS}llms.txt": f"# A\n- [A]({DOCS}a.md)\n", f"{DOCS}a": guessed}
    found = scored(answers | {f"{DOCS}a.md": as_markdown(f"# A\n\n{prose('a', 30)}")})
    assert (list(found.sample.pages), found.row.reach) == ([DOCS, f"{DOCS}a.md"], 100)


def test_a_download_is_known_by_its_answer():
    answers = linking([f"{DOCS}tool.x86", f"{DOCS}torch.nn"])
    answers[f"{DOCS}tool.x86"] = Reply(b"\0\1", headers={"Content-Type": "application/octet-stream"})
    assert drawn(answers) == {f"{DOCS}torch.nn"}


def test_a_long_list_of_links_leads_to_pages_and_is_none():
    entries = "".join(f'<li><a href="{url}">The page {url}</a></li>' for url in page_urls(40))
    answers = linking([f"{DOCS}everything"]) | {url: docs_page(url) for url in page_urls(40)}
    sample = scored(answers | {f"{DOCS}everything": page(f"<h1>All pages</h1><ul>{entries}</ul>")}).sample
    assert (sample.indexes, sample.listed, sample.complete) == ([f"{DOCS}everything"], 41, True)


def test_each_page_is_asked_for_once():
    found = scored(large_site(300))
    asked = [request.url for request in found.site.documents if "guide-" in request.url and request.role == "sample"]
    assert len(found.sample.pages) == 50 and sorted(asked) == sorted(
        url for url in found.sample.pages if "guide-" in url
    )


def test_it_holds_still_while_the_docs_grow_and_moves_with_the_seed():
    before = drawn(large_site(300))
    assert len(before & drawn(large_site(310))) >= 45
    assert len(before & set(scored(large_site(300), sampling(seed="new")).sample.pages)) <= 20


@pytest.mark.parametrize("root", [f"{DOCS}en/v2.1/", f"{DOCS}acme-2.10.0/", f"{HOME}docs/", f"{HOME}docs/master/"])
def test_the_same_docs_in_another_folder_give_the_same_pages_and_score(root):
    def result(root):
        broken = dict.fromkeys(page_urls(200, root)[1::3], SHELL)
        found = scored(large_site(200, root) | broken, docs=root)
        return [url.removeprefix(root) for url in found.sample.pages], found.row.reach

    assert result(root) == result(DOCS)


def test_a_census_is_the_same_under_every_seed():
    one, other = (scored(docs_site(30), sampling(seed=seed)) for seed in "ab")
    assert (list(one.sample.pages), one.verdicts) == (list(other.sample.pages), other.verdicts)


@pytest.mark.parametrize(
    ("scope", "kept"),
    [
        (Scope(exclude=("/docs/api/*",)), ["docs/guide/a"]),
        (Scope(include=(f"{HOME}reference/*",)), ["docs/guide/a", "docs/api/a", "reference/a"]),
        (Scope(exclude=("/docs/api",)), ["docs/guide/a"]),
        (Scope(exclude=("*/docs/api/*",)), ["docs/guide/a"]),
        (Scope(include=("/docs/guide/",)), ["docs/guide/a"]),
        (Scope(include=("/docs/*", "/reference/*"), exclude=("/*/api/*",)), ["docs/guide/a", "reference/a"]),
    ],
)
def test_a_declared_scope_adds_and_takes_away(scope, kept):
    links = [HOME + path for path in ("docs/guide/a", "docs/api/a", "reference/a", "pricing")]
    assert drawn(linking(links, f"{HOME}docs/"), f"{HOME}docs/", scope=scope) == {HOME + path for path in kept}


def test_a_scope_that_matches_nothing_gives_no_rank():
    found = scored(docs_site(), scope=Scope(include=("/guides/*",)))
    assert (found.row.unranked, found.sample.limit) == ("low_coverage", "scope")


def test_a_glob_matches_a_folder_with_or_without_its_slash():
    assert all(matches_any(f"https://www.acme.example/api{end}", [f"{HOME}api/*"]) for end in ("", "/", "/a/b"))
    assert not matches_any(f"{HOME}apis", [f"{HOME}api/*"])


@pytest.mark.parametrize("seed", range(3))
def test_with_a_whole_sitemap_the_sample_follows_the_census(seed):
    rng = random.Random(seed)
    answers = large_site(250) | dict.fromkeys(rng.sample(page_urls(250), 100), SHELL)
    whole = scored(answers, sampling(size=1000)).row.reach
    errors = [scored(answers, sampling(seed=str(n))).row.reach - whole for n in range(6)]
    assert abs(sum(errors) / len(errors)) < 7


def test_a_page_that_only_a_drawn_one_links_has_the_same_chance_as_any_other():
    sections = [f"{DOCS}p{number}" for number in range(150)]
    below = {url: [f"{url}/x", f"{url}/y"] for url in sections}
    answers = linking(sections) | {url: docs_page(url, menu(links)) for url, links in below.items()}
    answers |= {url: docs_page(url) for links in below.values() for url in links}
    sample = drawn(answers)
    known = {*sections, *(url for section in sample for url in below.get(section, ()))}
    place = {url: sha256(f" {url.removeprefix(DOCS)}".encode()) for url in known | sample}
    assert {url for url in known if place[url] <= max(map(place.get, sample))} <= sample
    assert len(sample - set(sections)) > 3
