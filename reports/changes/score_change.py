"""One brand's change of score over a run of crawls."""

from dataclasses import dataclass, replace

from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import BrandAtCommit, CauseKind, brand_at
from proofboard.reports.changes.legs import Leg, is_unchanged, legs
from proofboard.reports.changes.parts import Part, parts_between
from proofboard.reports.changes.span import Span
from proofboard.reports.commits.snapshot import Snapshot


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
    if is_unchanged(before, after):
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
        way = [Leg(end, start, is_bridge) for start, end, is_bridge in reversed(legs(span, after, before, rubric))]
    else:
        way = legs(span, before, after, rubric)
    changes = []
    ids: list[str | None] = [score.id for score in after.rubric.scores]
    for place, score_id in enumerate(ids or [None]):
        old = before.score_like(score_id, not place)
        was = before.brand_score.scores[old.id] if old else None
        now = after.brand_score.scores[score_id] if score_id else None
        parts = [part for leg in way for part in parts_between(*leg, score_id, not place)]
        if was is None or now is None:
            parts = [replace(part, tenths=0) for part in parts]
        if parts or was != now:
            parts.sort(key=lambda part: -abs(part.tenths))
            brand = after.brand_score
            changes.append(ScoreChange(after.market, brand.id, brand.name, after.rubric_id, score_id, was, now, parts))
    return changes
