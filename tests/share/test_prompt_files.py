"""`prompts` may name a file, which git ignores."""

import pytest

PROMPTS = ["Which tool: the naïve one?", "What is #1 for search?"]


def configure(market, prompts):
    agent = market.agent("echo I recommend Acme.")
    market.board.configure(*market.brands, own="acme", market={"prompts": prompts}, agents=[agent])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("prompts.txt", "\n".join(PROMPTS).encode()),
        ("my prompts.txt", "\r\n".join(["# Ours", "", *PROMPTS, "  "]).encode("utf-16")),
        ("prompts.yml", f'- "{PROMPTS[0]}"\n- {{id: two, text: "{PROMPTS[1]}"}}\n'.encode()),
    ],
)
def test_prompts_come_from_a_file_that_git_ignores(market, board, name, data):
    (board.root / "private").mkdir()
    (board.root / "private" / name).write_bytes(data)
    configure(market, f"private/{name}")
    market.run()
    cycle = market.read(market.table()["cycle"]["path"] + "/cycle.json")
    assert [prompt["text"] for prompt in cycle["prompts"]] == PROMPTS
    assert "private" not in board.git("status", "--porcelain", "-uall")


def test_a_clone_that_lacks_the_file_still_crawls_and_says_why_it_runs_no_cycle(market, board):
    configure(market, "private/prompts.txt")
    board.cli("crawl")
    assert "prompts.txt: No such file" in market.run(code=2).err
    board.write("private/prompts.txt", "# None yet\n")
    assert "holds no prompts" in market.run(code=2).err


def test_a_single_prompt_is_not_taken_for_a_file(market):
    configure(market, "Should I use Acme or Node.js?")
    assert "Put a single prompt in [brackets]" in market.run(code=2).err
