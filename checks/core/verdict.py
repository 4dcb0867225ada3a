"""A check's result. It holds names and observed values, and no prose, so that rewording is never a change."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import Literal, Self

from proofboard.evidence.answers.answer import UNSEEN, Answer, Reason
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.text import ParseError
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.formats import Json

_QUOTE_LENGTH = 200
Gap = Literal["withheld", "missing", "excused"]
"""Why something was not measured, as a rubric with stages counts it.

What the brand's side withheld earns nothing, but raises the ceiling. What builds on a missing file earns nothing. What
does not apply, or failed on our side or a shared service's, is excused and leaves the denominator.
"""


class Status(StrEnum):
    """The four results that a check can have."""

    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    NOT_MEASURED = "not_measured"


@dataclass(frozen=True)
class Citation:
    """A fetch that a verdict rests on, by its key in the manifest, and the deciding line if there is one."""

    fetch: str
    line: int | None = None
    text: str | None = None


@dataclass(frozen=True)
class Subject:
    """The result for one of several pages, packages or links."""

    name: str
    status: Status
    outcome: str
    unseen: bool = False
    gap: Gap | None = field(default=None, compare=False)
    """When it was not measured, what that costs under a rubric with stages."""
    credit: Fraction | None = None
    """In a stage of reach, the page's proven credit."""
    ceiling: Fraction | None = None
    """In a stage of reach, the page's credit if all that we could not see had passed."""
    observed: Json = field(default_factory=dict, compare=False)
    """What was observed of it, unless it passed a check that is no stage of reach."""
    weight: Fraction | None = field(default=None, compare=False)
    """In a stage of reach, the page's weight if that is less than 1."""

    def to_json(self) -> Json:
        stored: Json = {"name": self.name, "status": self.status, "outcome": self.outcome, "unseen": self.unseen}
        extras = {
            "gap": self.gap,
            "credit": _text(self.credit),
            "ceiling": _text(self.ceiling),
            "weight": _text(self.weight),
            "observed": self.observed,
        }
        return stored | {key: value for key, value in extras.items() if value}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            data["name"],
            Status(data["status"]),
            data["outcome"],
            data["unseen"],
            data.get("gap"),
            _fraction(data, "credit"),
            _fraction(data, "ceiling"),
            data.get("observed", {}),
            _fraction(data, "weight"),
        )


@dataclass(frozen=True)
class Verdict:
    """What one check found for one brand."""

    status: Status
    outcome: str
    reason: Reason | None = None
    observed: Json = field(default_factory=dict)
    evidence: tuple[Citation, ...] = ()
    share: Fraction | None = None
    """The share of pages or agents that passed, for a check over several."""
    subjects: tuple[Subject, ...] = ()
    unseen: bool = False
    """Not measured because we could not see: this lowers coverage."""
    blind: bool = False
    """Not measured through a fault on our side: two of these in one crawl degrade the check."""

    ceiling: Fraction | None = None
    """For a stage of reach: its share if all that we could not see had passed."""
    warning: bool = False
    """The check gave a warning, which this rubric counts as a pass or a fail."""

    @property
    def gap(self) -> Gap | None:
        """What it costs that the check was not measured, or None if it was."""
        if self.measured:
            return None
        if self.blind or self.outcome == ErrorCause.NETWORK_DOWN:
            return "excused"
        if self.unseen:
            return "withheld"
        return "missing" if self.reason is Reason.DEPENDENCY_UNMEASURED else "excused"

    @property
    def measured(self) -> bool:
        return self.status is not Status.NOT_MEASURED

    @property
    def digest(self) -> tuple[object, ...]:
        """What counts as a change. Observed values and line numbers move with every edit of a page, and do not."""
        partial = str(self.share) if self.share and self.share < 1 else None
        pages = [(one.name, one.outcome, str(one.credit)) for one in self.subjects if one.credit is not None]
        return (self.status.value, self.outcome, self.reason, self.unseen, partial, *sorted(pages))

    def to_json(self) -> Json:
        stored: Json = {"status": self.status, "outcome": self.outcome, "reason": self.reason}
        stored["observed"] = self.observed
        stored["evidence"] = [{k: v for k, v in vars(cited).items() if v is not None} for cited in self.evidence]
        extras = {
            "share": _text(self.share),
            "ceiling": _text(self.ceiling),
            "warning": self.warning,
            "subjects": [subject.to_json() for subject in self.subjects],
            "unseen": self.unseen,
            "blind": self.blind,
        }
        return stored | {key: value for key, value in extras.items() if value}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(
            Status(data["status"]),
            data["outcome"],
            Reason(data["reason"]) if data["reason"] else None,
            data["observed"],
            tuple(Citation(**cited) for cited in data["evidence"]),
            _fraction(data, "share"),
            tuple(map(Subject.from_json, data.get("subjects", ()))),
            data.get("unseen", False),
            data.get("blind", False),
            _fraction(data, "ceiling"),
            data.get("warning", False),
        )


Source = Answer | Document | Citation | None


class Unmeasured(Exception):
    """Raised by a fixture that has nothing to provide. The check that wanted it gets this verdict."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


def passed(outcome: str, /, *sources: Source, **observed: object) -> Verdict:
    """A pass, with the fetches that it rests on and the values that were observed."""
    return Verdict(Status.PASS, outcome, None, observed, citations(sources))


def warned(outcome: str, /, *sources: Source, **observed: object) -> Verdict:
    """A warning, with its fetches and observed values."""
    return Verdict(Status.WARN, outcome, None, observed, citations(sources))


def failed(outcome: str, /, *sources: Source, **observed: object) -> Verdict:
    """A failure, with its fetches and observed values."""
    return Verdict(Status.FAIL, outcome, None, observed, citations(sources))


def unmeasured(reason: Reason, outcome: str, /, *sources: Source, **observed: object) -> Verdict:
    """The verdict of a check that could not be judged, for this reason."""
    return Verdict(Status.NOT_MEASURED, outcome, reason, observed, citations(sources), unseen=reason in UNSEEN)


def not_applicable(outcome: str, /, *sources: Source, **observed: object) -> Verdict:
    """The verdict of a check that has nothing to judge."""
    return unmeasured(Reason.NOT_APPLICABLE, outcome, *sources, **observed)


def at_line(doc: Document, number: int, text: str | None = None) -> Citation:
    """Cite a line by its number."""
    quote = texts.lines(doc.text)[number - 1] if text is None else text
    return Citation(doc.fetch.request.key, number, quote.strip()[:_QUOTE_LENGTH])


def at_text(doc: Document, needle: str) -> Citation:
    """Cite the first place where the body holds a text. The quote is that text alone: the page may be one line."""
    source = doc.text
    start = source.find(needle) if needle else -1
    if start < 0:
        return Citation(doc.fetch.request.key)
    return at_line(doc, texts.line_at(source, start), needle)


def _text(share: Fraction | None) -> str | None:
    return None if share is None else str(share)


def _fraction(data: Json, key: str) -> Fraction | None:
    return _parsed_fraction(data[key]) if key in data else None


@lru_cache(maxsize=1024)
def _parsed_fraction(text: str) -> Fraction:
    """A report has hundreds of these, with few values."""
    return Fraction(text)


def citations(sources: Iterable[Source]) -> tuple[Citation, ...]:
    """Each citation once. A fetch that is cited by line is not also cited as a whole."""
    found: list[Citation] = []
    for source in sources:
        if isinstance(source, Answer):
            found += [Citation(doc.fetch.request.key) for doc in (source.doc, source.because) if doc]
        elif isinstance(source, Document):
            found.append(Citation(source.fetch.request.key))
        elif source:
            found.append(source)
    quoted = {cited.fetch for cited in found if cited.line}
    return tuple(dict.fromkeys(cited for cited in found if cited.line or cited.fetch not in quoted))


def at_parse_error(doc: Document, error: ParseError) -> Citation:
    """Cite the line at which a file could not be parsed."""
    return at_line(doc, error.line, error.quote)


def at_tag(doc: Document, name: str, holding: str = "", *, skip: int = 0) -> Citation:
    """Cite an opening tag in which a pattern is found, whatever its quoting and the order of its attributes."""
    source = doc.text
    for tag in re.finditer(rf"<{name}(?![\w-])[^<>]{{0,2000}}+>?", source, re.I):
        if re.search(holding, tag[0], re.I):
            if not skip:
                # Other tags carry nonces and request ids, which would change the report on every crawl.
                quote = texts.brief(tag[0]) if name in ("meta", "link") else tag[0][: len(name) + 1]
                return at_line(doc, texts.line_at(source, tag.start()), quote)
            skip -= 1
    return Citation(doc.fetch.request.key)
