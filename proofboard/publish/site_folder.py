"""The site/ folder: replacing it in one step, and never losing a file that a build did not write."""

import ctypes
import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.store.checksums import is_desktop_file
from proofboard.evidence.store.repository import Repository

SITE = "site"
RECEIPT = ".proofboard.json"
"""Lists what the build wrote. Everything else in the folder is the user's."""
_WORK_FOLDER = ".proofboard-build"
_PARTIAL = ".proofboard-partial"
_AT_FDCWD = -100
_EXCHANGE = 2


@contextmanager
def replacing(repository: Repository) -> Iterator[tuple[Path, Path]]:
    """Give a folder for the new site and one for scratch files, then swap the site in. The caller holds the lock."""
    target = (repository.root / SITE).resolve()  # it may be a link to a web server's folder
    in_place = target.exists() and (os.path.ismount(target) or not os.access(target.parent, os.W_OK))
    # A rename cannot cross file systems.
    near = in_place or repository.private_dir.stat().st_dev == target.parent.stat().st_dev
    work = (repository.private_dir if near else target.parent) / _WORK_FOLDER
    new = work / "new"
    old = work / "old"
    scratch = work / "scratch"
    keep_out_of_git(repository, SITE, *([] if near else [_WORK_FOLDER]))
    _clear(work, old, target)
    if target.exists() and not is_built(target) and not _is_empty(target):
        raise BadInput(
            f"{repository.root / SITE} holds files that Proofboard did not write, and a build replaces that folder. "
            "Move them away. Those that belong on the site go in docs/."
        )
    try:
        scratch.mkdir(parents=True)
        yield new, scratch
        if target.exists():
            _carry_over(target, new)
            if in_place or not _copy_permissions(target, new):
                return _update_in_place(target, new)
            if _exchange(new, target):
                return
            target.rename(old)
        new.rename(target)
    finally:
        _clear(work, old, target)


def write_receipt(site: Path, url: str | None) -> None:
    """Record the files that the build wrote, and the URL that it was for."""
    (site / RECEIPT).write_bytes(formats.dump({"url": url, "files": sorted(_files(site))}))


def is_built(site: Path) -> bool:
    """Whether a build wrote this folder."""
    return bool(_receipt(site))


def published_path(site: Path) -> str:
    """The path of the URL that the site was built for, with a slash at its end."""
    return urlsplit(_receipt(site).get("url") or "").path.rstrip("/") + "/"


def keep_out_of_git(repository: Repository, *names: str) -> None:
    """Have git ignore these folders, through its private list, since .gitignore is the user's."""
    for name in names:
        asked = name if (repository.root / name).is_symlink() else f"{name}/"
        if repository.ask("check-ignore", "--no-index", asked) is None:
            exclude = repository.root / repository.git("rev-parse", "--git-path", "info/exclude")
            exclude.parent.mkdir(exist_ok=True)
            if f"\n/{name}\n".encode() not in (exclude.read_bytes() if exclude.exists() else b""):
                with exclude.open("ab") as rules:
                    rules.write(f"\n/{name}\n".encode())


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and all(is_desktop_file(entry.name) for entry in folder.iterdir())


def _receipt(site: Path) -> Json:
    try:
        receipt = json.loads((site / RECEIPT).read_bytes())
    except (OSError, ValueError):
        return {}
    return receipt if isinstance(receipt, dict) and isinstance(receipt.get("files"), list) else {}


def _clear(work: Path, old: Path, target: Path) -> None:
    """Where folders cannot be exchanged, a run that died between two renames left the last good site aside."""
    if old.exists() and not target.exists():
        old.rename(target)
    if work.exists():
        shutil.rmtree(work)


def _files(folder: Path | str, prefix: str = "") -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _files(entry.path, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name


def _carry_over(site: Path, new: Path) -> None:
    """Such as a CNAME that the user put beside the pages."""
    for name in sorted(set(_files(site)) - {RECEIPT, *_receipt(site).get("files", ())}):
        if (new / name).exists():
            raise BadInput(f"{site / name} is yours, and the new site has a file of that name. Move or delete yours.")
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(site / name, new / name, follow_symlinks=False)


def _copy_permissions(site: Path, new: Path) -> bool:
    """Give the new site the owner, group and mode through which a web server reads the old. False if we may not."""
    want = site.stat()
    have = new.stat()
    if sys.platform == "win32" or (want.st_uid, want.st_gid, want.st_mode) == (have.st_uid, have.st_gid, have.st_mode):
        return True
    try:
        for folder, _, names in os.walk(new):
            for path, mask in [(Path(folder), 0o7777), *((Path(folder, name), 0o666) for name in names)]:
                if not path.is_symlink():
                    os.chown(path, want.st_uid, want.st_gid)
                    path.chmod(want.st_mode & mask)
    except PermissionError:
        return False
    return True


def _update_in_place(site: Path, new: Path) -> None:
    """For a folder that cannot be replaced whole. Each file still changes in one step."""
    before = set(_files(site)) & set(_receipt(site).get("files", ()))
    receipt = _receipt(new)
    names = receipt["files"]
    # Until the update ends, the receipt lists the files of both builds, so that the next one knows them all as ours.
    _put(site / RECEIPT, formats.dump(receipt | {"files": sorted({*before, *names, _PARTIAL})}), site)
    for name in names:
        _put(site / name, (new / name).read_bytes(), site)
    for name in before.difference(names):
        (site / name).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs((site / name).parent)
    _put(site / RECEIPT, (new / RECEIPT).read_bytes(), site)


def _put(path: Path, data: bytes, site: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    (site / _PARTIAL).write_bytes(data)
    (site / _PARTIAL).replace(path)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders atomically, where the system and the file system can."""
    if sys.platform == "win32":
        return False
    libc = ctypes.CDLL(None)
    first, second = os.fsencode(one), os.fsencode(other)
    if hasattr(libc, "renameat2"):
        return not libc.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _EXCHANGE)
    return hasattr(libc, "renamex_np") and not libc.renamex_np(first, second, _EXCHANGE)
