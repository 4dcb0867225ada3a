"""Where a brand's docs are, and which URLs are their pages: their folder, their language and their version."""

import re
from collections.abc import Iterator
from typing import Literal

from proofboard.checks.inputs.logins import is_login_wall
from proofboard.checks.inputs.site_urls import home_folder, is_sent_home, names_page
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.urls import lies_under, page_key

_LANGUAGES = (
    "ar bg bn ca cn cs da de el en es et fa fi fr he hi hr hu id it ja jp ko kr lt lv nb nl no pl pt ro ru sk sl sr sv "
    "th tr uk vi zh"
)
_LANGUAGE = re.compile(rf"(?:{_LANGUAGES.replace(' ', '|')})(?:[-_][a-z]{{2,4}})?", re.I)
_VERSION = re.compile(
    r"v\d{1,3}(?:\.[\dx]{1,4}){0,2}|\d{1,2}|\d{1,4}(?:\.[\dx]{1,4}){1,2}|latest|stable|next|nightly|current"
)
_EDITION_DEPTH = 3
# Search pages, generated indexes, source listings, and pages that are there to sign in or to report an error.
_NOT_DOCS = re.compile(
    r"/(?:_modules|_sources|_static|_downloads|_images|tags?|categories|src-html|class-use)/"
    r"|/(?:search|genindex(?:-\w{1,9})?|py-modindex|modindex|bookindex|keyword_index|permutedindex|tags|404|print"
    r"|index-all|allclasses(?:-\w{1,9})?|sitemap|(?:log|sign)[-_]?(?:in|out|up))(?:\.html?|\.md|/(?:index\.html?)?)?$"
    r"|(?:_source|-members)\.html$|\.(?:txt|rst|py|c|h|ipynb)$",
    re.I,
)
# Where the docs page came from: the board's listing, a link on the home page, or nowhere, so it is the home page.
Origin = Literal["declared", "found", "site"]
_LINKS_TRIED = 3
_LABEL = re.compile(
    r"\W*(?:(?:read|view|browse|explore|see) )?(?:the |our )?(?:developer |dev |product |technical )?"
    r"(?:docs|documentation|dokumentation|documentación|documentação|документация|文档|文件|ドキュメント|문서)\W*",
    re.I,
)
_WEAK_LABEL = re.compile(r"\W*(?:for )?(?:developers?|manual|api docs|api reference)\W*", re.I)
_NAMES = ("docs", "doc", "documentation")


def is_docs_page(url: str) -> bool:
    """Whether a URL looks like a page of docs. One with a query is mostly a search, a filter or an action."""
    return "?" not in url and names_page(url) and not _NOT_DOCS.search(urls.path(url))


def edition(url: str) -> tuple[str, ...]:
    """The folders near the start of a path that name a language or a version."""
    *parts, last = urls.path(url).lower().split("/")[1:]
    # A page may be named `next` or `2`, so the last part counts only as a language or a dotted version.
    if _LANGUAGE.fullmatch(last) or ("." in last and _VERSION.fullmatch(last)):
        parts.append(last)
    return tuple(part for part in parts[:_EDITION_DEPTH] if _is_edition(part))


def folders(site: BrandEvidence, docs: Answer) -> list[str]:
    """The docs page's own URL, then the folders that may hold the docs, narrowest first."""
    start = docs.doc.url if docs.is_content and not is_login_wall(docs.doc) else docs.requested
    root = f"{urls.origin(start)}/"
    home = home_folder(site)
    if lies_under(start, home):
        root = home
    elif urls.domain(start) == urls.domain(home) and urls.origin(start) != urls.origin(home):
        return [start, root]
    folder = root
    for part in urls.folder(start).removeprefix(root).split("/")[:-1]:
        folder += f"{part}/"
        if not _is_edition(part):  # under /en/ lies the whole site, so the docs' folder is the next one
            break
    # A host of its own may keep its docs at the root, with a first page such as /introduction.
    is_leaf = not urls.path(start).endswith("/") and folder == urls.folder(start) and root != home
    return [start, folder, root] if is_leaf else [start, folder]


def _is_edition(part: str) -> bool:
    return bool(_LANGUAGE.fullmatch(part) or _VERSION.fullmatch(part))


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
    for url, text in home.links:
        elsewhere = urls.origin(url) != urls.origin(home.url)
        in_scope = site.is_own(url) and (elsewhere or lies_under(url, folder))
        if not in_scope or not names_page(url) or page_key(url) == page_key(home.url):
            continue
        first = urls.host(url).partition(".")[0] if elsewhere else url.removeprefix(folder).partition("/")[0]
        is_named = bool(_LABEL.fullmatch(text))
        looks_so = first in _NAMES
        is_weakly_named = bool(_WEAK_LABEL.fullmatch(text))
        # On a site that is all docs, a link named Manual leads to one chapter.
        if is_named or looks_so or (is_weakly_named and elsewhere):
            ranked.append((not is_named, not looks_so, not is_weakly_named, len(url), url))
    return (url for *_, url in sorted(ranked))
