"""Finding the report that a user asks for: a period, or an edition by its id."""

from proofboard import config as configs
from proofboard.config.history import check_against_history
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.reports.commits.public import PublicTimeline
from proofboard.reports.commits.timeline import DATE, Timeline
from proofboard.reports.editions.period import asked_period, edition_period, known_editions, period_crawls
from proofboard.reports.editions.report import Report, report


def asked_report(timeline: Timeline, start: str | None, end: str | None, market: str | None) -> Report:
    """The report for a period, or for the edition whose id is `start`. A withdrawn brand is not named."""
    publication = timeline.latest.record.publication
    withdrawn = set(publication.withdrawn)
    if (timeline.repository.root / configs.CONFIG).exists():
        config = configs.load(timeline.repository.root)
        check_against_history(config, timeline)
        publication = config.publication
        withdrawn.update(publication.withdrawn)
    timeline = PublicTimeline(timeline.repository, timeline.latest.record.markets, sorted(withdrawn))
    editions = {edition.id: edition for edition in publication.editions}
    if start and not end and not DATE.fullmatch(start) and not timeline.repository.commit_id(start):
        editions = {edition.id: edition for edition in known_editions(timeline.points, publication.editions)}
        if editions and start not in editions:
            raise BadInput(f"{start!r} is not a date, a commit or an edition's id. {suggest(start, editions)}")
    is_edition = start in editions and not end
    period = edition_period(timeline, editions[start or ""]) if is_edition else asked_period(timeline, start, end)
    return report(period_crawls(timeline, period, withdrawn), market, only_news=period.only_news)
