"""Our partial clone of a board, which holds every commit and only the folders and files that were read.

Git would fetch each missing object by itself, with the user's logins, and would report a failure as a missing file.
So its lazy fetching stays off, and all objects come through `Remote`.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from proofboard.evidence.records.errors import CannotRun, CorruptEvidence
from proofboard.evidence.store.git_command import OFFLINE, GitFailed, run_git
from proofboard.evidence.store.objects import FOLDER_MODE, SUBMODULE_MODE, ObjectReader, StoredObject
from proofboard.evidence.store.repository import Repository
from proofboard.verify.address.limits import Limits
from proofboard.verify.address.remote import NAME, Remote, Settings

_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no")
_BRANCHES = ("--prune", NAME, f"+refs/heads/*:refs/remotes/{NAME}/*")
_FILTERS = ("--filter=tree:0", "--filter=blob:none", "--no-filter")
"""A server with no filters ignores them, but one that allows only some refuses the others."""
_WITHOUT_HAVES = (("fetch.negotiationAlgorithm", "noop"),)
"""Told which commits we have, a server would leave out all that they hold."""
_MOST_PACKS = 200
_MOST_PATHS = 2_000_000
"""A few trees that name each other again and again would otherwise be walked for ever."""
_ROOT_OF = re.compile(r"([0-9a-f]+)\^\{tree\}")


class Download:
    """Fetches objects into a bare repository, within the limits."""

    def __init__(self, folder: Path, remote: Remote, limits: Limits) -> None:
        self.folder = folder
        self.limits = limits
        self._remote = remote
        self._filter = _FILTERS[0]
        if not (folder / "HEAD").exists():
            folder.mkdir(exist_ok=True)
            run_git(folder, ("init", "--quiet", "--bare", "--template=", f"--object-format={remote.object_format}"))
        if len(list(folder.glob("objects/pack/*.pack"))) > _MOST_PACKS:
            remote.git(folder, ("repack", "--quiet", "-a", "-d", "-n"), (), limits.check_time)
        self._size_at_start = self._size()

    def commits(self) -> None:
        """Every branch, with as little beside its commits as the server allows."""
        for filter in _FILTERS:
            try:
                self._git((*_FETCH, filter, *_BRANCHES))
            except GitFailed as error:
                if "filter" not in str(error) or filter == _FILTERS[-1]:
                    raise CannotRun(f"The repository could not be fetched. {error}") from error
            else:
                self._filter = filter
                return

    def objects(self, ids: Collection[str]) -> None:
        """Some may still be missing afterwards: git leaves out one that is also inside a tree that was asked for."""
        try:
            self._git((*_FETCH, self._filter, "--stdin", NAME), sorted(ids), _WITHOUT_HAVES)
        except GitFailed as error:
            if "unadvertised object" in str(error):  # this server sends only whole branches
                self._git((*_FETCH, "--refetch", "--no-filter", *_BRANCHES))
            elif "did not send all necessary objects" not in str(error):
                raise

    def _git(self, arguments: Sequence[str], lines: Sequence[str] = (), settings: Settings = ()) -> None:
        try:
            self._remote.with_settings(settings).git(self.folder, arguments, lines, self._watch)
        finally:
            for unfinished in (*self.folder.glob("objects/pack/tmp_*"), *self.folder.glob("refs/**/*.lock")):
                unfinished.unlink()

    def _watch(self) -> None:
        self.limits.downloaded = self._size() - self._size_at_start
        self.limits.check_size(self.limits.downloaded)
        self.limits.check_time()

    def _size(self) -> int:
        total = 0
        for file in self.folder.glob("objects/*/*"):
            with suppress(FileNotFoundError):  # git has just renamed it
                total += file.stat().st_size
        return total


class _FetchingReader(ObjectReader):
    """Asks git for objects by id alone, so that one which is missing is known not to have been fetched yet."""

    def __init__(self, download: Download) -> None:
        super().__init__(download.folder, OFFLINE)
        self._download = download
        self._advice = f"If that happens again, delete our copy of the repository, {download.folder}."

    def name_in(self, tree: str, name: str) -> str | None:
        child = self.children(tree).get(name)
        return child.id if child and child.mode != SUBMODULE_MODE else None

    def root_of(self, commit: str) -> str:
        return (self.read(commit, "commit") or b"").partition(b"\n")[0].removeprefix(b"tree ").decode()

    def fetch(self, ids: Iterable[str]) -> None:
        with self._lock:
            missing = {id for id in ids if self.size(id) is None}
            while missing:
                try:
                    self._download.objects(missing)
                except GitFailed as error:  # its callers take a GitFailed for an answer
                    raise CannotRun(f"The repository could not be fetched. {error}") from error
                asked, missing = missing, {id for id in missing if self.size(id) is None}
                if missing == asked:
                    raise CannotRun(f"The server did not send the object {min(missing)}. {self._advice}")

    def identify(self, name: str, kind: str) -> str | None:
        root = _ROOT_OF.fullmatch(name)
        return super().identify(self._ready(self.root_of(root[1]) if root else name), kind)

    def read(self, name: str, kind: str) -> bytes | None:
        return super().read(self._ready(name), kind)

    def _request(self, command: str, name: str) -> StoredObject | None:
        try:
            return super()._request(command, name)
        except CorruptEvidence as error:  # git checked each object as it arrived, so the damage is on this machine
            raise CannotRun(f"Git could not read the object {name}. {self._advice}") from error

    def _ready(self, id: str) -> str:
        self._download.limits.check_time()
        self.fetch([id])
        self._download.limits.check_size(self.size(id) or 0)  # a small pack can hold a huge file
        return id


class PartialClone(Repository):
    """Reads like a whole clone. A failure to fetch is never taken for a missing file."""

    def __init__(self, download: Download) -> None:
        self._reader = _FetchingReader(download)
        super().__init__(download.folder, self._reader)

    def prefetch(self, commits: Iterable[str], is_wanted: Callable[[str], bool]) -> None:
        """One request for each level of folders, and one for the files."""
        folders = [("", self._reader.root_of(commit)) for commit in commits]
        files = set()
        walked = 0
        while folders:
            self._reader.fetch(id for _, id in folders)
            above, folders = folders, []
            for path, id in above:
                wanted = [
                    (path + name, one) for name, one in self._reader.children(id).items() if is_wanted(path + name)
                ]
                folders += [(f"{path}/", one.id) for path, one in wanted if one.mode == FOLDER_MODE]
                files |= {one.id for _, one in wanted if one.mode not in (FOLDER_MODE, SUBMODULE_MODE)}
                walked += len(wanted)
                if walked > _MOST_PATHS:
                    raise CannotRun(f"The check was stopped, since it needs over {_MOST_PATHS:,} files.")
        self._reader.fetch(files)

    def commits_changing(self, path: str, tip: str, *options: str) -> list[str]:
        """Git needs the file's folders in each commit that it passes. A search seldom passes more than a few."""
        for most in (8, 64):
            self._prefetch_folders(path, tip, f"--max-count={most}")
            with suppress(GitFailed):
                return super().commits_changing(path, tip, *options)
        self._prefetch_folders(path, tip)
        return super().commits_changing(path, tip, *options)

    def _prefetch_folders(self, file: str, *walk: str) -> None:
        self.prefetch(self.git("rev-list", *walk).split(), lambda path: file.startswith(f"{path}/"))
