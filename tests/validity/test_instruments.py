"""The measuring tools themselves. `make validity` runs them on the real sites."""

import pytest

from validity import ours
from validity.correlation import rank_correlation
from validity.originals import Original
from validity.referee import fetch, share_found
from validity.sites import Site

CONTENT = "Call set_alias to switch readers.\nThe old collection stays until you delete it.\n集合保存文档和向量。"


@pytest.fixture
def original(tmp_path):
    for name in ("index", *(f"page-{number}" for number in range(11)), "search"):
        prose = f"<p>This is {name}, which explains one part of the product at some length.</p>" * 5
        html = f"<html><head><title>{name}</title></head><body><nav>Menu</nav><main><h1>{name}</h1>{prose}</main>"
        (tmp_path / f"{name}.html").write_text(html)
    return Original("tiny", lambda: tmp_path, "//main")


def test_markup_and_link_targets_do_not_hide_content():
    markdown = (
        'Call [`set\\_alias`](/api#a "API") to _switch_ readers.\n\n1.  The old collection stays until you delete it.'
    )
    assert share_found(CONTENT, markdown + "\n**集合**保存文档和向量。") == 1


def test_content_that_is_cut_or_missing_is_not_found():
    assert 0.3 < share_found(CONTENT, CONTENT[:40]) < 0.4
    assert share_found(CONTENT, "Menu: readers, collection, alias") == 0


def test_rank_correlation_shares_ranks_among_ties():
    assert rank_correlation([1, 2, 3, 4], [1, 10, 100, 1000]) == pytest.approx(1)
    assert rank_correlation([1, 2, 3, 4], [9, 7, 5, 3]) == pytest.approx(-1)
    assert rank_correlation([1, 2, 3, 4], [5, 5, 8, 8]) == pytest.approx(2 / 5**0.5)


@pytest.mark.parametrize(
    ("variant", "intact"),
    [("listed", 12), ("half-shells", 6), ("quarter-soft-404", 9), ("rest-dead", 1), ("all-login", 0), ("parked", 0)],
)
def test_a_copy_loses_the_share_of_its_pages_that_its_name_says(original, variant, intact):
    site = Site(original, variant)
    assert len(original.pages) == 12
    assert sum(b"explains one part" in fetch(site, page, "*/*").body for page in original.pages) == intact


def test_our_audit_reads_a_served_copy(original):
    result = ours.audit(Site(original, "half-shells"), sampling=ours.ALL_PAGES)
    assert sorted(result.pages.values()) == ["read"] * 6 + ["shell"] * 6
