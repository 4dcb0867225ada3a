#!/bin/sh
# Strict mypy and import-linter, on a tree of links. Each must also catch an error planted in that tree:
# pointed at the wrong place, both report success on next to nothing.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
bin=$root/.venv/bin
links=$(mktemp -d)
trap 'rm -rf "$links"' EXIT
"$bin/python" "$root/scripts/link_tree.py" "$links"
cd "$links"

types() { "$bin/mypy" --config-file "$root/pyproject.toml" --cache-dir "$root/.mypy_cache" proofboard; }
layers() { "$bin/lint-imports" --config "$root/pyproject.toml" --no-cache; }

types
layers
printf 'from proofboard.crawler.settings import Settings\n\nplanted: int = Settings()\n' > proofboard/checks/planted.py
types | grep -q 'planted.py:3: error' || { echo "mypy missed a planted error"; exit 1; }
layers | grep -q 'checks.planted ->' || { echo "import-linter missed a planted import"; exit 1; }
