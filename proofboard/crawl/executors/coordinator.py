"""The crawl's side of its workers: it owns the pace, reads git for them, and writes their log."""

import logging
from collections.abc import Callable
from dataclasses import replace

from proofboard.crawl.executors.messages import GetSetup, Logged, ReadPrevious, Setup
from proofboard.crawl.plan import Plan
from proofboard.crawler.clock import SteadyClock
from proofboard.crawler.pace import Ask, PaceOwner, Report
from proofboard.evidence.records.errors import CorruptEvidence

log = logging.getLogger("proofboard")


class Coordinator:
    """Answers the messages of any number of workers."""

    def __init__(self, plan: Plan, memory_per_worker: int) -> None:
        self._plan = plan
        self.pace = PaceOwner(plan.settings.delay)
        settings = replace(plan.settings, tokens={}, clock=SteadyClock(plan.settings.clock()))
        self._setup = Setup(settings, plan.config.rubrics, memory_per_worker, log.getEffectiveLevel())

    def handle(self, worker: str, message: object, reply: Callable[[object], None]) -> None:
        match message:
            case Ask():
                self.pace.enqueue(message, reply, worker)
            case Report():
                self.pace.report(message)
            case GetSetup():
                reply(self._setup)
            case ReadPrevious(path):
                try:
                    reply(self._plan.read_previous(path))
                except CorruptEvidence:
                    reply(None)
            case Logged(level, text):
                log.log(level, "%s", text)
