"""Building a board's site, and serving it."""

from collections.abc import Callable
from pathlib import Path

from proofboard import config as configs
from proofboard.config.model import CrawlSection
from proofboard.crawler import settings
from proofboard.evidence.errors import disk_faults
from proofboard.evidence.readers.robots import OUR_TOKEN
from proofboard.evidence.store.lock import locked
from proofboard.evidence.store.repository import Repository
from proofboard.pipeline import site_folder
from proofboard.pipeline.site_server import SiteServer
from proofboard.reports.timeline import Timeline
from proofboard.site_builder.edition import Bot, Edition


def build(repository: Repository) -> Path:
    """From the commits, and the user's own files as they are now. The old site stays until the new one is whole."""
    from proofboard.site_builder.building import build_site  # MkDocs is slow to import

    with disk_faults(), locked(repository):
        edition = _edition(repository)
        with site_folder.replacing(repository) as (site, scratch):
            url = build_site(edition, repository.root, site, scratch)
            site_folder.seal(site, url)
    return repository.root / site_folder.SITE


def open_server(repository: Repository, port: int) -> SiteServer:
    """Bound, and not yet serving. A board with no site is built first."""
    site = repository.root / site_folder.SITE
    if not site_folder.is_built(site):
        build(repository)
    return SiteServer(site, site_folder.published_path(site), port)


def serve(repository: Repository, port: int, announce: Callable[[str], None]) -> None:
    with open_server(repository, port) as server:
        announce(server.url)
        server.serve_forever()


def _edition(repository: Repository) -> Edition:
    timeline = Timeline(repository)
    latest = timeline.points[-1]
    config = configs.load(repository.root) if (repository.root / configs.CONFIG).exists() else None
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
    return Edition(timeline, publication, bot, with_share=bool(config and config.file.share.publish))
