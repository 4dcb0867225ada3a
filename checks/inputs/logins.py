"""Whether a page asks for a login in place of its content."""

import re

from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.document import Document, remembered
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page import Page
from proofboard.evidence.records import urls
from proofboard.evidence.records.urls import lies_under, page_key

_PROSE_OF_A_PAGE = 200
_LOG_IN = r"(?:log|sign)[-_ ]?(?:in|on|up)"
_SIGN_IN = re.compile(rf"(?<![a-z])(?:{_LOG_IN}|register|sso|saml|o?auth|authorize|accounts?|password)(?![a-z])", re.I)
_LOGIN_PAGE = re.compile(rf"(?<![a-z]){_LOG_IN}(?:\.\w+)?/?$", re.I)
_LOGIN_TITLE = re.compile(
    rf"(?<![a-z])(?:{_LOG_IN}|anmelden|connexion|iniciar sesión|登录|ログイン|로그인)(?![a-z])", re.I
)
_SIGN_IN_PATH = re.compile(r"/(?:log-?in|sign[-_]?in|sso|saml2?|authorize)(?:[/.]|$)|^/o?auth2?(?:[/.]|$)", re.I)


@remembered
def is_login_wall(doc: Document) -> bool:
    """Whether a fetch ended at a login form in place of the page that was asked for.

    Two of three signs decide, since each alone is common on open pages: a redirect to a sign-in URL, a login form,
    and little other content.
    """
    if not doc.is_html:
        return False
    page = doc.page
    asked = doc.fetch.request.url
    ended = urls.without_query(doc.url)
    moved = page_key(ended) != page_key(urls.without_query(asked))
    if (_LOGIN_PAGE if moved else _SIGN_IN).search(urls.path(asked)):
        return False
    sent_to_sign_in = moved and _is_sign_in(ended, asked)
    # Many forms ask for the password only in a second step.
    has_form = _asks_for_login(page) or (moved and bool(page.forms) and bool(_LOGIN_TITLE.search(page.title)))
    return sum([sent_to_sign_in, has_form, not page.has_content]) >= 2


def _asks_for_login(page: Page) -> bool:
    """A password field beside code or prose belongs to a demo or a "Try it" panel, unless the title says otherwise."""
    is_docs = page.has_preformatted or texts.length(page.prose) >= _PROSE_OF_A_PAGE
    return page.asks_for_password and (not is_docs or bool(_LOGIN_TITLE.search(f"{page.title} {page.heading}")))


def _is_sign_in(ended: str, asked: str) -> bool:
    if _LOGIN_PAGE.search(ended):
        return True
    # The docs may simply open at their chapter on authentication.
    if lies_under(ended, asked) and urls.path(asked) != "/":
        return False
    return bool(set(_SIGN_IN.findall(ended.lower())) - set(_SIGN_IN.findall(asked.lower())))


def needs_login(page: Answer) -> bool:
    """Whether a page is behind a login. A redirect to a sign-in address shows that even if we may not open it."""
    if page.is_content:
        return is_login_wall(page.doc)
    redirected = _SIGN_IN_PATH.search(urls.path(page.doc.url)) and not _SIGN_IN_PATH.search(urls.path(page.requested))
    return bool(redirected) or (page.doc.fetch.status == 401 and page.outcome == "refused")
