"""A process parses the same bytes once, however many brands are sent them and however little memory it has."""

import hashlib

import pytest

from proofboard.checks.inputs.logins import is_login_wall
from proofboard.checks.inputs.page_content import content_id, has_content, window_share
from proofboard.crawl.parsed import PageCache, ParsedFacts
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import html
from proofboard.evidence.records.fetch import Body, Fetch, Request
from support.sample_pages import PROSE, page


@pytest.fixture
def parses(monkeypatch):
    sources, parse = [], html.parse
    monkeypatch.setattr(html, "parse", lambda source: sources.append(source) or parse(source))
    return sources


def document(facts, heading, url="https://acme.example/"):
    data = page(f"<h1>{heading}</h1>{PROSE}").encode()
    fetch = Fetch(
        Request(url, "page"), "", url, status=200, body=Body("page", len(data), hashlib.sha256(data).hexdigest())
    )
    return Document(fetch, lambda _: data, facts)


def test_all_readers_and_all_brands_share_one_parse(tmp_path, parses):
    cache = PageCache(10**7)
    for brand in ("acme", "northvane"):
        facts = ParsedFacts(cache, tmp_path / brand)
        doc = document(facts, "Parked", f"https://{brand}.example/")
        assert (doc.wall, doc.shell_sign, doc.refresh, doc.page.heading) == (None, None, None, "Parked")
        assert "# Parked" in doc.view.text
        facts.close()
    assert len(parses) == 1


def test_a_page_that_is_only_asked_for_markdown_is_not_parsed(parses):
    data = page('<a href="/a">A</a>' * 50 + PROSE).encode()
    url = "https://acme.example/"
    fetch = Fetch(Request(url, "markdown", "markdown"), "", url, status=200, body=Body("page", len(data), "0" * 64))
    assert Document(fetch, lambda _: data, {}).wall is None
    assert parses == []


def test_a_page_that_every_brand_is_sent_stays_while_their_own_pages_go(tmp_path, parses):
    cache = PageCache(2_000_000)
    for brand in range(300):
        facts = ParsedFacts(cache, tmp_path / str(brand))
        assert [document(facts, name).page.heading for name in (f"Own {brand}", "Parked")] == [f"Own {brand}", "Parked"]
        facts.close()
    assert len(parses) == 301
    assert document(ParsedFacts(cache, tmp_path / "last"), "Own 0").page and len(parses) == 302


def test_pages_that_do_not_fit_come_back_from_disk(tmp_path, parses):
    facts = ParsedFacts(PageCache(1), tmp_path / "acme")
    for _ in range(2):
        assert [document(facts, name).page.heading for name in "ABC"] == list("ABC")
    assert len(parses) == 3
    facts.close()
    assert list(tmp_path.iterdir()) == []


def test_a_brand_that_gives_up_its_memory_parses_no_page_again(tmp_path, parses):
    facts = ParsedFacts(PageCache(1), tmp_path / "acme")
    for _ in range(2):
        assert [document(facts, name).page.heading for name in "ABC"] == list("ABC")
        facts.clear()
    assert len(parses) == 3


def test_small_facts_bring_no_page_back_from_disk(tmp_path, monkeypatch):
    def facts_of(doc):
        return doc.refresh, doc.shell_sign, is_login_wall(doc), has_content(doc), content_id(doc), window_share(doc)

    facts = ParsedFacts(PageCache(1), tmp_path / "acme")
    docs = [document(facts, name) for name in "ABC"]
    first = list(map(facts_of, docs))
    monkeypatch.delattr("pickle.loads")
    again = list(map(facts_of, docs))
    monkeypatch.undo()
    assert again == first
