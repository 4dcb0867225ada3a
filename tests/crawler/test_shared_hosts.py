"""Platforms, rate limits and Crawl-delay, as the server's own log shows them."""

import pytest

from proofboard.crawler.pace import operator
from proofboard.evidence.records import services
from support.web import CHALLENGE, Reply, page, redirect

HOME, DOCS = "https://acme.example", "https://docs.acme.example"
LIMITED = Reply("", 429, {"Retry-After": "3600"})


def tenants(web, count, platform):
    """Invented brands with a site of their own, and docs on a platform."""
    brands = [web.brand(f"b{n}") | {"docs": f"https://b{n}.{platform}/"} for n in range(count)]
    web.pages |= {brand["docs"]: page(brand["docs"]) for brand in brands}
    return brands


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("docs.acme.example", "acme.example"),
        ("acme.readthedocs.io", "readthedocs.io"),
        ("a.b.github.io", "github.io"),
        ("www.acme.co.uk", "acme.co.uk"),
        ("acme.s3.amazonaws.com", "amazonaws.com"),
        ("127.0.0.1", "127.0.0.1"),
        ("localhost", "localhost"),
    ],
)
def test_a_hosts_operator(host, expected):
    assert operator(host) == expected


@pytest.mark.slow
def test_a_platforms_tenants_share_a_pace_and_its_429_challenge_fails_nobody(board, web):
    brands = tenants(web, 3, "readthedocs.io")
    web.pages["https://b2.readthedocs.io/"] = Reply(CHALLENGE, 429)
    board.configure(*brands, crawl={"delay": 0.3}).crawl()
    assert min(web.gaps("readthedocs.io")) >= 0.2  # a busy server logs a request late
    assert board.checks("b2")["docs-reachable"]["reason"] == "rate_limited"
    assert board.json("crawl")["fetched"] == ["b2"]


def test_one_tenants_429_closes_only_its_own_host(board, web):
    brands = tenants(web, 4, "docshost.example")
    web.pages["https://b0.docshost.example/*"] = LIMITED
    board.configure(*brands).crawl()
    assert len(web.asked("https://b0.docshost.example")) == 1
    assert [id for id, brand in board.brands().items() if brand["coverage"] < 100] == ["b0"]


def test_a_second_host_that_answers_alike_closes_the_domain(board, web):
    brands = tenants(web, 5, "docshost.example")
    web.pages |= {f"{brand['docs']}*": LIMITED for brand in brands}
    board.configure(*brands).crawl()
    assert len([url for url in web.asked() if "docshost" in url]) == 2
    assert board.checks("b4")["docs-reachable"]["reason"] == "rate_limited"


def test_a_429_from_githubs_web_host_leaves_its_api_open(board, web):
    brand = web.brand("acme", repo=True)
    web.pages[f"{services.GITHUB}/*"] = LIMITED
    board.configure(brand).crawl()
    assert board.checks("acme")["github-readme-present"]["status"] == "pass"


def test_a_crawl_delay_binds_only_its_own_host(board, web):
    """The slow host's second page is not yet due when the other tenant has finished."""
    brands = tenants(web, 2, "docshost.example")
    web.pages["https://b0.docshost.example/robots.txt"] = "User-agent: *\nCrawl-delay: 0.2\n"
    board.configure(*brands).crawl()
    slow, quick = web.gaps("b0.docshost"), web.gaps("b1.docshost")
    assert min(slow) >= 0.19 > min(quick)


def test_a_redirect_that_wants_a_cookie_names_it(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/"] = Reply("", 302, {"Location": "/", "Set-Cookie": "visited=s3cr3t; Path=/"})
    board.configure(brand).crawl()
    assert board.fetches("acme")[f"{HOME}/"]["error"] == {"cause": "needs_cookie", "detail": "visited"}
    assert web.asked().count(f"{HOME}/") == 1 and "s3cr3t" not in board.git("log", "-p")


def test_many_headers_and_long_ones_are_read(board, web):
    brand, link = web.brand("acme"), ", ".join(f"</asset-{n}.js>; rel=preload" for n in range(2600))
    web.pages[f"{HOME}/"] = Reply(web.pages[f"{HOME}/"], headers=[(f"X-Header-{n}", "1") for n in range(130)])
    web.pages[f"{HOME}/llms.txt"] = Reply(web.pages[f"{HOME}/llms.txt"], headers={"Link": link})
    board.configure(brand).crawl()
    fetches = board.fetches("acme")
    assert len(link) > 75_000 and ["Link", link] in fetches[f"{HOME}/llms.txt"]["headers"]
    assert ["X-Header-129", "REDACTED"] in fetches[f"{HOME}/"]["headers"]
    assert board.brands()["acme"]["scores"]["overall"] == 100


def test_a_redirect_to_a_private_name_is_not_followed_even_through_a_route(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/llms.txt"] = redirect(f"http://localhost:{web.server_port}/llms.txt")
    board.configure(brand).crawl()
    assert board.fetches("acme")[f"{HOME}/llms.txt"]["error"]["cause"] == "address_refused"
    assert not web.asked("http://localhost")


def test_debug_logs_each_request_and_no_token(board, web, monkeypatch):
    monkeypatch.setenv("PAGESPEED_API_KEY", "invented-key")
    board.configure(web.brand("acme"), rubric="visibility")
    logged = board.cli("--debug", "crawl").err
    assert logged.count("debug: GET ") == len(web.log) and f"GET {HOME}/robots.txt: 200" in logged
    assert services.PAGESPEED in logged and "invented-key" not in logged
