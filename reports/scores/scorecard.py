"""A brand's result under one rubric, with its prose and evidence. The terminal, JSON, the site and MCP render this."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Self

from proofboard.checks.core.registry import SEVERITIES
from proofboard.checks.core.rubric import DOCS_SAMPLE, MOST_SAMPLE_SIZE, Rubric, RubricEntry, Score
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.checks.inputs.sample import Sample
from proofboard.checks.method.catalog import Catalog, CheckInfo
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.brand_score import AWAITING_CRAWL, FORWARDS, HOME_UNREAD, LEAN, BrandScore
from proofboard.checks.scoring.intervals import Spread, size_to_separate
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records.brand import Scope
from proofboard.evidence.records.crawl import EXCLUDED
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.records.fetch import ErrorCause, Fetch
from proofboard.evidence.records.formats import Json, Read
from proofboard.evidence.records.manifest import Manifest
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.conformance import conformance
from proofboard.reports.scores.crawler_table import CrawlerRow, crawler_table
from proofboard.reports.scores.funnel import PageRow, StageRow, describe_sample, page_rows, stage_rows

_HOME_OUTCOMES = {
    "challenge": "it answered with a bot challenge",
    "refused": "it refused our request",
    "robots_disallowed": "robots.txt disallows our crawler",
}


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
            "fix": self.listing.fix if self.is_problem else None,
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

    @classmethod
    def at(cls, snapshot: Snapshot, market: str, rubric: str, brand: str) -> Self:
        assessment = snapshot.assessment(market, brand)
        used = snapshot.rubric(rubric)
        return cls(
            snapshot.table(market, rubric)[brand],
            used,
            snapshot.catalog,
            assessment.verdicts[rubric],
            snapshot.manifest(brand),
            snapshot.read,
            sample=assessment.sample_of(used),
        )

    @cached_property
    def funnel(self) -> list[StageRow]:
        return stage_rows(self.rubric, self.verdicts, self.catalog)

    @cached_property
    def pages(self) -> list[PageRow]:
        return page_rows(self.rubric, self.verdicts, self.catalog)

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
        return describe_sample(self.sample, self.pages, self.manifest.brand.scope) if self.sample else None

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

    def holds_for_whole_sample(self, result: Result) -> bool:
        """Whether every sampled page has this very result, so that naming them says nothing new."""
        verdict = result.verdict
        alike = {one.name for one in verdict.subjects if (one.status, one.outcome) == (verdict.status, verdict.outcome)}
        return len(alike) == len(verdict.subjects) and alike == {page.url for page in self.pages}

    def with_status(self, status: str) -> list[Result]:
        return [result for result in self.results if result.shown_status == status]

    def stake(self, check: str) -> dict[str, float]:
        """The points that each score would gain if this check passed, and with it those that wait for its file."""
        gains = {}
        for score, terms, now in self._sums:
            if check in terms and now is not None:
                fixed = {
                    id: replace(terms[id], credit=Fraction(1) if terms[id].group in score.groups else None, cap=None)
                    for id in (check, *(self._waiting_for(check) if score.stages else ()))
                    if id in terms
                }
                then = arithmetic.value(score, (terms | fixed).values())
                gains[score.id] = (arithmetic.tenths(then or now) - arithmetic.tenths(now)) / 10
        return gains

    def tokens_at_stake(self, check: str) -> int | None:
        """The estimated tokens that a typical page would save if this check passed. None if it is not about tokens."""
        cost = self.brand_score.cost
        return cost["wasted"] if cost and check == LEAN else None

    def _waiting_for(self, check: str) -> list[str]:
        """The checks that earn nothing only because a file that this one looked for is missing."""
        cited = {one.fetch for one in self.verdicts[check].evidence}
        return [
            id
            for id, verdict in self.verdicts.items()
            if verdict.gap == "missing" and verdict.evidence and {one.fetch for one in verdict.evidence} <= cited
        ]

    @cached_property
    def _sums(self) -> list[tuple[Score, dict[str, arithmetic.Term], Fraction | None]]:
        found = [(score, arithmetic.terms(self.rubric, score, self.verdicts)) for score in self.rubric.scores]
        return [(score, terms, arithmetic.value(score, terms.values())) for score, terms in found]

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
            "unranked_because": why_unranked(brand_score, self.rubric),
            "rubric": {"id": self.rubric.id, "version": self.rubric.version},
            "crawled_at": self.manifest.crawled_at,
            "routed": self.manifest.routed,
            "sample": self.sample and self.sample.to_json(),
            "census_command": self.census_command,
            "scope": self.manifest.brand.scope and self.manifest.brand.scope.to_json(),
            "funnel": list(map(asdict, self.funnel)),
            "pages": [page.to_json() for page in self.pages],
            "checks": [result.to_json() for result in self.results],
        }
        if self.rubric.practices:
            rows = conformance(self.rubric, self.verdicts)
            shown["practices"] = [{**asdict(row.practice), "status": row.status} for row in rows]
        if with_crawlers:
            shown["crawlers"] = [row.to_json() for row in self.crawlers]
        return shown

    def _result(self, entry: RubricEntry) -> Result:
        verdict = self.verdicts[entry.check]
        cited_fetches = []
        for cited in verdict.evidence:
            fetch = self.manifest.by_key.get(cited.fetch)
            if not fetch:
                raise CorruptEvidence(f"The report of {self.brand_score.id} cites a fetch that its manifest lacks.")
            path = self.manifest.body_path(fetch) if self.saved else None
            cited_fetches.append(CitedFetch(fetch, path, cited.line, cited.text))
        summary = self.catalog.describe(entry.check, verdict)
        alike = sum((one.status, one.outcome) == (verdict.status, verdict.outcome) for one in verdict.subjects) - 1
        if DOCS_SAMPLE in entry.pages and alike > 0 and entry.check != LEAN:  # whose summary is of a typical page
            summary += f" {alike} more {'page has' if alike == 1 else 'pages have'} this result."
        return Result(self.catalog.checks[entry.check], entry, verdict, summary, tuple(cited_fetches))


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


def why_unranked(brand_score: BrandScore, rubric: Rubric) -> str | None:
    """The sentence that says why a brand has no rank, or None if nothing bars it from one."""
    if brand_score.unranked == HOME_UNREAD:
        outcome = _HOME_OUTCOMES.get(brand_score.home) or brand_score.home.replace("_", " ")
        return f"The home page was not read ({outcome})."
    if brand_score.unranked == EXCLUDED:
        return "The publisher has excluded this brand from the ranking. Its notes say why."
    if brand_score.unranked == FORWARDS and brand_score.home == ErrorCause.WITHDRAWN:
        return "Its domain forwards to a withdrawn brand."
    if brand_score.unranked == FORWARDS:
        return "Its domain now forwards to another brand on this leaderboard."
    if brand_score.unranked == AWAITING_CRAWL:
        return "Its docs have not been measured under the current method yet. The next crawl will do that."
    if brand_score.unranked and brand_score.coverage >= rubric.min_coverage:
        return "We could find or read too few pages of its docs to stand for them."
    if brand_score.unranked:
        return (
            f"We could see only {brand_score.coverage:g}% of what is scored, and a rank needs {rubric.min_coverage}%."
        )
    return None
