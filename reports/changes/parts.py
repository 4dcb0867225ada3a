"""The parts of a change of score between two commits: each with a check, a cause and its points."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import NamedTuple

from proofboard.checks.core.rubric import DOCS_SAMPLE
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.scoring.brand_score import LEAN, LINKED
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.causes import BrandAtCommit, CauseKind, cause_of, cause_of_new_pages
from proofboard.reports.changes.deciding_fetches import check_lines, listing_lines
from proofboard.reports.changes.excerpts import ChangedLines
from proofboard.reports.changes.page_changes import PageChange, PageStep, only_the_sample_differs, page_steps
from proofboard.reports.changes.split import split, walk
from proofboard.reports.commits.identities import is_withdrawn
from proofboard.reports.wording import first_few, outcome_words


class State(NamedTuple):
    """A verdict without its evidence."""

    status: Status
    outcome: str
    reason: Reason | None
    warning: bool


@dataclass(frozen=True, slots=True)
class Part:
    """One check's share of a score's change."""

    check: str | None
    """None for a change in how the groups are combined."""
    cause: CauseKind
    tenths: int
    start: BrandAtCommit
    end: BrandAtCommit
    before: State | None
    after: State | None
    summary: str
    """What is observed now, or for a change of method, what changed in the rubric."""
    pages: tuple[PageChange, ...] = ()
    """The sampled pages that it is for."""

    @property
    def points(self) -> float:
        return self.tenths / 10

    def lines(self) -> list[ChangedLines]:
        """The stored lines that decided it. This reads and parses bodies, so it is not cheap."""
        brand = self.end.brand_score.id
        is_explained = self.cause != "method" and not _is_redraw(self.start, self.end) and not is_withdrawn(brand)
        if not (self.check and self.before and self.after and is_explained):
            return []
        in_both = [page for page in self.pages if page.before and page.after]
        if self.cause == "sample":
            return listing_lines(self.start, self.end, [page for page in self.pages if page not in in_both])
        return check_lines(self.start, self.end, self.check, in_both) if in_both or not self.pages else []

    def to_json(self, *, with_lines: bool = True) -> Json:
        shown: Json = {"check": self.check, "cause": self.cause, "points": self.points}
        for name, state in (("before", self.before), ("after", self.after)):
            shown[name] = state and state.status
            shown[f"{name}_outcome"] = state and state.outcome
            shown[f"{name}_reason"] = state and state.reason
        shown |= {"summary": self.summary, "pages": list(map(asdict, self.pages))}
        return shown | ({"evidence": [one.to_json() for one in self.lines()]} if with_lines else {})


def parts_between(
    start: BrandAtCommit, end: BrandAtCommit, by_method: bool, score_id: str | None, is_first: bool
) -> Iterator[Part]:
    """The parts of one score's change.

    `by_method` says that a bridge lies between the two commits, and `is_first` that this is the score that ranks.
    """
    old, new = start.verdicts, end.verdicts
    before, after = (side.side(side.score_like(score_id, is_first)) for side in (start, end))
    by_page = end.rubric.samples_docs and start.method == end.method and not by_method
    steps = page_steps(start, end, before[1], after[1]) if by_page else []
    tenths, before = walk(before, (step.terms for step in steps))
    yield from _page_parts(start, end, steps, tenths)
    settled = {check for step in steps for check in step.terms}
    whole = split(before, after)
    scored = {check for score in end.rubric.scores[1:] for check in end.side(score)[1]}
    for check, verdict in new.items():
        # A verdict that changed and belongs to no score is listed under the first one.
        belongs = check in after[1] or (is_first and check not in scored)
        if belongs and check not in settled and check in old and old[check].digest != verdict.digest:
            whole.setdefault(check, 0)
    for changed, amount in whole.items():
        cause: CauseKind = "method" if by_method or not changed else cause_of(changed, start, end)
        if (changed and cause in ("site", "coverage") and _is_resampled(changed, start, end)) or _is_redraw(start, end):
            cause = cause_of_new_pages(start, end)
        yield _part(changed, cause, amount, start, end, _summary(changed, start, end))


def _is_redraw(start: BrandAtCommit, end: BrandAtCommit) -> bool:
    return start.snapshot is end.snapshot


def _is_resampled(check: str, start: BrandAtCommit, end: BrandAtCommit) -> bool:
    old, new = start.verdicts[check], end.verdicts[check]
    if check == LINKED and start.sample and end.sample and start.sample.listed != end.sample.listed:
        return "reached" in old.observed and old.observed["reached"] == new.observed.get("reached")
    return DOCS_SAMPLE in end.rubric.by_check[check].pages and only_the_sample_differs(old, new)


def _page_parts(start: BrandAtCommit, end: BrandAtCommit, steps: list[PageStep], tenths: list[int]) -> Iterator[Part]:
    """One part for each check and cause, with its pages."""
    groups: dict[tuple[str, CauseKind], list[tuple[PageStep, int]]] = {}
    for step, amount in zip(steps, tenths, strict=True):
        groups.setdefault((step.check, step.cause), []).append((step, amount))
    for (check, cause), members in groups.items():
        total = sum(amount for _, amount in members)
        has_points = check in end.rubric.stages and cause != "sample"
        if cause == "sample" and not total and start.verdicts[check].digest == end.verdicts[check].digest:
            continue
        if not total and all(step.is_reweighing for step, _ in members):
            continue
        pages = tuple(
            replace(page, points=amount / 10) if has_points else page for step, amount in members for page in step.pages
        )
        if end.rubric.draws_evenly:  # of so many pages, only the first few are named
            pages = tuple(sorted(pages, key=lambda page: (-abs(page.points or 0), page.after == "read")))
        summary = _sample_summary(pages) if cause == "sample" else _pages_summary(check, pages, end)
        if members[0][0].is_reweighing:
            summary = f"Pages weigh by their length, which changed for {_listed(pages)}."
        if cause == "sample" or _is_redraw(start, end):
            cause = cause_of_new_pages(start, end)
        if is_withdrawn(end.brand_score.id):
            summary = ""
            pages = ()
        yield _part(check, cause, total, start, end, summary, pages)


def _part(
    check: str | None,
    cause: CauseKind,
    tenths: int,
    start: BrandAtCommit,
    end: BrandAtCommit,
    summary: str,
    pages: tuple[PageChange, ...] = (),
) -> Part:
    before, after = (_state(side.verdicts.get(check or "")) for side in (start, end))
    return Part(check, cause, tenths, start, end, before, after, summary, pages)


def _pages_summary(check: str, pages: Sequence[PageChange], end: BrandAtCommit) -> str:
    first, *others = pages
    subject = next((one for one in end.verdicts[check].subjects if one.name == first.url), None)
    if not subject or not first.before:
        said = f"{first.url} {'no longer has' if first.before else 'now has'} content to judge."
    elif check == LEAN:  # whose own sentence is about a typical page
        said = f"{first.url} now has {subject.observed['beside']:,} characters beside its content."
    elif subject.observed:
        verdict = Verdict(subject.status, subject.outcome, observed={"url": first.url, **subject.observed})
        said = end.snapshot.catalog.describe(check, verdict)
    else:
        said = f"{first.url} {'now passes' if subject.status is Status.PASS else 'is no longer judged'}."
    return f"{said} Also changed: {_listed(others)}." if others else said


def _sample_summary(pages: Sequence[PageChange]) -> str:
    entered = [page for page in pages if not page.before]
    left = [page for page in pages if not page.after]
    stayed = [page for page in pages if page.before and page.after]
    sides = (("Entered the sample", entered), ("Left the sample", left), ("Judged anew", stayed))
    return " ".join(f"{words}: {_listed(some)}." for words, some in sides if some)


def _listed(pages: Sequence[PageChange]) -> str:
    return first_few([_named(page) for page in pages], 3)


def _named(page: PageChange) -> str:
    result = outcome_words(page.after or page.before or "")
    return page.url if page.after == page.before else f"{page.url} ({result})"


_shared_state = cache(State)  # a long history has many parts and few distinct states


def _state(verdict: Verdict | None) -> State | None:
    return _shared_state(verdict.status, verdict.outcome, verdict.reason, verdict.warning) if verdict else None


def _summary(check: str | None, start: BrandAtCommit, end: BrandAtCommit) -> str:
    if not check:
        return "The checks are combined in another way."
    old, new = (side.rubric.by_check.get(check) for side in (start, end))
    if not new:
        return "The check left the rubric."
    if old and old.weight != new.weight:
        return f"Its weight went from {old.weight:g} to {new.weight:g}."
    # What was observed names the brand's pages.
    observed = "" if is_withdrawn(end.brand_score.id) else end.snapshot.catalog.describe(check, end.verdicts[check])
    return observed if old else f"The check joined the rubric. {observed}".strip()
