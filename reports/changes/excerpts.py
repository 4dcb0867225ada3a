"""The lines of a stored answer that decided a change, in the file's order and with their context."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Literal

from proofboard.checks.core.verdict import Citation
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records.formats import Json
from proofboard.reports.changes.alignment import Step, align, shared_length
from proofboard.reports.changes.rows import WIDTH, Row, answer_rows, body_rows, header_rows, outline, without_noise
from proofboard.reports.wording import line_around, line_from

_MAX_LINES = 8
_MAX_CITED = 24
_MAX_AGENTS = 6
_AGENT_LINE = re.compile(r"user[- ]?agent\s*:", re.I)
_WHOLE_TAG = re.compile(r"<(meta|link)\b.*>", re.I | re.S)
_ABOUT_THE_PAGE = ("<meta", "<link", "<title", "<html", "<script", "[")


@dataclass(frozen=True)
class Line:
    """One line of an excerpt."""

    sign: Literal["-", "+", " "]
    """A space for an unchanged line, which gives context."""
    text: str
    number: int | None
    decides: bool
    """Whether the check rests on this very line."""
    after_gap: bool
    """Whether lines were left out between the last one and this."""


@dataclass(frozen=True)
class ChangedLines:
    """How one fetch differs between two crawls."""

    url: str
    before_sha256: str | None
    after_sha256: str | None
    lines: list[Line]
    more: int
    """How many further lines differ."""

    @property
    def address(self) -> str:
        """Its URL, without the variant of the request."""
        return self.url.rpartition(" ")[2]

    def to_json(self) -> Json:
        removed, added = ([line.text for line in self.lines if line.sign == sign] for sign in "-+")
        first, *others = self.lines
        in_one_place = first.sign == " " and not any(line.after_gap for line in others)
        context = first.text if in_one_place else None
        lines = [vars(line) for line in self.lines]
        return vars(self) | {"removed": removed, "added": added, "context": context, "lines": lines}


@dataclass(frozen=True)
class Clues:
    """What tells the deciding lines of one fetch from the rest."""

    cited_before: Sequence[Citation] = ()
    cited_after: Sequence[Citation] = ()
    observed: Collection[str] = ()
    """Values that the check observed, which a header may hold."""
    wanted: Callable[[str, bool], bool] | None = None
    """If given, only the rows that it accepts are shown. It is also told whether a row is of the new answer."""
    reads_content: bool = False
    """Whether the check reads a page's text and menus, and not what its head says about it."""
    became_html: bool = False


@dataclass
class _Side:
    """One visit's answer, and which of its rows are shown."""

    rows: list[Row] = field(default_factory=list)
    answers: int = 0
    heads: int = 0
    """How many rows come before the headers, and before the body."""
    cited: dict[int, str] = field(default_factory=dict)
    """The places that the verdict cites, each with its quote."""
    changed: list[int] = field(default_factory=list)
    deciding: list[int] = field(default_factory=list)
    shown: set[int] = field(default_factory=set)


def changed_lines(key: str, was: Document | None, now: Document, clues: Clues) -> ChangedLines | None:
    """What changed in one fetch. If no line is known to have decided, it gives those that are not a build's noise."""
    if was and _answer(was) == _answer(now):
        return None
    if was and was.fetch.status == now.fetch.status and was.media_type != now.media_type:
        clues = replace(clues, observed={*clues.observed, "content-type:"}, became_html=now.is_html)
    # An outline leaves out most markup. If it shows nothing, the change is in the source.
    attempts = [(True, True), (False, True), (False, False)] if now.is_html else [(False, True), (False, False)]
    for as_outline, hides_noise in attempts[:1] if clues.wanted else attempts:
        old = _side(was, clues.cited_before, as_outline)
        new = _side(now, clues.cited_after, as_outline)
        steps = align([row.text for row in old.rows], [row.text for row in new.rows], (old.cited, new.cited))
        old.changed = [before for before, after in steps if before is not None and after is None]
        new.changed = [after for before, after in steps if after is not None and before is None]
        _choose(old, new, clues, hides_noise)
        if old.shown or new.shown:
            add_context = _add_groups if now.fetch.request.role == "robots" else _add_context
            add_context(old)
            add_context(new)
            lines = _lines(steps, old, new)
            more = len(old.changed) + len(new.changed) - sum(line.sign != " " for line in lines)
            return ChangedLines(key, _hash(was) if was else None, _hash(now), lines, more)
    return None


def _answer(doc: Document) -> tuple[object, ...]:
    return _hash(doc), answer_rows(doc), header_rows(doc)


def _hash(doc: Document) -> str | None:
    return doc.fetch.body.sha256 if doc.fetch.body else None


def _side(doc: Document | None, citations: Sequence[Citation], as_outline: bool) -> _Side:
    if not doc:
        return _Side()
    answers = answer_rows(doc)
    heads = answers + header_rows(doc)
    side = _Side(heads + body_rows(doc, as_outline=as_outline), len(answers), len(heads))
    for citation in citations:
        quote = citation.text
        if not quote:
            continue
        # An outline spells a tag in its own way.
        spelled = outline(quote)[-1] if as_outline and doc.is_html and _WHOLE_TAG.fullmatch(quote) else quote
        for place in range(side.heads, len(side.rows)):
            row = side.rows[place]
            if row.number in (None, citation.line) and (spelled in row.text or (row.number and row.text in spelled)):
                side.cited[place] = quote
    return side


def _choose(old: _Side, new: _Side, clues: Clues, hides_noise: bool) -> None:
    """Mark the changed rows to show: those that decided, or else the first that are no noise."""
    sides = (old, new)
    deciding = [[place for place in side.changed if _decides(side, place, clues)] for side in sides]
    if wanted := clues.wanted:
        changed = _unmatched(sides, [old.changed, new.changed], str)
        for side, places in zip(sides, changed, strict=True):
            side.deciding = [place for place in places if wanted(side.rows[place].text, side is new)][:_MAX_LINES]
        old.shown, new.shown = set(old.deciding), set(new.deciding)
    elif any(deciding):
        old.deciding, new.deciding = (places[:_MAX_CITED] for places in deciding)
        old.shown = {*old.deciding, *_counterparts(old, new)}
        new.shown = {*new.deciding, *_counterparts(new, old)}
        if clues.reads_content and clues.became_html:  # the header does not say whether it has content
            body = (place for place in new.changed if not new.rows[place].text.startswith(_ABOUT_THE_PAGE))
            new.shown.update(islice(body, _MAX_LINES // 2))
    else:
        changed = [old.changed, new.changed]
        if hides_noise:
            changed = _unmatched(sides, _unmatched(sides, changed, str), without_noise)
        for side, places in zip(sides, changed, strict=True):
            if hides_noise and clues.reads_content:
                places = [place for place in places if not side.rows[place].text.startswith(_ABOUT_THE_PAGE)]
            side.shown = set(places[:_MAX_LINES])


def _decides(side: _Side, place: int, clues: Clues) -> bool:
    text = side.rows[place].text
    if place < side.heads:
        return place < side.answers or any(value in text for value in clues.observed)
    return place in side.cited


def _texts(side: _Side, places: Iterable[int]) -> list[str]:
    return [side.rows[place].text for place in places]


def _unmatched(sides: Sequence[_Side], places: list[list[int]], key: Callable[[str], str]) -> list[list[int]]:
    """Of each side's places, those whose key the other side's lack. So a row that only moved is no change."""
    keys = [list(map(key, _texts(side, own))) for side, own in zip(sides, places, strict=True)]
    found: list[list[int]] = []
    for own, mine, theirs in zip(places, keys, reversed(keys), strict=True):
        left = Counter(theirs)
        found.append([])
        for place, text in zip(own, mine, strict=True):
            left[text] -= 1
            if left[text] < 0:
                found[-1].append(place)
    return found


def _counterparts(side: _Side, other: _Side) -> list[int]:
    """If only the other side has deciding rows: for each, the row of this side that starts most like it."""
    found = []
    for text in () if side.deciding else _texts(other, other.deciding):
        lengths = {place: shared_length(side.rows[place].text, text) for place in side.changed}
        alike = max(lengths, key=lengths.__getitem__, default=None)
        if alike is not None and 2 * lengths[alike] > min(len(text), WIDTH):
            found.append(alike)
    return found


def _add_context(side: _Side) -> None:
    """The unchanged row before each run of shown ones."""
    changed = set(side.changed)
    side.shown |= {place - 1 for place in side.shown if place > side.heads and place - 1 not in changed}


def _add_groups(side: _Side) -> None:
    """A rule of robots.txt means nothing without the agents that its group names, nor an agent without its rule."""
    groups: list[tuple[list[int], list[int]]] = []
    for place in range(side.heads, len(side.rows)):
        is_agent = bool(_AGENT_LINE.match(side.rows[place].text))
        if is_agent and (not groups or groups[-1][1]):
            groups.append(([], []))
        if groups and not side.rows[place].text.startswith("#"):
            groups[-1][0 if is_agent else 1].append(place)
    for agents, rules in groups:
        if not side.shown.isdisjoint((*agents, *rules)):
            side.shown |= {*agents[-_MAX_AGENTS:], *(place for place in (*agents, *rules) if place in side.cited)}
            if side.shown.isdisjoint(rules):
                side.shown.update(rules[:1])


def _lines(steps: list[Step], old: _Side, new: _Side) -> list[Line]:
    lines = []
    last = None
    for position, (before, after) in enumerate(steps):
        if before not in old.shown and after not in new.shown:
            continue
        side, other, place = (new, old, after) if after in new.shown else (old, new, before)
        assert place is not None
        sign: Literal["-", "+", " "] = "+" if before is None else "-" if after is None else " "
        row = side.rows[place]
        quote = side.cited.get(place)
        is_tag = quote and not row.number and _WHOLE_TAG.fullmatch(quote)
        text = quote if quote and is_tag else _cut(row.text, _texts(other, other.shown) if sign != " " else [], quote)
        decides = place in side.deciding or (sign == " " and place in side.cited)
        lines.append(Line(sign, text, row.number, decides, last is not None and position > last + 1))
        last = position if place >= side.heads else None
    return lines


def _cut(line: str, others: list[str], quote: str | None) -> str:
    """A long line is cut around the first place where it differs from the most similar line of the other side."""
    if len(line) <= WIDTH:
        return line
    same = max((shared_length(line, other) for other in others), default=0)
    return line_from(line, same - WIDTH // 2, WIDTH) if same >= WIDTH // 2 else line_around(line, quote, WIDTH)
