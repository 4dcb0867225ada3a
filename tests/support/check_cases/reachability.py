from proofboard.evidence.records.fetch import ErrorCause
from support import docs_sites
from support.check_cases._builders import (
    BARE,
    LOGIN,
    PAGES,
    SAMPLE,
    SCRIPT,
    SEARCH,
    case,
    home,
    robots,
    sent_to_login,
)
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import CHALLENGE, PROSE, SHELL, as_markdown, barring, page

AS_SEARCH = f"as:OAI-SearchBot {HOME}"

CASES = {
    "site-reachable": [
        case("fail challenge: no vendor", {"/": page("Verifying you are human.<script>go()</script>")}),
        case(
            "fail challenge: the same script on every path",
            dict.fromkeys(("/", "*"), page("Bitte einen Augenblick.<script>go()</script>")),
        ),
        case(
            "fail challenge: Vercel's on every path",
            dict.fromkeys(("/", "*"), Reply("", 429, {"x-vercel-mitigated": "challenge"})),
        ),
        case(
            "nm rate_limited: with a challenge page", {"/": Reply(CHALLENGE.body, 429, {"cf-mitigated": "challenge"})}
        ),
        case(
            "pass reachable: an article on challenges",
            home(f"{PROSE * 2}Checking your browser{SCRIPT}", "<title>Security check</title>"),
        ),
        case("pass reachable: a small page with a script", home("Acme, coming soon.<script>count()</script>")),
        case("fail needs_cookie", {"/": ErrorCause.NEEDS_COOKIE}),
        case("pass reachable"),
        case("fail challenge", {"*": CHALLENGE, "/": CHALLENGE}, line=1),
        case("fail not_found", home(status=404)),
        case("fail server_error", home(status=500)),
        case("fail bad_status", home(status=204)),
        case("fail redirect_loop", {"/": ErrorCause.REDIRECT_LOOP}),
        case("fail no_such_domain", robots(ErrorCause.NO_SUCH_DOMAIN)),
        case("nm timeout", {"/": ErrorCause.TIMEOUT}),
        case("nm rate_limited", home(status=429)),
        case("nm robots_disallowed", robots(barring("*")), line=2),
        case("nm robots_unreadable", robots(Reply("Down", 503))),
    ],
    "docs-reachable": [
        case("fail login_wall", {DOCS: sent_to_login()}, docs=DOCS, line=5),
        case(
            "fail login_wall: the password comes later",
            {
                DOCS: sent_to_login(
                    '<form><input name="mail"></form>', "<title>Sign in</title>", "https://id.acme.example/u/1"
                )
            },
            docs=DOCS,
        ),
        case("fail login_wall: docs about accounts", {f"{DOCS}account/": sent_to_login()}, docs=f"{DOCS}account/"),
        case(
            "pass reachable: they open at authentication",
            {"/docs": Reply(page("Send a key."), via=(f"{HOME}docs/auth/",))},
            docs=f"{HOME}docs",
        ),
        case("fail error_page: after an empty H1", {DOCS: page("<h1></h1><h1>Page not found</h1>")}, docs=DOCS),
        case("fail error_page", {DOCS: page("Try the search.", "<title>Page not found | Acme</title>")}, docs=DOCS),
        case("pass reachable", {DOCS: page()}, docs=DOCS),
        case("fail refused", {DOCS: Reply("No", 401)}, docs=DOCS),
        case("nm no_docs"),
    ],
    "no-bot-wall": [
        case("pass no_wall", home(f'{PROSE}<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>')),
        case("fail challenge", {"/": Reply("", 202, {"x-amzn-waf-action": "challenge"})}),
        case("nm refused", home(status=403)),
    ],
    "agent-ua-parity": [
        case("pass same"),
        case("pass same: Markdown for agents", {AS_SEARCH: as_markdown()}),
        case("pass same: the refused agent is barred", robots(barring("OAI-SearchBot")) | {AS_SEARCH: CHALLENGE}),
        case("warn turned_away", {AS_SEARCH: CHALLENGE}),
        case("fail hidden", {AS_SEARCH: Reply("", 404)}),
        case("fail less_text", {AS_SEARCH: page("No bots.")}),
        case("nm service_off", {AS_SEARCH: ErrorCause.SERVICE_OFF}),
        case("nm none_allowed", robots(barring(*SEARCH, "MistralAI-Index"))),
    ],
    "pages-open": [
        case("pass reachable: a login box beside the content", home(PROSE + LOGIN)),
        case(
            "pass reachable: docs on signing in",
            {"/auth/": page(PROSE, "<title>Authenticate</title>")},
            home=f"{HOME}auth/",
        ),
        case("pass reachable: the login page itself", {"/login": page(LOGIN)}, home=f"{HOME}login"),
        case(
            "pass reachable: a brand named for it",
            {"/": Reply(SHELL, via=("https://www.sso.example/",))},
            home="https://sso.example/",
        ),
        case("fail login_wall", home(LOGIN), line=5),
        case("fail login_wall: sent to a login app", {"/": Reply(SHELL, via=("https://login.acme.example/",))}),
        case("fail refused", home(status=401)),
    ],
    "page-status": [case("pass reachable"), case("fail not_found", home(status=410))],
    "auth-gate-detection": [
        case("pass open"),
        case("warn login", BARE | {PAGES[0]: docs_sites.LOGIN}, **SAMPLE),
        case("fail login", {"/": Reply("", 401)}),
    ],
    "auth-alternative-access": [
        case("nm all_open"),
        case("pass other_way", BARE | {PAGES[0]: docs_sites.LOGIN}, **SAMPLE),
        case("warn little_else", BARE | dict.fromkeys(PAGES, docs_sites.LOGIN), **SAMPLE),
        case("fail no_way", {DOCS: docs_sites.LOGIN}, **SAMPLE),
    ],
    "bot-protection-interference": [
        case("pass no_challenge"),
        case("warn challenged", BARE | {PAGES[0]: CHALLENGE}, **SAMPLE),
        case("fail challenged", {"/": CHALLENGE}),
    ],
}
