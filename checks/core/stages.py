"""The stages of reach: their ids, and a stage's verdict from its verdicts on the sampled pages.

A stage is judged on what the stages before it let through, so the stages' shares multiply to the pages' mean credit,
in which each page counts by its weight.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from proofboard.checks.core.subjects import combine, earned
from proofboard.checks.core.verdict import Subject, Verdict, unmeasured
from proofboard.evidence.answers.answer import Reason

ADMITTED = "reach-admitted"
DELIVERED = "reach-delivered"
READABLE = "reach-readable"
WINDOW = "reach-window"
INDEXABLE = "reach-indexable"

_NONE = Fraction(0)
_ALL = Fraction(1)


@dataclass(frozen=True)
class Flow:
    """How much of a page has come through so far: what is proven, and the most that it could be."""

    proven: Fraction = _ALL
    ceiling: Fraction = _ALL
    weight: Fraction = _ALL


def page_credit(verdict: Verdict) -> Flow:
    """How much of a page one stage lets through. A page that was withheld earns nothing, but keeps its ceiling."""
    if verdict.measured:
        credit = earned(verdict)
        return Flow(credit, credit if verdict.ceiling is None else verdict.ceiling)
    if verdict.unseen:
        return Flow(_NONE, _ALL)
    return Flow(_NONE, _NONE) if verdict.gap == "missing" else Flow()


def judge_stage(flows: Mapping[str, Flow], results: Sequence[tuple[str, Verdict]]) -> tuple[Verdict, dict[str, Flow]]:
    """The stage's verdict, and what it lets through of each page."""
    if not results:
        return unmeasured(Reason.DEPENDENCY_UNMEASURED, "no_pages_left"), {}
    after = {}
    subjects = []
    for url, one in results:
        credit = page_credit(one)
        flow = flows[url]
        after[url] = Flow(flow.proven * credit.proven, flow.ceiling * credit.ceiling, flow.weight)
        weight = flow.weight if flow.weight < 1 else None
        subjects.append(
            Subject(
                url, one.status, one.outcome, one.unseen, one.gap, credit.proven, credit.ceiling, one.observed, weight
            )
        )
    came = _total([flows[url] for url in after])
    left = _total(list(after.values()))
    # The page that lost most is the one that the summary names.
    summary = combine(sorted(results, key=lambda result: page_credit(result[1]).proven))
    share = left.proven / came.proven if came.proven else None
    verdict = replace(summary, subjects=tuple(subjects), share=share, ceiling=left.ceiling / came.ceiling)
    return verdict, {url: flow for url, flow in after.items() if flow.ceiling}


def _total(flows: Sequence[Flow]) -> Flow:
    proven = sum((flow.proven * flow.weight for flow in flows), _NONE)
    return Flow(proven, sum((flow.ceiling * flow.weight for flow in flows), _NONE))
