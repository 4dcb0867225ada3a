"""diff, history, versions and the bridge."""

import pytest

from proofboard.evidence.store.repository import Repository
from proofboard.reports.changes.impact import method_changes
from proofboard.reports.commits.timeline import Timeline
from support.web import SHELL, Reply, page

HOME, DOCS = "https://acme.example", "https://docs.acme.example"


def house(board, version, weights):
    changes = ", ".join(f"{{version: {n}, date: 2026-03-0{n}, note: Version {n}}}" for n in range(1, version + 1))
    board.write(
        "rubrics/house.yml",
        f"{{id: house, version: {version}, extends: aeo, weights: {weights}, changes: [{changes}]}}",
    )


def causes(board, *arguments, brand="acme"):
    """(check, cause, points) of one brand, having checked that every change adds up."""
    changes = board.json("diff", *arguments)["changes"]
    for change in changes:
        if None not in (change["before"], change["after"]):
            assert sum(round(10 * c["points"]) for c in change["causes"]) == round(
                10 * (change["after"] - change["before"])
            )
    return [
        (c["check"], c["cause"], c["points"])
        for change in changes
        if change["brand"] == brand
        for c in change["causes"]
    ]


def test_a_drop_is_explained_with_the_line_that_caused_it(board, web):
    brands = [web.brand(id, docs=True) for id in ("acme", "bolt")]
    del web.pages["https://bolt.example/llms-full.txt"]
    board.configure(*brands).crawl()
    web.pages[f"{HOME}/robots.txt"] += "User-agent: GPTBot\nDisallow: /\n"
    board.crawl()
    found = board.json("diff")
    (change,) = found["changes"]
    assert (change["score"], change["before"], change["after"]) == ("overall", 100.0, 84.8)
    (cause,) = change["causes"]
    assert (cause["check"], cause["cause"], cause["points"]) == ("robots-allows-agents", "site", -15.2)
    assert (cause["before"], cause["after"], cause["after_outcome"]) == ("pass", "fail", "barred")
    assert cause["evidence"][0]["added"] == ["User-agent: GPTBot", "Disallow: /"]
    assert [(m["brand"], m["before"], m["after"], m["cause"]) for m in found["ranks"]] == [
        ("bolt", 2, 1, "rivals"),
        ("acme", 1, 2, "score"),
    ]
    assert "+ Disallow: /" in board.cli("diff").out
    assert causes(board, "HEAD", "HEAD~1") == [("robots-allows-agents", "site", 15.2)]


def test_the_changed_lines_of_a_minified_page_are_readable(board, web):
    brand, filler = web.brand("acme", docs=True), "<p>Some words here.</p>" * 2000
    web.pages[f"{DOCS}/"] = page("/", f'{filler}<a class="x" href="/quickstart">Quickstart</a>{filler}').replace(
        "\n", ""
    )
    board.configure(brand).crawl()
    web.pages[f"{DOCS}/"] = page("/", filler * 2).replace("\n", "")
    board.crawl()
    lines = board.json("diff")["changes"][0]["causes"][0]["evidence"][0]
    assert (lines["removed"], lines["added"]) == (['<a href="/quickstart">Quickstart'], [])


def test_new_bytes_with_the_same_verdicts_are_no_change(board, web):
    brand, nonces = web.brand("acme"), iter(range(1000, 2000))
    web.pages[f"{HOME}/"] = lambda _: page(f"{HOME}/", f'<a href="/cdn-cgi/l/email-protection#{next(nonces)}">Mail</a>')
    board.configure(brand, rubric="standard").crawl()
    board.crawl()
    found = board.json("diff")
    assert (found["changes"], found["ranks"], found["events"]) == ([], [], [])
    changed = board.git("diff", "--name-only", "HEAD~1").split()
    assert any(name.startswith("evidence/acme/index-") for name in changed)
    assert not any(name.startswith("reports/") for name in changed)


def test_an_outage_for_one_crawl_is_coverage_both_ways_and_moves_no_finding(board, web):
    brand = web.brand("acme", docs=True)
    del web.pages[f"{HOME}/llms-full.txt"]
    board.configure(brand, own="acme").crawl()
    sound = dict(web.pages)
    web.pages[f"{HOME}/"] = lambda handler: None
    board.crawl()
    assert board.json("diff")["events"][0]["event"] == "unranked"
    web.pages = sound
    board.crawl()
    for span in (["HEAD~2", "HEAD~1"], ["HEAD~1", "HEAD"]):
        assert {cause for _, cause, _ in causes(board, *span)} == {"coverage"}
    assert causes(board, "HEAD~2") == []
    assert [step["event"] for step in board.json("actions", "acme/llms-full-present")["thread"]] == ["opened"]
    assert [action["id"] for action in board.json("actions")["actions"]] == ["acme/llms-full-present"]


def test_a_failing_page_that_can_no_longer_be_read_is_coverage_and_closes_nothing(board, web):
    brand = web.brand("acme", docs=True)
    web.pages[f"{DOCS}/"] = Reply(page(f"{DOCS}/"), headers={"X-Robots-Tag": "noindex"})
    board.configure(brand, own="acme", rubric="checklist").crawl()
    web.pages[f"{DOCS}/"] = lambda handler: None
    board.crawl()
    assert board.checks("acme")["page-indexable"]["status"] == "pass"
    assert [cause for check, cause, _ in causes(board) if check == "page-indexable"] == ["coverage"]
    assert "acme/page-indexable" in [action["id"] for action in board.json("actions")["actions"]]


def test_a_declaration_and_a_site_change_in_one_crawl_stay_apart(board, web):
    board.configure(web.brand("acme")).crawl()
    brand = web.brand("acme", docs=True)
    web.pages[f"{DOCS}/"] = SHELL
    web.pages[f"{HOME}/robots.txt"] = "User-agent: ClaudeBot\nDisallow: /\n"
    board.configure(brand, web.brand("bolt")).crawl()
    found = {check: cause for check, cause, _ in causes(board)}
    assert found.pop("robots-allows-agents") == "site"
    assert set(found.values()) == {"declaration"} and "docs-static-text" in found
    assert [event["event"] for event in board.json("diff")["events"]] == ["joined"]


def test_an_edited_rubric_needs_a_new_version(board, web):
    house(board, 1, "{llms-txt-present: 1}")
    first = board.configure(web.brand("acme"), rubric="house").crawl()
    board.write("rubrics/house.yml", (board.root / "rubrics/house.yml").read_text().replace("Version 1", "Reworded"))
    assert board.json("crawl", "--force")["bridge"] is None
    board.configure(web.brand("acme")).crawl()
    house(board, 1, "{llms-txt-present: 2}")
    web.log.clear()
    assert "version: 2" in board.configure(web.brand("acme"), rubric="house").cli("crawl", code=2).err
    assert not web.log
    board.cli("reproduce", first)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("extends: aeo\nweights: {llms-txt-presnt: 1}", "'llms-txt-present'"),
        ("extends: aoe", "'aeo'"),
        ("extends: house", "extending itself"),
        ("extends: aeo\nweights: {https: -1}", "greater than or equal to 0"),
        ("extends: aeo\nweight: {}", "'weights'"),
        ("extends: aeo\nagents: [GTPBot]", "'gptbot'"),
        ("extends: access-readability\nweights: {https: 3}", "in no score"),
        ("title: Nothing", "no checks"),
    ],
)
def test_a_bad_rubric_names_the_file_and_the_fix(board, web, text, expected):
    board.write(
        "rubrics/house.yml", f"id: house\nversion: 1\nchanges: [{{version: 1, date: 2026-03-01, note: New}}]\n{text}"
    )
    error = board.configure(web.brand("acme"), rubric="house").cli("crawl", code=2).err
    assert "house.yml" in error and expected in error


def test_the_bridge_keeps_the_methods_effect_apart_from_the_sites(board, web):
    brands = [web.brand(id) for id in ("acme", "bolt", "calm")]
    del web.pages[f"{HOME}/llms-full.txt"], web.pages["https://bolt.example/about"]
    house(board, 1, "{}")
    start = board.configure(*brands, rubric="house").crawl()
    house(board, 2, "{llms-full-present: 3, sitemap-present: 2}")
    web.pages[f"{HOME}/robots.txt"] = "User-agent: GPTBot\nDisallow: /\n"
    summary = board.json("crawl")
    bridge, crawl = summary["bridge"], summary["commit"]
    assert board.git("rev-list", "HEAD").split() == [crawl, bridge, start]
    assert board.git("diff", "--name-only", start, bridge, "--", "evidence/*/*") == ""
    assert board.checks("acme", "--at", bridge)["sitemap-present"]["reason"] == "not_fetched"
    assert causes(board, start, bridge) == [("llms-full-present", "method", -9.4), ("sitemap-present", "method", 0)]
    after = [("robots-allows-agents", "site", -25), ("sitemap-present", "method", -5.5)]
    assert causes(board) == after
    assert set(causes(board, start)) == {*after, *causes(board, start, bridge)}
    timeline = Timeline(Repository(board.root))
    new, old = method_changes(timeline.points, timeline.latest.rubric("house"))
    assert (new.impact.stayed, new.impact.rose, new.impact.fell, old.impact) == (0, 0, 3, None)
    assert (new.impact.largest.brand, new.impact.largest.points) == ("acme", -14.9)
    board.cli("reproduce", "--all")


def test_two_scores_and_caps_are_explained(board, web):
    board.configure(web.brand("acme"), rubric="access-readability", crawl={"per_brand": 60}).crawl()
    web.pages[f"{HOME}/robots.txt"] = "User-agent: *\nDisallow: /\nUser-agent: ProofboardBot\nAllow: /\n"
    del web.pages[f"{HOME}/llms.txt"]
    board.crawl()
    assert {"robots-allows-agents", "llms-txt-present"} <= {check for check, _, points in causes(board) if points < 0}
    changes = {change["score"]: change["after"] for change in board.json("diff")["changes"]}
    assert changes["access"] == 10 and "readability" in changes


@pytest.fixture
def three_crawls(board, web):
    board.configure(web.brand("acme"), own="acme").commit_all()
    commits = []
    for date in ("2026-03-01", "2026-03-08", "2026-03-15"):
        commits.append(board.crawl_on(date).commit)
        web.pages.pop(f"{HOME}/llms-full.txt", None)
        board.write("README.md", date)
        board.commit_all()
    return commits


def test_history_and_dates_skip_the_users_own_commits(board, three_crawls):
    points = board.json("history", "acme")["history"]
    assert [(p["commit"], p["scores"]["overall"]) for p in points] == list(
        zip(three_crawls, [100, 94.4, 94.4], strict=True)
    )
    for at, index in (("2026-03-01", 0), ("2026-03-08T05:00:00Z", 0), ("2026-03-14", 1), ("HEAD", 2), ("HEAD~2", 1)):
        assert board.json("show", "--at", at)["commit"] == three_crawls[index]
    assert board.json("diff")["from"] == three_crawls[1]
    assert causes(board, "2026-03-02", "2026-03-20") == [("llms-full-present", "site", -5.6)]


def test_bad_revisions_name_the_cause_and_the_fix(board, three_crawls):
    for at, expected in (
        ("nonsense", "Unknown revision"),
        ("--output=x", "Unknown revision"),
        ("2026-02-28", "before the first crawl"),
        (f"{three_crawls[0]}^", "before the first crawl"),
        ("2026-13-45", "not a date"),
    ):
        for command in (["show", f"--at={at}"], ["verify", f"--at={at}"]):
            assert expected in board.cli(*command, code=2).err
    assert "'acme'" in board.cli("history", "acne", code=2).err
    assert "`also`" in board.cli("show", "--rubric", "visibility", code=2).err


def test_a_shallow_clone_shows_what_it_can_and_says_how_to_deepen(board, three_crawls, tmp_path):
    clone = board.clone(tmp_path / "clone", "--depth", 1)
    for command in (
        ["diff"],
        ["history", "acme"],
        ["reproduce", "--all"],
        ["show", "--at", "2026-03-02"],
        ["diff", "HEAD~2"],
    ):
        assert "git fetch --unshallow" in clone.cli(*command, code=2).err
    assert clone.brands() == board.brands()
    clone.cli("reproduce")


def test_a_board_with_no_crawl_says_so(board):
    for command in ("show", "diff", "verify", "reproduce", "actions"):
        assert "proofboard crawl" in board.cli(command, code=2).err


def test_a_later_declaration_does_not_take_the_blame_for_the_site(board, web):
    start = board.configure(web.brand("acme")).crawl()
    declared = web.brand("acme", docs=True)
    del web.pages[f"{HOME}/llms.txt"]
    board.crawl()
    board.configure(declared).crawl()
    assert [cause for check, cause, _ in causes(board, start) if check == "llms-txt-present"] == ["site"]


def test_a_brand_that_was_away_during_a_bridge_keeps_its_causes_apart(board, web):
    house(board, 1, "{}")
    acme, bolt = web.brand("acme"), web.brand("bolt")
    start = board.configure(acme, bolt, rubric="house").crawl()
    board.configure(bolt, rubric="house").crawl()
    house(board, 2, "{llms-full-present: 3}")
    web.pages[f"{HOME}/robots.txt"] = "User-agent: GPTBot\nDisallow: /\n"
    board.configure(acme, bolt, rubric="house").crawl()
    assert {check: cause for check, cause, _ in causes(board, start)} == {
        "robots-allows-agents": "site",
        "llms-full-present": "method",
    }


def test_a_reversed_diff_has_the_same_causes(board, web):
    start = board.configure(web.brand("acme")).crawl()
    house(board, 1, "{sitemap-present: 5}")
    board.configure(web.brand("acme"), rubric="house").crawl()
    web.pages[f"{HOME}/sitemap.xml"] = f"<urlset><url><loc>{HOME}/</loc></url></urlset>"
    board.crawl()
    assert ("sitemap-present", "site", 21.7) in causes(board, start)
    assert ("sitemap-present", "site", -21.7) in causes(board, "HEAD", start)


def test_a_revert_is_no_crawl_and_closes_no_finding(board, web):
    first = board.configure(web.brand("acme"), own="acme").crawl()
    del web.pages[f"{HOME}/llms-full.txt"]
    second = board.crawl()
    board.git("revert", "--no-edit", "HEAD")
    assert [point["commit"] for point in board.json("history", "acme")["history"]] == [first, second]
    assert len(board.json("actions")["actions"]) == 1
    board.cli("verify", code=1)
    board.cli("crawl")
    board.cli("reproduce", "--all")


def test_markets_can_be_dropped_and_renamed(board, web):
    acme, bolt = web.brand("acme"), web.brand("bolt")
    del web.pages[f"{HOME}/llms-full.txt"]
    one, two = {"id": "one", "own": "acme", "brands": [acme]}, {"id": "two", "rubric": "standard", "brands": [bolt]}
    board.configure(markets=[one, two]).crawl()
    web.pages[f"{HOME}/llms-full.txt"] = Reply("", 500)
    assert board.configure(markets=[one | {"id": "renamed"}]).json("crawl")["bridge"] is None
    assert board.json("actions", "acme/llms-full-present")["state"] == "open"
    board.cli("reproduce", "--all")
