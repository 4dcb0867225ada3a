"""Scoring one site with no board and no config."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TypeVar

from proofboard.auditing.build_folder import BuildFolder
from proofboard.checks.core.rubric import Rubric, Sampling
from proofboard.checks.core.runner import wanted
from proofboard.checks.inputs.docs_sample import draw_sample
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.rubrics.registry import DEFAULT_RUBRIC, RubricRegistry
from proofboard.checks.scoring.assessment import Assessment
from proofboard.checks.scoring.brand_score import rank, score_brand
from proofboard.config import to_brand
from proofboard.config.crawl import CrawlSection
from proofboard.config.model import BrandEntry, default_id
from proofboard.crawler.fetcher import Fetcher
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import Settings
from proofboard.crawler.state import CrawlState
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.fetch import Request
from proofboard.evidence.user_files import validate
from proofboard.reports.scores.scorecard import Scorecard

ALL_PAGES = 100_000
# A site's owner wants every check measured, so these are about twice what any built-in rubric needs.
_REQUESTS = 100
_REQUESTS_PER_PACKAGE = 10
_REQUESTS_PER_PAGE = 10

T = TypeVar("T")
Progress = Callable[[str], None]
"""Is told what the audit is doing."""


@dataclass(frozen=True)
class Audit:
    """The options of one audit, as the command line, the Python API and the GitHub Action give them."""

    url: str
    docs: str | None = None
    packages: Sequence[str] = ()
    repo: str | None = None
    rubric_id: str | None = None
    routes: Routes = field(default_factory=Routes)
    delay: float | str = 1.0
    timeout: float = 20.0
    folder: Path | None = None
    """A build folder that answers for `url`."""
    sampling: Sampling | None = None
    """Which pages to read, if not the usual sample."""

    @cached_property
    def rubric(self) -> Rubric:
        rubric = RubricRegistry().get(self.rubric_id or DEFAULT_RUBRIC)
        return replace(rubric, sampling=self.sampling) if self.sampling else rubric

    @cached_property
    def brand(self) -> Brand:
        written = {"domain": self.url, "docs": self.docs, "packages": list(self.packages), "repo": self.repo}
        entry = validate(BrandEntry, written, "audit")
        return to_brand(default_id(entry), entry)

    @cached_property
    def settings(self) -> Settings:
        pace = validate(CrawlSection, {"delay": self.delay, "timeout": self.timeout}, "audit")
        typed = frozenset(urls.origin(url) for url in (self.brand.home, self.brand.docs) if url)
        local = BuildFolder.open(self.folder, self.brand.home) if self.folder else None
        return Settings(delay=pace.delay, timeout=pace.timeout, routes=self.routes, typed_origins=typed, local=local)

    def run(self, save: Path | None = None, progress: Progress | None = None) -> Scorecard:
        """Fetch and score the site. With `save`, the evidence is kept there as a board."""
        brand = self.brand
        rubric = self.rubric
        settings = self.settings
        limit = _REQUESTS + _REQUESTS_PER_PACKAGE * len(brand.packages)
        if not save:
            limit += _REQUESTS_PER_PAGE * max(rubric.sampling.size, len(rubric.sampling.pages))
            return assess_once(brand, rubric, settings, limit, progress=progress)
        if self.sampling:
            raise BadInput(
                "--save makes a board, and a board always reads the usual sample. Leave out --save, or else --pages "
                "and --baseline."
            )
        from proofboard.auditing.saved_audit import save_audit  # a plain audit needs no git

        return save_audit(save, brand, rubric, settings, limit)


def parse_pages(text: str) -> int:
    """Read --pages: a number, or `all`."""
    if text.strip().lower() == "all":
        return ALL_PAGES
    if not text.strip().isdecimal() or len(text) > 20 or not int(text):
        raise BadInput(f"--pages: {text!r} is not a number of pages. Write one such as 50, or all.")
    return min(int(text), ALL_PAGES)


@contextmanager
def fetching(state: CrawlState, brand: Brand, limit: int) -> Iterator[Fetcher]:
    """A fetcher that acts for the brand's owner, and whose evidence is gone afterwards."""
    with (
        tempfile.TemporaryDirectory(prefix="proofboard-") as folder,
        closing(Fetcher(state, brand, Path(folder), limit, own=True)) as fetcher,
    ):
        yield fetcher


def with_fetches(fetcher: Fetcher, ask: Callable[[], T]) -> T:
    """Call `ask`, and fetch each URL that it turns out to need."""
    while True:
        try:
            return ask()
        except NotFetched as missing:
            fetcher.fetch(missing.request)


def assess_once(
    brand: Brand,
    rubric: Rubric,
    settings: Settings,
    limit: int,
    *,
    progress: Progress | None = None,
    also: Callable[[BrandEvidence], object] | None = None,
    stop: Event | None = None,
) -> Scorecard:
    """Fetch and score a brand as its owner, and keep the evidence in memory only. `also` may ask for more."""
    state = CrawlState(settings, stop=stop)
    with fetching(state, brand, limit) as fetcher:
        _fetch(fetcher, rubric, progress or (lambda doing: None))
        if also:
            with_fetches(fetcher, lambda: also(fetcher.site))
        state.require_an_answer("Nothing was scored.")
        assessment = Assessment.of(fetcher.site, [rubric])
        manifest = fetcher.manifest
        bodies = {manifest.body_path(doc.fetch) or "": doc.body for doc in fetcher.site.documents.values()}
    verdicts = assessment.verdicts[rubric.id]
    (brand_score,) = rank([score_brand(brand.id, brand.name, assessment.home, rubric, verdicts)])
    catalog = Catalog.installed()
    read = bodies.__getitem__
    return Scorecard(brand_score, rubric, catalog, verdicts, manifest, read, saved=False, sample=assessment.sample)


def _fetch(fetcher: Fetcher, rubric: Rubric, progress: Progress) -> None:
    progress("Finding the docs")
    fetcher.fetch(Request(fetcher.site.brand.home, "home"))
    if rubric.samples_docs:
        pages = with_fetches(fetcher, lambda: draw_sample(fetcher.site, rubric.sampling)).pages
        for number, url in enumerate(pages, 1):
            progress(f"Reading page {number:,} of {len(pages):,}")
            fetcher.fetch(Request(url, "sample"))
    for request in wanted(fetcher.site, [rubric]):
        progress(f"Running the checks: {fetcher.budget.used:,} requests so far")
        fetcher.fetch(request)
