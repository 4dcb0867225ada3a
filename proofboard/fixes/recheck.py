"""Confirming a fix by fetching again, from the live site or from a preview."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Event

from proofboard import config as configs
from proofboard.auditing.audit import assess_once
from proofboard.auditing.build_folder import BuildFolder
from proofboard.checks.core.verdict import Status
from proofboard.config.surfaces import parse_url
from proofboard.crawl.pipeline import CrawlOptions, crawl
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import Settings
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import BadInput, CannotRun
from proofboard.evidence.records.formats import Json
from proofboard.evidence.store.repository import Repository
from proofboard.reports.actions.findings import Finding, find, possible_findings
from proofboard.reports.actions.fix_spec import UNTRUSTED
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.scores.scorecard import Result, Scorecard

_REQUESTS_PER_PAGE = 6


@dataclass(frozen=True)
class Preview:
    """What stands in for the live site: routes, a build folder, or a server. With none of them, nothing does."""

    routes: Routes = field(default_factory=Routes)
    folder: Path | None = None
    server: str | None = None
    """The address of a preview server."""
    url: str | None = None
    """Which of the brand's addresses the folder or the server stands for."""

    def __bool__(self) -> bool:
        return bool(self.routes.table or self.folder or self.server or self.url)

    def settings(self, config: configs.Config, brand: Brand, *, trusted: bool) -> Settings:
        url = self._own_url(brand)
        routes = self.routes
        if self.folder and self.server:
            raise BadInput("Give a build folder or a preview server, not both.")
        if self.server:
            origin = urls.origin(url or brand.docs or brand.home)
            try:
                routes = Routes.parse({origin: self.server})
            except ValueError as error:
                raise BadInput(f"The preview server: {error}.") from error
        local = BuildFolder.of_brand(self.folder, brand, url) if self.folder else None
        return replace(config.settings(routes, trusted=trusted), local=local)

    def _own_url(self, brand: Brand) -> str | None:
        if not self.url:
            return None
        if not self.folder and not self.server:
            raise BadInput(f"Nothing stands in for {self.url}. Name a build folder too.")
        try:
            url = parse_url(self.url)
        except ValueError as error:
            raise BadInput(f"{self.url!r}: {error}.") from error
        if urls.domain(url) not in {urls.domain(one) for one in (brand.home, brand.docs) if one}:
            raise BadInput(f"{url} is not an address of {brand.id}. Use one such as {brand.docs or brand.home}.")
        return url


@dataclass(frozen=True)
class Recheck:
    """A finding, and what its check says after a fresh fetch."""

    finding: Finding
    result: Result
    unconfirmed: list[str]
    """The pages or files that had failed, and were not seen to pass."""
    commit: str | None
    """None for a preview, which commits nothing and closes nothing."""
    folder_url: str | None = None
    """The address that a build folder stood for."""

    @property
    def passed(self) -> bool:
        return self.result.verdict.status is Status.PASS and not self.unconfirmed

    def to_json(self) -> Json:
        verdict = self.result.verdict
        return self.finding.to_json() | {
            "ok": self.passed,
            "closed": not self.finding.is_open,
            "preview": self.commit is None,
            "folder_url": self.folder_url,
            "commit": self.commit,
            "status": verdict.status,
            "outcome": verdict.outcome,
            "reason": verdict.reason,
            "notice": UNTRUSTED,
            "untrusted": {
                "summary": self.result.summary,
                "evidence": [cited.to_json() for cited in self.result.cited_fetches],
                "unconfirmed": self.unconfirmed,
            },
        }


def recheck(repository: Repository, id: str, preview: Preview | None = None, stop: Event | None = None) -> Recheck:
    """Fetch a finding's brand again. All of it is fetched, so that its evidence still comes from one visit.

    Once another thread sets `stop`, this raises Stopped and commits no fetch.
    """
    stop = stop or Event()
    config = configs.load(repository.root)
    finding = find(Timeline(repository).points, id)
    market = next((one for one in config.markets if (one.id, one.own) == (finding.market, finding.brand)), None)
    if not market or finding.check not in possible_findings(config.rubrics[market.rubrics[0]]):
        raise BadInput(
            f"{finding.id} is not a finding under the present {configs.CONFIG}. Run `proofboard crawl` first."
        )
    rubric = config.rubrics[market.rubrics[0]]
    brand = config.brands[finding.brand]
    failure = finding.failure
    commit = folder_url = None
    read_failed_pages = partial(failure.read_again, rubric)
    # Pages that have left the sample are read on top of it, so the usual budget may not reach them.
    more = _REQUESTS_PER_PAGE * len(finding.unconfirmed)
    if preview:
        settings = preview.settings(config, brand, trusted=repository.is_trusted)
        draw = finding.failed_at.snapshot.manifest(finding.brand).draw if rubric.draws_evenly else None
        limit = config.per_brand + more
        card = assess_once(brand, rubric, settings, limit, draw=draw, also=read_failed_pages, stop=stop)
        _require_preview_used(card, preview, settings)
        folder_url = settings.local.base if isinstance(settings.local, BuildFolder) else None
    else:
        options = CrawlOptions(
            brands=[brand.id], force=True, kind="recheck", also=read_failed_pages, more_requests=more, stop=stop
        )
        summary = crawl(repository, config, options)
        if brand.id not in summary.fetched:
            raise CannotRun(
                f"The crawl's budget cannot hold the brand. Set crawl.per_crawl to {summary.per_crawl_needed}."
            )
        commit = summary.commit
        timeline = Timeline(repository)
        finding = find(timeline.points, finding.id)
        card = Scorecard.at(timeline.latest, market.id, rubric.id, brand.id)
    return Recheck(finding, card.result(finding.check), failure.unconfirmed(card), commit, folder_url)


def _require_preview_used(card: Scorecard, preview: Preview, settings: Settings) -> None:
    """Otherwise the live site's result would be taken for the preview's."""
    fetches = card.manifest.fetches
    brand = card.manifest.brand
    if preview.routes.table and not any(preview.routes.target(fetch.request.url) for fetch in fetches):
        raise BadInput(
            f"No fetch took the route, so no preview was tried. Write it as --route {urls.origin(brand.home)}=TO."
        )
    served = (urls.origin(fetch.request.url) == urls.origin(preview.url or "") for fetch in fetches)
    if (settings.local and not any(fetch.from_folder for fetch in fetches)) or (preview.url and not any(served)):
        raise BadInput(f"No page was read from the preview. Say which address it stands for, such as {brand.home}.")
