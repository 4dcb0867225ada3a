"""Discovery files in JSON. None is required, but one that is published must be valid."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.unread import seen
from proofboard.checks.core.verdict import (
    Status,
    Unmeasured,
    Verdict,
    at_parse_error,
    at_text,
    failed,
    not_applicable,
    passed,
    warned,
)
from proofboard.checks.inputs.links import relations
from proofboard.checks.inputs.pages import read_in_part
from proofboard.checks.inputs.text_files import look_for
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import discovery
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.directives import cache_seconds
from proofboard.evidence.readers.discovery import Flaws, named_urls
from proofboard.evidence.readers.json_text import mapping, parse_error_at, read_json
from proofboard.evidence.readers.text import ParseError
from proofboard.evidence.records import urls

API_CATALOG = "/.well-known/api-catalog"
_ADVERTISED_TRIED = 2
_UCP_HOSTING_RULES = "2026-04-08"
_UNCACHED = re.compile("private|no-store|no-cache")
_OUTCOMES = {
    "valid": "{url} is valid.",
    "not_published": "{url} does not exist. The file is optional.",
}
_WRONG_TYPE = {"wrong_type": "{url} is served as {type}, and must be {expected}."}


def catalog_places(site: BrandEvidence, origin: str) -> Iterator[str]:
    """Where robots.txt or the home page says that the agent catalog is, then its path, then its former path."""
    robots = site.robots(origin)
    lines = robots.doc.robots.values("agentmap") if robots.is_content else []
    named = [urls.normalize(line.value, robots.doc.url) for line in lines[:_ADVERTISED_TRIED]]
    if site.home.is_content:
        named += [url for url, _ in relations(site.home.doc, "ard", "ai-catalog")]
    yield from islice((url for url in named if url and site.is_own(url)), _ADVERTISED_TRIED)
    yield from (f"{origin}/.well-known/ard.json", f"{origin}/.well-known/ai-catalog.json")


def _asked_at(doc: Document, ending: str) -> bool:
    return doc.fetch.request.url.endswith(ending)


@check(
    title="The agent catalog is valid",
    rule=(
        "The catalog that the site advertises, else /.well-known/ard.json, else ai-catalog.json, has entries that each "
        "have a `urn:air:` identifier, a display name, a type, and a URL or data. "
        "An ARD entry with no sample queries is a warning. An AI Catalog, which declares a `specVersion` of 1.x, needs "
        "no display names and may use any identifier."
    ),
    reason="Registries for Agentic Resource Discovery index these catalogs, and agents search the registries.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_OUTCOMES | {"no_queries": "{url} is valid, but an entry has no representativeQueries."},
)
def agent_catalog(site: BrandEvidence, origin: str) -> Verdict:
    """Fix the JSON field shown, and give each entry two to five `representativeQueries`."""
    doc = _published(site, catalog_places(site, origin))
    declares_version = "specVersion" in mapping(value(doc)) and not _asked_at(doc, "/ard.json")
    is_ai_catalog = declares_version or _asked_at(doc, "/ai-catalog.json")
    verdict = _validity(site, doc, discovery.agent_catalog(value(doc), ai_catalog=is_ai_catalog))
    entries = filter(discovery.is_ard_entry, discovery.catalog_entries(value(doc)))
    if verdict.status is Status.PASS and not all(entry.get("representativeQueries") for entry in entries):
        return warned("no_queries", doc, url=doc.url)
    return verdict


@check(
    title="The API catalog is valid",
    rule=f"{API_CATALOG} is served as application/linkset+json, and its linkset links an API (RFC 9727).",
    reason="The catalog is the standard place to list a publisher's APIs and their descriptions.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_OUTCOMES | _WRONG_TYPE,
)
def api_catalog(site: BrandEvidence, origin: str) -> Verdict:
    """Serve a `linkset` array as application/linkset+json, with a `service-desc` link for each API."""
    doc = _published(site, [origin + API_CATALOG])
    return _validity(site, doc, discovery.api_catalog(value(doc)), "application/linkset+json")


@check(
    title="The OAuth protected resource metadata is valid",
    rule=(
        "/.well-known/oauth-protected-resource, or the one for /mcp, is served as JSON, and its `resource` is the "
        "https URL that it describes (RFC 9728)."
    ),
    reason="An MCP client reads this file to learn where to get a token, and must reject it if the resource differs.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_OUTCOMES | _WRONG_TYPE,
)
def oauth_resource(site: BrandEvidence, origin: str) -> Verdict:
    """Set `resource` to the URL that the file's own address was built from, and serve it as application/json."""
    path = "/.well-known/oauth-protected-resource"
    doc = _published(site, [origin + path, f"{origin}{path}/mcp"])
    if _asked_at(doc, path) and str(mapping(value(doc)).get("resource")).rstrip("/") == f"{origin}/mcp":
        # MCP clients read the file for /mcp first, so a copy of it at the root does no harm.
        doc = _published(site, [f"{origin}{path}/mcp", origin + path])
    identifiers = [url.replace(path, "", 1).rstrip("/") for url in (doc.fetch.request.url, doc.url)]
    return _validity(site, doc, discovery.oauth_resource(value(doc), *identifiers), "application/json")


@check(
    title="The OAuth authorization server metadata is valid",
    rule=(
        "/.well-known/oauth-authorization-server is served as JSON, names its own origin as `issuer`, and has the "
        "endpoints and response types that its grants need (RFC 8414)."
    ),
    reason="With this file an agent can begin to sign in without a person copying endpoints from the docs.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_OUTCOMES | _WRONG_TYPE,
)
def oauth_server(site: BrandEvidence, origin: str) -> Verdict:
    """Fix the JSON field shown. If another host issues the tokens, serve nothing here, and name that host
    under `authorization_servers` in the protected resource metadata.
    """
    path = "/.well-known/oauth-authorization-server"
    doc = _published(site, [origin + path])
    return _validity(site, doc, discovery.oauth_server(value(doc), origin), "application/json")


@check(
    title="The A2A agent card is valid",
    rule="/.well-known/agent-card.json, or the older agent.json, has the fields that A2A 1.0, 0.3 or 0.2 requires.",
    reason="Other agents read the card to learn what this one can do and how to call it.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_OUTCOMES | {"other_format": "{url} is not an A2A card: other formats use that name too."},
)
def a2a_agent_card(site: BrandEvidence, origin: str) -> Verdict:
    """Add the JSON field shown. The A2A SDKs write a valid card from the agent's definition."""
    doc = _published(site, [f"{origin}/.well-known/agent-card.json", f"{origin}/.well-known/agent.json"])
    legacy = _asked_at(doc, "/agent.json")
    if legacy and "skills" not in mapping(value(doc)):
        return not_applicable("other_format", doc, url=doc.url)
    return _validity(site, doc, discovery.agent_card(value(doc), legacy=legacy))


@check(
    title="The Universal Commerce Protocol profile is valid",
    rule=(
        "/.well-known/ucp has the services and payment handlers that its version requires. From version 2026-04-08, it "
        "is served over https with no redirect, and with a public Cache-Control of 60 seconds or more."
    ),
    reason="Shopping agents read the Universal Commerce Protocol profile before they check out.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_OUTCOMES
    | {
        "not_direct": "{url} must be served over https and without a redirect.",
        "not_cacheable": (
            "{url} must be public with a max-age of 60 or more and without no-cache, and its Cache-Control is: "
            "{cache_control}"
        ),
    },
)
def ucp_profile(site: BrandEvidence, origin: str) -> Verdict:
    """Fix the problem shown, and serve the profile directly with `Cache-Control: public, max-age=300`."""
    doc = _published(site, [f"{origin}/.well-known/ucp"])
    verdict = _validity(site, doc, discovery.ucp_profile(value(doc)))
    if verdict.status is Status.FAIL or doc.fetch.from_folder or discovery.ucp_version(value(doc)) < _UCP_HOSTING_RULES:
        return verdict
    if doc.fetch.hops or not doc.url.startswith("https://"):
        return failed("not_direct", doc, url=doc.fetch.request.url)
    caching = doc.cache_control
    seconds = cache_seconds(caching, "max-age") or 0
    if "public" not in caching or _UNCACHED.search(caching) or seconds < 60:
        return failed("not_cacheable", doc, url=doc.url, cache_control=texts.brief(caching) or "not set")
    return verdict


@check(
    title="The MCP server card is valid",
    rule=(
        "The card that the agent catalog names, else /.well-known/mcp/server-card.json, else /mcp/server-card, has its "
        "schema, a name, a version and a short description. The first draft's format is a warning."
    ),
    reason="The card lets a client learn of an MCP server before it connects. Its specification is a draft.",
    severity="info",
    level=Level.EMERGING,
    outcomes=_OUTCOMES | {"early_draft": "{url} has the format of an earlier draft, with serverInfo."},
)
def mcp_server_card(site: BrandEvidence, origin: str) -> Verdict:
    """Give the card `$schema`, `name` as namespace/name, `version` and `description`, and list it in the catalog."""
    catalog = look_for(site, catalog_places(site, origin), "discovery", strict=False)
    listed = catalog.answer.doc
    named = []
    for index, entry in enumerate(discovery.catalog_entries(value(listed)) if catalog.found else []):
        if str(entry.get("type") or entry.get("mediaType")).startswith(discovery.MCP_CARD_TYPE):
            if "data" in entry:
                return _validity(site, listed, discovery.mcp_server_card(entry["data"], ("entries", index, "data")))
            named.append(urls.normalize(str(entry.get("url")), listed.url))
    public = [url for url in named if url and not site.is_private(url)][:1]  # it may be on another domain
    doc = _published(site, [*public, f"{origin}/.well-known/mcp/server-card.json", f"{origin}/mcp/server-card"])
    verdict = _validity(site, doc, discovery.mcp_server_card(value(doc)))
    if verdict.status is Status.FAIL and discovery.is_early_mcp_card(value(doc)):
        return warned("early_draft", at_text(doc, '"serverInfo"'), url=doc.url)
    return verdict


@check(
    title="The skills index is valid",
    rule=(
        "Each skill in /.well-known/agent-skills/index.json has a name, a type, a description, a URL and a SHA-256 "
        "digest. An index with no `$schema`, there or under /.well-known/skills/, is judged as version 0.1."
    ),
    reason="Coding agents install a product's skills from this index, and check each against its digest.",
    severity="info",
    level=Level.EMERGING,
    outcomes=_OUTCOMES,
)
def agent_skills_index(site: BrandEvidence, origin: str) -> Verdict:
    """Fix the JSON field shown, and generate the index with the skills so that the digests stay right."""
    doc = _published(site, [f"{origin}/.well-known/{folder}/index.json" for folder in ("agent-skills", "skills")])
    return _validity(site, doc, discovery.skills_index(value(doc)))


def _published(site: BrandEvidence, places: Iterable[str]) -> Document:
    """The first place that holds a file. An HTML page there is the site's catch-all, and no file."""
    lookup = look_for(site, places, "discovery")
    answer = lookup.answer
    if lookup.outcome in ("absent", "html"):
        raise Unmeasured(not_applicable("not_published", answer, *lookup.tried, **seen(answer)))
    if answer.doc.fetch.cut:
        raise read_in_part(answer.doc)
    return answer.doc


def value(doc: Document) -> object:
    """What a JSON file parses to, which may be a ParseError."""
    return doc.read(read_json)


def _validity(site: BrandEvidence, doc: Document, flaws: Flaws, media_type: str | None = None) -> Verdict:
    """Fails at the first error: in the syntax, the fields, a link, or a media type that the standard requires."""
    error = value(doc)
    flaw = None if isinstance(error, ParseError) else next(flaws, None)
    if flaw:
        error = parse_error_at(doc.text, *flaw)
    if isinstance(error, ParseError):
        return failed("malformed", at_parse_error(doc, error), url=doc.url, line=error.line, problem=error.problem)
    for url in named_urls(value(doc)):
        if site.is_private(url):
            return failed("private_address", at_text(doc, urls.host(url)), url=url)
    if media_type and doc.media_type != media_type and not doc.fetch.from_folder:
        return failed("wrong_type", doc, url=doc.url, type=doc.stated_type, expected=media_type)
    return passed("valid", doc, url=doc.url)
