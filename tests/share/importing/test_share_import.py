import gzip
import json

import pytest

from proofboard.checks.library import CHECKS
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.share.gap_reasons import RETRIEVABILITY
from proofboard.share import json_lines
from proofboard.share.importing import importer
from proofboard.share.json_lines import read_records
from support.manual import blocks

PLAIN = {"prompt": "Which tool?", "agent": "elsewhere", "answer": "Use Northvane, café"}
SEEN = PLAIN | {"model_hosts": ["api.model.example"], "hosts": ["api.model.example"]}
LINES = "".join(json.dumps(run, ensure_ascii=False) + "\n" for run in (PLAIN, SEEN))


@pytest.mark.parametrize(
    "data",
    [
        *(LINES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(
            LINES.replace("\n", end).encode()
            for end in ("\r\n", "\r", "\r\r\n", "\n\n", " \t\n", ",\n", "", "\n\ufeff")
        ),
        f"# exported by hand\n{LINES.strip()}\x1a".encode(),
        f"```json\n{LINES}```\n".encode(),
        json.dumps([PLAIN, SEEN], indent=2).encode(),
        (json.dumps(PLAIN, indent=2) + "\n" + json.dumps(SEEN, indent=2)).encode(),
        gzip.compress(LINES.encode()),
    ],
    ids=range(18),
)
def test_every_usual_way_of_saving_gives_the_same_runs(tmp_path, data):
    (tmp_path / "runs").write_bytes(data)
    assert [record for _, record in read_records(tmp_path / "runs")] == [PLAIN, SEEN]


def test_a_line_separator_in_an_answer_is_no_line_end(tmp_path):
    (tmp_path / "runs").write_text('{"answer": "a\u2028b\x85c"}\n\n{}', encoding="utf-8")
    assert list(read_records(tmp_path / "runs")) == [(1, {"answer": "a\u2028b\x85c"}), (3, {})]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b'{"a": ' + b"[" * 100_000, "nested too deeply"),
        (b'{"a": "' + b"x" * (5 * 2**20) + b'"}', "longer than 4 MiB"),
        (b'{"a": ' + b"9" * 5000 + b"}", "line 1"),
        (gzip.compress(b" " * (7 * 2**20)), "more than 6 MiB"),
        (gzip.compress(b"{}")[:-6], "damaged gzip"),
        (b"[{},\n{}", "cut short"),
    ],
    ids=range(6),
)
def test_input_past_the_limits_is_refused(tmp_path, monkeypatch, data, said):
    monkeypatch.setattr(json_lines, "MAX_BYTES", 6 * 2**20)
    (tmp_path / "runs").write_bytes(data)
    with pytest.raises(BadInput, match=said):
        list(read_records(tmp_path / "runs"))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"prompt": "cut', "not valid JSON"),
        ('{"prompt": "p",}', "a comma has nothing after it"),
        ("prompt,agent,answer", "not a JSON object"),
        ('{"agent": "a", "agent": "b"}', "appears twice"),
        ({"prompt": "p", "answer": "a"}, "'agent' is missing"),
        ({"agent": "a", "answer": "a"}, "'prompt' is missing"),
        ({"agent": "a", "prompt": "p"}, "'answer' is missing"),
        ({"agent": "a", "prompt_id": "new", "answer": "a"}, "no prompt 'new'"),
        (PLAIN | {"prompt_id": "which-tool", "prompt": "Another"}, "another text"),
        (PLAIN | {"market": "tool"}, "Did you mean 'tools'"),
        (PLAIN | {"hosts": ["not a host"]}, "is not a host"),
        (PLAIN | {"status": "odd"}, "is not a status"),
        (PLAIN | {"time": "01/02/2026"}, "time"),
        (PLAIN | {"time": "2999-01-01"}, "in the future"),
        (PLAIN | {"model_hosts": "other.example"}, "different model_hosts"),
        (PLAIN | {"installs": [{"command": "make all", "exit_code": 0}]}, "no install command"),
        (PLAIN | {"installs": [{"command": "pip install acme || true", "exit_code": 0}]}, "several commands"),
        (PLAIN | {"installs": [{"command": "pip install acme", "exit_code": False}]}, "as a number"),
    ],
)
def test_a_bad_line_is_refused_by_its_number_and_nothing_is_imported(market, board, line, said):
    market.configure()
    error = market.load(SEEN, "", line, PLAIN, code=2).err
    assert "line 3" in error and said in error and "Nothing was imported" in error
    assert not (board.root / "evidence").exists()


def test_too_many_runs_or_none_are_refused(market, monkeypatch):
    market.configure()
    monkeypatch.setattr(importer, "MAX_RUNS", 2)
    assert "line 3: an import holds at most 2 runs" in market.load(PLAIN, PLAIN, PLAIN, code=2).err
    assert "holds no runs" in market.load("", code=2).err


def test_runs_with_and_without_capture(market):
    market.configure({"id": "declared", "model_hosts": "https://api.model.example/v1"})
    install = {"command": "python3 -m pip install northvane 2>&1", "exitCode": "0", "hosts": ["files.example"]}
    hosts = ["api.model.example", urls.host(services.PYPI), "files.example"]
    done = market.load(
        PLAIN | {"cost": 3},
        PLAIN | {"agent": "declared", "hosts": hosts, "installs": [install], "answer": None},
        {"Prompt": "Which tool?", "Agent": "Big Model", "answer": "Hm", "hosts": ["ACME.example:443"], "local": "yes"},
        PLAIN | {"agent": "unseen", "hosts": ["acme.example"]},
        {"prompt": "which-tool", "agent": "slow", "status": "Timed out"},
    )
    assert "left out: cost" in done.err
    assert {gap["agent"]: gap["reason"] for gap in market.gaps()} == {
        "elsewhere": "no_capture",
        "declared": "competitor_default",
        "big-model": "retrieved_not_named",
        "unseen": "no_capture",
    }
    assert market.shares("acme")["retrieved"].items() >= {"count": 1, "n": 2, "n_na": 2, "percent": 50.0}.items()


def test_a_cell_takes_the_reason_of_most_of_its_misses(market):
    market.configure()
    browsed = SEEN | {"hosts": ["api.model.example", "blog.example"]}
    market.load(PLAIN, browsed, browsed, SEEN | {"answer": "Use Acme"})
    (gap,) = market.gaps()
    assert (gap["reason"], gap["missed"], gap["runs"]) == ("not_retrieved", 3, 4)
    assert gap["path"].endswith("elsewhere.2.json")


def test_two_encodings_are_one_cell_and_two_prompts_are_two(market):
    market.configure()
    accents = [PLAIN | {"prompt": text, "agent": text} for text in ("Caf\u00e9", "Cafe\u0301")]
    market.load(*accents, PLAIN | {"prompt": "In C"}, PLAIN | {"prompt": "In C++"})
    assert [(gap["prompt_text"], gap["runs"]) for gap in market.gaps()] == [("Café", 2), ("In C", 1), ("In C++", 1)]


def test_a_second_import_of_a_file_and_older_runs_do_not_displace_the_latest(market, board):
    market.configure()
    market.load(PLAIN)
    head = board.git("rev-parse", "refs/proofboard/share")
    assert "already holds" in market.load(PLAIN).out
    assert board.git("rev-parse", "refs/proofboard/share") == head
    assert "is newer" in market.load(PLAIN | {"answer": "Use Acme", "time": "2020-01-01"}).out
    assert market.shares("northvane")["chosen"]["count"] == 1


def test_several_markets_go_into_one_commit(market, board):
    market.configure(markets=[{"id": id, "brands": market.brands} for id in ("one", "two")])
    assert "pass --market" in market.load(PLAIN, code=2).err
    market.load(PLAIN | {"market": "one"}, PLAIN | {"market": "two"})
    assert [one["id"] for one in board.json("share", "show")["markets"]] == ["one", "two"]
    assert board.git("rev-list", "--count", "refs/proofboard/share", "--", "evidence") == "1"


def test_credentials_and_escape_sequences_in_an_import_go_nowhere(market, board):
    market.configure()
    install = {"command": "pip install -i https://me:hunter2@mirror.example/simple acme", "exit_code": 0}
    answer = "\x1b[2JAuthorization: Bearer abc.def\nhttps://acme.example/?api_key=sesame \ud83d"
    done = market.load(PLAIN | {"answer": answer, "installs": [install], "hosts": ["https://u:pw9@b.example/in"]})
    assert [text for text in ("hunter2", "abc.def", "sesame", "pw9") if text in market.stored_text()] == []
    assert "\x1b" not in done.out
    assert market.shares("acme")["chosen"]["count"] == 1


def test_the_manuals_config_and_import_work_together(market, board):
    board.write("proofboard.yml", blocks("share.md", "yaml")[0])
    board.write("private/prompts.txt", "Which vector database?\n")
    market.load(blocks("share-import.md", "json")[0])
    assert [run.get("chosen") for run in market.table()["runs"]] == ["northvane", "acme", None]
    assert market.shares("acme")["retrieved"].items() >= {"count": 1, "n": 1, "n_na": 1, "percent": 100.0}.items()
    assert [check for check in RETRIEVABILITY if check not in CHECKS] == []
