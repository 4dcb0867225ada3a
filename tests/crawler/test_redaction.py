"""What a site or an API tells only us is followed and used, and never stored."""

import base64
import json
import random
import string
from itertools import count

import pytest

from proofboard.crawler.redaction import looks_random, parts
from proofboard.evidence.records import services
from support.web import PROSE, Reply, as_json, closed_port, page, redirect

HOME, DOCS = "https://acme.example", "https://docs.acme.example"
REPO = f"{services.GITHUB_API}/repos/acme/acme"
SECRET = "k3Xq9Zt7Lm2Vw8Rb"


def stored(board):
    return board.git("log", "--patch", "--text", "--", "evidence", "reports")


def confirm(board, web):
    board.cli("reproduce")
    fetches = board.json("verify", "--live", "--delay", 0, "--route", f"*={web.origin}")["fetches"]
    assert {fetch["result"] for fetch in fetches} == {"same"}


@pytest.mark.parametrize(
    "location",
    [
        f"https://files.example/llms.txt?X-Amz-Signature={SECRET}&X-Amz-Expires=60",
        f"/files/llms.txt?anything={SECRET}",
        f"/files/llms.txt?{SECRET}",
        f"/files/llms.txt?{SECRET}=1",
        f"/files/llms.txt;jsessionid={SECRET}",
        f"/exp=1~hmac={SECRET}/llms.txt",
        f"/signed/{SECRET}/llms.txt",
        f"/signed/{SECRET}.txt",
        f"/files/llms.txt?SAMLRequest={SECRET}{'|' * 700}",
        f"/files/llms.txt?SAMLRequest={SECRET}{'a' * 1945}",
        f"https://reader:{SECRET}@files.example/llms.txt",
        f"/files/llms.txt#access_token={SECRET}",
    ],
)
def test_a_signed_redirect_is_followed_and_its_secret_is_not_stored(board, web, location):
    brand = web.brand("acme")
    text = web.pages[f"{HOME}/llms.txt"]
    web.pages[f"{HOME}/llms.txt"] = redirect(location, 302)
    web.pages["*"] = lambda asked: text if SECRET in asked.url or asked.url.endswith("/llms.txt") else Reply("", 404)
    board.configure(brand).crawl()
    assert board.brands()["acme"]["scores"]["overall"] == 100
    assert SECRET not in stored(board)
    confirm(board, web)


def test_a_plain_value_is_redacted_too_and_a_public_one_is_kept(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/about"] = redirect("/sign-in?next=%2Fabout&pin=4711&who=someone")
    web.pages[f"{HOME}/sign-in?*"] = page("/sign-in")
    board.configure(brand).crawl()
    ended = board.fetches("acme")[f"{HOME}/about"]["final_url"]
    assert ended.startswith(f"{HOME}/sign-in?next=%2Fabout&pin=REDACTED-") and "someone" not in ended


def test_a_sign_in_page_that_repeats_a_fresh_state_leaks_nothing_and_does_not_churn(board, web):
    brand, states = web.brand("acme", docs=True), (f"{SECRET}{n}" for n in count())
    web.pages[f"{DOCS}/"] = lambda _: redirect(f"https://id.example/login?state={next(states)}", 302)
    web.pages["https://id.example/login?*"] = lambda asked: (
        f'<html><title>Sign in</title><form action="{asked.url}"><input type="password"></form></html>'
    )
    board.configure(brand, rubric="standard").crawl()
    first = board.fetches("acme")[f"{DOCS}/"]
    board.crawl()
    assert SECRET not in stored(board)
    assert board.fetches("acme")[f"{DOCS}/"] | {"time": ""} == first | {"time": ""}
    board.cli("verify", "--live", "--delay", 0, "--route", f"*={web.origin}")


def test_docs_behind_a_signed_folder_score_as_they_do_without_one(board, web):
    def serve(id, folder, query):
        docs, names = f"https://docs.{id}.example", ["install", "usage", "limits"]
        links = "".join(f'<a href="{name}">{name}</a>' for name in names)
        brand = web.brand(id, docs=True)
        web.pages[f"{docs}/"] = redirect(f"/{folder}/start{query}")
        web.pages[f"{docs}/{folder}/start{query}"] = f"<html><title>Start</title><h1>Start</h1>{PROSE}{links}</html>"
        for name in names:
            web.pages[f"{docs}/{folder}/{name}"] = f"<html><title>{name}</title><h1>{name}</h1>{name} {PROSE}</html>"
        return brand

    board.configure(serve("acme", SECRET, f"?s={SECRET}x"), serve("bolt", "manual", ""), rubric="standard").crawl()
    brands = board.brands()
    assert brands["acme"]["scores"] == brands["bolt"]["scores"] and brands["acme"]["reach"] == 100
    assert SECRET not in stored(board) and not [url for url in web.asked() if "REDACTED" in url]
    confirm(board, web)


def test_pages_that_a_query_names_stay_apart_and_a_listed_url_is_stored_whole(board, web):
    brand, names = web.brand("acme", docs=True), ["Install", "Usage", "Limits"]
    links = "".join(f'<a href="/go?id={SECRET}{n}">{name}</a>' for n, name in enumerate(names))
    web.pages[f"{DOCS}/"] = page(f"{DOCS}/", links)
    for n, name in enumerate(names):
        web.pages[f"{DOCS}/go?id={SECRET}{n}"] = redirect(f"/wiki?title={name}&id={SECRET}{n}")
    web.pages[f"{DOCS}/wiki?*"] = lambda asked: f"<html><h1>Wiki</h1>{len(asked.url) * 'word '}{PROSE}</html>"
    web.pages[f"{HOME}/llms.txt"] += "".join(f"- [{n}]({DOCS}/go?id={SECRET}{n})\n" for n in range(3))
    board.configure(brand).crawl()
    ended = [board.fetches("acme")[f"{DOCS}/go?id={SECRET}{n}"]["final_url"] for n in range(3)]
    assert len(set(ended)) == 3 and all(f"&id={SECRET}" in url for url in ended)
    assert board.checks("acme")["llms-txt-links-resolve"]["status"] == "pass"


def test_only_headers_that_are_known_to_be_safe_keep_their_values(board, web):
    brand = web.brand("acme")
    link = f'<https://me:{SECRET}@acme.example/llms.txt?t={SECRET}>; rel="llms-txt"; nonce="{SECRET}"'
    unheard_of = dict.fromkeys(["X-Client-IP", "Via", "Refresh", "Content-Location", "X-Invented-Today"], SECRET)
    web.pages[f"{HOME}/"] = Reply(web.pages[f"{HOME}/"], 200, {**unheard_of, "Link": link, "X-Robots-Tag": "noindex"})
    board.configure(brand, also=["checklist"]).crawl()
    headers = dict(board.fetches("acme")[f"{HOME}/"]["headers"])
    assert (headers["X-Invented-Today"], headers["X-Robots-Tag"]) == ("REDACTED", "noindex")
    assert headers["Link"].startswith(f"<{HOME}/llms.txt?t=REDACTED-") and headers["Link"].endswith('rel="llms-txt"')
    assert SECRET not in stored(board)


def test_a_location_that_is_no_web_address_keeps_only_its_scheme(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/"] = redirect(f"acme-app://open?token={SECRET}")
    board.configure(brand).crawl()
    assert board.fetches("acme")[f"{HOME}/"]["hops"][0]["location"] == "acme-app:REDACTED"


@pytest.mark.parametrize("real", ["http://127.0.0.1:{port}", "https://127.0.0.1:{port}"])
def test_a_routed_sites_real_address_is_stored_as_its_own(board, web, real):
    brand, real = web.brand("acme"), real.format(port=web.server_port)
    web.pages[f"{HOME}/start"] = Reply(web.pages[f"{HOME}/"], 200, {"Link": f"<{real}/llms.txt>; rel=llms-txt"})
    web.pages[f"{HOME}/"] = redirect(f"{real}/start?from={real}/")
    web.pages[f"{HOME}/start?*"] = web.pages[f"{HOME}/start"]
    board.configure(brand).crawl()
    assert board.fetches("acme")[f"{HOME}/"]["final_url"].startswith(f"{HOME}/start?from=REDACTED")
    assert f":{web.server_port}" not in stored(board)


def test_a_route_that_is_down_does_not_show_its_address(board, web):
    down = closed_port()
    board.configure(web.brand("acme"), "bolt.example", routes={"https://bolt.example": down}).crawl()
    assert down.partition("://")[2] not in stored(board)


def test_github_answers_a_token_and_only_what_anyone_gets_is_stored(board, web, monkeypatch):
    public = {"private": False, "description": "A tool"}
    privileged = {"permissions": {"admin": SECRET}, "security_and_analysis": SECRET, "added_next_year": SECRET}
    headers = {"GitHub-Authentication-Token-Expiration": SECRET, "X-RateLimit-Remaining": "4711"}

    def answer(data, more):
        return lambda asked: as_json(data | more, 200, headers) if "Authorization" in asked.headers else as_json(data)

    brand = web.brand("acme", repo=True)
    web.pages[REPO] = answer(public | {"watchers": 3}, privileged)
    web.pages[f"{REPO}/readme"] = answer({"size": 900, "url": REPO}, {"download_url": f"{REPO}?token={SECRET}"})
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_invented")
    board.configure(brand).crawl()
    monkeypatch.delenv("GITHUB_TOKEN")
    assert board.brands()["acme"]["scores"]["overall"] == 100
    for private in (SECRET, "permissions", "Token-Expiration", '"4711"'):
        assert private not in stored(board)
    confirm(board, web)


def test_an_apis_error_keeps_its_cause_and_not_the_callers_address(board, web):
    brand = web.brand("acme", repo=True)
    said = {"message": "API rate limit exceeded for 198.51.100.7. (But here's the good news)"}
    web.pages[REPO] = as_json(said, 403, {"X-RateLimit-Remaining": "0"})
    board.configure(brand).crawl()
    body = board.root / "evidence/acme" / board.fetches("acme")[REPO]["body"]["path"]
    assert json.loads(body.read_text()) == {"message": "API rate limit exceeded"}
    assert board.checks("acme")["github-description-present"]["reason"] == "rate_limited"


@pytest.mark.corpus
def test_recorded_github_answers_keep_what_the_checks_read(board, web, corpus):
    brand = web.brand("acme", repo=True)
    web.pages[REPO] = Reply((corpus / "github/jenkins.json").read_bytes())
    web.pages[f"{REPO}/readme"] = Reply((corpus / "github/readme.json").read_bytes())
    board.configure(brand).crawl()
    assert board.brands()["acme"]["scores"]["overall"] == 100
    assert b"permissions" in web.pages[REPO].body and "permissions" not in stored(board)


@pytest.mark.parametrize("seed", range(5))
def test_a_urls_parts_join_to_the_url(seed):
    rng = random.Random(seed)
    for _ in range(300):
        url = rng.choice([HOME + "/", ""]) + "".join(rng.choices("/?&;=.%" * 3 + string.hexdigits, k=rng.randrange(60)))
        assert "".join(part.text for part in parts(url)) == url


@pytest.mark.parametrize(
    ("location", "echo"),
    [
        (f"/interaction/{SECRET}", f"/interaction/{SECRET}"),
        (f"/login?state={SECRET}%2Bab%3D", f"{SECRET}&#x2B;ab="),
        ("/login?state=Zk7_QxvTnbWpLr-HsdYgEw", "/login?state=Zk7_QxvTnbWpLr-HsdYgEw"),
    ],
)
def test_a_sign_in_page_makes_nothing_public_by_repeating_it(board, web, location, echo):
    brand = web.brand("acme")
    web.pages[f"{HOME}/about"] = redirect(location)
    web.pages[HOME + location] = f'<html><title>Sign in</title><form action="{echo}"><input name="email"></form></html>'
    board.configure(brand).crawl()
    assert SECRET not in stored(board) and "QxvTnbWpLr" not in stored(board)


def test_what_is_no_link_in_a_link_header_is_dropped(board, web):
    brand, link = web.brand("acme"), f"{HOME}/a?token={SECRET}; rel=llms-txt, </b>; rel=next"
    web.pages[f"{HOME}/"] = Reply(web.pages[f"{HOME}/"], 200, {"Link": link})
    board.configure(brand).crawl()
    assert dict(board.fetches("acme")[f"{HOME}/"]["headers"])["Link"] == "</b>; rel=next"


@pytest.mark.parametrize("folder", ["sdk-v3-ec2-s3", "3f9a1c7e5b2d"])
def test_a_page_has_one_name_though_a_sitemap_names_it_only_later(board, web, folder):
    brand = web.brand("acme", docs=True)
    web.pages[f"{DOCS}/"] = redirect(f"/{folder}/")
    web.pages[f"{DOCS}/{folder}/"] = f'<html><h1>Start</h1>{PROSE}<a href="guide">Guide</a></html>'
    web.pages[f"{DOCS}/{folder}/guide"] = f"<html><h1>Guide</h1>A guide. {PROSE}</html>"
    listed = f"<url><loc>{DOCS}/{folder}/guide</loc></url>"
    web.pages[f"{DOCS}/sitemap.xml"] = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</urlset>'
    board.configure(brand, rubric="standard").crawl()
    assert len(board.brands()["acme"]["pages"]) == 2


def test_random_keys_are_told_from_the_names_of_pages():
    rng = random.Random(1)
    keys = [base64.urlsafe_b64encode(rng.randbytes(16)).decode().rstrip("=") for _ in range(5000)]
    assert sum(map(looks_random, keys)) >= 0.98 * len(keys)
    names = ["getElementsByTagName", "sdk-v3-ec2-s3", "windows-server-2022", "v3.0.0-beta.1", "Release_notes_2026_12"]
    assert not any(map(looks_random, names))


def test_an_internal_error_with_one_brand_stops_no_other(board, web, monkeypatch):
    def failing(url):
        return {}[url] if "acme" in url else parts(url)

    brands = web.brand("acme"), web.brand("bolt")
    web.pages[f"{HOME}/about"] = redirect(f"{HOME}/a?s={SECRET}")
    monkeypatch.setattr("proofboard.crawler.redaction.parts", failing)
    done = board.configure(*brands).cli("crawl", "--json")
    assert (done.json["fetched"], done.json["waiting"]) == (["bolt"], ["acme"])
    assert "internal error (KeyError)" in done.err and SECRET not in done.err
