"""The newest commit that this user has seen of each board, and where the cache keeps it."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from proofboard.evidence.records.formats import sha256
from proofboard.evidence.store.repository import Repository

_COMMIT = re.compile(r"[0-9a-f]{40,64}")


def cache_folder() -> Path:
    """Holds the partial clones, and what is remembered."""
    return platformdirs.user_cache_path("proofboard", appauthor=False) / "boards"


def cache_path(name: str, ending: str) -> Path:
    """Where the cache keeps something about a site or a repository. One board has many spellings."""
    plain = name.split("://")[-1].rstrip("/").removesuffix(".git")
    return cache_folder() / f"{sha256(plain.encode(errors='surrogateescape'))[:32]}.{ending}"


@dataclass(frozen=True)
class Rewrite:
    """A commit that was seen before, and a later one whose history lacks it."""

    seen: str
    now: str | None
    """None if the repository is empty."""


class Memory:
    """A board is known by its site and by its repository, so that changing one of them does not wipe the slate."""

    def __init__(self, sites: Iterable[str], repository: str | None) -> None:
        site_files = [cache_path(site, "seen") for site in sites]
        self._files = [*site_files, *([cache_path(repository, "seen")] if repository else [])]
        self._of_site = _read(site_files)
        self.seen = _read(self._files)

    def rewrite(self, repository: Repository, commit: str | None) -> Rewrite | None:
        """A site must stay on the branch that was seen. A repository may hold another board on another branch."""
        own = branches_with(repository, commit)
        for seen in self.seen:
            holding = set(branches_with(repository, seen) if repository.commit_id(seen) else ())
            if not (holding.intersection(own) if seen in self._of_site else holding):
                return Rewrite(seen, commit or next(iter(own), None))
        return None

    def newest_published(self, repository: Repository, commit: str) -> str:
        """The newest commit that all branches of this history share, since a side branch may be deleted."""
        branches = set.intersection(*(set(branches_with(repository, one)) for one in (commit, *self._of_site)))
        return repository.git("merge-base", "--octopus", *sorted(branches)[:100]) if branches else commit

    def remember(self, repository: Repository, commit: str) -> None:
        if any(repository.is_ancestor(commit, seen) and seen != commit for seen in self._of_site):
            return
        for file in self._files:
            draft = file.with_suffix(f".{os.getpid()}")
            draft.write_text(commit)
            draft.replace(file)

    def forget(self) -> None:
        for file in self._files:
            file.unlink(missing_ok=True)
        self._of_site, self.seen = [], []


def branches_with(repository: Repository, commit: str | None) -> list[str]:
    """The tips of the branches whose history holds a commit, newest first. With None, those of all."""
    holding = [f"--contains={commit}"] if commit else []
    listing = ("for-each-ref", "--format=%(objectname)", "--sort=-committerdate", *holding)
    return repository.git(*listing, "refs/heads", "refs/remotes").split()


def _read(files: Iterable[Path]) -> list[str]:
    texts = (file.read_text() for file in files if file.exists())
    return list(dict.fromkeys(filter(_COMMIT.fullmatch, texts)))
