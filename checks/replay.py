"""The entry point of a stored engine: `python -m proofboard.checks.replay FOLDER`.

FOLDER holds the evidence/ and method/ of one commit, and gains its reports/. Later releases call old engines in
this way, so the call must never change.
"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from proofboard.checks.method import Method
from proofboard.checks.scoring import assess_stored, reports
from proofboard.evidence.formats import Read
from proofboard.evidence.record import CrawlRecord


def recompute(read: Read) -> Iterator[tuple[str, bytes]]:
    """The reports of a commit, from its evidence and its rubrics."""
    record = CrawlRecord.load(read)
    rubrics = Method.load(read).load_rubrics(read)
    return reports(record, rubrics, partial(assess_stored, read, record, rubrics))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for name, data in recompute(lambda path: (folder / path).read_bytes()):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
