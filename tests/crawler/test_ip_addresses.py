"""Which addresses are contacted, and what travels with a request."""

import base64
import json
import socket
import ssl

import pytest
import trustme

from proofboard.crawler.ip_addresses import is_public
from proofboard.crawler.routes import Routes
from proofboard.evidence.records import services
from support.boards import cli
from support.web import Reply, Web, as_json, closed_port, page, redirect

HOME = "https://acme.example"


@pytest.fixture
def private():
    server = Web()
    server.pages["*"] = page("/")
    yield server
    server.stop()


def resolving(monkeypatch, name, answer):
    """Stand in for DNS for one name: an address, or an error number."""
    real = socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        if host == name and isinstance(answer, int):
            raise socket.gaierror(answer, "from the test")
        return real(answer if host == name else host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1%eth0",
        "fc00::1",
        "ff0e::1",
        "fec0::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_these_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["1.2.3.4", "2a00:1::1", "::ffff:1.2.3.4", "64:ff9b::102:304"])
def test_these_addresses_are_public(address):
    assert is_public(address)


def test_a_private_address_is_refused_on_any_hop_and_by_any_name(board, web, private, monkeypatch):
    resolving(monkeypatch, "inside.example", "127.0.0.1")
    brand = web.brand("acme")
    web.pages[f"{HOME}/llms.txt"] = redirect(f"{private.origin}/secret")
    web.pages[f"{HOME}/llms-full.txt"] = redirect(f"http://inside.example:{private.server_port}/secret")
    direct = {"id": "direct", "domain": private.origin}
    board.configure(brand, direct, network={"routes": {HOME: web.origin}}).crawl()
    assert not private.log and not private.connections
    causes = [board.fetches("acme")[f"{HOME}/{name}"]["error"]["cause"] for name in ("llms.txt", "llms-full.txt")]
    assert causes == ["address_refused"] * 2
    assert board.checks("direct")["site-reachable"]["status"] == "not_measured"


def test_allow_private_admits_a_private_address(board, private):
    board.configure({"id": "direct", "domain": private.origin}, network={})
    assert "allow_private" in board.cli("crawl", code=3).err
    board.configure({"id": "direct", "domain": private.origin}, network={"allow_private": True}).crawl()
    assert board.checks("direct")["site-reachable"]["status"] == "pass"


def test_audit_trusts_only_the_origin_that_was_typed(web, private):
    web.pages[f"{web.origin}/"] = page("/")
    web.pages[f"{web.origin}/llms.txt"] = redirect(f"{private.origin}/llms.txt")
    shown = cli("audit", web.origin, "--delay", 0, "--json").json
    assert shown["checks"][0]["status"] == "pass"
    assert not private.log


def test_a_route_keeps_the_path_and_the_original_url(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/llms.txt"] = redirect(f"{web.origin}/llms-full.txt")
    board.configure(brand).crawl()
    assert (web.log[0].headers["X-Forwarded-Host"], web.log[0].headers["X-Forwarded-Proto"]) == (
        "acme.example",
        "https",
    )
    fetch = board.fetches("acme")[f"{HOME}/llms.txt"]
    assert (fetch["routed"], fetch["final_url"]) == (True, f"{HOME}/llms-full.txt")
    assert "127.0.0.1" not in (board.root / "evidence/acme/manifest.json").read_text()
    assert "routed" in board.cli("show", "acme").out


def test_a_registry_can_be_pointed_at_a_mirror_by_name(board, web, private):
    brand = web.brand("acme", packages=["pypi"])
    private.pages = {f"{services.PYPI}/mirror/pypi/acme/json": web.pages.pop(f"{services.PYPI}/pypi/acme/json")}
    board.configure(brand, routes={"pypi": f"{private.origin}/mirror"}).crawl()
    assert board.checks("acme")["package-published"]["status"] == "pass"


def test_no_cookie_netrc_or_ambient_proxy_is_used(board, web, private, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login me password hunter2\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("http_proxy", private.origin)
    brand = web.brand("acme")
    web.pages[f"{HOME}/robots.txt"] = Reply("", headers={"Set-Cookie": "session=hunter2", "ETag": '"1"'})
    board.configure(brand, own="acme").crawl()
    board.cli("crawl")
    assert not private.log
    assert not any("Cookie" in seen.headers or "Authorization" in seen.headers for seen in web.log)
    assert "hunter2" not in board.git("log", "-p")


def test_a_configured_proxy_is_used(board, private, monkeypatch):
    resolving(monkeypatch, "acme.example", socket.EAI_NONAME)
    monkeypatch.setattr("proofboard.crawler.downloader.PUBLIC_DELAY", 0)
    board.configure({"id": "acme", "domain": "http://acme.example"}, network={"proxy": private.origin}).crawl()
    assert private.asked()[:2] == ["http://acme.example/robots.txt", "http://acme.example/"]


def test_the_github_token_goes_to_the_api_only_and_is_never_stored(board, web, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_invented123")
    brand = web.brand("acme", repo=True, packages=["npm"])
    linked = f"{services.GITHUB_API}/user"
    web.pages[f"{HOME}/llms.txt"] = f"# Acme\n## Links\n- [Who]({linked})\n"
    web.pages[f"{services.GITHUB_API}/repos/acme/acme/readme"] = redirect("https://other.example/readme")
    board.configure(brand).crawl()
    sent = [seen.url for seen in web.log if "Authorization" in seen.headers]
    assert sent == [f"{services.GITHUB_API}/repos/acme/acme", f"{services.GITHUB_API}/repos/acme/acme/readme"]
    assert {linked, "https://other.example/readme"} <= set(web.asked())
    assert "ghp_invented123" not in board.git("log", "-p")


def test_nothing_of_a_private_repository_is_stored(board, web):
    brand = web.brand("acme", repo=True)
    web.pages[f"{services.GITHUB}/acme/acme"] = Reply("", 503)
    web.pages[f"{services.GITHUB_API}/repos/acme/acme"] = as_json({"private": True, "description": "The secret plan"})
    board.configure(brand).crawl()
    assert "secret plan" not in board.git("log", "-p")
    assert not web.asked(f"{services.GITHUB_API}/repos/acme/acme/readme")
    assert board.checks("acme")["github-description-present"]["outcome"] == "no_public_repo"


@pytest.mark.parametrize(
    ("error", "status", "outcome"),
    [(socket.EAI_NONAME, "fail", "no_such_domain"), (socket.EAI_AGAIN, "not_measured", "network_down")],
)
def test_only_a_definite_dns_answer_fails_a_brand(board, web, monkeypatch, error, status, outcome):
    resolving(monkeypatch, "gone.example", error)
    board.configure(web.brand("acme"), {"id": "gone", "domain": "gone.example"}, network={"routes": {HOME: web.origin}})
    board.crawl()
    check = board.checks("gone")["site-reachable"]
    assert (check["status"], check["outcome"]) == (status, outcome)


def test_a_refused_connection_fails_a_brand_while_others_answer(board, web):
    board.configure(web.brand("acme"), web.brand("shut"), routes={"https://shut.example": closed_port()}).crawl()
    check = board.checks("shut")["site-reachable"]
    assert (check["status"], check["outcome"]) == ("fail", "connection_refused")


def test_certificates_are_checked(board, web, monkeypatch, tmp_path):
    servers = {}
    for id in ("trusted", "forged"):
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(tmp_path / f"{id}.pem")
        servers[id] = Web(tls=context)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    routes = {f"https://{id}.example": server.origin for id, server in servers.items()}
    board.configure(*(server.brand(id) for id, server in servers.items()), routes=routes).crawl()
    for server in servers.values():
        server.stop()
    assert board.brands()["trusted"]["scores"]["overall"] == 100
    assert board.checks("forged")["site-reachable"]["outcome"] == "bad_certificate"


def test_repeated_headers_are_stored_as_pairs(board, web):
    brand = web.brand("acme")
    web.pages[f"{HOME}/"] = Reply(page("/"), headers=[("X-Robots-Tag", "otherbot: noindex"), ("X-Robots-Tag", "all")])
    board.configure(brand).crawl()
    assert json.dumps(board.fetches("acme")[f"{HOME}/"]["headers"]).count("X-Robots-Tag") == 2


def test_a_route_for_every_origin_gets_no_token_off_this_machine():
    url = f"{services.GITHUB_API}/repos/a/b"
    assert not Routes.parse({"*": "https://preview.example"}).may_carry_secrets(url)
    assert Routes.parse({"github-api": "https://mirror.example"}).may_carry_secrets(url)


def test_a_proxys_login_comes_from_the_environment_and_is_stored_nowhere(board, private, monkeypatch):
    sent = f"Basic {base64.b64encode(b'ann:pass/word').decode()}"
    private.pages["*"] = lambda asked: page("/") if asked.headers["Proxy-Authorization"] == sent else Reply("", 407)
    board.configure({"id": "acme", "domain": "http://acme.example"}, network={})
    resolving(monkeypatch, "acme.example", socket.EAI_NONAME)
    monkeypatch.setattr("proofboard.crawler.downloader.PUBLIC_DELAY", 0)
    monkeypatch.setenv("PROOFBOARD_PROXY", private.origin.replace("://", "://ann:wrong@"))
    assert "network down" in board.cli("crawl", code=3).err
    monkeypatch.setenv("PROOFBOARD_PROXY", private.origin.replace("://", "://ann:pass%2Fword@"))
    done = board.cli("--debug", "crawl")
    assert board.brands()["acme"]["rank"] == 1
    assert "Fword" not in done.out + done.err + board.git("log", "-p")


def test_a_proxys_login_in_the_config_is_refused_with_the_step(board):
    board.configure("acme.example", network={"proxy": "http://ann:hunter2@proxy.example:3128"})
    error = board.cli("crawl", code=2).err
    assert "PROOFBOARD_PROXY" in error and "hunter2" not in error
