"""A cycle: make the runs that a plan still lacks, then commit them."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from threading import Event

from proofboard.board import require_trust, writing
from proofboard.config import Config
from proofboard.crawler.settings import Settings
from proofboard.evidence.records import formats
from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.store.lock import locked
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.records import AgentRun, Cycle
from proofboard.share.running.agent_run import run_agent
from proofboard.share.running.pending import PendingRuns
from proofboard.share.running.plan import CyclePlan, PlannedRun, plans
from proofboard.share.running.process import require_posix
from proofboard.share.storing import StoredCycle, store, writable_cycles

LOCK_WAIT = 120.0
"""How many seconds a finished cycle waits for a busy board."""
log = logging.getLogger("proofboard")


@dataclass(frozen=True)
class RemainingWork:
    """A plan, and the runs of it that have not been made yet."""

    plan: CyclePlan
    pending: PendingRuns
    resumed: bool
    planned_runs: list[PlannedRun]


def run_cycles(
    repository: Repository,
    config: Config,
    market: str | None = None,
    *,
    approve: Callable[[Sequence[RemainingWork]], None],
    report: Callable[[AgentRun], None] = lambda run: None,
    restart: bool = False,
) -> list[StoredCycle]:
    """Run and commit one cycle for each market that has prompts. If `approve` raises, no agent starts."""
    require_posix()
    # A preset is no safer than a command: the board's prompts and variables steer an agent that has a shell.
    agents = [agent.id for agent in config.file.agents if agent.command]
    if agents:
        require_trust(repository, f"the agents {', '.join(agents)}, with its prompts and your environment")
    settings = config.settings()
    cycle_plans = plans(config, repository.root, market)
    private = config.file.share.is_private
    # This is not the board's lock, so crawls can go on while agents run.
    with locked(repository, "share.lock", "`share run`"):
        with writing(repository):  # whatever would stop the commit must show before anything is paid for
            writable_cycles(Timeline(repository), private=private)
        works = [_work(PendingRuns.of(repository, plan.cycle.market), plan, settings, restart) for plan in cycle_plans]
        approve(works)
        stored = []
        for work in works:
            if not work.resumed:
                abandoned = work.pending.cycle()
                runs = list(work.pending.runs().values())
                if abandoned and runs:
                    # No report uses these runs, and they may have been made while cycles were private.
                    stored += _commit(repository, abandoned, runs, settings, private=True, again=True)
                work.pending.begin(work.plan, replace(work.plan.cycle, time=formats.stamp(settings.clock())))
            _make_runs(work, settings, config.file.share.parallel, report)
            made = work.pending.runs()
            runs = [made[planned.file_name] for planned in work.plan.planned_runs]
            finished = replace(work.plan.cycle, complete=True)
            stored += _commit(repository, finished, runs, settings, private=private, again=work.resumed)
            work.pending.clear()
        return stored


def _work(pending: PendingRuns, plan: CyclePlan, settings: Settings, restart: bool) -> RemainingWork:
    resumed = not restart and pending.can_resume(plan, settings.clock())
    made = pending.runs() if resumed else {}
    lacking = [planned for planned in plan.planned_runs if planned.file_name not in made]
    return RemainingWork(plan, pending, resumed, lacking)


def _make_runs(work: RemainingWork, settings: Settings, parallel: int, report: Callable[[AgentRun], None]) -> None:
    stop = Event()

    def make(planned: PlannedRun) -> AgentRun | None:
        if stop.is_set():
            return None
        run = run_agent(work.plan.cycle, planned, settings, stop)
        if run:
            work.pending.add(run)
        return run

    with ThreadPoolExecutor(parallel) as pool:
        try:
            for future in as_completed([pool.submit(make, planned) for planned in work.planned_runs]):
                if run := future.result():
                    report(run)
        finally:
            stop.set()


def _commit(
    repository: Repository, cycle: Cycle, runs: Sequence[AgentRun], settings: Settings, *, private: bool, again: bool
) -> list[StoredCycle]:
    try:
        with _when_free(repository), writing(repository):
            return store(repository, [(cycle, runs)], settings.clock(), private=private, again=again)
    except CannotRun as error:
        raise CannotRun(f"{error}\nThe runs are kept: the next `proofboard share run` commits them.") from error


@contextmanager
def _when_free(repository: Repository) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(locked(repository))
        except CannotRun:
            log.warning("The board is busy. Waiting up to %d seconds to commit the runs.", LOCK_WAIT)
            held.enter_context(locked(repository, wait=LOCK_WAIT))
        yield
