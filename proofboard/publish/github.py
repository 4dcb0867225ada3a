"""What a board needs in order to run on GitHub: its two files there, and where to install Proofboard from."""

import json
import re
from importlib import metadata
from urllib.parse import urlsplit

from proofboard.evidence.store.repository import Repository

WORKFLOW = ".github/workflows/proofboard.yml"
SECRET_SCANNING = ".github/secret_scanning.yml"
_SAFE_SOURCE = re.compile(r"(git\+)?https://[\w./:@%+~#=-]+")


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
    advice = exemption_advice(repository) if has_remote or lacks_file else None
    if advice:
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


def install_source() -> str | None:
    """Where pip got this copy, if another machine can get it there too. The name on PyPI may be a stranger's."""
    origin = json.loads(metadata.distribution("proofboard").read_text("direct_url.json") or "{}")
    address = urlsplit(origin.get("url", ""))
    source = address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()
    if vcs := origin.get("vcs_info"):
        source = f"{vcs['vcs']}+{source}@{vcs['commit_id']}"
    if folder := origin.get("subdirectory"):
        source += f"#subdirectory={folder}"
    return source if _SAFE_SOURCE.fullmatch(source) and address.hostname not in ("localhost", "127.0.0.1") else None
