"""The results as CSV and JSON, in the rows that `proofboard export` writes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from proofboard.evidence.records.formats import Json
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.export import tables
from proofboard.site_builder.model.context import Asset, Page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import printable
from proofboard.site_builder.rendering.renderer import Renderer


def downloads(renderer: Renderer) -> Iterator[Page | Asset]:
    """The data page, the files that it links, and each leaderboard's own."""
    latest = renderer.latest
    crawls = renderer.context.crawls
    folder = paths.DATA
    boards = [(market, rubric) for market in latest.record.markets for rubric in market.rubrics]
    for market, rubric in boards:
        for address in paths.leaderboard_addresses(market, rubric):
            yield from leaderboard_downloads(address, latest, market.id, rubric)
    columns = tuple(dict.fromkeys(chain(*(tables.score_columns([latest], one.id, id) for one, id in boards))))
    yield from _both(folder, [(latest, market.id, rubric) for market, rubric in boards], columns)
    yield csv_asset(f"{folder}checks.csv", tables.rows([latest], by_check=True), tables.CHECK_COLUMNS)
    yield csv_asset(f"{folder}history.csv", tables.rows(crawls), tables.score_columns(crawls))
    title = renderer.context.publication.title
    description = f"The scores, verdicts and history of {title} as CSV and JSON, with its feeds and badges."
    schema: Json = {"@type": "Dataset"}
    if url := renderer.context.publication.url:
        schema["distribution"] = [
            {"@type": "DataDownload", "encodingFormat": kind, "contentUrl": f"{url}{folder}scores.{ending}"}
            for ending, kind in (("csv", "text/csv"), ("json", "application/json"))
        ]
    html = renderer.html("data.html", folder, score_columns=columns, check_columns=tables.CHECK_COLUMNS)
    yield Page(folder, "Data and feeds", description, html, latest.record.time, schema=schema, menu="Data")


def leaderboard_downloads(address: str, crawl: Snapshot, market: str, rubric: str) -> Iterator[Asset]:
    """scores.csv and scores.json of one leaderboard."""
    return _both(address, [(crawl, market, rubric)], tables.score_columns([crawl], market, rubric))


def csv_asset(path: str, rows: Iterable[Json], columns: Sequence[str]) -> Asset:
    """A CSV file. It starts with a byte order mark only if it is not ASCII, since some programs trip on one."""
    data = bytearray()
    for line in tables.csv_lines(rows, columns):
        data += f"{printable(line[:-2])}\r\n".encode()
    return Asset(path, bytes(data if data.isascii() else tables.BOM.encode() + data))


def _both(folder: str, boards: list[tuple[Snapshot, str, str]], columns: Sequence[str]) -> Iterator[Asset]:
    def rows() -> Iterator[Json]:
        return (row for crawl, market, rubric in boards for row in tables.rows([crawl], market, rubric))

    yield csv_asset(f"{folder}scores.csv", rows(), columns)
    yield Asset(f"{folder}scores.json", f"[{','.join(json.dumps(row, separators=(',', ':')) for row in rows())}]")
