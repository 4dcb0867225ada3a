"""Soft 404s: answers with status 200 for URLs that do not exist, told by comparing them with a made-up URL's."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from urllib.parse import unquote

from proofboard.evidence.answers.document import Document, remembered
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page import ENOUGH_TEXT
from proofboard.evidence.records import urls

PROBE_PATH = "/proofboard-no-such-page-7f3a9c"
_FILE_TYPE = re.compile(r"\.(?:html?|php|aspx?|mdx?|txt|xml|gz|json|ya?ml|pdf)$", re.I)
_PAGE_TYPES = ("", ".html", ".htm", ".php", ".asp", ".aspx")
_LOCALE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2,4})?")
_TOKEN = re.compile(r"[\w+/=-]+")
_WORD = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"\d")
_FIRST_HEADING = re.compile(r"^#{1,2} (.{1,200})", re.M)
_NOT_FOUND = (
    r"(?:(?:this |the )?(?:page|file|document|content) )?(?:(?:was |is )?not|could not be|cannot be|can.t be) found"
    r"|(?:this |the |that )?page does(?: not|n.t) exist|seite nicht gefunden|page (?:introuvable|non trouvée)"
    r"|página no encontrada|página não encontrada|页面未找到|找不到页面|页面不存在|ページが見つかりません"
)
_SAYS_NOT_FOUND = re.compile(
    rf"\W*+(?:(?:oops|sorry|error)\W*+)?(?:404\W*+(?:error|{_NOT_FOUND})?|{_NOT_FOUND})\W*+", re.I
)
_MENTIONS_NOT_FOUND = re.compile(rf"\b404\b|{_NOT_FOUND}", re.I)
_ABOUT_ERRORS = re.compile(r"404|not.?found|error|status|troubleshoot", re.I)
_LONGEST_ERROR_PAGE = 3000


def file_type(url: str) -> str:
    """The ending by which a server may route a URL, such as `.md`, or an empty string."""
    ending = _FILE_TYPE.search(urls.path(url))
    return ending[0].lower() if ending else ""


def names_file(url: str) -> bool:
    """Whether a URL's ending names a file, and not a page."""
    return file_type(url) not in _PAGE_TYPES


def neighbours(url: str) -> tuple[str, str, str]:
    """Made-up URLs of the same file type: in the URL's section of the site, in its own folder, and at the root.

    A section is a top folder, or the one below a language's. Its pages share one made-up URL, which saves requests.
    """
    folders = urls.path(url).strip("/").split("/")[:-1]
    section = folders[: 2 if folders and _LOCALE.fullmatch(folders[0]) else 1]

    def inside(path: list[str]) -> str:
        return "/".join([urls.origin(url), *path]) + PROBE_PATH + file_type(url)

    return inside(section), inside(folders), inside([])


def says_not_found(doc: Document) -> bool:
    """Whether a short page's title or heading is "Page not found" or the like, and its URL is not about errors."""
    if _ABOUT_ERRORS.search(urls.path(doc.fetch.request.url)):
        return False
    parts = (part for name in _names(doc) for part in texts.title_parts(name))
    if not any(map(_SAYS_NOT_FOUND.fullmatch, parts)):
        return False
    # An app may carry the title of its last route, which only the script replaces.
    return _size(doc) < _LONGEST_ERROR_PAGE and not doc.shell_sign


def is_doubtful(doc: Document) -> bool:
    """Whether an answer is enough like an error page to be worth more than one comparison."""
    is_short = not doc.page.has_prose if doc.is_html else _size(doc) < ENOUGH_TEXT
    return has_moved(doc) or is_short or any(map(_MENTIONS_NOT_FOUND.search, _names(doc)))


def has_moved(doc: Document) -> bool:
    """Whether a fetch was redirected to more than another spelling of its URL."""
    return urls.page_address(doc.url) != urls.page_address(doc.fetch.request.url)


def needs_proof(doc: Document, entry_pages: list[Document]) -> bool:
    """Whether an answer could be an error page, so that it cannot count as content without a comparison."""
    if doc.is_html and names_file(doc.fetch.request.url):
        return False  # no check takes it for the file
    if any(alike(doc, page) for page in entry_pages):
        return True
    if doc.is_html:
        return is_doubtful(doc) and not names_itself(doc)
    is_data = file_type(doc.fetch.request.url) in (".xml", ".gz", ".json") or doc.text.count("](") > 1
    return is_doubtful(doc) and not is_data


def names_itself(doc: Document) -> bool:
    """Whether a page gives its own URL as canonical, which a page served for many URLs does not."""
    named = map(doc.resolve, doc.page.canonicals if doc.is_html else ())
    return any(url and urls.page_address(url) == urls.page_address(doc.url) for url in named)


def alike(doc: Document, other: Document) -> bool:
    """Whether a site gave the same answer for two URLs, apart from nonces and the words of the URLs."""
    one, two = doc.fetch, other.fetch
    if one.status != two.status or not one.body or not two.body:
        return False
    if one.final_url == two.final_url or one.body.sha256 == two.body.sha256:
        return True
    if doc.is_html != other.is_html:
        return False
    paths = " ".join(urls.path(url) for url in (one.request.url, one.final_url, two.request.url, two.final_url))
    echoed = set(_WORD.findall(f"{paths} {unquote(paths)}".lower()))
    return all(word == same for word, same in zip_longest(_stable_words(doc, echoed), _stable_words(other, echoed)))


def _names(doc: Document) -> list[str]:
    """The title and the first main heading."""
    if doc.is_html:
        return [doc.page.title[:200], *filter(None, [doc.page.heading])]
    start = doc.text[:2000]
    heading = _FIRST_HEADING.search(start)
    return [heading[1] if heading else start.strip().partition("\n")[0][:200]]


def _size(doc: Document) -> int:
    return texts.length((doc.page.prose if doc.is_html else doc.text)[:_LONGEST_ERROR_PAGE])


def _stable_words(doc: Document, echoed: set[str]) -> Iterator[str]:
    """One at a time, since most pages differ within their first few."""
    for token in _tokens(doc):
        if not _is_nonce(token[0]):
            yield from (word for word in _WORD.findall(token[0].lower()) if word not in echoed)


def _tokens(doc: Document) -> Iterator[re.Match[str]]:
    start = _compared_start(doc)
    yield from _TOKEN.finditer(start)
    yield from _TOKEN.finditer(_compared_text(doc), len(start))


@remembered
def _compared_start(doc: Document) -> str:
    """Every page is compared with the entry pages, so those are asked for this again and again."""
    return _compared_text(doc)[:300].rpartition(" ")[0]


def _compared_text(doc: Document) -> str:
    return f"{doc.page.title} {doc.page.content[:20_000]}" if doc.is_html else doc.text[:20_000]


def _is_nonce(token: str) -> bool:
    return token.isascii() and (len(token) >= 24 or bool(_DIGIT.search(token)))
