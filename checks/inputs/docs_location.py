"""Where a brand's docs begin: at the page that the board lists, or at one that the home page links."""

import re
from collections.abc import Iterator

from proofboard.checks.inputs.sample import Origin
from proofboard.checks.inputs.site_urls import home_folder, is_sent_home, names_page
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.urls import lies_under, page_key

_LINKS_TRIED = 3
_LABEL = re.compile(
    r"\W*(?:(?:read|view|browse|explore|see) )?(?:the |our )?(?:developer |dev |product |technical )?"
    r"(?:docs|documentation|dokumentation|documentación|documentação|документация|文档|文件|ドキュメント|문서)\W*",
    re.I,
)
_WEAK_LABEL = re.compile(r"\W*(?:for )?(?:developers?|manual|api docs|api reference)\W*", re.I)
_SECTION = re.compile(r"#[^/!]*doc", re.I)
_FOR_CONTRIBUTORS = re.compile(r"/(?:contribut\w*|internals|community|development)[/.]", re.I)
_NAMES = ("docs", "doc", "documentation")


def with_located_docs(site: BrandEvidence) -> BrandEvidence:
    """The evidence as a rubric that samples the docs sees it: with a docs page, whether or not one is declared."""
    return site.once(("with docs",), lambda: site.with_docs(locate_docs(site)[0]))


def locate_docs(site: BrandEvidence) -> tuple[str, Origin]:
    """The URL of the docs page. One that is withheld from us is still the docs, so hiding it changes nothing."""
    if site.brand.docs and not _is_gone(site, site.docs):
        return site.brand.docs, "declared"
    if site.home.is_content:
        for url in site.once(("docs links",), lambda: list(dict.fromkeys(_docs_links(site)))[:_LINKS_TRIED]):
            if not _is_gone(site, site.with_docs(url).docs):
                return url, "found"
    return site.brand.home, "site"


def _is_gone(site: BrandEvidence, page: Answer | None) -> bool:
    if not page:
        return True
    error = (page.because or page.doc).fetch.error  # robots.txt is asked for first, so a dead domain shows there
    return is_sent_home(site, page) or page.is_absent or bool(error and error.cause is ErrorCause.NO_SUCH_DOMAIN)


def _docs_links(site: BrandEvidence) -> Iterator[str]:
    """Best first: a link that is named Docs, then the shortest that looks like docs, then a weaker name."""
    home = site.home.doc
    folder = home_folder(site)
    ranked = []
    for href, text in home.page.anchors:
        url = home.resolve(href)
        if not url:
            continue
        elsewhere = urls.origin(url) != urls.origin(home.url)
        in_scope = site.is_own(url) and (elsewhere or lies_under(url, folder))
        if not in_scope or not names_page(url) or page_key(url) == page_key(home.url):
            continue
        first = urls.host(url).partition(".")[0] if elsewhere else url.removeprefix(folder).partition("/")[0]
        # A section of another page, or a page for contributors, is about the docs and is not the docs.
        is_about_docs = not elsewhere and (bool(_SECTION.search(href)) or bool(_FOR_CONTRIBUTORS.search(url)))
        is_named = bool(_LABEL.fullmatch(text)) and not is_about_docs
        looks_so = first in _NAMES
        is_weakly_named = bool(_WEAK_LABEL.fullmatch(text))
        # On a site that is all docs, a link named Manual leads to one chapter.
        if is_named or looks_so or (is_weakly_named and elsewhere):
            ranked.append((not is_named, not looks_so, not is_weakly_named, len(url), url))
    return (url for *_, url in sorted(ranked))
