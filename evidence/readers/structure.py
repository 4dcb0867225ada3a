"""What makes a page long or hard to follow once it is plain text: tabs and bulk data. Also where it names llms.txt."""

from dataclasses import dataclass, field

from turbohtml import Element, Text

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page_text import HEADINGS, outermost

_BULK_ROWS = 20
_BULK_CHARACTERS = 2000
_GROUPS = "[role=tablist], .tabbed-set, .sphinx-tabs, .tabGroup"
_PANELS = "[role=tabpanel], .tabbed-block, .sphinx-tabs-panel, .tabPanel"
_LABELS = "[role=tab], label"
_CALLOUTS = "aside, [class*=callout i], [class*=admonition i]"


@dataclass
class TabGroup:
    """One set of tabs. A fetch tool hands on all its panels, one after another."""

    labels: list[str] = field(default_factory=list)
    headings: list[list[str]] = field(default_factory=list)
    """Those of each panel, in lower case."""
    characters: int = 0


@dataclass(frozen=True)
class Structure:
    """A page's tabs, its bulk data, and where it names llms.txt."""

    tab_groups: list[TabGroup]
    bulk: int
    """How many characters are long tables, blocks of JSON or data URLs."""
    llms_txt_at: float | None
    """How far into the body, outside its navigation, /llms.txt is first named, from 0 to 1."""


def read_structure(root: Element, source: str) -> Structure:
    """The structure of a tree that holds no scripts or styles."""
    return Structure(_tab_groups(root), _bulk(root), _llms_txt_at(root) if "/llms.txt" in source else None)


def _tab_groups(root: Element) -> list[TabGroup]:
    """Themes put the panels inside the list of tabs or after it, so a panel belongs to the last list before it."""
    if root.select_one(_GROUPS) is None:
        return []
    panels = set(outermost(root.select(_PANELS)))
    groups: list[TabGroup] = []
    for element in root.select(f"{_GROUPS}, {_PANELS}, {_LABELS}"):
        if not panels.isdisjoint(element.ancestors):
            continue
        if element.matches(_GROUPS) and not (groups and not groups[-1].headings):
            groups.append(TabGroup())
        if groups and element in panels:
            groups[-1].headings.append(_headings(element))
            groups[-1].characters += len(texts.squeezed(element.text))
        elif groups and not groups[-1].headings and element.matches(_LABELS):
            groups[-1].labels.append(texts.brief(element.text).lower())
    return groups


def _headings(panel: Element) -> list[str]:
    outside_callouts = (heading for heading in panel.select(HEADINGS) if heading.closest(_CALLOUTS) is None)
    names = (texts.bare_heading(texts.brief(heading.text)).lower() for heading in outside_callouts)
    return list(filter(None, names))


def _bulk(root: Element) -> int:
    size = 0
    for block in outermost(root.select("table, pre")):
        if block.tag == "table" and len(block.select("tr")) > _BULK_ROWS:
            size += len(texts.squeezed(block.text)) + sum(len(link.attr("href") or "") for link in block.select("a"))
        elif block.tag == "pre" and block.text.lstrip().startswith(("{", "[")):
            text = texts.squeezed(block.text)
            size += len(text) if len(text) >= _BULK_CHARACTERS and '":' in text else 0
    addresses = (one.attr("href") or one.attr("src") or "" for one in root.select("[href^='data:'], [src^='data:']"))
    return size + sum(len(address) for address in addresses if len(address) >= _BULK_CHARACTERS)


def _llms_txt_at(root: Element) -> float | None:
    in_menus = {node for menu in outermost(root.select("head, nav")) for node in menu.descendants}
    first = None
    length = 0
    for node in root.descendants:
        is_link = isinstance(node, Element) and node.tag == "a"
        if node in in_menus or not (is_link or isinstance(node, Text)):
            continue
        text = (node.attr("href") or "") if isinstance(node, Element) else node.text
        if first is None and "/llms.txt" in text:
            first = length
        length += len(text)
    return None if first is None else first / max(length, 1)
