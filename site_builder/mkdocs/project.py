"""Writing a board's site as an ordinary MkDocs project, which MkDocs and Zensical both build with no plugin."""

import re
import shutil
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from urllib.parse import quote

from proofboard.evidence.records.errors import BadInput
from proofboard.site_builder.contents import contents
from proofboard.site_builder.mkdocs.config import complete_config, navigation, site_url
from proofboard.site_builder.mkdocs.page_source import page_source
from proofboard.site_builder.mkdocs.user_config import FILE, Config, dump_config, plain
from proofboard.site_builder.mkdocs.user_project import UserProject
from proofboard.site_builder.model.context import INTRO, Asset, BuildContext, Page
from proofboard.site_builder.outputs.discovery import SitemapEntry, discovery_files
from proofboard.site_builder.outputs.markdown_copy import markdown_copy
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.formatting import moment, web_address
from proofboard.site_builder.rendering.renderer import Renderer

DOCS = "docs"
OVERRIDES = "overrides"
HEADER = "# Written by `proofboard build --stage`, which replaces this file, docs/ and overrides/ each time.\n"
USER_MAIN = "user-main.html"
"""Where the user's own main.html goes. The board's extends it."""
_TEMPLATE_SYNTAX = re.compile(r"\{(?=[{%#])")


@dataclass(frozen=True)
class Project:
    """A project that has been written."""

    folder: Path
    config: Config
    url: str | None


def write_project(context: BuildContext, user: UserProject, folder: Path, *, copies: Path | None = None) -> Project:
    """Write mkdocs.yml, docs/ and overrides/ into an empty folder.

    MkDocs turns every Markdown file under docs/ into HTML, so the pages' Markdown copies are static templates of the
    theme. It walks all files once for each of those. A caller that will put them in the site itself can avoid that
    cost by naming a folder in `copies`, which then also gets each brand's badges, feeds and other plain files.
    """
    given = context.publication
    publication = replace(
        given, url=site_url(user, given), repository=web_address(given.repository), contact=web_address(given.contact)
    )
    config = complete_config(user, publication)
    writer = _Writer(Renderer(replace(context, publication=publication)), user, folder, copies)
    for piece in contents(writer.renderer):
        if isinstance(piece, Page):
            writer.add_page(piece)
        else:
            writer.add_asset(piece)
    writer.add_user_files()
    for asset in discovery_files(writer.renderer, writer.listed):
        writer.add_asset(asset)
    writer.add_theme()
    config = writer.finish(config)
    _write(folder / FILE, HEADER + dump_config(config))
    return Project(folder, config, publication.url)


class _Writer:
    def __init__(self, renderer: Renderer, user: UserProject, folder: Path, copies: Path | None) -> None:
        self.renderer = renderer
        self._user = user
        self._copies = copies
        self._docs = folder / DOCS
        self._overrides = folder / OVERRIDES
        self._url = renderer.context.publication.url
        self._searchable = user.has_search
        self._user_pages = dict(user.pages)
        self._menu: dict[str, str] = {}
        self._static: list[str] = []
        self._sources: set[str] = set()
        self.listed: list[SitemapEntry] = []

    def add_page(self, page: Page) -> None:
        theirs = self._user.published.get(f"{page.path}index.html")
        intro = self._user_pages.pop(theirs, None) if theirs and INTRO in page.html else None
        if theirs and not intro:
            raise BadInput(f"{self._user.docs[theirs]} would replace the board's own page at /{page.path}. Rename it.")
        source = intro.source if intro else page.path + paths.MARKDOWN
        self._add_source(source, page_source(page, self._url, intro, searchable=self._searchable))
        self.renderer.published.add(f"{page.path}index.html")
        if page.menu:
            self._menu[page.menu] = source
        if page.has_markdown:
            self.add_asset(Asset(page.path + paths.MARKDOWN, markdown_copy(page, self._url)))
        if page.listed:
            copy = page.path + paths.MARKDOWN if page.has_markdown else page.path
            self.listed.append(SitemapEntry(page.path, copy, page.title, page.description, page.modified))

    def add_asset(self, asset: Asset) -> None:
        """A file of the user's under docs/, such as a robots.txt, wins."""
        theirs = self._user.published.get(asset.path)
        self.renderer.published.add(asset.path)
        if asset.path == paths.SITEMAP:  # the theme has a template of this name, which would overwrite a file
            text = _verbatim(self._user.docs[theirs].read_text(encoding="utf-8")) if theirs else asset.text
            _write(self._overrides / asset.path, text)
        elif theirs:
            return
        elif isinstance(asset.text, str) and asset.path.endswith(".md"):
            self._add_copy(asset.path, asset.text)
        elif self._copies and asset.path.startswith(paths.MARKETS) and "/brands/" in asset.path:
            _write(self._copies / asset.path, asset.text)
        else:
            self._add_source(asset.path, asset.text)

    def add_user_files(self) -> None:
        for name, file in self._user.docs.items():
            if name not in self._sources:
                _copy(file, self._docs / name)
        for page in self._user_pages.values():
            self._add_copy(page.source, page.markdown)
            self.listed.append(SitemapEntry(page.path, page.source, page.title, page.description, None))

    def add_theme(self) -> None:
        for file in (resources.files("proofboard.site_builder") / "templates" / "theme").iterdir():
            _write(self._overrides / file.name, file.read_bytes())
        for name, source in self._user.overrides.items():
            _copy(source, self._overrides / (USER_MAIN if name == "main.html" else name))

    def finish(self, config: Config) -> Config:
        """The configuration, with the settings that depend on what was written."""
        user = self._user
        latest = self.renderer.latest
        static = [*(config["theme"].get("static_templates") or ()), *self._static]
        facts = {
            "commit": paths.short(latest.commit),
            "time": moment(latest.record.time),
            "markdown": {quote(page.path): quote(page.source) for page in self._user_pages.values()},
        }
        folders = sorted({source.partition("/")[0] for source in self._sources if "/" in source})

        return {
            **config,
            "docs_dir": DOCS,
            "nav": navigation(self._menu, plain(config.get("nav")), list(self._user_pages)),
            "not_in_nav": "\n".join([*(f"/{folder}/" for folder in folders), *user.patterns("not_in_nav")]),
            **{key: "\n".join(rules) for key, rules in self._exclusions().items()},
            "extra": {**plain(config.get("extra", {})), "proofboard": facts},
            "theme": {**config["theme"], "custom_dir": OVERRIDES, "static_templates": static},
        }

    def _exclusions(self) -> dict[str, list[str]]:
        """The user's patterns, which must not take out the board's files, and the theme's files that no page loads."""
        ours = sorted(name for name in self._sources if not name.startswith(paths.MARKETS))
        kept = [f"!/{paths.MARKETS}**", *(f"!/{name}" for name in self._user.excluded.match_files(ours))]
        rules = {}
        for key in ("exclude_docs", "draft_docs"):
            if patterns := self._user.patterns(key):
                rules[key] = [*patterns, *kept]
        unused = ["/assets/javascripts/**/*.min.js.map", "/assets/stylesheets/*.min.css.map"]
        if not self._searchable:
            unused.append("/assets/javascripts/lunr/")
        rules["exclude_docs"] = [*unused, *rules.get("exclude_docs", ())]
        return rules

    def _add_source(self, name: str, content: str | bytes) -> None:
        self._sources.add(name)
        _write(self._docs / name, content)

    def _add_copy(self, path: str, text: str) -> None:
        if self._copies:
            _write(self._copies / path, text)
        else:
            self._static.append(path)
            _write(self._overrides / path, _verbatim(text))


def _verbatim(text: str) -> str:
    """A template that prints the text. Template engines drop the last newline."""
    return _TEMPLATE_SYNTAX.sub('{{ "{" }}', text) + "\n"


def _write(path: Path, content: str | bytes) -> None:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        path.write_bytes(data)
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
