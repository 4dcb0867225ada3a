import http.client
import re
import signal
import threading
from contextlib import closing

import pytest
from lxml import etree

from proofboard.publish.site_server import SiteServer
from support.boards import cli

PUBLISHED = "https://boards.example/demo/"


def get(port, path):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", path)
    answer = connection.getresponse()
    answer.read()
    connection.close()
    return answer.status, answer.getheader("Location") or answer.getheader("Content-Type").partition(";")[0]


def test_it_answers_as_a_static_host_under_the_published_path(demo, serving):
    port = serving(demo.board).server_address[1]
    expected = {
        "/": (302, "/demo/"),
        "/demo": (302, "/demo/"),
        "/demo/?a=1": (200, "text/html"),
        "/demo/method": (301, "/demo/method/"),
        "/demo/method/index.md": (200, "text/markdown"),
        "/demo/llms.txt": (200, "text/plain"),
        "/demo/feed.xml": (200, "application/atom+xml"),
        "/demo/data/scores.csv": (200, "text/csv"),
        "/demo/markets/vector-db/brands/acme/badge.svg": (200, "image/svg+xml"),
    }
    missing = (
        "/robots.txt",
        "/demo/nothing",
        "/demo/markets/",
        "/demo/llms.txt/",
        "/demo/%00",
        "/demo/%2e%2e/mkdocs.yml",
    )
    expected |= dict.fromkeys(missing, (404, "text/html"))
    assert {path: get(port, path) for path in expected} == expected


def test_a_link_out_of_the_site_gets_the_sites_own_404_page(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    (site / "404.html").write_text("<p style='width:100%'>Not here</p>")
    (tmp_path / "private.txt").write_text("a private note")
    (site / "link.txt").symlink_to(tmp_path / "private.txt")
    with SiteServer(site, "/", 0) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with closing(http.client.HTTPConnection(*server.server_address, timeout=30)) as connection:
            connection.request("GET", "/link.txt")
            answer = connection.getresponse()
            assert (answer.status, answer.read()) == (404, (site / "404.html").read_bytes())


@pytest.mark.parametrize("flags", [(), ("--docs", f"{PUBLISHED}method/")], ids=["site", "site and docs"])
def test_the_demo_site_passes_its_own_audit(demo, serving, flags):
    route = f"https://boards.example={serving(demo.board).origin}"
    card = cli("audit", PUBLISHED, *flags, "--route", route, "--delay", "0", "--json").json
    assert card["rubric"] == {"id": "standard", "version": 3} and len(card["pages"]) >= 10
    assert card["scores"]["overall"] >= 90 and card["coverage"] == 100


def test_the_sitemap_and_llms_txt_lead_to_real_pages(demo):
    listed = etree.parse(demo.root / "sitemap.xml").xpath("//*[local-name()='loc']/text()")
    assert f"{PUBLISHED}markets/vector-db/brands/acme/" in listed
    for url in listed:
        path = url.removeprefix(PUBLISHED)
        assert demo.page(path).xpath("//link[@rel='canonical']/@href") == [url]
        assert f'"canonical_url": "{url}"' in demo.read(f"{path}index.md")
    links = re.findall(r"\]\((.+?)\)", demo.read("llms.txt") + demo.read("sitemap.md"))
    assert len(links) > len(listed)
    assert all((demo.root / link.removeprefix(PUBLISHED)).is_file() for link in links)


@pytest.mark.slow
def test_serve_builds_a_missing_site_and_stops_on_ctrl_c(small):
    process = small.start("serve", "--port", "0")
    try:
        url = process.stdout.readline().split()[1]
        assert url.startswith("http://127.0.0.1:") and url.endswith("/tools/")
        assert get(int(url.split(":")[2].split("/")[0]), "/tools/") == (200, "text/html")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    finally:
        process.kill()


def test_a_taken_port_is_named(demo, serving):
    port = serving(demo.board).server_address[1]
    assert f"port {port}: another program is using it" in demo.board.cli("serve", "--port", port, code=3).err
