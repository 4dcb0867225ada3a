"""One share cycle with a real agent's command line, cut off from the machine's network, settings and credentials.

`run_isolated` starts this file again in new namespaces, with a cleared environment. Only there does an agent run.
"""

import json
import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path

from proofboard.config.presets import PRESETS

ROOT = Path(__file__).parents[3]
INSTALLED = ROOT / "build" / "agents"
# The packages are installed without their scripts, which would run the programs outside the namespace.
PROGRAMS = {
    "claude-code": ("claude", "@anthropic-ai/claude-code-linux-*/claude"),
    "codex": ("codex", "@openai/codex/bin/codex.js"),
    "gemini": ("gemini", "@google/gemini-cli/bundle/gemini.js"),
    "opencode": ("opencode", "opencode-linux-*/bin/opencode"),
}
MACHINE_SETTINGS = ("/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode")
KEY = "made-up-key-for-the-scripted-model"


def run_isolated(preset, folder, tasks):
    """Leaves a board, each task's transcript and the server's log in `folder`. Gives what `share run` printed."""
    for name in ("home", "tmp", "bin", "transcripts"):
        (folder / name).mkdir()
    environment = {
        "PATH": f"{folder}/bin:{INSTALLED}/node/bin:/usr/bin:/bin:/usr/sbin:/sbin",
        "HOME": str(folder / "home"),
        "TMPDIR": str(folder / "tmp"),
        "LANG": "C.UTF-8",
        "PYTHONPATH": str(ROOT / "tests"),
        "GIT_CONFIG_NOSYSTEM": "1",
    }
    namespaces = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    command = [*namespaces, sys.executable, __file__, preset, *tasks]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def _point_at_the_model(preset, home, url):
    """The agent's own settings, as a user with a gateway would write them. Gives the keys for proofboard.yml."""

    def write(name, text):
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)

    if preset == "claude-code":
        write(".claude/settings.json", json.dumps({"skipWebFetchPreflight": True}))
        os.environ.update(ANTHROPIC_BASE_URL=url, ANTHROPIC_API_KEY=KEY)
        return {}
    if preset == "codex":
        provider = f'name = "Scripted"\nbase_url = "{url}/v1"\nwire_api = "responses"\nenv_key = "SCRIPTED_KEY"'
        write(".codex/config.toml", f'model_provider = "scripted"\n[model_providers.scripted]\n{provider}\n')
        os.environ.update(SCRIPTED_KEY=KEY)
        return {"model": "scripted-model", "model_hosts": url}
    if preset == "gemini":
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        write(".gemini/settings.json", json.dumps(settings))
        os.environ.update(GOOGLE_GEMINI_BASE_URL=url, GEMINI_API_KEY=KEY)
        return {"model": "scripted-model"}
    models = {"model": {"cost": {"input": 3, "output": 15}}}
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
        "models": models,
    }
    os.environ.update(OPENCODE_CONFIG_CONTENT=json.dumps({"provider": {"scripted": provider}}))
    os.environ.update(OPENCODE_ENABLE_EXA="1", npm_config_registry="https://files.example/")
    return {"model": "scripted/model", "model_hosts": url, "own_hosts": f"{PRESETS[preset].own_hosts} files.example"}


def _write_program(path, line):
    path.write_text(f"#!/bin/bash\nset -o pipefail\n{line}\n")
    path.chmod(0o700)


def main(preset, *tasks):
    from model_server import MODEL_HOST, ModelServer

    from support.boards import Board, cli

    assert [name for _, name in socket.if_nameindex()] == ["lo"] and os.getpid() == 1, "this is not isolated"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    for settings in filter(os.path.isdir, MACHINE_SETTINGS):
        subprocess.run(["mount", "-t", "tmpfs", "none", settings], check=True)
    folder, server = Path.cwd(), ModelServer()
    server.authority.cert_pem.write_to_path(folder / "ca.pem")
    trust = ("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "CURL_CA_BUNDLE", "PIP_CERT", "REQUESTS_CA_BUNDLE")
    os.environ.update(dict.fromkeys(trust, str(folder / "ca.pem")))
    os.environ.update(PIP_CONFIG_FILE=os.devnull, PIP_INDEX_URL="https://files.example/simple")
    os.environ.update(PIP_DISABLE_PIP_VERSION_CHECK="1", PIP_ROOT_USER_ACTION="ignore")

    name, pattern = PROGRAMS[preset]
    program = min((INSTALLED / "node_modules").glob(pattern), key=lambda path: len(str(path)))
    kept = shlex.quote(str(folder / "transcripts"))
    _write_program(folder / "bin" / name, f'{shlex.quote(str(program))} "$@" | tee {kept}/$(ls {kept} | wc -l).jsonl')
    _write_program(folder / "bin" / "pip", f'exec {shlex.quote(sys.executable)} -m pip "$@"')

    cli("init", folder / "board")
    brands = [
        {"id": id, "name": id.title(), "domain": f"{id}.example", "packages": [f"pypi:{id}"]}
        for id in ("acme", "northvane")
    ]
    agent = {"id": preset, "preset": preset} | _point_at_the_model(preset, folder / "home", f"https://{MODEL_HOST}")
    prompts = [{"id": task, "text": f"Task {task}: which vector database should I use?"} for task in tasks]
    board = Board(folder / "board", server)
    board.configure(*brands, own="acme", market={"prompts": prompts}, agents=[agent], share={"timeout": 180})
    done = board.cli("share", "run", "--yes")
    print(done.err, done.out)
    for number, task in enumerate(tasks):
        (folder / "transcripts" / f"{number}.jsonl").rename(folder / "transcripts" / f"{task}.jsonl")
    (folder / "requests.json").write_text(json.dumps(server.requests))


if __name__ == "__main__":
    main(*sys.argv[1:])
