"""What robots.txt lets agents fetch."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.agents import Access, Agent, access
from proofboard.checks.check import Level, check
from proofboard.checks.unread import seen
from proofboard.checks.verdict import Citation, Verdict, at_line, failed, passed
from proofboard.evidence import urls
from proofboard.evidence.answers import Answer
from proofboard.evidence.document import Document
from proofboard.evidence.dossier import Dossier
from proofboard.evidence.formats import Json

ACCESS_OUTCOMES = {
    "no_rules": "There is no robots.txt, so every agent may fetch {url}.",
    "allowed": "robots.txt lets all {agents} agents fetch {url}.",
    "barred": "robots.txt bars {barred} from {url}.",
    "all_barred": "robots.txt bars every one of the agents from {url}: {barred}.",
    "blanket": "robots.txt bars all crawlers from the whole site, and names no exception for these agents.",
}


def accesses(robots: Document, agents: Sequence[Agent], targets: Sequence[str]) -> list[Access]:
    """For each agent, the first of the URLs that it is barred from, else its access to the first."""
    tried = [[access(robots.robots, agent, url) for url in targets] for agent in agents]
    return [next((one for one in each if not one.decision.allowed), each[0]) for each in tried]


def admits(site: Dossier, agents: Sequence[Agent], *targets: str) -> Verdict:
    """Whether the robots.txt of one origin lets every agent fetch these URLs on it."""
    answer = site.robots(targets[0])
    if not answer.exists:
        return replace(passed("no_rules", answer, **seen(answer) | {"url": targets[0]}), share=Fraction(1))
    found = accesses(answer.doc, agents, targets)
    barred = [one for one in found if not one.decision.allowed]
    observed: Json = {"url": targets[0], "agents": len(agents)}
    if disputed := [one.agent.token for one in found if one.disputed]:
        observed["ambiguous_for"] = disputed
    lines = _deciding_lines(answer.doc, barred or found)
    if not barred:
        return replace(passed("allowed", answer, *lines, **observed), share=Fraction(1))
    outcome = "barred" if len(barred) < len(agents) else "blanket" if all(map(_blanket, barred)) else "all_barred"
    verdict = failed(outcome, *lines, barred=[one.agent.token for one in barred], **observed)
    return replace(verdict, share=1 - Fraction(len(barred), len(agents)))


def home_targets(site: Dossier) -> list[str]:
    """The declared path, on the origin where the home page ended, and the page that it ended at."""
    ended = site.home.doc.url
    return list(dict.fromkeys([urls.origin(ended) + urls.target(site.brand.home), ended]))


def _blanket(barred: Access) -> bool:
    rule, agent = barred.decision.rule, barred.decision.agent
    return bool(rule and agent and agent.value.startswith("*") and rule.value in ("/", "/*", "*"))


def _deciding_lines(robots: Document, found: Sequence[Access]) -> list[Citation]:
    decisions = [one.disputed or one.decision for one in found]
    lines = dict.fromkeys(line for decision in decisions for line in (decision.rule, decision.agent) if line)
    return [at_line(robots, line.number, line.text) for line in lines]


@check(
    title="robots.txt admits AI agents",
    rule="robots.txt lets each of the rubric's agents fetch the home page, or there is no robots.txt.",
    reason="A crawler that obeys robots.txt leaves a barred site out of its index, and so out of its answers.",
    severity="high",
    level=Level.OPERATORS,
    outcomes=ACCESS_OUTCOMES,
)
def robots_allows_agents(site: Dossier, agents: Sequence[Agent]) -> Verdict:
    """Remove the Disallow line that is cited, or give each barred agent a group of its own with `Allow: /`."""
    return admits(site, agents, *home_targets(site))


@check(
    title="robots.txt admits AI agents to the docs",
    rule="The robots.txt of the docs' origin lets each of the rubric's agents fetch the docs path.",
    reason="Docs often live on another host with its own robots.txt, which can bar what the main site allows.",
    severity="high",
    level=Level.OPERATORS,
    surface="docs",
    outcomes=ACCESS_OUTCOMES,
)
def docs_agent_allowed(site: Dossier, docs_page: Answer, agents: Sequence[Agent]) -> Verdict:
    """In the robots.txt of the docs host, remove the Disallow line that is cited, or allow the docs path."""
    return admits(site, agents, docs_page.doc.url)
