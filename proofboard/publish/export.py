"""Writing an export to a stream or a file."""

import tempfile
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from proofboard.evidence.records.errors import BadInput
from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.export import tables
from proofboard.reports.export.json_stream import json_pieces


def exported_crawls(
    timeline: Timeline, at: str | None, over_time: bool, market: str | None, rubric: str | None
) -> tuple[list[Snapshot], str | None]:
    """The crawls to export under one set of ids, and the market's id among them. An unknown name is an error."""
    last = timeline.at(at)
    crawls = [last]
    if over_time:
        crawls = timeline.up_to(last, last.commit) if at else timeline.points
    identities = Identities([*crawls, timeline.latest]).as_of(last)
    market = market and identities.market(market)
    last.select(market, rubric)
    return list(map(identities.follow, crawls)), market


@dataclass(frozen=True)
class Export:
    """What `export` was asked for. It is written a row at a time."""

    format: str
    crawls: list[Snapshot]
    market: str | None
    rubric: str | None
    by_check: bool
    bom: bool

    def write(self, out: BinaryIO, *, gzip: bool = False) -> None:
        if self.format == "warc":
            from proofboard.reports.export.warc import write_warc

            return write_warc(self.crawls, out, gzip=gzip, market=self.market)
        rows = tables.rows(self.crawls, self.market, self.rubric, by_check=self.by_check)
        if self.format == "json":
            pieces = chain(json_pieces({"results": rows}), "\n")
        else:
            columns = (
                tables.CHECK_COLUMNS if self.by_check else tables.score_columns(self.crawls, self.market, self.rubric)
            )
            pieces = chain(tables.BOM if self.bom else "", tables.csv_lines(rows, columns))
        out.writelines(piece.encode(errors="replace") for piece in pieces)
        return None

    def save(self, path: Path) -> None:
        """The file appears whole or not at all."""
        if not path.parent.is_dir() or path.is_dir():
            raise BadInput(f"Cannot write {path}. Name a file in a folder that exists.")
        if path.exists() and not path.is_file():  # such as /dev/stdout
            with path.open("wb") as out:
                return self.write(out)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / path.name
            with draft.open("wb") as out:
                self.write(out, gzip=path.suffix == ".gz")
            draft.replace(path)
        return None
