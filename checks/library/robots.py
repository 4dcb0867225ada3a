"""What robots.txt lets agents fetch."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.unread import seen
from proofboard.checks.core.verdict import Citation, Status, Verdict, at_line, failed, passed, warned
from proofboard.checks.inputs.agents import Access, Agent, access
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.directives import read_signal
from proofboard.evidence.readers.text import file_kind
from proofboard.evidence.records import urls
from proofboard.evidence.records.formats import Json

_ENGINES = ("Googlebot", "bingbot")
_SIGNAL_KEYS = ("content-signal", "content-signals")
ACCESS_OUTCOMES = {
    "no_rules": "There is no robots.txt, so every agent may fetch {url}.",
    "allowed": "robots.txt lets each of the {agents} agents fetch {url}.",
    "barred": "robots.txt blocks {barred} from {url}.",
    "all_barred": "robots.txt blocks every agent that we test from {url}: {barred}.",
    "blanket": "robots.txt blocks all crawlers from the whole site, and names no exception for these agents.",
}


def accesses(robots: Document, agents: Sequence[Agent], targets: Sequence[str]) -> list[Access]:
    """For each agent, the first of the URLs that it is barred from, else its access to the first."""
    found = []
    for agent in agents:
        each = [access(robots.robots, agent, url) for url in targets]
        found.append(next((one for one in each if not one.decision.allowed), each[0]))
    return found


def barred_by(robots: Answer, agents: Sequence[Agent], targets: Sequence[str]) -> list[Access]:
    """The agents that a robots.txt keeps from any of these URLs. One that does not exist bars nobody."""
    if not robots.exists:
        return []
    return [one for one in accesses(robots.doc, agents, targets) if not one.decision.allowed]


def admits(site: BrandEvidence, agents: Sequence[Agent], *targets: str) -> Verdict:
    """Whether the robots.txt of one origin lets every agent fetch these URLs on it."""
    answer = site.robots(targets[0])
    if not answer.exists:
        return replace(passed("no_rules", answer, **seen(answer) | {"url": targets[0]}), share=Fraction(1))
    found = accesses(answer.doc, agents, targets)
    barred = barred_by(answer, agents, targets)
    observed: Json = {"url": targets[0], "agents": len(agents)}
    if disputed := [one.agent.token for one in found if one.disputed]:
        observed["ambiguous_for"] = disputed
    lines = deciding_lines(answer.doc, barred or found)
    if not barred:
        return replace(passed("allowed", answer, *lines, **observed), share=Fraction(1))
    outcome = "barred"
    if len(barred) == len(agents):
        outcome = "blanket" if all(map(_blanket, barred)) else "all_barred"
    verdict = failed(outcome, *lines, barred=[one.agent.token for one in barred], **observed)
    return replace(verdict, share=1 - Fraction(len(barred), len(agents)))


def home_targets(site: BrandEvidence, ended: str | None = None) -> list[str]:
    """The declared path, on the origin where the home page ended, and the page that it ended at."""
    ended = ended or site.home.doc.url
    return list(dict.fromkeys([urls.origin(ended) + urls.target(site.brand.home), ended]))


def _blanket(barred: Access) -> bool:
    rule, agent = barred.decision.rule, barred.decision.agent
    return bool(rule and agent and agent.value.startswith("*") and rule.value in ("/", "/*", "*"))


def deciding_lines(robots: Document, found: Sequence[Access]) -> list[Citation]:
    """Cite the rules that decided, and the User-agent lines above them."""
    decisions = [one.disputed or one.decision for one in found]
    lines = dict.fromkeys(line for decision in decisions for line in (decision.rule, decision.agent) if line)
    return [at_line(robots, line.number, line.text) for line in lines]


@check(
    title="robots.txt allows AI agents",
    rule="robots.txt lets each agent tested fetch the home page, or there is no robots.txt.",
    reason="A crawler that obeys robots.txt leaves a blocked site out of its index, and so out of its answers.",
    severity="high",
    level=Level.OPERATORS,
    outcomes=ACCESS_OUTCOMES,
)
def robots_allows_agents(site: BrandEvidence, agents: Sequence[Agent]) -> Verdict:
    """Remove the Disallow line shown, or give each blocked agent a group of its own with `Allow: /`."""
    return admits(site, agents, *home_targets(site))


@check(
    title="robots.txt allows AI agents to read the docs",
    rule="The robots.txt of the docs' host lets each agent tested fetch the docs path.",
    reason="Docs often live on another host with its own robots.txt, which can block what the main site allows.",
    severity="high",
    level=Level.OPERATORS,
    surface="docs",
    outcomes=ACCESS_OUTCOMES,
)
def docs_agent_allowed(site: BrandEvidence, docs_page: Answer, agents: Sequence[Agent]) -> Verdict:
    """In the robots.txt of the docs host, remove the Disallow line shown, or allow the docs path."""
    return admits(site, agents, docs_page.doc.url)


@check(
    title="robots.txt is present",
    rule="robots.txt is text. Its absence, or an HTML page in its place, is a warning.",
    reason="With no robots.txt every crawler is allowed, but the site can neither name its sitemap nor state a choice.",
    severity="info",
    level=Level.OPERATORS,
    outcomes={
        "present": "{url} is text.",
        "absent": "{url} does not exist.",
        "html": "{url} is an HTML page, not text.",
        "binary": "{url} is not text.",
    },
)
def robots_present(site: BrandEvidence) -> Verdict:
    """Publish /robots.txt as plain text, with `User-agent: *`, `Allow: /` and a `Sitemap:` line."""
    answer = site.robots(site.home.doc.url)
    kind = answer.doc.read(file_kind) if answer.exists else "absent"
    if kind in ("absent", "html", "binary"):
        return warned(kind, answer, **seen(answer))
    return passed("present", answer, **seen(answer))


@check(
    title="robots.txt allows search engines",
    rule="robots.txt lets Googlebot and bingbot fetch the page.",
    reason="Google's and Bing's indexes feed AI Overviews, AI Mode and Copilot, and other assistants search them too.",
    severity="high",
    level=Level.OPERATORS,
    outcomes=ACCESS_OUTCOMES,
)
def robots_search_engines(site: BrandEvidence, page: Answer, crawlers: Sequence[Agent]) -> Verdict:
    """Remove the Disallow line shown. To opt out of Gemini training, block Google-Extended and not Googlebot."""
    return admits(site, [agent for agent in crawlers if agent.token in _ENGINES], page.doc.url)


@check(
    title="robots.txt allows agents that fetch for a user",
    rule=(
        "No user-triggered agent that obeys robots.txt is blocked from the home page. Blocking one that ignores "
        "robots.txt is a warning."
    ),
    reason="These agents fetch a page because someone asked about it just then. A blocked one answers without it.",
    severity="high",
    level=Level.OPERATORS,
    outcomes=ACCESS_OUTCOMES
    | {"ignored_bar": "robots.txt blocks {barred} from {url}, but their vendors do not promise to obey it."},
)
def robots_user_agents(site: BrandEvidence, crawlers: Sequence[Agent]) -> Verdict:
    """Take the user-triggered agents out of the group shown. They collect no training data."""
    agents = [agent for agent in crawlers if agent.purpose == "user"]
    obeying = admits(site, [agent for agent in agents if agent.obeys], *home_targets(site))
    if obeying.status is Status.FAIL:
        return obeying
    every = admits(site, agents, *home_targets(site))
    if every.status is Status.PASS:
        return every
    return replace(every, status=Status.WARN, outcome="ignored_bar", share=None)


@check(
    title="Training crawlers",
    rule="Always passes. It reports whether robots.txt blocks none, some or all of the AI training crawlers.",
    reason="Whether to allow AI training is the owner's choice. Blocking it takes no site out of AI search.",
    severity="info",
    level=Level.OPERATORS,
    outcomes={
        "open": "The site is open to training crawlers.",
        "partly_closed": "robots.txt blocks the training crawlers {barred}. Set by Cloudflare: {managed}.",
        "closed": "robots.txt blocks every training crawler we know. Set by Cloudflare: {managed}.",
    },
)
def robots_training(site: BrandEvidence, crawlers: Sequence[Agent]) -> Verdict:
    """Nothing needs fixing. If Cloudflare's managed robots.txt made this choice for you, change it in Cloudflare."""
    answer = site.robots(site.home.doc.url)
    agents = [agent for agent in crawlers if agent.purpose == "training"]
    barred = barred_by(answer, agents, home_targets(site))
    if not barred:
        return passed("open", answer, barred=[])
    managed = [
        one.agent.token for one in barred if one.decision.rule and answer.doc.robots.is_managed(one.decision.rule)
    ]
    tokens = [one.agent.token for one in barred]
    # The shared opt-out token is no crawler, so a site is closed without naming it.
    outcome = "closed" if all(agent.token in tokens for agent in agents if agent.wildcard) else "partly_closed"
    return passed(outcome, *deciding_lines(answer.doc, barred), barred=tokens, managed=managed)


@check(
    title="robots.txt states a content signal",
    rule="A Content-Signal line or header states a preference. None, or `search=no` for all agents, is a warning.",
    reason="The line says whether pages may be used for search, AI answers and training. It blocks nothing.",
    severity="info",
    level=Level.EMERGING,
    outcomes={
        "stated": "The site states: {signal}.",
        "none": "The site states no content signal.",
        "search_refused": "The site asks to be left out of search: {signal}.",
    },
)
def content_signal(site: BrandEvidence) -> Verdict:
    """Add a line such as `Content-Signal: search=yes, ai-input=yes, ai-train=no` under `User-agent: *`."""
    answer = site.robots(site.home.doc.url)
    lines = answer.doc.robots.values(*_SIGNAL_KEYS)[:50] if answer.exists else []
    for_all = answer.doc.robots.extras("*") if lines else []
    stated = [(read_signal(line.value), line in for_all, at_line(answer.doc, line.number, line.text)) for line in lines]
    home = site.home.doc.fetch
    stated += [(read_signal(value), True, Citation(home.request.key)) for value in home.header_values("content-signal")]
    for signal, is_general, cited in stated:
        if is_general and signal.path == "/" and signal.preferences.get("search") == "no":
            return warned("search_refused", cited, signal=signal.preferences)
    for signal, _, cited in stated:
        if signal.preferences:
            return passed("stated", cited, signal=signal.preferences)
    return warned("none", answer)
