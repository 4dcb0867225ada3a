"""Building a board's site, and serving it."""

from collections.abc import Callable
from pathlib import Path

from proofboard import config as configs
from proofboard.config.crawl import CrawlSection
from proofboard.config.history import check_against_history
from proofboard.crawler import settings
from proofboard.evidence.readers.robots import OUR_TOKEN
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.store.lock import locked
from proofboard.evidence.store.repository import Repository
from proofboard.evidence.user_errors import disk_errors
from proofboard.publish import site_folder
from proofboard.publish.install_source import install_source
from proofboard.publish.site_server import SiteServer
from proofboard.reports.commits.timeline import Timeline
from proofboard.site_builder.model.context import Bot, BuildContext


def build(repository: Repository, *, trust: bool = False) -> Path:
    """Build site/ from the commits, and the user's own files as they are now.

    The old site stays until the new one is whole. The board's own code runs only with `trust`, or in a clone that
    has crawled.
    """
    from proofboard.site_builder.mkdocs.build import build_site  # MkDocs is slow to import
    from proofboard.site_builder.mkdocs.user_project import UserProject

    with disk_errors(), locked(repository):
        context, trusted = _build_context(repository), trust or repository.is_trusted
        if not trusted:
            _refuse_committed_site(repository)
        with site_folder.replacing(repository) as (site, scratch):
            url = build_site(context, UserProject(repository.root, trusted=trusted), site, scratch)
            site_folder.write_receipt(site, url)
    return repository.root / site_folder.SITE


def stage(repository: Repository, folder: Path, *, trust: bool = False) -> Path:
    """Write the site as an ordinary MkDocs project, and do not build it."""
    from proofboard.site_builder.mkdocs.build import stage_site
    from proofboard.site_builder.mkdocs.user_project import UserProject

    with disk_errors():
        context = _build_context(repository)
        stage_site(context, UserProject(repository.root, trusted=trust or repository.is_trusted), folder)
    return folder


def open_server(repository: Repository, port: int, *, trust: bool = False) -> SiteServer:
    """A server that is bound and not yet serving. With no site yet, or with `trust`, the site is built first."""
    site = repository.root / site_folder.SITE
    if trust or not site_folder.is_built(site):
        build(repository, trust=trust)
    elif not repository.is_trusted:
        _refuse_committed_site(repository)
    return SiteServer(site, site_folder.published_path(site), port)


def serve(repository: Repository, port: int, announce: Callable[[str], None], *, trust: bool = False) -> None:
    with open_server(repository, port, trust=trust) as server:
        announce(server.url)
        server.serve_forever()


def _refuse_committed_site(repository: Repository) -> None:
    """A committed site/ may be a link to any folder of the reader's, or hold pages that no crawl backs."""
    if repository.ask("ls-files", "--", f":(icase){site_folder.SITE}"):
        raise BadInput(
            f"{repository.root / site_folder.SITE} came with the board's commits, and this clone has not crawled. "
            "Remove it with `git rm -r site` to build your own, or add --trust if you trust the board."
        )


def _build_context(repository: Repository) -> BuildContext:
    timeline = Timeline(repository)
    latest = timeline.points[-1]
    config = configs.load(repository.root) if (repository.root / configs.CONFIG).exists() else None
    if config:
        check_against_history(config, timeline)
    publication = config.publication if config else latest.record.publication
    limits = config.file.crawl if config else CrawlSection()
    bot = Bot(
        token=OUR_TOKEN,
        user_agent=settings.Settings(board_url=publication.url).user_agent,
        delay=max(limits.delay, settings.PUBLIC_DELAY),
        per_brand=limits.per_brand,
        freshness_days=limits.freshness_days,
        max_redirects=settings.MAX_REDIRECTS,
        max_body=settings.MAX_BODY,
        max_wait=settings.MAX_WAIT,
    )
    return BuildContext(timeline, publication, bot, bool(config and config.file.share.publish), install_source())
