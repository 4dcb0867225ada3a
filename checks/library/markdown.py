"""Whether a page can be had as Markdown, and how well that is done."""

from collections.abc import Sequence
from fractions import Fraction

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import prerequisite, seen, served
from proofboard.checks.core.verdict import Status, Verdict, at_line, at_text, failed, passed, warned
from proofboard.checks.inputs.links import relations
from proofboard.checks.inputs.listed_copies import names_copy
from proofboard.checks.inputs.llms_files import LINKS_TRIED, find_llms_txt, links_to_try
from proofboard.checks.inputs.markdown_copies import MARKDOWN_TYPES, advertised, find_copy, is_markdown, negotiate
from proofboard.checks.inputs.pages import html as html_page
from proofboard.checks.inputs.pages import lacks, linked_docs_pages
from proofboard.checks.inputs.sample_markdown import graded, has_copy, negotiates, over_first_pages
from proofboard.checks.inputs.site_urls import is_url_of
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.llms_txt import front_matter_keys, read_outline

_OTHER_PAGES = 2
_UNPROVEN = "Markdown has no proven effect on citations."
_REASON = f"The same page costs an agent far fewer tokens as Markdown. {_UNPROVEN}"
_COPY = {"twin": "{url} has a Markdown copy at {twin}."}
_NEGOTIATED = {"negotiated": "{url} answers `Accept: text/markdown` with Markdown."}
_NO_COPY = {"no_twin": "{url} has no Markdown copy."}
_NOT_NEGOTIATED = {"not_negotiated": "{url} does not answer `Accept: text/markdown` with Markdown."}
_DATE_KEYS = {"date", "updated", "modified", "lastmod", "lastupdated", "lastmodified", "datemodified", "updatedat"}
_MOST = Fraction(9, 10)


@fixture
def markdown_copy(site: BrandEvidence, html: Document) -> Document:
    """The page's Markdown copy at a URL of its own."""
    lookup = find_copy(site, html)
    if not lookup.found:
        raise prerequisite("no_twin", lookup.answer, url=html.url)
    return lookup.answer.doc


@check(
    title="Pages have a Markdown copy",
    rule="Markdown is served at a URL that the page or llms.txt links, or at the page's own with `.md` or `/index.md`.",
    reason=_REASON,
    severity="low",
    level=Level.UNPROVEN,
    outcomes=_COPY | _NO_COPY,
)
def markdown_twin(site: BrandEvidence, html: Document) -> Verdict:
    """Publish each page's Markdown beside it, so that /docs/start also exists as /docs/start.md."""
    lookup = find_copy(site, html)
    if lookup.found:
        return passed("twin", lookup.answer, url=html.url, twin=lookup.answer.doc.url)
    return failed("no_twin", lookup.answer, *lookup.tried, url=html.url)


@check(
    title="Pages answer in Markdown on request",
    rule="The page answers `Accept: text/markdown` with Markdown.",
    reason=f"Several coding agents send this header with every fetch. {_UNPROVEN}",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=_NEGOTIATED | _NOT_NEGOTIATED,
)
def markdown_negotiation(site: BrandEvidence, html: Document) -> Verdict:
    """When the Accept header prefers text/markdown, answer with the page's Markdown and `Vary: Accept`."""
    answer, is_markdown = negotiate(site, served(html).url)
    return passed("negotiated", answer, url=html.url) if is_markdown else failed("not_negotiated", answer, url=html.url)


@check(
    title="Pages are available as Markdown",
    rule=(
        "The page answers `Accept: text/markdown` with Markdown, or has a Markdown copy. When the first page of the "
        "docs is the only one judged, it is a warning if other pages of the docs differ from it."
    ),
    reason=_REASON,
    severity="low",
    level=Level.UNPROVEN,
    outcomes=_COPY
    | _NEGOTIATED
    | {
        "other_pages": "{url} has no Markdown, but llms.txt links Markdown for other pages, such as {copy}.",
        "first_page_only": "{url} is available as Markdown, but other pages of the docs are not, such as {other}.",
        "is_markdown": "{url} is itself Markdown.",
        "html_only": "{url} has no Markdown copy, and gives no Markdown when asked.",
    },
)
def markdown_available(site: BrandEvidence, page: Answer, pages: Sequence[Answer]) -> Verdict:
    """Publish each page's Markdown at its URL plus `.md`, or answer `Accept: text/markdown` with it."""
    verdict = _available(site, page)
    if len(pages) > 1 or page != site.docs or not verdict.measured:
        return verdict
    # The first page of the docs is often built differently from the rest, so it does not decide alone.
    if verdict.status is Status.FAIL:
        return _listed_elsewhere(site, page.doc) or verdict
    others = []
    for url in linked_docs_pages(site, page.doc)[:_OTHER_PAGES]:
        others.append(attempt(site, _available, site, site.page(url, "link")))
        if others[-1].status is Status.PASS:
            return verdict
    if other := next((other for other in others if other.measured), None):
        return warned(
            "first_page_only", *verdict.evidence, *other.evidence, url=page.doc.url, other=other.observed["url"]
        )
    return verdict


def _listed_elsewhere(site: BrandEvidence, doc: Document) -> Verdict | None:
    """The warning for docs whose llms.txt mostly links Markdown that exists."""
    lookup = find_llms_txt(site, strict=False)
    tried = links_to_try(site, lookup.answer.doc, LINKS_TRIED) if lookup.found else []
    answers = [site.answer(one.url, "link") for one in tried if one.is_docs and names_copy(one.url)]
    copies = [answer for answer in answers if answer.is_content and is_markdown(answer.doc)]
    if len(copies) < _OTHER_PAGES or 2 * len(copies) <= len(tried):
        return None
    return warned("other_pages", doc, *copies, url=doc.url, copy=copies[0].doc.url)


def _available(site: BrandEvidence, page: Answer) -> Verdict:
    if page.is_content and is_markdown(page.doc):
        return passed("is_markdown", page, url=page.doc.url)
    html = html_page(page)
    asked = attempt(site, markdown_negotiation, site, html)
    if asked.status is Status.PASS:
        return asked
    beside = markdown_twin(site, html)
    if beside.status is Status.PASS:
        return beside
    if asked.unseen or asked.blind:
        return asked
    return failed("html_only", *asked.evidence, *beside.evidence, url=html.url)


@check(
    title="Pages link their Markdown copy",
    rule='A link tag or Link header with `rel="alternate"` and `type="text/markdown"` names a copy that exists.',
    reason=f"Agents follow links far more often than they guess URLs. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes={
        "advertised": "{url} links its Markdown copy, {twin}.",
        "missing": "{url} links no Markdown copy.",
        "dead_link": "The page links the Markdown copy {url}, which does not exist.",
    },
)
def markdown_advertised(site: BrandEvidence, html: Document) -> Verdict:
    """Add `<link rel="alternate" type="text/markdown" href="…">` to the page's head."""
    named = advertised(html)
    if not named:
        return lacks(html, part="head")
    url, written = named
    line = at_text(html, written)
    if site.is_private(url):
        return failed("private_address", line, url=url)
    answer = site.answer(url, "markdown") if site.is_own(url) else None
    if answer and answer.is_absent:
        return failed("dead_link", line, answer, **seen(answer))
    return passed("advertised", line, url=html.url, twin=url)


@check(
    title="Markdown sent on request is safe to cache",
    rule="The answer to `Accept: text/markdown` has the type text/markdown, and its Vary header names Accept.",
    reason="Without `Vary: Accept`, a cache can hand the Markdown to browsers and the HTML to agents.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_NOT_NEGOTIATED
    | {
        "varies": "The Markdown of {url} has its own type and `Vary: Accept`.",
        "no_vary": "The Markdown of {url} comes without `Vary: Accept`.",
        "wrong_type": "The Markdown of {url} is served as {type}.",
    },
)
def markdown_vary(site: BrandEvidence, html: Document) -> Verdict:
    """Send `Content-Type: text/markdown; charset=utf-8` and `Vary: Accept` with the Markdown."""
    answer, is_markdown = negotiate(site, served(html).url)
    doc = answer.doc
    if not is_markdown:
        raise prerequisite("not_negotiated", answer, url=html.url)
    if doc.media_type not in MARKDOWN_TYPES:
        return failed("wrong_type", doc, url=html.url, type=doc.stated_type)
    varies = {name.strip() for value in doc.fetch.header_values("vary") for name in value.lower().split(",")}
    # A redirect to the copy leaves one body at each URL, so the copy has nothing to vary.
    if varies & {"accept", "*"} or doc.url != html.url:
        return passed("varies", doc, url=html.url)
    return failed("no_vary", doc, url=html.url)


@check(
    title="Markdown copies have front matter",
    rule="The Markdown copy starts with front matter that has a title, a description and a date.",
    reason=f"The copy has no HTML head, so these facts are lost unless it repeats them. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_NO_COPY
    | {"complete": "{url} states a title, a description and a date.", "incomplete": "{url} does not state: {missing}."},
)
def markdown_frontmatter(markdown_copy: Document) -> Verdict:
    """Start the Markdown copy with `title`, `description` and `last_updated` between two `---` lines."""
    keys = {key.replace("_", "").replace("-", "") for key in markdown_copy.read(front_matter_keys)}
    if keys & _DATE_KEYS:
        keys.add("date")
    if missing := [key for key in ("title", "description", "date") if key not in keys]:
        return failed("incomplete", at_line(markdown_copy, 1), url=markdown_copy.url, missing=missing)
    return passed("complete", at_line(markdown_copy, 1), url=markdown_copy.url)


@check(
    title="Markdown copies name their page",
    rule='The Markdown copy is served with a Link header that has `rel="canonical"` and names its page.',
    reason="The header tells search engines that the file is a copy of the page, and tells an agent which URL to cite.",
    severity="info",
    level=Level.SEARCH,
    outcomes=_NO_COPY
    | {
        "canonical": "{url} names {canonical} as canonical.",
        "missing": "{url} has no canonical Link header.",
        "other_page": "{url} names {canonical} as canonical, which is not the page that it copies.",
    },
)
def markdown_canonical_header(site: BrandEvidence, html: Document, markdown_copy: Document) -> Verdict:
    """Serve each Markdown copy with `Link: <URL of the HTML page>; rel="canonical"`."""
    for url, _ in relations(served(markdown_copy), "canonical"):
        if site.is_private(url):
            return failed("private_address", markdown_copy, url=url)
        if not is_url_of(html, url):
            return warned("other_page", markdown_copy, url=markdown_copy.url, canonical=url)
        return passed("canonical", markdown_copy, url=markdown_copy.url, canonical=url)
    return failed("missing", markdown_copy, url=markdown_copy.url)


@check(
    title="Markdown copies point to the sitemap",
    rule="The Markdown copy has a heading named Sitemap.",
    reason=f"The copy has no navigation, so this section is an agent's way to the other pages. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_NO_COPY | {"present": "{url} has a Sitemap section.", "missing": "{url} has no Sitemap section."},
)
def markdown_sitemap_section(markdown_copy: Document) -> Verdict:
    """End each Markdown copy with `## Sitemap` and a link to /sitemap.md."""
    for heading in markdown_copy.read(read_outline).headings:
        if heading.text.lower().replace(" ", "").startswith("sitemap"):
            return passed("present", at_line(markdown_copy, heading.line), url=markdown_copy.url)
    return failed("missing", markdown_copy, url=markdown_copy.url)


@check(
    title="The docs have Markdown URLs",
    rule=(
        "90% of the pages have a Markdown copy at a URL of its own. Some is a warning. When two pages agree, they "
        "stand for the rest."
    ),
    reason="The same page costs an agent far fewer tokens as Markdown.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes={"copy": "{url} has the Markdown copy {copy}.", "no_copy": "{url} has no Markdown copy."},
)
def markdown_url_support(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Publish each page's Markdown beside it, so that /docs/start also exists as /docs/start.md."""
    return graded(over_first_pages(site, pages, has_copy), _MOST)


@check(
    title="The docs give Markdown on request",
    rule=(
        "90% of the pages answer `Accept: text/markdown` with Markdown of that type. Some, or another type, is a "
        "warning. When two pages agree, they stand for the rest."
    ),
    reason="Several coding agents send this header with every fetch.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "negotiated": "{url} answers with Markdown when asked.",
        "wrong_type": "{url} answers with Markdown when asked, but calls it {type}.",
        "not_negotiated": "{url} does not answer with Markdown when asked.",
    },
)
def content_negotiation(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """When the Accept header prefers text/markdown, answer with the page's Markdown, that type and `Vary: Accept`."""
    served(pages[0].doc)
    return graded(over_first_pages(site, pages, negotiates), _MOST)
