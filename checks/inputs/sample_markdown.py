"""The Markdown of the sampled pages, found with few requests: a site's first pages show which ways it offers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.registry import fixture
from proofboard.checks.core.subjects import attempt, combine
from proofboard.checks.core.unread import prerequisite
from proofboard.checks.core.verdict import Status, Verdict, failed, passed, warned
from proofboard.checks.inputs.markdown_copies import MARKDOWN_TYPES, find_copy, is_markdown, negotiate
from proofboard.checks.inputs.pages import arrived, sample_id
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document

_TRIED_FIRST = 2
Judge = Callable[[BrandEvidence, Answer], Verdict]
NO_MARKDOWN = {"no_markdown": "{url} is not offered as Markdown, so there is nothing to judge."}


def over_pages(site: BrandEvidence, pages: Sequence[Answer], judge: Judge) -> Verdict:
    """One verdict from judging each of the pages."""
    return combine([(page.requested, attempt(site, judge, site, page)) for page in pages])


def over_first_pages(site: BrandEvidence, pages: Sequence[Answer], judge: Judge) -> Verdict:
    """Judge two pages, and the rest only if those two differ. The docs page comes last, as it is often built apart."""
    ordered = [page for page in (*pages[1:], *pages[:1]) if page.is_content] or list(pages)
    first = over_pages(site, ordered[:_TRIED_FIRST], judge)
    agree = first.measured and len({subject.status for subject in first.subjects}) <= 1
    return first if agree else over_pages(site, ordered, judge)


def graded(verdict: Verdict, passes_at: Fraction = Fraction(1)) -> Verdict:
    """Soften a failure over several pages: a warning if some passed, and a pass if enough did."""
    if verdict.status is not Status.FAIL or not verdict.share:
        return verdict
    return replace(verdict, status=Status.PASS if verdict.share >= passes_at else Status.WARN)


def has_copy(site: BrandEvidence, page: Answer) -> Verdict:
    """Whether a page is Markdown, or has a Markdown copy."""
    doc = arrived(page)
    if is_markdown(doc):
        return passed("copy", doc, url=page.requested, copy=doc.url)
    lookup = find_copy(site, doc)
    if lookup.found:
        return passed("copy", lookup.answer, url=page.requested, copy=lookup.answer.doc.url)
    return failed("no_copy", lookup.answer, url=page.requested)


def negotiates(site: BrandEvidence, page: Answer) -> Verdict:
    """Whether a page answers `Accept: text/markdown` with Markdown of that type."""
    answer, got_markdown = negotiate(site, arrived(page).url)
    if not got_markdown:
        return failed("not_negotiated", answer, url=page.requested)
    if answer.doc.media_type in MARKDOWN_TYPES:
        return passed("negotiated", answer, url=page.requested)
    return warned("wrong_type", answer, url=page.requested, type=answer.doc.stated_type)


def offers(site: BrandEvidence, pages: Sequence[Answer], way: Judge) -> bool:
    """Whether some page gives Markdown in that way."""
    verdict = site.once(("offers", way, sample_id(pages)), lambda: over_first_pages(site, pages, way))
    return verdict.status in (Status.PASS, Status.WARN) or bool(verdict.share)


@fixture
def markdown(site: BrandEvidence, page: Answer, pages: Sequence[Answer]) -> Document:
    """A page's Markdown, by whichever way the site offers it."""
    doc = arrived(page)
    if is_markdown(doc):
        return doc
    if offers(site, pages, has_copy):
        lookup = find_copy(site, doc)
        if lookup.found:
            return lookup.answer.doc
    if offers(site, pages, negotiates):
        answer, got_markdown = negotiate(site, doc.url)
        if got_markdown:
            return answer.doc
    raise prerequisite("no_markdown", page, url=page.requested)
