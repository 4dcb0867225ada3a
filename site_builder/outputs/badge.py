"""A brand's SVG badge. It says what it measures, with the rank and its range, ceiling, counts, date and rubric."""

from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.scores.scorecard import unseen_points
from proofboard.reports.wording import number, shortened
from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import rank
from proofboard.site_builder.rendering.renderer import Renderer

_LETTER_WIDTH = 6.0
_LONGEST_NAME = 32


def badge(renderer: Renderer, scorecard: str, at: BrandAtCommit) -> Asset:
    """The badge that goes with the scorecard at that address."""
    row = at.brand_score
    name = shortened(row.name, _LONGEST_NAME)
    crawled = at.snapshot.record.visits[row.id].crawled_at[:10]
    scores = [number(score) for score in row.scores.values()]
    withheld = all(score is None for score in row.scores.values())
    value = "unranked" if row.unranked and withheld else " / ".join(scores) or f"{row.passed} of {row.measured}"
    names = f" ({' / '.join(row.scores)})" if len(scores) > 1 else ""
    status = at.listing.about(row.id).status
    marks = "".join(f" · {mark}" for mark in ("capped" if row.caps else None, status) if mark).replace("-", " ")
    measure = "docs that reach AI agents" if at.rubric.stages else "readiness for AI agents"
    place = f" · rank {rank(row)}" if row.rank else ""
    heading = f"{name}: {measure}{names}{place}{marks}"
    counts = f"{row.passed} passed of {row.measured} measured, {row.not_measured} not measured"
    detail = f"{at.rubric_id} v{at.method[1]} · {counts} · {crawled}"
    unseen = unseen_points(row)
    scale = "" if withheld else "of 100"
    if unseen:
        scale = f"up to {number((row.score or 0) + unseen)}"
    return renderer.asset(
        "badge.svg",
        scorecard + paths.BADGE,
        row=row,
        value=value,
        scale=scale,
        heading=heading,
        detail=detail,
        text_width=round(max(_LETTER_WIDTH * 1.12 * len(heading), _LETTER_WIDTH * 0.82 * len(detail))),
        value_width=round(_LETTER_WIDTH * 1.7 * len(value)) + 20,
    )
