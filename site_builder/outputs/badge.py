"""A brand's SVG badge. It says what it measures, with the rank and its range, ceiling, counts, date and rubric."""

import unicodedata

from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.scores.scorecard import unseen_points
from proofboard.reports.wording import number, shortened
from proofboard.site_builder.model.context import Asset
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import rank
from proofboard.site_builder.rendering.renderer import Renderer

_NARROW = " ijlftrI.,:;!|'’()[]/·-"
_WIDE = "MWmw@%…ШЩЖЮшщжю"
_LONGEST_NAME = 32


def badge(renderer: Renderer, scorecard: str, at: BrandAtCommit) -> Asset:
    """The badge that goes with the scorecard at that address."""
    row = at.brand_score
    name = shortened(row.name, _LONGEST_NAME)
    crawled = at.snapshot.record.visits[row.id].crawled_at[:10]
    scores = [number(score) for score in row.scores.values()]
    withheld = all(score is None for score in row.scores.values())
    value = (
        "unranked" if row.unranked and withheld else " / ".join(scores) or f"{at.counts.passed} of {at.counts.measured}"
    )
    names = f" ({' / '.join(row.scores)})" if len(scores) > 1 else ""
    status = at.listing.about(row.id).status
    marks = "".join(f" · {mark}" for mark in ("capped" if row.caps else None, status) if mark).replace("-", " ")
    measure = "docs that reach AI agents" if at.rubric.stages else "readiness for AI agents"
    place = f" · rank {rank(row)}" if row.rank else ""
    heading = f"{name}: {measure}{names}{place}{marks}"
    detail = f"{at.rubric_id} v{at.method[1]} · {at.counts} · {crawled}"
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
        heading_width=_width(heading, 12),
        detail_width=_width(detail, 9.3),  # it is not bold
        value_width=max(_width(value, 17), _width(scale, 9)) + 20,
    )


def closed_badge(renderer: Renderer, scorecard: str, name: str, why: str, scored: str | None) -> Asset:
    """For a brand that is no longer scored. `scored` is the time of the visit that gave its last score, if any did."""
    heading = f"{shortened(name, _LONGEST_NAME)}: {why}"
    detail = f"Last scored on {scored[:10]}" if scored else "Never scored"
    values = {"heading": heading, "heading_width": _width(heading, 12), "detail": detail}
    return renderer.asset("closed_badge.svg", scorecard + paths.BADGE, **values)


def _width(text: str, size: float) -> int:
    """About the width of bold Helvetica. The badge makes the text that wide, whatever font the reader has."""
    return round(size * sum(map(_letter_width, text)))


def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if letter in _WIDE or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.3 if letter in _NARROW else 0.72 if letter.isupper() else 0.58
