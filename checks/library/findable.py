"""Whether agents may fetch the discovery files that exist, and are led to them."""

from collections.abc import Iterator, Sequence

from proofboard.checks.core.registry import Level, check
from proofboard.checks.core.subjects import attempt
from proofboard.checks.core.unread import content
from proofboard.checks.core.verdict import Status, Verdict, failed, not_applicable, passed
from proofboard.checks.inputs import pages
from proofboard.checks.inputs.agents import Agent
from proofboard.checks.inputs.links import relations
from proofboard.checks.inputs.llms_files import llms_places
from proofboard.checks.inputs.site_urls import home_folder
from proofboard.checks.inputs.sitemaps import declared
from proofboard.checks.inputs.text_files import look_for, places
from proofboard.checks.library.robots import barred_by, deciding_lines
from proofboard.checks.library.well_known import API_CATALOG, catalog_places
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls

_ANY_CRAWLER = Agent("*", "", "", obeys=True)
_FILES = ("llms.txt", "llms-full.txt", "sitemap.xml", "sitemap.md", "agents.md", "AGENTS.md")
_WELL_KNOWN = ("/.well-known/ard.json", "/.well-known/ai-catalog.json", API_CATALOG)


def _targets(doc: Document) -> set[str]:
    return {urls.without_query(url) for url, _ in (*doc.links, *relations(doc))}


@check(
    title="robots.txt allows the sitemap, llms.txt and similar files",
    rule=(
        "robots.txt blocks neither `*` nor a search agent from a sitemap, llms.txt, agents.md or catalog that exists. "
        "A file that we may not fetch is known to exist only if robots.txt or the home page names it."
    ),
    reason="A rule such as `Disallow: /*.txt$` hides the very files that were published for crawlers.",
    severity="low",
    level=Level.OPERATORS,
    outcomes={
        "allowed": "robots.txt blocks none of the site's files for agents.",
        "barred": "robots.txt blocks {barred} from {url}.",
    },
)
def robots_allows_discovery_files(site: BrandEvidence, origin: str, crawlers: Sequence[Agent]) -> Verdict:
    """Narrow the Disallow line shown, or add an Allow line for the file."""
    robots = site.robots(origin)
    if not robots.exists:
        return passed("allowed", robots)
    agents = [_ANY_CRAWLER, *(agent for agent in crawlers if agent.purpose == "search")]
    sitemaps = [url for url in declared(site, home_folder(site)) if urls.origin(url) == origin][:5]

    def judge(url: str) -> Verdict:
        barred = barred_by(robots, agents, [url])
        if not barred:
            return passed("allowed", robots)
        is_named = url in sitemaps or (site.home.is_content and url in _targets(site.home.doc))
        if not is_named and not look_for(site, [url], "discovery").found:
            return not_applicable("prerequisite_absent", url=url)
        tokens = [one.agent.token for one in barred]
        return failed("barred", *deciding_lines(robots.doc, barred), url=url, barred=tokens)

    results = []
    for url in dict.fromkeys([*sitemaps, *places(site, *_FILES), *(origin + path for path in _WELL_KNOWN)]):
        results.append(attempt(site, judge, url))
        if results[-1].status is Status.FAIL:
            return results[-1]
    return next((verdict for verdict in results if verdict.unseen), passed("allowed", robots))


def _existing(site: BrandEvidence, origin: str) -> Iterator[Document]:
    for role, candidates in (
        ("llms-txt", llms_places(site)),
        ("discovery", places(site, "agents.md", "AGENTS.md")),
        ("discovery", catalog_places(site, origin)),
        ("discovery", [origin + API_CATALOG]),
    ):
        lookup = look_for(site, candidates, role, strict=False)
        if lookup.found:
            yield lookup.answer.doc


@check(
    title="llms.txt and similar files are linked",
    rule=(
        "Each of llms.txt, agents.md, the agent catalog and the API catalog that exists is linked from the home or "
        "docs page, by a link, a link tag or a Link header."
    ),
    reason="Agents reach these files through links, and rarely by guessing their paths.",
    severity="low",
    level=Level.MIXED,
    outcomes={
        "linked": "The home or docs page links {files}.",
        "unlinked": "Neither the home page nor the docs page links {files}.",
        "no_files": "We found no llms.txt, agents.md or catalog.",
    },
)
def discovery_linked(site: BrandEvidence, origin: str) -> Verdict:
    """Link each file from the footer, or from the head, as in `<link rel="describedby" href="/llms.txt">`."""
    content(site.home)
    files = list(_existing(site, origin))
    if not files:
        return not_applicable("no_files", site.home)
    declared_pages = [page for page in (site.home, site.docs) if page and not page.is_absent]
    docs = [page.doc for page in declared_pages if page.is_content]
    # Docs on another host link the llms.txt of that host, so the file's name is what counts.
    linked = {url.rpartition("/")[2].lower() for doc in docs for url in _targets(doc) if site.is_own(url)}
    asked = [file.fetch.request.url for file in files]
    if missing := [url for url in asked if urls.without_query(url).rpartition("/")[2].lower() not in linked]:
        return failed("unlinked", *(pages.whole(pages.body(content(page))) for page in declared_pages), files=missing)
    return passed("linked", *docs, *files, files=asked)
