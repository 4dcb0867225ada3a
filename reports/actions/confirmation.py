"""Whether a pass really shows that a failure was fixed.

A check also passes when its failing page could not be read, was not fetched again, or left the sample.
"""

from dataclasses import dataclass, replace
from typing import Self

from proofboard.checks.core import stages
from proofboard.checks.core.rubric import DOCS_SAMPLE, Rubric, RubricEntry
from proofboard.checks.core.runner import judge, wanted
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.checks.inputs.docs_sample import draw_sample, is_listed
from proofboard.checks.inputs.links import follow
from proofboard.checks.scoring.brand_score import LEAN
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.readers.llms_txt import read_outline
from proofboard.evidence.records import urls
from proofboard.reports.scores.scorecard import Scorecard

_LINKS = "llms-txt-links-resolve"
PARTLY_SEEN = "partly_seen"  # docs-linked passes when a page that may lead further could not be read


def loses_points(judged: Verdict | Subject) -> bool:
    """A failure, or a warning under a rubric that gives it half credit."""
    return judged.status in (Status.FAIL, Status.WARN)


def is_finding(verdict: Verdict, entry: RubricEntry) -> bool:
    """Whether a verdict opens a finding: the check is scored, and it lost points."""
    return bool(entry.weight) and loses_points(verdict)


@dataclass(frozen=True)
class Failure:
    """What failed in one check, and has not been seen to pass since."""

    check: str
    subjects: frozenset[str] = frozenset()
    """Its pages, links or packages, for a check over several."""
    fetches: frozenset[str] = frozenset()
    """The keys of the fetches that the latest failure cited."""

    def after(self, verdict: Verdict) -> Self:
        """With a later failure of the same check. A page that is missing from that one stays."""
        passing = {one.name for one in verdict.subjects if one.status is Status.PASS}
        failing = {one.name for one in verdict.subjects if loses_points(one)}
        fetches = frozenset(cited.fetch for cited in verdict.evidence)
        return replace(self, subjects=self.subjects - passing | failing, fetches=fetches)

    def unconfirmed(self, card: Scorecard) -> list[str]:
        """What had failed and is not shown to be fixed on this scorecard, even if the check now passes."""
        verdict = card.result(self.check).verdict
        judged = {one.name: one for one in verdict.subjects}
        relevant = self.subjects | self.fetches | {cited.fetch for cited in verdict.evidence}
        found = {fetch.request.url for fetch in card.manifest.held if fetch.request.key in relevant}
        for name in self.subjects or self.fetches:
            subject = judged.get(name)
            if subject and (subject.unseen or subject.gap == "missing" or self._still_fails(subject, verdict)):
                found.add(name)
        if verdict.outcome == PARTLY_SEEN:
            found.add(verdict.observed["url"])
        if left := sorted(self.subjects - judged.keys()):
            site = BrandEvidence.stored(card.manifest, card.read)
            if DOCS_SAMPLE in card.rubric.by_check[self.check].pages:
                found.update(self._unconfirmed_pages(site, card.rubric, left))
            elif self.check == _LINKS:
                found.update(_unconfirmed_links(site, verdict, left))
        return sorted(found)

    def read_again(self, rubric: Rubric, site: BrandEvidence) -> None:
        """Ask for the failed pages or links, whether or not they are still in the sample."""
        if self.subjects and DOCS_SAMPLE in rubric.by_check[self.check].pages:
            for request in wanted(site, [self._widened(site, rubric)]):
                raise NotFetched(replace(request, role="recheck"))  # a page of the sample may not use the last requests
        for url in sorted(self.subjects) if self.check == _LINKS else ():
            attempt(site, follow, site, url)

    def _still_fails(self, subject: Subject, verdict: Verdict) -> bool:
        """Lean is a mean, so docs that pass it may keep a few heavy pages."""
        return loses_points(subject) and not (self.check == LEAN and verdict.status is Status.PASS)

    def _widened(self, site: BrandEvidence, rubric: Rubric) -> Rubric:
        """The stages and this check alone, over the sample and the failed pages."""
        pages = tuple(dict.fromkeys([*draw_sample(site, rubric).pages, *sorted(self.subjects)]))
        entries = tuple(replace(one, first=None) for one in rubric.entries if one.check in (*rubric.stages, self.check))
        return replace(rubric, entries=entries, sampling=replace(rubric.sampling, pages=pages))

    def _unconfirmed_pages(self, site: BrandEvidence, rubric: Rubric, left: list[str]) -> list[str]:
        """A page outside the sample is settled when it was read and passes, or is gone and no longer listed."""
        if not {request.url for request in site.documents}.intersection(left):
            return left
        try:
            verdicts = judge(site, self._widened(site, rubric))
            verdict = verdicts[self.check]
            judged = (one for one in verdict.subjects if one.status is not Status.NOT_MEASURED)
            settled = {one.name for one in judged if not self._still_fails(one, verdict)}
            delivered = verdicts[stages.DELIVERED].subjects if stages.DELIVERED in verdicts else ()
            settled |= {
                one.name for one in delivered if one.status is Status.FAIL and not is_listed(site, rubric, one.name)
            }
        except NotFetched:
            return left
        return [url for url in left if url not in settled]


def _unconfirmed_links(site: BrandEvidence, verdict: Verdict, left: list[str]) -> list[str]:
    """Only some links of llms.txt are tried. A dead one is settled when it is taken out, or was seen to resolve."""
    cited = {one.fetch for one in verdict.evidence if one.line}
    files = [doc for request, doc in site.documents.items() if request.key in cited]
    linked = {urls.normalize(link.target, doc.url) for doc in files for link in doc.read(read_outline).links}
    return [url for url in left if url in linked and not _resolves(site, url)]


def _resolves(site: BrandEvidence, url: str) -> bool:
    try:
        return attempt(site, follow, site, url).status is Status.PASS
    except NotFetched:
        return False
