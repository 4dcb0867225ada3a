"""Whether plain links lead to the docs, their first steps, the prices and a glossary."""

import re

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.unread import seen
from proofboard.checks.core.verdict import Verdict, at_text, failed, not_applicable, passed
from proofboard.checks.inputs import pages
from proofboard.checks.inputs.links import follow_any, follow_to_docs, is_label, matching
from proofboard.checks.inputs.site_urls import docs_folder
from proofboard.evidence.answers.answer import Answer, require_read
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import Request
from proofboard.evidence.records.urls import lies_under, page_key

_DOCS = re.compile(r"\b(?:docs?|documentation|developers?|manual)\b", re.I)
_GLOSSARY = re.compile(r"glossar|glossaire|glosario|terminolog|术语|用語集|용어", re.I)
_PRICING = re.compile(r"\b(?:pricing|prices|preise|tarifs|precios|preços)\b|^plans\b|/plans/?$|价格|定价|料金", re.I)
_CURRENCY = r"(?:[$€£¥₹₩₽￥]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL)"
_PRICE = re.compile(rf"{_CURRENCY} ?\d[\d.,]{{0,12}}|\d[\d.,]{{0,12}}+ ?(?:{_CURRENCY}|[元円원]|kr\b|zł)")
# Best first.
_FIRST_STEPS = (
    re.compile(r"quick[\W_]?start|get(?:ting)?[\W_]?started|first[\W_]steps|start[\W_]here|in \w+ minutes", re.I),
    re.compile(r"(?<![a-z])install(?:ation|ing)?(?![a-z])", re.I),
    re.compile(
        r"快速(?:开始|入门|上手)|安装|はじめに|インストール|시작하기|erste schritte|schnellstart|démarrage|instala",
        re.I,
    ),
    # "The tutorial" is where a newcomer starts. A list of tutorials is not.
    re.compile(r"tutorial(?![a-z])", re.I),
)
# "25.2 Installation" is a section of some later chapter, and not how to install the product.
_LATE_SECTION = re.compile(r"(?:[4-9]|\d{2,}|[A-Z])\.\d")
_SIGN_UP = re.compile(r"/(?:(?:sign|log)[-_]?(?:up|in)|register|trial)/?$", re.I)


@check(
    title="The home page links the docs",
    rule="The home page's HTML has a link into the docs, or one named Docs that redirects there.",
    reason="Agents mostly start at the home page, and reach the docs through its links.",
    severity="medium",
    level=Level.MIXED,
    surface="docs",
    outcomes={
        "linked": "The home page links {url}.",
        "same_page": "The docs are the home page.",
        "no_link": "None of the {links} links on {url} leads into the docs.",
    },
)
def home_links_docs(site: BrandEvidence, docs_page: Answer) -> Verdict:
    """Put a plain `<a href>` to the docs in the home page's header or footer, not in a menu that a script builds."""
    names = {page_key(url) for url in (docs_page.doc.url, docs_page.doc.fetch.request.url, site.brand.docs) if url}
    if page_key(site.home.doc.url) in names:
        return not_applicable("same_page", site.home, docs_page)
    home = pages.body(pages.html(site.home))
    folder = docs_folder(site)

    def in_docs(url: str) -> bool:
        return page_key(urls.without_query(url)) in names or bool(folder and lies_under(url, folder))

    for anchor in home.page.anchors:
        url = home.resolve(anchor.href)
        if url and in_docs(url):
            return passed("linked", at_text(home, anchor.href), url=url)
    named = {url: anchor for url, anchor in matching(home, _DOCS) if site.is_own(url)}
    answers = []
    for url in sorted(named, key=lambda url: "doc" not in named[url].text.lower())[:2]:
        answer = site.raw_response(Request(url, "link"))
        answers.append(answer)
        if in_docs(answer.doc.url):
            return passed("linked", at_text(home, named[url].href), answer, url=url)
    require_read(answers)
    return pages.lacks(home, "no_link", links=len(home.page.anchors))


@check(
    title="Prices are readable",
    rule="If the home page links a pricing page, that page's raw HTML has an amount with a currency.",
    reason="An agent that cannot read the prices takes them from other sites, where they may be wrong or old.",
    severity="low",
    level=Level.MIXED,
    outcomes={
        "readable": "{url} gives prices as text, such as {price}.",
        "no_prices": "The text of {url} has no price.",
        "shell": "{url} shows its prices only once JavaScript runs.",
        "dead_link": "The home page links {url}, which does not exist.",
        "no_pricing_page": "The home page links no pricing page on this site.",
    },
)
def pricing_readable(site: BrandEvidence) -> Verdict:
    """Write each plan's price and limits as text in the HTML, not only in an image, a calculator or a sales form."""
    home = pages.body(pages.html(site.home))
    links = [(url, anchor) for url, anchor in matching(home, _PRICING) if is_label(anchor) and site.is_own(url)]
    if not links:
        return not_applicable("no_pricing_page", home)
    url, anchor = links[0]
    answer = site.home if url == home.url else site.page(url, "link")
    link = at_text(home, anchor.href)
    if not answer.exists:
        return failed("dead_link", link, answer, **seen(answer))
    doc = pages.html(answer)
    if price := _PRICE.search(doc.page.text):
        return passed("readable", link, at_text(doc, price[0]), url=doc.url, price=price[0].rstrip(".,"))
    return pages.lacks(doc, "shell" if doc.shell_sign else "no_prices")


@check(
    title="Pages link a glossary",
    rule="The page has a link whose text or path names a glossary or terminology.",
    reason="A glossary tells an agent what a product's own terms mean.",
    severity="info",
    level=Level.UNPROVEN,
    outcomes={"linked": "{url} links the glossary {glossary}.", "missing": "{url} links no glossary."},
)
def page_glossary_link(body: Document) -> Verdict:
    """Publish a glossary, and link it from the footer or the navigation."""
    for url, anchor in matching(body, _GLOSSARY):
        return passed("linked", at_text(body, anchor.href), url=body.url, glossary=url)
    return pages.lacks(body)


@check(
    title="The docs link a quickstart",
    rule="The docs page links a quickstart, getting-started, install or tutorial page on the brand's own site.",
    reason="An agent that is asked to use a product looks for the first steps, and follows links to find them.",
    severity="low",
    level=Level.UNPROVEN,
    surface="docs",
    outcomes={
        "resolves": "The docs link {url}, which answers with HTTP {status}.",
        "dead_link": "The docs link {url}, which does not exist.",
        "is_quickstart": "{url} is itself the page with the first steps.",
        "no_link": "None of the {links} links on {url} leads to a quickstart, getting-started or install page.",
    },
)
def docs_quickstart_linked(site: BrandEvidence, docs_page: Answer) -> Verdict:
    """Put a plain link named Quickstart, Getting started or Installation on the first page of the docs."""
    doc = pages.body(pages.html(docs_page))
    found: dict[str, str] = {}
    for pattern in _FIRST_STEPS:
        for url, anchor in matching(doc, pattern):
            is_theirs = site.is_own(url) or site.is_private(url)
            if is_theirs and not _SIGN_UP.search(urls.path(url)) and not _LATE_SECTION.match(anchor.text):
                found.setdefault(url, anchor.href)
    if any(pattern.search(urls.path(doc.url)) for pattern in _FIRST_STEPS):
        return passed("is_quickstart", doc, url=doc.url)
    own = [url for url in found if site.is_own(url)] or list(found)
    own.sort(key=lambda url: urls.host(url) != urls.host(doc.url))
    verdict = follow_any(site, ((url, at_text(doc, found[url])) for url in own), follow_to_docs)
    return verdict or pages.lacks(doc, "no_link", links=len(doc.page.anchors))
