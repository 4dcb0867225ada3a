"""One brand's change of score over a run of crawls."""

from dataclasses import dataclass, replace
from itertools import pairwise

from proofboard.checks.scoring.brand_score import AWAITING_CRAWL
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import BrandAtCommit, CauseKind, brand_at, cause_of_new_pages
from proofboard.reports.changes.parts import Part, parts_between
from proofboard.reports.changes.span import Span
from proofboard.reports.commits.snapshot import Snapshot

Leg = tuple[BrandAtCommit, BrandAtCommit, bool]
"""A stretch of a brand's history, and whether it is a bridge."""


@dataclass(frozen=True, slots=True)
class ScoreChange:
    """How one score of one brand moved. If it is withheld on either side, every part has 0 points."""

    market: str
    brand: str
    name: str
    rubric: str
    score: str | None
    before: float | None
    after: float | None
    parts: list[Part]
    since: Snapshot | None = None
    """The crawl that `before` comes from, if the score was withheld between that crawl and this change."""

    @property
    def points(self) -> float:
        return sum(part.tenths for part in self.parts) / 10

    @property
    def shown_parts(self) -> list[Part]:
        """The parts to show. A new rubric touches most checks, so if many of those moved nothing, they are left out."""
        telling = [part for part in self.parts if part.cause != "method" or part.tenths]
        return telling if len(self.parts) - len(telling) > 3 else self.parts

    def points_from(self, *causes: CauseKind) -> float:
        return sum(part.tenths for part in self.parts if part.cause in causes) / 10

    def to_json(self, *, with_lines: bool = True) -> Json:
        shown = {key: getattr(self, key) for key in ("market", "brand", "name", "rubric", "score", "before", "after")}
        shown["since"] = self.since and self.since.commit
        return shown | {"causes": [part.to_json(with_lines=with_lines) for part in self.parts]}


def explain(span: Span, before: BrandAtCommit, after: BrandAtCommit, rubric: str | None) -> list[ScoreChange]:
    """One brand's changes over a span. A score that was withheld is compared with the last one shown."""
    if _same(before, after):
        return []
    returned = before.brand_score.score is None and after.brand_score.score is not None
    found = _last_shown(span, before, rubric) if returned and not span.backwards else None
    if found:
        longer, shown = found
        if changes := _explain(longer, shown, after, rubric):
            return [replace(change, since=shown.snapshot) for change in changes]
    return _explain(span, before, after, rubric)


def _last_shown(span: Span, at: BrandAtCommit, rubric: str | None) -> tuple[Span, BrandAtCommit] | None:
    skipped = []
    for crawl in span.earlier():
        skipped.append(crawl)
        then = brand_at(crawl, at.market, rubric, at.brand_score.id)
        if not then:
            break
        if then.brand_score.score is not None:
            return Span([*reversed(skipped), *span.crawls]), then
    return None


def _explain(span: Span, before: BrandAtCommit, after: BrandAtCommit, rubric: str | None) -> list[ScoreChange]:
    if span.backwards:
        legs = [(end, start, is_bridge) for start, end, is_bridge in reversed(_legs(span, after, before, rubric))]
    else:
        legs = _legs(span, before, after, rubric)
    changes = []
    ids: list[str | None] = [score.id for score in after.rubric.scores]
    for place, score_id in enumerate(ids or [None]):
        old = before.score_like(score_id, not place)
        was = before.brand_score.scores[old.id] if old else None
        now = after.brand_score.scores[score_id] if score_id else None
        parts = [part for leg in legs for part in parts_between(*leg, score_id, not place)]
        if was is None or now is None:
            parts = [replace(part, tenths=0) for part in parts]
        if parts or was != now:
            parts.sort(key=lambda part: -abs(part.tenths))
            brand = after.brand_score
            changes.append(ScoreChange(after.market, brand.id, brand.name, after.rubric_id, score_id, was, now, parts))
    return changes


def _same(one: BrandAtCommit, other: BrandAtCommit) -> bool:
    first, second = one.brand_score, other.brand_score
    return one.method == other.method and (first.digest, first.scores) == (second.digest, second.scores)


def _legs(span: Span, first: BrandAtCommit, last: BrandAtCommit, rubric: str | None) -> list[Leg]:
    """Cut a span into legs, oldest first, so that causes stay apart.

    A bridge, the brand's first crawl after one, and a crawl with a new declaration each make a leg of their own. A
    redraw makes two: what the old pages did, and then the change of sample.
    """
    brand = last.brand_score.id
    stops = {first.snapshot: first}
    is_long = len(span.crawls) > 2
    declared = first.brand if is_long and first.brand != last.brand else None
    awaited = is_long and any(verdict.reason is Reason.NOT_FETCHED for verdict in first.verdicts.values())
    bridges = set()
    redraws = set()
    for earlier, later in span.fetches_and_bridges(brand):
        cuts: tuple[Snapshot, ...] = ()
        if later.kind == "bridge":
            cuts = (earlier, later)
            awaited = True
            bridges.add(cuts)
        else:
            now = declared and later.manifest(brand).brand
            at = brand_at(later, last.market, rubric, brand) if last.rubric.draws_evenly else None
            is_redrawn = bool(at and at.brand_score.redrawn)
            cuts = (earlier, later) if awaited or now != declared or is_redrawn else ()
            if is_redrawn:
                redraws.add(later)
            declared = now
            awaited = False
        for crawl in cuts:
            if stop := brand_at(crawl, last.market, rubric, brand):
                stops[crawl] = stop
    legs = pairwise((stops | {last.snapshot: last}).values())
    found = []
    for start, end in legs:
        if end.snapshot in redraws:
            middle = replace(end, before_redraw=cause_of_new_pages(start, end))
            found += [(start, middle, False), (middle, end, False)]
        elif not _same(start, end):
            found.append((start, end, (start.snapshot, end.snapshot) in bridges))
    return _joined(found)


def _joined(legs: list[Leg]) -> list[Leg]:
    """A bridge that lacks the sampled pages has no score. It borrows them from the crawl that follows."""
    for place in range(len(legs) - 1):
        start, bridge, is_bridge = legs[place]
        _, following, following_is_bridge = legs[place + 1]
        if is_bridge and bridge.brand_score.unranked == AWAITING_CRAWL and bridge.method == following.method:
            completed = replace(bridge, completed_by=following)
            legs[place] = (start, completed, True)
            legs[place + 1] = (completed, following, following_is_bridge)
    return legs
