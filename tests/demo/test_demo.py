from support.boards import cli


def test_the_demos_brands_differ_as_real_ones_do(demo_board):
    brands = demo_board.brands()
    outcomes = {
        (id, c["id"]): c["outcome"] for id, brand in brands.items() for c in brand["checks"] if c["status"] == "fail"
    }
    assert len(brands) == 12 and brands["ironmoat"]["rank"] is None
    assert outcomes["glasshull", "page-static-text"] == "shell"
    assert outcomes["ironmoat", "site-reachable"] == "challenge"
    assert outcomes["hushgate", "robots-allows-agents"] == "barred"
    assert outcomes["lostlink-labs", "llms-txt-links-resolve"] == "dead_link"
    moves = {c["brand"]: c["after"] - c["before"] for c in demo_board.json("diff")["changes"]}
    assert moves["brightloom"] > 0 > moves["driftmark"]


def test_each_stage_of_reach_stops_some_brand(demo_board):
    brands = demo_board.brands()
    results = {id: {page["result"] for page in brand["pages"]} for id, brand in brands.items()}
    assert results["northvane"] == results["quillfern"] == results["plainpine"] == {"read"}
    assert results["acme"] == {"barred"} and results["glasshull"] == {"shell"} and results["flickerbase"] == {"cut"}
    assert results["lostlink-labs"] == {"read", "dead"} and results["newt-vector"] == {"read", "unseen"}
    assert "login" in results["hushgate"] and len(brands["northvane"]["pages"]) == 13
    score = {id: brand["scores"]["overall"] for id, brand in brands.items()}
    assert score["northvane"] > score["plainpine"] > score["lostlink-labs"] > score["acme"] > score["glasshull"]
    assert brands["newt-vector"]["ceilings"]["overall"] > score["newt-vector"]


def test_each_part_of_ease_costs_some_brand_and_two_samples_overlap(demo_board):
    brands = demo_board.brands()
    assert brands["northvane"]["ease"] == 100 and brands["northvane"]["rank_range"] == [1, 1]
    for id, part in (("acme", "lean"), ("newt-vector", "linked"), ("quillfern", "ways-in")):
        assert brands[id]["groups"][part] < 75
    newt, lostlink = brands["newt-vector"], brands["lostlink-labs"]
    assert not newt["sample"]["complete"] and not lostlink["sample"]["complete"]
    assert newt["rank_range"][0] <= lostlink["rank"] <= newt["rank_range"][1]
    assert [one["check"] for one in demo_board.json("actions")["actions"]] == ["reach-admitted", "docs-lean"]


def test_it_has_a_rename_a_reply_and_an_edition(demo_board):
    assert len(demo_board.json("history", "quillfern")["history"]) == len(demo_board.json("history", "acme")["history"])
    site = demo_board.root / "site"
    assert "quillfern" in (site / "markets/vector-db/brands/quill/index.html").read_text()
    assert "a planned move" in (site / "markets/vector-db/brands/flickerbase/index.html").read_text()
    assert "The state of vector database docs" in (site / "editions/first-report/index.html").read_text()


def test_it_shows_actions_and_gaps_and_ends_with_how_to_open_the_site(demo_board):
    said = (demo_board.root.parent / "demo.txt").read_text()
    assert all(part in said for part in ("acme/reach-admitted", "not_retrieved", "scripted", "invented"))
    assert " serve --board " in said.splitlines()[-1]


def test_it_does_not_run_over_someones_files(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    assert "not empty" in cli("demo", tmp_path, code=2).err
