"""A board's page as a Markdown source file.

Its HTML goes in the front matter, and the theme override prints it from there. It never passes through Markdown:
that is slow, and crawled text could find syntax in it that escaping misses.
"""

import json
import re
from typing import Any

import turbohtml
import yaml
from jinja2.utils import htmlsafe_json_dumps

from proofboard.site_builder.mkdocs.user_project import UserPage
from proofboard.site_builder.model.context import Page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import for_theme, latin1, printable

# Marks the user's text as an introduction. The theme adds a heading of its own unless it finds these characters.
_INTRO_MARK = "<!--<h1-->\n"
_PUNCTUATION = re.compile(r"[^\w ,.]")


def page_source(page: Page, site_url: str | None, intro: UserPage | None, *, searchable: bool) -> str:
    """A page's source file. `intro` is the user's own page at that address, which is shown inside the board's."""
    ours: dict[str, Any] = {"html": latin1(page.html)}
    if page.feed:
        ours["feed"] = page.feed
    if page.has_markdown:
        ours["markdown"] = page.path + paths.MARKDOWN
    if paths.is_detail(page.path):
        ours["lean"] = True
    if page.listed:
        ours["schema"] = str(htmlsafe_json_dumps(_schema(page, site_url), separators=(",", ":")))
    if page.image and site_url:
        ours["image"] = for_theme(site_url + page.image)
    meta: dict[str, Any] = {"title": for_theme(page.title), "description": for_theme(page.description)}
    meta |= {"hide": ["navigation", "toc"], "proofboard": ours}
    if searchable:
        meta["search"] = {"exclude": not page.listed}
    if intro:
        return f"---\n{yaml.safe_dump(intro.meta | meta, width=2**30)}---\n{_INTRO_MARK}\n{intro.markdown}"
    # JSON is valid YAML as long as it has no surrogate pair, and it is much faster to write.
    return f"---\n{json.dumps(meta)}\n---\n{_search_text(page) if searchable and page.listed else ''}"


def _schema(page: Page, site_url: str | None) -> dict[str, Any]:
    facts = {"name": page.title, "description": page.description, "dateModified": page.modified}
    facts["url"] = site_url + page.path if site_url else ""
    given = {name: printable(value) for name, value in facts.items() if value}
    return {"@context": "https://schema.org", "@type": "WebPage"} | given | page.schema


def _search_text(page: Page) -> str:
    """The words for a search plugin to index, with all punctuation as entities so that no extension acts on it."""
    words = " ".join(turbohtml.parse(page.html).strings)
    return f'<h1 id="top">{_with_entities(page.title)}</h1>\n<p>{_with_entities(words)}</p>\n'


def _with_entities(text: str) -> str:
    return _PUNCTUATION.sub(lambda found: f"&#{ord(found[0])};", " ".join(printable(text).split()))
