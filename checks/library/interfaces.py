"""What an agent can act through: a described API, an MCP server or a command line."""

import re
from collections.abc import Iterator

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import content
from proofboard.checks.core.verdict import Citation, Status, Verdict, at_text, not_applicable, passed
from proofboard.checks.inputs import pages
from proofboard.checks.inputs.links import follow, follow_any, is_label, matching, relations
from proofboard.checks.inputs.text_files import look_for
from proofboard.checks.library.packages import release
from proofboard.checks.library.well_known import API_CATALOG, mcp_server_card, value
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.discovery import api_descriptions
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Package

_SCHEMA = r"(?:openapi|swagger)[\w./-]{0,60}?\.(?:json|ya?ml)\b|/v[23]/api-docs\b"
_SCHEMA_LINK = re.compile(rf"{_SCHEMA}|(?:openapi|swagger).{{0,200}}\.(?:json|ya?ml)$", re.I)
# Viewers such as Redoc and Swagger UI name the file in an attribute or a script.
_SCHEMA_IN_VIEWER = re.compile(
    rf"""\b(?:url|apiDescriptionUrl)["']? ?[=:] ?["']([^"'\s]{{0,200}}?(?:{_SCHEMA}))["']""", re.I
)
_API_LINK = re.compile(r"\bapi[ _-](?:reference|docs|documentation)\b|\b(?:rest|http)[ _-]api\b", re.I)
_ENDPOINT = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE) ?(?:/|https?://)[\w{]")
_LEAST_ENDPOINTS = 2
_INTERFACE = re.compile(r"\b(?:mcp|cli|command[ -]line|model context protocol)\b", re.I)


def _schema_links(doc: Document) -> Iterator[tuple[str, Citation]]:
    yield from ((url, at_text(doc, link["href"])) for url, link in relations(doc, "service-desc"))
    yield from ((url, at_text(doc, anchor.href)) for url, anchor in matching(doc, _SCHEMA_LINK))
    named = _SCHEMA_IN_VIEWER.search(doc.text)
    if not named or named[0] in doc.page.text:  # in the visible text it is only an example
        return
    if url := doc.resolve(named[1]):
        yield url, at_text(doc, named[1])


def _catalog_links(site: BrandEvidence, origin: str) -> Iterator[tuple[str, Citation]]:
    lookup = look_for(site, [origin + API_CATALOG], "discovery", strict=False)
    doc = lookup.answer.doc
    for href in api_descriptions(value(doc)) if lookup.found else ():
        if url := urls.normalize(href, doc.url):
            yield url, at_text(doc, href)


def _linked(site: BrandEvidence, links: Iterator[tuple[str, Citation]]) -> Verdict | None:
    """The first link decides, a public one if there is any. It counts unless it is known to be broken."""
    for url, line in sorted(links, key=lambda link: site.is_private(link[0])):
        verdict = attempt(site, follow, site, url, line)
        return verdict if verdict.status is Status.FAIL else passed("linked", line, *verdict.evidence, url=url)
    return None


@check(
    title="The API's schema is linked",
    rule=(
        "The page, the API reference that it links, or the API catalog links an OpenAPI file that exists. "
        "It applies when there is such a link, or one of those pages lists HTTP endpoints."
    ),
    reason="From an OpenAPI file an agent gets every operation and type exactly, where prose leaves it to guess.",
    severity="low",
    level=Level.EMERGING,
    outcomes={
        "linked": "The OpenAPI file {url} is linked.",
        "dead_link": "The OpenAPI file {url} is linked, but does not exist.",
        "no_schema": "{url} lists HTTP endpoints, but neither it nor an API catalog links an OpenAPI file.",
        "no_api": "{url} is not the reference of an HTTP API, and links none.",
    },
)
def api_schema_linked(site: BrandEvidence, origin: str, html: Document) -> Verdict:
    """Publish the API's OpenAPI file, and link it from the reference and from /.well-known/api-catalog."""
    if verdict := _linked(site, _schema_links(html)) or _linked(site, _catalog_links(site, origin)):
        return verdict
    references = [html]
    if url := next((url for url, _ in matching(html, _API_LINK) if site.is_own(url) and url != html.url), None):
        answer = site.answer(url, "link")
        if answer.exists:
            references.append(answer.doc)
            if verdict := _linked(site, _schema_links(answer.doc)):
                return verdict
    for doc in references:
        if len(_ENDPOINT.findall(doc.page.text)) >= _LEAST_ENDPOINTS:
            return pages.lacks(doc, "no_schema")
    return not_applicable("no_api", *references, url=html.url)


def _command(site: BrandEvidence, package: Package) -> Verdict:
    found = release(site, package)
    if found.facts.command:
        return passed("command", found.doc, package=found.package)
    return not_applicable("none_found", found.doc)


def _linked_interface(site: BrandEvidence) -> Verdict:
    docs = [content(site.home)]
    if site.docs and site.docs.is_content:
        docs.append(site.docs.doc)
    links = [(url, doc, anchor) for doc in docs for url, anchor in matching(doc, _INTERFACE)]
    found = {url: (doc, anchor.href) for url, doc, anchor in links if is_label(anchor) and site.in_scope(url)}
    verdict = follow_any(site, ((url, at_text(*place)) for url, place in found.items()))
    return verdict or not_applicable("none_found", *docs)


@check(
    title="There is an MCP server or a command line",
    rule=(
        "An MCP server card is valid, a listed package installs a command, or the home or docs page links a page "
        "about an MCP server or a CLI. With no sign of any, it does not apply: a crawler could miss one."
    ),
    reason="Reading about a product does not let an agent use it. An MCP server or a command line does.",
    severity="medium",
    level=Level.EMERGING,
    outcomes={
        "server_card": "{url} describes an MCP server.",
        "command": "{package} installs a command.",
        "resolves": "The site links {url}, about an MCP server or a CLI.",
        "dead_link": "The only sign of an MCP server or a CLI is a link to {url}, which does not exist.",
        "none_found": "We found no MCP server or CLI. There may still be one.",
    },
)
def act_interface(site: BrandEvidence, origin: str) -> Verdict:
    """Offer an MCP server or a CLI, and link its page from the docs. Fix the card or the link if one is shown."""
    card = attempt(site, mcp_server_card, site, origin)
    if card.status in (Status.PASS, Status.WARN):
        return passed("server_card", *card.evidence, url=card.observed["url"])
    for package in site.brand.packages:
        verdict = attempt(site, _command, site, package)
        if verdict.status is Status.PASS:
            return verdict
    linked = _linked_interface(site)
    return card if card.status is Status.FAIL and linked.outcome == "none_found" else linked
