"""What a board needs in order to live on GitHub."""

from proofboard.evidence.store.repository import Repository

WORKFLOW = ".github/workflows/proofboard.yml"
SECRET_SCANNING = ".github/secret_scanning.yml"


def exemption_advice(repository: Repository) -> str | None:
    """How to exempt the stored folders from push protection. None if that is done."""
    head = repository.commit_id("HEAD")
    committed = repository.find(head, SECRET_SCANNING) if head else None
    if committed is not None:
        return None if b"evidence" in committed else f'Add "evidence/**" and "reports/**" to {SECRET_SCANNING}.'
    if (repository.root / SECRET_SCANNING).exists():
        return f"Commit {SECRET_SCANNING} and push it."
    return f"This board has no {SECRET_SCANNING}. `proofboard init {repository.root}` writes it; commit and push it."


def push_protection_warning(repository: Repository) -> str | None:
    """A warning for a board that is meant for GitHub, and whose crawls GitHub may refuse."""
    has_remote = "github" in repository.git("remote", "--verbose").lower()
    lacks_file = (repository.root / ".github").is_dir() and not (repository.root / SECRET_SCANNING).exists()
    if (has_remote or lacks_file) and (advice := exemption_advice(repository)):
        return f"GitHub's push protection can refuse a crawl whose pages show an example key. {advice}"
    return None


def workflow_warning(repository: Repository) -> str | None:
    """A warning for a workflow that does not trust its clone. A runner's clone is new each time."""
    path = repository.root / WORKFLOW
    if repository.is_trusted or not path.is_file() or b"--trust" in path.read_bytes():
        return None
    return (
        f"{WORKFLOW} runs Proofboard without --trust, as version 0.2 wrote it. To upgrade it, delete the file, run "
        "`proofboard init .`, and commit the new one. If you have edited it, add --trust to its `proofboard run` line."
    )
