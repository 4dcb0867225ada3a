from proofboard.demo import PROMPTS, SHARE_CONFIG, run_scripted_cycle
from proofboard.demo.market import OWN, SAMPLES
from proofboard.demo.server import serving
from proofboard.evidence.store.repository import Repository


def test_the_scripted_agents_give_the_own_brand_gaps_of_several_reasons(board):
    board.configure(*(sample.declaration() for sample in SAMPLES), own=OWN, market={"prompts": PROMPTS}, **SHARE_CONFIG)
    with serving() as server:
        run_scripted_cycle(Repository(board.root), server)
    assert sorted(gap["reason"] for gap in board.json("gaps")["gaps"]) == [
        "competitor_default",
        "named_not_chosen",
        *["not_retrieved"] * 3,
        "retrieved_not_named",
        "unattributed",
    ]
    assert "scripted-researcher" in board.cli("share", "show").out
