"""The sitemap, and whether it lists a page."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import content, prerequisite, seen
from proofboard.checks.core.verdict import (
    Status,
    Unmeasured,
    Verdict,
    at_text,
    failed,
    not_applicable,
    passed,
    unmeasured,
)
from proofboard.checks.inputs.links import follow, relations
from proofboard.checks.inputs.listed_copies import listed_copy
from proofboard.checks.inputs.llms_files import at_link, scoped_links
from proofboard.checks.inputs.pages import read_in_part
from proofboard.checks.inputs.site_urls import docs_folder, home_folder, is_url_of, names_markdown
from proofboard.checks.inputs.sitemaps import (
    MAX_FILES,
    SitemapFile,
    SitemapSet,
    declared,
    docs_listing,
    listing,
    open_sitemap,
    read_from,
    search_site,
)
from proofboard.checks.inputs.text_files import Lookup
from proofboard.checks.library.guides import sitemap_md_lookup
from proofboard.checks.library.llms_txt import llms_lookup
from proofboard.evidence.answers.answer import Answer, Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.dates import is_plausible, iso_date
from proofboard.evidence.readers.llms_txt import Link, read_outline
from proofboard.evidence.records import urls
from proofboard.evidence.records.urls import lies_under, page_key

_REASON = "Crawlers use the sitemap to find pages that few links lead to."
_AGENTIC_ENTRIES_TRIED = 2
_LISTED = {"listed": "{url} is listed in {list}."}


@fixture
def sitemap_search(site: BrandEvidence, origin: str) -> list[SitemapFile]:
    """Each place where the sitemap was looked for. The last is the sitemap, if there is one."""
    return search_site(site)


@fixture
def sitemap(site: BrandEvidence, sitemap_search: list[SitemapFile]) -> SitemapSet:
    """The files of the site's sitemap that we read."""
    if not sitemap_search[-1].exists:
        raise prerequisite("no_sitemap", *(file.answer for file in sitemap_search))
    return read_from(site, sitemap_search[-1], home_folder(site))


def _undecided(read: SitemapSet) -> Unmeasured:
    docs = [file.doc for file in read.files]
    return Unmeasured(unmeasured(Reason.BUDGET_EXHAUSTED, "sitemap_partly_read", *docs, url=docs[0].url))


def _private_location(site: BrandEvidence, file: SitemapFile) -> str | None:
    """A sitemap has up to 50,000 entries and few origins, so each origin is looked at once."""
    by_origin = {urls.origin(entry.loc): entry.loc for entry in reversed(file.sitemap.entries)}
    for location in by_origin.values():
        url = urls.normalize(location)
        if url and site.is_private(url):
            return location
    return None


@check(
    title="A sitemap is present",
    rule=(
        "A sitemap is found through robots.txt, or at /sitemap.xml, /sitemap_index.xml or /sitemap-index.xml. One "
        "that the docs page links, or one in a folder above that page, counts too."
    ),
    reason=_REASON,
    severity="medium",
    level=Level.SEARCH,
    outcomes={"present": "The sitemap is {url}.", "absent": "There is no sitemap at {tried}."},
)
def sitemap_present(sitemap_search: list[SitemapFile]) -> Verdict:
    """Publish /sitemap.xml with the URL of every public page, and name it in a `Sitemap:` line of robots.txt."""
    last = sitemap_search[-1]
    if last.exists:
        return passed("present", last.answer, **seen(last.answer))
    answers = [file.answer for file in sitemap_search]
    return failed("absent", *answers, tried=[answer.doc.fetch.request.url for answer in answers])


@check(
    title="The sitemap is valid",
    rule=(
        "The sitemap is a well-formed urlset, index or list of URLs, gzipped or not, with a public, absolute URL in "
        f"each entry. The sitemaps that an index names exist, and are valid too. At most {MAX_FILES} files are read."
    ),
    reason="A crawler drops a sitemap that it cannot parse.",
    severity="medium",
    level=Level.SEARCH,
    outcomes={
        "valid": "{url} is well-formed, with {entries} entries.",
        "missing_child": "The sitemap index {index} names {url}, which is not a sitemap or does not exist.",
        "no_entries": "{url} is well-formed, but lists nothing.",
        "feed": "{url} is an RSS or Atom feed, which may stand in for a sitemap and is not judged as one.",
    },
)
def sitemap_valid(site: BrandEvidence, sitemap: SitemapSet) -> Verdict:
    """Fix the line shown. The usual cause is an `&` in a URL that is not written as `&amp;`."""
    for file in sitemap.files:
        if file.sitemap.error:
            return file.malformed(file.sitemap.error)
        if location := _private_location(site, file):
            return failed("private_address", at_text(file.doc, location), url=texts.brief(location))
    for index, child in sitemap.missing:
        line = at_text(index.doc, child.doc.fetch.request.url)
        return failed("missing_child", line, child.answer, index=index.doc.url, **seen(child.answer))
    first = sitemap.files[0]
    if first.sitemap.kind == "feed":
        return not_applicable("feed", first.doc, url=first.doc.url)
    if not first.sitemap.whole:
        raise _undecided(sitemap)
    if not first.sitemap.entries:
        return failed("no_entries", first.doc, url=first.doc.url)
    return passed("valid", *(file.doc for file in sitemap.files), url=first.doc.url, entries=len(first.sitemap.entries))


@check(
    title="robots.txt names the sitemap",
    rule="robots.txt has a Sitemap line with a public URL.",
    reason="The line tells every crawler where the sitemap is, without the owner submitting it to each.",
    severity="low",
    level=Level.SEARCH,
    outcomes={"declared": "robots.txt names {url}.", "undeclared": "robots.txt has no Sitemap line."},
)
def sitemap_declared(site: BrandEvidence) -> Verdict:
    """Add `Sitemap:` and the sitemap's absolute URL to robots.txt."""
    named = declared(site, home_folder(site))
    if not named:
        return failed("undeclared", site.robots(home_folder(site)))
    url = min(named, key=site.is_private)  # the first public one, if there is any
    if site.is_private(url):
        return failed("private_address", named[url], url=url)
    return passed("declared", named[url], url=url)


@check(
    title="The sitemap dates its pages",
    rule="Half or more of the sitemap's pages have a `lastmod`, and each is an ISO 8601 date no later than the fetch.",
    reason="Crawlers fetch a changed page sooner when its date can be trusted.",
    severity="low",
    level=Level.SEARCH,
    outcomes={
        "dated": "{dated} of the {pages} pages in the sitemap have a date.",
        "no_pages": "The sitemap lists no page.",
        "undated": "Only {dated} of the {pages} pages in the sitemap have a date.",
        "bad_date": "{url} has the lastmod {lastmod}, which is not a valid date or lies in the future.",
    },
)
def sitemap_lastmod(sitemap: SitemapSet) -> Verdict:
    """Give each `<url>` a `<lastmod>` such as 2026-12-25, and change it only when the page changes."""
    pages = list(sitemap.pages())
    dated = [(file, entry.lastmod) for file, entry in pages if entry.lastmod]
    for file, lastmod in dated:
        if not is_plausible(iso_date(lastmod), file.doc.fetch.time):
            return failed("bad_date", at_text(file.doc, lastmod), url=file.doc.url, lastmod=texts.brief(lastmod, 60))
    if not sitemap.whole:
        raise _undecided(sitemap)
    docs = [file.doc for file in sitemap.files]
    if not pages:
        return not_applicable("no_pages", *docs)
    if not dated or 2 * len(dated) < len(pages):
        return failed("undated", *docs, dated=len(dated), pages=len(pages))
    return passed("dated", *docs, dated=len(dated), pages=len(pages))


def _page_keys(doc: Document) -> set[str]:
    """The names under which a page may be listed. A canonical URL that names another page is not one of them."""
    canonical = [url for url, _ in relations(doc, "canonical", in_body=False) if is_url_of(doc, url)]
    return {page_key(url) for url in (doc.url, doc.fetch.request.url, *canonical)}


def _sitemaps_for(site: BrandEvidence, doc: Document) -> Iterator[tuple[str, SitemapSet]]:
    """The site's sitemap, and then for a page of the docs that of the docs, which may be built apart."""
    yield "site", listing(site, home_folder(site))
    folder = docs_folder(site)
    if site.docs and folder and lies_under(doc.url, folder):
        yield "docs", docs_listing(site, site.docs.doc)


def _locations_by_page(sitemap: SitemapSet) -> dict[str, tuple[Document, str]]:
    return {page_key(entry.loc): (file.doc, entry.loc) for file, entry in sitemap.pages()}


def _in_sitemap(site: BrandEvidence, doc: Document) -> Verdict:
    read = []
    for whose, found in _sitemaps_for(site, doc):
        read.append(found)
        listed = site.once(("listed", whose), partial(_locations_by_page, found))
        for key in sorted(_page_keys(doc)):
            if key in listed:
                file, location = listed[key]
                return passed("listed", at_text(file, location), url=doc.url, list=file.url)
    for found in read:
        if not found.whole:
            raise _undecided(found)
    files = [file.doc for found in read for file in found.files]
    if not files:
        raise prerequisite("no_sitemap", *(file.answer for file in search_site(site)))
    return failed("unlisted", *files, url=doc.url)


@check(
    title="Pages are in the sitemap",
    rule=f"The sitemap lists the page. Only {MAX_FILES} sitemap files are read, so with more, a miss is not a failure.",
    reason=_REASON,
    severity="low",
    level=Level.SEARCH,
    outcomes=_LISTED | {"unlisted": "The sitemap does not list {url}."},
)
def page_in_sitemap(site: BrandEvidence, page: Answer) -> Verdict:
    """Add the page's canonical URL to the sitemap. Generating the sitemap with the site keeps it complete."""
    return _in_sitemap(site, content(page))


def _links_by_page(site: BrandEvidence, index: Document) -> dict[str, tuple[str, Link]]:
    """A link to the page itself is preferred to one to its Markdown copy."""
    links = sorted(scoped_links(site, index), key=lambda pair: names_markdown(pair[0]))
    return {page_key(url): (url, link) for url, link in reversed(links)}


def _in_markdown(site: BrandEvidence, lookup: Lookup, doc: Document) -> Verdict:
    index = lookup.answer.doc
    if lookup.found:
        links = site.once(("linked", index.url), lambda: _links_by_page(site, index))
        found = [links[name] for name in sorted(_page_keys(doc)) if name in links]
        copy = listed_copy(site, index, doc)
        if copy and copy.is_certain:
            found.append((copy.url, copy.link))
        for url, link in found:
            # A link to a Markdown copy that does not exist leads no agent to the page.
            if not names_markdown(url) or not site.answer(url, "markdown").is_absent:
                return passed("listed", at_link(index, link), url=doc.url, list=index.url)
    if lookup.found and (index.fetch.cut or not index.read(read_outline).complete):
        raise read_in_part(index)
    return failed("unlisted", lookup.answer)


@check(
    title="Pages are listed",
    rule="The sitemap, llms.txt or sitemap.md lists the page. Not measured when one of them was read only in part.",
    reason="An agent that starts from a site's index finds only the pages that are in it.",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=_LISTED | {"unlisted": "No sitemap, llms.txt or sitemap.md lists {url}."},
)
def page_listed(site: BrandEvidence, page: Answer, origin: str) -> Verdict:
    """Add the page to the sitemap or to llms.txt."""
    doc = content(page)
    results = []
    for judge in (
        lambda: _in_sitemap(site, doc),
        lambda: _in_markdown(site, llms_lookup(site, origin), doc),
        lambda: _in_markdown(site, sitemap_md_lookup(site, origin), doc),
    ):
        results.append(attempt(site, judge))
        if results[-1].status is Status.PASS:
            return results[-1]
    unknown = next((one for one in results if not one.measured and one.outcome != "no_sitemap"), None)
    return unknown or failed("unlisted", *(cited for one in results for cited in one.evidence), url=doc.url)


@check(
    title="The agentic sitemap is valid",
    rule=(
        f"/sitemap_agentic_discovery.xml, if it exists, is well-formed, and its first {_AGENTIC_ENTRIES_TRIED} "
        "entries exist."
    ),
    reason="Shopify stores publish this file to point agents at their instructions. It follows no specification.",
    severity="info",
    level=Level.EMERGING,
    outcomes={
        "valid": "{url} is well-formed, and no entry that was tried is missing.",
        "not_published": "{url} does not exist. The file is optional.",
        "no_entries": "{url} lists nothing.",
        "dead_link": "The agentic sitemap lists {url}, which does not exist.",
    },
)
def agentic_sitemap(site: BrandEvidence, origin: str) -> Verdict:
    """Fix the line shown, or remove the entry that leads nowhere."""
    file = open_sitemap(site, f"{origin}/sitemap_agentic_discovery.xml")
    if not file.answer.exists or file.sitemap.kind == "html":
        return not_applicable("not_published", file.answer, **seen(file.answer))
    if file.sitemap.error:
        return file.malformed(file.sitemap.error)
    if not file.sitemap.entries:
        return failed("no_entries", file.doc, url=file.doc.url)
    for entry in islice(file.sitemap.entries, _AGENTIC_ENTRIES_TRIED):
        if url := urls.normalize(entry.loc):
            verdict = attempt(site, follow, site, url, at_text(file.doc, entry.loc))
            if verdict.status is Status.FAIL or verdict.unseen:
                return verdict
    return passed("valid", file.doc, url=file.doc.url)
