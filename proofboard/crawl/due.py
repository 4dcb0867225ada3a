"""Which brands a crawl fetches, and in what order."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from proofboard.checks.method.files import installed_engine
from proofboard.checks.scoring.assessment import Assessment, rubrics_for
from proofboard.config import Config
from proofboard.crawler.holding import first_failure
from proofboard.crawler.settings import Settings
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.manifest import Manifest
from proofboard.evidence.user_errors import suggest
from proofboard.reports.commits.snapshot import Snapshot

# A cron job starts a little earlier or later each time, which must not cost a brand a whole extra period.
_SLACK = 0.02
CLOCK_SLACK = timedelta(minutes=10)
"""How far two machines' clocks may differ."""
log = logging.getLogger("proofboard")


def chosen_brands(config: Config, markets: Sequence[str], brands: Sequence[str]) -> list[str]:
    """The brands that --market and --brand leave."""
    known = {market.id: market.brands for market in config.markets}
    for id in markets:
        if id not in known:
            raise BadInput(f"The board has no market {id!r}. {suggest(id, known)}")
    listed = dict.fromkeys(brand for id in markets or known for brand in known[id])
    for id in brands:
        if id not in listed:
            raise BadInput(
                f"There is no brand {id!r} in {'that market' if markets else 'the board'}. {suggest(id, listed)}"
            )
    named = set(brands)
    return [id for id in listed if not named or id in named]


def due_brands(
    config: Config, last: Snapshot | None, chosen: Sequence[str], settings: Settings, force: bool
) -> list[str]:
    """Own brands first, then the stalest."""
    now = settings.clock()
    own = config.own
    visits = last.record.visits if last else {}
    latest = formats.stamp(now + CLOCK_SLACK)
    times = {id: visits[id].crawled_at for id in chosen if id in visits}
    ahead = [id for id, time in times.items() if time > latest]
    if ahead:
        log.warning(
            "The evidence of %s is dated %s, which is in the future, so it is due again. Check this machine's clock.",
            ahead[0] if len(ahead) == 1 else f"{len(ahead)} brands",
            times[ahead[0]],
        )
    times = {id: time for id, time in times.items() if time <= latest}
    terms = Terms(config, settings)
    due = [
        id
        for id in chosen
        if force or id in own or not last or id not in times or _is_due(config, last, id, settings, terms)
    ]
    return sorted(due, key=lambda id: (id not in own, times.get(id, "")))


def is_settled(manifest: Manifest, reports: Sequence[Assessment]) -> bool:
    """Whether a visit left nothing to try again before the brand's evidence grows stale."""
    is_failing = any(map(first_failure, manifest.fetches))
    return not is_failing and not _lacks_verdicts(reports) and all(report.home == "content" for report in reports)


class Terms:
    """Digests of all that a visit depends on besides the site: the declaration, the rubrics and the withdrawn sites.

    The crawl's record keeps one for each settled visit. While it still holds, that brand's files need not be read.
    """

    def __init__(self, config: Config, settings: Settings) -> None:
        self._config = config
        rubrics = {
            id: [rubric.digest, rubric.sampling.seed, rubric.sample_size] for id, rubric in config.rubrics.items()
        }
        self._shared = formats.digest([rubrics, installed_engine(), settings.withdrawn.pages])

    def of(self, id: str) -> str:
        declared = self._config.brands[id].to_json()
        return formats.digest([self._shared, declared, rubrics_for(id, self._config.markets)])[:16]


def _is_due(config: Config, last: Snapshot, id: str, settings: Settings, terms: Terms) -> bool:
    limits = config.file.crawl
    visit = last.record.visits[id]
    visited = datetime.fromisoformat(visit.crawled_at)
    age = (settings.clock() - visited) / (1 - _SLACK)
    if age >= timedelta(days=limits.freshness_days):
        return True
    if visit.settled == terms.of(id):
        return False
    manifest = last.manifest(id)
    reports = [last.assessment(market.id, id) for market in last.record.markets if id in market.brands]
    if manifest.brand != config.brands[id] or _lacks_verdicts(reports) or settings.withdrawn.were_reached(manifest):
        return True
    failing_since = max(filter(None, map(first_failure, manifest.fetches)), default=None)
    if failing_since:
        # Past the grace period, each wait is as long as the fault had then outlasted it: 1, 2, 4 days and so on.
        overdue = visited - datetime.fromisoformat(failing_since) - timedelta(days=limits.grace_days)
        return overdue < timedelta(0) or age >= max(overdue, timedelta(days=1))
    return not is_settled(manifest, reports)


def _lacks_verdicts(reports: Sequence[Assessment]) -> bool:
    """Whether a check went unmeasured for a reason of ours, which another visit may mend."""
    if any(report.even_sample and report.even_sample.provisional for report in reports):
        return True
    verdicts = (verdict for report in reports for each in report.verdicts.values() for verdict in each.values())
    return any(verdict.reason in (Reason.NOT_FETCHED, Reason.CHECK_DEGRADED) for verdict in verdicts)
