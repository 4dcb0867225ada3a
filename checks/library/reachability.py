"""Whether a server lets an agent in. In these checks a refusal, a challenge or a login fails."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.unread import content, seen, served, sources
from proofboard.checks.core.verdict import Status, Verdict, at_tag, failed, not_applicable, passed, warned
from proofboard.checks.inputs.agents import Agent
from proofboard.checks.inputs.llms_files import find_llms_txt
from proofboard.checks.inputs.logins import is_login_wall, needs_login
from proofboard.checks.inputs.pages import first_delivered
from proofboard.checks.inputs.sample_markdown import graded, has_copy, offers, over_pages
from proofboard.checks.library.robots import barred_by
from proofboard.evidence.answers.answer import Answer, Unread, classify_response, require_read
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records import services
from proofboard.evidence.records.fetch import AS_AGENT, ErrorCause, Request

_DEAD_ORIGIN = (ErrorCause.NO_SUCH_DOMAIN, ErrorCause.CONNECTION_REFUSED, ErrorCause.BAD_CERTIFICATE)
_BAD_ANSWERS = ("challenge", "refused", "server_error", "bad_status")
_DEFINITE = (*_DEAD_ORIGIN, ErrorCause.REDIRECT_LOOP, ErrorCause.BAD_REDIRECT, ErrorCause.NEEDS_COOKIE, *_BAD_ANSWERS)
_REFUSALS = ("challenge", "refused", "bad_status")
_AGENTS_TRIED = 2
_OUTCOMES = {"reachable": "{url} answers with HTTP 200."}
_RULE = "answers with HTTP 200 after any redirects, and is not a bot challenge or a login form."


@check(
    id="pages-open",
    title="Pages need no login",
    rule="The page answers with HTTP 200 and does not show a login form in place of its content. Sign-in pages pass.",
    reason="No crawler signs in, so what lies behind a login is in no index.",
    fix="Serve public pages without a login, and keep private ones out of the sitemap.",
    severity="high",
    level=Level.OPERATORS,
    outcomes=_OUTCOMES,
    inputs={"answer": "page"},
)
@check(
    id="page-status",
    title="Pages answer with HTTP 200",
    rule=f"The page {_RULE}",
    reason="Crawlers index only what answers 200, and fetch tools report any other status as a failure.",
    fix="Serve the page with status 200, or take it out of the sitemap and out of the links that lead to it.",
    severity="high",
    level=Level.SEARCH,
    outcomes=_OUTCOMES,
    inputs={"answer": "page"},
)
@check(
    id="docs-reachable",
    title="The docs are reachable",
    rule=f"The docs URL {_RULE}",
    reason="Agents read the docs to learn what a product does and how to use it.",
    fix="Serve the docs with status 200 to plain HTTP clients, with no login and no challenge.",
    severity="high",
    level=Level.OPERATORS,
    surface="docs",
    outcomes=_OUTCOMES,
    inputs={"answer": "docs_page"},
)
@check(
    id="site-reachable",
    title="The site is reachable",
    rule=f"The home page {_RULE}",
    reason="An agent that is turned away at the home page learns nothing about the brand.",
    fix=(
        "Serve the home page with status 200 to plain HTTP clients. If a firewall challenges them, exempt public pages."
    ),
    severity="high",
    level=Level.OPERATORS,
    outcomes=_OUTCOMES,
    inputs={"answer": "home_page"},
)
def reached(answer: Answer) -> Verdict:
    """Whether a page ends in a 200. A timeout, a rate limit or a robots.txt rule says nothing about that."""
    if answer.is_content and answer.doc.fetch.status == 200:
        if is_login_wall(answer.doc):
            return failed("login_wall", at_tag(answer.doc, "input", "password"), **seen(answer))
        return passed("reachable", answer, **seen(answer))
    outcome = "bad_status" if answer.is_content else answer.outcome
    if outcome == ErrorCause.ROBOTS_UNREADABLE and answer.because:
        # robots.txt is asked for first, so that is where an origin that is gone shows.
        robots = classify_response(answer.because)
        if robots.outcome in _DEAD_ORIGIN:
            outcome = robots.outcome
    # Docs on GitHub or a registry: that host's trouble with us is not the brand's.
    not_theirs = services.is_shared(answer.doc.url) and answer.reason is not None
    if (outcome not in _DEFINITE and not answer.is_absent) or not_theirs:
        raise Unread(answer)
    return failed(outcome, *sources(answer), **seen(answer))


@check(
    title="No bot challenge",
    rule="The home page is not a bot challenge, such as a CAPTCHA or a browser check.",
    reason="A fetch tool cannot solve a challenge, so it reads the challenge in place of the page.",
    severity="high",
    level=Level.OPERATORS,
    outcomes={"no_wall": "{url} answers with no challenge."},
)
def no_bot_wall(site: BrandEvidence) -> Verdict:
    """In the vendor's dashboard, exempt public pages from the challenge. Slow heavy clients down with 429 instead."""
    home = site.home
    if home.outcome == "challenge":
        return reached(home)
    require_read([home])
    return passed("no_wall", home, **seen(home))


@check(
    title="Agents get the same answer",
    rule=(
        "The home page answers the same when our user agent adds `testing as <token>` for two search agents that "
        "robots.txt allows. A refusal is a warning. Sent only in an audit and for the board's own brand."
    ),
    reason="A firewall rule that matches a name can turn away an agent that robots.txt invites.",
    severity="medium",
    level=Level.OPERATORS,
    outcomes={
        "same": "{url} answers the same for {agents}.",
        "turned_away": "{url} answers with HTTP {status} to our test as {agent}. The real crawler may still get in.",
        "hidden": "{url} answers with HTTP {status} to our test as {agent}.",
        "less_text": "{url} has {characters} characters of text in our test as {agent}, and {usual} otherwise.",
        "none_allowed": "robots.txt blocks every search agent, so none was tried.",
    },
)
def agent_ua_parity(site: BrandEvidence, crawlers: Sequence[Agent]) -> Verdict:
    """Remove the firewall or server rule that matches the agent's name, or limit it to unverified addresses."""
    home = served(content(site.home))
    robots = site.robots(home.url)
    agents = [agent for agent in crawlers if agent.purpose == "search"]
    barred = [one.agent for one in barred_by(robots, agents, [home.url])]
    allowed = [agent.token for agent in agents if agent not in barred]
    if not allowed:
        return not_applicable("none_allowed", robots)
    answers = []
    for token in allowed[:_AGENTS_TRIED]:
        answer = site.raw_response(Request(home.url, "parity", AS_AGENT + token))
        answers.append(answer)
        if answer.outcome in _REFUSALS:
            return warned("turned_away", home, *sources(answer), **seen(answer), agent=token)
        if not answer.exists:
            return failed("hidden", home, answer, **seen(answer), agent=token)
        size, usual = answer.doc.page.text_length, home.page.text_length
        # Markdown made for agents rightly drops the navigation, so only a page or a stub can be too short.
        if 2 * size < usual and answer.doc.media_type != "text/markdown":
            return failed("less_text", home, answer, url=home.url, agent=token, characters=size, usual=usual)
    return passed("same", home, *answers, url=home.url, agents=allowed[:_AGENTS_TRIED])


@check(
    title="The docs need no login",
    rule="No page asks for a login. Some is a warning. It earns the share of pages that are open.",
    reason="An agent cannot sign in.",
    severity="high",
    level=Level.EMERGING,
    surface="docs",
    outcomes={"open": "{url} asks for no login.", "login": "{url} asks for a login."},
)
def auth_gate_detection(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Serve the docs without a login, or at least those that explain how to use the product."""
    return graded(over_pages(site, pages, _is_open))


def _is_open(site: BrandEvidence, page: Answer) -> Verdict:
    if needs_login(page):
        return failed("login", *sources(page), url=page.requested)
    require_read([page])
    return passed("open", page, url=page.requested)


@check(
    title="Docs behind a login have another way in",
    rule=(
        "When some pages ask for a login, half are open or Markdown is public. Fewer open pages, or only llms.txt, "
        "is a warning."
    ),
    reason="With some public way in, an agent can still help the product's users.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "all_open": "No sampled page asks for a login.",
        "other_way": "{closed} of {pages} pages ask for a login, but the rest or their Markdown is public.",
        "little_else": "{closed} of {pages} pages ask for a login, and little else is public.",
        "no_way": "The docs ask for a login, and we found no public page, Markdown or llms.txt.",
    },
)
def auth_alternative_access(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Publish llms.txt and Markdown copies of the pages without a login, or ship the docs with the package."""
    closed = [page for page in pages if needs_login(page)]
    if not closed:
        return not_applicable("all_open", pages[0])
    opened = [page for page in pages if page.is_content and not needs_login(page)]
    counts = {"closed": len(closed), "pages": len(pages)}
    if len(opened) >= len(closed) or (opened and offers(site, opened, has_copy)):
        return passed("other_way", *opened, **counts)
    if opened or find_llms_txt(site).found:
        return warned("little_else", *closed, **counts)
    return failed("no_way", *closed)


@check(
    title="Bot protection lets the docs through",
    rule="No sampled page answers with a bot challenge. Under half is a warning.",
    reason="A fetch tool cannot solve a challenge, so it reads the challenge in place of the page.",
    severity="high",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "no_challenge": "None of the {pages} pages answered with a bot challenge.",
        "challenged": "{challenged} of the {pages} pages answered with a bot challenge.",
    },
)
def bot_protection_interference(pages: Sequence[Answer]) -> Verdict:
    """In the vendor's dashboard, exempt the docs from the challenge. Slow heavy clients down with 429 instead."""
    challenged = [page for page in pages if page.outcome == "challenge"]
    if not challenged:
        content(first_delivered(pages))
        return passed("no_challenge", *pages, pages=len(pages))
    share = Fraction(len(challenged), len(pages))
    verdict = failed("challenged", *sources(challenged[0]), challenged=len(challenged), pages=len(pages))
    return verdict if 2 * share >= 1 else replace(verdict, status=Status.WARN, share=1 - share)
