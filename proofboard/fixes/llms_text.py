"""The text of a drafted llms.txt and llms-full.txt. Every link and description is the site's own, or says TODO."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from proofboard.checks.inputs.markdown_copies import advertised
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.llms_txt import read_outline
from proofboard.evidence.records import urls
from proofboard.evidence.records.urls import page_key
from proofboard.fixes.page_markdown import page_markdown

_LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+\.)\s")
_DEAD = " <!-- TODO: a link on this line is dead -->"
_NO_DESCRIPTION = "TODO: describe this page"
_NO_TITLE = "TODO: name this page"
_NO_TEXT = "TODO: this page has no text without JavaScript"
# The parts of a Markdown copy's URL that its page's URL lacks: `_sources/start.rst.txt`, `start.llms.md`.
_COPY_MARKS = re.compile(r"(?<=/)_sources/|\.(?:(?:md|rst|ipynb)\.txt|llms\.(?:md|txt)|markdown)$")


def index(
    old: str, url: str, name: str, home: Document, pages: Sequence[Document], is_dead: Callable[[str], bool]
) -> str:
    """Repair the llms.txt at `url`, which may be empty: one title, no dead link, and every page listed."""
    outline = read_outline(old)
    rows: list[str | None] = list(texts.lines(old.rstrip()) if old.strip() else [])
    targets = [(link, urls.normalize(link.target, url)) for link in outline.links]
    per_line = Counter(link.line for link in outline.links)
    for link, target in targets:
        row = rows[link.line - 1]
        if row and target and not row.endswith(_DEAD) and is_dead(target):
            rows[link.line - 1] = None if _LIST_ITEM.match(row) and per_line[link.line] == 1 else row + _DEAD
    for title in outline.titles[1:]:
        row = rows[title.line - 1]
        if row and row.lstrip().startswith("#"):
            rows[title.line - 1] = f"#{row.lstrip()}"
        else:
            rows[title.line] = "---"
    lines = [row for row in rows if row is not None]
    if not outline.titles:
        summary = [] if any(line.startswith(">") for line in lines) else [f"> {_description(home)}", ""]
        lines = [f"# {_plain(name)}", "", *summary, *lines]
    listed = {_entry_key(target) for _, target in targets if target}
    if listed:  # the file's title and summary stand for the home page, so its author may well have left that out
        listed.add(_entry_key(home.url))
    shared = Counter(page.page.description for page in pages)
    for page, section in zip(pages, _sections(home, pages), strict=True):
        if not _is_listed(page, listed):
            # A description that a template repeats on every page describes none of them.
            note = _description(page) if page is home or shared[page.page.description] < 3 else _NO_DESCRIPTION
            address = page.url.replace("(", "%28").replace(")", "%29")
            _add(lines, section, f"- [{_title(page)}]({address}): {note}")
    return "\n".join(lines).rstrip() + "\n"


def full(name: str, home: Document, pages: Sequence[Document]) -> str:
    """The text of llms-full.txt: each page's content under its title."""
    parts = [f"# {_plain(name)}", f"> {_description(home)}"]
    for page in pages:
        body = "" if page.shell_sign else page_markdown(page)
        parts += [f"## {_title(page)}", f"Source: {page.url}", body or _NO_TEXT]
    return "\n\n".join(parts) + "\n"


def gaps(text: str) -> int:
    """How many places in a draft are left for the user to fill in."""
    return sum(map(text.count, (_DEAD, _NO_DESCRIPTION, _NO_TITLE, _NO_TEXT)))


def _plain(text: str) -> str:
    return re.sub(r"[\\\[\]<`]", r"\\\g<0>", " ".join(text.split()))


def _title(page: Document) -> str:
    return _plain(page.page.title or next((one.text for one in page.page.headings), "")) or _NO_TITLE


def _description(page: Document) -> str:
    return _plain(page.page.description or page.page.meta("og:description")) or _NO_DESCRIPTION


def _entry_key(url: str) -> str:
    """A page and its Markdown copy are one entry."""
    return page_key(_COPY_MARKS.sub("", url))


def _is_listed(page: Document, listed: set[str]) -> bool:
    copy = advertised(page)
    return any(_entry_key(url) in listed for url in (page.url, page.fetch.request.url, *(copy[:1] if copy else ())))


def _sections(home: Document, pages: Sequence[Document]) -> list[str]:
    """Named after the site's own folders and hosts."""
    root = urls.folder(home.url)
    folders = [
        page.url.removeprefix(root).partition("?")[0].partition("/")[0]
        if page.url.startswith(root)
        else urls.host(page.url)
        for page in pages
    ]
    sizes = Counter(folders)
    named = [
        name if name and (sizes[name] > 1 or name == urls.host(p.url)) else "pages"
        for name, p in zip(folders, pages, strict=True)
    ]
    return [_plain(unquote(name).partition(".")[0].replace("-", " ").capitalize()) for name in named]


def _add(lines: list[str], section: str, entry: str) -> None:
    headings = [one for one in read_outline("\n".join(lines)).headings if one.level <= 2]
    place = next((i for i, one in enumerate(headings) if one.level == 2 and one.text.lower() == section.lower()), None)
    end = headings[place + 1].line - 1 if place is not None and headings[place + 1 :] else len(lines)
    while end and not lines[end - 1].strip():
        end -= 1
    if place is None:
        lines[end:end] = ["", f"## {section}", "", entry]
    elif _LIST_ITEM.match(lines[end - 1]):
        lines.insert(end, entry)
    else:
        lines[end:end] = ["", entry]
