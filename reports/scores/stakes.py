"""The points that one fix would gain, with everything else left as it is.

Where a page was stopped or not seen, we cannot know how it would fare further on. It is taken to fare as the sample's
other pages do.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from proofboard.checks.core import stages
from proofboard.checks.core.rubric import Rubric, Score, exact
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.checks.library.funnel import share_kept
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.arithmetic import Term
from proofboard.checks.scoring.brand_score import LEAN, LINKED
from proofboard.checks.scoring.pages import PageResult
from proofboard.evidence.readers.fetch_view import CLAUDE_CODE_CHARACTERS, OPENCODE_BYTES
from proofboard.reports.scores.access import ACCESS, is_withheld

PageFix = Callable[[str, Subject], Fraction | None]
"""Gives a page's new credit at a stage, or None if the fix leaves it as it is."""
_ALL = Fraction(1)
_NEED_CONTENT = (LINKED, "page-static-text")


class Stakes:
    """What fixes would gain one brand under one rubric."""

    def __init__(self, rubric: Rubric, verdicts: Mapping[str, Verdict], pages: Sequence[PageResult]) -> None:
        self._rubric = rubric
        self._verdicts = verdicts
        self._pages = pages
        self._known: dict[str, dict[str, float]] = {}

    def of(self, check: str) -> dict[str, float]:
        """The points that each score would gain if all that this check saw fail were fixed."""
        if check not in self._known:
            gains = self._known[check] = {}
            for score, terms, now in self._sums:
                if now is not None and (check in terms or (check == ACCESS and score.stages)):
                    then = arithmetic.value(score, (terms | self._fixed(check, score, terms)).values())
                    gains[score.id] = max(arithmetic.tenths(then or now) - arithmetic.tenths(now), 0) / 10
        return self._known[check]

    def is_estimate(self, check: str) -> bool:
        """Whether the gain rests on pages whose content we did not get."""
        unread = [page.stages for page in self._pages if not _has_content(page)]
        if check == ACCESS:
            return any(is_withheld(one) for page in unread for one in page.values())
        return any(check in page and page[check].status is Status.FAIL for page in unread)

    def without_menus(self, subject: Subject) -> Fraction:
        """What a page that is cut off would earn in the window if its content came first."""
        credit = subject.credit or Fraction()
        if subject.outcome != "cut":
            return credit
        menu, content, past = (subject.observed[key] for key in ("menu", "content", "past_window"))
        small = min(menu + content - past, OPENCODE_BYTES)
        within = min(content, small) + min(content, CLAUDE_CODE_CHARACTERS)
        share = Fraction(20 * within // (2 * content), 20)
        rules = self._rubric.sample_rules
        return max(credit, (share + (exact(rules.past_window) if rules else 0) * (1 - share)) * code_kept(subject))

    def _fixed(self, check: str, score: Score, terms: Mapping[str, Term]) -> dict[str, Term]:
        if not score.stages:
            credit = _ALL if terms[check].group in score.groups else None
            return {check: replace(terms[check], credit=credit, cap=None)}
        if check == ACCESS:
            unseen = (id for id, term in terms.items() if not term.is_stage and self._was_withheld(id))
            eased = {id: replace(terms[id], credit=terms[id].ceiling) for id in unseen}
            return eased | self._reach(terms, self._seen)
        if check in score.stages:
            fixed = self._reach(terms, lambda stage, one: _repaired(stage, one) if stage == check else None)
            freed = self._judged_without_content(check)
        else:
            moves_content_up = check == LEAN and self._verdicts[check].measured
            fixed = self._reach(terms, self._content_first) if moves_content_up else {}
            freed = [check] if self._verdicts[check].measured else []
        for id in (*freed, *self._waiting_for(check)):
            if id in terms and not terms[id].is_stage:
                unseen_share = (terms[id].ceiling or 0) - (terms[id].credit or 0)
                fixed[id] = replace(terms[id], credit=_ALL - unseen_share, cap=None)
        return fixed | ({check: replace(fixed[check], cap=None)} if check in fixed else {})

    def _seen(self, stage: str, subject: Subject) -> Fraction | None:
        if not is_withheld(subject):
            return None
        # A page that the server kept from us is taken to exist, however many links to other pages are dead.
        return self._typical_credit[stage] if subject.unseen and stage != stages.DELIVERED else subject.ceiling

    def _content_first(self, stage: str, subject: Subject) -> Fraction | None:
        return self.without_menus(subject) if subject.outcome == "cut" else None

    def _was_withheld(self, check: str) -> bool:
        verdict = self._verdicts[check]
        return is_withheld(verdict) or any(map(is_withheld, verdict.subjects))

    def _reach(self, terms: Mapping[str, Term], fix: PageFix) -> dict[str, Term]:
        """The stages' terms after a fix. The first holds all of reach."""
        if not self._pages:
            return {}
        after = [self._page_after(page, fix) for page in self._pages]
        reach = sum((credit * weight for credit, weight in after), Fraction()) / sum(weight for _, weight in after)
        first, *others = self._rubric.stages
        return {first: replace(terms[first], credit=reach)} | {id: replace(terms[id], credit=_ALL) for id in others}

    def _page_after(self, page: PageResult, fix: PageFix) -> tuple[Fraction, Fraction]:
        """Its credit and its weight."""
        fixed = {stage: credit for stage, one in page.stages.items() if (credit := fix(stage, one)) is not None}
        if not fixed:
            return page.credit, page.weight
        credit = _ALL
        for stage in self._rubric.stages:
            own = page.stages[stage].credit if stage in page.stages else self._typical_credit[stage]
            credit *= fixed.get(stage, own) or 0
        # A page whose content we did not get weighs in full only until we do.
        gains_content = not _has_content(page) and not fixed.keys().isdisjoint((stages.DELIVERED, stages.READABLE))
        return credit, min(page.weight, self._typical_weight) if gains_content else page.weight

    def _judged_without_content(self, check: str) -> list[str]:
        """The checks that read a page which this stage saw arrive without its content."""
        failed = {one.name for one in self._verdicts[check].subjects if one.outcome in ("shell", "login", "copy_only")}
        hides_all_links = len(failed) == len(self._pages)
        return [
            id
            for id, verdict in self._verdicts.items()
            if id in _NEED_CONTENT
            and verdict.measured
            and (verdict.observed.get("url") in failed or (id == LINKED and hides_all_links))
        ]

    def _waiting_for(self, check: str) -> list[str]:
        """The checks that earn nothing only because a file that this one looked for is missing."""
        cited = {one.fetch for one in self._verdicts[check].evidence}
        return [
            id
            for id, verdict in self._verdicts.items()
            if verdict.gap == "missing" and verdict.evidence and {one.fetch for one in verdict.evidence} <= cited
        ]

    @cached_property
    def _typical_credit(self) -> dict[str, Fraction]:
        """For each stage, the mean credit of the pages that it judged."""
        found = {}
        for stage in self._rubric.stages:
            judged = [one for one in self._verdicts[stage].subjects if one.status is not Status.NOT_MEASURED]
            total = sum((one.weight or _ALL for one in judged), Fraction())
            earned = sum(((one.credit or 0) * (one.weight or 1) for one in judged), Fraction())
            found[stage] = earned / total if judged else _ALL
        return found

    @cached_property
    def _typical_weight(self) -> Fraction:
        weights = [page.weight for page in self._pages if _has_content(page)]
        return sum(weights, Fraction()) / len(weights) if weights else _ALL

    @cached_property
    def _sums(self) -> list[tuple[Score, dict[str, Term], Fraction | None]]:
        found = [(score, arithmetic.terms(self._rubric, score, self._verdicts)) for score in self._rubric.scores]
        return [(score, terms, arithmetic.value(score, terms.values())) for score, terms in found]


def code_kept(subject: Subject) -> Fraction:
    """The share of a page that fetch tools do not drop from its code blocks."""
    return share_kept(subject.observed.get("content", 0), subject.observed.get("dropped", 0))


def _repaired(stage: str, subject: Subject) -> Fraction | None:
    if subject.status not in (Status.FAIL, Status.WARN):
        return None
    # A vendor that we could not test is still not proven to be let in.
    return _ALL - (subject.ceiling or 0) + (subject.credit or 0) if stage == stages.ADMITTED else _ALL


def _has_content(page: PageResult) -> bool:
    readable = page.stages.get(stages.READABLE)
    return bool(readable and readable.credit)
