"""llms.txt as the index of the docs: its form, its links, its coverage, and whether pages point to it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.verdict import Status, Verdict, at_text, failed, not_applicable, passed, warned
from proofboard.checks.inputs.docs_sample import listed_pages
from proofboard.checks.inputs.llms_files import scoped_links
from proofboard.checks.inputs.pages import arrived
from proofboard.checks.inputs.sample_markdown import (
    graded,
    has_copy,
    markdown,
    negotiates,
    offers,
    over_first_pages,
    over_pages,
)
from proofboard.checks.inputs.site_urls import names_markdown, names_page, page_key
from proofboard.checks.inputs.sitemaps import docs_listing
from proofboard.checks.library.llms_txt import NO_FILE
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.llms_txt import read_outline

_MOST = Fraction(9, 10)
_COMPLETE, _NEARLY_COMPLETE = Fraction(95, 100), Fraction(80, 100)
_NESTED_TRIED = 3
_NOT_DOCS = re.compile(r"/(?:blog|pricing|about|careers?|jobs?|contact|legal|privacy|terms|register|500)(?:/|$)", re.I)
_QUOTE = re.compile(r"^ {0,3}> ?\S", re.M)
_POINTER_OUTCOMES = {
    "points": "{url} points to llms.txt.",
    "buried": "{url} points to llms.txt only in its second half.",
    "no_pointer": "{url} does not point to llms.txt.",
}


@check(
    title="llms.txt has the proposed form",
    rule=(
        "llms.txt has an H1, a summary in a blockquote, a section heading and a link. Links without the rest are a "
        "warning."
    ),
    reason="The summary tells an agent what the product is, and the sections tell it which links to read.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_FILE
    | {
        "valid": "{url} has a title, a summary and sections of links.",
        "incomplete": "{url} has links, but lacks: {missing}.",
        "no_links": "{url} has no Markdown link.",
    },
)
def llms_txt_valid(llms_txt: Document) -> Verdict:
    """Start with `# Name` and a `> summary` line, then list the pages as links under `## Section` headings."""
    outline = llms_txt.read(read_outline)
    if not outline.links:
        return failed("no_links", llms_txt, url=llms_txt.url)
    parts = {"a title": outline.titles, "a summary": _QUOTE.search(llms_txt.text), "sections": outline.headings[1:]}
    if not (missing := [name for name, found in parts.items() if not found]):
        return passed("valid", llms_txt, url=llms_txt.url)
    verdict = warned("incomplete", llms_txt, url=llms_txt.url, missing=missing)
    return replace(verdict, share=Fraction(1)) if missing == ["sections"] else verdict


@check(
    title="The links in llms.txt lead to Markdown",
    rule=(
        "90% of the links from llms.txt to the site's pages name a Markdown file, or the site answers with Markdown "
        "on request. Links to HTML are a warning when Markdown copies exist. It earns the share of Markdown links."
    ),
    reason="An agent reads whatever llms.txt links. Markdown costs it far fewer tokens than HTML.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_FILE
    | {"no_links": "llms.txt links no page of the site."}
    | dict.fromkeys(("markdown", "html"), "{markdown} of the {links} page links in llms.txt lead to Markdown."),
)
def llms_txt_links_markdown(site: BrandEvidence, llms_txt: Document, pages: Sequence[Answer]) -> Verdict:
    """Link each page's `.md` copy in llms.txt, in place of its HTML."""
    links = [url for url, _ in scoped_links(site, llms_txt) if site.is_own(url) and names_page(url)]
    if not links:
        return not_applicable("no_links", llms_txt)
    count = sum(map(names_markdown, links))
    if count < len(links) and over_first_pages(site, pages, negotiates).status is Status.PASS:
        count = len(links)
    share = Fraction(count, len(links))
    judged = passed if share >= _MOST else warned if offers(site, pages, has_copy) else failed
    return replace(
        judged("markdown" if share >= _MOST else "html", llms_txt, markdown=count, links=len(links)), share=share
    )


@check(
    title="llms.txt covers the sitemap",
    rule=(
        "llms.txt, or an index that it links, lists 95% of the docs pages in the sitemap. 80% is a warning. It "
        "earns the share that is listed."
    ),
    reason="An agent that starts from llms.txt takes a page that is not in it for one that does not exist.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_FILE
    | {
        "covered": "llms.txt lists {covered} of the {pages} docs pages in the sitemap.",
        "gaps": "llms.txt lists {covered} of the {pages} docs pages in the sitemap. It lacks pages such as {missing}.",
        "no_docs_listed": "No sitemap lists pages of the docs.",
    },
)
def llms_txt_coverage(site: BrandEvidence, llms_txt: Document, docs_page: Answer) -> Verdict:
    """Generate llms.txt with the site, from the same list of pages as the sitemap."""
    if docs_listing(site, docs_page.doc).withheld:
        return replace(not_applicable("sitemap_partly_read", url=docs_page.doc.url), unseen=True)
    linked = [url for url, _ in scoped_links(site, llms_txt)]
    nested = [url for url in linked if url.endswith("/llms.txt") and site.is_own(url)]
    for answer in (site.answer(url, "llms-txt") for url in nested[:_NESTED_TRIED]):
        linked += [url for url, _ in scoped_links(site, answer.doc)] if answer.exists else []
    unopened = {page_key(url).removesuffix("/llms.txt") for url in nested[_NESTED_TRIED:]}
    wanted = [key for key in listed_pages(site, "sitemap") if not _NOT_DOCS.search(key) and not _under(key, unopened)]
    if not wanted:
        return not_applicable("no_docs_listed", llms_txt)
    missing = sorted(set(wanted) - set(map(page_key, linked)))
    share = 1 - Fraction(len(missing), len(wanted))
    judged = passed if share >= _COMPLETE else warned if share >= _NEARLY_COMPLETE else failed
    observed = {"covered": len(wanted) - len(missing), "pages": len(wanted), "missing": missing[:5]}
    return replace(judged("covered" if share >= _COMPLETE else "gaps", llms_txt, **observed), share=share)


def _under(key: str, folders: set[str]) -> bool:
    parts = key.split("/")[:9]
    return any("/".join(parts[:depth]) in folders for depth in range(1, len(parts) + 1))


@check(
    title="The docs' HTML points to llms.txt",
    rule=(
        "The body of each page, outside its navigation, names /llms.txt in its first half. Later, or on some pages "
        "only, is a warning."
    ),
    reason="An agent that lands on one page learns of the index only if that page tells it.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=_POINTER_OUTCOMES,
)
def llms_txt_directive_html(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Add a line that links /llms.txt near the top of every page. It may be hidden from people with CSS."""

    def judge(site: BrandEvidence, page: Answer) -> Verdict:
        doc = arrived(page)
        return _pointer(doc, doc.page.structure.llms_txt_at if "/llms.txt" in doc.text else None)

    return graded(over_pages(site, pages, judge))


@check(
    title="The docs' Markdown points to llms.txt",
    rule=(
        "The Markdown of each page names /llms.txt in its first half. Later, or on some pages only, is a warning. Docs "
        "with no Markdown fail."
    ),
    reason="A Markdown page has no navigation, so this line is an agent's way to the other pages.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=_POINTER_OUTCOMES | {"no_markdown": "{url} is not offered as Markdown."},
)
def llms_txt_directive_md(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Start each page's Markdown with a line such as `> The index of these docs is at /llms.txt`."""

    def judge(site: BrandEvidence, page: Answer) -> Verdict:
        doc = markdown(site, page, pages)
        return _pointer(doc, doc.text.find("/llms.txt") / len(doc.text) if "/llms.txt" in doc.text else None)

    verdict = over_pages(site, pages, judge)
    if verdict.outcome == "no_markdown" and not verdict.measured and not verdict.unseen:
        return failed("no_markdown", *verdict.evidence, **verdict.observed)
    return graded(verdict)


def _pointer(doc: Document, position: float | None) -> Verdict:
    if position is None:
        return failed("no_pointer", doc, url=doc.url)
    if position > 0.5:
        return replace(warned("buried", at_text(doc, "/llms.txt"), url=doc.url), share=Fraction(3, 5))
    return passed("points", at_text(doc, "/llms.txt"), url=doc.url)
