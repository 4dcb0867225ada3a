"""The WARC export, replayed by pywb itself."""

import subprocess
import time

import pytest
import requests

from support.web import PROSE, Reply, closed_port, page, redirect

pytestmark = pytest.mark.real
HOME, DOCS = "https://acme.example", "https://docs.acme.example"


@pytest.fixture
def replay(build, tmp_path):
    """Gives a function that serves a WARC, and gives one that asks for a URL as it was stored."""
    tools, origin, servers = build / "pywb/bin", closed_port(), []

    def serve(warc):
        for arguments in (["init", "board"], ["add", "board", warc]):
            subprocess.run([tools / "wb-manager", *arguments], cwd=tmp_path, check=True, capture_output=True)
        command = [tools / "wayback", "--bind", "127.0.0.1", "--port", origin.rpartition(":")[2]]
        servers.append(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        while subprocess.run(["curl", "--silent", "--noproxy", "*", origin], capture_output=True).returncode:
            assert servers[0].poll() is None
            time.sleep(0.2)
        return lambda url, mode="id_": requests.get(f"{origin}/board/2999{mode}/{url}", allow_redirects=mode != "id_")

    yield serve
    for server in servers:
        server.kill()
        server.wait()


def test_pages_and_redirects_replay(board, web, replay, tmp_path):
    brand = web.brand("acme", docs=True)
    web.pages[f"{DOCS}/"] = redirect("/en/", 302)
    web.pages[f"{DOCS}/en/"] = redirect("/en/start")
    web.pages[f"{DOCS}/en/start"] = lambda asked: (
        Reply(f"# Start\n\n{PROSE}", headers={"Content-Type": "text/markdown"})
        if "markdown" in asked.headers["Accept"]
        else page(f"{DOCS}/en/start")
    )
    web.pages[f"{HOME}/llms.txt"] = redirect("https://files.example/llms.txt?signature=k3Xq9Zt7Lm2Vw8Rb")
    web.pages["https://files.example/llms.txt?*"] = "# Acme\n"
    board.configure(brand, own="acme", rubric="standard").crawl()
    board.cli("export", "--format", "warc", "--output", tmp_path / "evidence.warc.gz")
    ask = replay(tmp_path / "evidence.warc.gz")

    fetches = board.fetches("acme")
    assert any(fetch["variant"] == "tool" and fetch["final_url"].endswith("/start") for fetch in fetches.values())
    plain = [fetch for fetch in fetches.values() if fetch["body"] and not fetch["variant"]]
    for fetch in plain:
        answer = ask(fetch["final_url"])
        stored = (board.root / "evidence/acme" / fetch["body"]["path"]).read_bytes()
        assert (answer.status_code, answer.content) == (fetch["status"], stored), fetch["url"]
        for hop in fetch["hops"]:
            answer = ask(hop["url"])
            assert (answer.status_code, answer.headers["Location"]) == (hop["status"], hop["location"])
    assert len(plain) > 10
    assert ask(f"{HOME}/llms.txt", "mp_").text == "# Acme\n"
