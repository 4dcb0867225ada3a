"""The end of the demo: what it found, and what to try next."""

import shlex
import shutil
import sys
from pathlib import Path

from proofboard.cli.show_fixes import print_actions
from proofboard.cli.show_scores import print_leaderboard
from proofboard.cli.show_share import print_gaps
from proofboard.cli.terminal import heading, say
from proofboard.evidence.store.repository import Repository
from proofboard.reports.actions import actions
from proofboard.reports.gaps import asked_gaps
from proofboard.reports.leaderboard import leaderboards
from proofboard.reports.timeline import Timeline


def print_demo(repository: Repository, folder: Path) -> None:
    timeline = Timeline(repository)
    for board in leaderboards(timeline.latest):
        print_leaderboard(board)
    heading("What the own brand should fix first")
    print_actions(actions(timeline))
    heading("Where agents missed it. These agents are scripted, not real ones.")
    print_gaps(asked_gaps(timeline, None))
    program = "proofboard" if shutil.which("proofboard") else shlex.quote(sys.argv[0])
    board_flag = f"--board {shlex.quote(str(folder))}"
    heading("All of these brands are invented. Try:")
    for command in ("diff", "history brightloom", "reproduce --all"):
        say(f"  {program} {command} {board_flag}")
    heading(f"The site is in {folder / 'site'}. To open it:")
    say(f"  {program} serve {board_flag}")
