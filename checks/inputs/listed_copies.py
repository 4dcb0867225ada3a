"""Which link of an llms.txt leads to the Markdown copy of a given page."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from proofboard.checks.inputs.llms_files import scoped_links
from proofboard.checks.inputs.site_urls import names_markdown
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.llms_txt import Link
from proofboard.evidence.records import urls

Segments = tuple[str, ...]

_ENDINGS = re.compile(r"(?:\.[a-z]{2,8}){1,3}$|(?:[-_]llms?)\.(?:md|txt)$")
_COPY_FOLDER = re.compile(r"[_.]?(?:sources?|src|md|mdx|markdown|raw|text|llms?(?:[.-]\w+)?)")
_AS_MARKDOWN = re.compile(r"=(?:md|markdown)\b")
_WORD = re.compile(r"\w{4,}")
_CANDIDATES = 50


@dataclass(frozen=True)
class ListedCopy:
    """A link of llms.txt that may lead to a page's Markdown."""

    url: str
    link: Link
    is_certain: bool
    """Whether its URL alone shows that it is this page's copy. If not, ask `has_same_content`."""


@dataclass
class _Index:
    by_path: dict[Segments, list[tuple[str, Link]]] = field(default_factory=dict)
    by_name: dict[str, list[tuple[str, Link]]] = field(default_factory=dict)
    """By the file's name, and by the link's text."""


def listed_copy(site: BrandEvidence, llms_txt: Document, page: Document) -> ListedCopy | None:
    """The link whose path is the page's, apart from endings and folders such as `_sources`, or else the likeliest."""
    index = site.once(("listed copies", llms_txt.url), lambda: _index(site, llms_txt))
    path = _segments(page.url)
    for url, link in index.by_path.get(path, [])[:_CANDIDATES]:
        if urls.site(url) == urls.site(page.url):
            return ListedCopy(url, link, is_certain=True)
    similar = [one for name in (*path[-1:], _subject(page)) for one in index.by_name.get(name, [])[:_CANDIDATES]]
    if not similar:
        return None
    url, link = max(similar, key=lambda one: len(set(_segments(one[0])) & set(path)))
    return ListedCopy(url, link, is_certain=False)


def names_copy(url: str) -> bool:
    """Whether a URL looks like that of one page's Markdown, and not of another index."""
    is_index = urls.path(url).endswith(("/llms.txt", "/llms-full.txt"))
    return (names_markdown(url) or bool(_AS_MARKDOWN.search(url))) and not is_index


def has_same_content(copy: Document, page: Document) -> bool:
    """Whether a file holds most of a page's words. Of a page that needs JavaScript, only the title is known."""
    text = copy.text[:200_000].lower()
    if page.shell_sign:
        subject = _subject(page)
        return bool(subject) and subject in text[:500]
    words = set(_WORD.findall(page.page.prose[:20_000].lower()))
    return 3 * len(words & set(_WORD.findall(text))) > 2 * len(words)


def _index(site: BrandEvidence, llms_txt: Document) -> _Index:
    index = _Index()
    for url, link in scoped_links(site, llms_txt):
        if names_copy(url) and site.is_own(url):
            path = _segments(url)
            index.by_path.setdefault(path, []).append((url, link))
            for name in dict.fromkeys(filter(None, (*path[-1:], link.text.lower()))):
                index.by_name.setdefault(name, []).append((url, link))
    return index


def _segments(url: str) -> Segments:
    *folders, name = unquote(urls.path(url)).lower().strip("/").split("/")
    kept = [folder for folder in folders if not _COPY_FOLDER.fullmatch(folder)]
    name = _ENDINGS.sub("", name)
    return tuple(kept) if name in ("", "index", "readme") else (*kept, name)


def _subject(page: Document) -> str:
    headings = [heading.text for heading in page.page.headings if heading.level == 1 and not heading.aside]
    return texts.bare_heading(headings[0] if headings else texts.title_parts(page.page.title)[0]).lower()
