"""An honest page holds, and a page whose figures were edited does not."""

import os
import random
import re
import zipfile
from pathlib import Path

import lxml.html
import pytest

from proofboard.site_builder.model import paging
from proofboard.verify.address.page import parse_address
from support import forging
from support.boards import Board, cli, git
from support.hosting import REPOSITORY, SITE
from support.publisher import Publisher
from support.web import redirect

ACME = "markets/tools/brands/acme/"
TABLE = "markets/tools/"
RELEASE = Path(__file__).parents[2] / "release"


def pages_of(site):
    folders = (f"{file.parent.relative_to(site).as_posix()}/" for file in sorted(site.rglob("index.html")))
    return [folder for folder in folders if parse_address(SITE + folder)]


def test_an_honest_scorecard_ends_with_what_was_checked_and_what_holds(published):
    row = published.board.brands()["acme"]
    commit = published.board.json("show")["commit"]
    out = published.verify(ACME).out
    low, high = row["intervals"]["overall"]
    assert low < high
    assert f"the scorecard of Acme <&> Söhne in Tools, by standard v3, at {SITE}{ACME}" in out
    assert f"{commit} of {REPOSITORY}" in out
    assert f"Score {row['scores']['overall']:.1f} ({low:.1f}–{high:.1f}), rank {row['rank']}" in out
    assert "Cannot show: Whether the sites sent these bytes then." in out
    assert out.endswith("The page holds.\n")
    told = published.verify(ACME, "--json").json
    assert (told["ok"], told["result"], told["commit"], told["brands"]) == (True, "holds", commit, ["acme"])
    assert told["reproduction"]["verdicts"] > 0
    assert {"the score", "the interval of the score", "the rank", "the score of 2026-12-01"} <= {
        figure["what"] for figure in told["figures"]
    }


def test_each_page_gives_the_line_that_checks_it_before_any_other_command(published):
    pages = [page for page in pages_of(published.hosting.site) if "rubrics/standard" not in page]
    assert len(pages) > 12
    for page in pages:
        html = lxml.html.parse(published.hosting.site / page / "index.html")
        assert html.xpath("string(//*[@id='reproduce']/following::pre)") == f"proofboard verify {SITE}{page}"
        published.verify(page, "--repository", published.board.root)


@pytest.mark.slow
def test_a_board_with_no_url_and_a_theme_of_its_own_is_checked_like_any_other(web, publishing, tmp_path):
    board = Board(tmp_path / "board", web)
    cli("init", board.root)
    brands = [web.brand("acme", docs=True), web.brand("bolt")]
    board.configure(*brands, rubric="standard", url=None, repository=REPOSITORY).crawl()
    board.write("mkdocs.yml", "site_name: Ours\ntheme: {name: material, custom_dir: theme}\n")
    board.write(
        "theme/main.html",
        '{% extends "base.html" %}{% block content %}<h1>Our boards</h1><p><b>3</b> of them</p>{{ super() }}'
        "{% endblock %}",
    )
    published = publishing(board)
    published.publish()
    assert "Our boards" in (published.hosting.site / ACME / "index.html").read_text(encoding="utf-8")
    for page in (ACME, TABLE):
        assert published.verify(page).out.endswith("The page holds.\n")
    published.hosting.edit(TABLE, "<b>1</b>", "<b>2</b>")
    assert ": rank" in published.problems(TABLE)["figure"]


@pytest.mark.parametrize(
    "typed", [SITE + ACME.rstrip("/"), f"<{SITE}{ACME}index.html?utm=1#history>", SITE.removeprefix("https://") + ACME]
)
def test_an_address_is_taken_as_people_paste_it(published, typed):
    assert cli("verify", typed, *published.hosting.routes, "--json").json["brands"] == ["acme"]


def test_a_past_scorecard_is_checked_at_its_own_commit(published):
    first = published.board.json("show", "--at", "2026-12-01")["commit"]
    page = f"{ACME}at/{first[:12]}/standard/"
    assert published.verify(page, "--json").json["commit"] == first
    score = published.board.brands("--at", "2026-12-01")["acme"]["scores"]["overall"]
    published.hosting.edit(page, f"<b>{score:.1f}</b>", "<b>12.3</b>")
    assert '"Score 12.3"' in published.problems(page)["figure"]


FIGURES = {
    ACME: "//*[@class='pb-big']/b | //*[@class='pb-summary']//*[@class='pb-quiet']/b | //*[@class='pb-facts']/div[1]/dd"
    " | //*[@class='pb-history']/section/p/b | //*[contains(@class, 'pb-units')]//dd/span[2]",
    TABLE: "//td[@class='pb-rank']/b | //*[@id='leaderboard']//*[@class='pb-range' or @data-label='reach']"
    " | //*[@id='leaderboard']//td[@class='pb-score']//b",
}


@pytest.mark.parametrize("page", FIGURES)
def test_a_change_of_any_digit_of_a_visible_figure_is_found(published, page):
    chance = random.Random(page)
    file = published.hosting.site / page / "index.html"
    html = lxml.html.parse(file)
    figures = [element for element in html.xpath(FIGURES[page]) if re.search(r"\d", element.text or "")]
    assert len(figures) >= 7
    for element in figures:
        honest = element.text
        digit = chance.choice(list(re.finditer(r"\d", honest)))
        element.text = (
            f"{honest[: digit.start()]}{(int(digit[0]) + chance.randrange(1, 10)) % 10}{honest[digit.end() :]}"
        )
        html.write(file, method="html")
        assert list(published.problems(page, "--repository", published.board.root)) == ["figure"], honest
        element.text = honest


@pytest.mark.parametrize("hiding", ["hidden", 'class="pb-offscreen"', 'style="display: none"', 'style="font-size:0"'])
def test_the_true_score_in_a_hidden_element_does_not_cover_for_the_one_that_is_seen(published, hiding):
    score = f"{published.board.brands()['acme']['scores']['overall']:.1f}"
    published.hosting.edit(ACME, f"</span> <b>{score}</b>", f"</span> <b {hiding}>{score}</b><b>99.9</b>")
    assert f'shows "Score 99.9", and the commit gives "Score {score}"' in published.problems(ACME)["figure"]


def test_an_interval_that_was_taken_out_is_missed(published):
    published.hosting.edit(ACME, '#noise">95% interval</a>', '#noise"></a>')
    assert "the interval of the score, the page shows none" in published.problems(ACME)["figure"]


@pytest.mark.parametrize("refresh", [f'<meta http-equiv="refresh" content="{n};url=../bolt/">' for n in (0, 99)])
def test_a_page_with_figures_is_checked_itself_wherever_it_forwards(published, refresh):
    published.hosting.edit(ACME, "<head>", f"<head>{refresh}")
    assert "sends its readers on" in published.verify(ACME, code=3).out
    published.hosting.edit(ACME, "</span> <b>", "</span> <b>9")
    assert "the score" in published.problems(ACME)["figure"]


def test_an_old_address_leads_to_the_page_that_is_checked(published):
    told = published.verify(f"{ACME}rubrics/standard/", "--json").json
    assert (told["forwarded_from"], told["address"]) == (f"{SITE}{ACME}rubrics/standard/", SITE + ACME)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("as of 2026-12-11", "as of 2027-06-01", "the day"),
        ('"top">Tools', '"top">Banks', "the market"),
        ("of 2 ranked", "of 500 ranked", "the number of ranked brands"),
        ("</dt><dd>", "</dt><dd>Down, ", "the brands that could lead"),
        (">Ease</th>", ">Ease %</th>", ": ease"),
        ("</small></li>", " 95% interval 90.0–99.0</small></li>", "the interval of down"),
    ],
)
def test_what_a_leaderboard_says_around_its_scores_is_checked_too(published, old, new, cause):
    published.hosting.edit(TABLE, old, new)
    assert cause.lower() in published.problems(TABLE, "--repository", published.board.root)["figure"].lower()


def test_a_report_of_another_shape_is_false_and_no_crash(published):
    board = published.board
    honest = board.json("show")["commit"]
    board.git("reset", "--quiet", "HEAD~")

    def spoil(table):
        for row in table["rubrics"]["standard"]["brands"]:
            row["scores"]["overall"] = "x"

    forging.edit(board, "reports/tools.json", spoil)
    forged = forging.commit(board, amend=True)
    published.serve()
    published.hosting.edit(ACME, f"from commit <code>{honest[:12]}", f"from commit <code>{forged[:12]}")
    assert "reproduction" in published.problems(ACME)


def swap_rows(rows):
    rows[0].addprevious(rows[1])


def swap_names(rows):
    one, other = (row.find("th/a") for row in rows)
    one.text, other.text = other.text, one.text


def drop_row(rows):
    rows[0].getparent().remove(rows[0])


def rename(rows):
    rows[0].find("th/a").text = "Nobody"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [(swap_rows, "For row 1"), (swap_names, ": rank"), (drop_row, "a row, the page shows none"), (rename, '"Nobody"')],
)
def test_a_leaderboard_with_other_rows_is_false(published, edit, cause):
    assert published.verify(TABLE, "--json").json["kind"] == "leaderboard"
    file = published.hosting.site / TABLE / "index.html"
    html = lxml.html.parse(file)
    edit(html.xpath("//*[@id='leaderboard']/tbody/tr"))
    html.write(file, method="html")
    assert cause in published.problems(TABLE)["figure"]


def test_each_page_of_a_long_leaderboard_is_checked_for_its_own_rows(published, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    published.publish()
    assert len(published.verify(TABLE, "--json").json["brands"]) == 2
    assert published.verify(f"{TABLE}page/2/", "--json").json["brands"] == ["down"]


def test_a_forged_report_fails_though_the_page_and_the_hashes_agree_with_it(published):
    board = published.board
    board.git("reset", "--quiet", "HEAD~")

    def raise_score(table):
        next(row for row in table["rubrics"]["standard"]["brands"] if row["id"] == "acme")["scores"]["overall"] = 99.0

    forging.edit(board, "reports/tools.json", raise_score)
    forging.commit(board, amend=True)
    published.publish()
    assert list(published.problems(ACME)) == ["reproduction"]
    assert "acme scores: stored {'overall': 99.0}" in published.verify(ACME, code=1).out


def test_evidence_that_was_changed_by_a_crawl_which_did_not_fetch_it_fails(published):
    board = published.board
    board.git("reset", "--quiet", "HEAD~")
    forging.forge(board, "evidence/acme/manifest.json", lambda data: data["fetches"][0].update(headers=[]), amend=True)
    published.publish()
    assert "no crawl can have made" in published.problems(ACME)["reproduction"]


def test_live_compares_the_evidence_with_the_brands_site_alone(published, web):
    web.pages |= published.board.web.pages
    page = "markets/tools/brands/bolt/"
    live = ("--live", "--delay=0", f"--route=*={web.origin}")
    assert "with the same findings" in published.verify(page, *live).out
    assert all("bolt.example" in url for url in web.asked())
    web.pages["https://bolt.example/robots.txt"] = "User-agent: OAI-SearchBot\nDisallow: /\n"
    assert list(published.problems(page, *live)) == ["live"]
    web.stop()
    assert "No site could be reached" in published.verify(page, *live, code=3).out


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("PROOFBOARD_ADDRESS_SEEDS", "1"))))
def test_every_page_holds_after_renames_moves_withdrawals_and_new_rubrics(board, publishing, seed):
    publisher = Publisher(board, seed, repository=REPOSITORY)
    for step in publisher.steps():
        publisher.publish(step)
    published = publishing(board)
    published.publish()
    pages = [
        page
        for page in pages_of(published.hosting.site)
        if b"pb-foot" in (board.root / "site" / page / "index.html").read_bytes()
    ]
    assert len(pages) > 10
    for page in pages:
        published.verify(page)


@pytest.mark.slow
def test_a_brand_that_forwards_to_a_withdrawn_one_holds_as_the_site_shows_it(board, web, publishing):
    brands = [web.brand("acme"), web.brand("heir"), web.brand("zorvex")]
    web.pages["https://heir.example/"] = redirect("https://zorvex.example/")
    board.configure(*brands, repository=REPOSITORY).crawl_on("2026-03-01")
    board.configure(*brands[:2], withdrawn=["zorvex"], repository=REPOSITORY).crawl_on("2026-03-02")
    published = publishing(board)
    published.publish()
    published.verify(TABLE)
    published.verify("markets/tools/brands/heir/")


@pytest.mark.parametrize("format", ["1", "2", "3"])
def test_pages_that_a_release_built_get_a_right_result(format, publishing, tmp_path):
    git(tmp_path, "clone", "--quiet", RELEASE / f"format-{format}.bundle", "board")
    published = publishing(Board(tmp_path / "board"))
    published.hosting.push(published.board.root)
    zipfile.ZipFile(RELEASE / f"format-{format}-pages.zip").extractall(published.hosting.site)
    pages = pages_of(published.hosting.site)
    assert len(pages) == 3
    for page in pages:
        assert len(published.verify(page, "--json").json["figures"]) > 5
    published.hosting.edit(TABLE, "<b>1</b>", "<b>2</b>")
    assert ": rank" in published.problems(TABLE)["figure"]
