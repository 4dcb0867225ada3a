"""A crawl in three steps: plan, fetch and commit."""

from dataclasses import replace

from proofboard.board import writing
from proofboard.checks.method.files import Method
from proofboard.checks.scoring import assessment as scoring
from proofboard.config import Config
from proofboard.config.history import check_against_history, warn_of_renames, withdrawn_sites
from proofboard.config.rubrics import warn_of_newer_parents
from proofboard.crawl import commits
from proofboard.crawl.due import Terms, chosen_brands, due_brands
from proofboard.crawl.fetching import TimeLimit, commit_time, fetch
from proofboard.crawl.options import CrawlOptions, Progress, Summary
from proofboard.crawl.outage import Outage
from proofboard.crawl.plan import Plan
from proofboard.crawl.renames import follow_renames
from proofboard.crawl.spool import Spool
from proofboard.crawler.settings import Settings
from proofboard.crawler.state import no_answer
from proofboard.evidence.store.packing import keep_packed, note_packed
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline

__all__ = ["CrawlOptions", "Progress", "Summary", "crawl"]


def crawl(
    repository: Repository,
    config: Config,
    options: CrawlOptions,
    settings: Settings | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Fetch the brands that are due, score them, and commit. Raises Outage if no server answers."""
    limit = TimeLimit(options.max_seconds, len(config.brands))
    settings = settings or config.settings(trusted=repository.is_trusted)
    chosen = chosen_brands(config, options.markets, options.brands)
    warn_of_newer_parents(config.rubrics)
    with writing(repository):
        timeline = Timeline(repository)
        last = timeline.last
        check_against_history(config, timeline, settings.clock().date())
        warn_of_renames(config, timeline)
        summary = Summary(previous=last.commit if last else None)
        method = Method.of(config.rubrics, last.method if last else None)
        if not last:
            commits.refuse_foreign_folders(repository)
        else:
            summary.bridge = commits.bridge(config, method, last, settings.clock())
            last = Snapshot(repository, summary.bridge) if summary.bridge else last
            last = follow_renames(config, last, settings.clock())
        settings = replace(settings, withdrawn=withdrawn_sites(config, timeline))
        due = due_brands(config, last, chosen, settings, options.force)
        summary.fresh = sorted(set(chosen) - set(due))

        spool = Spool(repository.private_dir / "spool")
        results = fetch(Plan(config, options, settings, last, due), spool, limit, summary, progress)

        degraded = scoring.degraded_checks(outcome.blind for outcome in results.outcomes.values())
        summary.degraded = list(degraded)
        fetched = commits.Fetched(spool, results.outcomes, degraded, Terms(config, settings))
        when = commit_time(results.outcomes, settings.clock())
        options.end_if_stopped()
        summary.commit = commits.record_crawl(repository, config, method, last, fetched, options.kind, when)
        spool.clear()
        if last:
            keep_packed(repository, last.commit, limit.left())
        elif summary.commit:  # a first crawl has no earlier versions to share bytes with
            note_packed(repository, summary.commit)
    if results.outage is not None:
        raise Outage(no_answer(results.outage, _what_was_kept(summary)), summary)
    return summary


def _what_was_kept(summary: Summary) -> str:
    commit = summary.commit or summary.bridge
    return (
        f"Nothing was committed but what needed no request, in {commit[:10]}." if commit else "Nothing was committed."
    )
