"""What a crawl fetches, and what it commits."""

import hashlib
import json
import subprocess
from dataclasses import replace

import pytest

from proofboard.checks.library import CHECKS
from proofboard.evidence.records import services
from support.boards import cli
from support.web import Reply, as_json

HOME = "https://acme.example"


def test_a_crawl_is_one_commit_of_our_three_folders_and_nothing_of_the_users(board, web):
    board.configure(web.brand("acme"), web.brand("bolt"))
    board.write("notes.md", "staged")
    board.git("add", "notes.md")
    before = board.git("status", "--porcelain")
    commit = board.crawl()
    assert board.git("rev-list", "HEAD") == commit
    assert board.git("ls-tree", "--name-only", "HEAD").split() == ["evidence", "method", "reports"]
    assert board.git("status", "--porcelain") == before
    for path in board.root.glob("[emr]*/**/*.json"):
        assert json.loads(path.read_text())["format"] == 3
    assert "T0" not in (board.root / "reports/tools/acme.json").read_text()


def test_bytes_survive_every_git_setting_in_the_board_and_in_a_clone(board, web, tmp_path, monkeypatch):
    (tmp_path / "ignore").write_text("*txt*\n*.json\n")
    (tmp_path / "hooks").mkdir()
    for hook in ("pre-commit", "reference-transaction"):
        (tmp_path / "hooks" / hook).write_text("#!/bin/sh\nexit 1\n")
        (tmp_path / "hooks" / hook).chmod(0o755)
    (tmp_path / "gitconfig").write_text(
        f"[core]\nautocrlf = true\nexcludesFile = {tmp_path}/ignore\n[commit]\ngpgsign = true\n[gpg]\nprogram = false\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    board.git("config", "core.hooksPath", tmp_path / "hooks")
    brand, robots = web.brand("acme"), b"\xef\xbb\xbfUser-agent: *\r\nDisallow: /x\r\n# $Id$ \xe9\n"
    web.pages[f"{HOME}/robots.txt"] = Reply(robots)
    board.write(".gitattributes", "* text eol=crlf ident\n")
    board.configure(brand).crawl()
    clone = board.clone(tmp_path / "clone")
    for copy in (board, clone):
        body = copy.fetches("acme")[f"{HOME}/robots.txt"]["body"]
        assert (copy.root / "evidence/acme" / body["path"]).read_bytes() == robots
        assert body["sha256"] == hashlib.sha256(robots).hexdigest()
        for folder in ("evidence/acme", "evidence", "reports", "method"):
            subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=copy.root / folder, check=True)
        copy.cli("verify")
    assert not (clone.root / "proofboard.yml").exists()
    assert clone.json("show") == board.json("show")


def test_a_brand_in_two_markets_is_fetched_once(board, web):
    acme, bolt = web.brand("acme"), web.brand("bolt")
    markets = [{"id": "one", "brands": [acme, bolt]}, {"id": "two", "rubric": "checklist", "brands": ["acme.example"]}]
    board.configure(markets=markets).crawl()
    assert web.asked().count(f"{HOME}/robots.txt") == 1
    shown = board.json("show")["markets"]
    assert [(m["rubric"]["id"], [b["id"] for b in m["brands"]]) for m in shown] == [
        ("aeo", ["acme", "bolt"]),
        ("checklist", ["acme"]),
    ]


@pytest.mark.slow
def test_six_rubrics_share_one_body_of_evidence(board, web):
    others = ["aeo", "access-readability", "visibility", "agent-readability", "agentready"]
    brand = web.brand("acme", docs=True, packages=["pypi", "npm"], repo=True)
    board.configure(brand, own="acme", rubric="standard", also=others, crawl={"per_brand": 40})
    warning = board.cli("crawl").err
    assert len(web.log) == 40
    assert all(check["reason"] != "budget_exhausted" for check in board.checks("acme").values() if check["weight"])
    needed = int(warning.partition("Set crawl.per_brand to ")[2].split()[0])
    web.log.clear()
    board.configure(brand, own="acme", rubric="standard", also=others, crawl={"per_brand": needed})
    assert board.cli("crawl").err == ""
    asked = [(seen.url, seen.headers["Accept"], seen.headers["User-Agent"]) for seen in web.log]
    assert len(asked) == len(set(asked))
    for rubric in others:
        assert "budget_exhausted" not in board.cli("show", "--rubric", rubric, "--json").out
        for command in (["show"], ["show", "acme"], ["history", "acme"], ["diff"]):
            assert "Acme" in board.cli(*command, "--rubric", rubric).out.title() or command == ["diff"]
    board.cli("reproduce", "--all")


def test_the_default_rubric_fits_the_default_budget(board, web):
    board.configure(web.brand("acme", docs=True, packages=["pypi", "npm"], repo=True), own="acme", rubric=None)
    assert board.cli("crawl").err == ""
    assert board.json("show")["markets"][0]["rubric"]["id"] == "standard"


def test_who_is_due(board, web):
    brands = [web.brand(id) for id in ("own", "fresh", "edited", "down")]
    home, web.pages["https://down.example/"] = web.pages["https://down.example/"], Reply("", 503)
    board.configure(*brands, own="own")
    assert board.crawl_on("2026-03-01").fetched == ["own", "fresh", "edited", "down"]
    web.pages["https://down.example/"] = home
    brands[2] = web.brand("edited", docs=True)
    board.configure(*brands, own="own")
    assert board.crawl_on("2026-03-02").fetched == ["own", "edited", "down"]
    assert board.crawl_on("2026-03-07").fetched == ["own"]
    assert board.crawl_on("2026-03-08").fetched == ["own", "fresh"]
    assert board.crawl_on("2026-03-08", force=True, brands=["down"]).fetched == ["down"]
    assert board.brands()["edited"]["crawled_at"] == "2026-03-02T06:00:00Z"
    board.cli("reproduce", "--all")


def test_with_nothing_due_nothing_is_committed_unless_the_market_changed(board, web):
    commit = board.configure(web.brand("acme"), web.brand("bolt")).crawl()
    assert "No brand is due" in board.cli("crawl").out
    assert board.git("rev-parse", "HEAD") == commit
    board.configure(web.brand("acme")).cli("crawl")
    assert not (board.root / "evidence/bolt").exists()
    assert [(event["brand"], event["event"]) for event in board.json("diff")["events"]] == [("bolt", "left")]
    board.cli("verify")


def test_the_crawls_budget_starts_whole_brands_own_first_then_stalest(board, web):
    brands = [web.brand(id) for id in ("a", "b", "c", "own")]
    board.configure(*brands, own="own", crawl={"per_brand": 10, "per_crawl": 17, "freshness_days": 0})
    first = board.crawl_on("2026-03-01")
    assert (first.fetched, first.waiting, first.requests) == (["own", "a"], ["b", "c"], len(web.log))
    assert len(web.log) <= 17
    assert board.crawl_on("2026-03-02").fetched == ["own", "b"]
    assert board.brands()["a"]["crawled_at"].startswith("2026-03-01")
    assert board.json("show")["markets"][0]["waiting"] == ["c"]
    assert "raise crawl.per_crawl to 40 to hold them all): a, b" in board.cli("crawl").out


def test_a_brands_budget_counts_every_request_and_blames_nobody(board, web):
    board.configure(web.brand("acme", docs=True), crawl={"per_brand": 3})
    done = board.cli("crawl")
    assert len(web.log) == 3
    assert "per_brand" in done.err and "Ran out of requests" in done.out
    checks = board.checks("acme").values()
    assert "fail" not in {check["status"] for check in checks}
    assert "budget_exhausted" in {check["reason"] for check in checks}


def test_ranks_are_shared_and_low_coverage_is_unranked(board, web):
    brands = [web.brand(id, docs=True) for id in ("a", "b", "c", "d", "hidden")]
    for id in "bcd":
        del web.pages[f"https://{id}.example/llms-full.txt"]
    web.pages["https://d.example/llms.txt"] = "no title"
    web.pages["https://docs.hidden.example/robots.txt"] = "User-agent: ProofboardBot\nDisallow: /\n"
    board.configure(*brands).crawl()
    shown = board.brands()
    assert [(b["rank"], b["scores"]["overall"]) for b in shown.values()] == [
        (1, 100),
        (2, 97),
        (2, 97),
        (4, 90.3),
        (None, None),
    ]
    assert (shown["hidden"]["unranked"], shown["hidden"]["coverage"]) == ("low_coverage", 66.7)


def test_githubs_limit_running_out_halfway_degrades_its_checks_for_everyone(board, web):
    ids = ("a", "b", "c", "d")
    board.configure(*(web.brand(id, repo=True) for id in ids), own="a").crawl()
    for id in ids[2:]:
        web.pages[f"{services.GITHUB_API}/repos/{id}/{id}"] = as_json({}, 403, {"X-RateLimit-Remaining": "0"})
    assert "Degraded" in board.cli("crawl", "--force").out
    for id in ids:
        assert board.checks(id)["github-readme-present"]["reason"] == "check_degraded"
        assert board.checks(id)["github-repo-resolves"]["status"] == "pass"
    assert {cause["cause"] for change in board.json("diff")["changes"] for cause in change["causes"]} == {"coverage"}
    assert {brand["coverage"] for brand in board.brands().values()} == {100}
    assert board.json("actions")["actions"] == []
    board.cli("reproduce")


@pytest.mark.parametrize(("broken", "reason"), [(["a"], "fetch_error"), (["a", "b"], "check_degraded")])
def test_a_registry_answer_that_makes_no_sense_degrades_only_from_two_brands(board, web, broken, reason):
    brands = [web.brand(id, packages=["pypi"]) for id in "abc"]
    web.pages |= {f"{services.PYPI}/pypi/{id}/json": "<html>Maintenance</html>" for id in broken}
    board.configure(*brands).crawl()
    assert board.checks("a")["package-published"]["reason"] == reason
    assert board.checks("c")["package-published"]["status"] == ("pass" if len(broken) == 1 else "not_measured")


def test_githubs_robots_txt_barring_us_costs_no_brand_any_coverage(board, web):
    web.pages[f"{services.GITHUB}/robots.txt"] = "User-agent: *\nDisallow: /\n"
    board.configure(web.brand("a", repo=True), web.brand("b", repo=True)).crawl()
    assert board.checks("a")["github-repo-resolves"]["reason"] == "check_degraded"
    assert board.brands()["a"]["coverage"] == 100


def test_the_brands_own_outages_never_degrade_a_check(board, web):
    brands = [web.brand(id) for id in "abc"]
    web.pages |= {f"https://{id}.example/llms.txt": Reply("", 500) for id in "ab"}
    board.configure(*brands).crawl()
    assert board.checks("c")["llms-txt-present"]["status"] == "pass"


def test_a_check_that_raises_costs_nobody_anything(board, web, monkeypatch):
    def fragile(site):
        return 1 / 0

    monkeypatch.setitem(CHECKS, "llms-full-present", replace(CHECKS["llms-full-present"], judge=fragile))
    board.configure(web.brand("a"), web.brand("b")).crawl()
    assert board.checks("a")["llms-full-present"]["reason"] == "check_degraded"
    assert board.brands()["a"]["scores"]["overall"] == 100


def test_init_keeps_what_is_there(tmp_path):
    for name in ("proofboard.yml", ".gitignore"):
        (tmp_path / name).write_text("# mine\n")
    assert "Kept" in cli("init", tmp_path).out
    assert {(tmp_path / name).read_text() for name in ("proofboard.yml", ".gitignore")} == {"# mine\n"}
    subprocess.run(["git", "check-ignore", "-q", "site/index.html"], cwd=tmp_path, check=True)


def test_a_folder_of_the_users_with_one_of_our_names_is_left_alone(board, web):
    board.configure(web.brand("acme")).write("reports/q3.md", "mine")
    assert "reports holds your own files" in board.cli("crawl", code=2).err
    assert (board.root / "reports/q3.md").read_text() == "mine"
