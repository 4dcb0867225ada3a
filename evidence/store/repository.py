"""Reading a board's git repository, with no checkout."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import IO

from proofboard.evidence.records.errors import BadInput, CorruptEvidence
from proofboard.evidence.store.git_command import OFFLINE, GitFailed, run_git
from proofboard.evidence.store.objects import Child, ObjectReader

_TRUSTED = "crawled"  # the name under which clones of version 0.2 hold their trust
_ONLINE_COMMANDS = ("fetch", "ls-remote", "push")
_REPACKING_COMMANDS = ("gc", "maintenance", "repack")
# What `git clone` writes, and an identity. None of these can name a program.
_PLAIN_SETTING = re.compile(
    r"core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)"
    r"|remote\..+\.(url|fetch|promisor|partialclonefilter)|(branch|extensions|user)\..+"
)


@dataclass(frozen=True)
class TreeEntry:
    """A file or folder of a commit, by its path in the board."""

    mode: str
    id: str
    path: str


class Repository:
    """A board's git repository. It may be a stranger's, so reading it runs no program that it names."""

    def __init__(self, root: Path, objects: ObjectReader | None = None) -> None:
        self.root = root.resolve()
        self.git_dir, self.common_dir = _git_folders(root)
        self._environment = {} if self._is_plain_partial_clone() else OFFLINE
        self._objects = objects or ObjectReader(self.root, self._environment)
        self._tree = lru_cache(maxsize=4096)(partial(_tree_id, self._objects))

    @classmethod
    def create(cls, root: Path) -> "Repository":
        if not (root / ".git").exists():
            # Whatever the user's default is: not every host takes SHA-256 repositories.
            run_git(root, ("init", "--quiet", "--initial-branch=main", "--object-format=sha1"))
        return cls(root)

    def close(self) -> None:
        self._objects.close()

    @property
    def private_dir(self) -> Path:
        """The folder for files that are never committed, such as the lock and a crawl in progress."""
        return self.git_dir / "proofboard"

    @property
    def is_trusted(self) -> bool:
        """Whether the user lets this very clone run the board's code, and send tokens where the board says."""
        marker = self.private_dir / _TRUSTED
        return marker.is_file() and marker.read_bytes() == self._identity()

    def trust(self) -> None:
        self.private_dir.mkdir(exist_ok=True)
        (self.private_dir / _TRUSTED).write_bytes(self._identity())

    def git(
        self,
        *arguments: str,
        env: Mapping[str, str] | None = None,
        istream: IO[bytes] | None = None,
        timeout: float | None = None,
    ) -> str:
        """What a git command prints. Raises GitFailed."""
        if arguments[0] in _REPACKING_COMMANDS:
            self.close()  # Windows cannot delete a pack that our reader holds open
        environment = {} if arguments[0] in _ONLINE_COMMANDS else self._environment
        return run_git(self.root, arguments, {**environment, **(env or {})}, istream, timeout)

    def ask(self, *arguments: str) -> str | None:
        """What a git command prints, or None if it fails."""
        try:
            return self.git(*arguments)
        except GitFailed:
            return None

    def commit_id(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def parents(self, commit: str) -> list[str]:
        """The parents of a commit, given by its id, that this clone holds."""
        named = [line.removeprefix("parent ") for line in self._header(commit) if line.startswith("parent ")]
        return [] if self.is_cut_at(commit) else named

    def author_time(self, commit: str) -> int | None:
        """When git says that a commit was first made, in seconds since 1970. A rebase leaves it as it was."""
        for line in self._header(commit):
            if match := re.fullmatch(r"author .*> (\d{1,11}) [+-]\d+", line):
                return int(match[1])
        return None

    def commits_changing(self, path: str, tip: str, *options: str) -> list[str]:
        """The commits up to `tip` that changed a file. The options are those of `git rev-list`."""
        return self.git("rev-list", *options, tip, "--", path).split()

    def changed_files(self, older: str, newer: str, *paths: str) -> list[str]:
        """The files that differ between two commits."""
        listing = self.git("diff-tree", "-r", "-z", "--name-only", older, newer, "--", *paths)
        return [name for name in listing.split("\0") if name]

    def uncommitted_files(self, *paths: str) -> list[str]:
        """The files of the work tree and the index that differ from HEAD, ignored ones included."""
        status = self.git("status", "--porcelain", "-z", "--no-renames", "-uall", "--ignored", "--", *paths)
        return [row[3:] for row in status.split("\0") if row]

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", older, newer) is not None

    @property
    def is_shallow(self) -> bool:
        return (self.common_dir / "shallow").exists()

    def is_cut_at(self, commit: str) -> bool:
        """Whether this is a shallow clone whose history stops at the commit."""
        return self.is_shallow and commit.encode() in (self.common_dir / "shallow").read_bytes().split()

    def prefetch(self, commits: Iterable[str], is_wanted: Callable[[str], bool]) -> None:
        """Say which folders and files will be read, so that a repository which lacks them can fetch them together."""

    def read(self, commit: str, path: str) -> bytes:
        data = self.find(commit, path)
        if data is None:
            raise CorruptEvidence(f"{path} is missing from commit {commit[:10]}. Run `proofboard verify` for details.")
        return data

    def find(self, commit: str, path: str) -> bytes | None:
        """A file's bytes in a commit, or None if it has no such file."""
        name = self._object_name(commit, path)
        return self._objects.read(name, "blob") if name else None

    def file_id(self, commit: str, path: str) -> str | None:
        """Git's id for a file. Two files have the same bytes exactly when their ids are equal."""
        name = self._object_name(commit, path)
        return self._objects.identify(name, "blob") if name else None

    def folder_id(self, commit: str, path: str) -> str | None:
        """Git's id for a folder. Two folders hold the same files exactly when their ids are equal."""
        return self._tree(commit, path)

    def children(self, commit: str, folder: str) -> Mapping[str, Child]:
        """The files and folders directly in a folder, by name. It starts no process, unlike `entries`."""
        tree = self._tree(commit, folder)
        return self._objects.children(tree) if tree else {}

    def entries(self, commit: str, *paths: str, recursive: bool = True) -> Iterator[TreeEntry]:
        listing = self.git("ls-tree", "-z", *(["-r"] if recursive else []), commit, "--", *paths)
        for row in filter(None, listing.split("\0")):
            details, _, path = row.partition("\t")
            mode, _, id = details.split()
            yield TreeEntry(mode, id, path)

    def _object_name(self, commit: str, path: str) -> str | None:
        folder, _, name = path.rpartition("/")
        tree = self._tree(commit, folder)
        return self._objects.name_in(tree, name) if tree and name not in ("", ".", "..") else None

    def _header(self, commit: str) -> list[str]:
        data = self._objects.read(commit, "commit") or b""
        return data.partition(b"\n\n")[0].decode(errors="replace").split("\n")

    def _identity(self) -> bytes:
        """A folder's inode number changes when it is copied, so a marker that arrives in an archive is void."""
        return b"%d\n" % self.private_dir.stat().st_ino

    def _is_plain_partial_clone(self) -> bool:
        """Whether git must fetch files as they are read, and can do so without obeying a stranger's settings."""
        if not any(self.common_dir.glob("objects/pack/*.promisor")):
            return False
        rows = run_git(self.root, ("config", "--list", "--name-only", "--show-scope")).splitlines()
        own = (row.partition("\t")[2] for row in rows if row.startswith(("local", "worktree")))
        return all(map(_PLAIN_SETTING.fullmatch, own))


def _git_folders(root: Path) -> tuple[Path, Path]:
    """The git folder of the work tree or bare repository at `root`, and the one that it shares with other trees."""
    if (root / ".git").exists() or (root / "HEAD").is_file():
        try:
            found = run_git(root, ("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"))
        except GitFailed as error:
            raise BadInput(f"git cannot open the repository in {root}. {error}") from error
        own, common = (Path(line).resolve() for line in found.splitlines())
        if (root / ".git").is_file() or own in ((root / ".git").resolve(), root.resolve()):
            return own, common
    raise BadInput(f"{root} is not a board's git repository. Make it one: proofboard init {root}")


def _tree_id(objects: ObjectReader, commit: str, folder: str) -> str | None:
    tree = objects.identify(f"{commit}^{{tree}}", "tree")
    for step in folder.split("/") if folder else ():
        name = objects.name_in(tree, step) if tree and step not in ("", ".", "..") else None
        tree = objects.identify(name, "tree") if name else None
    return tree
