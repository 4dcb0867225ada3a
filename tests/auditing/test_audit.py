import pytest
from markdown_it import MarkdownIt

from support.boards import Board, cli
from support.web import CHALLENGE, Reply, closed_port

HOME = "https://acme.example"
MANAGED = "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n# END Cloudflare Managed Content\n"


@pytest.fixture
def audit(web):
    web.brand("acme", docs=True, packages=["pypi"], repo=True)
    return lambda *flags, code=0: cli(
        "audit", "acme.example", "--route", f"*={web.origin}", "--delay", 0, *flags, code=code
    )


def test_problems_come_first_and_most_severe_first(audit, web):
    for origin in (HOME, "https://docs.acme.example"):
        web.pages[f"{origin}/robots.txt"] = "User-agent: OAI-SearchBot\nDisallow: /\n"
    del web.pages[f"{HOME}/llms.txt"]
    out = audit().out
    marks = [
        "Admitted",
        "Pages (",
        "FAIL reach-admitted",
        "line 2: Disallow: /",
        "Not scored, for information",
        "llms-txt-present (not met",
        "content-signal (warning",
        "Passed (",
        "Not measured (",
    ]
    assert sorted(marks, key=out.index) == marks
    assert "FAIL agents-md-present" not in out and "https [not scored]" in out


def test_json_is_one_brand_with_every_surface(audit):
    surfaces = ("--docs", "docs.acme.example", "--package", "pypi:acme", "--repo", "acme/acme")
    shown = audit("--json", "--rubric", "aeo", *surfaces).json
    assert (shown["scores"], shown["passed"], shown["measured"], len(shown["checks"])) == ({"overall": 100}, 18, 18, 18)


def test_the_crawler_table_gives_the_line_the_cost_and_the_managed_block(audit, web):
    web.pages[f"{HOME}/robots.txt"] = MANAGED + "User-agent: Googlebot\nDisallow: /\n"
    rows = {row["agent"]: row for row in audit("--json").json["crawlers"]}
    assert [
        (rows[a]["allowed"], rows[a]["line"], rows[a]["cloudflare_managed"]) for a in ("GPTBot", "Applebot", "bingbot")
    ] == [
        (False, 3, True),
        (False, 6, False),
        (True, None, False),
    ]
    assert "training" in rows["GPTBot"]["cost"] and "index" in rows["Googlebot"]["cost"]


def test_parity_is_tested_for_the_own_brand_only(board, web):
    board.configure(web.brand("acme"), web.brand("bolt"), own="acme", rubric="standard").crawl()
    tested = [seen for seen in web.log if "SearchBot" in seen.headers["User-Agent"]]
    assert [seen.url for seen in tested] == [f"{HOME}/"] * 2
    assert all(seen.headers["User-Agent"].startswith("ProofboardBot/") for seen in tested)
    assert board.checks("bolt")["agent-ua-parity"]["reason"] == "not_applicable"


def test_gates(audit, web):
    audit("--fail-under", 30)
    audit("--fail-under", 100, code=1)
    two = ("--rubric", "access-readability")
    audit(*two, "--fail-under", "access=80")
    assert "readability is" in audit(*two, "--fail-under", "access=80", "--fail-under", "readability=99", code=1).err
    web.pages[f"{HOME}/"] = Reply(CHALLENGE, 403)
    assert "withheld" in audit("--fail-under", 0, code=1).err


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--rubric", "visibilty"], "'visibility'"),
        (["--fail-under", "overal=5"], "'overall'"),
        (["--fail-under", "high"], "not a score"),
        (["--rubric", "agentready", "--fail-under", "5"], "no score"),
        (["--package", "acme"], "pypi:NAME"),
        (["--docs", "ftp://acme.example"], "http"),
        (["--route", "nowhere"], "FROM=TO"),
        (["--pages", "0"], "not a number of pages"),
        (["--pages", "all", "--save", "unused"], "usual sample"),
        (["--fail-on", "severe"], "high, medium, low, info"),
        (["--baseline", "no-such-file.json"], "Cannot read"),
    ],
)
def test_bad_flags_exit_2_before_any_fetch(audit, web, flags, expected):
    assert expected in audit(*flags, code=2).err
    assert not web.log


def test_no_answer_at_all_exits_3():
    assert "connection refused" in cli("audit", closed_port(), "--delay", 0, code=3).err


@pytest.mark.slow
def test_save_keeps_a_board_that_reproduces_and_diffs(audit, web, tmp_path):
    shown = audit("--save", tmp_path / "saved", "--json").json
    assert (tmp_path / "saved" / shown["checks"][0]["evidence"][0]["path"]).exists()
    del web.pages[f"{HOME}/llms.txt"]
    audit("--save", tmp_path / "saved")
    saved = Board(tmp_path / "saved")
    saved.cli("reproduce", "--all")
    assert saved.json("diff")["changes"][0]["causes"][0]["check"] == "llms-txt-present"
    assert "another board" in audit("--save", tmp_path / "saved", "--rubric", "aeo", code=2).err


def test_crawled_text_stays_text_in_the_terminal_and_in_markdown(audit, web):
    hostile = "\x1b]0;x\x07\x1b[2J\u202e <img src=x> [a](javascript:b) ![i](https://t.example/i) | `c` *e*"
    web.pages[f"{HOME}/robots.txt"] = f"User-agent: OAI-SearchBot\nDisallow: / #{hostile}\n"
    out = audit().out
    assert "<img src=x>" in out and not {"\x1b", "\x07", "\u202e"} & set(out)
    html = MarkdownIt("commonmark").enable("table").render(audit("--format", "markdown").out)
    assert "&lt;img src=x&gt; [a](javascript:b)" in html
    assert not [tag for tag in ("<img", "<a ", "<code", "<em") if tag in html]


def test_the_catalog_commands(tmp_path):
    assert "Fix" in cli("checks", "llms-txt-present").out
    assert "'llms-txt-present'" in cli("checks", "llms-present", code=2).err
    assert len(cli("checks", "--rubric", "aeo", "--json").json["checks"]) == 18
    assert {"standard", "aeo"} < {rubric["id"] for rubric in cli("rubrics", "--json").json["rubrics"]}
    assert "site-reachable" in cli("rubrics", "aeo").out
