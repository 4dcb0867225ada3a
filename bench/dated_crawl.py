"""Crawls a board on each simulated date that it reads from stdin. It runs under the baseline too."""

import sys
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from proofboard import config as configs
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.evidence.store.repository import Repository

if __name__ == "__main__":
    board = Path(sys.argv[1])
    config = configs.load(board)
    for line in sys.stdin:
        clock = datetime.fromisoformat(line.strip()).astimezone
        with closing(Repository(board)) as repository:
            crawl(repository, config, CrawlOptions(), replace(config.settings(), clock=clock))
        print(flush=True)
