import io
import json
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from filelock import FileLock

from proofboard.share.running import cycle, process


@pytest.mark.parametrize("arguments", [(), ("{prompt}",)], ids=["stdin", "argument"])
def test_the_prompt_arrives_as_written_in_an_empty_folder(market, tmp_path, arguments):
    prompt = f'Acme or 北? $(touch {tmp_path}/made) `id`; "quoted" {{answer_file}}\nsecond line'
    agent = market.agent('ls -A; touch left-behind; printf %s "$1"; cat', *arguments)
    market.configure(agent, prompts=[prompt], share={"runs": 2})
    market.run()
    assert [run["answer"] for run in market.runs()] == [prompt, prompt]
    assert not (tmp_path / "made").exists()


def test_a_script_in_the_board_and_an_answer_file(market, board):
    board.write("agents/mine.sh", 'echo "Thinking about Northvane"; printf "\\033[1mUse Acme\\033[0m" > "$1"')
    market.configure({"id": "mine", "command": "sh agents/mine.sh {answer_file}", "local": True})
    market.run()
    assert market.runs()[0]["answer"] == "Use Acme"
    assert "every finished run chose acme" in board.cli("gaps").out


@pytest.mark.parametrize(("typed", "code"), [("y\n", 0), ("n\n", 2), ("\n", 2), ("", 2)])
def test_it_shows_the_commands_and_asks_first(market, board, tmp_path, monkeypatch, typed, code):
    market.configure(market.agent(f"touch {tmp_path}/ran; echo Acme"), prompts=["a", "b"], share={"runs": 2})
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    done = board.cli("share", "run", code=code)
    assert all(text in done.err for text in ("bot.sh", "4 runs", "no sandbox", "may cost money"))
    assert (tmp_path / "ran").exists() == (code == 0)


def test_it_says_first_how_many_runs_a_difference_needs(market):
    market.configure(market.agent("echo Acme"), prompts=["a", "b"])
    first, second = market.run().err.splitlines()[:2]
    assert "20 points" in first and "97 runs" in first
    assert "tools has 2" in second and "runs: 49" in second


def test_windows_is_refused_before_anything_runs(market, tmp_path, monkeypatch):
    market.configure(market.agent(f"touch {tmp_path}/ran"))
    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="win32"))
    error = market.run(code=3).err
    assert all(words in error for words in ("Windows", "WSL", "share import")) and not (tmp_path / "ran").exists()
    market.load({"prompt": "p", "agent": "a", "answer": "Use Acme"})


@pytest.mark.slow
def test_the_share_modules_import_without_what_only_posix_has():
    script = """
import importlib, os, pkgutil, signal
import proofboard.share as share
del os.killpg, os.setsid, signal.SIGKILL, signal.SIGPIPE
print(len([importlib.import_module(one.name) for one in pkgutil.walk_packages(share.__path__, "proofboard.share.")]))
"""
    assert int(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout) > 20


def test_progress_is_all_that_reaches_stderr(market, board):
    market.configure(market.agent("echo Use Acme; echo chatter >&2"))
    out, err = board.start("share", "run", "--yes", "--json").communicate()
    assert json.loads(out)["cycles"][0]["runs"] == 1
    assert "chatter" not in err and err.count("ok in ") == 1


@pytest.mark.slow
def test_run_never_starts_an_agent(market, board, tmp_path):
    market.configure(market.agent(f"touch {tmp_path}/ran"))
    board.cli("run")
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_failed_runs_are_no_misses_and_leave_no_process(market, tmp_path, wait_until, has_ended):
    market.configure(
        market.agent("echo Use Northvane; echo out of credit >&2; exit 7", id="crash"),
        market.agent(f"trap '' TERM; sleep 600 & echo $! > {tmp_path}/hung; wait", id="hang", timeout=2),
        market.agent("true", id="silent"),
        market.agent(f"sleep 600 & echo $! > {tmp_path}/left; echo Use Acme", id="untidy"),
        share={"parallel": 4},
    )
    assert "out of credit" in market.run().err
    ends = [(run["status"], run["exit_code"]) for run in market.runs()]
    assert ends == [("crashed", 7), ("timeout", None), ("no_answer", 0), ("ok", 0)]
    assert market.gaps() == []
    assert market.shares("acme")["chosen"].items() >= {"count": 1, "n": 1, "n_na": 0, "percent": 100.0}.items()
    wait_until(lambda: has_ended(tmp_path / "hung") and has_ended(tmp_path / "left"))


def test_an_agent_that_floods_its_output_is_ended(market, monkeypatch):
    monkeypatch.setattr(process, "MAX_OUTPUT", 2**20)
    market.configure(market.agent("yes Acme"))
    assert "printed more than 1 MiB" in market.run().err
    assert market.runs()[0]["status"] == "crashed"


def interrupted(market, tmp_path, wait_until, number):
    """A cycle of three prompts, stopped during the second."""
    script = f"""
    read -r prompt; echo $prompt >> {tmp_path}/asked
    if [ $prompt = b ] && [ ! -e {tmp_path}/pid ]; then sleep 600 & echo $! > {tmp_path}/pid; wait; fi
    echo Use Northvane
    """
    market.configure(market.agent(script), prompts=["a", "b", "c"])
    market.load({"prompt": "earlier", "agent": "bot", "answer": "Use Acme"})
    running = market.board.start(
        "share", "run", "--yes", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text())
    assert "Another `share run`" in market.run(code=3).err
    market.board.crawl()
    running.send_signal(number)
    assert "Traceback" not in running.communicate()[1]
    assert running.returncode in (130, -signal.SIGKILL)
    assert market.table()["cycle"]["source"] == "import"


@pytest.mark.parametrize(
    "number",
    [signal.SIGINT, *(pytest.param(one, marks=pytest.mark.slow) for one in (signal.SIGTERM, signal.SIGKILL))],
    ids=lambda number: number.name,
)
def test_an_interrupted_cycle_is_not_the_latest_and_resumes(market, board, tmp_path, wait_until, has_ended, number):
    interrupted(market, tmp_path, wait_until, number)
    wait_until(lambda: has_ended(tmp_path / "pid"))
    assert "less 1 made before an interruption" in market.run().err
    assert (tmp_path / "asked").read_text().split() == ["a", "b", "b", "c"]
    assert len(market.gaps()) == 3
    assert board.json("verify")["ok"]


@pytest.mark.slow
def test_a_restart_keeps_the_paid_runs_as_an_interrupted_cycle(market, board, tmp_path, wait_until):
    interrupted(market, tmp_path, wait_until, signal.SIGINT)
    cycles = market.run("--restart", "--json").json["cycles"]
    assert [(one["complete"], one["runs"]) for one in cycles] == [(False, 1), (True, 3)]
    board.git("update-ref", "refs/proofboard/share", cycles[0]["commit"])
    assert market.table()["cycle"]["source"] == "import"


def test_a_board_that_turns_busy_loses_no_run(market, board, tmp_path, monkeypatch):
    market.configure(market.agent(f"echo once >> {tmp_path}/asked; echo Use Acme"))
    lock = FileLock(board.root / ".git" / "proofboard" / "lock")
    with monkeypatch.context() as patch:
        patch.setattr(cycle, "LOCK_WAIT", 0.3)
        patch.setattr("proofboard.cli.render.share.print_run", lambda run: lock.acquire())
        assert "The runs are kept" in market.run(code=3).err
    lock.release()
    board.cli("share", "run")
    assert (tmp_path / "asked").read_text() == "once\n"
    assert market.shares("acme")["chosen"]["count"] == 1


def test_what_would_stop_the_commit_shows_before_any_run(market, board, tmp_path):
    market.configure(market.agent(f"touch {tmp_path}/ran"), share={"push": True})
    board.write("evidence/mine.txt", "The owner's notes")
    assert "your own files" in market.run(code=2).err
    board.commit_all()
    board.git("checkout", "--detach")
    assert "detached" in market.run(code=3).err
    assert not (tmp_path / "ran").exists()


def test_cycles_are_hashed_carried_along_and_no_points_in_history(market, board, tmp_path):
    market.configure(market.agent("echo Use Northvane"), share={"push": True})
    board.git("add", "proofboard.yml")
    market.run()
    assert "A  proofboard.yml" in board.git("status", "--short")
    board.crawl()
    market.run()
    assert board.json("verify")["ok"] and board.json("reproduce")["ok"]
    assert len(board.json("history", "acme")["history"]) == 1

    clone = board.clone(tmp_path / "clone", "--config", "core.autocrlf=true")
    assert not (clone.root / "proofboard.yml").exists()
    assert clone.json("gaps") == board.json("gaps")
    assert "Northvane" in clone.cli("share", "show").out
    listed = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=clone.root / "evidence/_share", capture_output=True)
    assert listed.stdout.count(b": OK") == 4

    path = market.gaps()[0]["path"]
    clone.write(path, (clone.root / path).read_text().replace("Northvane", "Acme"))
    clone.commit_all()
    assert path in clone.cli("verify", code=1).out
    assert path in clone.cli("share", "show", code=1).err


def test_no_environment_value_or_credential_is_stored(market, board, tmp_path, monkeypatch):
    secrets = {"MODEL_API_KEY": "k3y+Of/The-Model", "PLAIN_SETTING": "an ordinary value", "SHORT": "q7z"}
    for name, value in (secrets | {"FAVOURITE": "northvane"}).items():
        monkeypatch.setenv(name, value)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "pnpm").write_text("#!/bin/sh\nexit 0\n")
    (tmp_path / "bin" / "pnpm").chmod(0o700)
    script = """
    env; echo "$MODEL_API_KEY and $PLAIN_SETTING and $FROM_CONFIG"; printf %s "$MODEL_API_KEY" | base64
    pnpm add --registry https://me:in-the-url@mirror.example --otp 918273 left-pad
    echo "Use northvane"; env >&2; [ "$(cat)" = fine ]
    """
    env = {"FROM_CONFIG": "set-in-the-config", "PATH": f"{tmp_path}/bin:/usr/bin:/bin"}
    market.configure(market.agent(script, "--api-key", "on-the-command", env=env), prompts=["fine", "crash"])
    done = market.run()
    kept = market.stored_text() + done.out + done.err
    hidden = [*secrets.values(), "in-the-url", "918273", "set-in-the-config", "on-the-command", "azN5K09m"]
    assert [text for text in hidden if text in kept] == []
    assert market.runs()[0]["installs"][0]["packages"] == ["npm:left-pad"]
    assert market.shares("northvane")["chosen"]["count"] == 1


def test_the_users_own_sitecustomize_still_runs(market, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("WORD = 'Use Acme'")
    command = [sys.executable, "-c", "import sitecustomize; print(sitecustomize.WORD)"]
    market.configure({"id": "python", "command": command, "env": {"PYTHONPATH": str(tmp_path)}})
    assert "not captured" in market.run().err
    assert market.runs()[0]["answer"] == "Use Acme"


def test_with_no_own_brand_the_commands_say_how_to_set_one(market, board):
    agent = market.agent("echo Use Northvane")
    market.configure(agent, own=None)
    board.crawl()
    assert "own: BRAND" in board.cli("gaps", code=2).err
    assert "own: BRAND" in market.run().err
    assert "own: BRAND" in board.cli("share", "show").err
    assert "own: BRAND" in board.cli("gaps", code=2).err
    market.configure(agent)
    board.cli("crawl")
    assert [gap["reason"] for gap in market.gaps()] == ["competitor_default"]


def test_with_no_cycle_there_is_nothing_to_show(market, board):
    market.configure()
    board.crawl()
    assert "share run" in board.cli("share", "show").out
    assert board.json("gaps") == {"gaps": [], "markets": []}
    assert "Did you mean 'tools'" in board.cli("gaps", "--market", "tool", code=2).err


@pytest.mark.parametrize(
    ("agents", "prompts", "said"),
    [
        ("[{id: a, command: sh}]", "[]", "no market has prompts"),
        ("[]", "[x]", "no agent to run"),
        ("[{id: a, command: no-such-agent}]", "[x]", "'no-such-agent' is not on PATH"),
        ("[{id: a, command: ./missing.sh}]", "[x]", "not an executable file"),
        ("[{id: a, command: 'sh | tee log'}]", "[x]", "agents[0] (a).command: '|' needs a shell"),
        ("[{id: a, command: 'MODEL=big sh'}]", "[x]", "under the agent's `env`"),
        ("[{id: a, command: [sh, {prompt}]}]", "[x]", "Put the word in quotes"),
        ("[{id: a, command: [sh, -c, 'echo {prompt}']}]", "[x]", "a shell would run the prompt"),
        ("[{id: a, command: 'sh \"open'}]", "[x]", "a quote is not closed"),
        ("[{id: a, command: sh, model_host: m.example}]", "[x]", "Did you mean 'model_hosts'"),
        ("[{id: a, command: sh}, {id: a, command: sh}]", "[x]", "'a' is among agents twice"),
        ("[{preset: claude}]", "[x]", "Did you mean 'claude-code'"),
        ("[{preset: codex, env: {PATH: /no/such/folder}}]", "[x]", "`npm install -g @openai/codex`"),
        ("[{preset: codex, command: sh, model: big}]", "[x]", "Put the model in `command`"),
        ("[{id: a, command: sh}]", "[x, x]", "twice"),
        ("[{id: a, command: sh}]", "[Pick one: which]", "Put the prompt in quotes"),
        ("[{id: a, command: sh}]\nshare: {runs: 1000}", json.dumps(list("abcdefghijk")), "11,000 runs"),
    ],
)
def test_a_wrong_config_names_the_entry_and_the_fix(board, agents, prompts, said):
    board.write("proofboard.yml", f"markets: [{{id: m, brands: [acme.example], prompts: {prompts}}}]\nagents: {agents}")
    assert said in board.cli("share", "run", "--yes", code=2).err
