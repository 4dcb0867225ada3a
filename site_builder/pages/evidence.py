"""A brand's evidence page: its fetches, each with the checks that rest on it and excerpts of its body."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.fetch import ErrorCause, Fetch, Headers
from proofboard.evidence.safe_headers import safe_headers
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.wording import line_around
from proofboard.site_builder.model.context import Page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

_MAX_CITED = 24
_AROUND = 1
_WIDTH = 200


@dataclass
class Source:
    """One fetch, with the checks and the lines that cite it."""

    fetch: Fetch
    path: str | None
    checks: dict[str, str] = field(default_factory=dict)
    """The address of the scorecard that shows each."""
    lines: dict[tuple[int, str | None], None] = field(default_factory=dict)

    @property
    def cited_by(self) -> tuple[tuple[str, str], ...]:
        return tuple(self.checks.items())

    @property
    def sent(self) -> Headers:
        """The manifest also has the headers of a request that was switched off, and so never made."""
        is_off = self.fetch.error and self.fetch.error.cause is ErrorCause.SERVICE_OFF
        return () if is_off else self.fetch.request_headers

    def headers(self, usual: Collection[tuple[str, str]]) -> str:
        """The request's, marked with `>`, and then the answer's. An old commit may hold values that are not safe."""
        sent = (f"> {name}: {value}" for name, value in self.sent if (name, value) not in usual)
        return "\n".join([*sent, *(f"{name}: {value}" for name, value in safe_headers(self.fetch.headers))])

    def excerpt(self, card: Scorecard) -> list[tuple[int, bool, str]]:
        """The deciding lines and their neighbours: each one's number, whether it decides, and its text."""
        if not self.path or not self.lines:
            return []
        body = _through(card.read(self.path), max(line for line, _ in self.lines) + _AROUND)
        source = Document(self.fetch, lambda _: body, {}).text
        rows = [] if texts.is_binary(source) else texts.lines(source)
        cited = [(line, text) for line, text in self.lines if line <= len(rows)][:_MAX_CITED]
        near = {n for line, _ in cited for n in range(max(line - _AROUND, 1), min(line + _AROUND, len(rows)) + 1)}
        deciding = {(line, True, line_around(rows[line - 1], text, _WIDTH)) for line, text in cited}
        others = {(n, False, line_around(rows[n - 1], None, _WIDTH // 2)) for n in near.difference(dict(cited))}
        return sorted(deciding | others)


def _through(body: bytes, line: int) -> bytes:
    """A body up to that line, since decoding all of it is slow. One with zeros may be UTF-16, and is kept whole."""
    rows = body.split(b"\n", line)
    return body if len(rows) <= line or b"\0" in body else body[: len(body) - len(rows[-1])]


def evidence_page(renderer: Renderer, market: Market, cards: list[Scorecard]) -> Page:
    """The evidence page for a brand's current scorecards."""
    card = cards[0]
    brand = card.brand_score
    path = paths.evidence(market.id, brand.id)
    found = _sources((paths.relative(paths.scorecard(market, brand.id, one.rubric.id), path), one) for one in cards)
    html = renderer.html("evidence.html", path, market=market, card=card, sources=found, usual=_usual_headers(found))
    title = f"{brand.name}: evidence"
    time = card.manifest.crawled_at
    description = f"Every fetch behind the scores of {brand.name}, with its status, headers, hash and deciding lines."
    return Page(path, title, description, html, time, listed=False, has_markdown=False)


def _usual_headers(sources: Iterable[Source]) -> list[tuple[str, str]]:
    """The commonest value of each header that every request had."""
    sent = [dict(source.sent) for source in sources if source.sent]
    names = sorted(set.intersection(*map(set, sent))) if sent else []
    return [(name, Counter(one[name] for one in sent).most_common(1)[0][0]) for name in names]


def _sources(cards: Iterable[tuple[str, Scorecard]]) -> list[Source]:
    """From the scorecards of one brand at one commit, with their addresses. Cited fetches come first."""
    found: dict[str, Source] = {}
    for address, card in cards:
        manifest = card.manifest
        found = found or {key: Source(fetch, manifest.body_path(fetch)) for key, fetch in manifest.by_key.items()}
        for result in card.results:
            for cited_fetch in result.cited_fetches:
                source = found[cited_fetch.fetch.request.key]
                source.checks.setdefault(result.id, address)
                if cited_fetch.line:
                    source.lines[cited_fetch.line, cited_fetch.text] = None
    return sorted(found.values(), key=lambda source: (not source.checks, source.fetch.request.role != "home"))
