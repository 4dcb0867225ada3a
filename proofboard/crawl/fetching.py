"""The second step of a crawl: running the plan's tasks, until they are done or the requests or the time run out."""

import logging
import math
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from proofboard.crawl.executors.choice import Executor, start_executor
from proofboard.crawl.options import Progress, Summary
from proofboard.crawl.outage import is_online
from proofboard.crawl.plan import Plan
from proofboard.crawl.spool import Spool
from proofboard.crawl.task import Outcome
from proofboard.crawler.pool import admit
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.verify.rules.times import CLOCK_SLACK, earliest_visit, moment

# What the commit is allowed to take: several times what it takes on two cores.
_COMMIT_BYTES_PER_SECOND = 10_000_000
_COMMIT_SECONDS_PER_BRAND = 0.005
log = logging.getLogger("proofboard")


@dataclass(frozen=True)
class Results:
    """What fetching gave."""

    outcomes: dict[str, Outcome]
    """The brands to commit, in the plan's order."""
    outage: set[str] | None
    """If no server answered us: how the requests failed."""


class TimeLimit:
    """Keeps back the part of --max-time that committing the finished brands will need."""

    def __init__(self, seconds: float | None, brands_on_board: int) -> None:
        self._seconds = seconds or math.inf
        self._end = time.monotonic() + self._seconds
        self._for_commit = 2 + brands_on_board * _COMMIT_SECONDS_PER_BRAND

    def add(self, outcome: Outcome) -> None:
        self._for_commit += outcome.size / _COMMIT_BYTES_PER_SECOND

    def left(self) -> float:
        return self._end - time.monotonic()

    def left_for_fetching(self) -> float:
        return self.left() - min(self._for_commit, self._seconds / 3)


def fetch(plan: Plan, spool: Spool, limit: TimeLimit, summary: Summary, progress: Progress) -> Results:
    """Run the plan. The evidence of the finished brands is in the spool."""
    done = _resumed(plan, spool)
    summary.resumed = list(done)
    plan.warn_of_budget()
    plan.warn_of_withheld_tokens()
    progress(len(done), len(plan.due))
    for outcome in done.values():
        limit.add(outcome)
    for id, finished in _run(plan, [id for id in plan.due if id not in done], spool, limit):
        if finished:
            done[id] = finished
            limit.add(finished)
        else:
            summary.lost.append(id)
        progress(len(done), len(plan.due))
    failures = _drop_if_offline(plan, done, summary)
    summary.misdated = _misdated(plan, done)
    outcomes = {id: done[id] for id in plan.due if id in done and id not in summary.misdated}
    _summarize(plan, outcomes, summary)
    unspent = plan.config.per_crawl - summary.requests >= plan.config.per_brand
    is_unfinished = len(done) + len(summary.lost) < len(plan.due) and failures is None
    summary.out_of_time = bool(plan.options.max_seconds) and unspent and is_unfinished
    return Results(outcomes, failures)


def commit_time(outcomes: Mapping[str, Outcome], now: datetime) -> datetime:
    """Never before a fetch that the commit holds. One from an interrupted crawl may have had another clock."""
    return max([now, *(moment(outcome.ended_at) for outcome in outcomes.values())])


def _misdated(plan: Plan, outcomes: Mapping[str, Outcome]) -> list[str]:
    """The brands whose visit `reproduce` would find too early: before the last crawl, or over a week ago."""
    committed = commit_time(outcomes, plan.settings.clock())
    earliest = earliest_visit(committed, moment(plan.last.record.time) if plan.last else None)
    return [id for id, outcome in outcomes.items() if moment(outcome.crawled_at) < earliest - CLOCK_SLACK]


def _drop_if_offline(plan: Plan, done: dict[str, Outcome], summary: Summary) -> set[str] | None:
    """In an outage of ours, take out the brands that this run fetched, and give the ways in which they failed."""
    tried = {id: outcome for id, outcome in done.items() if id not in summary.resumed}
    if not any(outcome.requests for outcome in tried.values()):
        return None
    if any(outcome.answered for outcome in tried.values()) or is_online(plan, tried):
        return None
    for id in tried:
        del done[id]
    summary.offline = list(tried)
    return {cause for outcome in tried.values() for cause in outcome.failures}


def _resumed(plan: Plan, spool: Spool) -> dict[str, Outcome]:
    started = spool.brands() if plan.options.kind == "crawl" else set()
    now = plan.settings.clock()
    found = {id: spool.resume(id, plan.fingerprint(id), now) for id in plan.due if id in started}
    # --force holds nothing, even when the run that was interrupted did.
    return {id: outcome for id, outcome in found.items() if outcome and not (plan.options.force and outcome.held)}


def _run(plan: Plan, ids: list[str], spool: Spool, limit: TimeLimit) -> Iterator[tuple[str, Outcome | None]]:
    """Each brand as it ends, with no outcome if it could not be finished."""
    if not ids:
        return
    per_brand = plan.config.per_brand + plan.options.more_requests
    per_crawl = plan.config.per_crawl + plan.options.more_requests
    expected = min(len(ids), per_crawl // plan.requests(ids[0]))

    def seconds_left() -> float:
        plan.options.end_if_stopped()
        return limit.left_for_fetching()

    with closing(start_executor(plan, spool, expected)) as executor:
        starts = ((plan.requests(id), partial(_start, executor, plan, rank, id)) for rank, id in enumerate(ids))
        yield from admit(starts, per_brand, per_crawl, executor.capacity, seconds_left)


def _start(
    executor: Executor, plan: Plan, rank: int, id: str, limit: int
) -> Future[tuple[int, tuple[str, Outcome | None]]]:
    counted: Future[tuple[int, tuple[str, Outcome | None]]] = Future()

    def count(ended: Future[Outcome | None]) -> None:
        error = ended.exception()
        if isinstance(error, ValueError | LookupError | TypeError | AttributeError | ArithmeticError | RecursionError):
            # A fault of ours that one site's answer brings out must not cost the other brands their crawl.
            log.warning("Fetching %s stopped with an internal error (%s). --debug shows it.", id, type(error).__name__)
            log.debug("The error was:", exc_info=error)
            counted.set_result((limit, (id, None)))
        elif error:
            counted.set_exception(error)
        else:
            outcome = ended.result()
            counted.set_result((outcome.requests if outcome else limit, (id, outcome)))

    executor.submit(plan.task(rank, id, limit)).add_done_callback(count)
    return counted


def _summarize(plan: Plan, outcomes: dict[str, Outcome], summary: Summary) -> None:
    per_brand = plan.config.per_brand
    summary.fetched = list(outcomes)
    summary.waiting = [id for id in plan.due if id not in outcomes]
    summary.per_crawl_needed = len(plan.due) * per_brand
    for id, outcome in outcomes.items():
        summary.requests += outcome.requests
        summary.lacked_token |= "github-api" in outcome.limited_by - plan.settings.tokens.keys()
        is_exhausted = ErrorCause.BUDGET_EXHAUSTED in outcome.causes
        for names, applies in (
            (summary.offline, ErrorCause.NETWORK_DOWN in outcome.causes),
            (summary.cut_short, is_exhausted and outcome.requests >= min(per_brand, plan.requests(id))),
            (summary.unread, outcome.home != "content"),
            (summary.held, outcome.held),
        ):
            if applies:
                names.append(id)
