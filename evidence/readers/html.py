"""Reading an HTML page. It is parsed once, and compiled selectors find each fact.

The tree is ours alone, so each step removes from it what later steps must not see.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from turbohtml import Element

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.code_blocks import code_languages
from proofboard.evidence.readers.conversion import convert
from proofboard.evidence.readers.page import ENOUGH_TEXT, SCRIPT_TYPES, Attributes, Heading, Mount, Page
from proofboard.evidence.readers.page_text import ASIDE, BYLINE, HEADINGS, MAIN, read_texts, text_of
from proofboard.evidence.readers.regions import content_gap, mark_consent_notices, mark_content_outside_main
from proofboard.evidence.readers.structure import read_structure
from proofboard.evidence.readers.tree import parse

_SHORT_SCRIPT = 600
_PADDING = 1024 * 1024
_MOST_BYLINES = 30
_BYLINES = "[class*=uthor], [class*=yline], [itemprop~=author], a[href][rel*=author]"
# Most elements of a page with code are such spans.
_BARE_SPANS = "span:not([id], [role], [style*=none], [itemprop], [class*=uthor], [class*=yline])"
_MOUNT_TAGS = ("app", "app-root", "my-app", "redoc", "rapi-doc", "elements-api", "ng-view", "router-outlet", "template")
_MOUNT_ID = re.compile(
    r"(?:(?:react|app|vue|q)[-_])?(?:root|app)|_+(?:next|nuxt|gatsby|docusaurus)|svelte|swagger-ui|application"
)
_AREA_ID = re.compile(r"(?:(?:main|page|docs?)[-_]?)?(?:content|main)|docs?|page|view", re.I)
# Next.js leaves this template, empty, where it will render in the browser.
_UNSEEN = "template:not([data-dgst=BAILOUT_TO_CLIENT_SIDE_RENDERING]), iframe, noembed, noframes"
_EVERY_PART = frozenset({"head", "main", "body"})
_END_TAGS = re.compile(r"</body>\s{0,99}+</html>", re.A)


def read_page(source: str) -> Page:
    """All that is known of a page, from its source."""
    root = parse(source)
    ended = _ended(root, source)
    is_padded = _ends_in_padding(root, source)
    gap = content_gap(root)
    root.remove(_UNSEEN)
    scripts = [(_attributes(script), script.text) for script in root.select("script")]
    root.remove("script, style, template > *")

    mark_content_outside_main(root)
    mark_consent_notices(root)
    structure = read_structure(root, source)
    root.strip_tags(_BARE_SPANS)
    root.normalize()
    view = convert(root, open_ended="main" not in ended or root.select_one(MAIN) is None)

    root.remove("svg")
    title = next(filter(None, (texts.squeezed(one.text) for one in root.select("title"))), "")
    metas = [(_attributes(meta), meta.matches("noscript [http-equiv]")) for meta in root.select("meta")]
    link_tags = tuple(map(_attributes, root.select("link")))
    links_in_head = len(root.select("head link"))
    notices = list(filter(_asks_for_script, root.select("noscript")))
    for notice in notices:
        notice.clear()
    root.remove("title")
    links = root.select("a[href]")

    page = Page(
        title=title,
        base=next(filter(None, (base.attr("href") for base in root.select("base"))), ""),
        lang=(root.attr("lang") or root.attr("xml:lang") or "").strip(),
        source_length=len(source),
        ended=ended,
        view=view,
        structure=structure,
        metas=tuple(meta for meta, in_noscript in metas if not in_noscript),
        noscript_metas=tuple(meta for meta, in_noscript in metas if in_noscript),
        link_tags=link_tags,
        links_in_head=links_in_head,
        scripts=tuple(attributes for attributes, _ in scripts),
        inline_scripts=tuple(code for attributes, code in scripts if _is_kept_script(attributes, code)),
        json_ld_sources=tuple(code for one, code in scripts if _type(one) == "application/ld+json" and code.strip()),
        forms=tuple(map(_attributes, root.select("form"))),
        hrefs=tuple(link.attr("href") or "" for link in links),
        link_texts=tuple(map(_link_text, links)),
        headings=tuple(map(_heading, root.select(HEADINGS))),
        code_languages=code_languages(root),
        has_preformatted=root.select_one("pre") is not None,
        byline=_byline(root),
        times=tuple(_times(root)),
        asks_for_password=root.select_one("input[type=password i]") is not None,
        asks_for_script=bool(notices),
        empty_mount=_empty_mount(root),
        gap=gap,
        empty_area=any(map(_is_empty, _areas(root))),
        **read_texts(root)._asdict(),  # last, since it takes the tree apart
    )
    return replace(page, ended=_EVERY_PART) if is_padded and (page.prose or page.empty_mount) else page


def _ended(root: Element, source: str) -> frozenset[str]:
    """The tree closes whatever the source left open, so a part has ended if the page goes on after it."""
    if not root.select_one("body > *, frameset"):
        in_scripts = sum(script.text.lower().count("<body") for script in root.select("script"))
        if source.lower().count("<body") == in_scripts:
            return frozenset()
    if _END_TAGS.search(source):
        return _EVERY_PART
    mains = root.select(MAIN)
    is_followed = mains and (next(mains[-1].following, None) is not None or "</main>" in source[-100:])
    return frozenset({"head", "main"} if is_followed else {"head"})


def _ends_in_padding(root: Element, source: str) -> bool:
    """Whether a great deal with no new element follows the page, outside every element of its body."""
    if len(source) < _PADDING:
        return False
    last = root.select("*")[-1]
    is_unseen = last.matches("body > :is(script, style, template, iframe, [style*=none])")
    outer = {root.parent, root, root.select_one("body")}
    size = sum(len(node.html) for node in last.following if node.parent in outer)
    return size + (len(last.html) if is_unseen or last in outer else 0) >= _PADDING


def _attributes(element: Element) -> Attributes:
    return {name: element.attr(name) or "" for name in element.attrs}


def _type(script: Attributes) -> str:
    return texts.media_type(script.get("type", ""))


def _is_kept_script(attributes: Attributes, code: str) -> bool:
    return _type(attributes) in SCRIPT_TYPES and (0 < len(code) < _SHORT_SCRIPT or "modelContext" in code)


def _asks_for_script(noscript: Element) -> bool:
    text = text_of(noscript)
    return len(text) < ENOUGH_TEXT and "javascript" in text.lower()


def _link_text(link: Element) -> str:
    text = text_of(link) or link.attr("aria-label") or link.attr("title") or ""
    return text[:200]


def _heading(heading: Element) -> Heading:
    return Heading(int(heading.tag[1]), text_of(heading)[:200], heading.closest(ASIDE) is not None)


def _byline(root: Element) -> str:
    """The first, and within that the innermost, which is the name without the date around it."""
    chosen = None
    byline = ""
    for element in islice(filter(_is_byline, root.select(_BYLINES)), _MOST_BYLINES):
        if chosen is not None and chosen not in element.ancestors:
            break
        stated = element.attr("content") if element.matches("[itemprop~=author]") else None
        text = stated or text_of(element)
        if 0 < len(text) < 150:
            chosen = element
            byline = text
    return byline


def _is_byline(element: Element) -> bool:
    names = element.attr("class") or ""
    is_named = BYLINE.search(names) is not None and "comment" not in names
    return is_named or element.matches("[itemprop~=author], a[href][rel*=author]")


def _times(root: Element) -> Iterator[str]:
    for element in root.select("time[datetime], [itemprop~=datePublished], [itemprop~=dateModified]"):
        stated = element.attr("datetime") if element.tag == "time" else None
        if stated is not None or element.attr("content"):
            yield stated or element.attr("content") or ""


def _empty_mount(root: Element) -> Mount | None:
    found = [
        element
        for element in root.select(f"[id]:not(body), {', '.join(_MOUNT_TAGS)}")
        if element.tag in _MOUNT_TAGS or _MOUNT_ID.fullmatch(element.attr("id") or "")
    ]
    empty = [element for element in found if _is_empty(element) and not element.closest(ASIDE)]
    if not empty:
        return None
    first = empty[0]
    name = f"<{first.tag}>" if first.tag in _MOUNT_TAGS else f"#{first.attr('id')}"
    return Mount(name, any(element.closest(MAIN) is not None for element in empty))


def _areas(root: Element) -> Iterator[Element]:
    """The elements that are named as the place for the content."""
    for element in root.select("article, div[id]"):
        if element.tag == "article" or _AREA_ID.fullmatch(element.attr("id") or ""):
            yield element


def _is_empty(element: Element) -> bool:
    return texts.is_placeholder(text_of(element))
