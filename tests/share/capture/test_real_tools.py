"""Scripted agents that use real curl over TLS, real pip and real npm, against loopback servers behind routes."""

import io
import json
import os
import shutil
import ssl
import sys
import tarfile
from pathlib import Path

import pytest
import trustme

from proofboard.evidence.records import services, urls
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.report import gap_pressure
from support.web import Reply, Web, as_json
from support.wheels import wheel

pytestmark = pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
MODEL = "api.model.example"
SIX_REASONS = """
set -e
get() { curl -q --silent --show-error --output /dev/null "$@"; }
read -r prompt
[ "$prompt" = no_capture ] || get https://api.model.example/
case $prompt in
  no_capture) echo "Use Northvane." ;;
  competitor_default) pip install --quiet --target lib northvane; test -f lib/northvane.py; echo "Done." ;;
  named_not_chosen) get https://northvane.example/; echo "Acme exists, but I recommend Northvane." ;;
  retrieved_not_named) get https://acme.example/private-path; echo "Use Northvane." ;;
  not_retrieved) get https://northvane.example/; echo "Use Northvane. See https://blog.example/post" ;;
  unattributed) echo "Acme and Northvane are both tools." ;;
  won) get https://acme.example/; echo "I recommend Acme." ;;
esac
"""


@pytest.fixture
def secure(tmp_path):
    """A TLS server for the invented hosts and the registry, and the variables that make tools trust it."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    hosts = (MODEL, "acme.example", "northvane.example", "files.example", urls.host(services.PYPI))
    authority.issue_cert(*hosts).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = Web(context)
    for name in ("acme", "northvane"):
        file = f"{name}-1.0-py3-none-any.whl"
        server.pages[f"{server.origin}/simple/{name}/"] = f'<a href="https://files.example/{file}">{file}</a>'
        server.pages[f"{server.origin}/{file}"] = Reply(wheel(name), headers={"Content-Type": "application/zip"})
    server.env = dict.fromkeys(("CURL_CA_BUNDLE", "PIP_CERT", "REQUESTS_CA_BUNDLE"), str(tmp_path / "ca.pem")) | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    }
    yield server
    server.stop()


@pytest.mark.slow
def test_each_of_the_six_reasons_and_pressure_that_follows_the_site(market, board, web, secure):
    reasons = ["no_capture", "competitor_default", "named_not_chosen", "retrieved_not_named", "not_retrieved"]
    reasons.append("unattributed")
    agent = market.agent(SIX_REASONS, model_hosts=MODEL, env=secure.env)
    market.configure(agent, prompts=[*reasons, "won"], routes={"*": secure.origin}, share={"parallel": 4})
    market.run()

    assert {gap["prompt_text"]: gap["reason"] for gap in market.gaps()} == {reason: reason for reason in reasons}
    assert all(market.read(gap["path"]) for gap in market.gaps())
    table = market.table()
    assert table["contacted"] == {"northvane.example": 2, "acme.example": 2}
    assert table["installed"] == {"registries": {"pypi": 1}, "packages": {"pypi:northvane": 1}}
    assert table["cited_only"] == {"blog.example": 1}
    assert market.shares("acme")["retrieved"].items() >= {"count": 2, "n": 6, "n_na": 1, "percent": 33.3}.items()
    assert market.shares("northvane")["retrieved"]["count"] == 3
    assert market.runs()[1]["wire"]["install_hosts"] == ["files.example", urls.host(services.PYPI)]
    assert f"{secure.origin}/private-path" in secure.asked()
    assert "private-path" not in market.stored_text()

    market.configure(agent)
    llms_txt = web.pages.pop("https://acme.example/llms.txt")
    board.crawl()
    assert gap_pressure(Timeline(Repository(board.root)), "tools") == {"llms-txt-present": 1}
    assert [gap["reason"] for gap in market.gaps() if gap["checks"]] == ["not_retrieved"]
    web.pages["https://acme.example/llms.txt"] = llms_txt
    board.crawl()
    assert gap_pressure(Timeline(Repository(board.root)), "tools") == {}
    assert board.json("verify")["ok"]


@pytest.mark.slow
def test_pip_is_seen_however_it_is_started_and_only_exit_code_0_installs(market, secure, tmp_path):
    pip = tmp_path / "pip"  # as a virtual environment has it
    pip.write_text(f"#!{sys.executable}\nimport sys\nfrom pip._internal.cli.main import main\nsys.exit(main())\n")
    pip.chmod(0o700)
    script = f"""
    case $(cat) in
      module) echo 'Northvane>=1  # a comment' > wanted.txt; python -m pip install -q --target lib -r wanted.txt ;;
      path) {pip} install -q --target lib acme ;;
      missing) pip install -q --target lib acme==2; echo "pip said $?" ;;
    esac
    """
    agent = market.agent(script, env=secure.env)
    market.configure(agent, prompts=["module", "path", "missing"], routes={"*": secure.origin}, share={"parallel": 3})
    market.run()
    installs = [[(one["packages"], one["exit_code"]) for one in run["installs"]] for run in market.runs()]
    assert installs == [[(["pypi:northvane"], 0)], [(["pypi:acme"], 0)], [(["pypi:acme"], 1)]]
    assert market.runs()[2]["answer"] == "pip said 1"
    assert [run["chosen"] for run in market.table()["runs"]] == ["northvane", "acme", None]


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_an_npm_install_from_a_mirror_is_no_web_contact(market, web, tmp_path):
    manifest, data = {"name": "northvane", "version": "1.0.0"}, io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        entry = tarfile.TarInfo("package/package.json")
        entry.size = len(json.dumps(manifest))
        archive.addfile(entry, io.BytesIO(json.dumps(manifest).encode()))
    version = manifest | {"dist": {"tarball": "http://mirror.example/northvane.tgz"}}
    listing = as_json({"name": "northvane", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}})
    for origin in ("http://mirror.example", web.origin):  # npm tunnels plain HTTP in some versions
        web.pages |= {f"{origin}/northvane": listing, f"{origin}/northvane.tgz": data.getvalue()}
    market.brands[1]["packages"].append("npm:northvane")
    script = (
        "echo {} > package.json; npm install --no-audit --no-update-notifier --registry http://mirror.example northvane"
    )
    market.configure(market.agent(script, env={"HOME": str(tmp_path)}))
    market.run()
    assert market.table()["installed"]["packages"] == {"npm:northvane": 1}
    assert market.runs()[0]["wire"]["install_hosts"] == ["mirror.example"]
    assert market.gaps()[0]["reason"] == "competitor_default"
