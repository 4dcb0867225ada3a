"""Finds a site's docs pages by following every link in its HTML, and by reading its sitemaps.

Nothing here imports Proofboard.
"""

import re
from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urljoin, urlsplit

import lxml.html
from lxml.html import HtmlElement

from validity.generators import SITE_URL
from validity.layouts import page_of
from validity.sites import Site, parse

_MOST_REDIRECTS = 10
_STUB_LETTERS = 500
_INDEX_LINKS = 50
_INDEX_SHARE = 0.8


@dataclass
class Walk:
    """What a site's links and sitemaps lead to within its scope. Each page is named by its path after redirects."""

    linked: set[str] = field(default_factory=set)
    """The pages of content that links reach from the docs page."""
    listed: set[str] = field(default_factory=set)
    """The pages of content that only a sitemap names."""
    indexes: set[str] = field(default_factory=set)
    dead: dict[str, bool] = field(default_factory=dict)
    """Each page that answers 404, and whether a menu or a sitemap names it, and not just prose."""


@dataclass(frozen=True)
class Destination:
    path: str
    status: int
    is_html: bool


def walk(site: Site) -> Walk:
    if site.original.routes:
        return Walk(linked=set(site.original.pages))
    found = Walk()
    _follow_links(site, found)
    for url in _sitemap_urls(site):
        end = _docs_page(site, url)
        if end is None or end.path in found.linked:
            continue
        if end.status == 404:
            found.dead[end.path] = True
        elif _is_index(site, end.path, _tree(site, end.path)):
            found.indexes.add(end.path)
        else:
            found.listed.add(end.path)
    return found


def destination(site: Site, url: str) -> Destination | None:
    """Where an address ends after redirects, those of stub pages too. None if it leaves the host or never ends."""
    for _ in range(_MOST_REDIRECTS):
        if not f"{url}/".startswith(f"{SITE_URL}/"):
            return None
        end, onward = _visit(site, unquote(urlsplit(url).path) or "/")
        if onward is None:
            return end
        url = urljoin(url, onward)
    return None


@lru_cache(maxsize=50_000)
def _visit(site: Site, path: str) -> tuple[Destination, str | None]:
    answer = site.answer(quote(path))
    is_html = answer.media_type == "text/html"
    onward = answer.headers.get("Location") or (_stub_target(answer.body) if is_html else None)
    if answer.status == 200 and f"{path}.html" in site.original.pages:
        # The host also serves a page without its suffix, and that is no second page.
        path = f"{path}.html"
    return Destination(page_of(path), answer.status, is_html), onward


def _stub_target(html: bytes) -> str | None:
    found = re.search(rb"""(?i)<meta[^>]+http-equiv=["']?refresh[^>]+url=\s*'?([^"'>]+)""", html)
    return found[1].decode() if found and _letters(parse(html).body) < _STUB_LETTERS else None


def _docs_page(site: Site, url: str) -> Destination | None:
    """None for what is out of scope, and for images and downloads, whether they are there or not."""
    end = destination(site, url)
    if end is None or not end.is_html or not site.original.is_in_scope(end.path):
        return None
    names_a_page = end.path.endswith("/") or PurePosixPath(end.path).suffix in ("", ".html", ".htm")
    return end if end.status == 200 or names_a_page else None


def _follow_links(site: Site, found: Walk) -> None:
    waiting = deque([site.original.first_page])
    seen = set(waiting)
    while waiting:
        path = waiting.popleft()
        tree = _tree(site, path)
        (found.indexes if _is_index(site, path, tree) else found.linked).add(path)
        content = _content(site, tree)
        for link in tree.xpath("//a[@href] | //area[@href]"):
            end = _docs_page(site, _address(link, path))
            if end is None or end.path in seen:
                continue
            if end.status == 404:
                found.dead[end.path] = found.dead.get(end.path) or _is_in_a_menu(link, content)
            else:
                seen.add(end.path)
                waiting.append(end.path)


def _address(link: HtmlElement, page: str) -> str:
    try:
        return urljoin(SITE_URL + quote(page), link.get("href").strip().partition("#")[0])
    except ValueError:
        return ""


def _tree(site: Site, path: str) -> HtmlElement:
    return parse(site.answer(quote(path)).body or b"<html></html>")


def _content(site: Site, tree: HtmlElement) -> list[HtmlElement]:
    return tree.xpath(site.original.content) or [tree]


def _is_index(site: Site, path: str, tree: HtmlElement) -> bool:
    """A generated index, or a page whose content is little but a long list of links."""
    if site.original.is_generated_index(path):
        return True
    content = _content(site, tree)
    links = [link for part in content for link in part.xpath(".//a[@href]")]
    return len(links) >= _INDEX_LINKS and sum(map(_letters, links)) >= _INDEX_SHARE * sum(map(_letters, content))


def _is_in_a_menu(link: HtmlElement, content: list[HtmlElement]) -> bool:
    """A link outside the content is, and so is one that makes up an entry of a list."""
    if link.xpath("ancestor::nav") or not any(parent in content for parent in link.iterancestors()):
        return True
    entry = next(link.iterancestors("li", "dt"), None)
    if entry is None:
        return False
    sublists = entry.xpath("ul | ol")
    return _letters(entry) - sum(map(_letters, sublists)) == _letters(link)


def _letters(element: HtmlElement) -> int:
    text = "".join(element.xpath(".//text()[not(parent::script or parent::style)]"))
    return len(re.sub(r"[\W_]+", "", text))


def _sitemap_urls(site: Site) -> list[str]:
    """From the sitemaps that robots.txt names, and those at the usual places at the root and beside the docs."""
    folders = ("/", site.original.layout.folder, site.original.docs_folder)
    waiting = [SITE_URL + folder + name for folder in folders for name in ("sitemap.xml", "sitemap-index.xml")]
    waiting += re.findall(r"(?im)^sitemap:\s*(\S+)", site.answer("/robots.txt").body.decode())
    read: set[str] = set()
    urls: list[str] = []
    while waiting:
        sitemap = waiting.pop()
        answer = site.answer(sitemap)
        if sitemap in read or answer.status != 200:
            continue
        read.add(sitemap)
        tree: HtmlElement = lxml.html.fromstring(answer.body)
        waiting += [text.strip() for text in tree.xpath("//sitemap/loc/text()")]
        urls += [text.strip() for text in tree.xpath("//url/loc/text()")]
    return urls
