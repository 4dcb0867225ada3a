"""Whether anything leads an agent to llms.txt, the Markdown and the docs' pages."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import content
from proofboard.checks.core.verdict import Status, Verdict, at_text, failed, passed, warned
from proofboard.checks.inputs.links import follow
from proofboard.checks.inputs.llms_files import LINKS_TRIED, find_llms_txt, links_to_try
from proofboard.checks.inputs.logins import needs_login
from proofboard.checks.inputs.pages import arrived, first_delivered
from proofboard.checks.inputs.sample_markdown import graded, markdown, over_pages
from proofboard.checks.library.llms_txt import llms_txt_links_markdown
from proofboard.checks.library.markdown import content_negotiation
from proofboard.checks.library.static_text import rendering_strategy
from proofboard.evidence.answers.answer import Answer, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document

_POINTER_OUTCOMES = {
    "points": "{url} points to llms.txt.",
    "buried": "{url} points to llms.txt only in its second half.",
    "no_pointer": "{url} does not point to llms.txt.",
}
_LEAST_PAGES = 5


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
        return _pointer(doc, doc.page.structure.llms_txt_at)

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


@check(
    title="Agents can find the Markdown",
    rule=(
        "It earns everything when the docs give Markdown on request, 80% when their pages point to llms.txt, and "
        "half when only llms.txt links the Markdown."
    ),
    reason="Good Markdown helps only the agents that come across it.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "on_request": "Agents that ask for Markdown get it.",
        "through_pages": "Agents find the Markdown through the pages' pointer to llms.txt.",
        "through_index": "Only agents that look for llms.txt find the Markdown.",
        "hidden": "Nothing leads an agent to Markdown.",
    },
)
def markdown_discoverable(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Answer `Accept: text/markdown` with Markdown, or point to llms.txt near the top of every page."""
    content(first_delivered(pages))
    asked = attempt(site, content_negotiation, site, pages)
    if asked.status is Status.PASS:
        return passed("on_request", *asked.evidence)
    for pointer in (llms_txt_directive_html, llms_txt_directive_md):
        verdict = pointer(site, pages)
        if verdict.status is Status.PASS:
            return replace(warned("through_pages", *verdict.evidence), share=Fraction(4, 5))
    index = find_llms_txt(site, strict=False)
    if index.found and llms_txt_links_markdown(site, index.answer.doc, pages).status is Status.PASS:
        return replace(warned("through_index", index.answer), share=Fraction(1, 2))
    return failed("hidden", pages[0])


@check(
    title="Enough docs pages can be found",
    rule="The sitemap, llms.txt and the docs page's links lead to five pages or more.",
    reason="An agent cannot read pages that nothing leads to, and fewer pages say little about a site.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=dict.fromkeys(("enough", "too_few"), "We found {pages} of the five docs pages that a score needs."),
)
def docs_pages_found(pages: Sequence[Answer]) -> Verdict:
    """List the docs' pages in a sitemap or llms.txt, and link them with plain links."""
    if len(pages) >= _LEAST_PAGES:
        return passed("enough", pages[0], pages=_LEAST_PAGES)
    if pages[0].reason and not needs_login(pages[0]):
        raise Unread(pages[0])
    return failed("too_few", pages[0], pages=len(pages))


@check(
    title="Agents have some way into the docs",
    rule=(
        "The site has an llms.txt with a working link, or pages with content in their HTML, or Markdown that agents "
        "can find."
    ),
    reason="With none of these, an agent gets nothing at all.",
    severity="high",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "has_way": "Agents have a way into the docs.",
        "no_way": "There is no working llms.txt, pages are empty without JavaScript, and no Markdown can be found.",
    },
)
def docs_have_a_way_in(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Render the pages on the server. Until then, publish llms.txt with links to Markdown copies."""
    rendered = over_pages(site, pages, lambda site, page: rendering_strategy(page))
    if rendered.status is not Status.FAIL:
        return passed("has_way", *rendered.evidence) if rendered.measured else rendered
    index = find_llms_txt(site)
    links = links_to_try(site, index.answer.doc, LINKS_TRIED) if index.found else []
    if any(attempt(site, follow, site, link.url).status is not Status.FAIL for link in links):
        return passed("has_way", index.answer)
    found = markdown_discoverable(site, pages)
    if found.status is not Status.FAIL:
        return passed("has_way", *found.evidence)
    return failed("no_way", *rendered.evidence, index.answer)
