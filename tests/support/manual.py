"""The manual's examples, and a demo board whose sites answer."""

import contextlib
import re
import shutil
from pathlib import Path

from proofboard.demo.market import SAMPLES, WEEKS
from proofboard.demo.server import serving
from proofboard.demo.sites import replies
from support.boards import Board

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)


@contextlib.contextmanager
def live_demo(demo, folder):
    """A copy of the demo's board, routed to its sites as they were in the last week."""
    shutil.copytree(demo.root, folder)
    with serving() as server:
        server.replies = {url: reply for sample in SAMPLES for url, reply in replies(sample, WEEKS - 1).items()}
        config = folder / "proofboard.yml"
        config.write_text(re.sub(r"http://127\.0\.0\.1:\d+", server.origin, config.read_text()))
        yield Board(folder), server.origin
