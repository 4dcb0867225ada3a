"""The unattended job: crawl, push, build."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from proofboard import config as configs
from proofboard.board import PROGRAMS_OF_A_REMOTE, require_trust_for_git_settings, writing
from proofboard.crawl.pipeline import CrawlOptions, Progress, Summary, crawl
from proofboard.evidence.records.errors import CannotRun, ProofboardError
from proofboard.evidence.store.remote import Remote
from proofboard.evidence.store.repository import Repository
from proofboard.publish import github
from proofboard.publish.site import build, require_whole_site

log = logging.getLogger("proofboard")


@dataclass(frozen=True)
class Run:
    """What a run did. A failed push is returned and not raised, because the site was still built."""

    summary: Summary
    site: Path
    push_failure: CannotRun | None


def run(repository: Repository, *, push: bool, progress: Progress, options: CrawlOptions | None = None) -> Run:
    """Crawl, push if asked, and build. A remote that is down or refuses stops neither the crawl nor the build."""
    if warning := github.workflow_warning(repository):
        log.warning("%s", warning)
    if push:
        require_trust_for_git_settings(repository, PROGRAMS_OF_A_REMOTE)
    with writing(repository):
        remote = Remote(repository) if push else None
        if remote:
            try:
                remote.catch_up()
            except CannotRun as error:
                log.warning("Crawling without the remote's latest commits. %s", " ".join(str(error).split()))
        require_whole_site(repository)
        config = configs.load(repository.root)
        if warning := github.push_protection_warning(repository):
            log.warning("%s", warning)
        summary = crawl(repository, config, options or CrawlOptions(), progress=progress)
        failure = _push(repository, remote) if remote else None
        try:
            return Run(summary, build(repository), failure)
        except ProofboardError as error:
            if failure:
                raise type(error)(f"{failure}\n{error}") from error
            raise


def _push(repository: Repository, remote: Remote) -> CannotRun | None:
    try:
        remote.push()
    except CannotRun as error:
        lines = ["The push failed.", str(error)]
        if "push protection" in str(error).lower():
            advice = github.exemption_advice(repository) or "Allow it at the address that GitHub gives above."
            lines.append(f"GitHub took some text for a secret. In a crawled page that is usually an example. {advice}")
        return CannotRun("\n".join([*lines, _where_the_commits_are()]))
    return None


def _where_the_commits_are() -> str:
    if os.environ.get("GITHUB_ACTIONS") or os.environ.get("CI"):
        return (
            "The new commits exist only on this runner, and are lost when it is discarded unless the job saves them. "
            "The site cites them, so readers cannot check it until they are pushed or a later run replaces it."
        )
    return "The new commits exist only in this clone. Keep it: the next `run --push` here tries again."
