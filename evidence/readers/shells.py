"""Whether a page is an app shell: one whose content appears only once JavaScript runs."""

import re

from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.page import ENOUGH_TEXT, Page

_LITTLE_TEXT = 200
_TITLE_AND_A_LINE = 120
_NO_TEXT = 40
_BUNDLE = re.compile(r"(?:^|/)(?:main|app|index|bundle|runtime|chunk|vendor)[\w.~-]{0,60}\.m?js|/_next/|/_nuxt/")


def shell_sign(page: Page) -> str | None:
    """Why a page is an app shell, or None. Length alone is no sign, since real docs have many short pages."""
    if page.has_prose or page.refresh:
        return None
    # Links are a menu, unless the page marks them as its main content.
    own = page.prose if page.main is None else page.main
    is_bare = texts.length(own) < _LITTLE_TEXT
    if page.gap and texts.length(own) < _TITLE_AND_A_LINE and not page.has_preformatted:
        return f"only a title over {page.gap}"
    if not page.runs_scripts:
        return None
    size = page.text_length
    if mount := page.empty_mount:
        # Next.js leaves its template for any widget, so beside links it is no sign that they are a menu.
        beside_menu = mount.in_main and mount.name != "<template>" and texts.length(page.prose) < _NO_TEXT
        if (mount.in_main or not page.main) and (is_bare or beside_menu or size < ENOUGH_TEXT):
            return f"empty {mount.name}"
    if page.asks_for_script and size < _LITTLE_TEXT and not page.main:
        return "asks for JavaScript"
    if page.script_redirect and size < 100:
        return "forwards by script"
    bundled = any(script.get("type") == "module" or _BUNDLE.search(script.get("src", "")) for script in page.scripts)
    if texts.is_only_a_wait(page.text) or (bundled and size < _NO_TEXT):
        return "scripts and no text"
    if texts.is_waiting(own) or (texts.is_waiting(page.prose) and (is_bare or page.prose in own)):
        return "only a loading message"
    if page.main is not None:
        return None if page.main else "no main content"
    has_only_menus = page.outside_menus < min(_NO_TEXT // 2, size)
    return "only a menu" if has_only_menus or (is_bare and page.empty_area and page.hrefs) else None
