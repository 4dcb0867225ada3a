"""Reading many evidence files of one commit."""

from proofboard.evidence.formats import Read
from proofboard.reports.snapshot import Snapshot


def folder_reader(snapshot: Snapshot) -> Read:
    """Asked for a path, git walks the list of all brands each time. Asked within a brand's own tree, it does not."""
    repository = snapshot.repository
    trees = {entry.path: entry.id for entry in repository.entries(snapshot.commit, "evidence/", recursive=False)}

    def read(path: str) -> bytes:
        folder, _, name = path.rpartition("/")
        data = repository.find(trees[folder], name) if folder in trees else None
        return snapshot.read(path) if data is None else data

    return read
