"""Whether the same docs get the same score under a new version folder."""

from validity import ours
from validity.originals import ORIGINALS
from validity.sites import Site
from validity.tables import print_table

_MOVED = ("cargo", "flask", "postgresql", "tornado", "aspell")
"""Each has more pages than a sample, and only relative links."""
_FOLDERS = ("/docs/v2.1/", "/docs/v3.0/")


def scores(name: str) -> list[float | None]:
    """Where the site is, and then in each of the folders."""
    original = ORIGINALS[name]
    return [ours.audit(Site(one)).score for one in (original, *map(original.under, _FOLDERS))]


def report() -> list[str]:
    found = {name: scores(name) for name in _MOVED}
    rows = ([name, *each] for name, each in found.items())
    print_table("The score of the same docs in other folders", ["Site", "Where it is", *_FOLDERS], rows)
    moved = [name for name, each in found.items() if None in each or len(set(each)) > 1]
    return [f"the same score for {name} in a new folder" for name in moved]
