"""The newest commit that this user has seen of each board, and where the cache keeps it."""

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

    def __init__(self, names: Iterable[str]) -> None:
        self._files = [cache_path(name, "seen") for name in names]
        self.seen = list(dict.fromkeys(found[0] for file in self._files if (found := _read(file))))

    def rewrite(self, repository: Repository, commit: str | None) -> Rewrite | None:
        """A branch must hold both the page's commit and the one that was seen. A side branch cannot stand in."""
        branches = branches_with(repository, commit)
        for seen in self.seen:
            known = branches_with(repository, seen) if repository.commit_id(seen) else []
            if not set(known) & set(branches):
                return Rewrite(seen, commit or next(iter(branches), None))
        return None

    def remember(self, repository: Repository, commit: str) -> None:
        """The newest commit that all branches of this history share, since a side branch may be deleted."""
        branches = set.intersection(*(set(branches_with(repository, one)) for one in (commit, *self.seen)))
        newest = repository.git("merge-base", "--octopus", *sorted(branches)[:100]) if branches else commit
        for file in self._files:
            draft = file.with_suffix(".new")
            draft.write_text(newest)
            draft.replace(file)

    def forget(self) -> None:
        for file in self._files:
            file.unlink(missing_ok=True)
        self.seen = []


def branches_with(repository: Repository, commit: str | None) -> list[str]:
    """The tips of the branches whose history holds a commit, newest first. With None, those of all."""
    holding = [f"--contains={commit}"] if commit else []
    listing = ("for-each-ref", "--format=%(objectname)", "--sort=-committerdate", *holding)
    return repository.git(*listing, "refs/heads", "refs/remotes").split()


def _read(file: Path) -> re.Match[str] | None:
    return _COMMIT.fullmatch(file.read_text()) if file.exists() else None
