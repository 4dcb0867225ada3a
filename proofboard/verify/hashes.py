"""Checking the stored files against their hashes."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from proofboard.evidence.records import formats
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.records.formats import BESIDE_BRANDS, STORED_FOLDERS, SUMS, Json
from proofboard.evidence.store.checksums import ATTRIBUTES_FILE, Mismatch, check_folder, is_desktop_file
from proofboard.evidence.store.crawls import read_heading
from proofboard.evidence.store.objects import FOLDER_MODE, SUBMODULE_MODE, Child
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.records import PRIVATE_REF, SHARE

WORK_TREE = "work tree"
Brands = Collection[str] | None
"""The brands to look at. None is all of them."""


@dataclass(frozen=True)
class Verification:
    """Whether a commit's files match their hashes."""

    commit: str
    files: int
    problems: dict[str, list[Mismatch]]
    """By where they were found: a commit, or the work tree."""

    @property
    def ok(self) -> bool:
        return not any(self.problems.values())

    def to_json(self) -> Json:
        problems = [{"where": where, **asdict(one)} for where, found in self.problems.items() for one in found]
        return {"ok": self.ok, "commit": self.commit, "files": self.files, "problems": problems}


def verify(timeline: Timeline, at: str | None, brand: str | None = None) -> Verification:
    """Check a commit. With no revision, check HEAD, the work tree and the private share cycles."""
    commit, crawl = timeline.locate(at)
    if brand:
        crawl.select(None, None, brand)
    brands = [brand] if brand else None
    checker = HashChecker()
    result = checker.verify(timeline.snapshot(commit), crawl, brands)
    root = timeline.repository.root
    if at is None and (root / ".git").exists():
        result.problems[WORK_TREE] = checker.check(_WorkTree(root), crawl, brands)[1]
    private = timeline.repository.commit_id(PRIVATE_REF) if at is None and not brand else None
    if private:
        result.problems[PRIVATE_REF] = checker.check_cycles(_Commit(timeline.snapshot(private)))
    return result


@dataclass(frozen=True)
class _Commit:
    snapshot: Snapshot

    def children(self, folder: str) -> Mapping[str, Child]:
        return self.snapshot.repository.children(self.snapshot.commit, folder)

    def read(self, path: str) -> bytes:
        return self.snapshot.read(path)


@dataclass(frozen=True)
class _WorkTree:
    """Its files have no ids, so nothing is remembered of them. A link is never followed: it may lead anywhere."""

    root: Path

    def children(self, folder: str) -> Mapping[str, Child]:
        if (self.root / folder).is_symlink() or not (self.root / folder).is_dir():
            return {}
        with os.scandir(self.root / folder) as entries:
            return {
                entry.name: Child(FOLDER_MODE if entry.is_dir(follow_symlinks=False) else "", "")
                for entry in entries
                if not is_desktop_file(entry.name)
            }

    def read(self, path: str) -> bytes:
        file = self.root / path
        return os.fsencode(file.readlink()) if file.is_symlink() else file.read_bytes()


_Files = _Commit | _WorkTree


@dataclass(frozen=True)
class _CheckedFolder:
    id: str
    files: int
    problems: list[Mismatch]
    list_hash: str


class HashChecker:
    """Checks one commit after another, and reads only the files that differ from those it saw last."""

    def __init__(self) -> None:
        self._folders: dict[str, _CheckedFolder] = {}
        self._hashes: dict[str, tuple[str, str]] = {}

    def verify(self, snapshot: Snapshot, crawl: Snapshot, brands: Brands = None) -> Verification:
        """Check a commit, and the crawl that is current there: its files are the ones that are shown."""
        files, found = self.check(_Commit(snapshot), crawl, brands)
        problems = {snapshot.commit: found}
        if not found and crawl.commit != snapshot.commit:
            _, found = self.check(_Commit(crawl), crawl, brands)
            if found:
                problems[crawl.commit] = found
        if not found:
            read_heading(snapshot.repository, snapshot.commit)  # it refuses a newer format, which may have other lists
        return Verification(snapshot.commit, files, problems)

    def check(self, files: _Files, crawl: Snapshot, brands: Brands) -> tuple[int, list[Mismatch]]:
        """How many files were checked, and what is wrong with them."""
        count = 0
        problems: list[Mismatch] = []
        for top in STORED_FOLDERS:
            hashes: dict[str, str] = {}
            skipped = set()
            for name, child in files.children(top).items():
                path = f"{top}/{name}"
                is_evidence_folder = top == "evidence" and child.mode == FOLDER_MODE
                if is_evidence_folder and brands is not None and name not in brands:
                    skipped.add(f"{name}/{SUMS}")
                    continue
                folder = self._listed_folder(files, path, child) if is_evidence_folder else None
                if folder:
                    count += folder.files
                    problems += folder.problems
                    if not path.startswith(BESIDE_BRANDS):
                        hashes[f"{name}/{SUMS}"] = folder.list_hash
                        count -= 1  # the folder's list is counted below
                else:
                    for inner, file in _walk(files, path, child):
                        if _is_wanted(inner, brands):
                            hashes[inner.removeprefix(f"{top}/")] = self._hash(files, inner, file)
                        else:
                            skipped.add(inner.removeprefix(f"{top}/"))
            count += len(hashes)
            problems += check_folder(top, hashes, files.read, skipped)
        if not problems:
            return count, list(_edits_since(crawl, files))
        return count, sorted(set(problems), key=lambda one: (one.path, one.kind))

    def check_cycles(self, files: _Files) -> list[Mismatch]:
        folder = self._listed_folder(files, SHARE, Child(FOLDER_MODE, ""))
        return folder.problems if folder else [Mismatch(f"{SHARE}/{SUMS}", "missing")]

    def _listed_folder(self, files: _Files, path: str, child: Child) -> _CheckedFolder | None:
        """Check a folder that has a list of its own, as a brand's has."""
        known = self._folders.get(path)
        if known and child.id and known.id == child.id:
            return known
        if SUMS not in files.children(path):
            return None
        hash = self._hash if path.startswith(BESIDE_BRANDS) else _hash
        hashes = {inner.removeprefix(f"{path}/"): hash(files, inner, file) for inner, file in _walk(files, path, child)}
        problems = check_folder(path, hashes, files.read)
        self._folders[path] = _CheckedFolder(child.id, len(hashes), problems, hashes.get(SUMS, ""))
        return self._folders[path]

    def _hash(self, files: _Files, path: str, file: Child) -> str:
        if not file.id or self._hashes.get(path, ("",))[0] != file.id:
            self._hashes[path] = file.id, _hash(files, path, file)
        return self._hashes[path][1]


def _hash(files: _Files, path: str, file: Child) -> str:
    """Empty for what is no file, such as a submodule."""
    return "" if file.mode == SUBMODULE_MODE else formats.sha256(files.read(path))


def _walk(files: _Files, path: str, child: Child) -> Iterator[tuple[str, Child]]:
    waiting = [(path, child)]
    while waiting:
        path, child = waiting.pop()
        if child.mode == FOLDER_MODE:
            waiting += [(f"{path}/{name}", inner) for name, inner in files.children(path).items()]
        else:
            yield path, child


def is_checked(path: str, brands: Brands) -> bool:
    """Whether checking these brands reads the file or folder."""
    top, _, rest = path.partition("/")
    if top == "evidence" and rest and brands is not None:
        return path == RECORD or rest in (SUMS, ATTRIBUTES_FILE) or rest.partition("/")[0] in brands
    return top in STORED_FOLDERS and _is_wanted(path, brands)


def _is_wanted(path: str, brands: Brands) -> bool:
    is_brand_report = path.startswith("reports/") and path.count("/") == 2
    return brands is None or not is_brand_report or path.rpartition("/")[2].removesuffix(".json") in brands


def _edits_since(crawl: Snapshot, files: _Files) -> Iterator[Mismatch]:
    """Someone may have edited a file along with its list, so the lists must still be the crawl's own."""
    for folder in STORED_FOLDERS:
        path = f"{folder}/{SUMS}"
        now = files.read(path)
        then = crawl.repository.find(crawl.commit, path)
        if now == then:
            continue
        try:
            changed = dict(formats.load_sums(now, path).items() ^ formats.load_sums(then or b"", path).items())
        except CorruptEvidence:
            changed = {SUMS: ""}
        detail = f"it was edited, along with its hash, after the crawl {crawl.commit[:10]}"
        yield from (Mismatch(f"{folder}/{name}", "changed", detail) for name in sorted(changed))
