"""Which URLs belong to a brand's site and its docs, and what kind of file a URL names."""

import re

from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.urls import lies_under, page_key

_NOT_A_PAGE = re.compile(
    r"\.(?:pdf|xml|json|ya?ml|csv|rss|atom|ics|zip|gz|tgz|bz2|xz|whl|exe|dmg|pkg|deb|rpm|apk|css|js"
    r"|png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|mov|epub"
    r"|docx?|xlsx?|pptx?|msi|jar|7z|rar|tar|zst|iso|appimage|wasm|woff2?|ttf|sig|asc|sha\d*)$|^/cdn-cgi/",
    re.I,
)
# Search pages, generated indexes, source listings, and pages that are there to sign in or to report an error.
_NOT_DOCS = re.compile(
    r"/(?:_modules|_sources|_static|_downloads|_images|tags?|categories|src-html|class-use)/"
    r"|/(?:search|genindex(?:-\w{1,9})?|py-modindex|modindex|bookindex|keyword_index|permutedindex|tags|404|print"
    r"|index-all|allclasses(?:-\w{1,9})?|sitemap|(?:log|sign)[-_]?(?:in|out|up))(?:\.html?|\.md|/(?:index\.html?)?)?$"
    r"|(?:_source|-members)\.html$|\.(?:txt|rst|py|c|h|ipynb)$",
    re.I,
)
_MARKDOWN_ENDING = re.compile(r"(?:(?<=/)index(?:\.html)?|\.llms)?\.mdx?$")
_LOCALE = re.compile(r"/[a-z]{2}(?:[-_][A-Za-z]{2,4})?/")
_MARKDOWN = re.compile(r"\.(?:mdx?|markdown|txt)$", re.I)


def is_url_of(doc: Document, url: str) -> bool:
    """Whether a URL names the page that was fetched, as asked for or as redirected, with or without its query."""
    own = (doc.url, doc.fetch.request.url)
    return page_key(url) in {page_key(form) for one in own for form in (one, urls.without_query(one))}


def is_sent_home(site: BrandEvidence, page: Answer) -> bool:
    """Whether the request for some other page ended at the home page."""
    return page_key(page.doc.url) == page_key(site.home.doc.url) and has_left(page)


def has_left(page: Answer) -> bool:
    """Whether a request ended at another page. A folder that opens at a page inside it has not left."""
    asked = page.requested
    ended = page.doc.url
    if page_key(asked) == page_key(ended):
        return False
    is_folder = "?" not in asked and (lies_under(ended, asked) or urls.path(asked) == "/")
    return not is_folder


def names_page(url: str) -> bool:
    """Whether a normalized URL looks like that of a page, and not of a download or an asset."""
    return not _NOT_A_PAGE.search(urls.path(url))


def is_docs_page(url: str) -> bool:
    """Whether a URL looks like a page of docs. One with a query is mostly a search, a filter or an action."""
    return "?" not in url and names_page(url) and not _NOT_DOCS.search(urls.path(url))


def page_of_copy(url: str) -> str:
    """The URL of the page that a Markdown file would be a copy of."""
    return _MARKDOWN_ENDING.sub("", url)


def names_markdown(url: str) -> bool:
    """Whether a URL's ending is that of a Markdown or text file."""
    return bool(_MARKDOWN.search(urls.path(url)))


def folders_above(url: str) -> list[str]:
    """The folders that hold a page, from its own up to the root. Of a deep path, only its own and the top three."""
    names = urls.path(urls.folder(url)).split("/")[1:-1]
    depths = dict.fromkeys([len(names), *range(min(len(names), 3), -1, -1)])
    return ["/".join([urls.origin(url), *names[:depth], ""]) for depth in depths]


def home_folder(site: BrandEvidence) -> str:
    """The root of the origin where the home page ended, or its own folder for a site declared under a sub-path."""
    ended = site.home.doc.url
    return urls.folder(ended) if urls.path(site.brand.home) != "/" else f"{urls.origin(ended)}/"


def docs_folder(site: BrandEvidence) -> str | None:
    """The folder that holds all the declared docs."""
    return folder_of_docs(site, site.docs.doc.url) if site.docs else None


def folder_of_docs(site: BrandEvidence, ended: str) -> str | None:
    """The folder of the docs that start at a URL. None if it is the whole site's, or is on GitHub or a registry."""
    if services.is_shared(ended):
        return None
    home = home_folder(site)
    if urls.domain(ended) == urls.domain(home) and not lies_under(ended, f"{urls.origin(home)}/"):
        return f"{urls.origin(ended)}/"
    # Under /en/ lies the whole site in one language, so the docs' folder is the next one.
    depth = 5 if urls.domain(ended) == urls.domain(home) and _LOCALE.match(urls.path(ended)) else 4
    top = "/".join(urls.folder(ended).split("/")[:depth]).rstrip("/") + "/"
    return next((folder for folder in (top, urls.folder(ended)) if not lies_under(home, folder)), None)


def site_folders(site: BrandEvidence) -> list[str]:
    """The folders whose pages are the brand's. Others on the same host may be a neighbour's."""
    return [folder for folder in (home_folder(site), docs_folder(site)) if folder]
