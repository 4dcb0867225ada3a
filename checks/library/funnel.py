"""The stages of reach: how much of a docs page an agent gets. Each check gives one page a credit from 0 to 1."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import floor

from proofboard.checks.core import stages
from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.rubric import SampleRules, exact
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import sources
from proofboard.checks.core.verdict import Status, Verdict, failed, passed
from proofboard.checks.inputs.agents import Agent
from proofboard.checks.inputs.firewall import firewall_test
from proofboard.checks.inputs.logins import needs_login
from proofboard.checks.inputs.page_content import (
    best_form,
    content_id,
    distinct_content,
    has_content,
    readable_form,
    unread_length,
    window_share,
)
from proofboard.checks.inputs.page_weights import content_weights
from proofboard.checks.inputs.pages import arrived, sample_id
from proofboard.checks.inputs.site_urls import docs_folder, has_left, home_folder, is_sent_home, names_markdown
from proofboard.checks.inputs.tool_pages import is_index
from proofboard.checks.library.indexing import page_indexable
from proofboard.checks.library.reachability import reached
from proofboard.checks.library.robots import barred_by, deciding_lines
from proofboard.evidence.answers import soft_404
from proofboard.evidence.answers.answer import Answer, Unread
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document, remembered
from proofboard.evidence.readers.directives import Directive
from proofboard.evidence.readers.fetch_view import CLAUDE_CODE_CHARACTERS, OPENCODE_BYTES, OPENCODE_LINES
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import FIREWALL_AGENT
from proofboard.evidence.records.urls import lies_under, page_key, without_query

_HALF = Fraction(1, 2)
_ENOUGH_CONTENT = 1500
_PARKED = re.compile(
    r"\bdomain(?: name)?(?: \S+)? (?:is|may be|has been) (?:for sale|parked)|\bbuy this domain\b", re.I
)
_NO_SCRIPTS = "Agents' fetch tools run no JavaScript, so text that a script adds does not exist for them."


@check(
    id=stages.ADMITTED,
    title="AI agents may fetch the docs",
    rule=(
        "robots.txt lets the search agents of OpenAI, Anthropic, Perplexity and Google fetch the page, and also those "
        "of their user agents that obey it. The page earns the share of vendors that may. Training is ignored. "
        f"Under an even sample, one page is also asked for as a test of {FIREWALL_AGENT}, and if only that request is "
        "refused, its vendor is not admitted."
    ),
    reason="An agent that obeys robots.txt never opens a page that it is blocked from, however good the page is.",
    severity="high",
    level=Level.OPERATORS,
    surface="docs",
    outcomes={
        "admitted": "robots.txt lets every vendor's agents fetch {url}.",
        "barred": "robots.txt blocks {barred} from {url}.",
        "firewall": "{tested} answers our crawler, but not with the page once we add the name {agent} (HTTP {status}).",
        "firewall_unseen": "robots.txt lets every vendor's agents in, but our test as {agent} got no usable answer.",
    },
)
def reach_admitted(site: BrandEvidence, page: Answer, pages: Sequence[Answer], agents: Sequence[Agent]) -> Verdict:
    """Remove the Disallow line shown, or give each blocked agent a group of its own with `Allow: /`. If a firewall
    refuses an agent's name, let that name through from any address: Claude Code fetches from its user's own.
    """
    url = page.requested
    # Where a redirect leads off to a login or an error, that host's rules say nothing about the docs.
    targets = dict.fromkeys([url, page.doc.url] if page.is_content and not needs_login(page) else [url])
    files = []
    lines = []
    barred = []
    for target in targets:
        robots = site.robots(target)
        files.append(robots)
        if robots.reason and _is_dead(page):
            continue
        blocked = barred_by(robots, agents, [target])
        lines += deciding_lines(robots.doc, blocked)
        barred += [one.agent for one in blocked]
    vendors = {agent.vendor for agent in agents}
    admitted = vendors - {agent.vendor for agent in barred}
    if barred:
        verdict = failed("barred", *lines, url=url, barred=list(dict.fromkeys(agent.token for agent in barred)))
    else:
        verdict = passed("admitted", *files, url=url)
    tested = next((agent for agent in agents if agent.token == FIREWALL_AGENT and agent.vendor in admitted), None)
    test = tested and firewall_test(site, pages, tested)
    if not test or not test.is_trouble or urls.origin(test.answer.doc.fetch.request.url) != urls.origin(page.doc.url):
        return replace(verdict, share=Fraction(len(admitted), len(vendors))) if barred else verdict
    observed = {"url": url, "agent": FIREWALL_AGENT, "tested": test.answer.requested}
    if not barred and test.is_refused:
        verdict = failed("firewall", *sources(test.answer), **observed, status=test.answer.doc.fetch.status)
    elif not barred:
        verdict = passed("firewall_unseen", *files, test.answer, **observed)
    most = len(admitted) - test.is_refused
    return replace(verdict, share=Fraction(len(admitted) - 1, len(vendors)), ceiling=Fraction(most, len(vendors)))


@check(
    id=stages.DELIVERED,
    title="The docs' pages are delivered",
    rule=(
        "The page ends in a 200 that is the page: not a login form, an error page, or a redirect to the home page or "
        "to where other pages end too. A page that moved to an address of its own is delivered."
    ),
    reason="An agent cannot sign in, and it learns nothing from a page that is gone.",
    severity="high",
    level=Level.OPERATORS,
    surface="docs",
    outcomes={
        "delivered": "{url} is delivered.",
        "login": "{url} asks for a login in place of its content.",
        "sent_home": "{url} redirects to the home page.",
        "sent_elsewhere": "{url} redirects to {target}, as {others} more of the sampled pages do.",
        "soft_404": "{url} answers 200, but with the site's page for URLs that do not exist.",
        "parked": "{url} is a parked domain's page.",
    },
)
def reach_delivered(site: BrandEvidence, page: Answer, pages: Sequence[Answer]) -> Verdict:
    """Serve each page without a login. Restore a page that is gone, or remove it from the sitemap and all links."""
    url = page.requested
    doc = page.doc
    if needs_login(page):
        return failed("login", *sources(page), url=url)
    if page.reason and doc.fetch.status:  # an error status or a challenge may be meant for our crawler alone
        raise Unread(page)
    verdict = reached(page)
    if verdict.status is Status.FAIL:
        return verdict
    if is_sent_home(site, page):
        return failed("sent_home", page, url=url)
    if others := _others_ending_there(site, page, pages):
        return failed("sent_elsewhere", page, url=url, target=without_query(doc.url), others=others)
    if all(one.is_content and _says_parked(one.doc) for one in (page, site.docs or site.home)):
        return failed("parked", page, url=url)
    if has_content(doc) and _is_soft_404(site, page, pages):
        return failed("soft_404", page, url=url)
    return passed("delivered", page, url=url)


def content_forms(site: BrandEvidence, pages: Sequence[Answer]) -> dict[str, Document]:
    """The best form of each page that was delivered with content, by the page's URL."""

    def collect() -> dict[str, Document]:
        delivered = (one for one in pages if attempt(site, reach_delivered, site, one, pages).status is Status.PASS)
        forms = {page.requested: best_form(site, page.doc).doc for page in delivered if not page.doc.refresh}
        return {url: doc for url, doc in forms.items() if doc}

    return site.once(("content forms", sample_id(pages)), collect)


def page_weights(site: BrandEvidence, pages: Sequence[Answer], rules: SampleRules | None) -> dict[str, Fraction]:
    """Each page's weight. One whose content we did not get weighs in full."""

    def weigh() -> dict[str, Fraction]:
        weights = {page.requested: Fraction(1) for page in pages}
        return weights | content_weights(content_forms(site, pages), rules.full_weight) if rules else weights

    return site.once(("weights", sample_id(pages), rules), weigh)


def _others_ending_there(site: BrandEvidence, page: Answer, pages: Sequence[Answer]) -> int:
    """For a page that was sent to another, how many more of the pages were too. One page of the docs may have two
    old addresses, so that counts as none.
    """
    if not page.is_content or not has_left(page):
        return 0

    def count() -> Counter[tuple[str, str]]:
        return Counter(_end(one.doc) for one in pages if one.is_content and has_left(one))

    others = site.once(("ends", sample_id(pages)), count)[_end(page.doc)] - 1
    ended = page.doc.url
    docs = (site.docs or site.home).doc.url
    is_inner_page = lies_under(ended, docs_folder(site) or home_folder(site)) and page_key(ended) != page_key(docs)
    return 0 if others == 1 and is_inner_page else others


def _end(doc: Document) -> tuple[str, str]:
    """A query may name a page, or only say where we came from. The content tells which."""
    return page_key(without_query(doc.url)), content_id(doc) if "?" in doc.url else ""


@remembered
def _says_parked(doc: Document) -> bool:
    text = doc.view.content_text
    return len(text) < 2 * _ENOUGH_CONTENT and bool(_PARKED.search(f"{doc.page.title} {text}"))


def _is_dead(page: Answer) -> bool:
    """Whether the page's whole host is gone, which the next stage reports."""
    try:
        return page.doc.fetch.status is None and reached(page).status is Status.FAIL
    except Unread:
        return False


def _is_soft_404(site: BrandEvidence, page: Answer, pages: Sequence[Answer]) -> bool:
    doc = page.doc
    asked = doc.fetch.request.url
    if soft_404.says_not_found(doc) or not site.answer(asked, "sample", doc.fetch.request.variant).exists:
        return True
    if page.requested == (site.brand.docs or site.brand.home) or not site.is_own(asked):
        return False
    # If we could not read the made-up URL, a page with another page's text may be the site's error page.
    probe = site.soft_404_probe(asked)
    others = (one.doc for one in pages if one.is_content and one.doc.url != doc.url)
    if probe.reason and any(other.view.content_text == doc.view.content_text for other in others):
        raise Unread(probe)
    return False


@check(
    id=stages.READABLE,
    title="The docs are readable without JavaScript",
    rule=(
        "The page's main content is in its raw HTML, or comes as Markdown when asked for. Menus and loading messages "
        "are not content. The page earns half when only a Markdown copy, named by llms.txt or a link, has it. A sample "
        f"with under {_ENOUGH_CONTENT:,} characters of distinct content in all earns in proportion, as does "
        "Markdown on request that is under half as long as the content."
    ),
    reason=_NO_SCRIPTS,
    severity="high",
    level=Level.MIXED,
    surface="docs",
    outcomes={
        "readable": "The content of {url} arrives without JavaScript.",
        "shell": "{url} arrives without its content. An agent gets only menus, a loading message or nothing.",
        "copy_only": "The page arrives without its content. Only the Markdown file {copy} has it.",
        "markdown_short": "{url} gives a fetch tool Markdown that is only about {percent}% as long as its content.",
        "thin": "The sampled pages hold only {characters} characters of distinct content in all.",
    },
)
def reach_readable(site: BrandEvidence, page: Answer, pages: Sequence[Answer]) -> Verdict:
    """Render each page's content on the server, or build it as static HTML. If the pages are stubs, write them."""
    url = page.requested
    doc = arrived(page)
    form = best_form(site, doc)
    docs = site.docs or site.home
    if names_markdown(url) and not (docs.is_content and (has_content(docs.doc) or is_index(docs))):
        # Docs that route in the browser, as docsify does, have no HTML page for the file to be a copy of.
        form = replace(form, is_copy=True, withheld=docs if docs.reason else None)
    if form.withheld and not form.doc:
        raise Unread(form.withheld)
    if not form.doc:
        return failed("shell", doc, *form.tried, url=url)
    credit = _HALF if form.is_copy else Fraction(1)
    own = site.once(
        ("in place", sample_id(pages)), lambda: [p for p in pages if not _others_ending_there(site, p, pages)]
    )
    size, saw_all = distinct_content(site, own, _ENOUGH_CONTENT)
    share = credit * min(Fraction(100 * size // _ENOUGH_CONTENT, 100), Fraction(1))
    kept = _kept_in_markdown(page)
    if kept < 1:
        return replace(
            failed("markdown_short", doc, page.html, url=url, percent=int(100 * kept) // 2), share=share * kept
        )
    if form.is_copy:
        verdict = failed("copy_only", doc, form.doc, url=url, copy=form.doc.url)
    elif share < credit and saw_all:
        verdict = failed("thin", form.doc, url=url, characters=size)
    else:
        verdict = passed("readable", form.doc, url=url)
    best = Fraction(1) if form.withheld else credit
    return replace(verdict, share=share, ceiling=share * best / credit if saw_all else best)


def _kept_in_markdown(page: Answer) -> Fraction:
    """Markdown with under half the words of the HTML's content is a summary or a stub, and earns in proportion."""
    if not page.html or not page.html.is_content or not has_content(page.html.doc):
        return Fraction(1)
    usual = len(page.html.doc.view.content_text)
    return Fraction(min(40 * len(page.doc.view.text) // usual, 20), 20) if usual >= _ENOUGH_CONTENT else Fraction(1)


@check(
    id=stages.WINDOW,
    title="The docs fit in what a fetch tool keeps",
    rule=(
        f"The page earns the mean share of its main content that two fetch tools hand on: OpenCode keeps "
        f"{OPENCODE_BYTES:,} bytes or {OPENCODE_LINES:,} lines, and Claude Code {CLAUDE_CODE_CHARACTERS:,} characters. "
        "Markdown counts when the page gives it on request. The rubric says what the rest earns, since an agent can "
        "ask for it. What lies past our own size limit earns nothing."
    ),
    reason="Fetch tools convert a page with its menus, and cut the result. The agent has to ask again for the rest.",
    severity="medium",
    level=Level.MIXED,
    surface="docs",
    outcomes={
        "fits": "All the content of {url} arrives.",
        "cut": (
            "{url} has {content} characters of content, after {menu} of menus. In one call, OpenCode gets {in_small}% "
            "of it, and Claude Code {in_large}%."
        ),
        "code_dropped": (
            "{url} loses {dropped} characters of code. Where a <pre> begins with a <code> element, both tools keep "
            "only that element, so put all of a block in one."
        ),
        "cut_unread": "{url} is larger than we read, and the content that we did not read earns nothing.",
    },
)
def reach_window(site: BrandEvidence, page: Answer, sample_rules: SampleRules | None) -> Verdict:
    """Put the content before the menus in the HTML, shorten the menus, split long pages, or answer with Markdown."""
    doc, form = readable_form(site, page)
    view = doc.view
    share = window_share(doc)
    sizes = {
        "menu": view.content_start,
        "content": view.content_length,
        "past_window": view.content_length - view.content_within(view.windows[0]),
    }
    kept = share_kept(view.content_length, view.dropped) if sample_rules else Fraction(1)
    if kept < 1:
        sizes["dropped"] = view.dropped
    if share == 1 and kept < 1:
        return replace(failed("code_dropped", doc, url=page.requested, **sizes), share=kept)
    if share == 1:
        return passed("fits", doc, url=page.requested, **sizes)
    small, large = (100 * view.content_within(window) // (view.content_length or 1) for window in view.windows)
    outcome = "cut" if sizes["past_window"] else "cut_unread"
    verdict = failed(outcome, doc, url=page.requested, in_small=small, in_large=large, **sizes)
    if sample_rules and view.content_length and not doc.shell_sign:
        read = Fraction(view.content_length, view.content_length + unread_length(doc))
        share += exact(sample_rules.past_window) * max(Fraction(floor(20 * read), 20) - share, Fraction(0))
    return replace(verdict, share=share * kept, ceiling=Fraction(1) if form.withheld else share * kept)


def share_kept(content: int, dropped: int) -> Fraction:
    """What is left of a page when fetch tools drop some of its code, in steps of 5%, rounded in the page's favour."""
    return 1 - Fraction(min(20 * dropped // (content or 1), 20), 20)


@check(
    id=stages.INDEXABLE,
    title="The docs may be indexed and quoted",
    rule="The page earns half when a meta tag or header gives search crawlers noindex or nosnippet.",
    reason="An agent can still open such a page by its URL, but a search will not lead there or quote it.",
    severity="high",
    level=Level.OPERATORS,
    surface="docs",
    outcomes={
        "indexable": "Nothing on {url} keeps it from being indexed or quoted.",
        "noindex": "{url} says `{rule}` to {bot}, in a {place}.",
    },
)
def reach_indexable(page: Answer, directives: list[Directive]) -> Verdict:
    """Remove the rule from the meta tag or the X-Robots-Tag header. It is often left over from a staging site."""
    verdict = page_indexable(page, directives)
    return replace(verdict, outcome="noindex", share=_HALF) if verdict.status is Status.FAIL else verdict
