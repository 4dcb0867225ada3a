"""Whether raw HTML carries a page's content."""

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.unread import content
from proofboard.checks.core.verdict import Status, Verdict, at_text, failed, not_applicable, passed
from proofboard.checks.inputs.page_content import has_content
from proofboard.checks.inputs.pages import arrived, shell_sign, whole
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.readers.page import ENOUGH_TEXT
from proofboard.evidence.records.fetch import RENDERED, Request

_LEAST_RENDERED = 40
_RULE = (
    f"holds {ENOUGH_TEXT} characters of visible text or more without JavaScript. A shorter page passes too, unless it "
    "is empty or shows a sign that JavaScript adds its content. A page with only a menu or a loading message fails."
)
_REASON = "Most AI crawlers and fetch tools run no JavaScript, so text that a script adds does not exist for them."
_OUTCOMES = {
    "static": "{url} holds {characters} characters of text without JavaScript.",
    "short_page": "{url} holds {characters} characters of text, and does not appear to load more by script.",
    "empty": "{url} holds no text of its own.",
    "shell": "{url} needs JavaScript to show its content ({sign}). Without it, it has {characters} characters.",
}


@check(
    id="page-static-text",
    title="Pages are readable without JavaScript",
    rule=f"The page {_RULE}",
    reason=_REASON,
    fix="Render the page on the server, or prerender it to static HTML when the site is built.",
    severity="high",
    level=Level.MIXED,
    outcomes=_OUTCOMES,
)
@check(
    id="docs-static-text",
    title="The docs page is readable without JavaScript",
    rule=f"The docs page {_RULE}",
    reason=_REASON,
    fix="Render the docs on the server, or build them as static HTML.",
    severity="medium",
    level=Level.MIXED,
    surface="docs",
    outcomes=_OUTCOMES,
    inputs={"page": "docs_page"},
)
def static_text(page: Answer) -> Verdict:
    """Whether a page's HTML holds its content."""
    doc = arrived(page)
    size = doc.page.text_length
    if sign := shell_sign(doc):
        mount = doc.page.empty_mount.name if doc.page.empty_mount else ""
        needle = f'id="{mount[1:]}"' if mount.startswith("#") else mount.rstrip(">")
        return failed("shell", at_text(doc, needle), url=doc.url, characters=size, sign=sign)
    if not size or (doc.page.main == "" and len(doc.page.prose) < ENOUGH_TEXT):
        return failed("empty", whole(doc, "main"), url=doc.url)
    if size < ENOUGH_TEXT:
        return passed("short_page", whole(doc, "main"), url=doc.url, characters=size)
    return passed("static", doc, url=doc.url, characters=size)


@check(
    title="Pages need no browser",
    rule=(
        "The raw HTML holds half or more of the text that a browser shows. Only a page that appears to need "
        "JavaScript is opened in one."
    ),
    reason=_REASON,
    severity="medium",
    level=Level.MIXED,
    outcomes={
        "static": "{url} is readable without JavaScript, so no browser was needed.",
        "mostly_raw": "The raw HTML of {url} holds {raw} of the {rendered} characters that a browser shows.",
        "needs_browser": "The raw HTML of {url} holds only {raw} of the {rendered} characters that a browser shows.",
        "empty": "{url} holds no text of its own, and no script that could add any.",
        "nothing_rendered": "Our browser showed next to no text on {url} either, so there is nothing to compare.",
    },
)
def page_needs_render(site: BrandEvidence, page: Answer) -> Verdict:
    """Move the text that scripts add into the HTML that the server sends."""
    doc = arrived(page)
    if static_text(page).status is Status.PASS:
        return passed("static", doc, url=doc.url)
    if not doc.shell_sign:
        return not_applicable("empty", doc, url=doc.url)
    shown = content(site.raw_response(Request(doc.url, "render", RENDERED)))
    raw, rendered = doc.page.text_length, shown.page.text_length
    if rendered < _LEAST_RENDERED:
        return not_applicable("nothing_rendered", doc, shown, url=doc.url)
    if 2 * raw < rendered:
        return failed("needs_browser", doc, shown, url=doc.url, raw=raw, rendered=rendered)
    return passed("mostly_raw", doc, shown, url=doc.url, raw=raw, rendered=rendered)


@check(
    title="The docs are rendered on the server",
    rule="The page's content is in its HTML.",
    reason="Agents' fetch tools run no JavaScript.",
    severity="high",
    level=Level.EMERGING,
    surface="docs",
    outcomes={"rendered": "{url} has its content in its HTML.", "shell": "{url} has no content without JavaScript."},
)
def rendering_strategy(page: Answer) -> Verdict:
    """Render each page on the server, or build it as static HTML."""
    doc = arrived(page)
    return passed("rendered", doc, url=doc.url) if has_content(doc) else failed("shell", doc, url=doc.url)
