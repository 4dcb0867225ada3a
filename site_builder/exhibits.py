"""A brand's fetches, each with the checks that rest on it and excerpts of its body."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofboard.evidence.document import Document
from proofboard.evidence.fetch import Fetch
from proofboard.reports.excerpts import excerpt
from proofboard.reports.scorecard import Scorecard

_OPENING_BYTES = 4096
_MAX_EXCERPTS = 12


@dataclass
class Source:
    fetch: Fetch
    path: str | None
    checks: dict[str, str] = field(default_factory=dict)
    """The address of the scorecard that shows each."""
    lines: dict[tuple[int, str | None], None] = field(default_factory=dict)

    def excerpts(self, card: Scorecard) -> list[tuple[int | None, list[tuple[int, str]]]]:
        """Around each deciding line. Where there is none, the opening of a body that a check has judged."""
        if not self.path or not (self.lines or (self.checks and self.fetch.status == 200)):
            return []
        body = card.read(self.path)
        if not self.lines:
            return [(None, excerpt(Document(self.fetch, lambda _: body[:_OPENING_BYTES], {}), None, None, around=2))]
        doc = Document(self.fetch, lambda _: body, {})
        deciding = sorted(self.lines, key=lambda cited: cited[0])[:_MAX_EXCERPTS]
        return [(line, excerpt(doc, line, text, around=2)) for line, text in deciding]


def sources(cards: Iterable[tuple[str, Scorecard]]) -> list[Source]:
    """From the scorecards of one brand at one commit, with their addresses. Cited fetches come first."""
    found: dict[str, Source] = {}
    for address, card in cards:
        manifest = card.manifest
        found = found or {key: Source(fetch, manifest.body_path(fetch)) for key, fetch in manifest.by_key.items()}
        for result in card.results:
            for exhibit in result.exhibits:
                source = found[exhibit.fetch.request.key]
                source.checks.setdefault(result.id, address)
                if exhibit.line:
                    source.lines[exhibit.line, exhibit.text] = None
    return sorted(found.values(), key=lambda source: (not source.checks, source.fetch.request.role != "home"))
