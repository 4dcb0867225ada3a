from support.check_cases._builders import after_menu, case, headed, home, robots
from support.docs_sites import LOGIN, menu, prose
from support.recorded import HOME, Reply
from support.sample_pages import SHELL, as_markdown, barring, meta, page

LONG = home(f"<main>{prose('search', 40)}</main>")


CASES = {
    "reach-admitted": [
        case("pass admitted", robots(barring("GPTBot"))),
        case("fail barred", robots(barring("Claude-SearchBot")), line=2),
        case("nm refused", robots(Reply("Denied", 403))),
    ],
    "reach-delivered": [
        case("pass delivered"),
        case("fail not_found", {"/": Reply("", 404)}),
        case("fail login", {"/": LOGIN}),
        case("fail soft_404", home("<h1>404: Page not found</h1>")),
        case("fail parked", home("<p>The domain acme.example is for sale.</p>")),
        case("nm server_error", {"/": Reply("", 503)}),
    ],
    "reach-readable": [
        case("pass readable", LONG),
        case("pass readable: as Markdown", {"/": SHELL, f"markdown {HOME}": as_markdown(f"# A\n{prose('a', 40)}")}),
        case("fail shell", {"/": SHELL}),
        case("fail shell: only a menu", {"/": page(menu([f"{HOME}a", f"{HOME}b"]) + "<main>Loading…</main>")}),
        case("fail copy_only", {"/": SHELL, "/llms.txt": "# A\n- [A](/index.md)\n", "/index.md": as_markdown()}),
        case("fail thin", home("<h1>Coming soon</h1>")),
    ],
    "reach-window": [
        case("pass fits"),
        case("fail cut", after_menu(700)),
        case("fail cut_unread", home(f"<div>{prose('a')}", cut=True)),
        case("nm app_shell", {"/": SHELL}),
    ],
    "reach-indexable": [case("pass indexable"), case("fail noindex", headed(meta("robots", "nosnippet")))],
}
