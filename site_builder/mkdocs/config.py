"""The user's mkdocs.yml, completed with what a board needs."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import yaml
from mkdocs.config.defaults import MkDocsConfig

from proofboard.evidence.records.crawl import Publication
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.site_builder.mkdocs.user_config import Config, invalid, mkdocs_yml, nav_entries, plain
from proofboard.site_builder.mkdocs.user_project import UserProject
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import for_theme, label, web_address

log = logging.getLogger("proofboard")

_SHAPES = {"nav": list, "extra": dict, "extra_css": list, "extra_javascript": list, "hooks": list}
_MENU_ORDER = ("Overview", "Leaderboard", "Leaderboards", "Brands", "Compare", "Editions", "Changes", "Method", "Data")


def site_url(user: UserProject, publication: Publication) -> str | None:
    """The address that the site is built for, ending in a slash."""
    if url := web_address(publication.url) or web_address(str(plain(user.config.get("site_url")) or "")):
        return url.rstrip("/") + "/"
    log.warning(
        "proofboard.yml has no `url`, so the site has no sitemap and no canonical links, and its feeds and badge "
        "snippets have relative links that do not work elsewhere. Set `url` to the address where you publish it."
    )
    return None


def complete_config(user: UserProject, publication: Publication) -> Config:
    """Everything but the settings that depend on which pages there are."""
    config: Config = {"site_name": for_theme(publication.title), "plugins": [], **_known_settings(user)}
    for key, shape in _SHAPES.items():
        if not isinstance(plain(config.get(key, shape())), shape):
            raise invalid(user.config_path, f"`{key}` must be a {'list' if shape is list else 'set of keys'}")
    if plain(config.get("use_directory_urls")) is False:
        raise BadInput(
            f"{user.config_path}: `use_directory_urls: false` would change the addresses that people cite. Remove it."
        )
    config.pop("site_dir", None)
    if publication.url:
        config["site_url"] = publication.url
    if "hooks" in config:
        config["hooks"] = [str(user.board.absolute() / str(plain(hook))) for hook in plain(config["hooks"])]
    # The board's come first, so that the user's can override them.
    config["extra_css"] = [paths.STYLESHEET, *plain(config.get("extra_css", []))]
    config["extra_javascript"] = [paths.SCRIPT, *plain(config.get("extra_javascript", []))]
    config["theme"] = _theme(user)
    return config


def _known_settings(user: UserProject) -> Config:
    known = set(MkDocsConfig())
    for key in user.config.keys() - known:
        problem = f"MkDocs has no setting `{key}`"
        if plain(user.config.get("strict")):
            raise invalid(user.config_path, problem)
        log.warning("%s: %s, so it has no effect. %s", user.config_path, problem, suggest(str(key), known))
    return {key: value for key, value in user.config.items() if key in known}


def _theme(user: UserProject) -> Config:
    given = user.config.get("theme", {})
    # Left alone, Material would load its fonts from a third party. `variant` is Zensical's name for Material's look.
    theme = {"name": "material", "variant": "classic", "font": False}
    theme |= given if isinstance(given, dict) else {"name": given}
    if plain(theme["name"]) != "material":
        raise BadInput(
            f"{user.config_path}: a board's pages need the Material theme, not {theme['name']!r}. Set `name: material`."
        )
    for key in ("logo", "favicon"):
        name = plain(theme.get(key))
        if _is_missing(name, user):
            log.warning(
                "%s: theme.%s is %s, which is not in docs/, so the site shows the default %s. Add the file there.",
                user.config_path,
                key,
                name,
                key,
            )
            del theme[key]
    icons = theme.get("icon") or {}
    if isinstance(icons, dict):
        theme["icon"] = {"logo": "material/check-decagram", **icons}
    # The board's pages are wide and hide the side menu, so the tabs are their only menu.
    features = theme.get("features") or []
    if isinstance(features, list) and "navigation.tabs" not in features:
        theme["features"] = [*features, "navigation.tabs"]
    return {"favicon": "assets/proofboard.svg", **theme, "palette": _palette(theme.get("palette") or {})}


def _palette(given: Any) -> Any:
    """Colours that name no scheme apply to both the light and the dark one."""
    if not isinstance(given, dict) or "scheme" in given:
        return given
    return [scheme | given for scheme in yaml.safe_load(mkdocs_yml())["theme"]["palette"]]


def _is_missing(name: Any, user: UserProject) -> bool:
    if not isinstance(name, str) or name.startswith("/") or ":" in name or name == "assets/images/favicon.png":
        return False
    return name.removeprefix("./") not in {*user.published, *user.overrides, "assets/proofboard.svg"}


def navigation(board_entries: Mapping[str, str], given: list[Any] | None, user_pages: Sequence[str]) -> list[Any]:
    """The menu: the board's entries (title to source file), then the user's. Those that the user has placed stay."""
    theirs = _by_folder(user_pages) if given is None else given
    placed = {target for _, target in nav_entries(theirs)}
    titles = sorted(
        board_entries, key=lambda title: _MENU_ORDER.index(title) if title in _MENU_ORDER else len(_MENU_ORDER)
    )
    ours = [{title: board_entries[title]} for title in titles if board_entries[title] not in placed]
    starts_with_home = any(target == board_entries["Overview"] for _, target in nav_entries(theirs[:1]))
    return [theirs[0], *ours, *theirs[1:]] if starts_with_home else [*ours, *theirs]


def _by_folder(pages: Sequence[str]) -> list[Any]:
    sections: dict[str, list[str]] = {}
    for page in pages:
        sections.setdefault(page.partition("/")[0] if "/" in page else "", []).append(page)
    loose = sections.pop("", [])
    return [*loose, *({for_theme(label(folder)): inside} for folder, inside in sections.items())]
