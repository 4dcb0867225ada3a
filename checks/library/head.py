"""What a page says of itself: title, description, language, Open Graph tags and the words of its URL."""

import re
from urllib.parse import unquote

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.verdict import Citation, Verdict, at_tag, failed, not_applicable, passed, warned
from proofboard.checks.inputs.pages import lacks
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.records import urls

_TITLE_LENGTH = (10, 70)
_DESCRIPTION_LENGTH = (50, 160)
_OPEN_GRAPH = "Link previews in chat tools use it. It has no proven effect on citations."
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:[-_][a-z0-9]{1,8}){0,5}", re.I)
_FILE_ENDING = re.compile(r"(?:/index|/default)?\.[a-z]{2,5}$", re.I)
_LOCALE_ROOT = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2,4})?)?/?", re.I)
_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def _length_outcomes(name: str) -> dict[str, str]:
    sized = f"The {name} of {{url}} has {{characters}} characters: {{text}}"
    return {"missing": f"{{url}} has no {name}.", **dict.fromkeys(("fits", "too_short", "too_long"), sized)}


def _sized(doc: Document, text: str, line: Citation, bounds: tuple[int, int]) -> Verdict:
    """An ideograph says more than a letter, so it counts for more toward the lower bound only."""
    if not text:
        return lacks(doc, part="head")
    observed = {"url": doc.url, "characters": len(text), "text": texts.brief(text)}
    least, most = bounds
    if texts.length(text) < least:
        return warned("too_short", line, **observed)
    return warned("too_long", line, **observed) if len(text) > most else passed("fits", line, **observed)


@check(
    title="Pages have a title",
    rule="The page has a title of {} to {} characters. Another length is a warning.".format(*_TITLE_LENGTH),
    reason="The title is what a search tool shows an agent, which chooses from it what to open.",
    severity="medium",
    level=Level.SEARCH,
    outcomes=_length_outcomes("title"),
)
def page_title(html: Document) -> Verdict:
    """Give the page a `<title>` that names its subject and the brand."""
    return _sized(html, html.page.title, at_tag(html, "title"), _TITLE_LENGTH)


@check(
    title="Pages have a description",
    rule="The page has a meta description of {} to {} characters. Another length is a warning.".format(
        *_DESCRIPTION_LENGTH
    ),
    reason="Search results often show the description as the page's summary.",
    severity="low",
    level=Level.SEARCH,
    outcomes=_length_outcomes("description"),
)
def page_description(html: Document) -> Verdict:
    """Add `<meta name="description">` with one or two sentences on what the page answers."""
    line = at_tag(html, "meta", r"""=["']?description""")
    return _sized(html, html.page.description, line, _DESCRIPTION_LENGTH)


@check(
    title="Pages declare their language",
    rule="The `<html>` element has a `lang` attribute that is a language tag.",
    reason="Tools that convert or translate a page take its language from there.",
    severity="info",
    level=Level.UNPROVEN,
    outcomes={
        "set": "{url} declares the language {lang}.",
        "missing": "{url} declares no language.",
        "no_language_tag": "{url} declares {lang}, which is not a language tag.",
    },
)
def page_lang(html: Document) -> Verdict:
    """Name the language on the root element, as in `<html lang="en">`."""
    lang = html.page.lang
    line = at_tag(html, "html")
    if not lang:
        return failed("missing", line, url=html.url)
    if not _LANGUAGE.fullmatch(lang):
        return failed("no_language_tag", line, url=html.url, lang=texts.brief(lang, 40))
    return passed("set", line, url=html.url, lang=lang)


@check(
    id="og-description",
    title="Pages have an Open Graph description",
    rule="`og:description` is set.",
    reason=_OPEN_GRAPH,
    fix='Add `<meta property="og:description">` with the page\'s summary.',
    severity="info",
    level=Level.UNPROVEN,
    outcomes={"set": "The og:description of {url} is: {text}", "missing": "{url} has no og:description."},
    given={"name": "og:description"},
)
@check(
    id="og-title",
    title="Pages have an Open Graph title",
    rule="`og:title` is set.",
    reason=_OPEN_GRAPH,
    fix='Add `<meta property="og:title">` with the page\'s title.',
    severity="info",
    level=Level.UNPROVEN,
    outcomes={"set": "The og:title of {url} is: {text}", "missing": "{url} has no og:title."},
    given={"name": "og:title"},
)
def has_meta(html: Document, name: str) -> Verdict:
    """Whether a page sets the meta tag of this name."""
    text = html.page.meta(name)
    if not text:
        return lacks(html, part="head")
    return passed("set", at_tag(html, "meta", name), url=html.url, text=texts.brief(text))


@check(
    title="URLs are made of words",
    rule="The page's path has a word of three letters or more, and not only ids or dates. The root does not apply.",
    reason="An agent that holds a list of URLs judges from their words which one to open.",
    severity="info",
    level=Level.SEARCH,
    outcomes={
        "words": "The path of {url} has words.",
        "no_words": "The path of {url} has no word.",
        "root": "{url} is the root of the site, or of one of its languages.",
    },
)
def page_url_words(html: Document) -> Verdict:
    """Name the page in its path, as in /docs/rate-limits, and redirect the old URL there."""
    path = _FILE_ENDING.sub("", unquote(urls.path(html.url)))
    if _LOCALE_ROOT.fullmatch(path):
        return not_applicable("root", html, url=html.url)
    parts = re.split(r"[/_.+~ -]", _ID.sub("", path))
    if any(texts.length(part) >= 3 and not re.search(r"\d", part) for part in parts):
        return passed("words", html, url=html.url)
    return failed("no_words", html, url=html.url)
