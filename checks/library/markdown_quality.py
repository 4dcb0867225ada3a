"""Whether a page's Markdown is whole and sound."""

import re
from collections.abc import Sequence
from itertools import pairwise

from proofboard.checks.core.limits import Limits
from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.subjects import attempt, combine
from proofboard.checks.core.verdict import Status, Verdict, at_line, at_text, failed, passed, warned
from proofboard.checks.inputs.links import follow, relations
from proofboard.checks.inputs.llms_files import find_llms_txt, scoped_links
from proofboard.checks.inputs.markdown_copies import is_markdown
from proofboard.checks.inputs.pages import whole
from proofboard.checks.inputs.sample_markdown import NO_MARKDOWN, markdown
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.llms_txt import read_outline, unclosed_fence
from proofboard.evidence.records import urls
from proofboard.evidence.records.urls import page_key

_LINKS_TRIED_ON = 2
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]{0,20}:", re.I)
_LATER_PART = re.compile(
    r"[?&](?:page=(?![01]\b)\d|offset=[1-9]|(?:cursor|page_?token)=[^&#])|/page/(?![01]\b)\d+/?$", re.I
)
_PART_OF = re.compile(
    r"^[\W_]{0,9}(?:showing|displaying) (?:\d{1,9} ?[-–] ?)?(\d{1,9}) (?:out )?of (\d{1,9})\b", re.I | re.M
)
_SHORTEST_TOP, _LONGEST_TOP = 1000, 5000
_MISSING_PERCENT = Limits(4, 19, ("same", "differs", "differs"))
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_]+")
_NOT_WORDS = re.compile(
    r"\]\([^()\s]{0,2000}+\)|</?(?:a|b|br|code|em|i|kbd|span|strong|sub|sup)\b[^<>]{0,500}+>|&\w{2,8};"
)
_SHORTEST_PASSAGE = 20
_LEAST_PASSAGES = 10


@check(
    title="Code fences are closed",
    rule="Neither llms.txt nor the Markdown of a page has a code fence that is never closed.",
    reason="An open fence turns the rest of the page into code.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_MARKDOWN
    | {
        "closed": "Every code fence in {url} is closed.",
        "unclosed": "{url} opens a code fence on line {line} and never closes it.",
    },
)
def markdown_code_fence_validity(site: BrandEvidence, pages: Sequence[Answer]) -> Verdict:
    """Close the fence shown with a line of as many backticks or tildes."""

    def judge(doc: Document) -> Verdict:
        if line := doc.read(unclosed_fence):
            return failed("unclosed", at_line(whole(doc), line), url=doc.url, line=line)
        return passed("closed", doc, url=doc.url)

    def judge_page(page: Answer) -> Verdict:
        return judge(markdown(site, page, pages))

    results = [(page.requested, attempt(site, judge_page, page)) for page in pages]
    index = find_llms_txt(site, strict=False)
    if index.found:
        results.append((index.answer.doc.url, attempt(site, judge, index.answer.doc)))
    return combine(results)


@check(
    title="Links in the Markdown are absolute",
    rule=(
        "The links in a page's Markdown are absolute. One that starts with a slash is a warning. On two pages, the "
        "first link into the site must also exist."
    ),
    reason="An agent often keeps a page's text without its URL, and then cannot follow a relative link.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_MARKDOWN
    | {
        "absolute": "The links in {url} are absolute.",
        "root_relative": "{url} has a link that needs its host to be known: {link}",
        "relative": "{url} has a link that needs its URL to be known: {link}",
    },
)
def markdown_link_portability(
    site: BrandEvidence, page: Answer, pages: Sequence[Answer], markdown: Document
) -> Verdict:
    """Write each link in the Markdown as a whole URL, with its scheme and host, when the site is built."""
    links = markdown.read(read_outline).links
    relative = [link for link in links if link.target and link.target[0] != "#" and not _SCHEME.match(link.target)]
    if relative:
        worst = next((link for link in relative if not link.target.startswith("/")), relative[0])
        line = at_line(markdown, worst.line)
        if worst.target.startswith("/"):
            return warned("root_relative", line, url=markdown.url, link=texts.brief(worst.target))
        return failed("relative", line, url=markdown.url, link=texts.brief(worst.target))
    own = [(url, link) for url, link in scoped_links(site, markdown) if site.is_own(url)]
    if own and any(page is one for one in pages[:_LINKS_TRIED_ON]):
        url, link = own[0]
        verdict = attempt(site, follow, site, url, at_line(markdown, link.line))
        if verdict.status is Status.FAIL:
            return verdict
    return passed("absolute", markdown, url=markdown.url)


@check(
    title="The Markdown comes in one fetch",
    rule=(
        "A page's Markdown is whole, or links its next part by an absolute URL near its top, and that part is "
        "Markdown. A link that is late, relative or only in a header is a warning."
    ),
    reason="An agent takes the first part of a split page for all of it, unless it is told otherwise at once.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_MARKDOWN
    | {
        "whole": "{url} shows no sign of being split into parts.",
        "continued": "{url} links its next part, {next}, near its top.",
        "easily_missed": "{url} links its next part, {next}, but late, by a relative URL or only in a header.",
        "no_next_part": "{url} says that it is only a part, and links no next one.",
        "broken_next_part": "The next part of {url}, {next}, is missing or is not Markdown.",
    },
)
def single_fetch_completeness(site: BrandEvidence, markdown: Document) -> Verdict:
    """Serve the whole page in one answer. If it must be split, link the next part by its full URL at the top."""
    url = markdown.url
    text = markdown.text
    written = [(to, link.target) for to, link in scoped_links(site, markdown) if _is_later_part(to, url)]
    in_header = [(to, "") for to, _ in relations(markdown, "next") if site.is_own(to)]
    if not written and not in_header:
        for part_of in _PART_OF.finditer(text):
            if int(part_of[1]) < int(part_of[2]):
                return failed("no_next_part", at_text(markdown, part_of[0].strip()), url=url)
        return passed("whole", markdown, url=url)
    following, target = (written or in_header)[0]
    answer = site.answer(following, "markdown", markdown.fetch.request.variant)
    if not answer.exists or not is_markdown(answer.doc) or answer.doc.text == markdown.text:
        return failed("broken_next_part", markdown, answer, url=url, next=following)
    top = min(max(len(text) // 10, _SHORTEST_TOP), _LONGEST_TOP)
    if _SCHEME.match(target) and 0 <= text.find(target) <= top:
        return passed("continued", at_text(markdown, target), answer, url=url, next=following)
    return warned("easily_missed", at_text(markdown, target), answer, url=url, next=following)


def _is_later_part(link: str, url: str) -> bool:
    first = page_key(urls.without_query(url))
    return bool(_LATER_PART.search(link)) and page_key(urls.without_query(link)).startswith(first)


@check(
    title="The Markdown says what the HTML says",
    rule=(
        "Under 5% of the passages in a page's main content are missing from its Markdown. Under 20% is a warning. A "
        "page with under ten passages passes."
    ),
    reason="An agent that reads the Markdown never sees what only the HTML has.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_MARKDOWN
    | {
        "same": "The Markdown of {url} has its content.",
        "differs": "The Markdown of {url} lacks {percent}% of its passages, such as: {example}",
    },
)
def markdown_content_parity(body: Document, markdown: Document) -> Verdict:
    """Build the Markdown from the same source as the HTML, with includes, components and generated parts filled in."""
    passages = [one for one in dict.fromkeys(body.view.passages()) if len(one) >= _SHORTEST_PASSAGE]
    known = _word_pairs(_NOT_WORDS.sub(" ", markdown.text)) | _word_pairs(markdown.text)
    missing = [passage for passage in passages if _is_missing(passage, known)]
    percent = 100 * len(missing) // len(passages) if len(passages) >= _LEAST_PASSAGES else 0
    if _MISSING_PERCENT.allows(percent):
        return passed("same", body, markdown, url=body.url)
    example = texts.brief(missing[0], 100)
    return _MISSING_PERCENT.judge(percent, body, whole(markdown), url=body.url, percent=percent, example=example)


def _is_missing(passage: str, known: set[tuple[str, str]]) -> bool:
    """Markup moves a few words about, so a passage is there when nearly all of its pairs of words are."""
    pairs = _word_pairs(passage)
    return 5 * len(pairs - known) > len(pairs)


def _word_pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_WORD.findall(text.lower())))
