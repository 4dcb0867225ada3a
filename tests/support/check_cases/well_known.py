from support.check_cases._builders import (
    LINKSET,
    LOCAL,
    SERVER,
    case,
    known,
    robots,
)
from support.recorded import DOCS, HOME, Reply
from support.sample_pages import SHELL, as_json


def without(value, key):
    return {name: member for name, member in value.items() if name != key}


ENTRY = {
    "identifier": "urn:air:acme.example:search",
    "displayName": "Search",
    "type": "text/markdown",
    "url": f"{HOME}llms.txt",
    "representativeQueries": ["find vectors", "nearest neighbours"],
}
ISSUER = {
    "issuer": HOME,
    "authorization_endpoint": f"{HOME}authorize",
    "token_endpoint": f"{HOME}token",
    "response_types_supported": ["code"],
}
CARD = {"name": "Acme", "description": "Finds vectors", "version": "1", "capabilities": {}}
CARD |= {"defaultInputModes": [], "defaultOutputModes": []}
CARD["skills"] = [{"id": "find", "name": "Find", "description": "Finds", "tags": []}]
INTERFACE = {"url": HOME, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
UCP = {"ucp": {"version": "2026-08-01", "services": {"dev.ucp.shopping": []}, "payment_handlers": {}}}
FIRST_UCP = {"ucp": {"version": "2026-01-11", "services": {"dev.ucp.shopping": {"version": "2026-01-11"}}}}
AI_CATALOG = {"specVersion": "1.1", "entries": [{"identifier": "urn:acme:a", "mediaType": "text/plain", "url": HOME}]}
FOR_MCP = {"resource": f"{HOME}mcp"}
ELSEWHERE, SERVER_PATH = "https://host.example", "/.well-known/oauth-authorization-server"
CACHED = {"Cache-Control": "public, max-age=60"}
SERVER_ENTRY = ENTRY | {"type": "application/mcp-server-card+json", "url": "/tools/card"}
SKILL = {"name": "find-it", "type": "skill-md", "description": "Finds", "url": "a.md", "digest": "sha256:" + "a" * 64}
SKILLS = {"$schema": "https://schemas.agentskills.io/discovery/0.2.0/schema.json", "skills": [SKILL]}

CASES = {
    "agent-catalog": [
        case("pass valid", known("ard.json", {"entries": [ENTRY], "more": 1})),
        case("pass valid: empty, and named by Agentmap", robots("Agentmap: /a.json") | {"/a.json": '{"entries": []}'}),
        case("pass valid: legacy", known("ai-catalog.json", {"specVersion": "1.0", "entries": [ENTRY]})),
        case("pass valid: an AI Catalog of its own", known("ai-catalog.json", AI_CATALOG)),
        case("pass valid: an advertised AI Catalog", robots("Agentmap: /a.json") | {"/a.json": as_json(AI_CATALOG)}),
        case("fail malformed: a later major version", known("ai-catalog.json", AI_CATALOG | {"specVersion": "2.0"})),
        case("fail malformed: ARD needs a name", known("ard.json", {"entries": [without(ENTRY, "displayName")]})),
        case("warn no_queries", known("ard.json", {"entries": [without(ENTRY, "representativeQueries")]})),
        case("fail malformed", known("ard.json", {"entries": [ENTRY | {"identifier": "urn:ai:acme:a"}]}), line=4),
        case("fail malformed: url and data", known("ard.json", {"entries": [ENTRY | {"data": {}}]}), line=3),
        case("fail malformed: legacy with no version", known("ai-catalog.json", {"entries": []})),
        case("fail malformed: not JSON", {"/.well-known/ard.json": '{\n"entries": [\nnope]}'}, line=3),
        case("nm not_published", {"/.well-known/ard.json": SHELL}),
        case("nm partly_read", {"/.well-known/ard.json": Reply('{"entries": [', cut=True)}),
    ],
    "api-catalog": [
        case("pass valid", known("api-catalog", LINKSET, 'application/linkset+json; profile="x"')),
        case("fail wrong_type", known("api-catalog", LINKSET)),
        case("fail malformed", known("api-catalog", {"linkset": [{"item": [{"url": HOME}]}]}), line=5),
        case("nm not_published"),
    ],
    "oauth-resource": [
        case("pass valid", known("oauth-protected-resource", {"resource": HOME})),
        case("pass valid: for /mcp", known("oauth-protected-resource/mcp", {"resource": f"{HOME}mcp"})),
        case(
            "pass valid: for /mcp, with a copy at the root",
            known("oauth-protected-resource", FOR_MCP) | known("oauth-protected-resource/mcp", FOR_MCP),
        ),
        case("fail malformed: only the root names /mcp", known("oauth-protected-resource", FOR_MCP)),
        case("fail malformed", known("oauth-protected-resource", {"resource": f"{HOME}#a"}), line=2),
    ],
    "oauth-server": [
        case(
            "fail private_address",
            known("oauth-authorization-server", ISSUER | {"token_endpoint": f"{LOCAL}token"}),
            line=4,
        ),
        case("pass valid", known("oauth-authorization-server", ISSUER)),
        case(
            "fail malformed: a redirect to another issuer",
            {SERVER_PATH: Reply(as_json(ISSUER | {"issuer": ELSEWHERE}).body, via=(ELSEWHERE + SERVER_PATH,))},
        ),
        case(
            "pass valid: no authorization endpoint",
            known(
                "oauth-authorization-server",
                {"issuer": HOME, "token_endpoint": HOME, "grant_types_supported": ["client_credentials"]},
            ),
        ),
        case("fail malformed", known("oauth-authorization-server", ISSUER | {"issuer": DOCS}), line=2),
        case(
            "fail malformed: no token endpoint", known("oauth-authorization-server", without(ISSUER, "token_endpoint"))
        ),
    ],
    "a2a-agent-card": [
        case("pass valid: 1.0", known("agent-card.json", CARD | {"supportedInterfaces": [INTERFACE]})),
        case("pass valid: 0.3", known("agent-card.json", CARD | {"url": HOME, "protocolVersion": "0.3.0"})),
        case("pass valid: 0.2", known("agent.json", CARD | {"url": HOME})),
        case("fail malformed", known("agent-card.json", CARD)),
        case("nm other_format", known("agent.json", {"flows": []})),
    ],
    "ucp-profile": [
        case("pass valid", known("ucp", UCP, **CACHED)),
        case("fail malformed", known("ucp", {"ucp": UCP["ucp"] | {"version": "1"}}, **CACHED), line=3),
        case("fail not_cacheable", known("ucp", UCP, **{"Cache-Control": "public, s-max-age=600, max-age=59"})),
        case("fail not_cacheable: no-cache", known("ucp", UCP, **{"Cache-Control": "public, max-age=60, no-cache"})),
        case("pass valid: the first version", known("ucp", FIRST_UCP)),
        case("pass valid: before the rule on caching", known("ucp", {"ucp": UCP["ucp"] | {"version": "2026-01-23"}})),
        case("fail malformed: no handlers", known("ucp", {"ucp": without(UCP["ucp"], "payment_handlers")}, **CACHED)),
        case("fail not_direct", {"/.well-known/ucp": Reply(as_json(UCP).body, headers=CACHED, via=(f"{HOME}ucp",))}),
    ],
    "mcp-server-card": [
        case("pass valid", known("ard.json", {"entries": [SERVER_ENTRY]}) | {"/tools/card": as_json(SERVER)}),
        case("pass valid: within the catalog", known("ard.json", {"entries": [SERVER_ENTRY | {"data": SERVER}]})),
        case(
            "pass valid: on another domain",
            known("ard.json", {"entries": [SERVER_ENTRY | {"url": f"{ELSEWHERE}/card"}]})
            | {f"{ELSEWHERE}/card": as_json(SERVER)},
        ),
        case("warn early_draft", known("mcp/server-card.json", {"serverInfo": {"name": "acme"}, "tools": []})),
        case("fail malformed", {"/mcp/server-card": as_json(SERVER | {"description": "a" * 101})}, line=5),
    ],
    "agent-skills-index": [
        case("pass valid", known("agent-skills/index.json", SKILLS)),
        case(
            "pass valid: 0.1",
            known("skills/index.json", {"skills": [{"name": "a", "description": "b", "files": ["SKILL.md"]}]}),
        ),
        case(
            "fail malformed", known("agent-skills/index.json", SKILLS | {"skills": [SKILL | {"name": "a--b"}]}), line=5
        ),
    ],
}
