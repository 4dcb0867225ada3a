"""Diffs and histories for a terminal."""

from collections.abc import Sequence
from dataclasses import astuple

from proofboard.cli.render.terminal import heading, say, say_paragraphs, table
from proofboard.reports.changes.diff import Diff
from proofboard.reports.changes.excerpts import ChangedLines
from proofboard.reports.changes.history import HistoryPoint
from proofboard.reports.changes.parts import Part, State
from proofboard.reports.changes.score_change import ScoreChange
from proofboard.reports.changes.site_points import site_tenths
from proofboard.reports.wording import INTERVAL_MEANING, count, is_range, outcome_words, rank_text, score_text

_MOST_MOVERS = 15
_MOST_PAGES = 10


def _state(verdict: State | None) -> str:
    return f"{verdict.status.replace('_', ' ')} ({outcome_words(verdict.outcome)})" if verdict else "not in the rubric"


def _move(found: Diff, change: ScoreChange) -> str:
    if not change.score:
        return "verdicts changed"
    points = f" ({change.points:+.1f})" if None not in (change.before, change.after) else ""
    before, after = found.intervals(change)
    return f"{change.score} {score_text(change.before, before)} -> {score_text(change.after, after)}{points}"


def _causes(parts: Sequence[Part]) -> str:
    """Short: the points by cause, naming the check that weighs most."""
    pieces = []
    for cause in dict.fromkeys(part.cause for part in parts):
        own = [part for part in parts if part.cause == cause]
        largest = own[0]
        checks = largest.check or "arithmetic"
        if len(own) > 1:
            checks += f" and {len(own) - 1} more"
        if largest.pages:
            checks += f" ({largest.pages[0].url}{', ...' if len(largest.pages) > 1 else ''})"
        points = sum(part.tenths for part in own) / 10
        pieces.append(f"{cause} {points:+.1f}: {checks}" if points else f"{cause}: {checks}")
    return "; ".join(pieces)


def print_diff(found: Diff) -> None:
    """Print each change of score with its parts, then the ranks and the events."""
    start, end = found.start, found.end
    say(f"From {start.commit[:10]} ({start.record.time}) to {end.commit[:10]} ({end.record.time})")
    if start.commit == end.commit:
        say("That is one and the same crawl, so there is nothing to compare.")
    elif not (found.changes or found.ranks or found.events):
        say("No verdict, score or rank changed.")
    for change in found.changes:
        heading(f"{change.name} in {change.market}, {change.rubric}: {_move(found, change)}")
        if change.since:
            say(f"Its score was withheld. This compares with the last one shown, of {change.since.time[:10]}.")
        shown: list[ChangedLines] = []
        for part in change.shown_parts:
            # Beside parts that moved the score, the lines behind one that did not are noise. --json has them.
            in_full = bool(part.tenths or not change.points)
            _print_part(part, None not in (change.before, change.after), in_full)
            # When only the denominator moved, the lines belong to the check that this one builds on.
            if in_full and not (part.after and part.after.reason == "dependency_unmeasured"):
                fresh = [lines for lines in part.lines() if lines not in shown]
                _print_lines(fresh)
                shown += fresh
        if idle := len(change.parts) - len(change.shown_parts):
            say(f"{'':8}The method changed for {idle} other checks, which moved no points. --json lists them.")
    if found.ranks:
        heading("Ranks")
    for move in found.ranks:
        why = "its own score changed" if move.cause == "score" else "its score held, and rivals moved"
        more = len(move.rivals[5:]) + move.more_rivals
        rivals = f" (changed places with {', '.join(move.rivals[:5])}{f' and {more:,} more' if more else ''})"
        ranks = f"{rank_text(move.before, move.rank_range_before)} -> {rank_text(move.after, move.rank_range_after)}"
        say(f"  {move.brand} in {move.market}: {ranks}, {why}{rivals if move.rivals else ''}")
    if any(is_range(ends) for change in found.changes for ends in found.intervals(change)):
        say()
        say(INTERVAL_MEANING)
    if found.events:
        heading("Brands")
    for event in found.events:
        say_paragraphs(f"  {event.brand} in {event.market} {event.words}. ", event.reason or "")
    if start.commit != end.commit and start.kind == "bridge" and not any(change.since for change in found.changes):
        say()
        say(f"The method changed just before. For its effect: proofboard diff {start.commit[:10]}^ {start.commit[:10]}")


def _print_part(part: Part, with_points: bool, in_full: bool) -> None:
    points = f"{part.points:+6.1f}" if with_points else " " * 6
    states = f": {_state(part.before)} -> {_state(part.after)}" if part.check and part.before != part.after else ""
    say(f"{points}  {part.cause:<11}  {part.check or 'arithmetic'}{states}")
    say(f"{'':21}{part.summary}")
    if not in_full:
        return
    for page in part.pages[:_MOST_PAGES] if len(part.pages) > 1 else ():
        own = f"{page.points:+.1f} " if with_points and page.points else ""
        results = (outcome_words(result or "not sampled") for result in (page.before, page.after))
        say(f"{'':23}{own}{page.url}: {' -> '.join(results)}")
    if part.pages[_MOST_PAGES:]:
        say(f"{'':23}and {count(len(part.pages) - _MOST_PAGES, 'more page')}, which --json lists")


def _print_lines(excerpts: Sequence[ChangedLines]) -> None:
    for lines in excerpts:
        say(f"{'':21}{lines.address}")
        for line in lines.lines:
            if line.after_gap:
                say(f"{'':25}...")
            say(f"{'':23}{line.sign} {line.text}", {"-": "fail", "+": "pass"}.get(line.sign))
        if lines.more:
            say(f"{'':23}and {count(lines.more, 'other changed line')}")


def print_history(points: Sequence[HistoryPoint]) -> None:
    """Print a table of a brand's crawls for each of its markets."""
    for market in dict.fromkeys(point.at.market for point in points):
        own = [point for point in points if point.at.market == market]
        heading(f"{own[-1].at.brand_score.name} in {market}")
        rows = []
        for point in own:
            crawl, brand_score = point.at.snapshot, point.at.brand_score
            causes = _causes([part for change in point.changes for part in change.shown_parts])
            scores = (score_text(score, brand_score.intervals.get(name)) for name, score in brand_score.scores.items())
            rows.append(
                [
                    *(crawl.time, crawl.commit[:10], crawl.kind, "{} v{}".format(*point.method)),
                    *(rank_text(brand_score.rank, brand_score.rank_range), " / ".join(scores) or None),
                    "/".join(map(str, astuple(point.at.counts))),
                    point.crawled_at[:10],
                    "; ".join(filter(None, [causes, *(event.event for event in point.events)])),
                ]
            )
        header = ["Time", "Commit", "Kind", "Rubric", "Rank", "Score", "Passed/measured/not", "Crawled", "Change"]
        table(header, rows, right=[4, 5])
    if any(is_range(ends) for point in points for ends in point.at.brand_score.intervals.values()):
        say(INTERVAL_MEANING)


def print_movers(found: Diff) -> None:
    """Print a crawl's events and its largest moves, those that a site made first."""
    lines = [f"{event.brand} in {event.market}: {event.event}" for event in found.events]
    for change in sorted(found.changes, key=lambda change: (-abs(site_tenths(change)), -abs(change.points))):
        causes = _causes(change.shown_parts) or "method"
        lines.append(f"{change.brand} in {change.market}: {_move(found, change)}, {causes}")
    for line in lines[:_MOST_MOVERS] or ["No verdict changed."]:
        say(f"  {line}")
    if lines[_MOST_MOVERS:]:
        say(f"  and {len(lines) - _MOST_MOVERS} more: proofboard diff {found.start.commit[:10]}")
