"""What each discovery file must hold. A validator yields the path and the problem of every flaw, in order."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from proofboard.evidence.readers.json_text import Path, items, mapping
from proofboard.evidence.records import urls
from proofboard.evidence.records.formats import Json

Flaws = Iterator[tuple[Path, str]]

MCP_CARD_TYPE = "application/mcp-server-card+json"
_MCP_SCHEMA = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json"
_SKILLS_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
_URL_KEY = re.compile(r"(?:url|uri|href|endpoint|authorization_servers)$", re.I)
_API_RELATIONS = ("item", "service-desc", "service-doc", "api-catalog")


@dataclass(frozen=True)
class Shape:
    """What a JSON value must be: a test, and its name in a message."""

    name: str
    fits: Callable[[object], bool]


def _matching(name: str, pattern: str) -> Shape:
    compiled = re.compile(pattern, re.S)
    return Shape(name, lambda value: isinstance(value, str) and bool(compiled.fullmatch(value)))


def _exactly(text: str) -> Shape:
    return Shape(text, lambda value: value == text)


def _text_up_to(most: int) -> Shape:
    return _matching(f"text of at most {most:,} characters", rf".{{1,{most}}}")


_TEXT = _matching("text", r"\s*+.+")
_ARRAY = Shape("an array", lambda value: isinstance(value, list))
_FILLED_ARRAY = Shape("an array that is not empty", lambda value: bool(items(value)))
_OBJECT = Shape("an object", lambda value: isinstance(value, dict))
_OBJECT_OR_ARRAY = Shape("an object", lambda value: isinstance(value, dict | list))
_URN = _matching("of the form urn:air:<publisher>:<name>", r"urn:air(?::[^:\s]++){2,}")


def _members(value: object, path: Path, shapes: dict[str, Shape]) -> Flaws:
    if not isinstance(value, dict):
        yield path, "must be an object"
        return
    for key, shape in shapes.items():
        if key not in value:
            yield (*path, key), "is missing"
        elif not shape.fits(value[key]):
            yield (*path, key), f"must be {shape.name}"


def _each(parent: object, path: Path, key: str, shapes: dict[str, Shape]) -> Flaws:
    for index, item in enumerate(items(mapping(parent).get(key))):
        yield from _members(item, (*path, key, index), shapes)


def _identifier(*expected: str) -> Shape:
    """Clients differ on a trailing slash, so it decides nothing."""
    return Shape(
        f"the https URL {expected[0]}",
        lambda value: isinstance(value, str) and value.startswith("https://") and value.rstrip("/") in expected,
    )


def named_urls(value: object, key: str = "") -> Iterator[str]:
    """The URLs that a discovery file tells clients to call, at any depth."""
    if isinstance(value, str):
        url = urls.normalize(value) if _URL_KEY.search(key[-30:]) else None
        if url:
            yield url
        return
    for name, member in mapping(value).items():
        yield from named_urls(member, name)
    for member in items(value):
        yield from named_urls(member, key)


def catalog_entries(catalog: object) -> list[Json]:
    """The entries of an agent catalog."""
    return [mapping(entry) for entry in items(mapping(catalog).get("entries"))]


def is_ard_entry(entry: Json) -> bool:
    """Whether a catalog's entry has the identifier that ARD requires."""
    return _URN.fits(entry.get("identifier"))


def agent_catalog(catalog: object, *, ai_catalog: bool) -> Flaws:
    """ARD 0.91, or with `ai_catalog` any 1.x of the AI Catalog specification, which ARD 0.9 narrowed."""
    if ai_catalog:
        yield from _members(catalog, (), {"entries": _ARRAY, "specVersion": _matching("a 1.x version", r"1\.\d+")})
        if "host" in mapping(catalog):
            yield from _members(mapping(catalog)["host"], ("host",), {"displayName": _TEXT})
        for index, entry in enumerate(items(mapping(catalog).get("entries"))):
            media_type = "mediaType" if "mediaType" in mapping(entry) else "type"  # its drafts differ
            yield from _members(entry, ("entries", index), {"identifier": _TEXT, media_type: _TEXT})
    else:
        yield from _members(catalog, (), {"entries": _ARRAY})
        yield from _each(catalog, (), "entries", {"identifier": _URN, "displayName": _TEXT, "type": _TEXT})
    for index, entry in enumerate(catalog_entries(catalog)):
        if ("url" in entry) == ("data" in entry):
            yield ("entries", index), "must have exactly one of url and data"


def api_catalog(catalog: object) -> Flaws:
    """The flaws of an API catalog, by RFC 9727."""
    yield from _members(catalog, (), {"linkset": _FILLED_ARRAY})
    contexts = [mapping(context) for context in items(mapping(catalog).get("linkset"))]
    for index, context in enumerate(contexts):
        for relation in _API_RELATIONS:
            if relation in context:
                yield from _members(context, ("linkset", index), {relation: _ARRAY})
                yield from _each(context, ("linkset", index), relation, {"href": _TEXT})
    if not any(context.get(relation) for context in contexts for relation in _API_RELATIONS):
        yield ("linkset",), "links no API through item, service-desc or service-doc"


def api_descriptions(catalog: object) -> list[str]:
    """The links of an API catalog to machine-readable descriptions."""
    contexts = items(mapping(catalog).get("linkset"))
    links = [mapping(link).get("href") for context in contexts for link in items(mapping(context).get("service-desc"))]
    return [href for href in links if isinstance(href, str)]


def oauth_resource(metadata: object, *identifiers: str) -> Flaws:
    """The flaws of protected resource metadata, by RFC 9728."""
    yield from _members(metadata, (), {"resource": _identifier(*identifiers)})
    if "authorization_servers" in mapping(metadata):
        yield from _members(metadata, (), {"authorization_servers": _ARRAY})


def oauth_server(metadata: object, issuer: str) -> Flaws:
    """RFC 8414. A server with no grant that uses the authorization endpoint has no response types to list."""
    grants = items(mapping(metadata).get("grant_types_supported")) or ["authorization_code", "implicit"]
    shapes = {"issuer": _identifier(issuer)}
    if "authorization_code" in grants or "implicit" in grants:
        shapes |= {"authorization_endpoint": _TEXT, "response_types_supported": _ARRAY}
    if grants != ["implicit"]:
        shapes["token_endpoint"] = _TEXT
    yield from _members(metadata, (), shapes)


def agent_card(card: object, *, legacy: bool) -> Flaws:
    """A2A 1.0 or 0.3, or with `legacy` the agent.json of 0.2."""
    shapes = {"name": _TEXT, "description": _TEXT, "version": _TEXT, "capabilities": _OBJECT}
    shapes |= dict.fromkeys(("defaultInputModes", "defaultOutputModes", "skills"), _ARRAY)
    if "supportedInterfaces" in mapping(card) or "url" not in mapping(card):
        shapes["supportedInterfaces"] = _FILLED_ARRAY
    else:
        shapes |= {"url": _TEXT} if legacy else {"url": _TEXT, "protocolVersion": _TEXT}
    yield from _members(card, (), shapes)
    interface = dict.fromkeys(("url", "protocolBinding", "protocolVersion"), _TEXT)
    yield from _each(card, (), "supportedInterfaces", interface)
    yield from _each(card, (), "skills", {"id": _TEXT, "name": _TEXT, "description": _TEXT, "tags": _ARRAY})


def ucp_version(profile: object) -> str:
    """The version that a Universal Commerce Protocol profile declares."""
    return str(mapping(mapping(profile).get("ucp")).get("version"))


def ucp_profile(profile: object) -> Flaws:
    """By the version that it declares. The first has an object for each service, and its handlers elsewhere."""
    yield from _members(profile, (), {"ucp": _OBJECT})
    ucp = mapping(mapping(profile).get("ucp"))
    is_first = ucp_version(profile) < "2026-01-23"
    shapes = {"version": _matching("a date, YYYY-MM-DD", r"\d{4}-\d\d-\d\d"), "services": _OBJECT}
    yield from _members(ucp, ("ucp",), shapes if is_first else shapes | {"payment_handlers": _OBJECT})
    services = mapping(ucp.get("services"))
    yield from _members(
        services, ("ucp", "services"), dict.fromkeys(services, _OBJECT_OR_ARRAY if is_first else _ARRAY)
    )
    for name in services:
        if "." not in name:
            yield ("ucp", "services", name), "must have a reverse-DNS name"


def is_early_mcp_card(card: object) -> bool:
    """The shape of the first draft, which many sites still serve."""
    return _TEXT.fits(mapping(mapping(card).get("serverInfo")).get("name"))


def mcp_server_card(card: object, path: Path = ()) -> Flaws:
    """The flaws of an MCP server card, which may stand at a path inside a catalog."""
    name = _matching("of the form namespace/name", r"[^/\s]++/[^/\s]++")
    shapes = {"$schema": _exactly(_MCP_SCHEMA), "name": name, "version": _TEXT, "description": _text_up_to(100)}
    yield from _members(card, path, shapes)


def skills_index(index: object) -> Flaws:
    """Agent Skills discovery 0.2, or 0.1 when there is no `$schema`."""
    name = _matching("1 to 64 of a-z, 0-9 and inner single hyphens", r"(?=.{1,64}\Z)[a-z0-9]++(?:-[a-z0-9]++)*+")
    skill = {"name": name, "description": _text_up_to(1024)}
    if "$schema" in mapping(index):
        yield from _members(index, (), {"$schema": _exactly(_SKILLS_SCHEMA)})
        skill["type"] = _matching("skill-md or archive", "skill-md|archive")
        skill |= {"url": _TEXT, "digest": _matching("sha256: and 64 lower-case hex digits", "sha256:[0-9a-f]{64}")}
    else:
        skill["files"] = _FILLED_ARRAY
    yield from _members(index, (), {"skills": _ARRAY})
    yield from _each(index, (), "skills", skill)
