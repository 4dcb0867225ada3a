"""The site's menu, as MkDocs' `nav`. Every page repeats it, so it stays short however large the board."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from proofboard.site_builder.rendering.formatting import for_theme, label

_ORDER = ("Overview", "Leaderboard", "Leaderboards", "Brands", "Compare", "Editions", "Changes", "Method", "Data")


def navigation(board_entries: Mapping[str, str], given: list[Any] | None, user_pages: Sequence[str]) -> list[Any]:
    """The board's entries (title to source file), then the user's. Those that the user has placed stay there."""
    theirs = _by_folder(user_pages) if given is None else given
    placed = {target for _, target in entries(theirs)}
    titles = sorted(board_entries, key=lambda title: _ORDER.index(title) if title in _ORDER else len(_ORDER))
    ours = [{title: board_entries[title]} for title in titles if board_entries[title] not in placed]
    starts_with_home = any(target == board_entries["Overview"] for _, target in entries(theirs[:1]))
    return [theirs[0], *ours, *theirs[1:]] if starts_with_home else [*ours, *theirs]


def entries(nav: Any, title: str | None = None) -> Iterator[tuple[str | None, str]]:
    """The title and the target of each entry, at any depth."""
    if isinstance(nav, str):
        yield title, nav
    elif isinstance(nav, dict):
        for name, item in nav.items():
            yield from entries(item, name)
    elif isinstance(nav, list):
        for item in nav:
            yield from entries(item)


def _by_folder(pages: Sequence[str]) -> list[Any]:
    sections: dict[str, list[str]] = {}
    for page in pages:
        sections.setdefault(page.partition("/")[0] if "/" in page else "", []).append(page)
    loose = sections.pop("", [])
    return [*loose, *({for_theme(label(folder)): inside} for folder, inside in sections.items())]
