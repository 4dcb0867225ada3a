"""A page's Markdown copy, made from its HTML so that the two cannot disagree.

turbohtml converts the elements. We escape the text ourselves, because its backslashes protect only a CommonMark reader:
Python-Markdown would still act on a tag or on `{: onclick}`.
"""

import json
import re
from functools import lru_cache

import turbohtml
from turbohtml import Document, Element, Markdown, Text

from proofboard.site_builder.model.context import Page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import as_target, printable

# turbohtml escapes a `|` where it matters, in a table's cell.
_SYNTAX = re.compile(r"[\\`*{}\[\]#<>&~$]|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])")
# Not every Markdown reader takes a backslash before these.
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "~": "&#126;", "$": "&#36;"}
_OPENS_BLOCK = re.compile(r"^(\d*)([-+.)](?= |$)|(?<!\d)[-+=:!?])")
_LEFT_OUT = "svg, form, button, noscript, caption, img, [aria-hidden], [data-drawing]"
# A code span would show the escapes, and only a fence outside any list or table keeps its text inert.
_AS_PLAIN_TEXT = "b, i, em, strong, span, :not(pre) > code, li pre, dl pre, table pre"


def _line(element: Element, markdown: str) -> str:
    """One line, whose first sign cannot open a list or another block."""
    return _OPENS_BLOCK.sub(lambda found: f"{found[1]}&#{ord(found[2])};", " ".join(markdown.split()))


_OPTIONS = Markdown(
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
    links=Markdown.Links(autolink=False),
    tables=Markdown.Tables(header="first", cell_blocks="text"),
    code=Markdown.Code(language="text"),
    converters={"p": _line, "span": _line, "small": lambda element, markdown: f" {markdown} "},
)


def markdown_copy(page: Page, site_url: str | None) -> str:
    """The page as a Markdown file, with front matter and a link to the sitemap."""
    meta = {"title": printable(page.title), "description": printable(page.description), "date": page.modified}
    if site_url:
        meta["canonical_url"] = site_url + page.path
    # A JSON string is a YAML string, as long as no character is written as a surrogate pair.
    front = "".join(f'"{key}": {json.dumps(value, ensure_ascii=False)}\n' for key, value in meta.items())
    body = _convert(page.html)
    return f"---\n{front}---\n\n{body}\n\n## Sitemap\n\n[All pages]({paths.way_up(page.path)}sitemap.md)\n"


@lru_cache(maxsize=4096)
def as_text(text: str) -> str:
    """Text on one line, with nothing left that Markdown or HTML would act on."""
    return _SYNTAX.sub(lambda found: _ENTITIES.get(found[0]) or f"\\{found[0]}", re.sub(r"\s+", " ", text))


def _convert(html: str) -> str:
    page = turbohtml.parse(html)
    _simplify(page)
    _escape(page)
    return page.to_markdown(_OPTIONS).strip()


def _simplify(page: Document) -> None:
    """Leave only headings, paragraphs, lists, tables, links and blocks of code."""
    page.remove(_LEFT_OUT)
    page.strip_tags("li pre code, dl pre code, table pre code")
    page.strip_tags(_AS_PLAIN_TEXT)
    for selector, tag in (("dl > div", "li"), ("dl", "ul"), ("summary, figcaption", "p")):
        for element in page.select(selector):
            element.tag = tag
    for term in page.select("dt"):
        term.append(Text(":"))
    for item in page.select("li"):
        item.wrap_children(Element("span"))  # turbohtml calls no converter for an item itself


def _escape(page: Document) -> None:
    for link in page.select("a[href]"):
        link.attrs["href"] = as_target(link.attr("href") or "")
        link.attrs.pop("title", None)
    for block in page.select("pre"):
        code = block.select_one("code") or block
        # A snippet marker includes a file even inside a fence.
        code.set_text(block.text.strip("\n").replace("-8<-", "-8\u200b<-"))
    for node in page.descendants:
        if isinstance(node, Text) and not _is_code(node):
            node.data = as_text(node.data)


def _is_code(text: Text) -> bool:
    return isinstance(text.parent, Element) and text.parent.tag in ("pre", "code")
