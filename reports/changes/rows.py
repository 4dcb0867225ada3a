"""A stored answer as short rows that can be compared, whatever way it is minified."""

import re
from typing import NamedTuple

from lxml import etree

from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.sitemap import read_sitemap

WIDTH = 200
_CODE_CLASS = re.compile(r"\b(language|lang|highlight)-")
# The attributes that checks read. The others, and scripts, are where nonces live.
_TELLING = ("href", "src", "rel", "name", "property", "content", "lang", "type", "id", "http-equiv", "alt")
_MARKERS = ("a", "link", "meta", "html", "script", "h1", "h2", "h3", "title", "main", "img")
_JUDGED_HEADERS = ("content-type", "x-robots-tag", "link", "vary", "content-signal", "cf-mitigated")
_ASSET = re.compile(r'<(?:script|img)\b|<link\b(?=.*\brel="[^"]*(?:stylesheet|preload|prefetch|icon|manifest))')
_NUMBERED_WORD = re.compile(r"(?<![\w-])[\w-]*\d[\w-]*")


class Row(NamedTuple):
    """One row of an answer."""

    text: str
    number: int | None = None
    """The line of the body that holds it. A page's outline has no numbers."""


def answer_rows(doc: Document) -> list[Row]:
    """A fetch's redirects, and its status or its error."""
    fetch = doc.fetch
    hops = [Row(f"[{hop.status} to {hop.location}]") for hop in fetch.hops]
    return [*hops, Row(f"[{fetch.error.cause}]" if fetch.error else f"[status {fetch.status}]")]


def header_rows(doc: Document) -> list[Row]:
    """The headers that checks read."""
    headers = ((name.lower(), value) for name, value in doc.fetch.headers)
    return sorted(Row(f"[{name}: {value}]") for name, value in headers if name in _JUDGED_HEADERS)


def body_rows(doc: Document, *, as_outline: bool) -> list[Row]:
    """The lines of a body, or with `as_outline` a page's text and the tags that checks read."""
    source = "" if doc.fetch.error else doc.text
    if texts.is_binary(source):
        entries = read_sitemap(doc.body, doc.fetch.cut).entries if doc.fetch.request.role == "sitemap" else ()
        return [Row(f"<loc>{one.loc}</loc>") for one in entries] or [Row(f"[{len(doc.body)} bytes of binary data]")]
    if as_outline and source and doc.is_html:
        return [Row(text) for text in outline(source)]
    rows = []
    for number, line in enumerate(texts.lines(source), 1):
        pieces = [line] if len(line) <= WIDTH else _pieces(line)
        rows += [Row(piece.strip(), number) for piece in pieces if piece.strip()]
    return rows


def without_noise(text: str) -> str:
    """A row without what every build changes: the addresses of assets, and hashes, nonces and dates."""
    asset = _ASSET.match(text)
    return asset[0] if asset and "ld+json" not in text else _NUMBERED_WORD.sub("#", text)


def _pieces(row: str) -> list[str]:
    return re.split(r'(?<=[,{])(?= ?")|(?<=>)(?=<[^/])', row)


def outline(source: str) -> list[str]:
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
