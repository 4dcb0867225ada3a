"""Carries out an action's advice on the pages that a real site gets wrong by itself, as its owner would."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

import lxml.html
from lxml.html import HtmlElement

from proofboard.evidence.readers.html import read_page
from validity.cache import digest
from validity.generators import SITE_URL
from validity.originals import Original
from validity.referee import DRAWN_BY_SCRIPT, Referee, fetch
from validity.sites import Answer, Site, parse, serialized
from validity.walk import destination


@dataclass(frozen=True)
class Rewritten(Site):
    """A copy in which some pages have other HTML."""

    bodies: tuple[tuple[str, bytes], ...] = ()

    def _answer(self, path: str, wants_markdown: bool) -> Answer:
        body = dict(self.bodies).get(path)
        if body is None:
            return super()._answer(path, wants_markdown)
        return self._damaged(path, body) if path in self.damaged_pages else Answer(body)


def repaired(site: Site, action: Mapping[str, Any], outcomes: Mapping[str, str], referee: Referee) -> Site:
    """`outcomes` says how each page of `site` still fails the action's check. Only the action's remedies are used."""
    original = site.original
    bodies = {}
    for url, outcome in outcomes.items():
        end = destination(site, url)
        page = end.path if end and end.status == 200 else unquote(url.removeprefix(SITE_URL))
        if outcome == "shell" and original.name in DRAWN_BY_SCRIPT:
            body = referee.rendered(original, page)
        elif outcome in ("not_found", "shell"):
            body = _written(original, page)
        elif outcome in ("cut", "code_dropped"):
            body = _fitted(original, page, action["fix"])
        else:
            continue
        bodies[page] = body
    return Rewritten(original, site.variant_name, tuple(bodies.items())) if bodies else site


def _written(original: Original, page: str) -> bytes:
    """Nobody has the text of a page that is gone or empty, so another page of the site lends its own."""
    lender = min((one for one in original.pages if one != page), key=lambda one: digest(page, one))
    tree = _tree(original, lender)
    note = lxml.html.Element("p")
    note.text = f"This text was written for {page}, and so is no copy of another page."
    _content(original, tree)[-1].append(note)
    return serialized(tree)


def _fitted(original: Original, page: str, advice: str) -> bytes:
    tree = _tree(original, page)
    if "before the menus" in advice:
        _put_first(_content(original, tree)[0])
    if "one `code` element" in advice:
        _join_code(tree)
    while "Split" in advice and _is_cut(tree) and _halve(_content(original, tree)):
        _drop_links_to_what_left(tree)
    return serialized(tree)


def _put_first(content: HtmlElement) -> None:
    for element in content.xpath("ancestor-or-self::*[ancestor::body]"):
        element.getparent().extend(reversed(list(element.itersiblings(preceding=True))))


def _join_code(tree: HtmlElement) -> None:
    for block in tree.xpath("//pre[*[1][self::code]]"):
        code = lxml.html.Element("code")
        code.text = block.text_content()
        block.text = None
        block[:] = [code]


def _is_cut(tree: HtmlElement) -> bool:
    """By Proofboard's own reading, since an owner would go on until `recheck` passes."""
    view = read_page(serialized(tree).decode()).view
    return view.content_end > min(view.windows)


def _halve(content: list[HtmlElement]) -> bool:
    """The second half moves to a new page, which is not in the sample. False if there is too little to split."""
    elements = [element for part in content for element in part.xpath(".//*")]
    if len(elements) < 4:
        return False
    first_to_leave = elements[len(elements) // 2]
    nested = [first_to_leave, *first_to_leave.iterancestors()]
    holder = next(part for part in content if part in nested)
    inside = nested[: nested.index(holder)]
    leaving = [sibling for element in inside for sibling in element.itersiblings()]
    for element in (first_to_leave, *leaving, *content[content.index(holder) + 1 :]):
        element.getparent().remove(element)
    return True


def _drop_links_to_what_left(tree: HtmlElement) -> None:
    """A generator would write the page's table of contents anew."""
    targets = {f"#{name}" for name in tree.xpath("//@id | //a/@name")} | {"#"}
    for entry in tree.xpath("//li"):
        links = entry.xpath(".//a/@href")
        if links and all(link.startswith("#") and link not in targets for link in links):
            entry.getparent().remove(entry)


def _tree(original: Original, page: str) -> HtmlElement:
    return parse(fetch(Site(original), quote(page), "text/html").body)


def _content(original: Original, tree: HtmlElement) -> list[HtmlElement]:
    return tree.xpath(original.content) or [tree.body]
