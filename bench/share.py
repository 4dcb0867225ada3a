"""CPU time of `share import` and `gaps` on large cycles."""

import json
import random
import re
import tempfile
import time
from pathlib import Path

from bench.report import report, size
from support.boards import Board, cli

ANSWERS = Path(__file__).parents[1] / "tests" / "reports" / "share" / "answers" / "development.txt"


def measure(brands, runs):
    """The answers are 2,000 characters of the labelled ones, with no last line, so the whole wording is read."""
    text = re.sub(r"(?m)^(===|\W*[Rr]ecommendation).*\n", "", ANSWERS.read_text("utf-8"))
    seeded = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        board = Board(Path(folder, "board"))
        cli("init", board.root)
        ids = ["acme", "bolt", "corvid", "northvane", *(f"brand{number}" for number in range(brands - 4))]
        market = {"id": "m", "own": "acme", "brands": [{"id": id, "domain": f"{id}.example"} for id in ids]}
        board.write("proofboard.yml", json.dumps({"markets": [market]}))
        starts = (seeded.randrange(len(text) - 2000) for _ in range(runs))
        answers = (text[start : start + 2000] for start in starts)
        lines = ({"prompt": f"Prompt {n % 100}", "agent": "a", "answer": answer} for n, answer in enumerate(answers))
        board.write("runs.jsonl", "\n".join(map(json.dumps, lines)))
        for command in (("share", "import", board.root / "runs.jsonl", "--json"), ("gaps",)):
            began = time.process_time()
            board.cli(*command)
            yield f"{time.process_time() - began:.1f} s"


def share():
    for brands, runs in ((20, size(1000, 10)), (20, size(10_000, 20)), (1000, size(1000, 10))):
        imported, gaps = measure(brands, runs)
        report(f"A cycle of {runs:,} runs among {brands:,} brands", f"CPU of share import: {imported}. Of gaps: {gaps}")
