"""The links found in the evidence, and whether one leads somewhere. Dead means absent, and nothing else."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import seen
from proofboard.checks.core.verdict import Source, Status, Verdict, at_text, failed, passed, unmeasured
from proofboard.checks.inputs.logins import is_login_wall
from proofboard.checks.inputs.site_urls import names_page
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.directives import read_link_header
from proofboard.evidence.readers.page import Anchor, Attributes
from proofboard.evidence.records import services, urls

_TRIES = 3


def follow(site: BrandEvidence, url: str, *cited: Source) -> Verdict:
    """Passes a link that leads somewhere, and fails one that is dead or names a private address."""
    if site.is_private(url):
        return failed("private_address", *cited, url=url)
    if not site.in_scope(url):
        return unmeasured(Reason.NO_REGISTERED_SURFACE, "out_of_scope", *cited, url=url)
    # GitHub's robots.txt bars much below a repository, so only the repository itself is asked for.
    repository = services.repository_at(url)
    answer = site.answer(f"{services.GITHUB}/{repository}" if repository else url, "link")
    if answer.exists:
        return passed("resolves", *cited, answer, **seen(answer))
    return failed("dead_link", *cited, answer, **seen(answer))


def follow_to_docs(site: BrandEvidence, url: str, *cited: Source) -> Verdict:
    """Like `follow`, for a link to a page that must be readable with no login."""
    verdict = follow(site, url, *cited)
    if verdict.status is Status.PASS and site.is_own(url) and not services.is_shared(url):
        answer = site.answer(url, "link")
        if answer.doc.fetch.hops and is_login_wall(answer.doc):
            return failed("login_wall", *cited, answer, **seen(answer))
    return verdict


def follow_any(
    site: BrandEvidence, links: Iterable[tuple[str, Source]], judge: Callable[..., Verdict] = follow
) -> Verdict | None:
    """One link that resolves is enough, so a dead one decides only when all were seen. None for no links."""
    results = []
    for url, cited in islice(links, _TRIES):
        results.append(attempt(site, judge, site, url, cited))
        if results[-1].status is Status.PASS:
            return results[-1]
    return min(results, key=lambda verdict: (not verdict.unseen, verdict.measured), default=None)


def follow_own(site: BrandEvidence, written: Iterable[str], doc: Document) -> Verdict | None:
    """Like `follow_any`, for those URLs of a shared service's answer that are pages of the brand's own."""
    links = {url: text for text in written if (url := urls.normalize(text)) and names_page(url)}
    declared = (site.brand.home, site.brand.docs or site.brand.home)
    own = (
        url
        for url in links
        if site.is_own(url) and (not services.is_shared(url) or any(urls.lies_under(url, one) for one in declared))
    )
    return follow_any(site, ((url, at_text(doc, links[url].rstrip("/"))) for url in own))


def matching(doc: Document, pattern: re.Pattern[str]) -> Iterator[tuple[str, Anchor]]:
    """Each link of a page whose text or path matches, and where it leads."""
    for anchor in doc.page.anchors:
        matches = pattern.search(f"{anchor.text} {urls.without_query(anchor.href)}")
        url = doc.resolve(anchor.href) if matches else None
        if url:
            yield url, anchor


def is_label(anchor: Anchor) -> bool:
    """Whether a link reads like a menu entry, and not like the title of an article that mentions the subject."""
    return len(anchor.text) <= 30 and anchor.href.count("-") <= 3


def relations(doc: Document, *names: str, in_body: bool = True) -> Iterator[tuple[str, Attributes]]:
    """The `<link>` tags and Link headers with one of these relations, or all, and where each leads."""

    def is_wanted(link: Attributes) -> bool:
        return "href" in link and (not names or any(name in names for name in link.get("rel", "").lower().split()))

    tags = doc.page.link_tags[: None if in_body else doc.page.links_in_head] if doc.is_html else ()
    for tag in filter(is_wanted, tags):
        if url := doc.resolve(tag["href"]):
            yield url, tag
    for value in doc.fetch.header_values("link"):
        for link in filter(is_wanted, read_link_header(value)):
            if url := urls.normalize(link["href"], doc.url):  # <base> applies to tags only
                yield url, link
