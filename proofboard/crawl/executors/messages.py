"""What a worker and the crawl say to each other, besides tasks and the pace."""

import traceback
from collections.abc import Mapping
from dataclasses import dataclass

from proofboard.checks.core.rubric import Rubric
from proofboard.crawler.settings import Settings
from proofboard.evidence.records.errors import ProofboardError


@dataclass(frozen=True)
class Setup:
    """What all the tasks of a crawl share. It holds no token."""

    settings: Settings
    rubrics: Mapping[str, Rubric]
    memory: int
    log_level: int


@dataclass(frozen=True)
class GetSetup:
    """A worker's first message. The reply is the Setup."""


@dataclass(frozen=True)
class ReadPrevious:
    """Asks for a file of the last crawl, to revalidate or hold it. The reply is its bytes, or None."""

    path: str


@dataclass(frozen=True)
class Logged:
    """A line of a worker's log."""

    level: int
    text: str


def sendable(error: BaseException) -> BaseException:
    """An error that can cross to the crawl's process. One that is a bug of ours takes its traceback along."""
    if isinstance(error, ProofboardError | OSError | MemoryError):
        return error
    return RuntimeError("A worker failed:\n" + "".join(traceback.format_exception(error)))
