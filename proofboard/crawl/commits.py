"""The last step of a crawl: its commit, and the bridge that comes first when the method has changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain

from proofboard.checks.method.files import Method
from proofboard.checks.scoring import assessment as scoring
from proofboard.checks.scoring.assessment import Assessment
from proofboard.config import Config
from proofboard.crawl import edits
from proofboard.crawl.due import Terms
from proofboard.crawl.spool import Spool
from proofboard.crawl.task import Outcome
from proofboard.evidence.records import formats
from proofboard.evidence.records.crawl import CrawlRecord, Kind, Visit
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import STORED_FOLDERS
from proofboard.evidence.store.checksums import ATTRIBUTES_FILE, is_desktop_file
from proofboard.evidence.store.commit import commit
from proofboard.evidence.store.finalize_commit import edited_since_crawl
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.snapshot import Snapshot


@dataclass(frozen=True)
class Fetched:
    """What the fetch step hands to the commit."""

    spool: Spool
    outcomes: Mapping[str, Outcome]
    degraded: tuple[str, ...]
    terms: Terms

    def visit(self, id: str) -> Visit:
        outcome = self.outcomes[id]
        is_settled = outcome.is_settled and not self.degraded
        return Visit(outcome.crawled_at, self.degraded, self.terms.of(id) if is_settled else "")


def refuse_foreign_folders(repository: Repository) -> None:
    """Before the first crawl: a folder of the user's that has one of our names must not be replaced."""
    for name in STORED_FOLDERS:
        folder = repository.root / name
        is_ours = (folder / ATTRIBUTES_FILE).is_file() and (folder / ATTRIBUTES_FILE).read_bytes() == formats.ATTRIBUTES
        if (
            folder.exists()
            and not is_ours
            and (folder.is_file() or not all(is_desktop_file(path.name) for path in folder.iterdir()))
        ):
            raise BadInput(f"{folder} holds your own files, and Proofboard needs that name. Move or rename it.")


def bridge(config: Config, method: Method, last: Snapshot, now: datetime) -> str | None:
    """If the method has changed, score the stored evidence under the new one and commit that alone."""
    current = {id: market.rubrics for market in config.markets for id in (market.id, *market.was)}
    if method.scores_like(last.method) and all(m.rubrics == current.get(m.id, m.rubrics) for m in last.record.markets):
        return None
    # A market that has gone stays in the bridge only if its brands live on in another, as when it was renamed.
    heirs = {brand: market.rubrics for market in reversed(config.markets) for brand in market.brands}
    markets = []
    for market in last.record.markets:
        rubrics = current.get(market.id) or next((heirs[id] for id in market.brands if id in heirs), None)
        if rubrics:
            markets.append(replace(market, rubrics=rubrics))
    listed = {brand for market in markets for brand in market.brands}
    record = replace(
        last.record,
        kind="bridge",
        time=formats.stamp(now),
        sequence=last.record.sequence + 1,
        markets=tuple(markets),
        visits={id: visit for id, visit in last.record.visits.items() if id in listed},
        fetched=(),
    )
    versions = ", ".join(f"{id} v{version}" for id, version in method.rubrics.items())

    def assess(brand: str) -> Assessment:
        return scoring.assess_stored(last.read, record, config.rubrics, brand)

    changes = chain(
        edits.evidence(last.repository, record, last),
        edits.reports(record, config.rubrics, assess),
        edits.method(method, config.rubrics),
    )
    return commit(last.repository, f"Bridge: score the stored evidence under {versions}\n", now, changes)


def record_crawl(
    repository: Repository,
    config: Config,
    method: Method,
    last: Snapshot | None,
    fetched: Fetched,
    kind: Kind,
    now: datetime,
) -> str | None:
    """Commit the brands that were fetched, beside those that keep their evidence. None if nothing is new."""
    new = fetched.outcomes
    visits = dict(last.record.visits) if last else {}
    visits |= {id: fetched.visit(id) for id in new}
    visits = {id: visits[id] for id in sorted(config.brands) if id in visits}
    as_declared = not last or (last.record.markets, last.record.publication) == (config.markets, config.publication)
    if not new and as_declared and not edited_since_crawl(repository):
        return None
    sequence = last.record.sequence + 1 if last else 1
    record = CrawlRecord(
        kind=kind if new else "crawl",
        time=formats.stamp(now),
        sequence=sequence,
        publication=config.publication,
        markets=config.markets,
        visits=visits,
        fetched=tuple(sorted(new)),
        grace_days=config.file.crawl.grace_days,
    )

    def assess(brand: str) -> Assessment:
        if brand in new or not last:
            return fetched.spool.folder(brand).assessment()
        return _kept_assessment(config, record, last, brand)

    changes = chain(
        edits.evidence(repository, record, last, lambda brand: fetched.spool.folder(brand).evidence()),
        edits.reports(record, config.rubrics, assess, last),
        edits.method(method, config.rubrics),
    )
    subject = f"{kind.capitalize()} {', '.join(new) if 0 < len(new) < 4 else f'{len(new)} brands'}"
    return commit(repository, f"{subject}\n" if new else "Update the board, with no new fetches\n", now, changes)


def _kept_assessment(config: Config, record: CrawlRecord, last: Snapshot, brand: str) -> Assessment:
    """The method is the last commit's, thanks to the bridge, so its verdicts stand unless a rubric is new to it."""
    reports = [last.assessment(market.id, brand) for market in last.record.markets if brand in market.brands]
    verdicts = {id: each for report in reports for id, each in report.verdicts.items()}
    if verdicts.keys() == set(scoring.rubrics_for(brand, record.markets)):
        return replace(reports[0], verdicts=verdicts)
    return scoring.assess_stored(last.read, record, config.rubrics, brand)
