from support.check_cases._builders import LOCAL, PUBLIC, case, cut_off, forwarding, home, link, sent_to_login
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import REPO, SHELL, page

CASES = {
    "page-glossary-link": [case("pass linked", home(link("/terms", "Glossary")), line=5), case("fail missing")],
    "home-links-docs": [
        case(
            "fail no_link: another page of the language",
            home('<a href="/en/jobs">Jobs</a>') | {"/en/docs/": page()},
            docs=f"{HOME}en/docs/",
        ),
        case(
            "pass linked: the second candidate",
            home('<a href="/dev">Developers</a><a href="/d">Docs</a>')
            | {"/dev": page(), "/d": Reply(page(), via=(DOCS,)), DOCS: page()},
            docs=DOCS,
        ),
        case("pass linked", home(link(f"{DOCS}guide?from=home")) | {DOCS: page()}, docs=DOCS, line=5),
        case("pass linked: a folder", home(link("/manual/")) | {"/manual/v2/a": page()}, docs=f"{HOME}manual/v2/a"),
        case("pass linked: by a redirect", home(link("/docs")) | {"/docs": Reply(page(), via=(DOCS,))}, docs=DOCS),
        case("fail no_link", home(link("/manuals")) | {"/manual/": page()}, docs=f"{HOME}manual/"),
        case("pass linked: docs on GitHub", home(link(f"{REPO}#readme")) | PUBLIC, docs=REPO),
        case("nm same_page", docs=HOME),
        case("nm app_shell", {"/": SHELL}, docs=DOCS),
    ],
    "pricing-readable": [
        case("pass readable", home(link("/plans")) | {"/plans": page("Team: 20,50 € a month")}),
        case("pass readable: on the home page", home(link("#pricing") + "From $9")),
        case("fail no_prices", home(link("/pricing")) | {"/pricing": page()}),
        case("fail shell", home(link("/pricing")) | {"/pricing": SHELL}),
        case("fail dead_link", home(link("/pricing"))),
        case("nm no_pricing_page", home(link("/blog/1", "Why we changed our pricing last year"))),
    ],
    "docs-quickstart-linked": [
        case("fail private_address", {DOCS: page(link(f"{LOCAL}quickstart"))}, docs=DOCS),
        case("fail login_wall", {DOCS: page(link("/quickstart")), f"{DOCS}quickstart": sent_to_login()}, docs=DOCS),
        case(
            "pass resolves: behind a versioned site's stub",
            {
                DOCS: f'<html><noscript>{forwarding("latest/")}</noscript><script>location.replace("latest/")</script>',
                f"{DOCS}latest/": page('<a href="install">Install</a>'),
                f"{DOCS}latest/install": page(),
            },
            docs=DOCS,
        ),
        case("pass is_quickstart", {f"{DOCS}quickstart": page()}, docs=f"{DOCS}quickstart"),
        case(
            "fail no_link: only a sign-up",
            {DOCS: page('<a href="/signup">Get started</a>'), f"{DOCS}signup": page()},
            docs=DOCS,
        ),
        case("pass resolves", {DOCS: page(link("/go", "Getting started")), f"{DOCS}go": page()}, docs=DOCS, line=5),
        case("fail dead_link", {DOCS: page(link("/install"))}, docs=DOCS),
        case("fail no_link", {DOCS: page(link("/uninstalled"))}, docs=DOCS),
        case("fail no_link: another site's", {DOCS: page(link("https://other.example/quickstart"))}, docs=DOCS),
        case("fail no_link: a module's", {DOCS: page(link("/a", "25.2 Installation")), f"{DOCS}a": page()}, docs=DOCS),
        case("nm app_shell", {DOCS: SHELL}, docs=DOCS),
        case("nm partly_read", {DOCS: cut_off()}, docs=DOCS),
    ],
}
