"""How a page is served: its scheme, redirects, type, caching and canonical URL, and the answer for a missing one."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from email.utils import parsedate_to_datetime

from proofboard.checks.core.limits import Limits
from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import content, seen, served
from proofboard.checks.core.verdict import Status, Verdict, at_tag, at_text, failed, passed, warned
from proofboard.checks.inputs.links import relations
from proofboard.checks.inputs.llms_files import find_llms_txt
from proofboard.checks.inputs.pages import whole
from proofboard.checks.inputs.sample_markdown import over_pages
from proofboard.checks.inputs.site_urls import docs_folder, is_url_of
from proofboard.evidence.answers import soft_404
from proofboard.evidence.answers.answer import Answer, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.directives import cache_seconds
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import Request

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_HOPS = Limits(1, 2, ("direct", "two_hops", "chain"))
_CACHE_SECONDS = Limits(3600, 86_400, ("fresh", "long_lived", "long_lived"))


def _forwarding(doc: Document) -> Verdict | None:
    """The failure of a page that forwards by meta refresh or by script, if it does."""
    url = doc.fetch.request.url
    if doc.page.refresh:
        return failed("meta_refresh", at_tag(doc, "meta", "refresh"), url=url, to=texts.brief(doc.page.refresh))
    if statement := doc.page.script_redirect:
        return failed("script_redirect", at_text(doc, statement), url=url)
    return None


def _made_up(site: BrandEvidence, url: str, *, least_status: int = 400) -> Verdict:
    """Whether a made-up URL answers as a missing one should. A status under `least_status` says nothing."""
    answer = site.raw_response(Request(url, "made-up"))
    if answer.outcome == "not_found":
        return passed("not_found", answer, **seen(answer))
    if answer.is_content:
        return failed("soft_404", answer, **seen(answer))
    if answer.outcome in ("refused", "bad_status") and (answer.doc.fetch.status or 0) >= least_status:
        return warned("other_refusal", answer, **seen(answer))
    raise Unread(answer)


@check(
    title="Pages are served over HTTPS",
    rule="After any redirects, the page's URL starts with https.",
    reason="Search engines prefer the https version of a page, and some fetch tools ask for no other.",
    severity="medium",
    level=Level.SEARCH,
    outcomes={"https": "The page is served from {url}.", "plain_http": "The page is served from {url}, without HTTPS."},
)
def https(page: Answer) -> Verdict:
    """Serve the site with a TLS certificate, and redirect http to https."""
    doc = content(page)
    if doc.url.startswith("https://"):
        return passed("https", doc, url=doc.url)
    return failed("plain_http", doc, url=doc.url)


@check(
    title="Pages are reached directly",
    rule="The page takes at most one redirect; two are a warning. It does not forward by meta refresh or by script.",
    reason="Some fetch tools stop at a redirect to another host, and most follow neither a refresh nor a script.",
    severity="low",
    level=Level.SEARCH,
    outcomes={
        "direct": "{url} is reached with at most one redirect.",
        "two_hops": "{url} takes two redirects.",
        "chain": "{url} takes {hops} redirects.",
        "meta_refresh": "{url} forwards to {to} with a meta refresh.",
        "script_redirect": "{url} holds little but a script that forwards the browser.",
    },
)
def page_redirects(page: Answer) -> Verdict:
    """Redirect with one HTTP 301 straight to the final URL, and link that URL."""
    doc = page.via or content(page)
    hops = len(doc.fetch.hops)
    return _forwarding(doc) or _HOPS.judge(hops, doc, url=page.requested, hops=hops)


@check(
    title="Pages declare their type and charset",
    rule="The page is served as HTML, and its header, a meta tag or a byte-order mark names a charset.",
    reason="A client that must guess the type or the charset may skip the page or garble its text.",
    severity="low",
    level=Level.SEARCH,
    outcomes={
        "declared": "{url} is served as HTML in {charset}.",
        "other_type": "{url} is HTML, but is served as {type}.",
        "no_charset": "{url} names no charset.",
    },
)
def page_content_type(html: Document) -> Verdict:
    """Send `Content-Type: text/html; charset=utf-8`."""
    if served(html).media_type not in _HTML_TYPES:
        return failed("other_type", html, url=html.url, type=html.stated_type)
    charset = texts.declared_charset(html.body, html.fetch.header("content-type"))
    if not charset:
        return failed("no_charset", html, url=html.url)
    return passed("declared", html, url=html.url, charset=charset)


@check(
    title="Unknown URLs answer 404",
    rule="URLs that we made up, at the root and among the docs, answer with HTTP 404 or 410. Another 4xx is a warning.",
    reason="Agents guess URLs. When every guess answers 200, they cannot tell a real page from a missing one.",
    severity="medium",
    level=Level.SEARCH,
    outcomes={
        "not_found": "{url}, which we made up, answers with HTTP {status}.",
        "other_refusal": "{url}, which we made up, answers with HTTP {status}, not 404.",
        "soft_404": "{url}, which we made up, answers with HTTP {status}, as if it existed.",
    },
)
def unknown_url_404(site: BrandEvidence) -> Verdict:
    """Answer 404 for paths that do not exist. In a single-page app, answer 200 only for its real routes."""
    at_root = _made_up(site, urls.origin(content(site.home).url) + soft_404.PROBE_PATH)
    if at_root.status is Status.FAIL or not site.docs or not site.docs.is_content:
        return at_root
    if folder := docs_folder(site):
        in_docs = attempt(site, _made_up, site, folder[:-1] + soft_404.PROBE_PATH)
        if in_docs.status is Status.FAIL:
            return in_docs
    return at_root


@check(
    title="Pages name their canonical URL",
    rule=(
        "The page's head or a Link header names one canonical URL, which is the page's own. None, one in the body, or "
        "one that names another page of the site is a warning."
    ),
    reason="The canonical URL is the one that gets indexed and cited. One on another site hands that site the credit.",
    severity="low",
    level=Level.SEARCH,
    outcomes={
        "canonical": "{url} names {canonical} as canonical.",
        "missing": "{url} names no canonical URL.",
        "in_body": "{url} names its canonical URL in the body, where search engines ignore it.",
        "other_page": "{url} names another page, {canonical}, as canonical, so search engines may drop this one.",
        "several": "{url} names different canonical URLs: {canonical}.",
        "other_site": "{url} names {canonical}, on another site, as canonical.",
    },
)
def page_canonical(site: BrandEvidence, html: Document) -> Verdict:
    """Put one `<link rel="canonical">` with the page's own absolute URL in its head."""
    named = list(dict.fromkeys(url for url, _ in relations(html, "canonical", in_body=False)))
    line = at_tag(html, "link", "canonical")
    if not named:
        if any(relations(html, "canonical")):
            return warned("in_body", line, url=html.url)
        return warned("missing", whole(html, "head"), url=html.url)
    if private := next(filter(site.is_private, named), None):
        return failed("private_address", line, url=private)
    if len(named) > 1:
        return failed("several", line, at_tag(html, "link", "canonical", skip=1), url=html.url, canonical=named[:3])
    if urls.domain(named[0]) != urls.domain(html.url) and not site.is_own(named[0]):
        return failed("other_site", line, url=html.url, canonical=named[0])
    if not is_url_of(html, named[0]):
        return warned("other_page", line, url=html.url, canonical=named[0])
    return passed("canonical", line, url=html.url, canonical=named[0])


@check(
    title="Unknown docs URLs answer with an error",
    rule="A made-up URL beside the docs' pages answers with a 4xx status.",
    reason="Agents guess URLs. When every guess answers 200, they take an error page for the docs.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "error_status": "The made-up URL {url} answers {status}.",
        "soft_404": "The made-up URL {url} answers {status}, as if it existed.",
    },
)
def http_status_codes(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Answer 404 for paths that do not exist. In a single-page app, serve the app only for its real routes."""
    # The docs page is often built apart from the rest, so any other page comes before it.
    page = next((page for page in pages[1:] if page.is_content), pages[0])
    served(content(page))
    in_section, _, _ = soft_404.neighbours(page.requested)
    verdict = _made_up(site, in_section, least_status=0)
    return verdict if verdict.status is Status.FAIL else replace(verdict, status=Status.PASS, outcome="error_status")


@check(
    title="The docs redirect in ways that agents follow",
    rule="The page does not forward by script or meta refresh. A redirect to another host is a warning.",
    reason="Fetch tools run no script, and some stop at a redirect to another host.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "followable": "{url} is reached directly, or by a redirect on the same host.",
        "other_host": "{url} redirects to another host: {to}",
        "in_page": "{url} forwards by script or meta refresh.",
    },
)
def redirect_behavior(page: Answer) -> Verdict:
    """Redirect with an HTTP 301 on the same host, and link the final URL."""
    doc = page.via or content(page)
    url = page.requested
    if doc.is_html and _forwarding(doc):
        return failed("in_page", doc, url=url)
    if urls.site(doc.url) != urls.site(url):
        return warned("other_host", doc, url=url, to=doc.url)
    return passed("followable", doc, url=url)


@check(
    title="Caches let the docs stay fresh",
    rule=(
        "The pages and llms.txt may be cached for at most an hour, or can be revalidated. Up to a day is a warning. "
        "No cache header at all fails."
    ),
    reason="An agent behind a cache otherwise reads docs that have since been corrected.",
    severity="info",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "fresh": "A cache soon sees a change of {url}.",
        "long_lived": "{url} may be cached for {seconds} seconds.",
        "no_headers": "{url} has no header that says how long it may be cached.",
    },
)
def cache_header_hygiene(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Send `Cache-Control: max-age=3600, must-revalidate` and an ETag."""
    index = find_llms_txt(site, strict=False)
    return over_pages(site, [*pages, index.answer] if index.found else pages, _caching)


def _caching(site: BrandEvidence, page: Answer) -> Verdict:
    doc = served(content(page))
    rules = doc.cache_control
    has_validator = bool(doc.fetch.header("etag") or doc.fetch.header("last-modified"))
    if "no-cache" in rules or "no-store" in rules or ("must-revalidate" in rules and has_validator):
        return passed("fresh", doc, url=doc.url)
    lifetimes = (cache_seconds(rules, "s-maxage"), cache_seconds(rules, "max-age"), _seconds_to_expiry(doc))
    seconds = next((one for one in lifetimes if one is not None), None)
    if seconds is None and not has_validator:
        return failed("no_headers", doc, url=doc.url)
    if seconds is None or _CACHE_SECONDS.allows(seconds):
        return passed("fresh", doc, url=doc.url)
    return _CACHE_SECONDS.judge(seconds, doc, url=doc.url, seconds=seconds)


def _seconds_to_expiry(doc: Document) -> int | None:
    """In whole minutes, so that the moment of the fetch does not move it."""
    try:
        left = parsedate_to_datetime(doc.fetch.header("expires")) - datetime.fromisoformat(doc.fetch.time)
    except (ValueError, TypeError, OverflowError):
        return None
    return 60 * round(left.total_seconds() / 60)
