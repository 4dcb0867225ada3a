"""Finding a site's llms.txt, and choosing which of its links to try."""

from collections.abc import Iterator
from dataclasses import dataclass

from proofboard.checks.core.verdict import Citation, at_line
from proofboard.checks.inputs.links import relations
from proofboard.checks.inputs.site_urls import folder_of_docs, folders_above, names_markdown
from proofboard.checks.inputs.text_files import Lookup, look_for, places
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.llms_txt import Link, read_outline
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.formats import sha256
from proofboard.evidence.records.urls import lies_under

LINKS_TRIED = 5


@dataclass(frozen=True)
class ListedLink:
    """A link of a Markdown file, with the URL that it leads to."""

    url: str
    link: Link
    is_docs: bool


def find_llms_txt(site: BrandEvidence, *, strict: bool = True) -> Lookup:
    """The site's llms.txt, or else that of the docs."""
    return look_for(site, llms_places(site), "llms-txt", strict=strict)


def llms_places(site: BrandEvidence) -> Iterator[str]:
    """Where the file may be: in the home page's folder, at the root, where the home page says, and with the docs."""
    yield from places(site, "llms.txt")
    if site.home.is_content:
        yield from _named(site, site.home.doc)
    if site.docs:
        yield from docs_llms_places(site, site.docs.doc)


def docs_llms_places(site: BrandEvidence, docs: Document) -> Iterator[str]:
    """Where a docs page says that its llms.txt is, then each folder above that page."""
    if not services.is_shared(docs.url):  # the file at GitHub's root is GitHub's
        yield from _named(site, docs)
        yield from (f"{folder}llms.txt" for folder in folders_above(docs.url))


def _named(site: BrandEvidence, doc: Document) -> list[str]:
    """`describedby` also names other kinds of description, and some sites use another relation or a plain link."""
    found = [url for url, _ in relations(doc, "describedby") if urls.path(url).endswith(".txt")]
    found += [url for url, _ in relations(doc) if urls.path(url).endswith("/llms.txt")]
    hrefs = [href for href in doc.page.hrefs if href.endswith("llms.txt")] if doc.is_html else []
    return [url for url in (*found, *map(doc.resolve, hrefs[:9])) if url and site.is_own(url)][:1]


def scoped_links(site: BrandEvidence, doc: Document) -> list[tuple[str, Link]]:
    """Each distinct link of a Markdown file that the crawler may follow."""
    return [(url, link) for url, link in _all_links(site, doc).items() if site.in_scope(url)]


def testable_links(site: BrandEvidence, doc: Document) -> list[ListedLink]:
    """The links that can be called sound or broken: those that we may follow, and those to a private address."""
    folder = site.docs and folder_of_docs(site, site.docs.doc.url)

    def is_docs(url: str) -> bool:
        return site.is_own(url) and (names_markdown(url) or bool(folder and lies_under(url, folder)))

    def collect() -> list[ListedLink]:
        links = _all_links(site, doc).items()
        return [
            ListedLink(url, link, is_docs(url)) for url, link in links if site.in_scope(url) or site.is_private(url)
        ]

    return site.once(("testable links", doc.url), collect)


def links_to_try(site: BrandEvidence, doc: Document, count: int) -> list[ListedLink]:
    """Links from across the file: into the docs, then to the rest of the site, then to GitHub and the registries.

    One link to a private address is always among them, since it costs no request.
    """
    links = testable_links(site, doc)
    docs = [one for one in links if one.is_docs]
    rest = [one for one in links if not one.is_docs and not services.is_shared(one.url)]
    shared = [one for one in links if not one.is_docs and services.is_shared(one.url)]
    chosen: list[ListedLink] = []
    for group in (docs, rest, shared):
        chosen += _spread(group, count - len(chosen))
    if not any(site.is_private(one.url) for one in chosen):
        chosen += [one for one in rest if site.is_private(one.url)][:1]
    return chosen


def at_link(doc: Document, link: Link) -> Citation:
    """Cite the line of a Markdown file on which a link starts."""
    return at_line(doc, link.line, doc.read(texts.lines)[link.line - 1])


def _spread(links: list[ListedLink], count: int) -> list[ListedLink]:
    """The lowest hash of each equal stretch, so that the choice mostly holds while links come and go."""
    if len(links) <= count:
        return links
    stretches = (links[len(links) * n // count : len(links) * (n + 1) // count] for n in range(count))
    return [min(stretch, key=lambda one: sha256(one.url.encode())) for stretch in stretches]


def _all_links(site: BrandEvidence, doc: Document) -> dict[str, Link]:
    def collect() -> dict[str, Link]:
        found: dict[str, Link] = {}
        for link in doc.read(read_outline).links:
            url = urls.normalize(link.target, doc.url)
            if url and url != doc.url:
                found.setdefault(url, link)
        return found

    return site.once(("links", doc.url), collect)
