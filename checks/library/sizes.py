"""How large a page or llms.txt is when it reaches an agent, where its content starts, and what makes it long."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import inf

from proofboard.checks.core.limits import Limits
from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.verdict import Status, Verdict, failed, passed, warned
from proofboard.checks.inputs.page_content import readable_form
from proofboard.checks.inputs.pages import Part, arrived, whole
from proofboard.checks.inputs.sample_markdown import NO_MARKDOWN
from proofboard.checks.inputs.text_files import Lookup
from proofboard.checks.library.llms_txt import NO_FILE, UNPROVEN, llms_txt
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.structure import TabGroup

_SMALL_WINDOW = 50_000
_LARGE_WINDOW = 100_000
# Each rubric follows its own source, and they differ on whether a size just at a limit is within it.
_VISIBLE_TEXT = Limits(99_999, 99_999, ("fits", "too_long", "too_long"))
_CONVERTED = Limits(_SMALL_WINDOW - 1, _LARGE_WINDOW, ("fits", "long", "too_long"))
_INDEX = Limits(_SMALL_WINDOW - 1, _LARGE_WINDOW - 1, ("small", "large", "too_large"))
_INDEX_ARRIVES = Limits(_SMALL_WINDOW, _LARGE_WINDOW, ("arrives", "at_risk", "cut"))
_BYTES = Limits(999_999, inf, ("light", "heavy", "heavy"))
_START = Limits(5000, 20_000, ("early", "late", "late"))
_START_PERCENT = Limits(10, 50, ("near_top", "late", "late"))


def _short_enough(doc: Document, characters: int, limits: Limits, *, needs: Part | None = "body") -> Verdict:
    """The verdict on a length. It is proven short only if the part that it `needs` was read to its end."""
    if needs and limits.allows(characters):
        whole(doc, needs)
    return limits.judge(characters, doc, url=doc.url, characters=characters)


@check(
    title="Pages are short enough for fetch tools",
    rule="The page's visible text is under 100,000 characters.",
    reason="Fetch tools cut a long page, and the agent does not learn what it missed.",
    severity="low",
    level=Level.MIXED,
    outcomes=_VISIBLE_TEXT.worded("{url} has {characters} characters of text."),
)
def page_size(body: Document) -> Verdict:
    """Split the page by topic, and link the parts from a short overview."""
    return _short_enough(body, body.page.text_length, _VISIBLE_TEXT, needs="main")


@check(
    title="llms.txt is small enough",
    rule=f"llms.txt has under {_SMALL_WINDOW:,} characters. Under {_LARGE_WINDOW:,} is a warning.",
    reason=f"Fetch tools cut long files, and the links past the cut are never seen. {UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=NO_FILE
    | {"too_large": "{url} has {characters} characters or more."}
    | dict.fromkeys(("small", "large"), "{url} has {characters} characters."),
)
def llms_txt_size(llms_lookup: Lookup) -> Verdict:
    """Keep llms.txt to the main pages, and link an llms.txt for each section from it."""
    doc = llms_lookup.answer.doc if llms_lookup.found else llms_txt(llms_lookup)
    return _short_enough(doc, doc.read(len), _INDEX, needs=None)


@check(
    title="All of llms.txt arrives",
    rule=(
        "It earns everything up to 50,000 characters, 80% up to 100,000, and then the share that lies in the first "
        "100,000."
    ),
    reason="Links past the point where a fetch tool cuts the file help nobody.",
    severity="info",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_FILE | _INDEX_ARRIVES.worded("{url} has {characters} characters."),
)
def llms_txt_arrives(llms_txt: Document) -> Verdict:
    """Keep llms.txt to the main pages, and link an llms.txt for each section from it."""
    size = llms_txt.read(len)
    verdict = _short_enough(llms_txt, size, _INDEX_ARRIVES)
    if verdict.status is Status.PASS:
        return verdict
    return replace(verdict, share=Fraction(4, 5) if verdict.status is Status.WARN else Fraction(_LARGE_WINDOW, size))


@check(
    title="The content starts early",
    rule=(
        f"The main content starts within the first {_START.passes:,} characters of what a fetch tool hands on. Within "
        f"{_START.warns:,} is a warning."
    ),
    reason="Some tools hand on a few thousand characters at a time, and every menu costs the agent tokens.",
    severity="low",
    level=Level.MIXED,
    surface="docs",
    outcomes=_START.worded("The content of {url} starts after {characters} characters."),
)
def content_starts_early(site: BrandEvidence, page: Answer) -> Verdict:
    """Put the content before the sidebar in the HTML, list fewer pages in the sidebar, or answer with Markdown."""
    doc, _ = readable_form(site, page)
    start = doc.view.content_start
    return _START.judge(start, doc, url=page.requested, characters=start)


@check(
    title="The docs' HTML is short enough",
    rule="The page converts to under 50,000 characters of Markdown, menus included. Up to 100,000 is a warning.",
    reason="Fetch tools cut a longer page, and do not say what is missing.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=_CONVERTED.worded("{url} converts to {characters} characters."),
)
def page_size_html(page: Answer) -> Verdict:
    """Split the page by topic, and shorten the menus that every page repeats."""
    doc = arrived(page)
    return _short_enough(doc, len(doc.view.text), _CONVERTED)


@check(
    title="The docs' Markdown is short enough",
    rule="The page's Markdown has under 50,000 characters. Up to 100,000 is a warning.",
    reason="Fetch tools cut a longer page, and do not say what is missing.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_MARKDOWN | _CONVERTED.worded("{url} has {characters} characters."),
)
def page_size_markdown(markdown: Document) -> Verdict:
    """Split the page by topic, and link the parts from a short overview."""
    return _short_enough(markdown, markdown.read(len), _CONVERTED)


@check(
    title="The docs are light to download",
    rule="The page's HTML is under 1 MB once decompressed. More is a warning.",
    reason="Some fetch tools stop reading a large answer before they convert it.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes={"light": "{url} is {bytes} bytes.", "heavy": "{url} is {bytes} bytes or more."},
)
def page_size_transfer(page: Answer) -> Verdict:
    """Move inline scripts, styles and data out of the page into files of their own."""
    doc = arrived(page)
    size = doc.fetch.body.size if doc.fetch.body else 0
    return _BYTES.judge(size, doc, url=doc.url, bytes=size)


@check(
    title="The content is near the top",
    rule="The main content starts in the first 10% of the converted page. In the first half is a warning.",
    reason="What comes before the content takes up the part of the page that an agent is sure to get.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=_START_PERCENT.worded("The content of {url} starts {percent}% of the way in."),
)
def content_start_position(page: Answer) -> Verdict:
    """Put the content before the sidebar in the HTML, or list fewer pages in the sidebar."""
    doc = arrived(page)
    view = doc.view
    percent = round(100 * Fraction(view.content_start, len(view.text) or 1))
    return _START_PERCENT.judge(percent, doc, url=doc.url, percent=percent)


@check(
    title="Tabs stay short as text",
    rule="All the tab panels of a page together have under 50,000 characters. Up to 100,000 is a warning.",
    reason="A person sees one tab, but an agent gets every panel, one after another.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=_CONVERTED.worded("The tabs of {url} hold {characters} characters."),
)
def tabbed_content_serialization(page: Answer) -> Verdict:
    """Give each large variant, such as each language, a page of its own."""
    doc = arrived(page)
    return _short_enough(doc, sum(group.characters for group in _tab_groups(doc)), _CONVERTED)


@check(
    title="Headings in tabs name their variant",
    rule=(
        "In each set of tabs, at most half of the headings repeat in another panel without naming their tab. A "
        "heading that repeats in another set is a warning."
    ),
    reason="As text the panels run together, and a heading such as Step 1 does not say which variant it belongs to.",
    severity="info",
    level=Level.EMERGING,
    surface="docs",
    outcomes={
        "distinct": "The headings in the tabs of {url} can be told apart.",
        "repeated": "The tabs of {url} repeat the heading: {heading}",
    },
)
def section_header_quality(page: Answer) -> Verdict:
    """Add the variant to each heading inside a tab, as in `Step 1 (Python)`."""
    doc = arrived(page)
    in_groups: Counter[str] = Counter()
    for group in _tab_groups(doc):
        labels = [label for label in group.labels[:20] if label]
        every = [heading for panel in group.headings for heading in panel]
        unnamed = Counter(heading for heading in every if not any(label in heading for label in labels))
        if 2 * sum(count for count in unnamed.values() if count > 1) > len(every):
            return failed("repeated", doc, url=doc.url, heading=unnamed.most_common(1)[0][0])
        in_groups.update(unnamed.keys())
    if repeated := [heading for heading, count in in_groups.items() if count > 1]:
        return warned("repeated", doc, url=doc.url, heading=repeated[0])
    return passed("distinct", doc, url=doc.url)


@check(
    title="Bulk data does not swell the docs",
    rule=(
        "No page of 50,000 converted characters or more is half long tables, JSON or data URLs. Up to 100,000 "
        "characters it is a warning."
    ),
    reason="Generated data pushes the prose that explains it past the point where a fetch tool cuts the page.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes={"not_swollen": "Bulk data does not make {url} too long."}
    | dict.fromkeys(("long", "too_long"), "{url} converts to {characters} characters, mostly of bulk data."),
)
def embedded_data_serialization(page: Answer) -> Verdict:
    """Move long tables and data into files of their own, and link them below the prose."""
    doc = arrived(page)
    size = len(doc.view.text)
    if not _CONVERTED.allows(size) and doc.is_html and 2 * doc.page.structure.bulk >= size:
        return _short_enough(doc, size, _CONVERTED)
    return passed("not_swollen", doc, url=doc.url)


def _tab_groups(doc: Document) -> list[TabGroup]:
    return doc.page.structure.tab_groups if doc.is_html else []
