from support.check_cases._builders import case, home
from support.docs_sites import docs_page, menu, page_urls, prose
from support.recorded import DOCS, Reply
from support.sample_pages import SHELL, page, urlset

PAGES = page_urls(10)
UNLINKED = {f"{DOCS}sitemap.xml": urlset(*PAGES)} | {url: docs_page(url) for url in PAGES}


def behind_menu(links):
    return home(menu(f"https://other.example/page-{n}" for n in range(links)) + f"<main>{prose('a')}</main>")


CASES = {
    "docs-lean": [
        case("pass lean", behind_menu(10)),
        case("warn heavy", behind_menu(120)),
        case("fail heavy", behind_menu(400)),
        case("nm no_content", {"/": SHELL}),
    ],
    "docs-linked": [
        case("pass linked", UNLINKED | {DOCS: docs_page("A", menu(PAGES))}, docs=DOCS),
        case("warn unlinked", UNLINKED | {DOCS: docs_page("A", menu(PAGES[:6]))}, docs=DOCS),
        case("fail unlinked", UNLINKED | {DOCS: docs_page("A")}, docs=DOCS),
        case(
            "pass partly_seen", UNLINKED | {DOCS: docs_page("A", menu(PAGES[:1])), PAGES[0]: Reply("", 503)}, docs=DOCS
        ),
        case("pass one_page", {DOCS: docs_page("A")}, docs=DOCS),
        case("fail no_links", {DOCS: page(prose("a"), '<script src="/menu.js"></script>')}, docs=DOCS),
    ],
}
