"""A distinct marker goes wherever a secret can enter. None may reach the remote or the site."""

import base64
import json
import random
import string
import subprocess
from urllib.parse import quote

import pytest

from proofboard.evidence.records import services
from support.boards import git
from support.transcripts import recorded
from support.web import Reply, as_json, page, redirect

HOME, DOCS = "https://acme.example", "https://docs.acme.example"
REPO = f"{services.GITHUB_API}/repos/acme/acme"


class Markers(dict):
    """By the place where each is planted."""

    def __init__(self, rng):
        self.rng = rng

    def __missing__(self, place):
        pairs = (self.rng.choice(string.ascii_lowercase) + self.rng.choice(string.digits) for _ in range(8))
        return self.setdefault(place, "".join(pairs))

    def name(self):
        """Of a header, a parameter or a member that no list of secrets could know."""
        return "".join(self.rng.choices(string.ascii_lowercase, k=7))


def plant_in_sites(web, mark):
    text = web.pages[f"{HOME}/llms.txt"]
    query = f"X-Amz-Signature={mark['signature']}&{mark.name()}={mark['parameter']}#{mark['fragment']}"
    web.pages[f"{HOME}/llms.txt"] = redirect(f"https://me:{mark['login']}@files.example/{mark['path']}/a.txt?{query}")
    web.pages["https://files.example/*"] = lambda asked: text if "Signature" in asked.url else Reply("", 404)
    web.pages[f"{DOCS}/quickstart"] = redirect(f"/sign-in;jsessionid={mark['session']}?state={mark['state']}")
    web.pages[f"{DOCS}/sign-in;jsessionid={mark['session']}?*"] = lambda asked: page(
        "/sign-in", f'<form action="{asked.url}"><input type="password"></form>'
    )
    web.pages[f"{HOME}/llms-full.txt"] = redirect(f"app://open?code={mark['app link']}")
    headers = {
        "Set-Cookie": f"id={mark['cookie']}",
        "X-Forwarded-For": mark["address"],
        "Content-Security-Policy": f"report-uri /r?k={mark['policy']}",
        "Link": f"</a.css?t={mark['link']}>; rel=preload; nonce={mark['nonce']}",
        f"X-{mark.name()}": mark["header"],
    }
    web.pages[f"{HOME}/"] = Reply(web.pages[f"{HOME}/"], 200, headers)
    web.pages[f"{HOME}/sitemap.xml"] = Reply("", 503, {"X-Trace": mark["header of an error"]})


def plant_in_apis(web, mark, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", mark["GitHub's token"])
    monkeypatch.setenv("PAGESPEED_API_KEY", mark["PageSpeed's key"])
    privileged = {"permissions": {"role": mark["permissions"]}, mark.name(): mark["member"]}
    headers = {"GitHub-Authentication-Token-Expiration": mark["expiry"], "X-OAuth-Scopes": mark["scopes"]}
    web.pages[REPO] = as_json({"private": False, "description": "A tool"} | privileged, 200, headers)
    web.pages[f"{REPO}/readme"] = as_json({"message": f"API rate limit exceeded for user ID {mark['user']}."}, 403)
    web.pages[f"{services.GITHUB_API}/repos/bolt/bolt"] = as_json({"private": True, "description": mark["private"]})
    said = f"Quota exceeded for project_number:{mark['project']} with the key {mark['''PageSpeed's key''']}"
    web.pages[f"{services.PAGESPEED}/*"] = as_json({"error": {"message": said}}, 400)


def record_cycles(board, mark, tmp_path):
    board.cli("share", "run", "--yes")
    run = {"agent": "chat", "prompt": mark["imported prompt"], "answer": mark["imported answer"]}
    (tmp_path / "runs.jsonl").write_text(json.dumps(run | {"hosts": [f"{mark['intranet host']}.example"]}))
    board.cli("share", "import", tmp_path / "runs.jsonl")
    transcript = recorded("opencode", "fetch").read_text().replace("quickstart", mark["transcript"])
    (tmp_path / "transcript.jsonl").write_text(transcript)
    board.cli("share", "import", tmp_path / "transcript.jsonl", "--preset", "opencode")


def every_object(repository):
    command = ["git", "cat-file", "--batch", "--batch-all-objects"]
    return subprocess.run(command, cwd=repository, capture_output=True, check=True).stdout


def holds(data, marker):
    forms = (marker, quote(marker), base64.b64encode(marker.encode()).decode().rstrip("="))
    return any(form.encode() in data for form in forms)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_no_marker_reaches_the_remote_or_the_site(board, web, tmp_path, monkeypatch, seed):
    mark, remote = Markers(random.Random(seed)), tmp_path / "remote.git"
    brands = web.brand("acme", docs=True, repo=True), web.brand("bolt", repo=True)
    plant_in_sites(web, mark)
    plant_in_apis(web, mark, monkeypatch)
    monkeypatch.setenv("PROOFBOARD_PROXY", web.origin.replace("://", f"://me:{mark['proxy']}@"))
    monkeypatch.setenv("ANY_VARIABLE", mark["environment"])
    board.write("private/prompts.txt", f"Which tool for {mark['prompt']}?\n")
    script = f"echo Use Acme for {mark['answer']} $ANY_VARIABLE $SETTING"
    agent = {"id": "bot", "command": ["sh", "-c", script], "env": {"SETTING": mark["config"]}, "local": True}
    keys = {"rubric": "standard", "also": ["aeo", "visibility"], "crawl": {"per_brand": 150}, "agents": [agent]}
    board.configure(*brands, own="acme", market={"prompts": "private/prompts.txt"}, **keys)
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch=main", remote)
    board.git("remote", "add", "origin", remote)

    said = ""
    for _ in range(2):
        record_cycles(board, mark, tmp_path)
        done = board.cli("--debug", "run", "--push")
        said += done.out + done.err

    site = b"".join(path.read_bytes() for path in (board.root / "site").rglob("*") if path.is_file())
    published = every_object(remote) + site
    assert [place for place, marker in mark.items() if holds(published, marker)] == []
    assert [place for place, marker in mark.items() if marker in said] == []
    # The markers did enter: they were sent back to the sites, or are in the private cycles.
    sent, private = str(web.log).encode(), every_object(board.root)
    assert all(
        holds(sent, mark[place]) for place in ("signature", "path", "state", "GitHub's token", "PageSpeed's key")
    )
    assert all(holds(private, mark[place]) for place in ("prompt", "answer", "intranet host", "transcript"))
    board.cli("reproduce", "--all")
    board.cli("verify", "--live", "--delay", 0, "--route", f"*={web.origin}")
