"""Markdown files written for agents: sitemap.md and agents.md."""

import re

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.unread import prerequisite, seen
from proofboard.checks.core.verdict import Verdict, at_line, at_text, failed, passed
from proofboard.checks.inputs.text_files import PRESENCE, Lookup, look_for, places
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.llms_txt import read_outline

_UNPROVEN = "It has no proven effect on citations."
_NO_FILE = {"no_file": "There is no usable {url} to judge."}
# A text that only a platform's stock file holds, and the platform.
_STOCK_TEXTS = {"shop.app/SKILL.md": "Shopify"}
_TOPICS = {
    "install": re.compile(r"install|set ?up|getting started|quick ?start", re.I),
    "configuration": re.compile(r"config|settings|options|environment", re.I),
    "usage": re.compile(r"usage|examples?\b|how to use|\busing\b|commands", re.I),
}


@fixture
def sitemap_md_lookup(site: BrandEvidence, origin: str) -> Lookup:
    """Where the site's sitemap.md is, or what stands in its place."""
    return look_for(site, places(site, "sitemap.md"), "discovery")


@fixture
def agents_md_lookup(site: BrandEvidence, origin: str) -> Lookup:
    """Where the site's agents.md is, or what stands in its place."""
    return look_for(site, places(site, "agents.md", "AGENTS.md"), "discovery")


def _file(lookup: Lookup) -> Document:
    if not lookup.found:
        raise prerequisite("no_file", lookup.answer, **seen(lookup.answer))
    return lookup.answer.doc


@check(
    title="sitemap.md is present",
    rule="/sitemap.md is text that is not empty and not HTML.",
    reason=f"A sitemap in Markdown gives an agent each page's title beside its URL. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=PRESENCE,
)
def sitemap_md_present(sitemap_md_lookup: Lookup) -> Verdict:
    """Publish /sitemap.md with a heading for each section of the site and a link for each page."""
    return sitemap_md_lookup.verdict()


@check(
    title="sitemap.md is structured",
    rule="sitemap.md has a heading and a Markdown link.",
    reason=f"Headings tell an agent which part of the list to read. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_NO_FILE
    | dict.fromkeys(("structured", "unstructured"), "{url} has {headings} headings and {links} links."),
)
def sitemap_md_structured(sitemap_md_lookup: Lookup) -> Verdict:
    """Group the pages under `## Section` headings, each as `- [Title](URL)`."""
    doc = _file(sitemap_md_lookup)
    outline = doc.read(read_outline)
    observed = {"url": doc.url, "headings": len(outline.headings), "links": len(outline.links)}
    if outline.headings and outline.links:
        return passed("structured", doc, **observed)
    return failed("unstructured", doc, **observed)


@check(
    title="agents.md is present",
    rule="/agents.md or /AGENTS.md is text that is not empty and not HTML.",
    reason=f"agents.md tells an agent how to work with a product. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=PRESENCE | {"platform_default": "{url} exists, and is the default text from {platform}."},
)
def agents_md_present(agents_md_lookup: Lookup) -> Verdict:
    """Publish /agents.md that says how to install, configure and use the product."""
    doc = agents_md_lookup.answer.doc
    for stock, platform in _STOCK_TEXTS.items():
        if agents_md_lookup.found and stock in doc.text:
            return passed("platform_default", at_text(doc, stock), url=doc.url, platform=platform)
    return agents_md_lookup.verdict()


@check(
    title="agents.md covers the basics",
    rule="The headings of agents.md cover two of: install, configuration, usage.",
    reason=f"These are the steps that a coding agent has to get through. {_UNPROVEN}",
    severity="info",
    level=Level.UNPROVEN,
    outcomes=_NO_FILE
    | dict.fromkeys(("covered", "too_few"), "Of install, configuration and usage, {url} covers: {topics}."),
)
def agents_md_sections(agents_md_lookup: Lookup) -> Verdict:
    """Add `## Install`, `## Configuration` and `## Usage` sections, each with a command or an example."""
    doc = _file(agents_md_lookup)
    headings = doc.read(read_outline).headings
    found = {}
    for name, topic in _TOPICS.items():
        if about := [heading for heading in headings if topic.search(heading.text)]:
            found[name] = about[0]
    lines = [at_line(doc, heading.line) for heading in found.values()]
    if len(found) < 2:
        return failed("too_few", doc, *lines, url=doc.url, topics=list(found))
    return passed("covered", *lines, url=doc.url, topics=list(found))
