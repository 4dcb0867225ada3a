"""Building a board's site, and serving it."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from proofboard import config as configs
from proofboard.board import require_trust
from proofboard.checks.core.rubric import EVEN_SAMPLE_SIZE
from proofboard.config import Config
from proofboard.config.crawl import CrawlSection, usual_budget
from proofboard.config.history import check_against_history
from proofboard.crawler import settings
from proofboard.evidence.readers.robots import OUR_TOKEN
from proofboard.evidence.records.crawl import CrawlRecord, Market
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.store.lock import locked
from proofboard.evidence.store.repository import Repository
from proofboard.evidence.user_errors import disk_errors
from proofboard.publish import site_folder
from proofboard.publish.github import install_source
from proofboard.publish.site_server import SiteServer
from proofboard.reports.commits.public import PublicTimeline
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.wording import first_few
from proofboard.site_builder.model.context import Bot, BuildContext

if TYPE_CHECKING:
    from proofboard.site_builder.mkdocs.user_project import UserProject

log = logging.getLogger("proofboard")


def build(repository: Repository) -> Path:
    """Build site/ from the commits, and the user's own files as they are now.

    The old site stays until the new one is whole. The board's own code runs only in a trusted clone.
    """
    from proofboard.site_builder.mkdocs.build import build_site  # MkDocs is slow to import

    with disk_errors(), locked(repository):
        context = _build_context(repository)
        _refuse_committed_site(repository)
        with site_folder.replacing(repository) as (site, scratch):
            url = build_site(context, _user_project(repository), site, scratch)
            site_folder.write_receipt(site, url)
    return repository.root / site_folder.SITE


def stage(repository: Repository, folder: Path) -> Path:
    """Write the site as an ordinary MkDocs project, and do not build it."""
    from proofboard.site_builder.mkdocs.build import stage_site

    with disk_errors():
        context = _build_context(repository)
        stage_site(context, _user_project(repository), folder)
    return folder


def open_server(repository: Repository, port: int, *, rebuild: bool = False) -> SiteServer:
    """A server that is bound and not yet serving. With no site yet, or with `rebuild`, the site is built first."""
    site = repository.root / site_folder.SITE
    if rebuild or not site_folder.is_built(site):
        build(repository)
    else:
        _refuse_committed_site(repository)
    return SiteServer(site, site_folder.published_path(site), port)


def serve(repository: Repository, port: int, announce: Callable[[str], None], *, rebuild: bool = False) -> None:
    """Serve the site until the process is interrupted. `announce` is given its address."""
    with open_server(repository, port, rebuild=rebuild) as server:
        announce(server.url)
        server.serve_forever()


def require_whole_site(repository: Repository) -> None:
    """Stop if a build here would leave parts of the site out, because the clone is not trusted."""
    from proofboard.site_builder.mkdocs.user_project import UserProject

    if not repository.is_trusted:
        _refuse_committed_site(repository)
        if left_out := UserProject(repository.root, trusted=False).left_out:
            require_trust(repository, ", ".join(left_out))


def _user_project(repository: Repository) -> "UserProject":
    from proofboard.site_builder.mkdocs.user_project import UserProject

    project = UserProject(repository.root, trusted=repository.is_trusted)
    if project.left_out:
        log.warning(
            "This clone is not trusted. These could run the board's code or read your files, and were left out: %s. "
            "If the board is yours, or you have read that code, add --trust.",
            ", ".join(project.left_out),
        )
    return project


def _refuse_committed_site(repository: Repository) -> None:
    """A committed site/ may be a link to any folder of the reader's, or hold pages that no crawl backs."""
    if not repository.is_trusted and repository.ask("ls-files", "--", f":(icase){site_folder.SITE}"):
        raise BadInput(
            f"{repository.root / site_folder.SITE} came with the board's commits, and this clone is not trusted. "
            "Remove it with `git rm -r site` to build your own, or add --trust if you trust the board."
        )


def _build_context(repository: Repository) -> BuildContext:
    stored = Timeline(repository)
    recorded = stored.points[-1].record
    config = configs.load(repository.root) if (repository.root / configs.CONFIG).exists() else None
    if config:
        check_against_history(config, stored)
        if waiting := _waiting_edits(config, recorded):
            log.warning("%s", waiting)
    declared = config or recorded
    publication = declared.publication
    timeline = PublicTimeline(repository, declared.markets, publication.withdrawn)
    limits = config.file.crawl if config else CrawlSection()
    bot = Bot(
        token=OUR_TOKEN,
        user_agent=settings.Settings(board_url=publication.url).user_agent,
        delay=max(limits.delay, settings.PUBLIC_DELAY),
        per_brand=config.per_brand if config else usual_budget(EVEN_SAMPLE_SIZE),
        freshness_days=limits.freshness_days,
        max_redirects=settings.MAX_REDIRECTS,
        max_body=settings.MAX_BODY,
        max_wait=settings.MAX_WAIT,
    )
    with_share = bool(config and config.file.share.publish)
    return BuildContext(timeline, publication, bot, with_share, install_source(), config.aliases if config else {})


def _waiting_edits(config: Config, record: CrawlRecord) -> str | None:
    """A line that names the edits of proofboard.yml that the site cannot show until a crawl records them."""
    recorded = {market.id: market for market in record.markets}
    gone = set(config.publication.withdrawn)
    edits = [f"the withdrawal of {id}" for id in sorted(gone.intersection(record.visits))]
    for market in config.markets:
        before = recorded.pop(market.id, None)
        edits += _of_market(market, before, gone) if before else [f"the market {market.id}"]
    edits += [f"the removal of the market {id}" for id in recorded]
    edits = list(dict.fromkeys(edits))
    if not edits:
        return None
    return f"These edits wait for `proofboard run`, which records them: {first_few(edits, 8)}."


def _of_market(now: Market, before: Market, withdrawn: set[str]) -> Iterator[str]:
    if (now.name, now.rubrics, now.own) != (before.name, before.rubrics, before.own):
        yield f"the settings of {now.id}"
    for id in now.brands:
        about = now.about(id)
        earlier = before.about(id)
        if id not in before.brands:
            yield f"the brand {id}"
            continue
        if about.notes != earlier.notes:
            is_reply = any(note.by == "brand" and note not in earlier.notes for note in about.notes)
            yield f"the reply of {id}" if is_reply else f"the notes on {id}"
        if about.status != earlier.status:
            yield f"the status of {id}"
        if about.tags != earlier.tags:
            yield f"the tags of {id}"
    yield from (f"the removal of {id}" for id in before.brands if id not in now.brands and id not in withdrawn)
