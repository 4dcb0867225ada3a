"""Which blocks of a converted page are its main content, and which are menus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from proofboard.evidence.readers.text import is_placeholder

_MENU_NAME = re.compile(
    r"(?:^|\s)(?!(?:has|with|without|no|show|hide)[-_])(?:\w{1,12}[-_]{1,2})?"
    r"(?:side-?bar|side-?nav|nav(?:bar|header|footer)?|menu|navigation|breadcrumbs?|(?P<footer>footer))(?:\s|$)",
    re.I,
)
_MUCH_PROSE = 500
_LINKS_IN_A_MENU = 10
_LINKS_AFTER_TITLE = 100
_LONGEST_LABEL = 40
_SHORTEST_TITLE = 8
_LINKS_IN_AN_INDEX = 30
_PROSE_IN_AN_INDEX = 1500


@dataclass(slots=True)
class NamedMenu:
    """An element whose class or id calls it a menu. Some themes give such a name to the frame around the whole page."""

    is_footer: bool
    prose: int = 0
    links: int = 0

    @property
    def holds_content(self) -> bool:
        return not self.is_footer and self.prose >= max(_MUCH_PROSE, self.links)


@dataclass(slots=True)
class Block:
    """A paragraph, list item, heading or code block, and what surrounds it."""

    markdown: str
    text: str
    only_links: bool
    in_main: bool
    in_menu: bool
    named_menu: NamedMenu | None
    """The innermost one."""
    is_contents_entry: bool = False
    """Whether it only links places on this page, and nothing marks it as a menu."""


def named_menu(classes: str | None, id: str | None) -> NamedMenu | None:
    """The menu that an element's class or id names, if any."""
    found = (classes or id) and _menu_name(classes, id)
    return NamedMenu(bool(found["footer"])) if found else None


@lru_cache(maxsize=1024)
def _menu_name(classes: str | None, id: str | None) -> re.Match[str] | None:
    """A site uses the same few classes throughout."""
    return _MENU_NAME.search(f"{classes or ''} {id or ''}"[:300])


def main_content(blocks: Sequence[Block]) -> list[int]:
    """The positions of the blocks in `<main>`, or on a page without one, of those between its menus."""
    kept = _outside_menus(blocks)
    inside = [index for index in kept if blocks[index].in_main and blocks[index].text]
    if all(is_placeholder(blocks[index].text) for index in inside or kept):
        return []
    if inside:
        kept = [index for index in kept if blocks[index].in_main]
        return kept if blocks[inside[0]].markdown.startswith("# ") else _after_leading_menu(blocks, kept)
    kept = _after_leading_menu(blocks, kept)
    kept = _after_leading_menu(blocks, kept[::-1])[::-1]  # the same from the end, for a menu below the content

    def is_prose(index: int) -> bool:
        return not (blocks[index].only_links or is_placeholder(blocks[index].text))

    first = next(filter(is_prose, kept), None)
    last = next(filter(is_prose, reversed(kept)), None)
    return [] if first is None or last is None else kept[kept.index(first) : kept.index(last) + 1]


def is_index(blocks: Sequence[Block]) -> bool:
    """Whether a page is a long list of links under its title. Call `main_content` first, which weighs the menus."""
    own = [block for block in blocks if _is_outside_menus(block)]
    own = [block for block in own if block.in_main] or own
    prose = sum(len(block.text) for block in own if not block.only_links)
    if prose >= _PROSE_IN_AN_INDEX:
        return False
    titles = [at for at, block in enumerate(own) if block.markdown.lstrip().startswith("#")]
    links = [len(block.text) for block in own[titles[0] :] if block.only_links] if titles else []
    return len(links) >= _LINKS_IN_AN_INDEX and sum(links) >= 2 * prose


def _is_outside_menus(block: Block) -> bool:
    return not block.in_menu and (not block.named_menu or block.named_menu.holds_content)


def _outside_menus(blocks: Sequence[Block]) -> list[int]:
    for block in blocks:
        if block.named_menu and not block.in_menu:
            if block.only_links:
                block.named_menu.links += len(block.text)
            else:
                block.named_menu.prose += len(block.text)
    return [index for index, block in enumerate(blocks) if _is_outside_menus(block)]


def _repeats_title(block: Block, first: Block) -> bool:
    """A page with no H1 may give its title in a lesser heading. The first block is the `<title>`."""
    return block.markdown.startswith("##") and len(block.text) >= _SHORTEST_TITLE and block.text in first.text


def _after_leading_menu(blocks: Sequence[Block], kept: list[int]) -> list[int]:
    """Skip a long list of links that nothing marks as a menu, with the little text before it, such as a site's name."""
    prose_after = sum(len(blocks[index].text) for index in kept if not blocks[index].only_links)
    # Below the page's last title, a run of links is more likely a list or a table, unless it is very long.
    titles = [at for at, index in enumerate(kept) if blocks[index].markdown.startswith("# ")]
    named = (at for at, index in enumerate(kept) if _repeats_title(blocks[index], blocks[0]))
    title = titles[-1] if titles else next(named, len(kept))
    start = prose_before = links = labels = label_text = 0
    for position, index in enumerate(kept):
        block = blocks[index]
        if block.only_links:
            links += 1
            if links >= max(_LINKS_AFTER_TITLE if position > title else _LINKS_IN_A_MENU, 2 * labels):
                # The short texts among the links were the menu's own headings.
                prose_before -= label_text
                label_text = 0
                if prose_before < min(_MUCH_PROSE, prose_after):
                    start = position + 1
            continue
        if prose_before - label_text >= _MUCH_PROSE:
            break  # the content has begun
        prose_before += len(block.text)
        prose_after -= len(block.text)
        if links and len(block.text) <= _LONGEST_LABEL:
            labels += 1
            label_text += len(block.text)
        else:
            links = labels = label_text = 0
    return kept[start:]
