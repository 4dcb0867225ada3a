"""Whether the docs lead a newcomer to a first step."""

import re

from proofboard.checks import pages
from proofboard.checks.check import Level, check
from proofboard.checks.links import follow
from proofboard.checks.subjects import attempt
from proofboard.checks.verdict import Status, Verdict, at_text, failed
from proofboard.evidence import urls
from proofboard.evidence.answers import Answer
from proofboard.evidence.dossier import Dossier

_TRIES = 3
# Best first.
_FIRST_STEPS = (
    re.compile(r"quick[\W_]?start|get(?:ting)?[\W_]?started|first[\W_]steps|start[\W_]here|in \w+ minutes", re.I),
    re.compile(r"(?<![a-z])install(?:ation|ing)?(?![a-z])", re.I),
    re.compile(
        r"快速(?:开始|入门|上手)|安装|はじめに|インストール|시작하기|erste schritte|schnellstart|démarrage|instala",
        re.I,
    ),
)


@check(
    title="The docs link a quickstart",
    rule="The docs page links a quickstart, getting-started or install page that resolves.",
    reason="An agent that is asked to use a product looks for the first steps, and follows links to find them.",
    severity="low",
    level=Level.UNPROVEN,
    surface="docs",
    outcomes={
        "resolves": "The docs link {url}, which answers {status}.",
        "dead_link": "The docs link {url}, which does not exist.",
        "no_link": "None of the {links} links on {url} leads to a quickstart, getting-started or install page.",
    },
)
def docs_quickstart_linked(site: Dossier, docs_page: Answer) -> Verdict:
    """Put a plain link named Quickstart, Getting started or Installation on the first page of the docs."""
    doc = pages.body(pages.html(docs_page))
    found: dict[str, str] = {}
    for pattern in _FIRST_STEPS:
        for anchor in doc.page.anchors:
            if pattern.search(f"{anchor.text} {anchor.href.partition('?')[0]}") and (url := doc.resolve(anchor.href)):
                found.setdefault(url, anchor.href)
    # The docs' own pages come before a "Get started" button that leads to a sign-up form elsewhere.
    order = sorted(found, key=lambda url: (urls.host(url) != urls.host(doc.url), not site.in_scope(url)))
    results = []
    for url in order[:_TRIES]:
        results.append(attempt(site, follow, site, url, at_text(doc, found[url])))
        if results[-1].status is Status.PASS:
            return results[-1]
    if results:
        return next((verdict for verdict in results if verdict.unseen), results[0])
    if unfinished := pages.partly_read(doc):
        raise unfinished
    return failed("no_link", doc, url=doc.url, links=len(doc.page.anchors))
