"""The results as CSV and JSON, in the rows that `proofboard export` writes."""

import json
from collections.abc import Iterable, Iterator

from proofboard.evidence.formats import Json
from proofboard.reports import export
from proofboard.site_builder import addresses
from proofboard.site_builder.edition import Asset, Page
from proofboard.site_builder.press import Press
from proofboard.site_builder.spelling import printable


def downloads(press: Press) -> Iterator[Page | Asset]:
    latest, folder = press.latest, addresses.DATA
    scores: list[Json] = []
    for (market, rubric), tally in press.tallies.items():
        rows = list(export.rows([latest], market, rubric))
        scores += rows
        yield from _both(f"{addresses.leaderboard(tally.board.market, rubric)}scores", rows)
    yield from _both(f"{folder}scores", scores)
    yield _csv(f"{folder}checks", export.rows([latest], by_check=True), export.CHECK_COLUMNS)
    yield _csv(f"{folder}history", export.rows(press.edition.crawls), export.SCORE_COLUMNS)
    title = press.edition.publication.title
    description = f"The scores, verdicts and history of {title} as CSV and JSON, with its feeds and badges."
    schema: Json = {"@type": "Dataset"}
    if url := press.edition.publication.url:
        schema["distribution"] = [
            {"@type": "DataDownload", "encodingFormat": kind, "contentUrl": f"{url}{folder}scores.{ending}"}
            for ending, kind in (("csv", "text/csv"), ("json", "application/json"))
        ]
    html = press.html("data.html", folder, score_columns=export.SCORE_COLUMNS, check_columns=export.CHECK_COLUMNS)
    yield Page(folder, "Data and feeds", description, html, latest.record.time, schema=schema)


def _both(stem: str, rows: list[Json]) -> Iterator[Asset]:
    yield _csv(stem, rows, export.SCORE_COLUMNS)
    yield Asset(f"{stem}.json", json.dumps(rows))


def _csv(stem: str, rows: Iterable[Json], columns: tuple[str, ...]) -> Asset:
    lines = export.to_csv(rows, columns).split("\r\n")
    return Asset(f"{stem}.csv", "\r\n".join(map(printable, lines)))
