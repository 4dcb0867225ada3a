"""The layouts, the referee's walk and its weights, on small made-up sites."""

import gzip
import subprocess
import sys
from dataclasses import replace

import pytest

from validity import layouts, study
from validity.census import take_census
from validity.correlation import by_chance, rank_correlation, tolerant_correlation
from validity.originals import Original
from validity.referee import Measurement, shares_within, windows
from validity.sites import Site
from validity.walk import walk

MENU = '<nav><a href="{up}index.html">Home</a><a href="{up}guide/start.html">Start</a></nav>'


@pytest.fixture
def original(tmp_path):
    entries = "".join(f'<li><a href="deep.html#{number}">Entry {number}</a></li>' for number in range(60))
    contents = {
        "index.html": '<ul><li><a href="gone.html">Gone</a></li></ul><a href="search.html">Search</a>',
        "guide/start.html": '<p>See <a href="typo.html">this</a>, <a href="../old.html">that</a> and '
        '<a href="/usr/share/doc/other/index.html">another project</a>, or <a href="lost.png">a picture</a>.</p>',
        "all.html": f"<ul>{entries}</ul>",
        "deep.html": '<p>The <a href="changes.html">changes</a> are listed.</p>',
        "orphan.html": "<p>Nothing links here.</p>",
        "search.html": "<p>Search</p>",
    }
    (tmp_path / "guide").mkdir()
    for name, content in contents.items():
        menu = MENU.format(up="../" * name.count("/"))
        (tmp_path / name).write_text(f"<html><head></head><body>{menu}<main>{content}</main></body></html>")
    (tmp_path / "old.html").write_text('<meta http-equiv="refresh" content="0; url=all.html"><p>Moved</p>')
    (tmp_path / "changes.html.gz").write_bytes(gzip.compress(b"<main><p>Much has changed.</p></main>"))
    return Original("tiny", lambda: tmp_path, "//main")


def test_a_walk_goes_through_stubs_and_indexes_and_counts_neither(original):
    found = walk(Site(original))
    assert found.linked == {"/", "/guide/start.html", "/deep.html", "/changes.html"}
    assert found.indexes == {"/all.html"}
    assert found.dead == {"/gone.html": True, "/guide/typo.html": False}
    assert not found.listed


def test_a_sitemap_adds_the_pages_of_this_version_only(original):
    site = Site(replace(original, layout=layouts.versions("2.0", "1.0")))
    assert b"/docs/1.0/orphan.html" in site.answer("/sitemap.xml").body
    assert walk(site).listed == {"/docs/2.0/orphan.html"}


@pytest.mark.parametrize(
    ("layout", "start", "path", "location"),
    [
        (layouts.read_the_docs("1.0"), "/", "/", "/en/stable/"),
        (layouts.read_the_docs("1.0"), "/", "/en/latest", "/en/latest/"),
        (layouts.versions("2.0", "1.0"), "/", "/docs/", "/docs/2.0/"),
        (layouts.FIRST_PAGE, "/guide/start.html", "/", "/guide/start.html"),
        (layouts.CLEAN_URLS, "/", "/guide/start.html", "/guide/start"),
        (layouts.CLEAN_URLS, "/", "/index.html", "/"),
    ],
)
def test_a_layout_redirects_as_its_platform_does(original, layout, start, path, location):
    site = Site(replace(original, layout=layout, start=start))
    assert site.answer(path).headers["Location"] == location
    assert site.answer(location).status == 200


def test_read_the_docs_lists_only_its_versions(original):
    sitemap = Site(replace(original, layout=layouts.read_the_docs("1.0"))).answer("/sitemap.xml").body
    assert sitemap.count(b"<loc>") == 3
    assert b".html" not in sitemap


def test_moved_docs_have_the_same_pages(original):
    moved = Site(original.under("/docs/v2.1/"))
    assert moved.original.docs == "/docs/v2.1/"
    assert moved.answer("/deep.html").status == 404
    assert walk(moved).linked == {f"/docs/v2.1{page}" for page in walk(Site(original)).linked}


class ScriptedReferee:
    def measure(self, site, page):
        return {
            "/": Measurement(300, present=1, arrives=1, is_barred_from_search=False),
            "/guide/start.html": Measurement(90_000, present=1, arrives=0.6, is_barred_from_search=False),
            "/deep.html": Measurement(300, present=0, arrives=0, is_barred_from_search=False),
            "/changes.html": Measurement(1000, present=1, arrives=1, is_barred_from_search=True),
        }[page]


def test_a_census_weighs_and_credits_each_kind_of_page(original):
    found = take_census(ScriptedReferee(), Site(original))
    assert {entry.path: (entry.weight, entry.credit) for entry in found.entries} == {
        "/": (300, 1),
        "/guide/start.html": (1500, 0.8),
        "/deep.html": (1500, 0),
        "/changes.html": (1000, 0.5),
        "/gone.html": (1500, 0),
        "/guide/typo.html": (100, 0),
    }
    assert found.reach == pytest.approx(100 * 2000 / 5900)
    assert found.arrives == pytest.approx(100 * 2200 / 5900)


def test_words_that_repeat_past_a_window_have_not_arrived():
    content = "This parameter is optional and has no default.\n" * 4000
    assert shares_within(content, content, [content, *windows(content)]) == pytest.approx([1, 0.532, 0.272], abs=0.002)


def test_any_order_of_tied_sites_is_right():
    truth = [100, 99.8, 99.5, 99.2, 90, 80]
    assert tolerant_correlation(truth, [96, 97, 98, 99, 90, 80], 1) == pytest.approx(1)
    assert tolerant_correlation(truth, [100, 100, 100, 100, 90, 80], 1) == pytest.approx(1)
    assert rank_correlation(truth, [96, 97, 98, 99, 90, 80]) < 0.5
    assert 0 < by_chance(truth, [96, 97, 98, 99, 90, 80], 1) < 0.7


def test_ties_do_not_chain_and_equal_scores_do_not_order():
    truth = [100 - 0.6 * step for step in range(20)]
    assert tolerant_correlation(truth, list(range(20)), 1) < -0.9
    assert tolerant_correlation(truth, [100] * 20, 1) == 0
    assert tolerant_correlation(truth, [100] * 19 + [0], 1) < 0.5


def test_a_third_of_the_real_sites_are_set_aside():
    assert (len(study.tuned_sites()), len(study.set_aside_sites())) == (28, 14)


def test_the_referee_imports_nothing_of_proofboard():
    check = "import sys, validity.census; sys.exit('proofboard' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
