import json

import pytest

from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.reports.share.records import (
    AgentRun,
    Cycle,
    DeclaredAgent,
    Install,
    PageFetch,
    Prompt,
    Search,
    Transcript,
    Wire,
)

CUT_EMOJI = "Acme \ud83d"
INSTALL = Install(("pip", "install", "caf\udce9"), None, ("pypi:acme",))
TRANSCRIPT = Transcript(
    "codex", (PageFetch("https://acme.example/", None),), (Search("a", None), Search("b", ())), (INSTALL,), cost_usd=0.5
)
RUN = AgentRun(
    "ask", "bot", 1, "ok", CUT_EMOJI, Wire(("acme.example",)), (INSTALL,), seconds=2.0, transcript=TRANSCRIPT
)
CYCLE = Cycle(
    "db",
    CUT_EMOJI,
    "acme",
    (Brand("acme", "Acme", "https://acme.example/"),),
    {"acme": (CUT_EMOJI,)},
    (Prompt("ask", CUT_EMOJI),),
    (DeclaredAgent("bot", ("bot",), preset="codex"),),
    "run",
    "2026-12-25T06:00:00Z",
    rule=2,
    last_crawl=3,
)


def edited(record, **changes):
    return json.dumps(json.loads(record.dump()) | changes).encode()


@pytest.mark.parametrize("record", [RUN, CYCLE])
def test_a_record_is_read_back_as_it_was_written(record):
    read = type(record).parse(record.dump(), "file.json")
    assert (read, read.dump()) == (record, record.dump())


def test_an_older_cycle_is_read_by_the_first_rule():
    stored = json.loads(CYCLE.dump())
    del stored["rule"], stored["last_crawl"], stored["agents"][0]["preset"], stored["agents"][0]["pick_request"]
    cycle = Cycle.parse(json.dumps(stored).encode(), "cycle.json")
    assert (cycle.rule, cycle.last_crawl, cycle.agents) == (1, None, (DeclaredAgent("bot", ("bot",)),))


@pytest.mark.parametrize(
    ("record", "changes", "said"),
    [
        (RUN, {"prompt": "../up"}, "unsafe id"),
        (RUN, {"agent": "../up"}, "unsafe id"),
        (RUN, {"wire": {"hosts": [1]}}, "wire.hosts.0"),
        (CYCLE, {"market": "../up"}, "unsafe id"),
        (CYCLE, {"prompts": [{"id": "../up", "text": ""}]}, "unsafe id"),
        (CYCLE, {"agents": [{"id": "../up"}]}, "unsafe id"),
        (CYCLE, {"brands": [CYCLE.brands[0].to_json() | {"domain": "javascript:x"}]}, "unsafe URL"),
    ],
)
def test_a_wrong_field_is_refused_in_one_line(record, changes, said):
    with pytest.raises(CorruptEvidence, match=said) as refused:
        type(record).parse(edited(record, **changes), "file.json")
    assert "\n" not in str(refused.value)
