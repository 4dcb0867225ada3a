"""What the sites' present answers do to one brand's verdicts."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.runner import judge, wanted
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records.fetch import Request

# The share of a long page that fits in a window moves a little with every edit.
_NOISE = Fraction(1, 200)
_Verdicts = dict[tuple[str, str], Verdict]
"""By rubric and check."""


def has_drifted(stored: Document, live: Document) -> bool:
    """Whether a URL gave another status, target or body. Headers differ in every answer."""

    def essentials(doc: Document) -> tuple[object, ...]:
        fetch = doc.fetch
        return fetch.status, fetch.final_url, fetch.body and fetch.body.sha256, fetch.error and fetch.error.cause

    return essentials(stored) != essentials(live)


class Drift:
    """Judges the stored and the live answers with the installed engine, so that only the sites make a difference."""

    def __init__(
        self,
        stored: BrandEvidence,
        live: Mapping[Request, Document],
        rubrics: Sequence[Rubric],
        fetch: Callable[[Request], Document],
    ) -> None:
        self._stored = stored
        self._live = live
        self._rubrics = rubrics
        self._fetch = fetch
        self._before = self._judge(())
        self._now = self._judge(live.values())

    def changed_checks(self) -> dict[Request, set[str]]:
        """The checks whose result each live answer changes."""
        changed = self._changed(self._now)
        if not changed:
            return {}
        drifted = [request for request, doc in self._live.items() if has_drifted(self._stored.documents[request], doc)]
        others = [request for request in self._live if request not in drifted]
        blamed: dict[Request, set[str]] = {}
        for suspects in (drifted, others):  # the others can differ only in their headers
            if changed.difference(*blamed.values()):
                blamed |= {one: self._changed(self._judge([self._live[one]])) & changed for one in suspects}
        jointly = changed.difference(*blamed.values())
        for request in drifted or others:
            blamed[request] |= jointly
        return blamed

    def newly_measurable(self, committed: Mapping[str, Mapping[str, Verdict]]) -> Iterator[tuple[str, str, Status]]:
        """Each check that the commit could not measure, in whole or in part, with the reason and its status now."""
        for (rubric, check), now in self._now.items():
            then = committed.get(rubric, {}).get(check)
            if not then or not now.measured:
                continue
            before = self._before[rubric, check]
            hidden = [old for old, new in _pairs(before, now) if old.unseen and not new.unseen]
            if then.reason and (then.reason in (Reason.CHECK_DEGRADED, Reason.NOT_FETCHED) or before.unseen):
                yield check, then.reason.value, now.status
            elif hidden:
                yield check, f"{hidden[0].outcome} for {hidden[0].name}", now.status

    def _changed(self, now: _Verdicts) -> set[str]:
        return {key[1] for key, verdict in now.items() if _differs(self._before[key], verdict)}

    def _judge(self, replacements: Iterable[Document]) -> _Verdicts:
        site = self._stored.overlaid(replacements)
        for request in wanted(site, self._rubrics):  # a changed file may link to something new
            site.documents[request] = self._fetch(request)
        return {(r.id, check): verdict for r in self._rubrics for check, verdict in judge(site, r).items()}


def _pairs(then: Verdict, now: Verdict) -> list[tuple[Subject, Subject]]:
    earlier = {subject.name: subject for subject in then.subjects}
    return [(earlier[subject.name], subject) for subject in now.subjects if subject.name in earlier]


def _differs(then: Verdict, now: Verdict) -> bool:
    """What cannot be seen now confirms nothing, and contradicts nothing."""
    if now.unseen:
        return False
    if now.status != then.status or (not now.measured and now.gap != then.gap):
        return True
    if not any(subject.unseen for subject in (*then.subjects, *now.subjects)):
        return _is_apart(then.share, now.share)
    seen = [(old, new) for old, new in _pairs(then, now) if not new.unseen]
    return any(old.status != new.status or _is_apart(old.credit, new.credit) for old, new in seen)


def _is_apart(one: Fraction | None, other: Fraction | None) -> bool:
    return abs((one or Fraction()) - (other or Fraction())) > _NOISE
