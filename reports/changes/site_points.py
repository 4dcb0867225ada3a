"""How much of a change of score a brand's own site made. Movers, arrows and headlines go by this."""

from proofboard.reports.changes.score_change import ScoreChange


def site_tenths(change: ScoreChange) -> int:
    """In tenths of a point. After a redraw, a rise counts only as far as the fresh sample bears it out."""
    by_site = sum(part.tenths for part in change.parts if part.cause == "site")
    if by_site <= 0:
        return by_site
    # A redraw's parts start and end in one crawl.
    by_redraws = sum(part.tenths for part in change.parts if part.start.snapshot is part.end.snapshot)
    return max(by_site + min(by_redraws, 0), 0)
