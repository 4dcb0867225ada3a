"""What the docs cost an agent: how much it is handed beside the content, and whether links lead to the pages."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import median_low

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.rubric import SampleRules
from proofboard.checks.core.unread import content
from proofboard.checks.core.verdict import Status, Subject, Verdict, failed, not_applicable, passed, warned
from proofboard.checks.inputs.docs_sample import walk_from_docs
from proofboard.checks.inputs.link_walk import MOST_FETCHES, PAGES_WANTED
from proofboard.checks.inputs.page_content import has_content
from proofboard.checks.inputs.tool_pages import is_index
from proofboard.checks.library.funnel import content_forms, page_weights
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.fetch_view import CLAUDE_CODE_CHARACTERS, FetchView
from proofboard.evidence.readers.tokens import estimate_tokens
from proofboard.evidence.records import services
from proofboard.evidence.records.formats import Json

_HALF_AT = 10_000
_PASSES = Fraction(9, 10)
_WARNS = Fraction(1, 2)
_A_WHOLE_MANUAL = 10_000
_LEAN = (
    "A typical page hands an agent {beside} characters beside its content. By our estimate that is {wasted} of its "
    "{tokens} tokens."
)
_LINKED = "From {url}, links and llms.txt lead to {reached} of the {wanted} pages that we look for."


@check(
    title="The docs are lean",
    rule=(
        f"A page earns 1 / (1 + (x / {_HALF_AT:,})²), where x is the characters that a fetch tool hands on beside its "
        "content. Markdown on request counts by what it saves. Pages weigh as in reach, and those without content are "
        "left out. Under 90% is a warning, and under half fails."
    ),
    reason="An agent pays for every menu in tokens, on every page, and has that much less room for the content.",
    severity="medium",
    level=Level.MIXED,
    surface="docs",
    outcomes=dict.fromkeys(("lean", "heavy"), _LEAN) | {"no_content": "No sampled page gave content to judge."},
)
def docs_lean(site: BrandEvidence, pages: Sequence[Answer], sample_rules: SampleRules | None) -> Verdict:
    """List fewer pages in the menus that every page repeats, or answer `Accept: text/markdown` with the content alone.
    If you do that, publish llms.txt too, since the menus were an agent's way to the other pages.
    """
    forms = content_forms(site, pages)
    if not forms:
        return not_applicable("no_content", pages[0])
    weights = page_weights(site, pages, sample_rules)
    subjects = []
    for page in pages:
        url = page.requested
        if url in forms:
            cost = _cost(forms[url], page)
            credit = round(1 / (1 + Fraction(cost["beside"], _HALF_AT) ** 2), 2)
            status = _status(credit)
            outcome = "lean" if status is Status.PASS else "heavy"
            weight = weights[url] if weights[url] < 1 else None
            subjects.append(Subject(url, status, outcome, credit=credit, observed=cost, weight=weight))
    total = sum(weights[url] for url in forms)
    share = sum(((one.credit or 0) * weights[one.name] for one in subjects), Fraction()) / total
    typical = {key: median_low(one.observed[key] for one in subjects) for key in ("beside", "tokens", "wasted")}
    heaviest = sorted(subjects, key=lambda one: one.credit or 0)[:3]
    verdict = _graded(share, "lean", "heavy", *(forms[one.name] for one in heaviest), **typical)
    return replace(verdict, subjects=tuple(subjects))


def _cost(doc: Document, page: Answer) -> Json:
    view = doc.view
    tokens = estimate_tokens(view.text[:CLAUDE_CODE_CHARACTERS])
    html = page.html.doc if page.html and page.html.is_content and has_content(page.html.doc) else None
    if doc.is_html:
        beside = view.beside_content
        around = view.around_content()
        wasted = estimate_tokens(around) * beside // (len(around) or 1)
    else:
        beside = _beside_in_markdown(view.text, html.view) if html else 0
        wasted = tokens * beside // (len(view.text) or 1)
    return {"beside": beside, "tokens": tokens, "wasted": min(wasted, tokens)}


def _beside_in_markdown(markdown: str, html: FetchView) -> int:
    """Markdown has no menus that we could tell, so the share that it has more than the HTML's content is taken for
    them. White space is not compared, since each converter indents and wraps in its own way.
    """
    content_size = _without_spaces(html.text) - _without_spaces(html.around_content())
    size = _without_spaces(markdown) or 1
    return max(len(markdown) * (size - content_size) // size - html.contents, 0)


def _without_spaces(text: str) -> int:
    return sum(map(len, text.split()))


@check(
    title="Links lead to the docs' pages",
    rule=(
        f"It earns the share of {PAGES_WANTED} pages, or of all if there are fewer, that an agent learns of from "
        f"llms.txt or from the links that it is handed, in {MOST_FETCHES} fetches from the docs page. A sitemap does "
        "not count. Under 90% is a warning, and under half fails."
    ),
    reason="An agent finds the next page by the links in what it was handed. A menu that a script builds has none.",
    severity="medium",
    level=Level.MIXED,
    surface="docs",
    outcomes=dict.fromkeys(("linked", "unlinked"), _LINKED)
    | {
        "shared_host": "{url} is on GitHub or a registry, whose links we do not follow.",
        "partly_seen": "Links lead to {reached} pages of the docs. We could not read {url}, which may lead to more.",
        "one_page": "The docs are the one page {url}.",
        "no_links": "Neither llms.txt nor a link in the HTML of {url} leads to another page of the docs.",
    },
)
def docs_linked(site: BrandEvidence, docs_page: Answer) -> Verdict:
    """Put the menu's links in the HTML, or a table of contents on the first page, or list the pages in llms.txt."""
    doc = content(docs_page)
    if services.is_shared(doc.url):  # GitHub's robots.txt lets us read nothing below a repository's page
        return not_applicable("shared_host", doc, url=doc.url)
    walk = walk_from_docs(site)
    if walk.wanted:
        share = Fraction(min(walk.reached, walk.wanted), walk.wanted)
        verdict = _graded(share, "linked", "unlinked", doc, url=doc.url, reached=walk.reached, wanted=walk.wanted)
    else:  # with scripts, a short page may be a way into docs that we cannot see
        is_static = not doc.is_html or not doc.page.runs_scripts
        size = doc.view.content_length if has_content(doc) or is_index(docs_page) else 0
        share = Fraction(1) if is_static and size else Fraction(min(20 * size // _A_WHOLE_MANUAL, 20), 20)
        verdict = _graded(share, "one_page", "no_links", doc, url=doc.url)
    if not walk.withheld or share == 1:
        return verdict
    unseen = passed("partly_seen", doc, walk.withheld, url=walk.withheld.requested, reached=walk.reached)
    return replace(unseen, share=share, ceiling=Fraction(1))


def _status(share: Fraction) -> Status:
    return Status.PASS if share >= _PASSES else Status.WARN if share >= _WARNS else Status.FAIL


def _graded(share: Fraction, good: str, bad: str, *cited: Document, **observed: object) -> Verdict:
    judge = {Status.PASS: passed, Status.WARN: warned, Status.FAIL: failed}[_status(share)]
    return replace(judge(good if share >= _PASSES else bad, *cited, **observed), share=share)
