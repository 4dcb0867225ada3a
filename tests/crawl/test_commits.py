"""A commit writes only what changed, gives what scoring everything again would, and stays packed."""

import os
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from proofboard import config
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.evidence.store.packing import size_on_disk
from proofboard.evidence.store.repository import Repository
from proofboard.publish import growth
from support.web import Reply, page, redirect


def test_a_brand_that_was_not_fetched_is_not_scored_again(board, web, monkeypatch):
    board.configure(*(web.brand(id) for id in "abc")).crawl()
    del web.pages["https://a.example/llms.txt"]
    with monkeypatch.context() as patch:
        patch.setattr("proofboard.crawl.commits._kept_assessment", None)
        board.crawl("--brand", "a")
    assert [(id, brand["rank"]) for id, brand in board.brands().items()] == [("b", 1), ("c", 1), ("a", 3)]
    board.cli("reproduce")


def test_a_crawl_reads_only_the_files_of_brands_that_may_be_due(board, web, monkeypatch):
    brands = [web.brand(id) for id in "abcd"]
    web.pages["https://c.example/"] = Reply("", 404)
    board.configure(*brands, own="a").crawl()
    paths, read = [], Repository.read
    monkeypatch.setattr(Repository, "read", lambda self, commit, path: paths.append(path) or read(self, commit, path))
    brands[3]["name"] = "Renamed"
    assert sorted(board.configure(*brands, own="a").json("crawl")["fetched"]) == ["a", "c", "d"]
    assert "evidence/c/manifest.json" in paths
    assert [path for path in paths if "/b/" in path or path.endswith("/b.json")] == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("PROOFBOARD_BOARD_EDITS", "2"))))
def test_after_any_edits_of_the_board_every_commit_reproduces(board, web, seed):
    rng, brands = random.Random(seed), {id: web.brand(id) for id in "abcde"}
    web.pages["https://e.example/"] = redirect("https://a.example/")
    excluded = {"status": "excluded", "notes": [{"date": "2026-01-01", "by": "publisher", "text": "Invented."}]}
    members = {"one": set("abe"), "two": set("bcd")}
    for _ in range(6):
        members[rng.choice(list(members))] ^= {rng.choice("acde")}
        out = rng.choice("abcde")
        markets = [
            {"id": id, "brands": [brands[one] | (excluded if one == out else {}) for one in sorted(listed)]}
            for id, listed in members.items()
        ]
        board.configure(markets=markets, rubric="standard", also=rng.choice([[], [], [], ["aeo"]]))
        board.cli("crawl")
    board.cli("reproduce", "--all")
    board.cli("verify")


@pytest.mark.slow
def test_many_brands_are_stored_in_parallel_and_leave_no_ref_behind(board, web):
    web.pages["*"] = "User-agent: *\nDisallow: /l\n"
    board.configure(*(f"b{n}.example" for n in range(45))).crawl("--workers", 1)
    assert len(board.brands()) == 45 and not list((board.root / ".git/refs").rglob("proofboard*"))
    board.cli("verify")


def weeks_of_churn(board, web, weeks):
    """A large page that changes a little each week, up to today."""
    rng, loaded = random.Random(0), config.load(board.configure(web.brand("acme"), own="acme").root)
    lines = [f"<!-- {rng.randbytes(500).hex()} -->\n" for _ in range(1000)]
    for week in range(-weeks, 0):
        lines[rng.randrange(len(lines))] = f"<!-- {week} -->\n"
        web.pages["https://acme.example/"] = page("https://acme.example/", "".join(lines))
        moment = datetime.now(UTC) + timedelta(weeks=week)
        crawl(Repository(board.root), loaded, CrawlOptions(), replace(loaded.settings(), clock=moment.astimezone))


@pytest.mark.slow
def test_the_repository_stays_packed_and_run_warns_before_the_limit(board, web, monkeypatch):
    weeks_of_churn(board, web, 12)
    size = size_on_disk(Repository(board.root))
    assert size < 2_500_000  # twelve whole copies would take over 6 MB
    assert "GitHub's 1 GB" not in board.cli("run").err
    monkeypatch.setattr(growth, "LIMIT", int(size_on_disk(Repository(board.root)) * 1.2))
    (warning,) = [line for line in board.cli("run").err.splitlines() if "The repository takes" in line]
    assert f"around {datetime.now(UTC).year}" in warning or f"around {datetime.now(UTC).year + 1}" in warning
    assert "crawl.freshness_days" in warning


@pytest.mark.parametrize(
    ("megabytes", "history", "days", "outlook"),
    [
        (400, 300, 30, "reaches GitHub's 1 GB around 2026-03-02"),
        (400, 100, 365, None),
        (400, 400, 2, None),
        (800, 0, 0, "is near GitHub's 1 GB"),
        (1200, 600, 100, "is over GitHub's 1 GB"),
    ],
)
def test_when_a_size_is_warned_of(megabytes, history, days, outlook):
    warning = growth.forecast("site", megabytes * 10**6, history * 10**6, timedelta(days), datetime(2026, 1, 1))
    assert outlook in str(warning) if outlook else warning is None
