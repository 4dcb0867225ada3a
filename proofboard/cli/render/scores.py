"""Leaderboards and scorecards for a terminal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from datetime import UTC, datetime
from math import ceil
from typing import TYPE_CHECKING

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.cli.render.terminal import heading, say, say_paragraphs, table
from proofboard.evidence.records.crawl import Editorial
from proofboard.reports.actions.fix_spec import failing_subjects
from proofboard.reports.scores.conformance import conformance
from proofboard.reports.scores.funnel import PageRow
from proofboard.reports.scores.scorecard import CitedFetch, Result, Scorecard, is_scored, unseen_points
from proofboard.reports.scores.separation import Separation
from proofboard.reports.wording import INTERVAL_MEANING, count, is_range, rank_text, score_text

if TYPE_CHECKING:
    from proofboard.reports.scores.leaderboard import Leaderboard

BAR_LEGEND = (
    "Sizes are in characters. In the bars, . is menu, = is content, and x is content after the first 50,000 characters."
)
_BAR_WIDTH = 20
_MOST_LINES = 10
_MOST_PAGES = 15


def percent(share: float | None) -> str | None:
    """A share with its sign, or None for an empty cell."""
    return None if share is None else f"{share:g}%"


def _age(stamp: str) -> str:
    hours = int((datetime.now(UTC) - datetime.fromisoformat(stamp)).total_seconds() // 3600)
    if hours < 1:
        return "just now"
    return f"{count(hours, 'hour')} ago" if hours < 48 else f"{count(hours // 24, 'day')} ago"


def _score(brand_score: BrandScore, name: str) -> str:
    notes = [brand_score.grades.get(name), f"cap {brand_score.caps[name]:g}" if name in brand_score.caps else None]
    score = score_text(brand_score.scores[name], brand_score.intervals.get(name))
    return score + (f" ({', '.join(filter(None, notes))})" if any(notes) else "")


def ranking_text(row: BrandScore) -> str:
    """The score that ranks, with its interval."""
    return score_text(row.score, row.intervals.get(next(iter(row.scores), "")))


def _is_sampled(row: BrandScore) -> bool:
    return any(map(is_range, row.intervals.values()))


def print_leaderboard(board: "Leaderboard") -> None:
    """Print one leaderboard, and what a reader should know about it."""
    rubric = board.rubric
    record = board.snapshot.record
    market = board.market
    heading(f"{market.name}: {rubric.id} v{rubric.version}, commit {board.snapshot.commit[:10]} of {record.time}")
    names = [score.id for score in rubric.scores]
    details = ["Unseen", "Reach", "Ease", "Tokens"] if rubric.stages else ["Passed", "Measured", "Not measured"]
    header = ["Rank", "Brand", "Id", *map(str.capitalize, names), *details, "Crawled"]
    rows = [
        [
            *(rank_text(row.rank, row.rank_range), _marked_name(board, row), row.id),
            *(_score(row, name) for name in names),
            *(_reach_cells(row) if rubric.stages else astuple(board.position(row).counts)),
            _age(record.visits[row.id].crawled_at),
        ]
        for row in board.brand_scores
    ]
    # Beside an interval or a range, the figures line up on the left.
    has_intervals = any(map(_is_sampled, board.brand_scores))
    has_ranges = any(is_range(row.rank_range) for row in board.brand_scores)
    figures = range(3 + len(names) if has_intervals else 3, len(header) - 1)
    table(header, rows, right=figures if has_ranges else [0, *figures])
    if has_intervals:
        say(INTERVAL_MEANING)
    for pair in board.separations():
        say(pair.summary)
    if any(row.cost for row in board.brand_scores):
        say("Tokens: our estimate of what a typical page costs an agent.")
    if any(map(unseen_points, board.brand_scores)):
        say("Unseen: the points up to a brand's ceiling, which is its score if all that we could not see had passed.")
    for row in board.brand_scores:
        if reason := board.position(row).why_unranked:
            say(f"Unranked: {row.name}. {reason}")
        for note in market.about(row.id).notes[-1:]:
            say_paragraphs(f"{'Reply from' if note.by == 'brand' else 'Note on'} {row.name}, {note.date}: ", note.text)
    if board.degraded:
        say(f"Not counted in that crawl, because they failed on our side: {', '.join(board.degraded)}")
    if board.waiting:
        say(f"Not crawled yet: {', '.join(board.waiting)}")


def _marked_name(board: "Leaderboard", row: BrandScore) -> str:
    status = board.market.about(row.id).status or ""
    marks = list(filter(None, ("own brand" if row.id == board.market.own else "", status.replace("-", " "))))
    return f"{row.name} ({', '.join(marks)})" if marks else row.name


def _reach_cells(row: BrandScore) -> tuple[str | None, ...]:
    unseen = unseen_points(row)
    shares = (None if share is None else f"{share:.1f}%" for share in (row.reach, row.ease))
    return f"+{unseen:.1f}" if unseen else None, *shares, f"{row.cost['tokens']:,}" if row.cost else None


def headline(card: Scorecard) -> list[str]:
    """The scores, and what a reader should know about them. These lines hold no crawled text."""
    brand_score = card.brand_score
    rubric = card.rubric
    manifest = card.manifest
    scores = ", ".join(f"{name} {_score(brand_score, name)}" for name in brand_score.scores) or "no score"
    if brand_score.reach is not None and brand_score.ease is not None:
        scores += f" (reach {brand_score.reach:g}%, ease {brand_score.ease:g}%)"
    lines = [f"{rubric.id} v{rubric.version}: {scores}"]
    if _is_sampled(brand_score):
        lines.append("We are 95% sure that reading every known page would give a score within that interval.")
    if parts := _ease_parts(card):
        lines.append(f"The parts of ease: {parts}.")
    if cost := brand_score.cost:
        tokens, wasted = cost["tokens"], cost["wasted"]
        lines.append(f"By our estimate a typical page costs {tokens:,} tokens, of which {wasted:,} are not content.")
    if unseen := unseen_points(brand_score):
        lines.append(
            f"It would be {(brand_score.score or 0) + unseen:.1f} if all that we could not see had passed: its ceiling."
        )
    lines.append(f"{str(card.counts).capitalize()}. Crawled {_age(manifest.crawled_at)}.")
    if reason := card.why_unranked:
        lines.append(f"Unranked. {reason}")
    if manifest.held:
        lines.append(f"{count(len(manifest.held), 'URL')} did not answer this time, so an earlier answer is held.")
    if any(fetch.from_folder for fetch in manifest.fetches):
        lines.append("The site was read from a build folder, so what only its host can set was not judged.")
    elif manifest.routed:
        lines.append("Some of the evidence was routed: it was fetched from a stand-in server, not the real site.")
    return lines


def _ease_parts(card: Scorecard) -> str:
    rubric = card.rubric
    if not rubric.draws_evenly:
        return ""
    of_reach = {rubric.by_check[stage].group for stage in rubric.stages}
    groups = card.brand_score.groups.items()
    return ", ".join(f"{name} {share:g}%" for name, share in groups if share is not None and name not in of_reach)


def stake_text(card: Scorecard, result: Result) -> str:
    """What fixing a check would gain, in words."""
    if not result.entry.weight:
        return "not scored"
    gains = card.stake(result.id).items()
    about = "about " if card.stake_is_estimate(result.id) else ""
    said = [f"{about}{points:.1f} {'points' if name == 'overall' else name} at stake" for name, points in gains]
    if tokens := card.tokens_at_stake(result.id):
        said.append(f"about {tokens:,} tokens a page to save")
    return ", ".join(said)


def fetch_text(cited: CitedFetch) -> str:
    """A cited fetch on one line: its request, its answer and its hash."""
    fetch = cited.fetch
    answer = fetch.error.cause if fetch.error else fetch.status
    held = f", held from {fetch.time[:10]}" if fetch.held else ""
    digest = f", sha256 {fetch.body.sha256[:12]}" if fetch.body else ""
    return f"{fetch.request.key} ({answer}{digest}{held})"


def split_problems(card: Scorecard) -> tuple[list[Result], list[Result]]:
    """The problems that count, and those of checks that the rubric only reports."""
    scored = [result for result in card.to_do if result.is_problem]
    return scored, [result for result in card.problems if not is_scored(card.rubric, result.entry)]


def scored_count(card: Scorecard, results: Sequence[Result]) -> str:
    """How many of these checks count, and how many more are only reported."""
    scored = sum(is_scored(card.rubric, result.entry) for result in results)
    return f"{scored}, and {len(results) - scored} not scored" if scored < len(results) else str(scored)


def sample_text(card: Scorecard) -> str:
    """The sentence on where the sampled pages came from."""
    return "These are the pages that the baseline read." if card.rubric.sampling.pages else card.sample_summary or ""


def page_cells(pages: Sequence[PageRow]) -> list[list[str | None]]:
    """Each page's result, credit, sizes, bar and URL. All bars have one scale."""
    longest = max([1, *((page.menu or 0) + (page.content or 0) for page in pages)])

    def bar(page: PageRow) -> str:
        past = page.past_window or 0
        parts = {".": page.menu or 0, "=": (page.content or 0) - past, "x": past}
        return "".join(mark * ceil((_BAR_WIDTH - 2) * size / longest) for mark, size in parts.items())

    return [
        [
            *(page.label, f"{page.credit:.0%}"),
            *(None if size is None else f"{size:,}" for size in (page.menu, page.content, page.past_window)),
            *(bar(page), page.url),
        ]
        for page in pages
    ]


def print_scorecard(card: Scorecard, market: str | None = None) -> None:
    """Print a brand's scores, its problems with their evidence, and its other checks."""
    rank = rank_text(card.brand_score.rank, card.brand_score.rank_range)
    place = f", rank {rank} in {market}" if market and rank else ""
    heading(f"{card.brand_score.name} ({card.manifest.brand.home}){place}")
    for line in headline(card):
        say(line)
    if card.funnel:
        _print_funnel(card)
    scored, unscored = split_problems(card)
    heading(f"Problems ({len(scored)})")
    if card.rubric.stages and card.to_do[1:]:
        say("  The points at stake are what fixing that one problem would gain. They do not add up.")
    for result in card.to_do:
        if result is card.access:
            say(f"  NOT SEEN {result.id} (no failure, {stake_text(card, result) or 'the score is withheld'})")
            _print_details(card, result)
            continue
        listing = result.listing
        facts = ", ".join(filter(None, (f"{listing.severity} severity", stake_text(card, result), listing.level)))
        say(f"  {result.shown_status.upper()} {result.id} ({facts})", result.shown_status)
        _print_details(card, result)
    if unscored:
        heading(f"Not scored, for information ({len(unscored)})")
    for result in unscored:
        say(f"  {result.id} ({'warning' if result.shown_status == 'warn' else 'not met'}, {result.listing.level})")
        say(f"       {result.summary}")
        say(f"       Fix: {result.fix}")
    if card.rubric.practices:
        heading("Conformance")
        practices = conformance(card.rubric, card.verdicts)
        rows = [(row.practice.id, row.practice.level, row.status, row.practice.title) for row in practices]
        table(["Practice", "Level", "Status", "Title"], rows)
    for title, status in (("Passed", "pass"), ("Not measured", "not_measured")):
        results = sorted(card.with_status(status), key=lambda result: not is_scored(card.rubric, result.entry))
        if results:
            heading(f"{title} ({scored_count(card, results)})")
        for result in results:
            say(f"  {result.id}{_how_it_counts(card, result)}: {result.summary}")
    heading("Crawlers, by robots.txt")
    crawlers = [(row.name, row.agent.purpose, row.access, row.deciding, row.cost or "") for row in card.crawlers]
    table(["Agent", "Purpose", "Access", "Deciding line", "Effect of blocking it"], crawlers)


def print_surer(census_command: str | None, separations: Sequence[Separation] = ()) -> None:
    """Print how to narrow a score's interval, and what would separate the brand from its neighbours."""
    if census_command or separations:
        heading("To be surer")
    for pair in separations:
        say(f"  {pair.summary}")
    if census_command:
        say(f"  To score every page: {census_command}")


def _how_it_counts(card: Scorecard, result: Result) -> str:
    if not is_scored(card.rubric, result.entry):
        return " [not scored]"
    if result.verdict.measured or result.id in card.rubric.stages:
        return ""
    return " [earns nothing]" if card.rubric.stages and result.verdict.gap != "excused" else " [left out of the score]"


def _print_funnel(card: Scorecard) -> None:
    heading("How much of the docs reaches an agent")
    rows = []
    for stage in card.funnel:
        proven, most = (round(_BAR_WIDTH * share / 100) for share in (stage.remaining, stage.ceiling))
        rows.append((stage.label, percent(stage.share), percent(stage.remaining), "=" * proven + "?" * (most - proven)))
    table(["Stage", "Lets through", "Left", ""], rows, right=[1, 2])
    if card.funnel[-1].ceiling > card.funnel[-1].remaining:
        say("? is what our crawler could not see. It earns nothing, and is not a failure.")
    heading(f"Pages ({len(card.pages):,})")
    say(sample_text(card))
    pages = card.pages
    if len(pages) > _MOST_PAGES:
        results = Counter(page.label for page in pages).most_common()
        say(" ".join(f"{label}: {amount:,}." for label, amount in results))
        say(f"These {_MOST_PAGES} have the least credit, then the longest menus. --json lists all.")
        pages = sorted(pages, key=lambda page: (page.credit, -(page.menu or 0)))[:_MOST_PAGES]
    table(["Result", "Credit", "Menu", "Content", "Past window", "", "Page"], page_cells(pages), right=[1, 2, 3, 4])
    say(BAR_LEGEND)


def _print_details(card: Scorecard, result: Result) -> None:
    pages = list(failing_subjects(card, result).values())
    is_by_page = result.id in card.rubric.stages or result is card.access
    _print_lines(pages if is_by_page and pages else [result.summary, *(pages if len(pages) > 1 else ())])
    evidence = []
    shown = None
    for cited in result.cited_fetches:
        if cited.fetch is not shown:
            evidence.append(f"Evidence: {fetch_text(cited)}{f' in {cited.path}' if cited.path else ''}")
        if cited.line:
            evidence.append(f"  line {cited.line}: {cited.text}")
        shown = cited.fetch
    _print_lines(evidence)
    say(f"       Fix: {result.fix}")


def _print_lines(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_LINES]:
        say(f"       {line}")
    if len(lines) > _MOST_LINES:
        say(f"       ... and {count(len(lines) - _MOST_LINES, 'more line')}, which --json gives.")


def print_notes(about: Editorial) -> None:
    """Print the publisher's notes on a brand, and the brand's replies."""
    if about.notes:
        heading(f"Notes ({about.status.replace('-', ' ')})" if about.status else "Notes")
    for note in about.notes:
        author = "the brand's reply" if note.by == "brand" else "from the publisher"
        say_paragraphs(f"  {note.date}, {author}: ", note.text)
