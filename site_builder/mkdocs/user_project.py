"""What the publisher adds to the site: mkdocs.yml, their own pages and files, and their theme overrides."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from mkdocs.structure.files import File
from mkdocs.utils.meta import get_data
from pathspec import GitIgnoreSpec

from proofboard.evidence.records.errors import BadInput
from proofboard.site_builder.mkdocs.untrusted import by_name, safe_part
from proofboard.site_builder.mkdocs.user_config import FILE, invalid, nav_entries, plain, read_config
from proofboard.site_builder.rendering.formatting import label

_ALWAYS_EXCLUDED = [".*", "/templates/"]  # by MkDocs
_HEADING = re.compile(r"^# +(.+?)[ #]*$", re.MULTILINE)


@dataclass(frozen=True)
class UserPage:
    """A Markdown page of the publisher's own."""

    source: str
    """Its path under docs/."""
    path: str
    title: str
    description: str
    markdown: str
    meta: dict[str, Any]


class UserProject:
    """The publisher's settings and files. An untrusted board gives only those that run no code and stay inside it."""

    def __init__(self, board: Path, *, trusted: bool) -> None:
        self.board = board
        self.config_path = board / FILE
        self._trusted = trusted
        self.left_out: list[str] = []
        """What a trusted clone would get as well."""
        config = read_config(board, trusted=trusted)
        self.config = config if trusted else safe_part(config, self.left_out)
        theme = self.config.get("theme")
        self.docs_dir = self._folder("docs_dir", self.config.get("docs_dir"), "docs")
        self.custom_dir = self._folder("theme.custom_dir", theme.get("custom_dir") if isinstance(theme, dict) else None)
        self.docs = dict(self._files(self.docs_dir))
        """Every file under docs/, by its path there."""
        self.overrides = dict(self._files(self.custom_dir))
        self.excluded = GitIgnoreSpec.from_lines([*_ALWAYS_EXCLUDED, *self.patterns("exclude_docs", "draft_docs")])
        files = [File(name, None, "", True) for name in self.docs if not self.excluded.match_file(name)]
        self.published = {file.dest_uri: file.src_uri for file in files}
        """The source of each file that the site gets from docs/."""
        self._titles = {target: title for title, target in nav_entries(self.config.get("nav")) if title}
        pages = [file for file in files if file.is_documentation_page()]
        self.pages = {file.src_uri: self._page(file) for file in pages if self.published[file.dest_uri] == file.src_uri}

    @property
    def has_search(self) -> bool:
        return not {"search", "material/search"}.isdisjoint(by_name(self.config.get("plugins", [])))

    def patterns(self, *keys: str) -> list[str]:
        return [line for key in keys for line in str(plain(self.config.get(key)) or "").splitlines()]

    def _folder(self, key: str, given: Any, default: str | None = None) -> Path | None:
        name = plain(given) or default
        if not name:
            return None
        folder = self.board / str(name)
        if not self._is_allowed(folder):
            return None
        if given and not folder.is_dir():
            raise invalid(self.config_path, f"{key}: {folder} is not a folder")
        return folder

    def _is_allowed(self, path: Path) -> bool:
        if self._trusted:
            return True
        real = Path(os.path.realpath(path))
        board = self.board.resolve()
        if real.is_relative_to(board) and real != board and ".git" not in map(str.lower, real.relative_to(board).parts):
            return True
        self.left_out.append(f"{path} (it leads out of the board's own files)")
        return False

    def _files(self, folder: Path | None) -> Iterator[tuple[str, Path]]:
        for parent, folders, names in os.walk(folder, followlinks=self._trusted) if folder else ():
            folders.sort()
            if not self._trusted:
                inside = (Path(parent, name) for name in folders)
                self.left_out += [f"{path} (a link)" for path in inside if path.is_symlink()]
            # Of a README and an index in one folder, MkDocs publishes the index.
            for name in sorted(names, key=lambda name: (Path(name).stem != "README", name)):
                file = Path(parent, name)
                if self._is_allowed(file) and file.is_file():
                    yield file.relative_to(folder or "").as_posix(), file

    def _page(self, file: File) -> UserPage:
        source = self.docs[file.src_uri]
        try:
            markdown, meta = get_data(source.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError as error:
            raise BadInput(f"{source} is not UTF-8 text. Save it as UTF-8.") from error
        heading = _HEADING.search(markdown)
        title = self._titles.get(file.src_uri) or meta.get("title") or (heading and heading[1])
        description = meta.get("description") or plain(self.config.get("site_description")) or ""
        path = file.dest_uri.removesuffix("index.html")
        return UserPage(
            file.src_uri, path, str(title or label(PurePosixPath(file.src_uri).stem)), str(description), markdown, meta
        )
