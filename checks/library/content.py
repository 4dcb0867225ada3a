"""How a page's main content is built: headings, depth, its opening, its author and its code."""

import re
from itertools import pairwise

from proofboard.checks.core.limits import Limits
from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.unread import prerequisite
from proofboard.checks.core.verdict import Verdict, at_tag, at_text, failed, not_applicable, passed, warned
from proofboard.checks.inputs.pages import lacks, whole
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page import author

_LEAST_HEADINGS = 3
_DEPTH = Limits(300, 100, ("deep", "short", "thin"), more_is_better=True)
_LONGEST_OPENING = 80
_LONGEST_SECTION = 400
_LEAST_TEXT_PERCENT = 15
_LEAST_TAGGED_PERCENT = 75
_HEADINGS = "Tools that cut a page into passages cut it at its headings."
_COOKIE_NOTICE = re.compile(
    r"\b(?:we(?: and our \w{1,20})?|(?:web)?site) uses? (?:\w{1,20} )?cookies|\baccept (?:all )?cookies"
    r"|\b(?:our|the) use of cookies|\bcookie (?:policy|preferences|consent)"
    r"|wir verwenden cookies|utilis\w{1,3} des cookies",
    re.I,
)


@check(
    title="Pages have one H1",
    rule="The page has one H1. Several with text are a warning.",
    reason="Tools that extract a page's content take the H1 for its subject.",
    severity="low",
    level=Level.MIXED,
    outcomes={"one": "{url} has one H1.", "several": "{url} has {count} H1 headings.", "missing": "{url} has no H1."},
)
def page_single_h1(body: Document) -> Verdict:
    """Put the page's subject in one `<h1>`, and use `<h2>` for its sections."""
    titles = [heading.text for heading in body.page.headings if heading.level == 1]
    # Some themes add an empty H1 for a script to fill. One that holds only a logo counts if there is no other.
    count = sum(bool(title) for title in titles)
    if count > 1:
        return warned("several", at_tag(body, "h1", skip=1), url=body.url, count=count)
    return passed("one", at_tag(body, "h1"), url=body.url) if titles else lacks(body, part="main")


@check(
    title="Headings skip no level",
    rule="No heading is more than one level below the one before it. Navigation, sidebars and footers are left out.",
    reason=f"{_HEADINGS} A skipped level files a passage under the wrong one.",
    severity="info",
    level=Level.MIXED,
    outcomes={
        "ordered": "The {count} headings of {url} skip no level.",
        "skipped": "{url} goes from H{above} to H{level} at: {heading}",
        "no_headings": "{url} has no headings to put in order.",
    },
)
def page_heading_order(body: Document) -> Verdict:
    """Choose each heading's level by its place in the outline, and its size with CSS."""
    every = body.page.headings
    headings = [(place, heading) for place, heading in enumerate(every) if not heading.aside]
    if not headings:
        raise prerequisite("no_headings", body, url=body.url)
    for (_, above), (place, heading) in pairwise(headings):
        if heading.level > above.level + 1:
            line = at_tag(body, f"h{heading.level}", skip=sum(one.level == heading.level for one in every[:place]))
            return failed("skipped", line, url=body.url, above=above.level, level=heading.level, heading=heading.text)
    return passed("ordered", body, url=body.url, count=len(headings))


@check(
    title="Pages have headings",
    rule=f"The page has {_LEAST_HEADINGS} or more headings of levels 1 to 3.",
    reason=_HEADINGS,
    severity="info",
    level=Level.MIXED,
    outcomes=dict.fromkeys(("enough", "too_few"), "{url} has {count} headings of levels 1 to 3."),
)
def page_headings(body: Document) -> Verdict:
    """Split the page into sections, each under an `<h2>` that says what it covers."""
    count = sum(heading.level <= 3 for heading in body.page.headings)
    if count < _LEAST_HEADINGS:
        return lacks(body, "too_few", part="main", count=count)
    return passed("enough", body, url=body.url, count=count)


@check(
    title="Pages have enough text",
    rule=f"The main content has {_DEPTH.passes} words or more. {_DEPTH.warns} or more is a warning.",
    reason="A page with few words holds few passages that could answer a question.",
    severity="low",
    level=Level.MIXED,
    outcomes=_DEPTH.worded("The main content of {url} has {words} words."),
)
def page_content_depth(body: Document) -> Verdict:
    """Say in text what the product does, for whom, and how it is used. Words in images do not count."""
    words = body.page.words
    if not _DEPTH.allows(words):
        whole(body, "main")
    return _DEPTH.judge(words, body, url=body.url, words=words)


@check(
    title="Pages open with a short summary",
    rule=f"The first paragraph of the main content has at most {_LONGEST_OPENING} words and is not a cookie notice.",
    reason="Snippets and summaries lean on the first paragraph.",
    severity="info",
    level=Level.MIXED,
    outcomes={
        "statement": "{url} opens with: {opening}",
        "too_long": "The first paragraph of {url} has {words} words.",
        "cookie_notice": "{url} opens with a cookie notice: {opening}",
        "missing": "The main content of {url} has no paragraph as long as a sentence.",
    },
)
def page_opening_answer(body: Document) -> Verdict:
    """Put one or two sentences that answer the page's question in a `<p>` right under the H1, inside `<main>`."""
    opening = body.page.opening
    if not opening:
        return lacks(body, part="main")
    line = at_text(body, opening[:30])
    words = texts.words(opening)
    if _COOKIE_NOTICE.search(opening):
        return failed("cookie_notice", line, url=body.url, opening=texts.brief(opening))
    if words > _LONGEST_OPENING:
        return failed("too_long", line, url=body.url, words=words)
    return passed("statement", line, url=body.url, opening=texts.brief(opening))


@check(
    title="Pages are easy to quote",
    rule=(
        "The content has a list of three items, a table or a heading that asks a question, and its sections average "
        f"at most {_LONGEST_SECTION} words."
    ),
    reason="A list, a table or a short section can be quoted whole.",
    severity="info",
    level=Level.MIXED,
    outcomes={
        "shaped": "{url} has {shapes}, and sections of about {words} words.",
        "only_prose": "{url} has no list, table or question heading.",
        "long_sections": "The sections of {url} average {words} words.",
    },
)
def page_answer_shaped(body: Document) -> Verdict:
    """Break long prose up with headings, and set steps as lists and comparisons as tables."""
    page = body.page
    headings = [heading.text for heading in page.headings if not heading.aside]
    has_question = any(texts.bare_heading(text).endswith(("?", "？", "؟")) for text in headings)
    found = {"lists": page.list_items >= 3, "tables": page.table_rows >= 2, "question headings": has_question}
    shapes = [name for name, is_there in found.items() if is_there]
    if not shapes:
        return lacks(body, "only_prose", part="main")
    words = page.words // max(len(headings), 1)
    if words > _LONGEST_SECTION:
        return failed("long_sections", body, url=body.url, words=words)
    return passed("shaped", body, url=body.url, shapes=shapes, words=words)


@check(
    title="Pages name an author",
    rule="JSON-LD, a meta tag or a marked-up byline names the page's author.",
    reason="Google's guidance asks who made a page. Studies differ on whether AI answers favour pages that say so.",
    severity="info",
    level=Level.MIXED,
    outcomes={"named": "{url} names its author: {author}", "missing": "{url} names no author."},
)
def page_author(body: Document) -> Verdict:
    """Add `<meta name="author">`, or `author` in the page's JSON-LD. An organization can be the author."""
    name = author(body.page)
    return passed("named", at_text(body, name), url=body.url, author=name) if name else lacks(body, part="main")


@check(
    title="Pages are more text than markup",
    rule=f"Visible text is over {_LEAST_TEXT_PERCENT}% of the page's HTML.",
    reason="A tool that reads raw HTML up to a limit may spend it on markup and scripts.",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=dict.fromkeys(("lean", "mostly_markup"), "Text is {percent}% of the HTML of {url}."),
)
def page_text_ratio(body: Document) -> Verdict:
    """Move inline scripts, styles and data out of the page into files of their own."""
    page = whole(body, "main").page
    total = max(page.source_length + page.text_length - len(page.text), 1)
    percent = 100 * page.text_length // total
    if 100 * page.text_length > _LEAST_TEXT_PERCENT * total:
        return passed("lean", body, url=body.url, percent=percent)
    return failed("mostly_markup", body, url=body.url, percent=percent)


@check(
    title="Code blocks name their language",
    rule=f"{_LEAST_TAGGED_PERCENT}% or more of the page's code blocks name a language, on the block or its wrapper.",
    reason="Converters carry the name into the Markdown fence, so an agent need not guess what it is copying.",
    severity="low",
    level=Level.UNPROVEN,
    outcomes={"no_code": "{url} has no code block."}
    | dict.fromkeys(("tagged", "untagged"), "{tagged} of the {blocks} code blocks on {url} name their language."),
)
def code_language_tags(body: Document) -> Verdict:
    """Name the language on each fence in the source, so that the page has `<code class="language-python">`."""
    languages = body.page.code_languages
    if not languages:
        return not_applicable("no_code", body, url=body.url)
    tagged = sum(map(bool, languages))
    if 100 * tagged < _LEAST_TAGGED_PERCENT * len(languages):
        return failed("untagged", body, url=body.url, blocks=len(languages), tagged=tagged)
    return passed("tagged", body, url=body.url, blocks=len(languages), tagged=tagged)
