"""Identity, robots.txt, pace and retries, as the server's own log shows them."""

import threading
from importlib.metadata import version

import pytest

from proofboard.evidence.records import services, urls
from support.web import CHALLENGE, Reply, page, redirect

HOME = "https://acme.example"


def test_every_request_names_the_bot_and_its_page(board, web):
    board.configure(web.brand("acme", docs=True, packages=["pypi", "npm"], repo=True)).crawl()
    assert {seen.headers["User-Agent"] for seen in web.log} == {
        f"ProofboardBot/{version('proofboard')} (+https://boards.example/tools/bot/)"
    }
    assert board.brands()["acme"]["scores"] == {"overall": 100.0}
    assert len(web.asked()) == len(set(web.asked()))


def test_requests_to_one_domain_keep_the_delay_across_brands_and_hosts(board, web):
    board.configure(*(web.brand(id, docs=True, repo=True) for id in ("acme", "bolt")), crawl={"delay": 0.1}).crawl()
    assert min(web.gaps("acme.example")) >= 0.09
    assert min(web.gaps(urls.domain(services.GITHUB))) >= 0.09
    assert web.asked(f"{services.GITHUB}/robots.txt") == [f"{services.GITHUB}/robots.txt"]


def test_domains_run_in_parallel_from_the_first_request(board, web):
    together = threading.Barrier(5, timeout=8)
    brands = [web.brand(f"b{n}") for n in range(5)]
    for brand in brands:
        web.pages[f"https://{brand['domain']}/robots.txt"] = lambda _: (together.wait(), "")[1]
    board.configure(*brands).crawl()
    assert not together.broken


def test_a_busy_shared_host_does_not_hold_up_other_brands(board, web, monkeypatch):
    monkeypatch.setattr("proofboard.crawler.pool.MAX_ACTIVE", 2)
    last_started = threading.Event()
    brands = [web.brand(id, packages=["pypi"]) for id in ("a1", "a2", "a3")] + [web.brand("zed")]
    stalled, answer = f"{services.PYPI}/pypi/a1/json", web.pages[f"{services.PYPI}/pypi/a1/json"]
    waited = []
    web.pages[stalled] = lambda _: (waited.append(last_started.wait(8)), answer)[1]
    web.pages["https://zed.example/robots.txt"] = lambda _: (last_started.set(), "")[1]
    board.configure(*brands).crawl()
    assert waited == [True]


def test_a_longer_crawl_delay_wins(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/robots.txt"] = "User-agent: *\nCrawl-delay: 0.15\n"
    board.configure(brand).crawl()
    assert min(web.gaps("acme.example")) >= 0.14


def test_a_crawl_delay_over_30_seconds_leaves_only_the_home_page(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/robots.txt"] = "User-agent: *\nCrawl-delay: 31\n"
    board.configure(brand).crawl()
    assert web.asked() == [f"{HOME}/robots.txt", f"{HOME}/"]
    assert board.checks("acme")["llms-txt-present"]["reason"] == "budget_exhausted"


def test_a_short_delay_does_not_apply_to_a_public_address(board, web, monkeypatch):
    monkeypatch.setattr("proofboard.crawler.ip_addresses.is_public", lambda address: True)
    monkeypatch.setattr("proofboard.crawler.downloader.PUBLIC_DELAY", 0.1)
    board.configure(web.brand("acme")).crawl()
    assert min(web.gaps("acme.example")) >= 0.09


def test_a_blanket_disallow_gets_one_request_and_no_rank(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/robots.txt"] = "User-agent: *\nDisallow: /\n"
    board.configure(brand).crawl()
    assert web.asked() == [f"{HOME}/robots.txt"]
    shown, checks = board.brands()["acme"], board.checks("acme")
    assert (shown["rank"], shown["scores"]) == (None, {"overall": None})
    assert checks["robots-allows-agents"]["status"] == "fail"
    assert checks["robots-allows-agents"]["evidence"][0]["line"] == 2
    assert checks["site-reachable"]["reason"] == "robots_disallowed"


@pytest.mark.parametrize(("status", "reason"), [(503, "fetch_error"), (429, "rate_limited")])
def test_an_unreadable_robots_txt_stops_the_origin_and_is_never_allow_all(board, web, status, reason):
    brand = web.brand("acme")
    web.pages[f"{HOME}/robots.txt"] = Reply("", status)
    board.configure(brand).crawl()
    assert web.asked() == [f"{HOME}/robots.txt"] * 2
    checks = board.checks("acme")
    assert {checks[id]["reason"] for id in ("robots-allows-agents", "site-reachable", "llms-txt-present")} == {reason}
    assert board.brands()["acme"]["rank"] is None


def test_robots_txt_is_obeyed_on_every_redirect_hop(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/llms.txt"] = redirect("https://cdn.example/files/llms.txt")
    web.pages["https://cdn.example/robots.txt"] = "User-agent: ProofboardBot\nDisallow: /files\n"
    board.configure(brand).crawl()
    assert web.asked("https://cdn.example") == ["https://cdn.example/robots.txt"]
    assert board.checks("acme")["llms-txt-present"]["reason"] == "robots_disallowed"


@pytest.mark.parametrize(
    "rules",
    [
        "User-agent: *\nCrawl-delay: 0\nUser-agent: BadBot\nDisallow: /llms.txt\n",
        "User-agent: ProofboardBot\nCrawl-delay: 0\nUser-agent: *\nDisallow: /llms.txt\n",
    ],
)
def test_the_crawler_takes_the_stricter_reading(board, web, rules):
    brand = web.brand("acme")
    web.pages[f"{HOME}/robots.txt"] = rules
    board.configure(brand).crawl()
    assert f"{HOME}/llms.txt" not in web.asked()
    assert f"{HOME}/llms-full.txt" in web.asked()


def test_the_json_apis_are_used_without_their_robots_txt(board, web):
    brand = web.brand("acme", packages=["pypi", "npm"], repo=True)
    board.configure(brand).crawl()
    assert not {f"{api}/robots.txt" for api in services.APIS} & set(web.asked())


def test_a_5xx_gets_one_retry(board, web):
    brand = web.brand("acme")
    answers = [Reply("", 502), page(f"{HOME}/")]
    web.pages[f"{HOME}/"] = lambda _: answers.pop(0)
    web.pages[f"{HOME}/llms.txt"] = Reply("# Error\n## Links\n- [Home](/)\n", 500)
    board.configure(brand).crawl()
    checks = board.checks("acme")
    assert checks["site-reachable"]["status"] == "pass"
    assert web.asked().count(f"{HOME}/llms.txt") == 2
    assert (checks["llms-txt-present"]["status"], checks["llms-txt-present"]["reason"]) == (
        "not_measured",
        "fetch_error",
    )


def test_a_429_gets_one_wait_and_then_the_host_is_left_alone(board, web):
    brand = web.brand("acme", docs=True)
    web.pages[f"{HOME}/"] = Reply("", 429, {"Retry-After": "1"})
    board.configure(brand).crawl()
    assert web.asked(HOME) == [f"{HOME}/robots.txt", f"{HOME}/", f"{HOME}/"]
    assert web.gaps("acme.example")[1] >= 0.95
    assert board.checks("acme")["docs-reachable"]["status"] == "pass"
    assert board.brands()["acme"]["scores"]["overall"] is None


def test_a_retry_after_over_30_seconds_is_not_waited_for(board, web):
    web.pages["*"] = Reply("", 429, {"Retry-After": "3600"})
    board.configure({"domain": "acme.example"}).crawl()
    assert len(web.log) == 1


def test_a_challenge_on_every_path_fails_only_reachability(board, web):
    web.pages["*"] = Reply(CHALLENGE, 403)
    board.configure({"id": "acme", "domain": "acme.example"}, rubric="checklist").crawl()
    checks = board.checks("acme")
    assert [id for id, check in checks.items() if check["status"] == "fail"] == ["site-reachable"]
    assert checks["site-reachable"]["observed"]["vendor"] == "Cloudflare"
    assert checks["page-indexable"]["status"] == checks["page-title"]["status"] == "not_measured"
    assert board.brands()["acme"]["rank"] is None


def test_links_out_of_scope_are_not_fetched_and_probes_follow_the_home_page(board, web):
    web.brand("moved")
    web.pages[f"{HOME}/"] = redirect("https://moved.example/")
    web.pages["https://moved.example/llms.txt"] = "# Acme\n## Links\n- [Elsewhere](https://other.example/x)\n"
    board.configure({"id": "acme", "domain": "acme.example"}).crawl()
    checks = board.checks("acme")
    assert not web.asked("https://other.example")
    assert checks["llms-txt-present"]["observed"]["url"] == "https://moved.example/llms.txt"
    assert checks["llms-txt-links-resolve"]["status"] == "not_measured"


def test_early_hints_are_not_the_answer(board, web):
    brand = web.brand("acme")
    hints = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"
    web.pages[f"{HOME}/robots.txt"] = lambda h: (h.wfile.write(hints), "User-agent: *\nDisallow: /llms.txt\n")[1]
    board.configure(brand).crawl()
    assert board.fetches("acme")[f"{HOME}/robots.txt"]["status"] == 200
    assert f"{HOME}/llms.txt" not in web.asked()


def test_a_redirect_of_robots_txt_does_not_fetch_a_barred_page(board, web):
    web.pages[f"{HOME}/*"] = redirect("https://www.acme.example/")
    web.pages["https://www.acme.example/robots.txt"] = "User-agent: *\nDisallow: /\n"
    board.configure("acme.example").crawl()
    assert web.asked("https://www.") == ["https://www.acme.example/robots.txt"]


def test_two_robots_txt_that_redirect_to_each_others_pages_end(board, web):
    for one, other in (("a", "b"), ("b", "a")):
        web.pages[f"https://{one}.example/robots.txt"] = redirect(f"https://{other}.example/")
        web.pages[f"https://{one}.example/"] = page("/")
    board.configure("a.example").crawl()
    assert board.checks("a-example")["site-reachable"]["status"] == "pass"


def test_a_5xx_on_the_retry_alone_fails_nobody(board, web):
    brand, answers = web.brand("acme"), [None, Reply("", 503)]
    web.pages[f"{HOME}/"] = lambda _: answers.pop(0)
    board.configure(brand).crawl()
    assert board.checks("acme")["site-reachable"]["status"] == "not_measured"


def test_a_429_for_another_agents_name_does_not_shut_the_domain(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/"] = lambda h: Reply("", 429) if "testing as" in h.headers["User-Agent"] else page(f"{HOME}/")
    board.configure(brand, own="acme", rubric="visibility", crawl={"per_brand": 80}).crawl()
    assert board.checks("acme")["llms-txt-present"]["status"] == "pass"
