"""Which pages of the docs sample changed, and the order in which a score's change takes them.

Reach is the weighted mean credit of the sampled pages. Pages that are in both samples take their new credit one stage
at a time, and each gets the step that the score takes. So a point that two changes would both have cost goes to the
earlier stage, and to reach before ease. What is left comes from pages that entered or left the sample.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from proofboard.checks.core.rubric import DOCS_SAMPLE, Rubric
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.stages import READABLE
from proofboard.checks.core.subjects import CREDIT
from proofboard.checks.core.verdict import Subject, Verdict
from proofboard.checks.scoring.arithmetic import Term
from proofboard.checks.scoring.pages import PageResult, page_results
from proofboard.reports.changes.causes import BrandAtCommit, CauseKind, moved_pages, page_comparer

Terms = Mapping[str, Term]
Pages = Mapping[str, PageResult]
Comparer = Callable[[Subject, Subject], bool]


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


def page_steps(start: BrandAtCommit, end: BrandAtCommit, before: Terms, after: Terms) -> list[PageStep]:
    """The steps from one set of verdicts to another under one rubric. A check with no step changes as a whole."""
    rubric = end.rubric
    old, new = _under_new_urls(start.verdicts, moved_pages(start, end)), end.verdicts
    is_own_change = page_comparer(start, end)
    was = {page.url: page for page in page_results(rubric, old)}
    now = {page.url: page for page in page_results(rubric, new)}
    has_stages = any(term.is_stage for term in after.values())
    steps = _reach_steps(rubric, was, now, after, is_own_change) if has_stages and was and now else []
    moves = {url: _cause(*page.stages.values(), *was[url].stages.values()) for url, page in now.items() if url in was}
    for entry in rubric.entries:
        check = entry.check
        if DOCS_SAMPLE in entry.pages and check not in rubric.stages and check in after and check in before:
            subjects = _by_name(old[check]), _by_name(new[check])
            steps += _check_steps(check, *subjects, before[check], after[check], moves, is_own_change)
    return steps


def _under_new_urls(verdicts: Verdicts, moved: Mapping[str, str]) -> Verdicts:
    def renamed(verdict: Verdict) -> Verdict:
        subjects = (replace(one, name=moved.get(one.name, one.name)) for one in verdict.subjects)
        return replace(verdict, subjects=tuple(subjects))

    return {check: renamed(verdict) for check, verdict in verdicts.items()} if moved else verdicts


def only_the_sample_differs(old: Verdict, new: Verdict) -> bool:
    """Whether a check looked at other pages, and found the same on those that it looked at both times."""
    was, now = _by_name(old), _by_name(new)
    return bool(was and now) and was.keys() != now.keys() and all(was[url] == now[url] for url in was.keys() & now)


def _reach_steps(rubric: Rubric, was: Pages, now: Pages, after: Terms, is_own_change: Comparer) -> list[PageStep]:
    stages = rubric.stages
    both = [url for url in now if url in was]
    changes = [(stage, page) for url in both for stage, page in _stage_by_stage(was[url], now[url], is_own_change)]
    if rubric.draws_evenly:  # in the order of the pages, the rounding of so many steps would add up
        changes.sort(key=lambda change: stages.index(change[0]))
    state = dict(was)

    def terms_at(stage: str) -> Terms:
        reach = _reach(state.values())
        return {check: replace(after[check], credit=reach if check == stage else Fraction(1)) for check in stages}

    def change_of(url: str) -> PageChange:
        return PageChange(url, was[url].result if url in was else None, now[url].result if url in now else None)

    steps = []
    for stage, page in changes:
        change = PageChange(page.url, state[page.url].result, page.result)
        state[page.url] = page
        cause = _cause(was[page.url].stages[stage], now[page.url].stages[stage])
        steps.append(PageStep(stage, cause, (change,), terms_at(stage)))
    steps_end = {check: after[check] for check in stages}
    others = [
        *(page for url, page in now.items() if url not in was),
        *(page for url, page in was.items() if url not in now),
        *(now[url] for url in both if state[url].stages != now[url].stages),
    ]
    if others:
        worst = min((*others, *(state[page.url] for page in others if page.url in was)), key=lambda page: page.credit)
        pages = tuple(change_of(page.url) for page in others)
        return [*steps, PageStep(worst.deciding_stage or stages[0], "sample", pages, steps_end)]
    if reweighed := [url for url in both if state[url].weight != now[url].weight]:
        stage = READABLE if READABLE in stages else stages[0]
        return [*steps, PageStep(stage, "site", tuple(map(change_of, reweighed)), steps_end, is_reweighing=True)]
    return [*steps[:-1], replace(steps[-1], terms=steps_end)] if steps else []


def _reach(pages: Iterable[PageResult]) -> Fraction | None:
    """A page that a fault on our side kept from us is left out."""
    counted = [page for page in pages if not any(one.gap == "excused" for one in page.stages.values())]
    total = sum(page.weight for page in counted)
    return sum((page.credit * page.weight for page in counted), Fraction()) / total if counted else None


def _stage_by_stage(was: PageResult, now: PageResult, is_own_change: Comparer) -> Iterator[tuple[str, PageResult]]:
    """Each stage at which the page itself fared otherwise, and the page once that stage has changed.

    The stages after one that stopped the page, or could not see it, merely follow, and change with that one.
    """
    decided = [check for check in _decided(now) if check in _decided(was)]
    changed = [check for check in decided if was.stages[check] != now.stages[check]]
    waiting = {check: was.stages[check] for check in changed}
    own = [check for check in changed if is_own_change(was.stages[check], now.stages[check])]
    page = was
    for check in own:
        del waiting[check]
        if check == changed[-1]:
            page = replace(now, stages=now.stages | waiting)
        else:
            page = replace(
                page, stages=page.stages | {check: replace(now.stages[check], weight=was.stages[check].weight)}
            )
        yield check, page


def _decided(page: PageResult) -> list[str]:
    """The stages that judged the page, and the first that could not."""
    first_gap = next((check for check, one in page.stages.items() if one.gap or one.unseen), None)
    return [check for check, one in page.stages.items() if check == first_gap or not (one.gap or one.unseen)]


def _cause(*subjects: Subject | None) -> CauseKind:
    return "coverage" if any(one and (one.unseen or one.gap == "excused") for one in subjects) else "site"


def _check_steps(
    check: str,
    was: Mapping[str, Subject],
    now: Mapping[str, Subject],
    before: Term,
    after: Term,
    moves: Mapping[str, CauseKind],
    is_own_change: Comparer,
) -> list[PageStep]:
    """For a check that is no stage, and whose credit is a mean over the sampled pages.

    `moves` has each page of both samples, with the cause to give if the check takes it in or leaves it out. A check
    may leave out a page that is in the sample, as when it has no content, and that is no change of sample.
    """
    if not was or not now or before == after:
        return []
    changed: dict[CauseKind, list[str]] = {}
    moved: dict[CauseKind, list[str]] = {}
    for url in (*now, *(url for url in was if url not in now)):
        if url not in was or url not in now:
            moved.setdefault(moves.get(url, "sample"), []).append(url)
        elif was[url] != now[url] and is_own_change(was[url], now[url]):
            changed.setdefault(_cause(was[url], now[url]), []).append(url)
        elif was[url] != now[url]:
            moved.setdefault("sample", []).append(url)
    for urls in changed.values():
        urls.sort(key=lambda url: -abs(_earned(now[url]) - _earned(was[url])))
    state = dict(was)
    steps: list[PageStep] = []
    for cause, urls in (*changed.items(), *sorted(moved.items(), key=lambda item: item[0] == "sample")):
        mean = _mean(state.values())
        state = {url: one for url, one in state.items() if url not in urls} | {u: now[u] for u in urls if u in now}
        credit = (steps[-1].terms[check] if steps else before).credit or Fraction()
        credit = min(max(credit + _mean(state.values()) - mean, Fraction(0)), Fraction(1)) if state else credit
        pages = tuple(PageChange(url, _outcome(was.get(url)), _outcome(now.get(url))) for url in urls)
        steps.append(PageStep(check, cause, pages, {check: replace(after, credit=credit)}))
    return [*steps[:-1], replace(steps[-1], terms={check: after})] if steps else []


def _mean(subjects: Collection[Subject]) -> Fraction:
    total = sum(one.weight or 1 for one in subjects)
    return sum((_earned(one) * (one.weight or 1) for one in subjects), Fraction()) / (total or 1)


def _outcome(subject: Subject | None) -> str | None:
    return subject.outcome if subject else None


def _earned(subject: Subject) -> Fraction:
    return CREDIT.get(subject.status, Fraction()) if subject.credit is None else subject.credit


def _by_name(verdict: Verdict) -> dict[str, Subject]:
    return {subject.name: subject for subject in verdict.subjects}
