from proofboard.evidence.answers.soft_404 import PROBE_PATH
from support.check_cases._builders import (
    LOCAL,
    cached,
    case,
    cut_off,
    forwarding,
    headed,
    home,
)
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import CHALLENGE, PROSE, SHELL, as_markdown, page

CASES = {
    "https": [case("pass https"), case("fail plain_http", home(via=("http://acme.example/",)))],
    "page-redirects": [
        case("fail meta_refresh: that was followed", {"/": forwarding("/en/"), "/en/": page()}),
        case("pass direct", home(via=(f"{HOME}a",))),
        case("warn two_hops", home(via=(f"{HOME}a", f"{HOME}b"))),
        case("fail chain", home(via=(f"{HOME}a", f"{HOME}b", f"{HOME}c"))),
        case("fail meta_refresh", home("Moved", '<meta http-equiv="Refresh" content="0; URL=/en/">'), line=3),
        case("fail script_redirect", home("<script>window.location.href = '/en/'</script>"), line=5),
    ],
    "page-content-type": [
        case("pass declared", headed('<meta charset="utf-8">', headers={"Content-Type": "text/html"})),
        case("fail no_charset", home(headers={"Content-Type": "text/html"})),
        case("fail other_type", home(headers={"Content-Type": "text/plain; charset=utf-8"})),
        case("nm not_html", {"/": as_markdown()}),
    ],
    "unknown-url-404": [
        case(
            "fail soft_404: among the docs",
            dict.fromkeys(("/docs/", f"/docs{PROBE_PATH}"), page()),
            docs=f"{HOME}docs/",
        ),
        case("pass not_found"),
        case("warn other_refusal", {PROBE_PATH: Reply("No", 403)}),
        case("fail soft_404", {PROBE_PATH: Reply(page(), via=(HOME,))}),
        case("nm challenge", {PROBE_PATH: CHALLENGE}),
    ],
    "page-canonical": [
        case("warn other_page", headed('<link rel="canonical" href="/about">'), line=3),
        case("warn in_body", home(f'{PROSE}<link rel="canonical" href="/">'), line=5),
        case(
            "pass canonical: after a tracking pixel",
            headed('<noscript><img src="/p"></noscript><link rel="canonical" href="/">'),
        ),
        case(
            "pass canonical: without the query",
            {"/a?b=1": page(head='<link rel="canonical" href="/a/">')},
            home=f"{HOME}a?b=1",
        ),
        case("fail private_address", headed(f'<link rel="canonical" href="{LOCAL}">'), line=3),
        case("warn missing: on a page that was cut", {"/": cut_off()}),
        case(
            "pass canonical",
            headed('<link rel="canonical" href="/">', headers={"Link": f"<{HOME}>; rel=canonical"}),
            line=3,
        ),
        case("warn missing"),
        case("fail several", headed('<link rel="canonical" href="/a">', headers={"Link": '</b>; rel="canonical"'})),
        case("fail other_site", headed('<link href="https://other.example/" rel=canonical>'), line=3),
        case("nm forwarding_page", home("Moved", '<meta http-equiv="refresh" content="0;/en/">')),
    ],
    "http-status-codes": [case("pass error_status"), case("fail soft_404", {"*": SHELL})],
    "redirect-behavior": [
        case("pass followable", home(via=(f"{HOME}en/",))),
        case("warn other_host", home(via=(DOCS,))),
        case("fail in_page", home("<script>location.replace('/docs')</script>")),
    ],
    "cache-header-hygiene": [
        case("pass fresh", cached("max-age=600")),
        case("pass fresh: revalidated", home(headers={"ETag": '"a"'})),
        case("warn long_lived", cached("max-age=60, s-maxage=7200")),
        case("fail long_lived", home(headers={"Expires": "Fri, 01 Jan 2027 00:00:00 GMT"})),
        case("fail no_headers"),
    ],
}
