"""The list of crawls, and their pages with the movers, the causes and the lines that changed."""

from collections.abc import Iterator

from proofboard.reports.changes.excerpts import ChangedLines
from proofboard.reports.changes.parts import Part
from proofboard.reports.changes.score_change import ScoreChange
from proofboard.site_builder.model.context import Asset, Page
from proofboard.site_builder.model.site_history import Step
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

MAX_LISTED = 1000
"""A market's movers, events and rank moves on one page. `proofboard diff` has the rest."""
_QUIET = "This crawl moved nothing. See its row."
_MAX_EXPLAINED = 8  # finding the lines that changed parses both bodies, so it is done for a move's largest parts


def change_pages(renderer: Renderer) -> Iterator[Page | Asset]:
    """The list of crawls, and their pages. A crawl that moved nothing has a page only while it is the latest."""
    steps = renderer.site_history.steps
    paged = [step for step in steps if step is steps[-1] or not step.is_quiet]
    commits = {step.crawl.commit for step in paged}
    description = "Every crawl of this board, with the scores that moved and the cause of each move."
    html = renderer.html("changes.html", paths.CHANGES, steps=steps[::-1], title_of=_kind, paged=commits)
    yield Page(paths.CHANGES, "Changes", description, html, renderer.latest.time, menu="Changes")
    for earlier, step, later in zip([None, *paged], paged, [*paged[1:], None], strict=False):
        yield _crawl_page(renderer, step, earlier, later)
    for commit in (step.crawl.commit for step in steps if step.crawl.commit not in commits):
        yield from renderer.forward_with_copy(paths.crawl(commit), f"{paths.CHANGES}#c-{paths.short(commit)}", _QUIET)


def _crawl_page(renderer: Renderer, step: Step, earlier: Step | None, later: Step | None) -> Page:
    crawl = step.crawl
    path = paths.crawl(crawl.commit)
    title = f"{_kind(step)} of {crawl.time[:10]}"
    description = f"The scores that moved in commit {paths.short(crawl.commit)}, with each check's points and cause."
    rows = [(id, row) for id, own in renderer.method_history.items() for row in own if row.commit == crawl.commit]
    values = {"step": step, "earlier": earlier, "later": later, "lines_of": _lines, "most": MAX_LISTED}
    html = renderer.html("crawl.html", path, title=title, method_rows=[one for one in rows if one[1].impact], **values)
    return Page(path, title, description, html, crawl.time)


def _kind(step: Step) -> str:
    if step.is_bridge:
        return "Change of method"
    return step.crawl.kind.capitalize() if step.crawl.record.fetched else "Update"


def _lines(change: ScoreChange) -> list[tuple[Part, ChangedLines]]:
    """Each excerpt once, with the part that it explains. A check that only lost its prerequisite has none."""
    parts = [
        part
        for part in change.parts
        if part.cause != "method" and part.after and part.after.reason != "dependency_unmeasured"
    ]
    found: list[tuple[Part, ChangedLines]] = []
    explained = [part for part in parts if part.tenths] or [part for part in parts if part.cause != "sample"][:1]
    for part in explained[:_MAX_EXPLAINED]:
        found += [(part, lines) for lines in part.lines() if lines not in (shown for _, shown in found)]
    return found
