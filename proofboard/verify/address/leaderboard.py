"""The figures that a leaderboard shows. Every release has kept this markup, and later ones must."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from turbohtml import Element

from proofboard.checks.scoring.brand_score import BrandScore, could_lead
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.scores.leaderboard import Leaderboard, ranked_count
from proofboard.reports.scores.scorecard import unseen_points
from proofboard.reports.wording import number
from proofboard.site_builder.model import paging
from proofboard.site_builder.model.claims import are_level
from proofboard.site_builder.model.leaderboard_view import LEADERS_NAMED, is_in_table
from proofboard.site_builder.rendering import formatting
from proofboard.verify.address import figures
from proofboard.verify.address.figures import Figure, as_written, compared, found_in, text_of
from proofboard.verify.address.page import PublishedPage

ROWS = "#leaderboard > tbody > tr, .pb-frozen > tbody > tr, .pb-apart > li"
_CLOSED = ".pb-frozen"
_MOVE = re.compile(r" (?:[▲▼]\d+|new|back)$")
_NAMED_BEFORE_RANGES = 2
"""How many level leaders the earlier releases named."""


def is_closed(page: PublishedPage) -> bool:
    """Whether it is a leaderboard that is no longer updated."""
    return page.content.select_one(_CLOSED) is not None


def closing_commit(page: PublishedPage) -> str:
    """The start of the id of a closed leaderboard's last crawl."""
    return found_in(map(text_of, page.content.select(".pb-note a")), r"^commit ([0-9a-f]{12})$") or "(none)"


def rows_due(page: PublishedPage, board: Leaderboard) -> list[BrandScore]:
    """The rows that the page must have, in its order."""
    rows = list(board.brand_scores)
    if is_closed(page):
        return rows[: paging.top_length([row.rank for row in rows], paging.CLOSED_SIZE)]
    if page.address.page > 1 or page.content.select_one("nav[aria-label=Pages]") is not None:
        rows = rows[(page.address.page - 1) * paging.PAGE_SIZE :][: paging.PAGE_SIZE]
    return sorted(rows, key=lambda row: not is_in_table(row))


def leaderboard_figures(page: PublishedPage, board: Leaderboard) -> Iterator[Figure]:
    """Each row's figures, their order, and who is said to lead."""
    content = page.content
    day = board.snapshot.record.time[:10]
    title = f"{board.market.name} on {day}" if is_closed(page) else board.market.name
    yield from compared("the market", text_of(content.select_one("h1#top")), title)
    if not is_closed(page):
        yield from compared("the day", found_in(map(text_of, content.select(".pb-lead")), r", as of (\S+)\."), day)
    links = content.select(":is(.pb-lead, .pb-note:has(~ .pb-frozen)) > a[href*='method/rubrics/']")
    yield from compared("the rubric", figures.method(links), f"{board.rubric.id} v{board.rubric.version}")
    yield from _leaders(content, board.brand_scores)
    due = rows_due(page, board)
    by_name = defaultdict(list)
    for row in due:
        by_name[as_written(row.name)].append(row)
    headings = [text_of(cell) or "" for cell in content.select("#leaderboard > thead > tr:first-child > th")]
    order = []
    for line in content.select(ROWS):
        name = text_of(line.select_one("th > :is(a, b), :scope > :is(a, b)")) or text_of(
            line.select_one("th"), ".pb-tag"
        )
        if not by_name[name or ""]:
            yield Figure("a row", name or "a row with no name", None)
            continue
        row = by_name[name or ""].pop(0)
        order.append(row)
        at = BrandAtCommit(board.snapshot, board.market.id, board.rubric.id, row)
        if line.tag == "li":
            yield from _unranked_row(line, row)
        else:
            yield from _closed_row(line, row) if line.closest(_CLOSED) is not None else _row(line, headings, at)
    shown_ids = {row.id for row in order}
    yield from (Figure("a row", None, as_written(row.name)) for row in due if row.id not in shown_ids)
    for place, (shown, row) in enumerate(zip(order, (row for row in due if row.id in shown_ids), strict=True), 1):
        if shown is not row:
            yield Figure(f"row {place}", as_written(shown.name), as_written(row.name))


def _leaders(content: Element, rows: Sequence[BrandScore]) -> Iterator[Figure]:
    group = could_lead(rows)
    heading, value = (content.select_one(f".pb-glance > div:first-child > {tag}") for tag in ("dt", "dd"))
    if value is None or not group:
        return
    names = [as_written(row.name) for row in group]
    expected = ", ".join(names[:LEADERS_NAMED])
    expected += f" and {len(names) - LEADERS_NAMED:,} more" if names[LEADERS_NAMED:] else ""
    shown = (text_of(value, without=".pb-tag, small") or "").replace(" ,", ",")
    if any(row.rank_range for row in group):
        claim = "In the lead" if len(group) == 1 else "Level in the lead" if are_level(group) else "Could be first"
        yield from compared("the lead", text_of(heading), claim)
    elif shown == ", ".join(names[:_NAMED_BEFORE_RANGES]):
        expected = shown
    yield from compared("the brands that could lead", shown, expected.replace(" ,", ","))
    ranked = str(ranked_count(rows))
    yield from compared("the number of ranked brands", found_in([text_of(value)], r"of (\d+) ranked"), ranked)


def _row(line: Element, headings: list[str], at: BrandAtCommit) -> Iterator[Figure]:
    row = at.brand_score
    required = _required_cells(row)
    others = _other_cells(at, has_scored_counts="Scored checks passed" in headings)
    groups = {formatting.label(group): figures.part(value) for group, value in row.groups.items()}
    missing = dict(required)
    for heading, cell in zip(headings, line.select(":scope > *"), strict=False):
        column = heading.removesuffix(" (range)")
        expected = (groups if cell.has_class("pb-extra") else others | required).get(column)
        if expected is not None and not cell.matches("[data-drawing]"):
            missing.pop(column, None)
            yield from compared(f"{row.name}: {column.lower()}", _MOVE.sub("", text_of(cell) or ""), expected)
    for column, expected in missing.items():
        yield from compared(f"{row.name}: {column.lower()}", None, expected)


def _required_cells(row: BrandScore) -> dict[str, str]:
    """By the column's heading."""
    if not row.scores:
        return {}
    cells = {"Rank": formatting.rank(row)} | {figures.score_name(name): figures.score(row, name) for name in row.scores}
    if row.reach is not None:
        cells |= {"Reach": figures.part(row.reach), "Ease": figures.part(row.ease)}
    ends = figures.interval(row, next(iter(row.scores)))
    return cells | ({"95% interval": ends} if ends and ends != "exact" else {})


def _other_cells(at: BrandAtCommit, *, has_scored_counts: bool) -> dict[str, str]:
    """Those that not every table has."""
    row = at.brand_score
    counts = at.counts if has_scored_counts else row
    unseen = unseen_points(row)
    return {
        "95% interval": figures.interval(row, next(iter(row.scores), "")) or "",
        "Unseen": f"+{number(unseen)}" if unseen else "0",
        "Tokens a page (est.)": formatting.estimate(row.cost["tokens"]) if row.cost else "n/a",
        "Scored checks passed": f"{counts.passed} of {counts.measured}",
        "Passed / measured": f"{counts.passed} / {counts.measured}",
        "Not measured": str(counts.not_measured),
    }


def _unranked_row(line: Element, row: BrandScore) -> Iterator[Figure]:
    yield from compared(f"{row.name}: rank", "unranked", formatting.rank(row))
    yield from figures.basis(row.name, text_of(line), row)
    scores = " ".join(text_of(score) or "" for score in line.select(":scope > b:not(:first-child)"))
    if scores:
        expected = " ".join(number(value) for value in row.scores.values() if value is not None)
        yield from compared(f"{row.name}: score", scores, expected)


def _closed_row(line: Element, row: BrandScore) -> Iterator[Figure]:
    rank = formatting.rank(row) if row.rank else "–"
    yield from compared(f"{row.name}: rank", text_of(line.select_one("td:first-child")), rank)
    scores = " ".join(figures.score(row, name) for name in row.scores)
    yield from compared(f"{row.name}: score", text_of(line.select_one("td:last-child"), "small"), scores)
    yield from figures.basis(row.name, text_of(line), row)
