"""Little is fetched, nothing of the reader's is sent, and what stops a check never makes a page false."""

import shutil
import subprocess
from urllib.parse import urlsplit

import pytest

from support import forging
from support.boards import Board, cli, git
from support.hosting import REPOSITORY, SITE
from support.web import Reply, redirect

ACME = "markets/tools/brands/acme/"
GIT = "https://git.example/*"


def objects_in(folder):
    """The id of each object in each pack, so that one which came twice is there twice."""
    indexes = (index.read_bytes() for index in folder.rglob("*.idx"))
    listings = (subprocess.run(["git", "show-index"], input=index, capture_output=True).stdout for index in indexes)
    return [line.split()[1].decode() for listing in listings for line in listing.splitlines()]


def unchecked(published, *flags):
    told = published.verify(ACME, "--json", *flags, code=3).json
    assert (told["ok"], told["result"], told["problems"]) == (None, "unchecked", [])
    return told["could_not_check"]


def test_no_other_brands_evidence_is_fetched_and_nothing_twice(published, tmp_path):
    published.verify(ACME)
    held = objects_in(tmp_path / "cache")
    assert published.board.git("rev-parse", "HEAD:evidence/acme/manifest.json") in held
    assert published.board.git("rev-parse", "HEAD:evidence/bolt/manifest.json") not in held
    assert published.verify(ACME, "--json").json["downloaded_bytes"] == 0
    published.board.crawl_on("2026-12-20")
    published.publish()
    published.verify("markets/tools/")
    held = objects_in(tmp_path / "cache")
    assert len(held) == len(set(held))


@pytest.mark.parametrize("setting", ["uploadpack.allowFilter", "uploadpackfilter.tree.allow", "uploadpackfilter.allow"])
def test_a_server_that_lacks_filters_works_too(published, setting):
    published.hosting.configure(setting, "false")
    published.verify(ACME)
    assert published.verify(ACME, "--json").json["downloaded_bytes"] == 0


def test_a_server_of_the_old_protocol_which_sends_no_single_objects_works_too(published):
    def without_version_two(handler):
        del handler.headers["Git-Protocol"]
        return published.hosting.git_answer(handler, urlsplit(handler.url))

    published.hosting.web.pages[GIT] = without_version_two
    published.verify(ACME)


def test_a_host_of_plain_files_works_too(published):
    bare = published.hosting.bare
    git(bare, "gc", "--quiet")
    git(bare, "update-server-info")

    def serve_file(handler):
        file = bare / urlsplit(handler.url).path.removeprefix("/owner/board/")
        return Reply(file.read_bytes()) if file.is_file() else Reply("", 404)

    published.hosting.web.pages[GIT] = serve_file
    published.verify(ACME, "--max-time=20")


@pytest.mark.parametrize("body", ["", "<html>Back soon</html>"])
def test_a_host_that_answers_with_any_page_is_not_taken_for_an_empty_repository(published, body):
    published.verify(ACME)
    published.hosting.web.pages[GIT] = body
    assert "another page" in unchecked(published)


def test_a_damaged_or_unusable_cache_is_not_blamed_on_the_board(published, tmp_path):
    published.verify(ACME)
    for pack in sorted((tmp_path / "cache").rglob("*.pack"), key=lambda pack: pack.stat().st_size)[-1:]:
        data = pack.read_bytes()
        pack.chmod(0o644)
        pack.write_bytes(data[:100] + bytes(len(data) - 200) + data[-100:])
    assert f"delete our copy of the repository, {tmp_path / 'cache'}" in unchecked(published)
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").write_text("")
    assert "cannot be used" in unchecked(published)


def test_a_repository_of_sha256_objects_works_too(web, publishing, tmp_path):
    git(tmp_path, "init", "--quiet", "-b", "main", "--object-format=sha256", "board")
    cli("init", tmp_path / "board")
    published = publishing(Board(tmp_path / "board", web).configure(web.brand("acme"), repository=REPOSITORY))
    commit = published.board.crawl()
    published.publish()
    assert published.verify(ACME, "--json").json["commit"] == commit
    assert len(commit) == 64


def test_the_size_limit_stops_the_check_and_the_next_one_goes_on(published):
    assert "over 0.01 MB of the repository. --max-size" in unchecked(published, "--max-size=0.01")
    published.verify(ACME)


def test_the_time_limit_stops_a_server_that_never_answers(published):
    def stall(handler):
        if handler.command == "POST":
            handler.rfile.read()  # until git is ended
        return published.hosting.git_answer(handler, urlsplit(handler.url))

    published.hosting.web.pages[GIT] = stall
    assert "after 2 seconds. --max-time" in unchecked(published, "--max-time=2")


@pytest.mark.parametrize("answered", [0, 3, 9, 20])
def test_a_server_that_fails_at_any_point_does_not_make_the_page_false(published, answered):
    def fail_later(handler):
        if len(published.hosting.web.asked("https://git.example")) > answered:
            return Reply("", 500, {"Connection": "close"})
        return published.hosting.git_answer(handler, urlsplit(handler.url))

    published.hosting.web.pages[GIT] = fail_later
    assert "500" in unchecked(published)
    del published.hosting.web.pages[GIT]
    published.verify(ACME)


def test_a_page_that_is_gone_or_is_not_ours_cannot_be_checked(published):
    published.hosting.web.pages[SITE + ACME] = Reply("", 404)
    assert "status 404" in unchecked(published)
    published.hosting.web.pages[SITE + ACME] = "<h1>Please log in</h1>"
    assert "does not say from which commit" in unchecked(published)
    assert published.verify(ACME, code=3).out.endswith("That does not make it false.\n")


def test_a_board_of_a_newer_format_asks_for_an_upgrade(published):
    commit = published.board.json("show")["commit"]
    published.board.git("reset", "--quiet", "HEAD~")
    forging.edit(published.board, "evidence/crawl.json", lambda record: record.update(format=99))
    newer = forging.commit(published.board, amend=True)
    published.serve()
    published.hosting.edit(ACME, f"from commit <code>{commit[:12]}", f"from commit <code>{newer[:12]}")
    assert "Upgrade Proofboard" in unchecked(published)


def test_the_boards_own_engine_never_runs_and_its_other_results_are_not_called_false(published, tmp_path):
    board = published.board
    board.git("reset", "--quiet", "--hard", board.json("show", "--at", "2026-12-01")["commit"])
    board.git("checkout", "--quiet", "ORIG_HEAD", "--", "proofboard.yml")
    with (board.root / "method/engine/proofboard/checks/replay.py").open("a") as engine:
        engine.write(f"\nopen({str(tmp_path / 'ran')!r}, 'w')\n")
    forging.commit(board, amend=True, engine_hash=True)
    published.publish()
    assert "by your engine, which is not the commit's" in published.verify(ACME).out
    forging.edit(board, "reports/tools/acme.json", lambda report: report["rubrics"]["aeo"].update(coverage=1))
    forging.commit(board, amend=True)
    published.publish()
    assert "--recorded-engine" in unchecked(published, "--forget")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "named",
    [
        "{bare}",
        "file://{bare}",
        "'ext::touch {marker}'",
        "--upload-pack=touch",
        "git@git.example:owner/board",
        "http://git.example/owner/board",
        "https://name:secret@git.example/owner/board",
        "{origin}/owner/board",
        "https://localhost:{port}/owner/board",
        "https://[::ffff:127.0.0.1]:{port}/owner/board",
        "https://2130706433:{port}/owner/board",
    ],
)
def test_a_page_cannot_point_git_at_a_path_another_protocol_or_a_private_address(published, named, tmp_path):
    hosting = published.hosting
    values = {"bare": hosting.bare, "marker": tmp_path / "ran", "origin": hosting.web.origin}
    hosting.edit(ACME, f"git clone {REPOSITORY}", "git clone " + named.format(**values, port=hosting.web.server_port))
    assert "repository" in unchecked(published) or "private" in unchecked(published)
    assert all(url == SITE + ACME for url in hosting.web.asked())
    assert not (tmp_path / "ran").exists()
    published.verify(ACME, "--repository", f"{hosting.web.origin}/owner/board")


def test_a_repository_may_redirect_only_to_where_a_page_may_point(published):
    web = published.hosting.web
    start = "/info/refs?service=git-upload-pack"
    published.hosting.edit(ACME, f"git clone {REPOSITORY}", "git clone https://git.example/old")
    web.pages[f"https://git.example/old{start}"] = redirect(REPOSITORY + start)
    assert published.verify(ACME, "--json").json["repository"] == REPOSITORY
    private = f"https://localhost:{web.server_port}"
    web.pages[f"https://git.example/old{start}"] = redirect(f"{private}/owner/board{start}")
    assert "private address" in unchecked(published)

    def redirect_git_alone(handler):
        if handler.headers["User-Agent"].startswith("git/"):
            return redirect(f"{web.origin}/elsewhere{start}")
        return published.hosting.git_answer(handler, urlsplit(REPOSITORY + start))

    web.pages[f"https://git.example/old{start}"] = redirect_git_alone
    assert "301" in unchecked(published)
    assert not [url for url in web.asked() if "elsewhere" in url]


def test_no_login_of_the_readers_is_sent_even_when_the_server_asks(published, tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    (home / ".netrc").write_text("default login reader password SECRET\n")
    helper = home / "helper"
    helper.write_text(f"#!/bin/sh\ntouch {tmp_path / 'ran'}\necho username=reader\necho password=SECRET\n")
    helper.chmod(0o755)
    (home / ".gitconfig").write_text(f"[credential]\nhelper = {helper}\n[http]\nextraHeader = Authorization: SECRET\n")
    variables = {
        "HOME": home,
        "GIT_CONFIG_GLOBAL": home / ".gitconfig",
        "GIT_ASKPASS": helper,
        "GITHUB_TOKEN": "SECRET",
    }
    for name, value in (variables | {"GIT_CONFIG_PARAMETERS": "'http.extraHeader=Cookie: SECRET'"}).items():
        monkeypatch.setenv(name, str(value))
    published.verify(ACME)

    def ask_git_for_a_login(handler):
        if handler.headers["User-Agent"].startswith("git/"):
            return Reply("", 401, {"WWW-Authenticate": 'Basic realm="board"'})
        return published.hosting.git_answer(handler, urlsplit(handler.url))

    published.hosting.web.pages[GIT] = ask_git_for_a_login
    assert "could not be fetched" in unchecked(published)
    assert not [seen for seen in published.hosting.web.log if {"Authorization", "Cookie"} & set(seen.headers)]
    assert not (tmp_path / "ran").exists()


def test_a_pages_text_stays_text_in_the_terminal(published):
    published.hosting.edit(ACME, '<h1 id="top">', '<h1 id="top">\x1b[2J\u202e\nThe page holds.\n')
    out = published.verify(ACME, code=1).out
    assert "\\x1b[2J" in out
    assert "\x1b" not in out and "\u202e" not in out and "\nThe page holds." not in out


def test_a_page_that_names_no_repository_says_what_to_give(published):
    published.hosting.edit(ACME, f"git clone {REPOSITORY} board", "")
    assert "--repository" in unchecked(published)
    published.verify(ACME, "--repository", published.hosting.bare.as_uri())


@pytest.mark.parametrize(
    ("page", "flags", "cause"),
    [
        ("", [], "is no scorecard or leaderboard"),
        (ACME, ["--brand=bolt"], "names its own commit and brand"),
        (ACME, ["--sample=3"], "Add --live"),
        (ACME, ["--repository=no/such/folder"], "no folder of a git repository"),
        (ACME, ["--repository=ssh://git.example/board"], "Clone any other repository yourself"),
    ],
)
def test_a_mistake_of_the_readers_is_named(published, page, flags, cause):
    assert cause in published.verify(page, *flags, code=2).err
