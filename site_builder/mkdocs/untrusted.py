"""The part of a stranger's mkdocs.yml that is safe to build: settings that run no code and read no other file.

Everything is left out unless it is listed here, so that a setting which MkDocs adds later is left out too.
"""

from typing import Any

from proofboard.site_builder.mkdocs.user_config import Config, Tagged

_KEYS = frozenset(
    {
        *("site_name", "site_description", "site_author", "site_url", "site_dir", "copyright", "repo_url", "repo_name"),
        *("edit_uri", "nav", "extra", "extra_css", "strict", "validation", "use_directory_urls", "docs_dir"),
        *("exclude_docs", "draft_docs", "not_in_nav", "theme", "plugins", "markdown_extensions"),
    }
)
_THEME_KEYS = frozenset({"name", "language", "direction", "features", "palette", "font", "icon", "logo", "favicon"})
_EXTENSIONS = frozenset(
    {
        *("abbr", "admonition", "attr_list", "def_list", "fenced_code", "footnotes", "md_in_html", "meta", "nl2br"),
        *("sane_lists", "smarty", "tables", "toc", "pymdownx.betterem", "pymdownx.caret", "pymdownx.details"),
        *("pymdownx.highlight", "pymdownx.inlinehilite", "pymdownx.keys", "pymdownx.mark", "pymdownx.smartsymbols"),
        *("pymdownx.superfences", "pymdownx.tabbed", "pymdownx.tasklist", "pymdownx.tilde"),
    }
)
_PLUGINS = frozenset({"search"})
_MAX_VALUES = 100_000


def safe_part(config: Config, left_out: list[str]) -> Config:
    """The safe settings. The names of the others are added to `left_out`."""
    safe = _only(config, _KEYS, "", left_out)
    if isinstance(safe.get("theme"), dict):
        safe["theme"] = _only(safe["theme"], _THEME_KEYS, "theme.", left_out)
    for key, names in (("plugins", _PLUGINS), ("markdown_extensions", _EXTENSIONS)):
        if key in safe:
            chosen = _only(by_name(safe[key]), names, f"{key}: ", left_out)
            safe[key] = [{name: _options(name, options, left_out)} for name, options in chosen.items()]
    for key in [key for key, value in safe.items() if not _is_plain(value)]:
        left_out.append(f"{key} (it has a YAML tag)")
        del safe[key]
    return safe


def by_name(entries: Any) -> Config:
    """Plugins or extensions with their options. MkDocs takes them as a list or as a mapping."""
    found: Config = {}
    for entry in entries if isinstance(entries, list) else [entries]:
        found |= entry if isinstance(entry, dict) else {entry if isinstance(entry, str) else "a tagged entry": None}
    return found


def _only(given: Config, allowed: frozenset[str], prefix: str, left_out: list[str]) -> Config:
    left_out += [f"{prefix}{key}" for key in given if key not in allowed]
    return {key: value for key, value in given.items() if key in allowed}


def _options(name: str, options: Any, left_out: list[str]) -> Config:
    """An option that is text may name a file or a class."""
    given = options if isinstance(options, dict) else {}
    kinds = (int, str) if name == "toc" else (int,)
    return _only(given, frozenset(k for k, value in given.items() if isinstance(value, kinds)), f"{name}.", left_out)


def _is_plain(value: Any) -> bool:
    """YAML aliases can make a value endless, so only so many of its parts are looked at."""
    waiting = [value]
    for _ in range(_MAX_VALUES):
        if not waiting:
            return True
        part = waiting.pop()
        if isinstance(part, Tagged):
            break
        if isinstance(part, dict):
            waiting += [*part, *part.values()]
        elif isinstance(part, list | tuple | set):
            waiting += part
    return False
