"""Which pages of the docs sample changed, and the order in which a score's change takes them.

Reach is the weighted mean credit of the sampled pages. Pages that are in both samples take their new credit one at a
time, and each gets the step that the score takes. What is left comes from pages that entered or left the sample.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from proofboard.checks.core.rubric import DOCS_SAMPLE, Rubric
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.stages import READABLE
from proofboard.checks.core.subjects import CREDIT
from proofboard.checks.core.verdict import Subject, Verdict
from proofboard.checks.scoring.arithmetic import Term
from proofboard.checks.scoring.pages import PageResult, page_results
from proofboard.reports.changes.causes import CauseKind

Terms = Mapping[str, Term]


@dataclass(frozen=True, slots=True)
class PageChange:
    """One page's result on each side. It is None on a side whose sample lacks the page."""

    url: str
    before: str | None
    after: str | None
    points: float | None = None
    """The page's own points, for a stage of reach."""


@dataclass(frozen=True)
class PageStep:
    """A step towards the new score: the pages that it is for, and the terms after it."""

    check: str
    cause: CauseKind
    pages: tuple[PageChange, ...]
    terms: Terms
    is_reweighing: bool = False
    """Whether only the pages' weights changed."""


def page_steps(rubric: Rubric, old: Verdicts, new: Verdicts, before: Terms, after: Terms) -> list[PageStep]:
    """The steps from one set of verdicts to another under one rubric. A check with no step changes as a whole."""
    stages = [check for check, term in after.items() if term.is_stage]
    was, now = page_results(rubric, old), page_results(rubric, new)
    steps = _reach_steps(was, now, stages, after) if stages else []
    earlier = {page.url: page for page in was}
    moves = {
        page.url: _cause(*page.stages.values(), *earlier[page.url].stages.values())
        for page in now
        if page.url in earlier
    }
    for entry in rubric.entries:
        check = entry.check
        if DOCS_SAMPLE in entry.pages and check not in rubric.stages and check in after and check in before:
            steps += _check_steps(check, old[check], new[check], before[check], after[check], moves)
    return steps


def only_the_sample_differs(old: Verdict, new: Verdict) -> bool:
    """Whether a check looked at other pages, and found the same on those that it looked at both times."""
    was, now = _by_name(old), _by_name(new)
    return bool(was and now) and was.keys() != now.keys() and all(was[url] == now[url] for url in was.keys() & now)


def _reach_steps(old: list[PageResult], new: list[PageResult], stages: list[str], after: Terms) -> list[PageStep]:
    was = {page.url: page for page in old}
    now = {page.url: page for page in new}
    if not was or not now:
        return []
    credits = {url: _page_credit(page) for url, page in was.items()}
    weights = {url: page.weight for url, page in was.items()}

    def terms_at(stage: str) -> Terms:
        counted = [(credit, weights[url]) for url, credit in credits.items() if credit is not None]
        total = sum(weight for _, weight in counted)
        reach = sum((credit * weight for credit, weight in counted), Fraction()) / total if counted else None
        return {check: replace(after[check], credit=reach if check == stage else Fraction(1)) for check in stages}

    steps = []
    both = [url for url in now if url in was]
    for url in both:
        for stage, page in _stage_by_stage(was[url], now[url], stages):
            credits[url] = _page_credit(page)
            weights[url] = now[url].weight
            cause = _cause(was[url].stages.get(stage), now[url].stages.get(stage))
            steps.append(PageStep(stage, cause, (PageChange(url, was[url].result, now[url].result),), terms_at(stage)))
    if reweighed := [url for url in both if weights[url] != now[url].weight]:
        weights |= {url: now[url].weight for url in reweighed}
        stage = READABLE if READABLE in stages else stages[0]
        changes = tuple(PageChange(url, was[url].result, now[url].result) for url in reweighed)
        steps.append(PageStep(stage, "site", changes, terms_at(stage), is_reweighing=True))
    steps_end = {check: after[check] for check in stages}
    left = [page for page in old if page.url not in now]
    entered = [page for page in new if page.url not in was]
    if left or entered:
        pages = (
            *(PageChange(page.url, None, page.result) for page in entered),
            *(PageChange(page.url, page.result, None) for page in left),
        )
        worst = min((*entered, *left), key=lambda page: page.credit)
        return [*steps, PageStep(worst.deciding_stage or stages[0], "sample", pages, steps_end)]
    return [*steps[:-1], replace(steps[-1], terms=steps_end)] if steps else []


def _page_credit(page: PageResult) -> Fraction | None:
    """None for a page that a fault on our side took out of the mean."""
    return None if any(subject.gap == "excused" for subject in page.stages.values()) else page.credit


def _stage_by_stage(was: PageResult, now: PageResult, stages: list[str]) -> Iterator[tuple[str, PageResult]]:
    """Each stage at which the page fared otherwise, and the page once that stage has changed.

    A later stage that was judged on only one side merely follows from the first, and changes with it.
    """
    changed = [check for check in stages if was.stages.get(check) != now.stages.get(check)]
    judged = [{check for check, one in page.stages.items() if not one.gap and not one.unseen} for page in (was, now)]
    waiting = {check: was.stages[check] for check in changed[1:] if check in judged[0] & judged[1]}
    for check in (*changed[:1], *waiting):
        waiting.pop(check, None)
        yield check, replace(now, stages=now.stages | waiting)


def _cause(*subjects: Subject | None) -> CauseKind:
    return "coverage" if any(one and (one.unseen or one.gap == "excused") for one in subjects) else "site"


def _check_steps(
    check: str, old: Verdict, new: Verdict, before: Term, after: Term, moves: Mapping[str, CauseKind]
) -> Iterator[PageStep]:
    """For a check that is no stage, and whose credit is a mean over the sampled pages.

    `moves` has each page of both samples, with the cause to give if the check takes it in or leaves it out.
    """
    was, now = _by_name(old), _by_name(new)
    if not was or not now or before == after:
        return
    changed = [url for url in now if url in was and was[url] != now[url]]
    credit = before.credit or Fraction()
    is_resampled = was.keys() != now.keys()
    causes = dict.fromkeys(_cause(was[url], now[url]) for url in changed)
    for place, cause in enumerate(causes, 1):
        own = [url for url in changed if _cause(was[url], now[url]) == cause]
        gained = sum((_earned(now[url]) - _earned(was[url])) * (was[url].weight or 1) for url in own)
        total = sum(one.weight or 1 for one in was.values())
        credit = min(max(credit + Fraction(gained) / total, Fraction(0)), Fraction(1))
        term = after if place == len(causes) and not is_resampled else replace(after, credit=credit)
        pages = tuple(PageChange(url, was[url].outcome, now[url].outcome) for url in own)
        yield PageStep(check, cause, pages, {check: term})
    entered = [PageChange(url, None, one.outcome) for url, one in now.items() if url not in was]
    left = [PageChange(url, one.outcome, None) for url, one in was.items() if url not in now]
    # A check may leave out a page that is in the sample, as when it has no content. That is no change of sample.
    for cause in dict.fromkeys(
        moves.get(page.url, "sample") for page in sorted(entered + left, key=lambda p: p.url not in moves)
    ):
        moved = tuple(page for page in entered + left if moves.get(page.url, "sample") == cause)
        is_last = cause == "sample" or all(page.url in moves for page in entered + left)
        yield PageStep(
            check, cause, moved, {check: after if is_last else replace(after, credit=_mean(now, moves, was))}
        )


def _mean(now: Mapping[str, Subject], moves: Mapping[str, CauseKind], was: Mapping[str, Subject]) -> Fraction | None:
    """The check's credit over the old sample, once the pages of both samples have changed."""
    subjects = [one for url, one in (dict(was) | dict(now)).items() if (url in now if url in moves else url in was)]
    total = sum(one.weight or 1 for one in subjects)
    return sum((_earned(one) * (one.weight or 1) for one in subjects), Fraction()) / total if total else None


def _earned(subject: Subject) -> Fraction:
    return CREDIT.get(subject.status, Fraction()) if subject.credit is None else subject.credit


def _by_name(verdict: Verdict) -> dict[str, Subject]:
    return {subject.name: subject for subject in verdict.subjects}
