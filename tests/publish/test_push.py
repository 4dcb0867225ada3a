"""`run --push` against a real remote."""

import os
import subprocess

import pytest
import yaml

from support.boards import Board, cli, git
from support.git_killer import killing_at


@pytest.fixture
def remote(board, web, tmp_path):
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
    board.configure(web.brand("acme"), own="acme").commit_all()
    board.git("remote", "add", "origin", tmp_path / "remote.git")
    board.cli("run", "--push")
    return Board(tmp_path / "remote.git", web)


def during_the_crawl(web, action):
    url = "https://acme.example/about"
    answer = web.pages[url]

    def once(_):
        web.pages[url] = answer
        action()
        return answer

    web.pages[url] = once


def test_commits_that_the_remote_gained_before_and_during_the_crawl_are_kept(board, web, remote, tmp_path):
    other = remote.clone(tmp_path / "other")

    def push(name):
        other.write(name, name)
        other.commit_all()
        other.git("push", "--quiet")

    push("before.md")
    during_the_crawl(web, lambda: push("during.md"))
    del web.pages["https://acme.example/llms-full.txt"]
    board.write("draft.md", "staged")
    board.git("add", "draft.md")
    assert "acme in tools: overall 100.0 -> 94.4 (-5.6), site" in board.cli("run", "--push").out
    assert remote.git("rev-parse", "main") == board.git("rev-parse", "HEAD")
    assert {"before.md", "during.md"} <= set(remote.git("ls-tree", "--name-only", "main").split())
    assert board.git("status", "--porcelain") == "A  draft.md"
    assert len(board.json("history", "acme")["history"]) == 2


@pytest.mark.slow
def test_when_both_sides_crawled_both_crawls_stay_in_the_history(board, web, remote, tmp_path):
    other = remote.clone(tmp_path / "other")
    theirs = []
    during_the_crawl(web, lambda: theirs.append(other.start("run", "--push").wait()))
    ours = board.json("run", "--push")["commit"]
    assert theirs == [0]
    fresh = remote.clone(tmp_path / "fresh")
    commits = [point["commit"] for point in fresh.json("history", "acme")["history"]]
    assert commits[1:] == [other.git("rev-parse", "HEAD"), ours]
    fresh.cli("verify")
    fresh.cli("reproduce", "--all")


@pytest.mark.slow
def test_a_rejected_push_exits_3_with_the_site_built_and_the_next_run_pushes(board, remote):
    hook = remote.root / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\necho protected branch >&2\nexit 1\n")
    hook.chmod(0o755)
    done = board.cli("run", "--push", code=3)
    assert "protected branch" in done.err and "Built" in done.out
    hook.unlink()
    board.cli("run", "--push")
    assert len(remote.git("rev-list", "main").split()) == 4


def test_a_conflict_in_the_users_files_is_left_to_the_user(board, remote, tmp_path):
    other = remote.clone(tmp_path / "other")
    for side in (other, board):
        side.write("README.md", str(side.root))
        side.commit_all()
    other.git("push", "--quiet")
    assert "git pull" in board.cli("run", "--push", code=3).err
    assert remote.git("rev-parse", "main") == other.git("rev-parse", "HEAD")
    assert board.git("status", "--porcelain") == ""


def test_no_remote_is_bad_input_before_any_fetch(board, web):
    assert "git remote add" in board.configure(web.brand("acme")).cli("run", "--push", code=2).err
    assert not web.log


@pytest.mark.slow
def test_an_unpushed_older_crawl_does_not_replace_a_newer_one(board, web, remote, tmp_path):
    other = remote.clone(tmp_path / "other")
    for side in (board, other):
        side.write("proofboard.yml", (side.root / "proofboard.yml").read_text().replace("own: acme", "own: null"))
    board.crawl_on("2099-01-01", force=True)
    del web.pages["https://acme.example/llms-full.txt"]
    other.crawl_on("2099-01-02", force=True)
    other.git("push", "--quiet")
    board.cli("run", "--push")
    # Evidence dated in the future is due, so this run crawls too. Its parent is the merge.
    assert board.brands("--at", "HEAD^")["acme"]["scores"]["overall"] == 94.4
    scores = [point["scores"]["overall"] for point in board.json("history", "acme")["history"]]
    assert scores == [100, 100, 94.4, 94.4]


PUSH_PROTECTION = """#!/bin/sh
# Refuses as GitHub does, unless the pushed tree exempts the folder that holds the key.
read -r _ new ref
for found in $(git grep -l sk_live_ "$new" | cut -d: -f2); do
  git show "$new:.github/secret_scanning.yml" 2> /dev/null | grep -qF "${found%%/*}/**" && continue
  echo "error: GH013: Repository rule violations found for $ref."
  echo "- GITHUB PUSH PROTECTION"
  for n in $(seq 20); do echo "    - Push cannot contain secrets. Location $n: $found"; done
  echo "(?) To push, follow this URL: https://git.example/unblock-secret/2gak"
  exit 1
done
"""


@pytest.fixture
def protected(web, remote):
    """The remote has push protection, and a crawled page shows an example key."""
    (remote.root / "hooks/pre-receive").write_text(PUSH_PROTECTION)
    (remote.root / "hooks/pre-receive").chmod(0o755)
    web.pages["https://acme.example/llms-full.txt"] += "Use the key sk_live_EXAMPLE.\n"
    return remote


def test_a_new_board_passes_push_protection(board, protected):
    assert "secret_scanning" not in board.cli("run", "--push").err
    assert protected.git("rev-parse", "main") == board.git("rev-parse", "HEAD")


@pytest.mark.slow
def test_a_board_without_the_exemption_is_told_and_the_advice_works(board, protected, monkeypatch):
    for name in ("CI", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    board.git("rm", "--quiet", ".github/secret_scanning.yml")
    board.commit_all()
    said = board.cli("run", "--push", code=3).err
    assert "warning: GitHub's push protection" in said and "only in this clone" in said
    assert said.count("Push cannot contain secrets") == 20 and "unblock-secret/2gak\n" in said
    cli("init", board.root)
    board.commit_all()
    board.cli("run", "--push")


@pytest.mark.slow
def test_on_a_runner_a_refused_push_leaves_a_site_and_a_bundle_of_the_commits(board, protected, tmp_path, monkeypatch):
    board.git("rm", "--quiet", ".github/secret_scanning.yml")
    board.commit_all()
    board.git("push", "--quiet", "origin", "main")
    runner = protected.clone(tmp_path / "runner")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    said = runner.cli("run", "--push", code=3).err
    assert "lost when it is discarded" in said and "safe" not in said
    assert (runner.root / "site/index.html").exists()
    jobs = yaml.safe_load((runner.root / ".github/workflows/proofboard.yml").read_text())["jobs"]
    upload = next(step for step in jobs["crawl"]["steps"] if step.get("id") == "site")
    assert "!cancelled()" in upload["if"] and "!cancelled()" in jobs["deploy"]["if"]
    script = next(step["run"] for step in jobs["crawl"]["steps"] if "git bundle" in step.get("run", ""))
    subprocess.run(["bash", "-ec", script], cwd=runner.root, env=os.environ | {"RUNNER_TEMP": tmp_path}, check=True)
    board.git("pull", "--quiet", tmp_path / "unpushed.bundle")
    assert board.git("rev-parse", "HEAD") == runner.git("rev-parse", "HEAD")


def push_from_elsewhere(remote, folder):
    other = remote.clone(folder)
    other.write("proofboard.yml", (other.root / "proofboard.yml").read_text() + "title: Edited elsewhere\n")
    other.write("docs/about.md", "# About\n")
    other.git("rm", "--quiet", ".github/secret_scanning.yml")
    other.commit_all()
    other.git("push", "--quiet")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "left_behind"),
    [
        ("fetch", "mkdir -p .git/refs/remotes/origin; touch .git/refs/remotes/origin/main.lock"),
        ("read-tree", ""),
        ("read-tree", '$GIT "$@"; truncate -s 20 proofboard.yml; touch "$GIT_INDEX_FILE.lock"'),
        ("read-tree", '$GIT "$@"; rm proofboard.yml'),
        ("update-ref", "touch .git/HEAD.lock .git/refs/heads/main.lock"),
        ("push", "touch .git/refs/remotes/origin/main.lock"),
    ],
)
def test_the_next_run_recovers_from_a_kill_while_merging_or_pushing(board, remote, tmp_path, command, left_behind):
    push_from_elsewhere(remote, tmp_path / "other")
    board.write("draft.md", "staged")
    board.git("add", "draft.md")
    process = board.start("run", "--push", env=killing_at(tmp_path / "bin", command, left_behind))
    process.communicate()
    assert process.returncode == -9
    assert "without the remote" not in board.cli("run", "--push").err
    assert remote.git("rev-parse", "main") == board.git("rev-parse", "HEAD")
    assert board.git("status", "--porcelain") == "A  draft.md"
    assert "Edited elsewhere" in (board.root / "site/index.html").read_text()
    assert not list((board.root / ".git").rglob("*.lock"))
    board.cli("reproduce", "--all")


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["proofboard.yml", "docs/about.md", "docs/about.md/inside", ".github/secret_scanning.yml"]
)
def test_uncommitted_work_is_never_overwritten_by_the_remotes_commits(board, remote, tmp_path, name):
    push_from_elsewhere(remote, tmp_path / "other")
    mine = f"# Mine\n{(board.root / 'proofboard.yml').read_text()}"
    board.write(name, mine)
    assert name in board.cli("run", "--push", code=3).err
    assert (board.root / name).read_text() == mine


@pytest.mark.slow
def test_neither_a_deleted_last_line_nor_an_unresolved_conflict_is_overwritten(board, remote, tmp_path):
    board.write("notes.md", "one\ntwo\n")
    board.commit_all()
    board.git("push", "--quiet", "origin", "main")
    other = remote.clone(tmp_path / "other")
    other.write("notes.md", "one\ntwo\nthree\n")
    other.commit_all()
    other.git("push", "--quiet")
    board.write("notes.md", "one\n")
    assert "notes.md" in board.cli("run", "--push", code=3).err
    assert (board.root / "notes.md").read_text() == "one\n"

    board.git("checkout", "notes.md")
    board.write("mkdocs.yml", "site_name: Stashed\n")
    board.git("stash")
    board.write("mkdocs.yml", "site_name: Committed\n")
    board.commit_all()
    board.git("stash", "pop", check=False)
    board.write("mkdocs.yml", "site_name: Being resolved\n")
    assert "not resolved" in board.cli("run", "--push", code=3).err
    assert (board.root / "mkdocs.yml").read_text() == "site_name: Being resolved\n"
