from proofboard.evidence.answers.soft_404 import PROBE_PATH
from proofboard.evidence.records.fetch import ErrorCause
from support.check_cases._builders import (
    BARE,
    LOCAL,
    NEGOTIATED,
    SAMPLE,
    SITE,
    case,
    headed,
    home,
    link,
    listing,
)
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import PROSE, SENTENCE, SHELL, as_markdown, page

ASKED = f"markdown {HOME}"
TWIN_TAG = '<link rel="alternate" type="text/markdown" href="/md/home">'

CASES = {
    "markdown-twin": [
        case(
            "pass twin: listed with another ending",
            listing("/start.llms.md") | {"/start.llms.md": as_markdown()},
            home=f"{HOME}start.html",
        ),
        case(
            "pass twin: listed in _sources",
            listing("/v/_sources/start.md.txt") | {"/v/_sources/start.md.txt": "Begin here."},
            home=f"{HOME}v/start/",
        ),
        case(
            "pass twin: listed under its title",
            {"/llms.txt": "[Tour](/f/81.md)", "/f/81.md": f"# Tour\n{SENTENCE}"} | home(f"<h1>Tour</h1>{PROSE}"),
        ),
        case(
            "fail no_twin: another page's, of the same name",
            listing("/b/start.md") | {"/b/start.md": "# Billing"},
            home=f"{HOME}a/start",
        ),
        case("fail no_twin: listed and dead", listing("/index.llms.md")),
        case(
            "pass twin: with components", {"/index.md": as_markdown('<Card title="A"><div>One</div></Card>\n\nText.')}
        ),
        case(
            "pass twin: with a script first",
            {"/index.md": as_markdown("<script setup>\nimport A from 'a'\n</script>\n\n# Acme")},
        ),
        case(
            "fail no_twin: a soft 404 for .md alone",
            dict.fromkeys(("/index.md", f"{PROBE_PATH}.md"), as_markdown("# Nada")),
        ),
        case("pass twin", {"/index.html.md": as_markdown()}),
        case("pass twin: advertised", headed(TWIN_TAG) | {"/md/home": as_markdown()}),
        case("pass twin: of a folder", home(via=(f"{HOME}guide/",)) | {"/guide.md": as_markdown()}),
        case("fail no_twin", {"*": SHELL}),
        case("fail no_twin: the same Markdown everywhere", {"*": as_markdown("# Not found")}),
    ],
    "markdown-negotiation": [
        case(
            "fail not_negotiated: a soft 404 by Accept",
            {f"markdown {HOME}{path}": as_markdown(f"# Nada\n\n`/{path}`") for path in ("guide/", PROBE_PATH[1:])},
            home=f"{HOME}guide/",
        ),
        case("pass negotiated", {ASKED: as_markdown()}),
        case("fail not_negotiated", {ASKED: as_markdown(page())}),
        case("fail not_negotiated: 406", {ASKED: Reply("", 406)}),
        case("nm server_error", {ASKED: Reply("", 500)}),
    ],
    "markdown-available": [
        case(
            "warn other_pages",
            {DOCS: page()} | listing("/a.md", "/b.md") | {"/a.md": "# A", "/b.md": "# B"},
            docs=DOCS,
            pages=["docs"],
        ),
        case(
            "fail html_only: the listed copies are dead",
            {DOCS: page()} | listing("/a.md", "/b.md"),
            docs=DOCS,
            pages=["docs"],
        ),
        case(
            "warn first_page_only",
            {DOCS: page(link("/a")), f"{DOCS}index.md": "# Docs", f"{DOCS}a": page("A")},
            docs=DOCS,
            pages=["docs"],
        ),
        case("pass is_markdown", {"/": as_markdown()}),
        case("pass negotiated", {ASKED: as_markdown()}),
        case("pass twin", {ASKED: ErrorCause.TIMEOUT, "/index.md": as_markdown()}),
        case("fail html_only"),
        case("nm timeout", {ASKED: ErrorCause.TIMEOUT}),
    ],
    "markdown-advertised": [
        case("fail private_address", headed(f'<link rel="alternate" type="text/markdown" href="{LOCAL}a.md">'), line=3),
        case(
            "pass advertised",
            home(headers={"Link": '</a.css>; rel=preload, </a.md>; type="text/markdown"; rel=alternate'})
            | {"/a.md": "# A"},
        ),
        case("fail dead_link", headed(TWIN_TAG), line=3),
        case("fail missing"),
    ],
    "markdown-vary": [
        case("pass varies", {ASKED: as_markdown(Vary="Accept-Encoding, accept")}),
        case("fail no_vary", {ASKED: as_markdown(Vary="Accept-Encoding")}),
        case("fail wrong_type", {ASKED: "# Acme"}),
        case("nm not_negotiated"),
    ],
    "markdown-frontmatter": [
        case("pass complete", {"/index.md": "---\ntitle: A\ndescription: >\n  B\nlast_updated: 2026-12-01\n---\n# A"}),
        case("fail incomplete", {"/index.md": "---\ntitle: A\ndescription:\ndate: 2026-12-01\n---\n# A"}),
        case("nm no_twin"),
    ],
    "markdown-canonical-header": [
        case("warn other_page", {"/index.md": as_markdown(Link=f'<{HOME}about>; rel="canonical"')}),
        case("fail private_address", {"/index.md": as_markdown(Link=f'<{LOCAL}>; rel="canonical"')}),
        case("pass canonical", {"/index.md": as_markdown(Link=f'<{HOME}>; rel="canonical"')}),
        case("fail missing", {"/index.md": as_markdown()}),
    ],
    "markdown-sitemap-section": [
        case("pass present", {"/index.md": "# A\n## Sitemap\n"}, line=2),
        case("fail missing", {"/index.md": "# A\n```\n## Sitemap\n```"}),
    ],
    "markdown-url-support": [
        case("pass copy", SITE, **SAMPLE),
        case("fail no_copy", BARE, **SAMPLE),
    ],
    "content-negotiation": [
        case("pass negotiated", NEGOTIATED),
        case("warn wrong_type", {f"markdown {HOME}": "# Acme\n\nVector search.\n"}),
        case("fail not_negotiated"),
    ],
}
