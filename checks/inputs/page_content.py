"""In which form a page's main content reaches an agent, and how much of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofboard.checks.core.unread import prerequisite, seen
from proofboard.checks.inputs.logins import needs_login
from proofboard.checks.inputs.markdown_copies import named_copy, negotiate
from proofboard.checks.inputs.pages import arrived, sample_id
from proofboard.evidence.answers.answer import Answer, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document, remembered
from proofboard.evidence.readers import text as texts
from proofboard.evidence.records.fetch import FETCH_TOOL
from proofboard.evidence.records.formats import sha256

_FULL_PAGE = 1500


@dataclass(frozen=True)
class Form:
    """The best form of a page that an agent can get."""

    doc: Document | None
    """Its HTML, the Markdown that it gives on request, or its Markdown copy. None when none of them has content."""
    is_copy: bool = False
    tried: tuple[Answer, ...] = ()
    withheld: Answer | None = None
    """An answer that we could not read, and that might have been better."""


@remembered
def has_content(doc: Document) -> bool:
    """Whether a page has main content without JavaScript. One that we read in part may have it in the rest."""
    view = doc.view
    return doc.fetch.cut or (bool(view.starts) and not doc.shell_sign)


@remembered
def content_id(doc: Document) -> str:
    """The same for two pages exactly when their main content is."""
    return sha256(doc.view.content_text.encode(errors="replace"))


@remembered
def window_share(doc: Document) -> Fraction:
    """The share of the main content within the fetch tools' windows, rounded down to a step of 5%.

    With finer steps, nearly every edit of a long page would move the score.
    """
    view = doc.view
    total = view.content_length + unread_length(doc)
    if not total or doc.shell_sign:
        return Fraction(0)
    within = sum(view.content_within(window) for window in view.windows)
    return Fraction(20 * within // (len(view.windows) * total), 20)


def unread_length(doc: Document) -> int:
    """The content past our size limit is taken to be as long as what we read, and no shorter than a full page."""
    view = doc.view
    return max(view.content_length, _FULL_PAGE) if doc.fetch.cut and view.open_ended else 0


def best_form(site: BrandEvidence, doc: Document) -> Form:
    """The best form of a page. Markdown is asked for only when HTML that we asked for falls short."""
    return site.once(("best form", doc.fetch.request), lambda: _best_form(site, doc))


def readable_form(site: BrandEvidence, page: Answer) -> tuple[Document, Form]:
    """The best form of a page with its document, for a check that has nothing to judge in an app shell."""
    form = best_form(site, arrived(page))
    if not form.doc:
        raise prerequisite("app_shell", page, **seen(page))
    return form.doc, form


def distinct_content(site: BrandEvidence, pages: Sequence[Answer], enough: int) -> tuple[int, bool]:
    """How many characters of different passages the pages hold, up to `enough`, and whether we saw them all."""

    def count() -> tuple[int, bool]:
        passages: set[str] = set()
        size = 0
        saw_all = True
        for page in pages:
            if needs_login(page):
                continue
            form = best_form(site, page.doc) if page.is_content else Form(None)
            if page.reason or form.withheld:
                saw_all = False
            if not form.doc:
                continue
            if form.doc.fetch.cut:
                return enough, True
            for passage in form.doc.view.passages():
                if passage not in passages:
                    passages.add(passage)
                    size += texts.length(passage)
                if size >= enough:
                    return enough, True
        return size, saw_all

    return site.once(("distinct content", sample_id(pages)), count)


def _best_form(site: BrandEvidence, doc: Document) -> Form:
    html = doc if has_content(doc) else None
    was_offered_markdown = doc.fetch.request.variant == FETCH_TOOL
    if html and (was_offered_markdown or window_share(html) == 1 or not html.is_html):
        return Form(html)
    withheld = None
    tried = []
    try:
        if not was_offered_markdown:
            answer, is_markdown = negotiate(site, doc.url)
            if is_markdown and has_content(answer.doc) and (not html or window_share(answer.doc) > window_share(html)):
                return Form(answer.doc)
            tried.append(answer)
    except Unread as missed:
        withheld = missed.answer
    try:
        copy = None if html else named_copy(site, doc)
        if copy and has_content(copy.doc):
            return Form(copy.doc, True, tuple(tried), withheld)
    except Unread as missed:
        withheld = withheld or missed.answer
    return Form(html, False, tuple(tried), withheld)
