"""What one page gives under the default rubric, and how much it weighs."""

from fractions import Fraction

import pytest

from support.docs_sites import docs_page, docs_site, large_site, menu, page_urls, prose, scored
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import CHALLENGE, SHELL, as_markdown, barring, meta, page, sound_page

URL = f"{DOCS}guide-1"
GONE = Reply("Not found", 404)
SCRIPT = '<script src="/site.js"></script>'
NOTICE = "We and our partners keep cookies on your device, to count visits and to remember your choices. " * 7


def judged(answer, **more):
    return scored(docs_site(furnished=False) | {URL: answer} | more).pages[URL]


@pytest.mark.parametrize(
    ("body", "result"),
    [
        (f'<main>Loading…</main><div hidden id="S:0"><h1>A</h1>{prose("a")}</div>', "read"),
        (f'<main><img src="a.png"></main><article><h1>A</h1>{prose("a")}</article>', "read"),
        (f"<main>Loading…</main><div>{prose('a', 2)}</div>", "shell"),
        (f'<main><h1>Tokens</h1>{prose("a", 4)}<input type="password"></main>', "read"),
        (f'<main><h1>Sign in</h1>{prose("a", 4)}<input type="password"></main>', "login"),
        (f'<div id="root"></div><div><p>{NOTICE}</p><div><button>Accept</button></div></div>', "shell"),
        (f'<section id="cookies"><h1>Cookies</h1><p>{NOTICE}</p><button>Copy</button></section>', "read"),
        ('<main><h1>The API</h1><iframe src="/viewer"></iframe></main>', "shell"),
        (f'<main><h1>The API</h1>{prose("a", 3)}<iframe src="/video"></iframe></main>', "read"),
        ('<main><h1>List</h1><div class="skeleton-line"></div></main>', "shell"),
        ('<noscript><iframe src="/tag"></iframe></noscript><h1>Limits</h1><p>There are none.</p>', "read"),
    ],
)
def test_content_is_what_a_fetch_tool_hands_on_of_the_page_itself(body, result):
    assert judged(page(body, SCRIPT)).result == result


def test_what_lies_past_a_window_earns_half():
    huge = menu(f"https://other.example/a-long-name-of-a-page-{n}" for n in range(2000))
    assert judged(docs_page("a", huge)).credit == Fraction(1, 2)


@pytest.mark.parametrize(
    "content",
    [
        f"<p>{'向量搜索很快。' * 100}</p>" * 65,
        f"<table>{'<tr><td>one</td><td>two</td><td>six</td></tr>' * 900}</table>",
    ],
)
def test_the_windows_count_bytes_and_lines_too(content):
    one = judged(page(f"<main><h1>A</h1>{content}</main>"))
    assert one.result == "cut" and one.stages["reach-window"].observed["in_small"] < 40


def test_code_after_a_blocks_first_element_is_lost():
    lines = "The tool prints this line.\n" * 30
    assert judged(docs_page("a").replace("</main>", f"<pre><code>$ run\n{lines}</code></pre></main>")).credit == 1
    split = judged(docs_page("a").replace("</main>", f"<pre><code>$ </code><code>run\n{lines}</code></pre></main>"))
    assert split.stages["reach-window"].outcome == "code_dropped" and split.credit == Fraction(2, 5)


@pytest.mark.parametrize("start", [SHELL, page("<h1>Acme</h1><main>Loading…</main>", SCRIPT)])
def test_a_shell_gains_nothing_by_being_larger_than_we_read(start):
    assert judged(Reply(start.removesuffix("</body></html>") + "<!--" + "x" * 5000, cut=True)).credit == 0


def test_markdown_counts_only_if_the_tools_own_request_gets_it():
    text = as_markdown(f"# A\n\n{prose('a')}")
    assert judged(SHELL, **{f"markdown {URL}": text}).result == "shell"
    assert judged(SHELL, **{f"tool {URL}": text}).result == "read"


def test_a_page_that_answers_with_markdown_is_indexed_by_its_html():
    text = {f"tool {URL}": as_markdown(f"# A\n\n{prose('a')}", **{"X-Robots-Tag": "noindex"})}
    assert judged(docs_page("a"), **text).result == "read"
    assert judged(docs_page("a", head=meta("robots", "noindex")), **text).result == "noindex"


@pytest.mark.parametrize("target", [DOCS, f"{HOME}about/", "https://other.example/welcome"])
def test_pages_that_all_end_at_one_other_are_as_dead_as_404s(target):
    pages = page_urls(12)
    sent = scored(docs_site(furnished=False) | dict.fromkeys(pages, Reply(sound_page(target), via=(target,))))
    assert sent.row.reach == scored(docs_site(furnished=False) | dict.fromkeys(pages, GONE)).row.reach < 5


def test_a_page_may_have_two_old_addresses_and_may_mention_a_parked_domain():
    old = dict.fromkeys(page_urls(12)[1:3], Reply(docs_page("a"), via=(f"{DOCS}install",)))
    about = {f"{DOCS}guide-7": page("<h1>Domains</h1><p>If your domain is parked, point it at us.</p>")}
    assert scored(docs_site(furnished=False) | old | about).row.reach == 100


@pytest.mark.parametrize("new", ["new/", "index.php?page="])
def test_pages_that_moved_one_to_one_are_delivered(new):
    moved = {url: Reply(docs_page(url), via=(f"{DOCS}{new}{n}",)) for n, url in enumerate(page_urls(12))}
    assert scored(docs_site(furnished=False) | moved).row.reach == 100


def test_stubs_do_not_outvote_manuals():
    pages = page_urls(48)
    stubs = {url: page(f"<h1>Note</h1><p>The setting {url} is off.</p>") for url in pages[8:]}
    found = scored(docs_site(48, furnished=False) | dict.fromkeys(pages[:8], SHELL) | stubs)
    assert found.row.reach < 30


def test_a_broken_link_in_prose_costs_little_and_one_in_a_menu_costs_a_page():
    def reach(link):
        found = scored(docs_site(furnished=False) | {URL: docs_page("a", link)})
        assert found.pages[f"{DOCS}lost"].result == "dead"
        return found.row.reach

    assert reach(f'<p>For more on this, see <a href="{DOCS}lost">the other page</a>.</p>') > 98
    assert reach(menu([f"{DOCS}lost"])) < 90


@pytest.mark.parametrize(
    ("answer", "reach", "ceiling", "status"),
    [
        (Reply("No", 403), 75, 75, "fail"),
        (CHALLENGE, 75, 75, "fail"),
        (page("<p>Access denied</p>"), 75, 75, "fail"),
        (Reply("", 503), 75, 100, "pass"),
    ],
)
def test_a_firewall_that_refuses_the_agents_name_costs_that_vendor(answer, reach, ceiling, status):
    answers = large_site(80)
    found = scored(answers | {f"as:Claude-User {url}": answer for url in answers})
    admitted = found.verdicts["reach-admitted"]
    assert (found.row.reach, 100 * admitted.ceiling, admitted.status) == (reach, ceiling, status)
    assert sum(request.variant == "as:Claude-User" for request in found.site.documents) == 1


def test_the_agents_name_is_not_sent_where_robots_txt_blocks_that_agent():
    found = scored(docs_site() | {f"{DOCS}robots.txt": barring("Claude-User")})
    assert found.row.reach == 75 and all(request.variant != "as:Claude-User" for request in found.site.documents)
