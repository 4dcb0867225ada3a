"""The unattended job: crawl, push, build."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from proofboard import config as configs
from proofboard.board import PROGRAMS_OF_A_REMOTE, require_trust_for_git_settings, writing
from proofboard.crawl.outage import Outage
from proofboard.crawl.pipeline import CrawlOptions, Progress, Summary, crawl
from proofboard.evidence.records.errors import CannotRun, ProofboardError
from proofboard.evidence.store.remote import Remote
from proofboard.evidence.store.repository import Repository
from proofboard.publish import github
from proofboard.publish.site import build, require_whole_site
from proofboard.reports.commits.timeline import Timeline

log = logging.getLogger("proofboard")


@dataclass(frozen=True)
class Run:
    """What a run did. An outage or a failed push is returned and not raised, because the site was still built."""

    summary: Summary
    site: Path
    pushed: bool
    failure: CannotRun | None


def run(repository: Repository, *, push: bool, progress: Progress, options: CrawlOptions | None = None) -> Run:
    """Crawl, push if asked, and build. Neither an outage nor a remote that refuses stops the build."""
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
        outage = None
        try:
            summary = crawl(repository, config, options or CrawlOptions(), progress=progress)
        except Outage as error:
            if not Timeline(repository).last:
                raise
            summary = error.summary
            outage = error
        refusal = _push(repository, remote) if remote else None
        said = "\n".join(str(failure) for failure in (outage, refusal) if failure)
        try:
            site = build(repository)
        except ProofboardError as error:
            if said:
                raise type(error)(f"{said}\n{error}") from error
            raise
    return Run(summary, site, bool(remote and not refusal), CannotRun(said) if said else None)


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
