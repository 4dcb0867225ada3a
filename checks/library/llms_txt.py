"""llms.txt and llms-full.txt."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from proofboard.checks.check import Level, check, given
from proofboard.checks.links import follow
from proofboard.checks.subjects import attempt, combine
from proofboard.checks.text_files import Lookup, look_for
from proofboard.checks.unread import prerequisite, seen
from proofboard.checks.verdict import Status, Verdict, at_line, failed, not_applicable, passed
from proofboard.evidence import urls
from proofboard.evidence.document import Document
from proofboard.evidence.dossier import Dossier
from proofboard.evidence.readers.llms_txt import Link, read_outline

UNPROVEN = "It has no proven effect on citations, and Google Search ignores it."
_LINKS_TRIED = 3
_PRESENCE = {
    "present": "{url} is text, {bytes} bytes long.",
    "absent": "{url} does not exist.",
    "html": "{url} is an HTML page, not text.",
    "empty": "{url} is empty.",
    "binary": "{url} is not text.",
}


def _folders(site: Dossier, origin: str) -> Iterator[str]:
    """Where the file may sit: the root, the home page's own folder, and the docs' folders up to their root."""
    yield f"{origin}/"
    if urls.path(site.brand.home) != "/":
        yield urls.folder(site.home.doc.url)
    if site.docs:
        ended = site.docs.doc.url
        folder = urls.folder(ended)
        yield folder
        yield "/".join(folder.split("/")[:4]).rstrip("/") + "/"
        yield f"{urls.origin(ended)}/"


@given
def llms_lookup(site: Dossier, origin: str) -> Lookup:
    return look_for(site, (f"{folder}llms.txt" for folder in _folders(site, origin)), "llms-txt")


@given
def llms_txt(llms_lookup: Lookup) -> Document:
    answer = llms_lookup.answer
    if not llms_lookup.found or answer.doc.fetch.cut:
        raise prerequisite("no_llms_txt", answer, **seen(answer))
    return answer.doc


def scoped_links(site: Dossier, doc: Document) -> Iterator[tuple[str, Link]]:
    """Each distinct link of a Markdown file that the crawler may follow."""
    known = {doc.url}
    for link in doc.read(read_outline).links:
        url = urls.normalize(link.target, doc.url)
        if url and url not in known and site.in_scope(url):
            known.add(url)
            yield url, link


NO_FILE = {"no_llms_txt": "There is no usable llms.txt to judge."}


@check(
    title="llms.txt is present",
    rule="/llms.txt is text that is not empty, not HTML and under 2 MiB. If it is absent, one beside the docs counts.",
    reason=f"llms.txt gives an agent a short map of a site. {UNPROVEN}",
    severity="medium",
    level=Level.UNPROVEN,
    outcomes=_PRESENCE | {"too_large": "{url} is larger than 2 MiB."},
)
def llms_txt_present(llms_lookup: Lookup) -> Verdict:
    """Publish /llms.txt as plain text: an H1, a short summary, and H2 sections that list links to the main pages."""
    answer = llms_lookup.answer
    if llms_lookup.found and answer.doc.fetch.cut:
        return failed("too_large", answer, **seen(answer))
    return llms_lookup.verdict()


@check(
    title="llms.txt is structured",
    rule="llms.txt has one H1, and at least one section with a Markdown link.",
    reason=f"Tools that read llms.txt look for its title and its lists of links. {UNPROVEN}",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=NO_FILE
    | {
        "structured": "{url} has one H1, and {links} links in sections.",
        "no_title": "{url} has no H1.",
        "several_titles": "{url} has {titles} H1 headings.",
        "no_linked_section": "{url} has no section with a Markdown link.",
    },
)
def llms_txt_structured(llms_txt: Document) -> Verdict:
    """Start the file with one `# Name` line, then add `## Section` headings with `- [Page](URL): note` lines."""
    outline = llms_txt.read(read_outline)
    titles = outline.titles
    if not titles:
        return failed("no_title", llms_txt, url=llms_txt.url)
    if len(titles) > 1:
        return failed("several_titles", at_line(llms_txt, titles[1].line), url=llms_txt.url, titles=len(titles))
    links = sum(link.section is not None for link in outline.links)
    if not links:
        return failed("no_linked_section", llms_txt, url=llms_txt.url)
    return passed("structured", at_line(llms_txt, titles[0].line), url=llms_txt.url, links=links)


@check(
    title="The links in llms.txt resolve",
    rule="None of the first three in-scope links of llms.txt is absent. A link that we could not read is left out.",
    reason=f"An agent that follows the map to a missing page wastes its turn. {UNPROVEN}",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=NO_FILE
    | {
        "resolves": "{resolved} of the {tried} links tried resolve, and none is dead.",
        "dead_link": "llms.txt links {url}, which does not exist.",
        "no_links": "llms.txt has no link that the crawler may follow.",
    },
)
def llms_txt_links_resolve(site: Dossier, llms_txt: Document) -> Verdict:
    """Correct or remove the dead link. Generating llms.txt with the site keeps the two in step."""
    links = islice(scoped_links(site, llms_txt), _LINKS_TRIED)
    results = [(url, attempt(site, follow, site, url, at_line(llms_txt, link.line))) for url, link in links]
    if not results:
        return not_applicable("no_links", llms_txt)
    verdict = combine(results)
    if verdict.status is not Status.PASS:
        return verdict
    return replace(verdict, observed={"tried": len(results), "resolved": sum(one.measured for _, one in results)})


@check(
    title="llms-full.txt is present",
    rule="/llms-full.txt, or one beside the llms.txt that was found, is text that is not empty and not HTML.",
    reason=f"llms-full.txt lets an agent load all the docs in one request. {UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_PRESENCE,
)
def llms_full_present(site: Dossier, origin: str) -> Verdict:
    """Publish /llms-full.txt with the text of the docs as Markdown."""

    def places() -> Iterator[str]:
        yield f"{origin}/llms-full.txt"
        index = look_for(site, (f"{folder}llms.txt" for folder in _folders(site, origin)), "llms-txt", strict=False)
        if index.found:
            yield index.answer.doc.fetch.request.url.removesuffix(".txt") + "-full.txt"

    return look_for(site, places(), "llms-full").verdict()
