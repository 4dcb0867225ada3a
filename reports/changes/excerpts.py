"""The lines of stored bodies that changed between two crawls, in a readable form."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import islice

from lxml import etree

from proofboard.checks.core.verdict import Verdict
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.reports.wording import line_around, line_from

_WIDTH = 200
_MAX_FETCHES = 3
_MAX_LINES = 8
_MAX_ALIGNED = 300  # aligning more lines than this can take cubic time, so they are counted instead
_CODE_CLASS = re.compile(r"\b(language|lang|highlight)-")
# The attributes that checks read. The others, and scripts, are where nonces live.
_TELLING = ("href", "src", "rel", "name", "property", "content", "lang", "type", "id", "http-equiv", "alt")
_MARKERS = ("a", "link", "meta", "html", "script", "h1", "h2", "h3", "title", "main", "img")
_JUDGED_HEADERS = ("content-type", "x-robots-tag", "link", "vary", "content-signal", "cf-mitigated")


@dataclass(frozen=True)
class ChangedLines:
    """How one fetch differs between two crawls."""

    url: str
    before_sha256: str | None
    after_sha256: str | None
    removed: list[str]
    added: list[str]
    more: int
    """How many further lines differ."""
    context: str | None = None
    """The unchanged line just before them, if they are all in one place."""


def changed_lines(
    old: BrandEvidence, new: BrandEvidence, before: Verdict, after: Verdict, skip: Container[str] = ()
) -> list[ChangedLines]:
    """What changed in each fetch that either verdict cites, except the URLs in `skip`. Deciding lines come first."""
    cited = (*after.evidence, *before.evidence)
    quotes = [citation.text for citation in cited if citation.text]
    was = {request.key: doc for request, doc in old.documents.items() if request.url not in skip}
    now = {request.key: doc for request, doc in new.documents.items() if request.url not in skip}
    keys = dict.fromkeys(citation.fetch for citation in sorted(cited, key=lambda citation: not citation.line))
    pairs = [(key, was.get(key), now.get(key)) for key in keys if _differ(was.get(key), now.get(key))]
    # An outline leaves out most markup. If it shows nothing, the change is in the source.
    for outline in (True, False):
        compared = (_compare(*pair, quotes, outline) for pair in pairs)
        if found := list(islice(filter(None, compared), _MAX_FETCHES)):
            return found
    return []


def _differ(was: Document | None, now: Document | None) -> bool:
    return (was and (_hash(was), _head(was))) != (now and (_hash(now), _head(now)))


def _compare(
    key: str, was: Document | None, now: Document | None, quotes: list[str], outline: bool
) -> ChangedLines | None:
    old, new = (_head(doc) + _body(doc, outline) if doc else [] for doc in (was, now))
    removed, added, context = _line_changes(old, new)
    if not removed and not added:
        return None
    first_removed = _deciding_first(removed, quotes)
    first_added = _deciding_first(added, quotes)
    more = len(removed) + len(added) - len(first_removed) - len(first_added)
    if more or (context and context.startswith("[")):  # a status or a header is no context for a body's lines
        context = None
    return ChangedLines(
        url=key,
        before_sha256=_hash(was),
        after_sha256=_hash(now),
        removed=[_around_change(line, first_added, quotes) for line in first_removed],
        added=[_around_change(line, first_removed, quotes) for line in first_added],
        more=more,
        context=line_from(context, 0, _WIDTH) if context else None,
    )


def _deciding_first(lines: list[str], quotes: list[str]) -> list[str]:
    return sorted(lines, key=lambda line: not any(quote in line for quote in quotes))[:_MAX_LINES]


def _line_changes(old: list[str], new: list[str]) -> tuple[list[str], list[str], str | None]:
    """The removed lines, the added ones, and the line before them if they are all in one place."""
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    context = old[start - 1] if start else None
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > _MAX_ALIGNED:
        removed = Counter(old) - Counter(new)
        added = Counter(new) - Counter(old)
        if removed or added:
            return list(removed.elements()), list(added.elements()), None
        return old[:1], new[:1], context  # the same lines in another order
    edits = [edit for edit in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if edit[0] != "equal"]
    return (
        [line for _, first, last, _, _ in edits for line in old[first:last]],
        [line for _, _, _, first, last in edits for line in new[first:last]],
        context if len(edits) == 1 else None,
    )


def _shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


def _around_change(line: str, others: list[str], quotes: list[str]) -> str:
    """A long line is cut around the first place where it differs from the most similar line of the other side."""
    if len(line) <= _WIDTH:
        return line
    same = max((_shared_length(line, other) for other in others), default=0)
    if same < _WIDTH // 2:
        deciding = None if others else next((quote for quote in quotes if quote in line), None)
        return line_around(line, deciding, _WIDTH)
    return line_from(line, same - _WIDTH // 2, _WIDTH)


def _hash(doc: Document | None) -> str | None:
    return doc.fetch.body.sha256 if doc and doc.fetch.body else None


def _head(doc: Document) -> list[str]:
    """A fetch's redirects, status and the headers that checks read."""
    fetch = doc.fetch
    hops = [f"[{hop.status} to {hop.location}]" for hop in fetch.hops]
    if fetch.error:
        return [*hops, f"[{fetch.error.cause}]"]
    headers = [f"[{name.lower()}: {value}]" for name, value in fetch.headers if name.lower() in _JUDGED_HEADERS]
    return [*hops, f"[status {fetch.status}]", *sorted(headers)]


def _body(doc: Document, outline: bool) -> list[str]:
    """A body as short lines that do not depend on how it is minified."""
    source = "" if doc.fetch.error else doc.text
    if texts.is_binary(source):
        return [f"[{len(doc.body)} bytes of binary data]"]
    if outline and source and doc.is_html:
        return _outline(source)
    rows = [piece for row in texts.lines(source) for piece in ([row] if len(row) <= _WIDTH else _pieces(row))]
    return [row.strip() for row in rows if row.strip()]


def _pieces(row: str) -> list[str]:
    return re.split(r'(?<=[,{])(?= ?")|(?<=>)(?=<[^/])', row)


def _outline(source: str) -> list[str]:
    """A page's text, and the tags that checks read."""
    root = etree.fromstring(source.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    rows = []
    for event, node in etree.iterwalk(root, ("start", "end")) if root is not None else ():
        name = str(node.tag)
        if event == "end":
            rows.append(" ".join((node.tail or "").split()))
            continue
        is_code = name == "style" or (name == "script" and node.get("type") != "application/ld+json")
        text = "" if is_code else " ".join((node.text or "").split())
        marks_code = name in ("pre", "code") or _CODE_CLASS.search(node.get("class", ""))
        is_mount_point = not len(node) and not text and (node.get("id") or "-" in name)
        if name in _MARKERS or is_mount_point or (marks_code and (name != "code" or node.attrib)):
            keys = (*_TELLING, "class", "data-lang", "data-language") if marks_code else _TELLING
            attributes = "".join(_attribute(node, key) for key in keys)
            text = f"<{name}{attributes}>{text}"
        rows.append(text)
    return list(filter(None, rows))


def _attribute(node: etree._Element, key: str) -> str:
    value = " ".join(node.get(key, "").split())
    return f' {key}="{value}"' if value else ""
