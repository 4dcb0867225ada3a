"""llms.txt and llms-full.txt: whether they exist, their form, their links and what they cover."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from proofboard.checks.core.limits import Limits
from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.rubric import Sampling
from proofboard.checks.core.subjects import attempt, combine
from proofboard.checks.core.unread import prerequisite, seen, served
from proofboard.checks.core.verdict import Status, Verdict, at_line, at_text, failed, not_applicable, passed, warned
from proofboard.checks.inputs.links import follow, follow_to_docs
from proofboard.checks.inputs.listed_draw import listed_pages
from proofboard.checks.inputs.llms_files import (
    LINKS_TRIED,
    at_link,
    find_llms_txt,
    links_to_try,
    scoped_links,
    testable_links,
)
from proofboard.checks.inputs.markdown_copies import MARKDOWN_TYPES, negotiate
from proofboard.checks.inputs.pages import read_in_part
from proofboard.checks.inputs.sample_markdown import has_copy, negotiates, offers, over_first_pages
from proofboard.checks.inputs.site_urls import names_markdown, names_page
from proofboard.checks.inputs.sitemaps import docs_listing
from proofboard.checks.inputs.text_files import PRESENCE, Lookup, look_for, places
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.llms_txt import read_outline
from proofboard.evidence.readers.text import file_kind
from proofboard.evidence.records import services
from proofboard.evidence.records.urls import page_key

UNPROVEN = "It has no proven effect on citations, and Google Search ignores it."
# The marks that `proofboard draft` leaves where a person must finish the file.
_DRAFT_MARK = re.compile(r"TODO: (?:describe this page|name this page|a link on this line is dead)")
_MOST = Fraction(9, 10)
_NESTED_TRIED = 3
_NOT_DOCS = re.compile(r"/(?:blog|pricing|about|careers?|jobs?|contact|legal|privacy|terms|register|500)(?:/|$)", re.I)
_QUOTE = re.compile(r"^ {0,3}> ?\S", re.M)
_COVERAGE = Limits(Fraction(95, 100), Fraction(80, 100), ("covered", "gaps", "gaps"), more_is_better=True)


@fixture
def llms_lookup(site: BrandEvidence, origin: str) -> Lookup:
    """Where the site's llms.txt is, or what stands in its place."""
    return find_llms_txt(site)


@fixture
def llms_txt(llms_lookup: Lookup) -> Document:
    """The site's llms.txt, if it is whole."""
    answer = llms_lookup.answer
    if not llms_lookup.found or answer.doc.fetch.cut:
        raise prerequisite("no_llms_txt", answer, **seen(answer))
    return answer.doc


_BROKEN = "We tried {tried} of the {links} links in llms.txt, and found {broken} broken."
NO_FILE = {"no_llms_txt": "There is no usable llms.txt to judge."}


@check(
    title="llms.txt is present",
    rule=(
        "/llms.txt is text that is not empty, not HTML and under 2 MiB. If it is absent, one that the home or docs "
        "page links counts, or one in a folder above the docs page."
    ),
    reason=f"llms.txt gives an agent a short map of a site. {UNPROVEN}",
    severity="medium",
    level=Level.UNPROVEN,
    outcomes=PRESENCE | {"too_large": "{url} is larger than 2 MiB."},
)
def llms_txt_present(llms_lookup: Lookup) -> Verdict:
    """Publish /llms.txt as plain text: an H1, a short summary, and H2 sections that list links to the main pages."""
    answer = llms_lookup.answer
    if llms_lookup.found and answer.doc.fetch.cut:
        return failed("too_large", answer, **seen(answer))
    return llms_lookup.verdict()


@check(
    title="llms.txt is structured",
    rule="llms.txt has one H1, and at least one section with a Markdown link, as CommonMark reads it.",
    reason=f"Tools that read llms.txt look for its title and its lists of links. {UNPROVEN}",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=NO_FILE
    | {
        "structured": "{url} has one H1, and {links} links in sections.",
        "robots_txt": "{url} holds robots.txt rules, not Markdown.",
        "json": "{url} holds JSON, not Markdown.",
        "unfinished_draft": "{url} still has {gaps} TODO marks from a draft.",
        "no_title": "{url} has no H1.",
        "several_titles": "{url} has {titles} H1 headings.",
        "no_linked_section": "{url} has no section with a Markdown link.",
    },
)
def llms_txt_structured(llms_txt: Document) -> Verdict:
    """Start the file with one `# Name` line, then add `## Section` headings with `- [Page](URL): note` lines."""
    kind = llms_txt.read(file_kind)
    if kind in ("robots_txt", "json"):
        return failed(kind, llms_txt, url=llms_txt.url)
    outline = llms_txt.read(read_outline)
    titles = outline.titles
    links = sum(link.section is not None for link in outline.links)
    if not outline.complete and not (titles and links):
        raise read_in_part(llms_txt)
    if not titles:
        return failed("no_title", llms_txt, url=llms_txt.url)
    if len(titles) > 1:
        return failed("several_titles", at_line(llms_txt, titles[1].line), url=llms_txt.url, titles=len(titles))
    if not links:
        return failed("no_linked_section", llms_txt, url=llms_txt.url)
    if marks := _DRAFT_MARK.findall(llms_txt.text):
        return failed("unfinished_draft", at_text(llms_txt, marks[0]), url=llms_txt.url, gaps=len(marks))
    return passed("structured", at_line(llms_txt, titles[0].line), url=llms_txt.url, links=links)


@check(
    title="The links in llms.txt work",
    rule=(
        f"{LINKS_TRIED} links from across llms.txt are tried, those into the docs first, and none is broken. No link "
        "names localhost or a private address. A link that we could not read is left out."
    ),
    reason=f"An agent that follows the map to a missing page wastes its turn. {UNPROVEN}",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=NO_FILE
    | {
        "resolves": "We tried {tried} of the {links} links in llms.txt: {resolved} work, and none is broken.",
        "dead_link": f"{_BROKEN} One is {{url}}, which does not exist.",
        "private_address": f"{_BROKEN} One is {{url}}, a private address that no visitor can reach.",
        "login_wall": f"{_BROKEN} One is {{url}}, which leads to a login form.",
        "no_links": "llms.txt has no link that our crawler may follow.",
    },
)
def llms_txt_links_resolve(site: BrandEvidence, llms_txt: Document, sampling: Sampling) -> Verdict:
    """Correct or remove the dead link. Generating llms.txt with the site keeps the two in step."""
    results = []
    for one in links_to_try(site, llms_txt, sampling.links or LINKS_TRIED):
        judge = follow_to_docs if one.is_docs else follow
        results.append((one.url, attempt(site, judge, site, one.url, at_link(llms_txt, one.link))))
    if not results:
        return not_applicable("no_links", llms_txt)
    verdict = combine(results)
    statuses = [one.status for _, one in results]
    counts = {"links": len(testable_links(site, llms_txt)), "tried": len(results)}
    counts |= {"resolved": statuses.count(Status.PASS), "broken": statuses.count(Status.FAIL)}
    return replace(verdict, observed=counts if verdict.status is Status.PASS else verdict.observed | counts)


@check(
    title="llms-full.txt is present",
    rule="/llms-full.txt, or one beside the llms.txt that was found, is text that is not empty and not HTML.",
    reason=f"llms-full.txt lets an agent load all the docs in one request. {UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=PRESENCE,
)
def llms_full_present(site: BrandEvidence, origin: str) -> Verdict:
    """Publish /llms-full.txt with the text of the docs as Markdown."""

    def candidates() -> Iterator[str]:
        yield from places(site, "llms-full.txt")
        index = find_llms_txt(site, strict=False)
        if index.found:
            yield index.answer.doc.fetch.request.url.removesuffix(".txt") + "-full.txt"

    return look_for(site, candidates(), "llms-full").verdict()


@check(
    title="llms.txt is served as text",
    rule="The media type of llms.txt is plain text or Markdown.",
    reason=f"A client may save a file of another type, or strip it as HTML, without reading it. {UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=NO_FILE | {"text": "{url} is served as {type}.", "other_type": "{url} is served as {type}."},
)
def llms_txt_content_type(llms_txt: Document) -> Verdict:
    """Serve llms.txt with `Content-Type: text/plain; charset=utf-8`."""
    observed = {"url": llms_txt.url, "type": served(llms_txt).stated_type}
    if llms_txt.media_type in ("text/plain", *MARKDOWN_TYPES):
        return passed("text", llms_txt, **observed)
    return failed("other_type", llms_txt, **observed)


@check(
    title="llms.txt links Markdown",
    rule=(
        "Half or more of the links in llms.txt to the site's own pages name a Markdown or text file, or else the first "
        "other one answers `Accept: text/markdown` with Markdown. If links that we tried are broken or give HTML, "
        "that share of the files does not count."
    ),
    reason=f"Markdown costs an agent far fewer tokens than the same page as HTML. {UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=NO_FILE
    | {
        "markdown": "{markdown} of {links} page links name Markdown files.",
        "negotiated": "The links name pages, and {url} answers with Markdown when it is asked for.",
        "html_pages": "Only {markdown} of {links} page links name Markdown files, and {url} gives none when asked.",
        "not_markdown": "{broken} of the {tried} Markdown links that we tried give no Markdown, such as {url}.",
        "no_links": "llms.txt links no page that our crawler may follow.",
    },
)
def llms_txt_markdown_links(site: BrandEvidence, llms_txt: Document) -> Verdict:
    """Link each page's `.md` copy in llms.txt, in place of its HTML."""
    links = [one for one in testable_links(site, llms_txt) if names_page(one.url) and not services.is_shared(one.url)]
    if not links:
        return not_applicable("no_links", llms_txt)
    others = [one for one in links if not names_markdown(one.url)]
    counts = {"links": len(links), "markdown": len(links) - len(others)}
    if 2 * len(others) <= len(links):
        tried = [one for one in links_to_try(site, llms_txt, LINKS_TRIED) if one in links and one not in others]
        broken = [one for one in tried if _gives_no_text(site, one.url)]
        if 2 * counts["markdown"] * (len(tried) - len(broken)) >= len(links) * len(tried):
            return passed("markdown", llms_txt, **counts)
        line = at_link(llms_txt, broken[0].link)
        return failed("not_markdown", line, url=broken[0].url, tried=len(tried), broken=len(broken), **counts)
    url = others[0].url
    line = at_link(llms_txt, others[0].link)
    if site.is_private(url):
        return failed("private_address", line, url=url)
    answer, is_markdown = negotiate(site, url)
    if is_markdown:
        return passed("negotiated", answer, line, url=url)
    return failed("html_pages", answer, line, url=url, **counts)


def _gives_no_text(site: BrandEvidence, url: str) -> bool:
    if site.is_private(url):
        return True
    answer = site.answer(url, "link")
    return answer.is_absent or (answer.is_content and answer.doc.is_html)


@check(
    title="llms.txt has the proposed form",
    rule=(
        "llms.txt has an H1, a summary in a blockquote, a section heading and a link. Links without the rest are a "
        "warning."
    ),
    reason="The summary tells an agent what the product is, and the sections tell it which links to read.",
    severity="low",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_FILE
    | {
        "valid": "{url} has a title, a summary and sections of links.",
        "incomplete": "{url} has links, but lacks: {missing}.",
        "no_links": "{url} has no Markdown link.",
    },
)
def llms_txt_valid(llms_txt: Document) -> Verdict:
    """Start with `# Name` and a `> summary` line, then list the pages as links under `## Section` headings."""
    outline = llms_txt.read(read_outline)
    if not outline.links:
        return failed("no_links", llms_txt, url=llms_txt.url)
    parts = {"a title": outline.titles, "a summary": _QUOTE.search(llms_txt.text), "sections": outline.headings[1:]}
    missing = [name for name, found in parts.items() if not found]
    if not missing:
        return passed("valid", llms_txt, url=llms_txt.url)
    verdict = warned("incomplete", llms_txt, url=llms_txt.url, missing=missing)
    return replace(verdict, share=Fraction(1)) if missing == ["sections"] else verdict


@check(
    title="The links in llms.txt lead to Markdown",
    rule=(
        "90% of the links from llms.txt to the site's pages name a Markdown file, or the site answers with Markdown "
        "on request. Links to HTML are a warning when Markdown copies exist. It earns the share of Markdown links."
    ),
    reason="An agent reads whatever llms.txt links. Markdown costs it far fewer tokens than HTML.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_FILE
    | {"no_links": "llms.txt links no page of the site."}
    | dict.fromkeys(("markdown", "html"), "{markdown} of the {links} page links in llms.txt lead to Markdown."),
)
def llms_txt_links_markdown(site: BrandEvidence, llms_txt: Document, pages: Sequence[Answer]) -> Verdict:
    """Link each page's `.md` copy in llms.txt, in place of its HTML."""
    links = [url for url, _ in scoped_links(site, llms_txt) if site.is_own(url) and names_page(url)]
    if not links:
        return not_applicable("no_links", llms_txt)
    count = sum(map(names_markdown, links))
    if count < len(links) and over_first_pages(site, pages, negotiates).status is Status.PASS:
        count = len(links)
    share = Fraction(count, len(links))
    counts = {"markdown": count, "links": len(links)}
    if share >= _MOST:
        verdict = passed("markdown", llms_txt, **counts)
    elif offers(site, pages, has_copy):
        verdict = warned("html", llms_txt, **counts)
    else:
        verdict = failed("html", llms_txt, **counts)
    return replace(verdict, share=share)


@check(
    title="llms.txt covers the sitemap",
    rule=(
        "llms.txt, or an index that it links, lists 95% of the docs pages in the sitemap. 80% is a warning. It "
        "earns the share that is listed."
    ),
    reason="An agent that starts from llms.txt takes a page that is not in it for one that does not exist.",
    severity="medium",
    level=Level.EMERGING,
    surface="docs",
    outcomes=NO_FILE
    | {
        "covered": "llms.txt lists {covered} of the {pages} docs pages in the sitemap.",
        "gaps": "llms.txt lists {covered} of the {pages} docs pages in the sitemap. It lacks pages such as {missing}.",
        "no_docs_listed": "No sitemap lists pages of the docs.",
    },
)
def llms_txt_coverage(site: BrandEvidence, llms_txt: Document, docs_page: Answer) -> Verdict:
    """Generate llms.txt with the site, from the same list of pages as the sitemap."""
    if docs_listing(site, docs_page.doc).withheld:
        return replace(not_applicable("sitemap_partly_read", url=docs_page.doc.url), unseen=True)
    linked = [url for url, _ in scoped_links(site, llms_txt)]
    nested = [url for url in linked if url.endswith("/llms.txt") and site.is_own(url)]
    for index in nested[:_NESTED_TRIED]:
        answer = site.answer(index, "llms-txt")
        if answer.exists:
            linked += [url for url, _ in scoped_links(site, answer.doc)]
    unopened = {page_key(url).removesuffix("/llms.txt") for url in nested[_NESTED_TRIED:]}
    wanted = [key for key in listed_pages(site, "sitemap") if not _NOT_DOCS.search(key) and not _under(key, unopened)]
    if not wanted:
        return not_applicable("no_docs_listed", llms_txt)
    missing = sorted(set(wanted) - set(map(page_key, linked)))
    share = 1 - Fraction(len(missing), len(wanted))
    observed = {"covered": len(wanted) - len(missing), "pages": len(wanted), "missing": missing[:5]}
    return replace(_COVERAGE.judge(share, llms_txt, **observed), share=share)


def _under(key: str, folders: set[str]) -> bool:
    parts = key.split("/")[:9]
    return any("/".join(parts[:depth]) in folders for depth in range(1, len(parts) + 1))
