"""What is stored of an answer from an API that takes a token: only what anyone would be given.

Such an answer may also hold the token's permissions, its owner's id or project, and the caller's address.
"""

import json
import re
from dataclasses import replace

from proofboard.crawler.exchange import Exchange, RequestFailed
from proofboard.evidence.readers.registries import read_members
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.formats import Json
from proofboard.evidence.records.services import Service
from proofboard.evidence.safe_headers import is_safe

_PUBLIC_MEMBERS = {
    "github-api": (
        *("id", "name", "full_name", "private", "html_url", "description", "homepage", "language", "topics", "license"),
        *("fork", "archived", "default_branch", "created_at", "pushed_at", "size"),
        *("path", "sha", "type", "encoding", "content"),  # of a README
    ),
    "pagespeed": (
        *("kind", "id", "captchaResult", "analysisUTCTimestamp", "version"),
        *("loadingExperience", "originLoadingExperience", "lighthouseResult"),
    ),
}
_SECONDARY_LIMIT = "secondary rate limit"
_PUBLIC_PHRASE = re.compile(
    rf"{_SECONDARY_LIMIT}|abuse detection mechanism|API rate limit exceeded|Bad credentials|Not Found"
    r"|Repository access blocked|Quota exceeded|API key(?: not valid| expired)?|Lighthouse returned error(?:: [A-Z_]+)?"
)
_HEADERS = ("content-type", "date", "etag", "last-modified", "retry-after", "x-ratelimit-remaining")


def public_part(service: Service, exchange: Exchange) -> Exchange:
    """The answer as it may be stored. Raises RequestFailed for a private repository."""
    headers = tuple(
        (name, value)
        for name, value in exchange.headers
        if name.lower() == "location" or (name.lower() in _HEADERS and is_safe(name, value))
    )
    text = exchange.body.decode(errors="replace")
    if exchange.status >= 300:
        phrase = _PUBLIC_PHRASE.search(text)
        return replace(exchange, headers=headers, body=_dump({"message": phrase[0]}) if phrase else b"")
    members = read_members(text)
    if members.get("private"):
        raise RequestFailed(ErrorCause.NOT_PUBLIC)
    public = {key: value for key, value in members.items() if key in _PUBLIC_MEMBERS[service.name]}
    if public and public == members and not exchange.cut:
        return replace(exchange, headers=headers)
    return replace(exchange, headers=headers, body=_dump(public))


def is_secondary_limit(exchange: Exchange) -> bool:
    """Whether GitHub's API said that we ask too fast. It may do so with a 403, quota left and no Retry-After."""
    said = exchange.body.lower()
    return exchange.status == 403 and (_SECONDARY_LIMIT.encode() in said or b"abuse detection" in said)


def _dump(members: Json) -> bytes:
    return json.dumps(members, indent=1).encode() + b"\n"
