"""A page's main content as Markdown, for llms-full.txt."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.code_blocks import code_language
from proofboard.evidence.records import urls

_MAIN = ("main article", "main", "[role=main]", "article", "body")
_NOT_CONTENT = (
    "script, style, template, noscript, nav, footer, form, svg, button, aside:not([class*=aside]), .sr-only, "
    ".headerlink, .header-anchor, .hash-link, .sl-anchor-link, .linenos, .line-numbers-wrapper, span.lang"
)
_PERMALINK_TEXTS = ("", "¶", "#", "§", "¤", "🔗", "\u200b")


class _Converter(MarkdownConverter):
    def convert_pre(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Highlighters end lines with elements, and name the language on the block or on a wrapper."""
        for line_break in el.find_all("br"):
            line_break.replace_with("\n")
        for line in el.select("code > div"):
            if not line.get_text().endswith("\n"):
                line.append("\n")
        code = el.find("code")
        source = el.get_text().strip("\n")
        wrappers = [_attributes(parent).get for parent in el.find_parents(limit=4)]
        language = code_language(_attributes(el).get, _attributes(code).get if code else None, wrappers) or ""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
        return f"\n\n{fence}{language}\n{source}\n{fence}\n\n"


def page_markdown(page: Document) -> str:
    """The content below the page's title, with absolute links, and headings that fit under an H2."""
    soup = BeautifulSoup(page.text.encode(errors="replace"), "lxml", from_encoding="utf-8")
    main = _main_content(soup)
    for part in [*main.select(_NOT_CONTENT), *main.select("h1", limit=1)]:
        part.extract()
    for link in main.select("a[href]"):
        href = str(link["href"])
        address, mark, fragment = href.partition("#")
        if not address and link.get_text().strip() in _PERMALINK_TEXTS:
            link.extract()
        elif url := page.resolve(address):
            link["href"] = url + mark + fragment
        elif not href.startswith("mailto:"):
            link.unwrap()
    for image in main.find_all("img"):
        if url := urls.normalize(str(image.get("src") or "data:"), page.url):
            image["src"] = url
        else:
            image.extract()
    for heading in main.select("h1, h2, h3, h4, h5"):
        heading.name = f"h{max(int(heading.name[1]) + 1, 3)}"
    try:
        text: str = _Converter(heading_style="ATX", bullets="-").convert_soup(main)
    except RecursionError:
        return page.page.content
    return text.strip()


def _main_content(soup: BeautifulSoup) -> Tag:
    for selector in _MAIN:
        found = soup.select(selector, limit=2)
        if len(found) == 1:  # several articles are a list of cards, and the content is what holds them
            return found[0]
    return soup


def _attributes(tag: Tag) -> dict[str, str]:
    return {name: value if isinstance(value, str) else " ".join(value) for name, value in tag.attrs.items()}
