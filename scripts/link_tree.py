"""Lay out FOLDER/proofboard as the package installs, in links, for tools that cannot follow `package-dir`."""

import sys
import tomllib
from pathlib import Path

root = Path(__file__).resolve().parent.parent
folders = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
for package, folder in folders.items():
    for source in (root / folder).rglob("*.py"):
        link = Path(sys.argv[1]) / package.replace(".", "/") / source.relative_to(root / folder)
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(source)
