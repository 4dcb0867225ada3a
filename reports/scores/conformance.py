"""A conformance table: how a brand stands on each practice of a rubric that has no score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from proofboard.checks.core.rubric import Practice, Rubric
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.evidence.answers.answer import Reason

Conformance = Literal["pass", "warn", "fail", "not_measured", "not_tested"]


@dataclass(frozen=True)
class Row:
    """One practice, and how the brand stands on it."""

    practice: Practice
    status: Conformance


def conformance(rubric: Rubric, verdicts: Mapping[str, Verdict]) -> list[Row]:
    """A row for each of the rubric's practices."""
    return [Row(practice, _status([verdicts[check] for check in practice.checks])) for practice in rubric.practices]


def _status(verdicts: Sequence[Verdict]) -> Conformance:
    """A check with nothing to judge leaves a practice to its other checks. One that could not see holds back a pass."""
    if not verdicts:
        return "not_tested"
    statuses = {verdict.status for verdict in verdicts}
    if Status.FAIL in statuses:
        return "fail"
    if Status.WARN in statuses:
        return "warn"
    unknown = any(one.unseen or one.reason in (Reason.CHECK_DEGRADED, Reason.NOT_FETCHED) for one in verdicts)
    return "pass" if Status.PASS in statuses and not unknown else "not_measured"
