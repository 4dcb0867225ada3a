"""Every command, in a clone of a board that does all it can to run code and to take tokens."""

import json
import runpy
import subprocess
import sysconfig
from pathlib import Path

import pytest

from proofboard.evidence.store.repository import Repository
from support.forging import commit
from support.web import closed_port

pytestmark = pytest.mark.slow
SCRIPT = Path(sysconfig.get_path("scripts")) / "proofboard"
TOKENS = {"GITHUB_TOKEN": "ghp_of_the_reader", "PAGESPEED_API_KEY": "key-of-the-reader"}
FINDING = "acme/llms-full-present"
TYPED = "--delay 0 --route https://acme.example={origin} --route *={nowhere}"
# The arguments of each command, and the code with which it ends.
LINES = {
    "show": ("", 0),
    "reproduce": ("--all", 0),
    "verify": ("--live --brand acme " + TYPED, 0),
    "init": (".", 0),
    "crawl": ("--force", 0),
    "run": ("", 2),
    "build": ("", 0),
    "history": ("acme", 0),
    "diff": ("", 0),
    "report": ("", 0),
    "discover": ("", 0),
    "export": ("--format warc --output ../out.warc", 0),
    "checks": ("", 0),
    "rubrics": ("", 0),
    "audit": ("acme.example --rubric aeo " + TYPED, 0),
    "view": ("https://acme.example/ " + TYPED, 0),
    "actions": ("", 0),
    "recheck": (FINDING, 1),
    "draft llms-txt": ("", 0),
    "share run": ("--yes", 2),
    "share import": ("../runs.jsonl", 0),
    "share commit": ("", 0),
    "share show": ("", 0),
    "gaps": ("", 0),
    "demo": ("../demo", 0),
}
SERVERS = {"serve", "mcp"}


@pytest.fixture
def marks(tmp_path):
    (tmp_path / "marks").mkdir()
    return tmp_path / "marks"


@pytest.fixture
def clone(board, web, marks, tmp_path):
    def python(name):
        return f"open({str(marks / name)!r}, 'w')\n"

    agents = [{"id": "bot", "command": ["touch", str(marks / "agent")]}]
    routes = {"github-api": web.origin, "pagespeed": web.origin}
    brand = web.brand("acme", repo=True)
    del web.pages["https://acme.example/llms-full.txt"]
    keys = {"also": ["visibility"], "crawl": {"per_brand": 99}, "agents": agents, "routes": routes}
    board.configure(brand, own="acme", market={"prompts": ["Which tool?"]}, **keys).crawl()
    board.write("method/engine/proofboard/__init__.py", python("engine"))
    commit(board, amend=True, engine_hash=True)
    settings = "site_name: Theirs\nhooks: [hook.py]\nplugins: [planted]\nmarkdown_extensions: [planted]\n"
    board.write("mkdocs.yml", settings + "theme: {name: material, custom_dir: overrides}\n")
    board.write("hook.py", python("hook"))
    board.write("planted.py", python("plugin"))
    board.write("overrides/main.html", f"{{{{ cycler.__init__.__globals__.os.makedirs('{marks}/template', 511, 1) }}}}")
    board.commit_all()
    (tmp_path / "runs.jsonl").write_text(json.dumps({"agent": "chat", "prompt": "Which?", "answer": "Acme."}))
    web.log.clear()
    return board.clone(tmp_path / "clone")


@pytest.fixture(autouse=True)
def readers_tokens(clone, monkeypatch):
    for name, token in TOKENS.items():
        monkeypatch.setenv(name, token)


def tokens_sent(web):
    return {token for token in TOKENS.values() if token in str(web.log)}


def test_every_command_is_tried():
    listed = runpy.run_path(str(Path(__file__).parents[1] / "release/interface.py"))["commands"]()
    names = {line.removeprefix("proofboard").strip() for line in listed if " -" not in line and "argument" not in line}
    assert names - {"", "share", "draft"} == LINES.keys() | SERVERS


def test_none_of_its_code_runs_and_no_token_leaves(clone, web, marks):
    for command, (arguments, code) in LINES.items():
        words = f"{command} {arguments}".format(origin=web.origin, nowhere=closed_port()).split()
        done = subprocess.run([SCRIPT, *words], cwd=clone.root, capture_output=True, text=True)
        assert done.returncode == code, f"{command}\n{done.stdout}{done.stderr}"
        assert code != 2 or "--trust" in done.stderr
    with clone.start("serve", "--port", 0) as server:
        assert "http://" in server.stdout.readline()
        server.terminate()
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "recheck", "arguments": {"finding": FINDING}}},
    ]
    with clone.start("mcp", stdin=subprocess.PIPE) as server:
        print(*(json.dumps({"jsonrpc": "2.0"} | one) for one in messages), sep="\n", file=server.stdin, flush=True)
        assert not [json.loads(server.stdout.readline()) for _ in range(2)][1]["result"].get("isError")
    assert any("/repos/acme/acme" in url for url in web.asked())
    assert (list(marks.iterdir()), tokens_sent(web)) == ([], set())
    assert not Repository(clone.root).is_trusted


def test_trust_lets_all_of_it_happen_and_is_remembered(clone, web, marks):
    clone.cli("reproduce", "--recorded-engine")
    clone.write("mkdocs.yml", (clone.root / "mkdocs.yml").read_text().replace("[planted]", "[]"))
    clone.cli("crawl", "--trust")
    assert tokens_sent(web) == set(TOKENS.values())
    clone.cli("run")
    clone.cli("share", "run", "--yes")
    assert {mark.name for mark in marks.iterdir()} == {"engine", "hook", "template", "agent"}


def test_a_workflow_without_trust_is_told_its_upgrade_step(clone):
    path = ".github/workflows/proofboard.yml"
    clone.write(path, (clone.root / path).read_text().replace("--trust", ""))
    said = clone.cli("run", code=2).err
    assert "`proofboard init .`" in said and path in said
