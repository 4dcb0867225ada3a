"""Making a board. A file that is already there is never touched."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

import yaml

from proofboard.checks.rubrics.registry import DEFAULT_RUBRIC
from proofboard.config import CONFIG, resolve, to_brand
from proofboard.config.brand_lists import read_brand_list
from proofboard.config.model import BrandEntry, default_id
from proofboard.config.surfaces import parse_id, slug
from proofboard.evidence.records import urls
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.store.checksums import DESKTOP_FILES
from proofboard.evidence.store.repository import Repository
from proofboard.publish.github import SECRET_SCANNING, WORKFLOW, install_source
from proofboard.publish.site_folder import SITE, keep_out_of_git
from proofboard.site_builder.mkdocs.user_config import mkdocs_yml

UNNAMED_MARKET = "Leaderboard"
PRIVATE = "private"
"""The folder for what the publisher keeps to themselves, such as prompts."""
_TEMPLATES = resources.files(__package__) / "templates"
_SAMPLE = {"id": "acme", "name": "Acme (invented: replace it)", "domain": "acme.example"}
# Words in a folder's or file's name that say nothing about the market.
_GENERIC_WORDS = "board boards book brand brands companies competitors data domains export leaderboard list market my "
_GENERIC = frozenset(f"{_GENERIC_WORDS} new proofboard sheet site sites untitled urls websites".split())


@dataclass
class NewBoard:
    """A board's repository, with the files that `init` wrote and those that it found there."""

    repository: Repository
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def starting_config(folder: Path, brand_list: Path | None, market: str | None = None) -> tuple[Json, list[str]]:
    """A config with one market, and the columns of the list that it ignores.

    It leaves out the defaults, so that an upgrade can improve them.
    """
    if market is not None and not _is_id(slug(market)):
        raise BadInput(f"--market {market!r} gives no id for the site's addresses. Use some Latin letters or digits.")
    name = market or _market_name(folder.resolve().name, brand_list.stem if brand_list else "")
    listed = read_brand_list(brand_list) if brand_list else None
    brands = _declarations(listed.entries) if listed else [_SAMPLE]
    config = {
        "title": name,
        "rubric": DEFAULT_RUBRIC,
        "markets": [{"id": slug(name) if _is_id(slug(name)) else "market", "name": name, "brands": brands}],
    }
    return config, listed.ignored if listed else []


def init_board(folder: Path, config: Json, *, workflow: bool = True) -> NewBoard:
    """Make the folder a git repository, and write whichever of a board's starting files it lacks."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file. Name a folder for the board.")
    if not (folder / CONFIG).exists():
        resolve(config, folder)  # so that bad input leaves nothing half made
    files = {
        CONFIG: _template("proofboard.yml") + yaml.safe_dump(config, sort_keys=False, allow_unicode=True),
        "mkdocs.yml": mkdocs_yml(),
        ".gitignore": "".join(f"{pattern}\n" for pattern in (f"/{SITE}/", f"/{PRIVATE}/", *DESKTOP_FILES)),
    }
    if workflow:
        files[WORKFLOW] = _template("workflow.yml").replace("@SOURCE@", install_source() or "")
        files[SECRET_SCANNING] = _template("secret_scanning.yml")
    folder.mkdir(parents=True, exist_ok=True)
    # A folder that holds crawls and no repository is a download of a board, which may be anyone's.
    is_new = not (folder / ".git").exists() and not (folder / RECORD).exists()
    board = NewBoard(Repository.create(folder))
    if is_new:
        board.repository.trust()
    for name, text in files.items():
        path = folder / name
        if path.exists():
            board.kept.append(name)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
            board.written.append(name)
    keep_out_of_git(board.repository, SITE, PRIVATE)
    return board


def _market_name(*candidates: str) -> str:
    """The first of a folder's and a file's names that says something: `vector-databases` gives `Vector databases`."""
    for candidate in candidates:
        words = candidate.replace("_", " ").replace("-", " ").split()
        if any(word.lower().strip("0123456789().") not in ("", *_GENERIC) for word in words):
            return " ".join([words[0][0].upper() + words[0][1:], *words[1:]])
    return UNNAMED_MARKET


def _declarations(entries: Sequence[BrandEntry]) -> list[Json]:
    """Each brand with its id and name written out.

    In a plain list of domains, a brand gets a short id unless another could want the same. A spreadsheet with names
    keeps the default ids, so that `brands:` can later point at that file without renaming anyone.
    """
    only_domains = not any(entry.id or entry.name for entry in entries)
    wanted = Counter(id for entry in entries if only_domains for id in {_short_id(entry), default_id(entry)})
    declared = []
    for entry in entries:
        id = entry.id or (_short_id(entry) if wanted[_short_id(entry)] == 1 else default_id(entry))
        declared.append({"id": id, "name": to_brand(id, entry).name} | entry.model_dump(exclude_defaults=True))
    return declared


def _short_id(entry: BrandEntry) -> str:
    """`bolt` for bolt.example or www.bolt.co.uk. A site on a subdomain or under a path keeps its whole address."""
    host = urls.site(entry.domain)
    label = slug(host.partition(".")[0])
    is_whole_site = host == urls.domain(entry.domain) and urls.path(entry.domain) == "/"
    return label if is_whole_site and _is_id(label) and not label.isdigit() else default_id(entry)


def _is_id(text: str) -> bool:
    try:
        return bool(parse_id(text))
    except ValueError:
        return False


def _template(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")
