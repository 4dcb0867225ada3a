from support.check_cases._builders import (
    MENU,
    SCRIPT,
    case,
    cut_off,
    forwarding,
    home,
)
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import CHALLENGE, PROSE, SENTENCE, SHELL, page

CASES = {
    "docs-static-text": [
        case("pass static", {DOCS: page()}, docs=DOCS),
        case("fail shell", {DOCS: SHELL}, docs=DOCS, line=1),
        case("nm challenge", {DOCS: CHALLENGE}, docs=DOCS),
    ],
    "page-static-text": [
        case("fail empty: but for its menu", home(f"<nav>{MENU}</nav><main></main>")),
        case("fail shell: a menu and a mount in main", home(f'<main>{MENU}<div id="app"></div></main>{SCRIPT}')),
        case("fail shell: a menu and a message in main", home(f"<main>{MENU}<p>Loading...</p></main>{SCRIPT}")),
        case("fail shell: padded", {"/": Reply(SHELL + "<!--", cut=True)}),
        case(
            "fail shell: a menu and an empty main",
            home(f"<nav>{MENU}</nav><main></main><footer>{SENTENCE}</footer>{SCRIPT}"),
        ),
        case("fail shell: only a menu", home(f"<nav>{MENU}</nav><div></div>{SCRIPT}")),
        case("fail shell: an unmarked menu and a mount", home(f'<div>{MENU}</div><div id="app"></div>{SCRIPT}')),
        case("fail shell: an unmarked menu and no content", home(f'<div>{MENU}</div><div id="content"></div>{SCRIPT}')),
        case(
            "fail shell: a loading message",
            home(f"<nav>{MENU}</nav><main><h1>API</h1><p>Loading the reference of every endpoint…</p></main>{SCRIPT}"),
        ),
        case("fail shell: please wait", home(f"<div>Please wait while we get the documentation ready.</div>{SCRIPT}")),
        case("pass static: a list of links", home(f'<main><h1>Index</h1>{MENU}</main><div id="app"></div>{SCRIPT}')),
        case("pass static: a list of links with no main", home(f"<h1>Index</h1>{MENU}{SCRIPT}")),
        case(
            "pass static: a short page about loading",
            home(f"<nav>{MENU}</nav><main><h1>Loading data</h1><p>Loading a file takes one call.</p></main>{SCRIPT}"),
        ),
        case(
            "pass static: streamed after its placeholder",
            home(f"<main>Loading...</main><div hidden>{PROSE}</div>{SCRIPT}"),
        ),
        case("fail shell: behind a stub", {"/": forwarding("/app/"), "/app/": SHELL}),
        case("nm forwarding_page", {"/": forwarding("/gone")}),
        case("fail empty", {"/": ""}),
        case("fail shell: in Chinese", {"/": '<html><div id="app">加载中...</div><script src="d.js"></script>'}),
        case(
            "fail shell: a bail-out",
            home('Menu <template data-dgst="BAILOUT_TO_CLIENT_SIDE_RENDERING"></template><script></script>'),
        ),
        case("pass static"),
        case(
            "pass static: Japanese",
            home(f'<div id="app"></div><p>{"ベクトル検索" * 30}</p><script src="a.js"></script>'),
        ),
        case("pass short_page", home("<h1>Acme</h1><p>Write to us.</p>")),
        case("fail shell", {"/": SHELL}, line=1),
        case("fail shell: with a fallback", {"/": SHELL + '<noscript><meta http-equiv="refresh" content="0;url=/a">'}),
        case("nm partly_read", {"/": cut_off(f"<nav>Menu</nav>{SCRIPT}<!--")}),
    ],
    "page-needs-render": [
        case("nm empty", {"/": ""}),
        case("pass static"),
        case("pass mostly_raw", {"/": SHELL + SENTENCE * 2, f"rendered {HOME}": page(SENTENCE * 3)}),
        case("fail needs_browser", {"/": SHELL, f"rendered {HOME}": page()}),
        case("nm nothing_rendered", {"/": SHELL, f"rendered {HOME}": SHELL}),
        case("nm service_off", {"/": SHELL}),
    ],
    "rendering-strategy": [case("pass rendered"), case("fail shell", {"/": SHELL})],
}
