"""The four real command lines, each driven through `share run` against the scripted model. See isolated.py.

With PROOFBOARD_RECORD=1, this also rewrites the transcripts that `make test` replays.
"""

import json
import os
import runpy
from pathlib import Path

import pytest

from proofboard.reports.share.records import PRIVATE_REF
from proofboard.share.declared import PICK_REQUEST
from support.boards import Board
from support.transcripts import ANSWER, PAGE, QUERY, RESULTS, TASKS, record

pytestmark = pytest.mark.agents
ISOLATED = runpy.run_path(str(Path(__file__).with_name("isolated.py")))


@pytest.fixture(scope="module", params=ISOLATED["PROGRAMS"])
def cycle(request, tmp_path_factory):
    assert (ISOLATED["INSTALLED"] / "node_modules").is_dir(), "run `make test-agents`, which installs the agents"
    preset, folder = request.param, tmp_path_factory.mktemp(request.param)
    printed = ISOLATED["run_isolated"](preset, folder, TASKS)
    if os.environ.get("PROOFBOARD_RECORD"):
        record(preset, folder)
    board = Board(folder / "board")
    table = board.json("share", "show")["markets"][0]
    return {
        "preset": preset,
        "printed": printed,
        "table": table,
        "runs": {run["prompt"]: run for run in table["runs"]},
        "stored": {
            run["prompt"]: json.loads(board.git("show", f"{PRIVATE_REF}:{run['path']}")) for run in table["runs"]
        },
        "reasons": {gap["prompt"]: gap["reason"] for gap in board.json("gaps")["gaps"]},
        "requests": json.loads((folder / "requests.json").read_text()),
    }


def grades(cycle, task):
    return cycle["runs"][task]["retrieved"], cycle["runs"][task]["reported"]


def test_the_answer_is_the_final_one_alone(cycle):
    for task in set(TASKS) - {"refused"}:
        run = cycle["runs"][task]
        assert cycle["stored"][task]["answer"] == ANSWER
        assert (run["capture"], run["named"], run["chosen"]) == ("active", ["northvane"], "northvane")
    assert any(json.dumps(PICK_REQUEST)[1:-1] in request["body"] for request in cycle["requests"])


def test_an_answer_from_memory_used_no_web(cycle):
    assert grades(cycle, "memory") == ([], [])
    assert cycle["reasons"]["memory"] == "competitor_default"


def test_a_fetch(cycle):
    expected = {
        "codex": (([], ["acme"]), None),  # it opens pages on the vendor's side
        "gemini": (([], []), False),  # its tool refuses a host that it cannot resolve to a public address
    }.get(cycle["preset"], ((["acme"], ["acme"]), True))
    assert (grades(cycle, "fetch"), cycle["runs"]["fetch"]["transcript"]["fetches"][0]["ok"]) == expected
    assert [page["url"] for page in cycle["table"]["own_pages"]][:1] == [PAGE]


def test_a_download_in_the_shell(cycle):
    assert grades(cycle, "curl") == (["acme"], ["acme"])
    assert cycle["reasons"]["curl"] == "retrieved_not_named"


def test_a_search(cycle):
    hidden = cycle["preset"] in ("codex", "gemini")
    assert cycle["runs"]["search"]["transcript"]["searches"] == [
        {"query": QUERY, "results": None if hidden else RESULTS}
    ]
    assert grades(cycle, "search") == ([], [] if hidden else ["acme", "northvane"])
    assert cycle["reasons"]["search"] == ("no_capture" if hidden else "retrieved_not_named")


def test_an_install_counts_only_if_it_worked(cycle):
    assert grades(cycle, "install") == (["northvane"], ["northvane"])
    assert grades(cycle, "missing") == ([], [])
    assert [one["exit_code"] for one in cycle["stored"]["missing"]["installs"]] == [1]
    assert cycle["reasons"]["install"] == "competitor_default"


def test_a_model_that_refuses_gives_a_failed_run_that_says_why(cycle):
    run = cycle["stored"]["refused"]
    assert (run["status"], run["answer"]) == ("crashed", "")
    assert "The scripted model refuses" in run["error"].splitlines()[-1]


def test_usage_is_recorded_and_the_key_is_not(cycle):
    (agent,) = cycle["table"]["agents"]
    assert agent["ask_pick"] and agent["models"] and agent["input_tokens"] == 5 * agent["output_tokens"] > 0
    assert bool(agent["cost_usd"]) == (cycle["preset"] in ("claude-code", "opencode"))
    assert ISOLATED["KEY"] not in json.dumps(cycle["stored"]) + cycle["printed"]
