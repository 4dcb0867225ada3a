"""The crawls that a page speaks of, under the ids that its site uses."""

from collections.abc import Iterable

from proofboard.checks.scoring.assessment import leaderboard_path
from proofboard.evidence.records.crawl import RECORD
from proofboard.evidence.records.manifest import MANIFEST
from proofboard.evidence.store.repository import Repository
from proofboard.reports.changes.causes import BrandAtCommit, brand_at
from proofboard.reports.commits.identities import Identities
from proofboard.reports.commits.public import PublicTimeline
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.site_builder.rendering.paths import short


class ShownCrawls:
    """Reads the whole history only for a brand that was renamed or may forward to a withdrawn one."""

    def __init__(self, repository: Repository, commit: str, market: str) -> None:
        self._repository = repository
        self._market = market
        self._timeline = Timeline(repository, head=commit)
        self._ancestors = {short(id): id for id in repository.git("rev-list", commit).split()}
        self._identities: Identities | None = None
        self.prefetch(map(short, [commit, *repository.parents(commit)]))
        self.latest = self._timeline.latest
        if self._may_forward_to_withdrawn():
            self._prefetch_records()
            prefetch_manifests(self.latest)
            record = self.latest.record
            self._timeline = PublicTimeline(repository, record.markets, record.publication.withdrawn, head=commit)
            self.latest = self._timeline.latest

    def prefetch(self, commits: Iterable[str]) -> None:
        """The leaderboards of commits, each given by the start of its id."""
        wanted = ("evidence", RECORD, "reports", leaderboard_path(self._market))
        self._repository.prefetch((self._ancestors[id] for id in commits if id in self._ancestors), wanted.__contains__)

    def at(self, commit: str) -> Snapshot | None:
        """None if the commit is not in the history of the one from which the site was built."""
        return self._timeline.snapshot(self._ancestors[commit]) if commit in self._ancestors else None

    def brand(self, crawl: Snapshot, market: str, rubric: str | None, brand: str) -> BrandAtCommit | None:
        found = brand_at(crawl, market, rubric, brand)
        if crawl is self.latest or (found and not self._has_former_ids(market, brand)):
            return found
        return brand_at(self.under_todays_ids(crawl), market, rubric, brand)

    def under_todays_ids(self, crawl: Snapshot) -> Snapshot:
        if not self._identities:
            self._prefetch_records()
            self._identities = Identities(self._timeline.points, withdrawn=self.latest.record.publication.withdrawn)
        return self._identities.follow(crawl)

    def _has_former_ids(self, market: str, brand: str) -> bool:
        listing = self.latest.market(market)
        return bool(listing and (listing.was or listing.about(brand).was))

    def _may_forward_to_withdrawn(self) -> bool:
        listing = self.latest.market(self._market)
        if not listing or not self.latest.record.publication.withdrawn:
            return False
        return any(row.moved_to for row in self.latest.table(listing.id, listing.rubrics[0]).values())

    def _prefetch_records(self) -> None:
        self._repository.prefetch(self._ancestors.values(), ("evidence", RECORD).__contains__)


def prefetch_manifests(crawl: Snapshot) -> None:
    """Telling a withdrawn brand's site from the others takes every brand's manifest."""

    def is_wanted(path: str) -> bool:
        return path.split("/")[0] == "evidence" and path.split("/")[2:] in ([], [MANIFEST])

    crawl.repository.prefetch([crawl.commit], is_wanted)
