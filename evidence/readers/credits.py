"""Who wrote a page, and when, as its markup states it."""

from collections.abc import Iterator

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page import Page

_AUTHOR_METAS = ("author", "article:author", "og:article:author", "dc.creator", "dcterms.creator", "citation_author")
_DATE_METAS = (
    "article:modified_time",
    "article:published_time",
    "og:updated_time",
    "date",
    "last-modified",
    "dc.date",
    "dc.date.issued",
    "dcterms.date",
    "dcterms.modified",
    "dcterms.created",
    "parsely-pub-date",
)


def author(page: Page) -> str:
    """From JSON-LD, a meta tag or a byline. Empty when there is none."""
    names = (_name(node.get("author")) for node in page.nodes)
    return texts.brief(next(filter(None, names), "") or page.meta(*_AUTHOR_METAS) or page.byline, 100)


def stated_dates(page: Page) -> Iterator[str]:
    """Each published or modified date as it is written, valid or not."""
    for node in page.nodes:
        yield from (value for key in ("dateModified", "datePublished") if isinstance(value := node.get(key), str))
    yield from filter(None, map(page.meta, _DATE_METAS))
    yield from page.times


def _name(value: object) -> str:
    if isinstance(value, list):
        return next(filter(None, map(_name, value)), "")
    if isinstance(value, dict):
        return _name(value.get("name")) or _name(value.get("@id"))
    return value.strip() if isinstance(value, str) else ""
