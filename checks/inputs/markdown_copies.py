"""The two ways to get a page as Markdown: a copy at another URL, and content negotiation."""

from collections.abc import Iterator
from itertools import chain

from proofboard.checks.inputs.links import relations
from proofboard.checks.inputs.listed_copies import has_same_content, listed_copy
from proofboard.checks.inputs.llms_files import docs_llms_places, find_llms_txt
from proofboard.checks.inputs.text_files import Lookup, look_for
from proofboard.evidence.answers.answer import Answer, require_read
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import MARKDOWN, Request

MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
_NOT_OFFERED = (400, 405, 406, 415, 501)
# TanStack Start refuses any other type with a 500.
_HTML_ONLY = "Only HTML requests are supported"


def is_markdown(doc: Document) -> bool:
    """Whether a body is Markdown. Plain text may be an error message, so it needs a Markdown type or name."""
    kind = doc.read(texts.file_kind)
    return kind == "markdown" or (kind == "plain" and (doc.media_type in MARKDOWN_TYPES or ".md" in doc.url[-7:]))


def negotiate(site: BrandEvidence, url: str) -> tuple[Answer, bool]:
    """What a URL answers to `Accept: text/markdown`, and whether that is Markdown."""
    answer = site.raw_response(Request(url, "markdown", MARKDOWN))
    status = answer.doc.fetch.status
    is_refused = status in _NOT_OFFERED or (status == 500 and _HTML_ONLY in answer.doc.text)
    if is_refused or not answer.exists or not is_markdown(answer.doc):
        return answer, False
    answer = site.answer(url, "markdown", MARKDOWN)
    return answer, answer.is_content


def advertised(doc: Document) -> tuple[str, str] | None:
    """The URL of the Markdown copy that a link tag or header names, and how it is written there."""
    for url, link in relations(doc, "alternate"):
        if texts.media_type(link.get("type", "")) in MARKDOWN_TYPES:
            return url, link["href"]
    return None


def find_copy(site: BrandEvidence, doc: Document) -> Lookup:
    """A page's Markdown copy: where the page or llms.txt says, or else under one of the usual names."""
    lookup = look_for(site, chain(_named_places(site, doc), _usual_places(doc)), "markdown")
    return Lookup("absent", lookup.answer) if lookup.found and not is_markdown(lookup.answer.doc) else lookup


def named_copy(site: BrandEvidence, doc: Document) -> Answer | None:
    """The Markdown copy that a page or llms.txt links, if it exists. No URL is guessed. Raises if one was unread."""
    answers = []
    for url in _named_places(site, doc):
        answer = site.answer(url, "markdown")
        answers.append(answer)
        if answer.is_content and is_markdown(answer.doc):
            return answer
    require_read(answers)
    return None


def _named_places(site: BrandEvidence, doc: Document) -> Iterator[str]:
    named = advertised(doc)
    if named and site.is_own(named[0]):
        yield named[0]
    for llms_txt in _llms_files(site):
        if copy := listed_copy(site, llms_txt, doc):
            answer = site.answer(copy.url, "markdown")
            if copy.is_certain or (answer.is_content and has_same_content(answer.doc, doc)):
                yield copy.url
                return


def _llms_files(site: BrandEvidence) -> Iterator[Document]:
    """The site's llms.txt, then the docs' own if they have another."""
    first = find_llms_txt(site, strict=False)
    if not first.found:
        return
    yield first.answer.doc
    candidates = list(docs_llms_places(site, site.docs.doc)) if site.docs else []
    if candidates:
        second = look_for(site, candidates, "llms-txt", strict=False)
        if second.found and second.answer.doc is not first.answer.doc:
            yield second.answer.doc


def _usual_places(doc: Document) -> list[str]:
    url = urls.without_query(doc.url)
    if urls.path(url) == "/":
        return [f"{url}index.md", f"{url}index.html.md"]
    if url.endswith((".html", ".htm")):
        return [f"{url.rpartition('.')[0]}.md", f"{url}.md"]
    bare = url.rstrip("/")
    names = [f"{bare}.md", f"{bare}/index.md"]
    return [*names, f"{url}index.html.md"] if url.endswith("/") else names
