"""Why one check of one brand differs between two commits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from proofboard.checks.core.rubric import Rubric, Score
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.checks.inputs.sample import Sample
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.brand_score import AWAITING_CRAWL, BrandScore, Counts
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.readers.text import media_type
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.manifest import Manifest
from proofboard.evidence.records.urls import page_key
from proofboard.reports.changes.split import Side
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.scores.unranked import why_unranked

CauseKind = Literal["site", "coverage", "sample", "declaration", "method"]
MEANINGS: dict[CauseKind, str] = {
    "site": "What the brand serves changed.",
    "coverage": "We could read more of the site than before, or less.",
    "sample": "A page entered or left the sample of the brand's docs that we read.",
    "declaration": "The board changed its listing of the brand: the domain, docs, scope, packages or repository.",
    "method": "The rubric, the scoring code or the sample's seed or size changed.",
}
_DECLARED = {"site": ("home", "docs"), "docs": ("docs", "scope"), "packages": ("packages",), "repo": ("repo",)}
_BY_THE_WHOLE_SAMPLE = {"thin", "readable"}
_BY_THE_FIREWALL_TEST = ("firewall", "firewall_unseen")
_NO_SCORE = Score("", (), {}, 1, ())


@dataclass(frozen=True, slots=True)
class BrandAtCommit:
    """A brand in one market at one commit, under one rubric."""

    snapshot: Snapshot
    market: str
    rubric_id: str
    brand_score: BrandScore
    stand_ins: Verdicts | None = field(default=None, compare=False)
    """Verdicts that take the place of the commit's own, for a step on the way from one commit to the next."""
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
        return own | self.stand_ins if self.stand_ins else own

    @property
    def counts(self) -> Counts:
        return self.brand_score.scored_checks or Counts.of(self.rubric, self.verdicts)

    @property
    def why_unranked(self) -> str | None:
        return why_unranked(self.brand_score, self.rubric, lambda: self.manifest)

    @property
    def sample(self) -> Sample | None:
        return self.snapshot.assessment(self.market, self.brand_score.id).sample_of(self.rubric)

    @property
    def awaits_its_sample(self) -> bool:
        """Whether the pages that this method draws have not been fetched yet."""
        if self.brand_score.unranked == AWAITING_CRAWL:
            return True
        return bool(self.sample and self.sample.provisional)

    @property
    def manifest(self) -> Manifest:
        return self.snapshot.manifest(self.brand_score.id)

    @property
    def brand(self) -> Brand:
        return self.manifest.brand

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


def before_its_move(start: Snapshot, after: BrandAtCommit, rubric: str | None) -> BrandAtCommit | None:
    """For a brand that is new to a market: where it was in a market that it has left since."""
    brand = after.brand_score.id
    for market in start.record.markets:
        now = after.snapshot.market(market.id)
        if brand in market.brands and not (now and brand in now.brands):
            return brand_at(start, market.id, rubric, brand)
    return None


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
    return "method" if before.awaits_its_sample != after.awaits_its_sample else "sample"


def moved_pages(before: BrandAtCommit, after: BrandAtCommit) -> dict[str, str]:
    """The new URL of each sampled page that is the same below the docs' root, as in a new version's folder."""
    old, new = before.sample, after.sample
    if not (old and new and old.root and new.root) or old.pages == new.pages or docs_redeclared(before, after):
        return {}
    entered = {page_key(url).removeprefix(page_key(new.root)): url for url in new.pages if url not in old.pages}
    left = {page_key(url).removeprefix(page_key(old.root)): url for url in old.pages if url not in new.pages}
    return {url: entered[name] for name, url in left.items() if name in entered}


def page_comparer(before: BrandAtCommit, after: BrandAtCommit) -> Callable[[Subject, Subject], bool]:
    """Tells whether a difference between two results of one page is the page's own.

    It is not if it comes from the other pages of the sample, or from asking for the page in a new way.
    """
    samples = [side.sample and side.sample.pages.keys() for side in (before, after)]
    is_resampled = samples[0] != samples[1] or before.snapshot is after.snapshot
    is_asked_anew = after.rubric.draws_evenly and bool(before.manifest.draw) != bool(after.manifest.draw)

    def is_own_change(old: Subject, new: Subject) -> bool:
        outcomes = {old.outcome, new.outcome}
        if is_resampled and outcomes <= _BY_THE_WHOLE_SAMPLE:
            return False
        if not is_asked_anew:
            return True
        fetches = (side.manifest.page_fetch(new.name) for side in (before, after))
        types = {media_type(fetch.header("content-type")) for fetch in fetches if fetch and fetch.status == 200}
        return len(types) < 2 and outcomes.isdisjoint(_BY_THE_FIREWALL_TEST)

    return is_own_change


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
