"""Splitting a score's change into per-check points that add up exactly.

Starting from the old verdicts, the changed checks are swapped for the new ones one at a time, and each gets the
step that the shown score takes. The steps join end to end, so denominators, caps and rounding are all inside them,
and a check that did not change gets nothing.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.rubric import Score
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.arithmetic import Term

Side = tuple[Score, Mapping[str, Term]]


def walk(before: Side, steps: Iterable[Mapping[str, Term]]) -> tuple[list[int], Side]:
    """Swap several terms at each step. Gives the tenths of a point that each step makes, and where they end."""
    score, start = before
    state = dict(start)
    shown = _tenths(score, state) or 0
    found = []
    for terms in steps:
        state |= terms
        reached = _tenths(score, state) or 0
        found.append(reached - shown)
        shown = reached
    return found, (score, state)


def split(before: Side, after: Side) -> dict[str | None, int]:
    """Tenths of a point by check. The key None is a change in how groups are combined."""
    old_score, old = before
    new_score, new = after
    if new_score.stages and not old_score.stages and any(_is_judged_stage(term) for term in new.values()):
        return _into_stages(before, after)
    if old_score.stages and not new_score.stages and any(_is_judged_stage(term) for term in old.values()):
        return {check: -tenths for check, tenths in _into_stages(after, before).items()}
    state = dict(old)
    changed = [check for check in dict.fromkeys([*new, *old]) if old.get(check) != new.get(check)]
    # A cap that lifts goes first and one that fires goes last, so that it does not hide the other checks' points.
    changed.sort(key=lambda check: _capping(new.get(check)) - _capping(old.get(check)))
    steps: dict[str | None, int] = {}
    shown = _tenths(old_score, state) or 0
    for check in changed:
        state.pop(check, None)
        if check in new:
            state[check] = new[check]
        reached = _tenths(old_score, state)
        steps[check] = 0 if reached is None else reached - shown
        shown += steps[check]
    if rest := (_tenths(new_score, state) or 0) - shown:
        same_formula = replace(old_score, id="", groups=(), caps=()) == replace(new_score, id="", groups=(), caps=())
        last = changed[-1] if same_formula and changed else None
        steps[last] = steps.get(last, 0) + rest
    return steps


def _into_stages(before: Side, after: Side) -> dict[str | None, int]:
    """The formula changes while every stage lets all through, so that each stage then gets the points that it costs."""
    stages = {check: term for check, term in after[1].items() if term.is_stage}
    others = {check: term for check, term in after[1].items() if not term.is_stage}
    open_stages = {check: replace(term, credit=Fraction(1), cap=None) for check, term in stages.items()}
    steps = split(before, (before[0], others))
    start = after[0], others | open_stages
    if formula := (_tenths(*start) or 0) - (_tenths(before[0], others) or 0):
        steps[None] = steps.get(None, 0) + formula
    for check, tenths in zip(stages, walk(start, ({check: stages[check]} for check in stages))[0], strict=True):
        steps[check] = steps.get(check, 0) + tenths
    return steps


def _is_judged_stage(term: Term) -> bool:
    return term.is_stage and term.credit is not None


def _capping(term: Term | None) -> int:
    return term is not None and term.cap is not None


def _tenths(score: Score, terms: Mapping[str, Term]) -> int | None:
    value = arithmetic.value(score, terms.values())
    return None if value is None else arithmetic.tenths(value)
