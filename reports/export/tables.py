"""Results as rows, for CSV and JSON."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.formats import Json
from proofboard.reports.commits.identities import is_withdrawn
from proofboard.reports.commits.snapshot import Snapshot

# Programs read these by position, so a new column goes at the end.
_BRAND = ("commit", "time", "market", "rubric", "version", "brand", "name", "crawled_at")
SCORE_COLUMNS = (
    *_BRAND,
    *("rank", "score_name", "score", "passed", "measured", "not_measured", "coverage", "unranked"),
    *("reach", "ease", "ceiling", "kind", "status", "listed_as"),
)
RANGE_COLUMNS = ("score_low", "score_high", "rank_best", "rank_worst", "estimated_tokens", "estimated_wasted_tokens")
CHECK_COLUMNS = (*_BRAND, "check", "status", "outcome", "reason", "kind")
BOM = "\ufeff"
"""Without it, a spreadsheet guesses the encoding of a CSV file, and garbles accents."""
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def score_columns(crawls: Iterable[Snapshot], market: str | None = None, rubric: str | None = None) -> tuple[str, ...]:
    """The fixed columns, one for each group of these rows' rubrics, then RANGE_COLUMNS and tags."""
    rubrics = (crawl.rubric(id) for crawl, _, id in _leaderboards(crawls, market, rubric))
    groups = (f"group_{group}" for one in rubrics for score in one.scores for group in score.groups)
    return (*SCORE_COLUMNS, *dict.fromkeys(groups), *RANGE_COLUMNS, "tags")


def rows(
    crawls: Iterable[Snapshot], market: str | None = None, rubric: str | None = None, *, by_check: bool = False
) -> Iterator[Json]:
    """One row for each brand and score, or for each brand and check. With no rubric named, the one that ranked."""
    for crawl, listing, id in _leaderboards(crawls, market, rubric):
        for brand, row in crawl.table(listing.id, id).items():
            common = {
                "commit": crawl.commit,
                "time": crawl.time,
                "market": listing.id,
                "rubric": id,
                "version": crawl.version(listing.id, id),
                "brand": brand,
                "name": row.name,
                "crawled_at": crawl.record.visits[brand].crawled_at,
            }
            own = _check_cells(crawl, listing, id, brand) if by_check else _score_cells(crawl, listing, row)
            yield from (common | cells for cells in own)


def _check_cells(crawl: Snapshot, market: Market, rubric: str, brand: str) -> Iterator[Json]:
    for check, one in crawl.assessment(market.id, brand).verdicts[rubric].items():
        yield {"check": check, "status": one.status, "outcome": one.outcome, "reason": one.reason, "kind": crawl.kind}


def _score_cells(crawl: Snapshot, market: Market, row: BrandScore) -> Iterator[Json]:
    """Under a rubric with no score, a brand still has one row."""
    shared = ("passed", "measured", "not_measured", "coverage", "unranked", "reach", "ease")
    for name in row.scores or [""]:
        yield {
            "rank": row.rank,
            "score_name": name or None,
            "score": row.scores.get(name),
            **{key: getattr(row, key) for key in shared},
            "ceiling": row.ceilings.get(name),
            "kind": crawl.kind,
            "status": market.about(row.id).status,
            "listed_as": row.id if is_withdrawn(row.id) else crawl.stored_brand(row.id),
            **{f"group_{group}": value for group, value in row.groups.items()},
            **range_cells(row, name),
            "tags": tags_cell(market, row.id),
        }


def range_cells(row: BrandScore, score: str) -> Json:
    """The cells of RANGE_COLUMNS for one score. JSON also gets them in the form that a scorecard has."""
    cost = row.cost or {}
    interval = row.intervals.get(score, (None, None))
    cells = (*interval, *(row.rank_range or (None, None)), cost.get("tokens"), cost.get("wasted"))
    whole = {"intervals": row.intervals, "rank_range": row.rank_range, "cost": row.cost}
    return dict(zip(RANGE_COLUMNS, cells, strict=True)) | whole


def tags_cell(market: Market, brand: str) -> list[str]:
    """A brand's tags. Those of a withdrawn one could give it away."""
    return [] if is_withdrawn(brand) else list(market.about(brand).tags)


def csv_lines(table: Iterable[Json], columns: Sequence[str]) -> Iterator[str]:
    """The header and each row, with their line ends. A column that a row lacks is left empty."""
    yield ",".join(name if name.isidentifier() else _quoted(name) for name in columns) + "\r\n"
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    for row in table:
        writer.writerow([_inert(row.get(column)) for column in columns])
        yield out.getvalue()
        out.seek(0)
        out.truncate()


def _leaderboards(
    crawls: Iterable[Snapshot], market: str | None, rubric: str | None
) -> Iterator[tuple[Snapshot, Market, str]]:
    previous = None
    for crawl in crawls:
        if previous:
            previous.release()
        for listing in crawl.record.markets:
            id = rubric or listing.rubrics[0]
            if market in (None, listing.id) and id in listing.rubrics:
                yield crawl, listing, id
        previous = crawl


def _quoted(name: str) -> str:
    return '"' + str(_inert(name)).replace('"', '""') + '"'


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts with a formula's sign, and one that splits on `;` finds more cells."""
    if isinstance(cell, list):
        cell = "; ".join(cell)
    if not isinstance(cell, str):
        return cell
    pieces = " ".join(cell.split()).split(";")
    return ";".join(f"'{piece}" if piece.lstrip(' "').startswith(_FORMULA_STARTS) else piece for piece in pieces)
