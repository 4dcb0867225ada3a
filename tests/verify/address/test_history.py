"""A commit that a page names must be in the repository, and so must one that the reader saw before."""

import pytest

from support.boards import cli, git
from support.hosting import REPOSITORY, SITE

ACME = "markets/tools/brands/acme/"


def rewrite(published):
    """The same last crawl under another id. Gives the old tip, and the new crawl."""
    board = published.board
    seen = board.git("rev-parse", "HEAD")
    board.git("reset", "--quiet", "HEAD~")
    board.git("commit", "--quiet", "--amend", "-m", "Another crawl")
    published.publish()
    return seen, board.git("rev-parse", "HEAD")


def test_a_commit_that_the_repository_lacks_fails(published):
    commit = published.board.json("show")["commit"]
    git(published.hosting.bare, "update-ref", "refs/heads/main", f"{commit}~")
    assert commit[:12] in published.problems(ACME)["missing_commit"]


def test_a_history_that_grows_holds(published):
    published.verify(ACME)
    seen = published.board.git("rev-parse", "HEAD")
    published.board.crawl_on("2026-12-20")
    published.publish()
    assert f"still has commit {seen[:12]}" in published.verify(ACME).out


def test_a_rewritten_history_fails_with_both_commits_until_it_is_forgotten(published):
    published.verify(ACME)
    seen, now = rewrite(published)
    for page in (ACME, "markets/tools/"):
        ((kind, message),) = published.problems(page).items()
        assert kind == "rewritten_history"
        assert seen in message and now in message and "--forget" in message
    assert f"Forgotten:   {seen}" in published.verify(ACME, "--forget").out
    published.verify(ACME)


def test_dropping_a_commit_newer_than_the_pages_fails(published):
    published.verify(ACME)
    git(published.hosting.bare, "update-ref", "refs/heads/main", "main~")
    assert list(published.problems(ACME)) == ["rewritten_history"]


def test_the_old_history_on_a_side_branch_does_not_hide_a_rewrite(published):
    published.verify(ACME)
    git(published.hosting.bare, "branch", "attic", "main")
    rewrite(published)
    assert list(published.problems(ACME)) == ["rewritten_history"]


def test_a_site_that_is_behind_its_repository_holds_and_says_so(published):
    assert not published.verify(ACME, "--json").json["has_later_crawl"]
    published.board.crawl_on("2026-12-20")
    published.hosting.push(published.board.root)
    assert "has a later crawl" in published.verify(ACME).out


def test_a_clone_that_needs_a_pull_does_not_make_the_page_false(published, tmp_path):
    clone = published.board.clone(tmp_path / "clone")
    published.board.crawl_on("2026-12-20")
    published.publish()
    assert "Pull, and run again" in published.verify(ACME, "--repository", clone.root, code=3).out


def test_a_commit_that_was_never_pushed_is_not_remembered(published):
    published.board.commit_all("A draft")
    published.verify(ACME, "--repository", published.board.root)
    published.verify(ACME)


def test_a_repository_may_hold_a_second_board_on_another_branch(published):
    published.verify(ACME)
    git(published.hosting.bare, "branch", "first", "main")
    rewrite(published)
    route = f"--route=https://second.example={published.hosting.web.origin}"
    cli("verify", SITE.replace("boards", "second") + ACME, *published.hosting.routes, route)


def test_a_side_branch_may_come_and_go(published):
    published.board.commit_all("A draft")
    published.board.git("push", "--quiet", published.hosting.bare, "HEAD:refs/heads/draft")
    published.verify(ACME)
    git(published.hosting.bare, "branch", "-D", "draft")
    published.verify(ACME)


@pytest.mark.parametrize("moved", ["repository", "site"])
def test_a_new_address_does_not_hide_a_rewrite(published, moved):
    published.verify(ACME)
    rewrite(published)
    route = f"--route=https://new.example={published.hosting.web.origin}"
    site = SITE.replace("boards", "new") if moved == "site" else SITE
    if moved == "repository":
        published.hosting.edit(ACME, f"git clone {REPOSITORY}", f"git clone {REPOSITORY.replace('git.', 'new.')}")
    assert "was rewritten" in cli("verify", site + ACME, *published.hosting.routes, route, code=1).out
