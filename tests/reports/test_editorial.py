"""Renames, statuses, withdrawals, reports and suggestions, through the commands."""

import csv
import io

import pytest
import yaml

from proofboard.evidence.records.services import GITHUB
from support.web import page

NOTE = {"date": "2026-03-02", "by": "brand", "text": "The outage was a planned move."}


def ranks(board, *flags):
    return {id: brand["rank"] for id, brand in board.brands(*flags).items()}


def test_a_rename_carries_the_evidence_and_the_history_with_no_new_fetch(board, web):
    acme, bolt = web.brand("acme") | {"name": "Acme"}, web.brand("bolt")
    first = board.configure(acme, bolt).crawl()
    del web.pages["https://acme.example/llms.txt"]
    board.crawl()
    web.log.clear()
    board.configure(acme | {"id": "apex", "was": ["acme"]}, bolt, market={"id": "kit", "was": ["tools"]})
    assert "rename" not in board.cli("crawl").err and not web.log
    assert ranks(board) == {"bolt": 1, "apex": 2} and not (board.root / "evidence" / "acme").exists()
    for name in ("acme", "apex"):
        points = board.json("history", name)["history"]
        assert [(one["market"], one["listed_as"]) for one in points] == [("kit", "acme")] * 2 + [("kit", "apex")] * 2
        assert board.json("show", name, "--at", first)["markets"][0]["brands"][0]["id"] == "acme"
    found = board.json("diff", first)
    assert [(one["brand"], one["event"]) for one in found["events"]] == [("apex", "renamed")]
    assert [(one["brand"], one["causes"][0]["cause"]) for one in found["changes"]] == [("apex", "site")]
    rows = list(csv.DictReader(io.StringIO(board.cli("export", "--format", "csv", "--history").out)))
    assert {(row["brand"], row["listed_as"]) for row in rows} == {("apex", "acme"), ("apex", "apex"), ("bolt", "bolt")}
    board.cli("verify")
    board.cli("reproduce", "--all")


@pytest.mark.slow
def test_a_likely_rename_is_warned_of_and_a_later_was_still_joins_the_history(board, web):
    acme = web.brand("acme")
    first = board.configure(acme, web.brand("bolt"), web.brand("calm")).crawl()
    others = web.brand("bolt"), web.brand("calm")
    warned = board.configure(acme | {"id": "apex"}, *others, web.brand("dune"), market={"id": "kit"}).cli("crawl").err
    assert "`was: [acme]`" in warned and "`was: [tools]`" in warned and "dune" not in warned
    second = board.git("rev-parse", "HEAD")
    board.configure(acme | {"id": "apex", "was": ["acme", "acne"]}, *others, market={"id": "kit", "was": ["tools"]})
    assert "no crawl has listed 'acne'" in board.cli("crawl").err
    assert len(board.json("history", "apex")["history"]) == 3
    events = board.json("diff", first, second)["events"]
    assert [(one["brand"], one["event"]) for one in events] == [("apex", "renamed"), ("dune", "joined")]


@pytest.mark.slow
def test_an_exclusion_takes_the_rank_in_a_commit_that_reproduces_and_says_why(board, web):
    acme, bolt = web.brand("acme"), web.brand("bolt")
    del web.pages["https://bolt.example/llms.txt"]
    first = board.configure(acme, bolt).crawl()
    board.configure(acme | {"status": "excluded", "notes": [NOTE]}, bolt | {"status": "under-review", "notes": [NOTE]})
    board.cli("crawl")
    assert (ranks(board), ranks(board, "--at", first)) == ({"bolt": 1, "acme": None}, {"acme": 1, "bolt": 2})
    assert (board.brands()["acme"]["status"], board.brands()["acme"]["notes"]) == ("excluded", [NOTE])
    found = board.json("diff")
    assert {(one["brand"], one["event"]) for one in found["events"] if one["event"] != "note"} == {
        ("acme", "unranked"),
        ("bolt", "under-review"),
    }
    assert [(one["brand"], one["rivals"]) for one in found["ranks"]] == [("bolt", ["acme"])] and not found["changes"]
    assert NOTE["text"] in board.cli("show", "acme").out
    board.cli("reproduce", "--all")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"withdrawn": ["acne"]}, ["withdrawn", "'acne'", "'acme'"]),
        ({"editions": [{"id": "q4", "from": "2026-03-01", "to": "2099-12-31"}]}, ["editions[0] (q4)", "2099-12-31"]),
        ({"editions": [{"id": "q1", "from": "2026-01-01", "to": "2026-03-01"}]}, ["editions[0] (q1)", "first crawl"]),
        ({"editions": [{"id": "q1", "from": "2026-03-01", "to": "abcdef12"}]}, ["editions[0] (q1)", "abcdef12"]),
    ],
)
def test_an_entry_that_the_history_does_not_have_exits_2(board, web, keys, expected):
    commit = board.configure(web.brand("acme")).crawl_on("2026-03-01").commit
    web.log.clear()
    board.configure(web.brand("acme"), **keys)
    for command in ("crawl", "report", "build"):
        error = board.cli(command, code=2).err
        assert all(part in error for part in expected), error
    assert not web.log and board.git("rev-parse", "HEAD") == commit


@pytest.mark.slow
def test_a_report_keeps_the_sites_apart_from_the_method_and_an_edition_never_changes(board, web):
    brands = [web.brand(id) for id in ("acme", "bolt", "calm", "dune")]
    full = web.pages.pop("https://acme.example/llms-full.txt")
    del web.pages["https://calm.example/llms-full.txt"]
    board.configure(*brands[:3]).crawl_on("2026-03-01")
    web.pages["https://acme.example/llms-full.txt"] = full
    web.pages["https://bolt.example/robots.txt"] = "User-agent: GPTBot\nDisallow: /\n"
    board.crawl_on("2026-03-10")
    changes = "[{version: 1, date: 2026-03-01, note: Heavier.}]"
    house = f"{{id: house, version: 1, extends: aeo, weights: {{llms-full-present: 3}}, changes: {changes}}}"
    board.write("rubrics/house.yml", house)
    board.configure(*brands, rubric="house").crawl_on("2026-03-20")
    keys = {"rubric": "house", "editions": [{"id": "march", "from": "2026-03-01", "to": "2026-03-20"}]}
    frozen = board.configure(*brands, **keys).json("report", "march")
    assert frozen == board.json("report") == board.json("report", "2026-03-01", "2026-03-20")
    [market] = frozen["markets"]
    assert [(one["brand"], one["points"] > 0) for one in market["movers"]] == [("acme", True), ("bolt", False)]
    for one in market["movers"]:
        assert round(sum(one["by_cause"].values()), 1) == round(one["after"] - one["before"], 1)
    assert [(one["check"], one["adopted"], one["dropped"]) for one in market["adoption"]] == [
        ("llms-full-present", 1, 0),
        ("robots-allows-agents", 0, 1),
    ]
    assert [one["check"] for one in market["obstacles"]] == ["robots-allows-agents", "llms-full-present"]
    assert (market["comparable"], market["joined"], market["method_changes"][0]["impact"]["fell"]) == (False, 1, 1)
    scores = sorted(row["score"] for row in market["leaderboard"])
    assert market["spread"]["after"]["median"] == pytest.approx((scores[1] + scores[2]) / 2, abs=0.051)
    assert "What costs most points" in board.cli("report").out

    del web.pages["https://acme.example/llms.txt"]
    board.configure(*brands, also=["checklist"], **keys).crawl_on("2026-03-20", force=True)  # a bridge on the same day
    board.configure(brands[0] | {"id": "apex", "was": ["acme"]}, *brands[1:], **keys).crawl_on("2026-04-01")
    assert board.json("report", "march") == frozen
    web.log.clear()
    board.configure(*brands[1:], withdrawn=["apex", "bolt"], **keys).crawl_on("2026-04-20")
    assert not web.asked("https://bolt.example")
    unnamed = board.cli("report", "march", "--json")
    assert "acme" not in unnamed.out and "bolt" not in unnamed.out
    assert without_names(unnamed.json) == without_names(frozen)


def without_names(data):
    if isinstance(data, dict):
        names = ("brand", "name", "leader", "could_lead")
        return {key: without_names(value) for key, value in data.items() if key not in names}
    return list(map(without_names, data)) if isinstance(data, list) else data


def test_discover_suggests_what_is_the_brands_own_with_its_evidence_and_edits_nothing(board, web):
    acme, bolt = web.brand("acme"), web.brand("bolt", docs=True)
    web.pages["https://acme.example/"] = page(
        "https://acme.example/",
        f'<a href="https://docs.acme.example/">Docs</a> <a href="{GITHUB}/theme/maker">Made with Maker</a>'
        f'<a href="{GITHUB}/acme-inc/acme/issues">Issues</a><p>You can pip install it today.</p>'
        '<pre><code><span>$ pip</span> install -U "acme[fast]&gt;=2" numpy\nnpm i @acme/client # now</code></pre>',
    )
    board.configure(acme, bolt).crawl()
    before = board.git("status", "--porcelain"), (board.root / "proofboard.yml").read_text()
    [entry] = yaml.safe_load(board.cli("discover").out)
    assert entry == {
        "id": "acme",
        "domain": "https://acme.example/",
        "docs": "https://docs.acme.example/",
        "repo": "acme-inc/acme",
        "packages": ["pypi:acme", "npm:@acme/client"],
    }
    [found] = board.json("discover")["brands"]
    assert {one["value"] for one in found["suggestions"] if not one["likely"]} == {"pypi:numpy", "theme/maker"}
    assert all((board.root / one["path"]).is_file() for one in found["suggestions"])
    assert before == (board.git("status", "--porcelain"), (board.root / "proofboard.yml").read_text())
    assert yaml.safe_load(board.configure(entry, bolt).cli("discover").out)[0].keys() == {"id", "domain"}
    assert "'acme'" in board.cli("discover", "acne", code=2).err
