"""A brand's result under one rubric, with its prose and evidence. The terminal, JSON, the site and MCP render this."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Self

from proofboard.checks.core.registry import SEVERITIES
from proofboard.checks.core.rubric import DOCS_SAMPLE, MOST_SAMPLE_SIZE, Rubric, RubricEntry
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.checks.inputs.sample import Sample
from proofboard.checks.method.catalog import Catalog, CheckInfo
from proofboard.checks.scoring.brand_score import HOME_UNREAD, LEAN, LINKED, BrandScore, Counts
from proofboard.checks.scoring.intervals import Spread, size_to_separate
from proofboard.checks.scoring.pages import PageResult, page_results
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records.brand import Scope
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.records.fetch import Fetch
from proofboard.evidence.records.formats import Json, Read
from proofboard.evidence.records.manifest import Manifest
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores import access
from proofboard.reports.scores.access import ACCESS, access_summary, access_verdict, with_evidence
from proofboard.reports.scores.advice import advice, advice_causes
from proofboard.reports.scores.conformance import conformance
from proofboard.reports.scores.crawler_table import CrawlerRow, crawler_table
from proofboard.reports.scores.funnel import PageRow, StageRow, describe_sample, page_row, stage_rows
from proofboard.reports.scores.stakes import Stakes
from proofboard.reports.scores.unranked import why_unranked


@dataclass(frozen=True)
class CitedFetch:
    """A hashed fetch that a verdict rests on."""

    fetch: Fetch
    path: str | None
    line: int | None
    text: str | None

    def to_json(self) -> Json:
        fetch = self.fetch
        return {
            "url": fetch.request.url,
            "sha256": fetch.body and fetch.body.sha256,
            "path": self.path,
            "status": fetch.status,
            "error": fetch.error and fetch.error.cause,
            "line": self.line,
            "text": self.text,
        }


@dataclass(frozen=True)
class Result:
    """One check on a scorecard."""

    listing: CheckInfo
    entry: RubricEntry
    verdict: Verdict
    summary: str
    cited_fetches: tuple[CitedFetch, ...]
    causes: list[str]
    """The ways in which it lost points."""

    @property
    def fix(self) -> str:
        """Only what would help these pages."""
        return advice(self.id, self.causes, self.listing.fix)

    @property
    def id(self) -> str:
        return self.entry.check

    @property
    def is_problem(self) -> bool:
        return self.verdict.status in (Status.FAIL, Status.WARN) or self.verdict.warning

    @property
    def shown_status(self) -> Status:
        return shown_status(self.verdict)

    def to_json(self) -> Json:
        verdict = self.verdict
        return {
            "id": self.id,
            "status": verdict.status,
            "outcome": verdict.outcome,
            "reason": verdict.reason,
            "observed": verdict.observed,
            "evidence": [cited_fetch.to_json() for cited_fetch in self.cited_fetches],
            "title": self.listing.title,
            "summary": self.summary,
            "fix": self.fix if self.is_problem or self.id == ACCESS else None,
            "severity": self.listing.severity,
            "evidence_level": self.listing.level,
            "group": self.entry.group,
            "weight": self.entry.weight,
            "share": None if verdict.share is None else float(verdict.share),
            "subjects": [_subject_json(subject) for subject in verdict.subjects],
            "gap": verdict.gap,
            "warning": verdict.warning or verdict.status is Status.WARN,
        }


@dataclass(frozen=True)
class Scorecard:
    """One brand's scores and verdicts under one rubric, with the evidence that they cite."""

    brand_score: BrandScore
    rubric: Rubric
    catalog: Catalog
    verdicts: Verdicts
    manifest: Manifest
    read: Read
    saved: bool = True
    """False for an audit whose evidence is not kept, and so has no paths."""
    sample: Sample | None = None
    tags: tuple[str, ...] = ()

    @classmethod
    def at(cls, snapshot: Snapshot, market: str, rubric: str, brand: str) -> Self:
        assessment = snapshot.assessment(market, brand)
        used = snapshot.rubric(rubric)
        listing = snapshot.market(market)
        return cls(
            snapshot.table(market, rubric)[brand],
            used,
            snapshot.catalog,
            assessment.verdicts[rubric],
            snapshot.manifest(brand),
            snapshot.read,
            sample=assessment.sample_of(used),
            tags=listing.about(brand).tags if listing else (),
        )

    @cached_property
    def funnel(self) -> list[StageRow]:
        return stage_rows(self.rubric, self.verdicts, self.catalog)

    @cached_property
    def pages(self) -> list[PageRow]:
        return [page_row(page, self.catalog) for page in self._page_results]

    @cached_property
    def spread(self) -> Spread | None:
        """What the interval of the score that ranks follows from, if it has one."""
        score = next((one for one in self.rubric.scores[:1] if one.id in self.brand_score.intervals), None)
        return Spread.of(self.rubric, score, self.verdicts, self.sample) if score and self.sample else None

    def size_to_separate(self, other: "Scorecard") -> int | None:
        """The `sample_size` at which two brands' intervals would part, if their scores stayed. None if none would."""
        return size_to_separate(self.spread, other.spread, MOST_SAMPLE_SIZE) if self.spread and other.spread else None

    @property
    def census_command(self) -> str | None:
        """The command with which a brand reads all its pages, unless this sample has. It holds declared text."""
        if not self.rubric.draws_evenly or not self.sample or self.sample.complete:
            return None
        brand = self.manifest.brand
        scope = brand.scope or Scope()
        flags: dict[str, Sequence[str | None]] = {
            "--docs": [brand.docs],
            "--package": list(map(str, brand.packages)),
            "--repo": [brand.repo],
            "--include": scope.include,
            "--exclude": scope.exclude,
        }
        words = [word for flag, values in flags.items() for value in values if value for word in (flag, value)]
        return shlex.join(["proofboard", "audit", brand.home, *words, "--pages", "all"])

    @property
    def sample_summary(self) -> str | None:
        is_home_read = self.brand_score.unranked != HOME_UNREAD
        return (
            describe_sample(self.sample, self.pages, self.manifest.brand.scope, is_home_read) if self.sample else None
        )

    @cached_property
    def results(self) -> list[Result]:
        """In the rubric's order."""
        return [self._result(entry) for entry in self.rubric.entries]

    @property
    def problems(self) -> list[Result]:
        """Most severe first. Those that cannot move the score come last."""
        order = {severity: place for place, severity in enumerate(map(str, SEVERITIES))}
        found = [result for result in self.results if result.is_problem]
        return sorted(found, key=lambda r: (not r.entry.weight, order[r.listing.severity], -r.entry.weight))

    @cached_property
    def access(self) -> Result:
        """Whether the brand let our crawler see all that is scored."""
        verdict = access_verdict(self.rubric, self.verdicts, self.catalog)
        if verdict.unseen:
            verdict = with_evidence(verdict, BrandEvidence.stored(self.manifest, self.read), self.manifest)
        causes = advice_causes(ACCESS, verdict, self._stakes)
        return Result(access.LISTING, access.ENTRY, verdict, access_summary(verdict), self._cited(verdict), causes)

    @property
    def to_do(self) -> list[Result]:
        """The problems that count, and letting our crawler in. Stages multiply, so there the largest gain is first."""
        found = [result for result in self.problems if is_scored(self.rubric, result.entry)]
        if not self.rubric.stages:
            return found
        found += [self.access] if self.access.verdict.unseen else []
        return sorted(found, key=lambda result: -sum(self.stake(result.id).values()))

    @property
    def counts(self) -> Counts:
        return Counts.of(self.rubric, self.verdicts)

    @property
    def why_unranked(self) -> str | None:
        return why_unranked(self.brand_score, self.rubric, lambda: self.manifest)

    def result(self, check: str) -> Result:
        return self.access if check == ACCESS else next(result for result in self.results if result.id == check)

    def holds_for_whole_sample(self, result: Result) -> bool:
        """Whether every sampled page has this very result, so that naming them says nothing new."""
        verdict = result.verdict
        alike = {one.name for one in verdict.subjects if (one.status, one.outcome) == (verdict.status, verdict.outcome)}
        return len(alike) == len(verdict.subjects) and alike == {page.url for page in self.pages}

    def with_status(self, status: str) -> list[Result]:
        return [result for result in self.results if result.shown_status == status]

    def stake(self, check: str) -> dict[str, float]:
        """The points that each score would gain by this one fix."""
        return self._stakes.of(check)

    def stake_is_estimate(self, check: str) -> bool:
        """Whether those points rest on pages whose content we did not get."""
        return self._stakes.is_estimate(check)

    def tokens_at_stake(self, check: str) -> int | None:
        """The estimated tokens that a typical page would save if this check passed. None if it is not about tokens."""
        cost = self.brand_score.cost
        return cost["wasted"] if cost and check == LEAN else None

    @cached_property
    def _page_results(self) -> list[PageResult]:
        return page_results(self.rubric, self.verdicts)

    @cached_property
    def _stakes(self) -> Stakes:
        return Stakes(self.rubric, self.verdicts, self._page_results)

    @cached_property
    def crawlers(self) -> list[CrawlerRow]:
        return crawler_table(BrandEvidence.stored(self.manifest, self.read), self.rubric)

    def to_json(self, *, with_crawlers: bool = False) -> Json:
        brand_score = self.brand_score
        shown = {
            key: value
            for key, value in vars(brand_score).items()
            if key not in ("digest", "home", "predates_intervals")
        }
        shown |= {
            "tags": list(self.tags),
            "scored_checks": vars(self.counts),
            "unranked_because": self.why_unranked,
            "rubric": {"id": self.rubric.id, "version": self.rubric.version},
            "crawled_at": self.manifest.crawled_at,
            "routed": self.manifest.routed,
            "sample": self.sample and self.sample.to_json(),
            "census_command": self.census_command,
            "scope": self.manifest.brand.scope and self.manifest.brand.scope.to_json(),
            "funnel": list(map(asdict, self.funnel)),
            "pages": [page.to_json() for page in self.pages],
            "checks": [self._result_json(result) for result in self.results],
        }
        shown["crawler_access"] = self._result_json(self.access) if self.access.verdict.unseen else None
        if self.rubric.practices:
            rows = conformance(self.rubric, self.verdicts)
            shown["practices"] = [{**asdict(row.practice), "status": row.status} for row in rows]
        if with_crawlers:
            shown["crawlers"] = [row.to_json() for row in self.crawlers]
        return shown

    def _result_json(self, result: Result) -> Json:
        can_gain = result.entry.weight and (result.verdict.measured or result is self.access)
        is_whole = result.verdict.status is Status.PASS and result.id not in (LEAN, LINKED)
        return result.to_json() | {"points_at_stake": self.stake(result.id) if can_gain and not is_whole else {}}

    def _cited(self, verdict: Verdict) -> tuple[CitedFetch, ...]:
        cited_fetches = []
        for cited in verdict.evidence:
            fetch = self.manifest.by_key.get(cited.fetch)
            if not fetch:
                raise CorruptEvidence(f"The report of {self.brand_score.id} cites a fetch that its manifest lacks.")
            path = self.manifest.body_path(fetch) if self.saved else None
            cited_fetches.append(CitedFetch(fetch, path, cited.line, cited.text))
        return tuple(cited_fetches)

    def _result(self, entry: RubricEntry) -> Result:
        verdict = self.verdicts[entry.check]
        summary = self.catalog.describe(entry.check, verdict)
        alike = sum((one.status, one.outcome) == (verdict.status, verdict.outcome) for one in verdict.subjects) - 1
        if DOCS_SAMPLE in entry.pages and alike > 0 and entry.check != LEAN:  # whose summary is of a typical page
            summary += f" {alike} more {'page has' if alike == 1 else 'pages have'} this result."
        causes = advice_causes(entry.check, verdict, self._stakes)
        return Result(self.catalog.checks[entry.check], entry, verdict, summary, self._cited(verdict), causes)


def _subject_json(subject: Subject) -> Json:
    shown: Json = {key: getattr(subject, key) for key in ("name", "status", "outcome", "unseen", "gap")}
    if subject.credit is not None:
        shown["credit"] = round(float(subject.credit), 4)
    return shown


def shown_status(verdict: Verdict) -> Status:
    """The status that a reader sees: a warning shows as one, even where the rubric counts it as a pass."""
    return Status.WARN if verdict.warning and verdict.status is Status.PASS else verdict.status


def is_scored(rubric: Rubric, entry: RubricEntry) -> bool:
    """Whether a check counts. Under a rubric that gives no score, every check does."""
    return bool(entry.weight or not rubric.scores)


def unseen_points(row: BrandScore, name: str | None = None) -> float:
    """How far the ceiling lies above the score named, or above the one that ranks."""
    name = name or next(iter(row.scores), "")
    score = row.scores.get(name)
    ceiling = row.ceilings.get(name)
    return 0 if score is None or ceiling is None else max(round(ceiling - score, 1), 0)
