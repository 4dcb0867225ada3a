"""What the commands say as cycles follow one another, and as the market changes around them."""

import json

import pytest

from proofboard.evidence.records import formats
from support.web import Reply

RUN = {"prompt": "Which tool?", "agent": "bot", "local": True, "hosts": ["blog.example"]}


def answers(**counts):
    return [RUN | {"answer": f"I recommend {name}."} for name, count in counts.items() for _ in range(count)]


def test_a_difference_is_a_change_only_beyond_its_interval(market, board):
    market.configure()
    market.load(*answers(Acme=4, Northvane=16))
    assert market.table()["previous"] is None
    assert "No share moved by more than chance" in market.load(*answers(Acme=8, Northvane=12)).out
    new_prompt = [run | {"prompt": "Another"} for run in answers(Northvane=30)]
    printed = market.load(*answers(Acme=18, Kestrel=1, Northvane=1), *new_prompt).out
    assert "Acme, chosen: 40.0% to 90.0%, +50.0 points" in printed
    table = market.table()
    assert (table["previous"]["runs_before"], table["previous"]["runs_after"]) == (20, 20)
    assert [(one["name"], one["chosen"]["count"]) for one in table["unlisted"]] == [("Kestrel", 1)]
    assert "Kestrel (not listed)" in board.cli("gaps").out
    assert "cannot be compared" in market.load(RUN | {"agent": "other", "answer": "Acme"}).out


def test_a_cycle_of_the_first_release_keeps_its_rule(market, board):
    market.configure(share={"push": True})
    market.load(RUN | {"answer": "I recommend Kestrel. It works with Acme."})
    assert market.shares("acme")["chosen"]["count"] == 0
    folder, path = board.root / "evidence/_share", board.root / market.table()["cycle"]["path"] / "cycle.json"
    path.write_text(json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key != "rule"}))
    hashes = {str(one.relative_to(folder)): formats.sha256(one.read_bytes()) for one in folder.rglob("*.json")}
    (folder / "SHA256SUMS").write_bytes(formats.dump_sums(hashes))
    board.commit_all()
    assert (market.table()["rule"], market.shares("acme")["chosen"]["count"]) == (1, 1)


@pytest.mark.slow
def test_cycles_follow_a_renamed_brand_and_market(market, board):
    market.configure()
    board.crawl()
    market.load(*answers(Acme=1, Northvane=2))
    brands = [market.brands[0] | {"id": "apex", "name": "Apex", "was": ["acme"]}, market.brands[1]]
    board.configure(*brands, own="apex", market={"id": "stores"}).crawl()
    for command in (["gaps"], ["share", "show"]):
        assert "add `was: [tools]`" in board.cli(*command).out
        assert "add `was: [tools]`" in board.cli(*command, "--market", "stores", code=2).err
    assert "fails no check" not in board.cli("gaps").out

    board.configure(*brands, own="apex", market={"id": "stores", "was": ["tools"]}).crawl()
    assert (market.table()["id"], market.shares("apex")["name"]) == ("stores", "Apex")
    assert [(gap["market"], gap["missed"]) for gap in board.json("gaps", "--market", "tools")["gaps"]] == [
        ("stores", 2)
    ]
    market.load(*answers(Apex=3))
    (table,) = board.json("share", "show")["markets"]
    (moved,) = (one for one in table["previous"]["differences"] if (one["brand"], one["measure"]) == ("apex", "chosen"))
    assert (moved["before"]["count"], moved["after"]["count"], moved["changed"]) == (1, 3, False)


@pytest.mark.slow
def test_what_is_not_known_is_never_called_no_gap(market, board, web):
    market.configure()
    market.load(*answers(Northvane=1))
    assert "has not been crawled" in board.cli("gaps").out
    web.pages["https://acme.example/"] = Reply("", 503)
    board.crawl()
    assert "Acme was not fully measured" in board.cli("gaps").out
    assert board.json("gaps")["markets"][0]["checks_unknown"]

    market.brands.append(web.brand("late"))
    market.configure(own="late")
    board.crawl()
    assert "joined" in board.cli("gaps", code=2).err and "joined the market" in board.cli("share", "show").out
    assert "Every run of this cycle failed" in market.load(RUN | {"status": "timeout"}).out
    assert "No gaps" not in board.cli("gaps").out and board.json("gaps")["markets"][0]["gaps_unknown"]
