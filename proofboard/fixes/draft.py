"""Drafting llms.txt for a site. Nothing is written until the user says so."""

import difflib
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from proofboard import config as configs
from proofboard.auditing.audit import Audit, fetching
from proofboard.board import find_root
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import Settings
from proofboard.crawler.state import CrawlState
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.user_files import decode, read_bytes
from proofboard.fixes import llms_text
from proofboard.fixes.site_reader import SiteReader

_LOOKUP_REQUESTS = 20


@dataclass(frozen=True)
class DraftFile:
    """A file's present text and the text that the draft proposes."""

    path: Path
    old: str
    new: str

    @property
    def is_current(self) -> bool:
        return self.old.splitlines() == self.new.splitlines()

    def diff(self) -> Iterator[str]:
        return difflib.unified_diff(self.old.splitlines(), self.new.splitlines(), "now", str(self.path), lineterm="")


@dataclass(frozen=True)
class Drafts:
    """The drafted files, and remarks for the user about them."""

    files: list[DraftFile]
    remarks: list[str]

    def write(self) -> None:
        for file in self.files:
            if file.is_current and file.path.exists():
                continue
            file.path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=file.path.parent) as folder:
                whole = Path(folder) / "draft"
                whole.write_text(file.new, encoding="utf-8", errors="replace", newline="\n")
                whole.replace(file.path.resolve())


def typed_site(url: str, routes: Routes, delay: float) -> tuple[Brand, Settings]:
    """The brand and crawler settings for a URL from the command line."""
    audit = Audit(url, routes=routes, delay=delay)
    return audit.brand, audit.settings


def own_site(board: Path | None, market: str | None, routes: Routes) -> tuple[Brand, Settings]:
    """The brand and crawler settings for a board's own brand."""
    config = configs.load(find_root(board))
    known = [one.id for one in config.markets]
    if market and market not in known:
        raise BadInput(f"The board has no market {market!r}. {suggest(market, known)}")
    own = {one.own for one in config.markets if one.own and market in (None, one.id)}
    if len(own) > 1:
        raise BadInput(f"The board has several own brands ({', '.join(sorted(own))}). Choose one with --market.")
    if not own:
        raise BadInput(
            f"No market has an own brand. Add `own: BRAND_ID` to the market in {configs.CONFIG}, or give a URL."
        )
    return config.brands[own.pop()], config.settings(routes)


def draft(brand: Brand, settings: Settings, output: Path, *, full: bool, max_pages: int) -> Drafts:
    """Draft llms.txt, starting from the local file if there is one, or else from the file that the site serves."""
    local = _text(output)
    with fetching(CrawlState(settings), brand, 3 * max_pages + _LOOKUP_REQUESTS) as fetcher:
        reader = SiteReader(fetcher, max_pages)
        home = reader.home()
        pages = reader.pages()
        served = reader.published()
        old = served.text if served and not output.exists() else local
        url = served.url if served else f"{urls.folder(home.url)}llms.txt"
        name = home.page.meta("og:site_name") or brand.name
        files = [DraftFile(output, old, llms_text.index(old, url, name, home, pages, reader.is_dead))]
        if full:
            beside = output.with_name("llms-full.txt")
            files.append(DraftFile(beside, _text(beside), llms_text.full(name, home, pages)))
    if gaps := sum(llms_text.gaps(file.new) for file in files):
        reader.remarks.append(f"Gaps marked TODO, for you to fill in before you publish: {gaps}.")
    return Drafts(files, reader.remarks)


def _text(path: Path) -> str:
    return decode(read_bytes(path), path) if path.exists() else ""
