"""The end of the demo: what it found, and what to try next."""

import shlex
import shutil
import sys
from pathlib import Path

from proofboard.cli.render.fixes import print_actions
from proofboard.cli.render.scores import print_leaderboard
from proofboard.cli.render.share import print_gaps
from proofboard.cli.render.terminal import heading, say
from proofboard.demo.market import SAMPLES
from proofboard.evidence.store.repository import Repository
from proofboard.reports.actions.priorities import actions
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.scores.leaderboard import leaderboards
from proofboard.reports.share.report import asked_gaps


def print_demo(repository: Repository, folder: Path) -> None:
    """Print the demo's leaderboard, what it teaches, and the commands to try."""
    timeline = Timeline(repository)
    samples = {sample.id: sample for sample in SAMPLES}
    for board in leaderboards(timeline.latest):
        print_leaderboard(board)
        heading("What each brand shows")
        for brand in (samples[score.id] for score in board.brand_scores):
            say(f"  {brand.name + ':':15}{brand.lesson}")
    heading("What Acme, the publisher's own brand, should fix first")
    print_actions(actions(timeline))
    if sys.platform != "win32":
        heading("Where agents did not choose Acme. These agents are scripted, not real ones.")
        print_gaps(asked_gaps(timeline, None))
    program = "proofboard" if shutil.which("proofboard") else shlex.quote(sys.argv[0])
    board_flag = f"--board {shlex.quote(str(folder))}"
    heading("All of these brands are invented. Try:")
    for command in ("diff", "history brightloom", "report first-report", "reproduce --all"):
        say(f"  {program} {command} {board_flag}")
    heading(f"The site is in {folder / 'site'}. To open it:")
    say(f"  {program} serve {board_flag}")
