"""One verdict from the verdicts for several pages, packages or links."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.unread import unread
from proofboard.checks.core.verdict import Status, Subject, Unmeasured, Verdict
from proofboard.evidence.answers.answer import Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence

CREDIT = {Status.PASS: Fraction(1), Status.WARN: Fraction(1, 2), Status.FAIL: Fraction(0)}
_WORST_FIRST = (Status.FAIL, Status.WARN, Status.PASS, Status.NOT_MEASURED)


def earned(verdict: Verdict) -> Fraction:
    """The credit of a measured verdict: its share if it has one, or else that of its status."""
    return CREDIT[verdict.status] if verdict.share is None else verdict.share


def attempt(site: BrandEvidence, judge: Callable[..., Verdict], *arguments: object) -> Verdict:
    """Call a judge, and turn what it could not read or was not given into not measured."""
    try:
        return judge(*arguments)
    except Unread as missed:
        return unread(site, missed.answer)
    except Unmeasured as missed:
        return missed.verdict


def combine(results: Sequence[tuple[str, Verdict]], *, each_must_be_seen: bool = False) -> Verdict:
    """The worst verdict stands for all. Subjects that were not measured are left out of the share."""
    verdicts = [verdict for _, verdict in results]
    worst = min(verdicts, key=lambda verdict: (_WORST_FIRST.index(verdict.status), not verdict.unseen))
    if each_must_be_seen and worst.status is not Status.FAIL:
        worst = next((verdict for verdict in verdicts if verdict.unseen), worst)
    if len(results) == 1:
        return worst
    shares = [earned(verdict) for verdict in verdicts if verdict.measured]
    alike = [worst, *(verdict for verdict in verdicts if verdict.status is worst.status)]
    failing = [name for name, verdict in results if verdict.status in (Status.FAIL, Status.WARN)]
    return replace(
        worst,
        observed=worst.observed | ({"failing": failing} if failing else {}),
        evidence=tuple(dict.fromkeys(cited for verdict in alike for cited in verdict.evidence)),
        warning=any(verdict.warning for verdict in alike),
        share=sum(shares, Fraction()) / len(shares) if worst.measured else None,
        subjects=tuple(_subject(name, verdict) for name, verdict in results),
    )


def _subject(name: str, verdict: Verdict) -> Subject:
    observed = {} if verdict.status is Status.PASS else verdict.observed
    return Subject(name, verdict.status, verdict.outcome, verdict.unseen, verdict.gap, observed=observed)
