import pytest

from proofboard.checks.core.registry import FIXTURES, Level, RegistryError, check, fixture
from proofboard.checks.library import CHECKS

TEXTS = {"title": "A", "rule": "A.", "reason": "A.", "severity": "info", "level": Level.UNPROVEN, "outcomes": {}}
declare = check(**TEXTS)


def test_a_duplicate_id_is_refused_and_replaces_nothing():
    def page_title(html): ...

    before = CHECKS["page-title"]
    with pytest.raises(RegistryError, match=r"'page-title' is defined in .*library\.head and"):
        declare(page_title)
    assert CHECKS["page-title"] is before


@pytest.mark.parametrize("register", [declare, fixture])
def test_an_unknown_input_is_refused(register):
    def brand_new(htlm): ...

    with pytest.raises(RegistryError, match=r"unknown input 'htlm'.* html,"):
        register(brand_new)
    assert "brand-new" not in CHECKS and "brand_new" not in FIXTURES


@pytest.mark.parametrize(
    ("wiring", "message"),
    [
        ({"inputs": {"page": "doc_page"}}, "unknown input 'doc_page'"),
        ({"inputs": {"pgae": "docs_page"}}, "'pgae', which is no parameter"),
        ({"given": {"most": 3}}, "'most', which is no parameter"),
    ],
)
def test_a_registration_that_does_not_fit_its_function_is_refused(wiring, message):
    def brand_new(page): ...

    with pytest.raises(RegistryError, match=message):
        check(**TEXTS, **wiring)(brand_new)
    assert "brand-new" not in CHECKS


def test_checks_that_share_a_function_keep_their_own_inputs_and_fixes():
    home, docs, each = CHECKS["site-reachable"], CHECKS["docs-reachable"], CHECKS["page-status"]
    assert home.judge is docs.judge is each.judge
    assert ["page" in one.needs for one in (home, docs, each)] == [False, False, True]
    assert len({home.fix, docs.fix, each.fix}) == 3


def test_a_duplicate_fixture_is_refused():
    def html(page): ...

    with pytest.raises(RegistryError, match="'html' exists already"):
        fixture(html)


def test_debug_shows_each_request_and_the_traceback_of_a_check_that_raised(board, web, monkeypatch):
    def broken(site):
        return 1 / 0

    monkeypatch.setitem(vars(CHECKS["site-reachable"]), "judge", broken)
    board.configure(web.brand("acme"))
    assert "Traceback" not in board.cli("crawl").err
    said = board.cli("crawl", "--force", "--debug").err
    assert "The check site-reachable raised for https://acme.example/" in said and "return 1 / 0" in said
    assert "https://acme.example/robots.txt" in said
