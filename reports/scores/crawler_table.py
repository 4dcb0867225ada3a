"""Each known crawler, whether a brand's robots.txt lets it in, and what blocking it costs."""

from dataclasses import dataclass

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.inputs.agents import Agent
from proofboard.checks.library.robots import accesses, home_targets
from proofboard.checks.method.catalog import format_value
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.readers.robots import Line
from proofboard.evidence.records.formats import Json

_COSTS = {
    "search": "The site is left out of {vendor}'s AI search answers.",
    "engine": "The site is left out of {vendor}'s search index, and of the AI answers built on it.",
    "user": "{vendor}'s assistant cannot open a page when a person asks it to.",
    "training": "Nothing in search: the site opts out of training.",
}
_EXCEPTIONS = {
    "Google-Extended": "The site opts out of Gemini's training and grounding. Google Search is not affected."
}


@dataclass(frozen=True)
class CrawlerRow:
    """One crawler, and what robots.txt says to it."""

    agent: Agent
    allowed: bool | None
    """None when robots.txt was not read."""
    line: Line | None = None
    managed: bool = False
    """Whether the line is in Cloudflare's managed block, and so is changed in Cloudflare's dashboard."""
    ambiguous: bool = False

    @property
    def name(self) -> str:
        return format_value(self.agent.token)

    @property
    def access(self) -> str:
        return {None: "not measured", True: "allowed", False: "blocked"}[self.allowed]

    @property
    def deciding(self) -> str:
        """The deciding line, with what a reader should know about it."""
        notes = []
        if self.managed:
            notes.append("Cloudflare's managed block")
        if self.ambiguous:
            notes.append("the file can be read two ways")
        line = f"{self.line.number}: {self.line.text[:80]}" if self.line else ""
        return f"{line} ({'; '.join(notes)})".strip() if notes else line

    @property
    def cost(self) -> str | None:
        if self.allowed is not False:
            return None
        if not self.agent.obeys:
            return "Little: this agent is not known to obey robots.txt."
        return _EXCEPTIONS.get(self.agent.token) or _COSTS[self.agent.purpose].format(vendor=self.agent.vendor)

    def to_json(self) -> Json:
        return {
            "agent": self.agent.token,
            "vendor": self.agent.vendor,
            "purpose": self.agent.purpose,
            "obeys": self.agent.obeys,
            "allowed": self.allowed,
            "line": self.line and self.line.number,
            "text": self.line and self.line.text[:200],
            "cost": self.cost,
            "cloudflare_managed": self.managed,
            "ambiguous": self.ambiguous,
        }


def crawler_table(site: BrandEvidence, rubric: Rubric) -> list[CrawlerRow]:
    """A row for each of the rubric's crawlers, by whether it may fetch the home page."""
    # If all requests for the home page ended at one address, we need not parse it for a meta refresh.
    ends = {doc.url for request, doc in site.documents.items() if request.role == "home"}
    try:
        targets = home_targets(site, ends.pop() if len(ends) == 1 else None)
        answer = site.robots(targets[0])
    except NotFetched:
        return [CrawlerRow(agent, None) for agent in rubric.crawlers]
    if not answer.is_content:
        return [CrawlerRow(agent, answer.is_absent or None) for agent in rubric.crawlers]
    rows = []
    for access in accesses(answer.doc, rubric.crawlers, targets):
        line = access.decision.rule
        managed = bool(line and answer.doc.robots.is_managed(line))
        rows.append(CrawlerRow(access.agent, access.decision.allowed, line, managed, bool(access.disputed)))
    return rows
