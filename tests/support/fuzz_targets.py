"""The parsers that we wrote, each as a function of bytes with what must hold for any input, and seeds for it."""

import contextlib
import json
import tempfile
from pathlib import Path

from proofboard import config
from proofboard.config.brand_lists import read_brand_list
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.directives import read_directives, read_signal
from proofboard.evidence.readers.html import read_page
from proofboard.evidence.readers.llms_txt import read_outline, unclosed_fence
from proofboard.evidence.readers.robots import Robots
from proofboard.evidence.readers.shells import shell_sign
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import SAFE_ID, Brand, Package
from proofboard.evidence.records.errors import BadInput, ProofboardError
from proofboard.evidence.records.fetch import Body, ErrorCause, Fetch, FetchError, Hop, Request
from proofboard.evidence.records.manifest import Manifest

URL = "https://acme.example/"
_scratch = tempfile.TemporaryDirectory(prefix="proofboard-fuzz-")


def robots(data):
    file = Robots(data)
    for token in ("GPTBot", "ProofboardBot"):
        for path in ("", "a/b.html?q=%C3%A9"):
            for decision in file.readings(token, URL + path):
                assert decision.allowed or decision.rule.key == "disallow"
        assert file.crawl_delay(token) >= 0


def llms_txt(data):
    text = texts.decode(data)
    outline, count = read_outline(text), len(texts.lines(text))
    assert (unclosed_fence(text) or 1) <= count
    assert all(1 <= item.line <= count for item in (*outline.headings, *outline.links))
    for url in filter(None, (urls.normalize(link.target, URL) for link in outline.links)):
        fetch = Fetch(Request(url, "link"), "", url)
        assert Fetch.from_json(fetch.to_json()) == fetch and urls.domain(url) and urls.normalize(url) in (url, None)


def html(data):
    text = texts.decode(data)
    page = read_page(text)
    assert page.links_in_head <= len(page.link_tags) and len(page.prose) <= len(page.text)
    assert shell_sign(page) is None or page.runs_scripts
    assert page.view.content_length <= len(page.view.text)


def directives(data):
    text = data.decode("latin-1")
    for rule in read_directives(text.split("\n"), [{"name": "robots", "content": text}], ["Googlebot"]):
        assert rule.name == rule.name.lower()
    read_signal(text)


def manifest(data):
    with contextlib.suppress(ProofboardError):
        parsed = Manifest.parse(data)
        assert Manifest.parse(parsed.dump()).dump() == parsed.dump()
        assert all(".." not in (parsed.body_path(fetch) or "").split("/") for fetch in parsed.fetches)
        with contextlib.suppress(NotFetched):
            site = BrandEvidence.stored(parsed, lambda path: b"text")
            for request in site.documents:
                site.answer(request.url, request.role, request.variant)


def _saved(name, data):
    (Path(_scratch.name) / name).write_bytes(data)
    return Path(_scratch.name) / name


def brand_list(data):
    with contextlib.suppress(BadInput):
        for entry in read_brand_list(_saved("brands.csv", data)).entries:
            assert SAFE_ID.fullmatch(entry.id or config.default_id(entry))
            assert urls.normalize(entry.domain) in (entry.domain, None)


def board_config(data):
    with contextlib.suppress(BadInput):
        loaded = config.load(_saved("proofboard.yml", data).parent)
        assert all(map(SAFE_ID.fullmatch, loaded.brands))


_FETCHES = (
    Fetch(
        Request(URL, "home"), "t", URL + "a", (("A", "b"),), (Hop(URL, 301, URL + "a"),), 200, (), Body("a-1", 4, "0")
    ),
    Fetch(Request(URL + "robots.txt", "robots"), "t", URL, error=FetchError(ErrorCause.TIMEOUT)),
)
_MANIFEST = Manifest(Brand("acme", "Acme", URL, URL, (Package("npm", "a"),), "a/b"), "t", _FETCHES).dump()
TARGETS = {
    robots: b"\xef\xbb\xbfUser-agent: *\nCrawl-delay: 1.5\nUser-agent: GPTBot/1\r\nDisallow: /*.html$ # x\r"
    b"Allow: /a%2F\n",
    llms_txt: b"---\na: b\n---\n# T\n\nS\n---\n```\n# no\n```\n"
    b'- [a [b]](<http://a.example:80/x y> "t"): `c`\n[d](../e(f))\n',
    html: b'<html><head><link rel="canonical" href="/"><noscript><img></noscript></head><nav><a href="/a">A</a></nav>'
    b'<main><h1>T</h1><div id="app">Loading...</div><ul><li><pre>a</pre></ul><table><td>b</table></main><script>a',
    directives: b"googlebot: noindex, max-snippet: 0, unavailable_after: Wed, 03 Dec 2025 13:09:53 GMT\n/a search=yes",
    manifest: json.dumps(json.loads(_MANIFEST), separators=(",", ":")).encode(),
    brand_list: b"sep=;\nTitle\nId;Company;Website;Docs;npm;Packages;GitHub\n"
    b'a;"A; B";b\xfc.example;d.example/x;@a/b;pkg:pypi/a;a/b\n',
    board_config: b"rubric: aeo\nmarkets:\n"
    b"- &m {id: m, own: a, brands: [{id: a, domain: a.example, packages: 'npm:a'}]}\n"
    b"- {<<: *m, id: n}\nnetwork: {routes: {'*': 'http://127.0.0.1:1'}}\ncontact: a@b.example\n",
}
