"""Whether raw HTML carries a page's content."""

from proofboard.checks.check import Level, check
from proofboard.checks.pages import partly_read
from proofboard.checks.unread import content
from proofboard.checks.verdict import Verdict, at_text, failed, passed
from proofboard.evidence.answers import Answer
from proofboard.evidence.document import Document
from proofboard.evidence.readers.html import ENOUGH_TEXT

_RULE = (
    f"holds {ENOUGH_TEXT} characters of visible text or more without JavaScript. A shorter page passes too, unless it "
    "shows a sign of client rendering."
)
_REASON = "Most AI crawlers and fetch tools run no JavaScript, so text that a script adds does not exist for them."
_OUTCOMES = {
    "static": "{url} holds {characters} characters of text without JavaScript.",
    "short_page": "{url} holds {characters} characters of text, and shows no sign of client rendering.",
    "shell": "{url} is an app shell ({sign}), with {characters} characters of text without JavaScript.",
}


def static_text(doc: Document) -> Verdict:
    size, sign = doc.page.text_length, doc.page.shell_sign
    if size >= ENOUGH_TEXT:
        return passed("static", doc, url=doc.url, characters=size)
    if unfinished := partly_read(doc):
        raise unfinished
    if not sign:
        return passed("short_page", doc, url=doc.url, characters=size)
    mount = doc.page.empty_mount or ""
    needle = f'id="{mount[1:]}"' if mount.startswith("#") else mount.rstrip(">")
    return failed("shell", at_text(doc, needle), url=doc.url, characters=size, sign=sign)


@check(
    title="The docs are readable without JavaScript",
    rule=f"The docs page {_RULE}",
    reason=_REASON,
    severity="medium",
    level=Level.MIXED,
    surface="docs",
    outcomes=_OUTCOMES,
)
def docs_static_text(docs_page: Answer) -> Verdict:
    """Render the docs on the server, or build them as static HTML."""
    return static_text(content(docs_page))
