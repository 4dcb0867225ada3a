"""Evidence that a release stored before redaction existed. The site must not show what it should have left out."""

import json
from dataclasses import dataclass

from proofboard.evidence.records import services
from proofboard.evidence.safe_headers import REDACTED


@dataclass(frozen=True)
class PrivateParts:
    """What one brand's visit may hold that was meant for the publisher alone."""

    queries: tuple[bytes, ...] = ()
    """Those of the URLs that redirects gave."""
    api_bodies: frozenset[str] = frozenset()
    """The names of the files that hold answers to a token."""

    @classmethod
    def of(cls, manifest: bytes | None) -> "PrivateParts":
        if not manifest or b'\n "redacted": true' in manifest[:4000]:
            return cls()
        queries, bodies = set(), set()
        for fetch in json.loads(manifest)["fetches"]:
            for hop in fetch["hops"]:
                query = hop["location"].partition("?")[2]
                if query not in fetch["url"]:
                    queries.add(json.dumps(f"?{query}")[1:-1].encode())
            service = services.SERVICES.get(fetch["role"])
            if service and service.token_variable and fetch["body"]:
                bodies.add(fetch["body"]["path"])
        return cls(tuple(sorted(queries, key=len, reverse=True)), frozenset(bodies))

    def taken_from(self, name: str, data: bytes) -> bytes:
        """A stored file of that visit, or a report on it, without them."""
        if name in self.api_bodies:
            return b""
        for query in self.queries:
            data = data.replace(query, f"?{REDACTED}".encode())
        return data
