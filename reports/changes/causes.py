"""Why one check of one brand differs between two commits."""

from dataclasses import dataclass
from typing import Literal

from proofboard.checks.core.rubric import Rubric, Score
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.crawl import Market
from proofboard.reports.changes.split import Side
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.scorecard import Scorecard

CauseKind = Literal["site", "coverage", "sample", "declaration", "method"]
MEANINGS: dict[CauseKind, str] = {
    "site": "What the brand serves changed.",
    "coverage": "We could read more of the site than before, or less.",
    "sample": "A page entered or left the sample of the brand's docs that we read.",
    "declaration": "The board changed its listing of the brand: the domain, docs, scope, packages or repository.",
    "method": "The rubric, the scoring code or the sample's seed or size changed.",
}
_DECLARED = {"site": ("home", "docs"), "docs": ("docs", "scope"), "packages": ("packages",), "repo": ("repo",)}
_NO_SCORE = Score("", (), {}, 1, ())


@dataclass(frozen=True, slots=True)
class BrandAtCommit:
    """A brand in one market at one commit, under one rubric."""

    snapshot: Snapshot
    market: str
    rubric_id: str
    brand_score: BrandScore
    completed_by: "BrandAtCommit | None" = None
    """For a bridge that lacked some fetches: the crawl whose verdicts stand in for those that it could not give."""
    before_redraw: CauseKind | None = None
    """Set for the brand by the pages that its visit began with, to the cause of the redraw's points."""

    @property
    def rubric(self) -> Rubric:
        return self.snapshot.rubric(self.rubric_id)

    @property
    def method(self) -> tuple[str, int]:
        return self.rubric_id, self.snapshot.version(self.market, self.rubric_id)

    @property
    def verdicts(self) -> Verdicts:
        assessment = self.snapshot.assessment(self.market, self.brand_score.id)
        own = assessment.verdicts[self.rubric_id]
        if self.before_redraw and assessment.replaced:
            return own | assessment.replaced.verdicts[self.rubric_id]
        if not self.completed_by:
            return own
        later = self.completed_by.verdicts
        return {check: later[check] if one.reason is Reason.NOT_FETCHED else one for check, one in own.items()}

    @property
    def has_provisional_sample(self) -> bool:
        """Whether its pages were drawn under the method before this one."""
        sample = self.snapshot.assessment(self.market, self.brand_score.id).sample_of(self.rubric)
        return bool(sample and sample.provisional)

    @property
    def brand(self) -> Brand:
        return self.snapshot.manifest(self.brand_score.id).brand

    @property
    def listing(self) -> Market:
        return next(one for one in self.snapshot.record.markets if one.id == self.market)

    def scorecard(self) -> Scorecard:
        return Scorecard.at(self.snapshot, self.market, self.rubric_id, self.brand_score.id)

    def score_like(self, id: str | None, is_first: bool) -> Score | None:
        """Across a change of rubric, the score that ranks is compared with the score that ranked."""
        scores = self.rubric.scores
        return next((score for score in scores if score.id == id), scores[0] if scores and is_first else None)

    def side(self, score: Score | None) -> Side:
        return (score, arithmetic.terms(self.rubric, score, self.verdicts)) if score else (_NO_SCORE, {})


def brand_at(snapshot: Snapshot, market: str, rubric: str | None, brand: str) -> BrandAtCommit | None:
    """A brand at a commit, if it was scored there. With no rubric named, under the one that ranked."""
    rubric_id = snapshot.rubric_in(market, rubric)
    if not rubric_id:
        return None
    brand_score = snapshot.table(market, rubric_id).get(brand)
    return BrandAtCommit(snapshot, market, rubric_id, brand_score) if brand_score else None


def cause_of(check: str, before: BrandAtCommit, after: BrandAtCommit) -> CauseKind:
    """Why a check differs between two commits with no bridge between them."""
    if before.rubric.by_check.get(check) != after.rubric.by_check.get(check):
        return "method"
    old, new = before.verdicts[check], after.verdicts[check]
    if before.method != after.method and old.digest == new.digest:
        return "method"
    if Reason.NOT_FETCHED in (old.reason, new.reason):
        return "method"
    if _redeclared(check, before, after):
        return "declaration"
    if _is_unread(old) or _is_unread(new):
        return "coverage"
    return "coverage" if _only_coverage_differs(old, new) else "site"


def _is_unread(verdict: Verdict) -> bool:
    return verdict.unseen or verdict.reason is Reason.CHECK_DEGRADED or verdict.outcome == "service_off"


def docs_redeclared(before: BrandAtCommit, after: BrandAtCommit) -> bool:
    """Whether the board lists other docs, another scope, or another home page to find them from."""
    return before.brand.declared_docs != after.brand.declared_docs


def cause_of_new_pages(before: BrandAtCommit, after: BrandAtCommit) -> CauseKind:
    """Why other pages are in the sample."""
    if before.snapshot is after.snapshot:
        return before.before_redraw or after.before_redraw or "sample"
    if docs_redeclared(before, after):
        return "declaration"
    return "method" if before.has_provisional_sample != after.has_provisional_sample else "sample"


def _redeclared(check: str, before: BrandAtCommit, after: BrandAtCommit) -> bool:
    """The check's surface is declared differently, and it now looks at other things."""
    fields = _DECLARED[after.snapshot.catalog.checks[check].surface]
    if all(getattr(before.brand, name) == getattr(after.brand, name) for name in fields):
        return False
    old, new = before.verdicts[check], after.verdicts[check]
    if old.subjects and new.subjects:
        return not _a_subject_changed(old, new)
    return {cited.fetch for cited in old.evidence} != {cited.fetch for cited in new.evidence}


def _only_coverage_differs(old: Verdict, new: Verdict) -> bool:
    """Over several pages or links, the verdict moves when one of them can no longer be read, or can again."""
    unseen = {subject.name for verdict in (old, new) for subject in verdict.subjects if subject.unseen}
    failed_before = {one.name for one in old.subjects if one.status is Status.FAIL} - unseen
    fails_now = {one.name for one in new.subjects if one.status is Status.FAIL} - unseen
    return bool(unseen) and failed_before == fails_now and not _a_subject_changed(old, new)


def _a_subject_changed(old: Verdict, new: Verdict) -> bool:
    was = {subject.name: subject for subject in old.subjects if not subject.unseen}
    return any(not subject.unseen and was.get(subject.name, subject) != subject for subject in new.subjects)
