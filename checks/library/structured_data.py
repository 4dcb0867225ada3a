"""JSON-LD, and the dates that a page's markup states."""

from collections.abc import Callable, Sequence
from datetime import date

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.unread import prerequisite
from proofboard.checks.core.verdict import Verdict, at_parse_error, at_tag, at_text, failed, not_applicable, passed
from proofboard.checks.inputs.pages import Part, lacks, read_in_part, whole
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import json_ld
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.dates import any_date, is_plausible, iso_date
from proofboard.evidence.readers.page import stated_dates
from proofboard.evidence.readers.text import ParseError

_UNPROVEN = "JSON-LD has no proven effect on citations."
_NO_NODES = {"no_json_ld": "{url} has no JSON-LD to judge."}


@fixture
def marked_up(html: Document) -> Document:
    """A page with typed nodes. One without fails json-ld-present, and nothing else."""
    if not html.page.nodes:
        raise prerequisite("no_json_ld", whole(html), url=html.url)
    return html


@check(
    id="json-ld-breadcrumb",
    title="JSON-LD has breadcrumbs",
    rule="A JSON-LD node is a BreadcrumbList.",
    reason=f"Breadcrumbs show where a page sits in the site. {_UNPROVEN}",
    fix="Add a `BreadcrumbList` node with one `ListItem` for each level above the page.",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_NO_NODES | {"present": "{url} has a BreadcrumbList.", "missing": "{url} has no BreadcrumbList."},
    inputs={"html": "marked_up"},
    given={"is_wanted": lambda name: name == "BreadcrumbList"},
)
@check(
    id="json-ld-entity",
    title="JSON-LD names the organization or person",
    rule="A JSON-LD node is an Organization, WebSite, Person or LocalBusiness, or of one of their subtypes.",
    reason=f"The node ties a site to the brand behind it, and tells it from others of that name. {_UNPROVEN}",
    fix="Add an `Organization` node with `name`, `url`, `logo` and `sameAs`.",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_NO_NODES
    | {
        "present": "{url} describes: {types}.",
        "missing": "The JSON-LD of {url} names no organization, site or person.",
    },
    inputs={"html": "marked_up"},
    given={"is_wanted": json_ld.is_entity},
)
@check(
    id="json-ld-present",
    title="Pages have JSON-LD",
    rule="The page has a JSON-LD node with a type, at any depth and so also under `@graph`.",
    reason=f"Search engines read facts about a page and its publisher from it. {_UNPROVEN}",
    fix='Add a `<script type="application/ld+json">` that describes the page and the organization behind it.',
    severity="low",
    level=Level.UNPROVEN,
    outcomes={"present": "{url} describes: {types}.", "missing": "{url} has no JSON-LD node with a type."},
    given={"is_wanted": lambda name: True},
)
def has_type(html: Document, is_wanted: Callable[[str], bool]) -> Verdict:
    """Whether a page's JSON-LD has a node of a wanted type."""
    names = [name for node in html.page.nodes for name in json_ld.types(node) if is_wanted(name)]
    if not names:
        return lacks(html)
    line = at_tag(html, "script", r"ld\+json")
    return passed("present", line, url=html.url, types=list(dict.fromkeys(names))[:10])


@check(
    title="JSON-LD is valid JSON",
    rule="Every JSON-LD block is valid JSON. A raw line break in a string, or a CDATA wrapper, is accepted.",
    reason=f"A block that does not parse is dropped whole. {_UNPROVEN}",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=_NO_NODES | {"parses": "All {blocks} JSON-LD blocks of {url} are valid JSON."},
)
def json_ld_parses(html: Document) -> Verdict:
    """Fix the line shown. Write the block with a JSON encoder, and not by filling in a text template."""
    blocks = html.page.json_ld
    if not blocks:
        return not_applicable("no_json_ld", html, url=html.url)
    for block in blocks:
        if isinstance(block.value, ParseError):
            if html.fetch.cut and block.source[-100:] in html.text[-120:]:
                raise read_in_part(html)  # our size limit is what broke it
            error = json_ld.placed(block.value, block.source, html.text)
            return failed(
                "malformed", at_parse_error(html, error), url=html.url, line=error.line, problem=error.problem
            )
    return passed("parses", html, url=html.url, blocks=len(blocks))


@check(
    title="JSON-LD says when the page changed",
    rule="A JSON-LD node has a `dateModified` that is an ISO 8601 date no later than the fetch.",
    reason=f"The date tells a reader how fresh the page is. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_NO_NODES
    | {
        "dated": "{url} was modified on {date}.",
        "bad_date": "The dateModified of {url} is {date}, which is not valid or lies in the future.",
        "missing": "The JSON-LD of {url} has no dateModified.",
    },
)
def json_ld_date_modified(marked_up: Document) -> Verdict:
    """Set `dateModified` on the page's node, as in 2026-12-25, from the time of its last real edit."""
    stated = json_ld.strings(marked_up.page.nodes, "dateModified")
    return _has_date(marked_up, stated, iso_date, "body", cite='"dateModified"')


def _has_date(
    doc: Document, stated: Sequence[str], parse: Callable[[str], date | None], part: Part, cite: str = ""
) -> Verdict:
    """Whether one of the dates that a page states is valid. It cites that date, or else the text `cite`."""
    for text in stated:
        day = parse(text)
        if is_plausible(day, doc.fetch.time):
            return passed("dated", at_text(doc, cite or text), url=doc.url, date=str(day))
    if stated:
        return failed("bad_date", at_text(doc, cite or stated[0]), url=doc.url, date=texts.brief(stated[0], 60))
    return lacks(doc, part=part)


@check(
    title="Pages have a date",
    rule="JSON-LD, a meta tag or a `<time>` element gives a valid date that is no later than the fetch.",
    reason="A date lets an agent tell current advice from old advice.",
    severity="info",
    level=Level.MIXED,
    outcomes={
        "dated": "{url} is dated {date}.",
        "bad_date": "{url} gives the date {date}, which is not valid or lies in the future.",
        "missing": "{url} gives no date in its markup.",
    },
)
def page_date(body: Document) -> Verdict:
    """Add `dateModified` to the page's JSON-LD, or show the date in `<time datetime="2026-12-25">`."""
    return _has_date(body, list(stated_dates(body.page)), any_date, "main")
