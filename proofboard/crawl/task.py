"""One brand's fetching and scoring. A task is plain data, and gives the same result in any process."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Self

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.runner import asks_shared_services, wanted
from proofboard.checks.inputs.docs_sample import links_kept
from proofboard.checks.scoring.assessment import Assessment
from proofboard.checks.scoring.redraw import wanted_with_redraw
from proofboard.crawl.due import is_settled
from proofboard.crawl.resources import Allotment, Resources
from proofboard.crawler.exchange import Stopped
from proofboard.crawler.fetcher import Fetcher
from proofboard.crawler.state import CrawlState
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.answers.document import Facts
from proofboard.evidence.records import formats
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.fetch import ErrorCause, Fetch, Request
from proofboard.evidence.records.manifest import MANIFEST, Manifest, brand_folder

_RESULT = "result.json"
_DONE = "done"


@dataclass(frozen=True)
class Task:
    """What to fetch for one brand."""

    rank: int
    """Its place in the crawl's order."""
    brand: Brand
    rubrics: tuple[str, ...]
    own: bool
    limit: int
    fingerprint: str
    """Written beside the result once that is whole, so that an interrupted crawl can use it."""
    previous: bytes | None = field(default=None, repr=False)
    """The last visit's manifest, unless every file is to be fetched in full and no answer held."""
    previous_sample: tuple[str, ...] = ()
    draw: Draw | None = None
    spare_seed: str = ""
    """The seed of a redraw, should the sampled pages have risen."""
    reserve: int = 0
    tokens: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Only for the services that this brand is asked about."""
    services_after: int | None = None
    """After how many requests to its own sites the brand turns to the shared services. None is after all."""
    also: Callable[[BrandEvidence], object] | None = None


@dataclass(frozen=True)
class Outcome:
    """What a crawl must know of a finished brand. The evidence itself stays in the brand's folder."""

    brand: str
    crawled_at: str
    ended_at: str
    home: str
    blind: frozenset[str]
    causes: frozenset[ErrorCause]
    limited_by: frozenset[str]
    """The outside services that answered with a rate limit."""
    held: int
    size: int
    is_settled: bool
    requests: int = 0
    answered: bool = False
    """Whether any server had answered the process that fetched it."""
    failures: frozenset[str] = frozenset()
    """Until one had: how its requests had failed."""

    @classmethod
    def of(cls, manifest: Manifest, assessment: Assessment) -> Self:
        attempts = (fetch.held.attempt if fetch.held else fetch for fetch in manifest.fetches)
        return cls(
            brand=manifest.brand.id,
            crawled_at=manifest.crawled_at,
            ended_at=max(attempt.time for attempt in attempts),
            home=assessment.home,
            blind=frozenset(assessment.blind),
            causes=frozenset(fetch.error.cause for fetch in manifest.fetches if fetch.error),
            limited_by=frozenset(fetch.request.role for fetch in manifest.fetches if _is_limited(fetch)),
            held=len(manifest.held),
            size=sum(fetch.body.size for fetch in manifest.fetches if fetch.body),
            is_settled=is_settled(manifest, [assessment]),
        )


@dataclass(frozen=True)
class ResultFolder:
    """A task's result on disk: the brand's bodies and manifest, and its verdicts."""

    path: Path
    brand: str

    def read(self, path: str) -> bytes:
        """Reads a path relative to the board, as a commit would."""
        return (self.path / path.removeprefix(f"{brand_folder(self.brand)}/")).read_bytes()

    def manifest(self) -> Manifest:
        return Manifest.load(self.read, self.brand)

    def assessment(self) -> Assessment:
        return formats.load(self.read(_RESULT), _RESULT, Assessment.from_json)

    def evidence(self) -> Iterator[tuple[str, bytes]]:
        """What the brand's folder holds in a commit."""
        manifest = self.manifest()
        paths = [f"{brand_folder(self.brand)}/{MANIFEST}", *filter(None, map(manifest.body_path, manifest.fetches))]
        return ((path, self.read(path)) for path in paths)

    @property
    def fingerprint(self) -> str | None:
        """That of the task which finished here, if one did."""
        marker = self.path / _DONE
        return marker.read_text(encoding="ascii") if marker.exists() else None

    def clear(self) -> None:
        (self.path / _DONE).unlink(missing_ok=True)
        shutil.rmtree(self.path, ignore_errors=True)

    def finish(self, files: Mapping[str, bytes], fingerprint: str) -> None:
        """Add files, and then mark the result as whole in one step."""
        self.path.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (self.path / name).write_bytes(data)
        draft = self.path / f"{_DONE}.new"
        draft.write_text(fingerprint, encoding="ascii")
        draft.replace(self.path / _DONE)

    def files(self) -> dict[str, bytes]:
        """The whole result, for `finish` on another machine."""
        return {path.name: path.read_bytes() for path in self.path.iterdir() if path.name != _DONE}


@dataclass(frozen=True)
class TaskRunner:
    """Runs tasks in this process, any number at once."""

    state: CrawlState
    rubrics: Mapping[str, Rubric]
    read_previous: formats.Read
    """Reads the last crawl's commit."""
    resources: Resources = field(default_factory=Resources)

    def run(self, task: Task, folder: Path) -> Outcome:
        result = ResultFolder(folder, task.brand.id)
        result.clear()
        rubrics = [self.rubrics[id] for id in task.rubrics]
        with closing(Allotment(self.resources, task.rank, folder / "parsed")) as allotment:
            with closing(self._fetcher(task, folder, allotment.facts)) as fetcher:
                self._fetch_all(fetcher, allotment, rubrics, task)
            with allotment.core(seconds_paced=0):  # it has no more waits, and finishing frees its memory
                manifest = fetcher.manifest
                assessment = Assessment.of(fetcher.site, rubrics)
                files = {MANIFEST: manifest.dump(), _RESULT: formats.dump(assessment.to_json(), indent=None)}
                fetcher.site.forget()
        result.finish(files, task.fingerprint)
        failures = frozenset(() if self.state.answered else self.state.failures.copy())
        outcome = Outcome.of(manifest, assessment)
        return replace(outcome, requests=fetcher.budget.used, answered=self.state.answered, failures=failures)

    def _paced(self, fetcher: Fetcher) -> float:
        return fetcher.budget.used * self.state.settings.delay

    def _fetcher(self, task: Task, folder: Path, facts: Facts) -> Fetcher:
        return Fetcher(
            self.state,
            task.brand,
            folder,
            task.limit,
            own=task.own,
            previous=BrandEvidence.stored(Manifest.parse(task.previous), self.read_previous) if task.previous else None,
            previous_sample=task.previous_sample,
            draw=task.draw,
            reserve=task.reserve,
            facts=facts,
            rank=task.rank,
            tokens=task.tokens,
        )

    def _fetch_all(self, fetcher: Fetcher, allotment: Allotment, rubrics: list[Rubric], task: Task) -> None:
        site = fetcher.site
        lacking = _requests(site, rubrics, task)
        while True:
            if not allotment.try_reserve((doc.fetch for doc in site.documents.values()), links_kept(site)):
                site.forget()
                lacking = _requests(site, rubrics, task)
                allotment.reserve()
            with allotment.core(self._paced(fetcher)):
                if self.state.stop.is_set():
                    raise Stopped
                request = next(lacking, None)
                site.forget_text()
            if not request:
                return
            fetcher.fetch(request)


def _is_limited(fetch: Fetch) -> bool:
    is_limit = fetch.error.cause is ErrorCause.RATE_LIMITED if fetch.error else fetch.status in (403, 429)
    return bool(fetch.request.service) and is_limit and fetch.is_passing_fault


def _requests(site: BrandEvidence, rubrics: list[Rubric], task: Task) -> Iterator[Request]:
    every = wanted_with_redraw(site, rubrics, task.spare_seed)
    if task.services_after is not None:
        yield from islice(every, task.services_after)
        yield from wanted(site, rubrics, asks_shared_services)
    yield from every
    while task.also:
        try:
            task.also(site)
            return
        except NotFetched as missing:
            request = missing.request
        yield request
