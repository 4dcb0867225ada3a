import random
from pathlib import Path

import pytest
from publicsuffixlist import PSLFILE, PublicSuffixList

from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import Body, Fetch, Request

PIECES = ["/", "/", "..", ".", "?", "#", "%", "%2f", " ", "é", "\\", ":", "@", "[", "a", "B", "\0", "\n", ".git", "CON"]


def test_a_normalized_url_is_stable_storable_and_names_a_safe_file():
    rng, names = random.Random(5), {}
    for _ in range(5000):
        written = rng.choice(["", "https://Acme.example", "http://"]) + "".join(rng.choices(PIECES, k=rng.randrange(9)))
        if url := urls.normalize(written, "https://acme.example/docs/"):
            assert urls.normalize(url) == url, written
            request = Request(url, "link")
            fetch = Fetch(request, "", url, body=Body(request.file_name, 0, ""))
            assert Fetch.from_json(fetch.to_json()) == fetch
            assert names.setdefault(request.file_name, url) == url
    assert len(names) > 1000


def test_loading_suffixes_by_ending_agrees_with_the_whole_list():
    whole = PublicSuffixList()
    rules = [line for line in Path(PSLFILE).read_text(encoding="utf-8").splitlines() if line and line[:2] != "//"]
    hosts = [urls.host(url) for rule in rules if (url := urls.normalize(f"https://a.b.{rule.lstrip('!*.')}"))]
    assert len(hosts) > 9000
    assert [urls.registrable(host) for host in hosts] == [whole.privatesuffix(host) or host for host in hosts]


@pytest.mark.parametrize(
    ("url", "domain"),
    [
        ("https://docs.acme.example/", "acme.example"),
        ("https://a.b.github.io/", "b.github.io"),
        ("http://127.0.0.1:81/", "127.0.0.1"),
    ],
)
def test_domains(url, domain):
    assert urls.domain(url) == domain


def test_a_site_is_one_with_and_without_www():
    assert urls.site("https://www.acme.example/a") == urls.site("http://acme.example/") == "acme.example"
    assert urls.site("https://docs.acme.example/") == "docs.acme.example"


def test_a_markdown_copy_is_the_same_page_at_another_address():
    spellings = [
        "https://acme.example/start",
        "http://www.acme.example/start/",
        "https://acme.example/start/index.html",
    ]
    copy = "https://acme.example/start.md"
    assert set(map(urls.page_address, spellings)) == {"acme.example/start"}
    assert urls.page_address(copy) == "acme.example/start.md"
    assert set(map(urls.page_key, [*spellings, copy])) == {"acme.example/start"}


def test_the_short_cut_for_plain_links_agrees_with_normalize():
    rng, base = random.Random(9), "https://acme.example:8443/docs/a.html?q=1"
    doc = Document(Fetch(Request(base, "home"), "", base), lambda fetch: b"", {})
    for _ in range(20_000):
        href = "/" + "".join(rng.choices([*PIECES, "a", "b-1", ".html", "/"], k=rng.randrange(6)))
        assert doc.resolve(href) == urls.normalize(href, base), href


@pytest.mark.parametrize(
    "host",
    [
        "localhost:3000",
        "app.localhost",
        "web",
        "nas.local",
        "0.0.0.0",
        "127.1",
        "172.20.0.2",
        "[::1]",
        "[::ffff:a00:1]",
    ],
)
def test_a_private_host_is_told_by_its_name_alone(host):
    assert urls.is_private(urls.normalize(f"http://{host}/"))


@pytest.mark.parametrize("host", ["acme.example", "localhost.example", "local.example", "192.0.2.1", "[2001:db8::1]"])
def test_other_hosts_are_not_private(host):
    assert not urls.is_private(urls.normalize(f"http://{host}/"))
