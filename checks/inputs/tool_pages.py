"""Asking for a page of the docs as an agent's fetch tool does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofboard.checks.inputs.markdown_copies import is_markdown
from proofboard.checks.inputs.site_urls import names_markdown, page_of_copy
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.answers.soft_404 import has_moved
from proofboard.evidence.readers.fetch_view import FetchView
from proofboard.evidence.readers.llms_txt import read_outline
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import FETCH_TOOL, PLAIN, Request
from proofboard.evidence.records.urls import page_key

_WORD = re.compile(r"[^\W\d_]+")
_WORDS_OF_A_SENTENCE = 5  # "Next: A, Previous: B, Up: C" is none
_LINK = re.compile(r"""\[(?:[^\[\]\n]|\[\]){0,300}+\]\(([^\s)]{1,2000}+)(?: "[^"\n]{0,300}+")?\)""")


def open_page(site: BrandEvidence, url: str, variant: str = PLAIN) -> Answer:
    """What a page answers. One that only forwards by meta refresh is followed once."""
    page = site.raw_response(Request(url, "sample", variant))
    target = page.forwards_to
    if target and site.in_scope(target):
        return replace(site.raw_response(Request(target, "sample", variant)), via=page.doc)
    return page


def open_as_tool(site: BrandEvidence, url: str) -> Answer:
    """What a fetch tool gets. If that is Markdown, the HTML is asked for too, since search crawlers read it."""
    page = open_page(site, url, FETCH_TOOL)
    doc = page.doc
    if not page.is_content or doc.is_html or not is_markdown(doc) or names_markdown(url):
        return page
    html = open_page(site, url if names_markdown(doc.url) else doc.url)
    return page if html.is_absent else replace(page, html=html)


def open_spellings(site: BrandEvidence, spellings: Sequence[str]) -> Answer | None:
    """A site may name one page as `start/`, `start.html` and `start.md`. It is dead only if none exists."""
    named = list(filter(None, map(urls.normalize, spellings)))
    pages = [url for url in named if not names_markdown(url)]
    for url in pages:
        page = open_as_tool(site, url)
        if not page.is_absent:
            return page
    if pages:
        return open_as_tool(site, pages[0])
    return _page_or_copy(site, named[0]) if named else None


def _page_or_copy(site: BrandEvidence, copy: str) -> Answer:
    """The URL of a Markdown file's page is our own guess, so it counts only if it simply answers."""
    guess = page_of_copy(copy)
    page = open_as_tool(site, guess)
    if not page.is_content or page_key(page.doc.url) != page_key(guess):
        return open_as_tool(site, copy)
    is_real = page.doc.shell_sign or site.answer(page.doc.fetch.request.url, "sample", FETCH_TOOL).is_content
    return page if is_real else open_as_tool(site, copy)


def is_page(page: Answer) -> bool:
    """False for a download or a source file, which only the answer may show a URL to be."""
    doc = page.doc
    if not page.is_content or doc.is_html or "html" in doc.media_type:
        return True
    return is_markdown(doc) or (doc.media_type == "text/plain" and "." not in urls.path(doc.url).rpartition("/")[2])


def is_index(page: Answer) -> bool:
    """Whether a page is a long list of links, and so a way to pages and not content."""
    doc = with_menus(page).doc
    return page.is_content and doc.view.is_index and not doc.shell_sign and not has_moved(doc)


def links_of(page: Answer) -> Iterator[str]:
    """Where each link of an answer leads."""
    doc = page.doc
    if not page.is_content:
        return iter(())
    if doc.is_html:
        hrefs = dict.fromkeys(href.partition("#")[0] for href in doc.page.hrefs)
        return filter(None, (doc.resolve(href) for href in hrefs if href))
    return filter(None, (urls.normalize(link.target, doc.url) for link in doc.read(read_outline).links))


def links_in_prose_only(doc: Document, targets: Sequence[str]) -> bool:
    """Whether each link to one of these URLs is a reference in the text, and no entry in a menu or a list."""
    links = [link for link in _LINK.finditer(doc.view.text) if doc.resolve(link[1].partition("#")[0]) in targets]
    return bool(links) and all(_is_reference(doc.view, link) for link in links)


def _is_reference(view: FetchView, link: re.Match[str]) -> bool:
    start = view.text.rfind("\n", 0, link.start()) + 1
    before = _LINK.sub("", view.text[start : link.start()])
    after = _LINK.sub("", view.text[link.end() : link.end() + 2000].partition("\n")[0])
    is_content = view.content_start <= link.start() < view.content_end
    if is_content and "#" in link[1]:  # a reference to one item of a page
        return True
    if before.strip().startswith(("*", "-")) and not _WORD.search(before):
        return False
    return len(_WORD.findall(f"{before} {after}")) >= (1 if is_content else _WORDS_OF_A_SENTENCE)


def with_menus(page: Answer) -> Answer:
    """The page's HTML, if it gave Markdown too."""
    return page.html if page.html and page.html.is_content else page
