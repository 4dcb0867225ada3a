"""Scoring one site with no board and no config."""

import shutil
import tempfile
import weakref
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
from proofboard.checks.inputs.docs_sample import fixed_draw
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.rubrics.registry import DEFAULT_RUBRIC, RubricRegistry
from proofboard.checks.scoring.assessment import Assessment
from proofboard.checks.scoring.brand_score import rank
from proofboard.config import to_brand
from proofboard.config.crawl import CrawlSection
from proofboard.config.model import BrandEntry, default_id
from proofboard.crawl.parsed import PageCache, ParsedFacts
from proofboard.crawler.fetcher import Fetcher
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import Settings
from proofboard.crawler.state import CrawlState
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_files import validate
from proofboard.reports.scores.scorecard import Scorecard

ALL_PAGES = 100_000
# A site's owner wants every check measured, so these are about twice what any built-in rubric needs.
_REQUESTS = 100
_REQUESTS_PER_PACKAGE = 10
_REQUESTS_PER_PAGE = 10
_PARSED_BYTES = 100_000_000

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
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    """The brand's scope, as a board would declare it."""

    @cached_property
    def rubric(self) -> Rubric:
        rubric = RubricRegistry().get(self.rubric_id or DEFAULT_RUBRIC)
        if not self.sampling:
            return rubric
        size = self.sampling.size or 0
        links = size if size > rubric.usual_sample_size else None  # a wider audit tries as many links of llms.txt
        return replace(rubric, sampling=replace(self.sampling, links=links))

    @cached_property
    def brand(self) -> Brand:
        written = {"domain": self.url, "docs": self.docs, "packages": list(self.packages), "repo": self.repo}
        scope = {"include": list(self.include), "exclude": list(self.exclude)}
        entry = validate(BrandEntry, written | {"scope": scope}, "audit")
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
        limit += _REQUESTS_PER_PAGE * max(rubric.sample_size, len(rubric.sampling.pages))
        if not save:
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
def fetching(state: CrawlState, brand: Brand, limit: int, draw: Draw | None = None) -> Iterator[Fetcher]:
    """A fetcher that acts for the brand's owner. Its evidence is on disk for as long as `fetcher.site` is in use."""
    folder = Path(tempfile.mkdtemp(prefix="proofboard-"))
    facts = ParsedFacts(PageCache(_PARSED_BYTES), folder / "parsed")
    with closing(Fetcher(state, brand, folder, limit, own=True, draw=draw, facts=facts)) as fetcher:
        weakref.finalize(fetcher.site, shutil.rmtree, folder, ignore_errors=True)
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
    draw: Draw | None = None,
    progress: Progress | None = None,
    also: Callable[[BrandEvidence], object] | None = None,
    stop: Event | None = None,
) -> Scorecard:
    """Fetch and score a brand as its owner, and store nothing. `also` may ask for more."""
    state = CrawlState(settings, stop=stop)
    with fetching(state, brand, limit, draw or fixed_draw(rubric)) as fetcher:
        _fetch(fetcher, rubric, progress or (lambda doing: None))
        if also:
            with_fetches(fetcher, lambda: also(fetcher.site))
        state.require_an_answer("Nothing was scored.")
        assessment = Assessment.of(fetcher.site, [rubric])
    manifest = fetcher.manifest
    site = fetcher.site
    requests = {manifest.body_path(fetch): fetch.request for fetch in manifest.fetches}

    def read(path: str) -> bytes:
        return site.documents[requests[path]].body

    (row,) = rank([assessment.score(brand.id, rubric)])
    verdicts = assessment.verdicts[rubric.id]
    sample = assessment.sample_of(rubric)
    return Scorecard(row, rubric, Catalog.installed(), verdicts, manifest, read, saved=False, sample=sample)


def _fetch(fetcher: Fetcher, rubric: Rubric, progress: Progress) -> None:
    progress("Finding the docs")
    pages = 0
    for request in wanted(fetcher.site, [rubric]):
        if request.role == "sample":
            pages += 1
            progress(f"Reading page {pages:,}")
        elif pages or not rubric.samples_docs:
            progress(f"Running the checks: {fetcher.budget.used:,} requests so far")
        fetcher.fetch(request)
