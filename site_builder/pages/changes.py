"""The list of crawls, and their pages with the movers, the causes and the lines that changed."""

from collections.abc import Iterator

from proofboard.reports.changes.excerpts import ChangedLines
from proofboard.reports.changes.score_change import ScoreChange
from proofboard.site_builder.model.context import Asset, Page
from proofboard.site_builder.model.site_history import Step
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

MAX_LISTED = 1000
"""A market's movers, events and rank moves on one page. `proofboard diff` has the rest."""
_QUIET = "This crawl moved nothing. See its row."
_MAX_EXPLAINED = 5  # finding the lines that changed parses both bodies, so it is done for a move's largest parts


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
    values = {"step": step, "earlier": earlier, "later": later, "lines_of": _lines, "most": MAX_LISTED}
    return Page(path, title, description, renderer.html("crawl.html", path, title=title, **values), crawl.time)


def _kind(step: Step) -> str:
    if step.is_bridge:
        return "Change of method"
    return step.crawl.kind.capitalize() if step.crawl.record.fetched else "Update"


def _lines(change: ScoreChange) -> list[tuple[str | None, ChangedLines]]:
    """Each changed fetch once, with the check it explains. A check that only lost its prerequisite has none."""
    parts = [
        part
        for part in change.parts
        if part.cause not in ("method", "sample") and part.after and part.after.reason != "dependency_unmeasured"
    ]
    found: dict[str, tuple[str | None, ChangedLines]] = {}
    explained = [part for part in parts if part.tenths] or parts[:1]
    for place, part in enumerate(explained[:_MAX_EXPLAINED]):
        for lines in part.lines()[: 1 if place else 2]:
            found.setdefault(lines.url, (part.check, lines))
    return list(found.values())
