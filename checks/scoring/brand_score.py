"""A brand's scores under one rubric, and the ranking of a market's brands."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf
from typing import Self

from proofboard.checks.core.rubric import Number, Rubric
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.inputs.sample import Sample
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.intervals import Interval, Spread
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records import formats, urls
from proofboard.evidence.records.crawl import EXCLUDED, Market
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.urls import lies_under

HOME_UNREAD = "home_unread"
LOW_COVERAGE = "low_coverage"
FORWARDS = "forwards"
AWAITING_CRAWL = "awaiting_crawl"
LEAN = "docs-lean"
LINKED = "docs-linked"
_STORED_DIGEST = "gist"  # the key that released boards use


@dataclass(frozen=True)
class Counts:
    """How many of the checks that count passed, were measured, and were not. A warning is no pass."""

    passed: int
    measured: int
    not_measured: int

    @classmethod
    def of(cls, rubric: Rubric, verdicts: Mapping[str, Verdict]) -> Self:
        scored = [verdicts[entry.check] for entry in rubric.entries if entry.weight or not rubric.scores]
        passed = sum(verdict.status is Status.PASS and not verdict.warning for verdict in scored)
        measured = sum(verdict.measured for verdict in scored)
        return cls(passed, measured, len(scored) - measured)

    def __str__(self) -> str:
        if not self.measured:
            return "no scored check measured"
        return f"{self.passed} of {self.measured} scored checks passed, {self.not_measured} not measured"


@dataclass(frozen=True)
class BrandScore:
    """One row of a leaderboard."""

    id: str
    name: str
    rank: int | None
    scores: dict[str, float | None]
    grades: dict[str, str]
    caps: dict[str, float]
    """The lowest cap that fired, by score."""
    groups: dict[str, float | None]
    coverage: float
    unranked: str | None
    """`home_unread`, `low_coverage`, `awaiting_crawl`, `forwards` or `excluded`."""
    home: str
    """What the home page's answer meant."""
    passed: int
    measured: int
    not_measured: int
    """These three count every check, those that weigh 0 too."""
    digest: str
    """A hash of its verdicts. It changes when one does, and lets a history skip the crawls that changed none."""
    ceilings: dict[str, float | None] = field(default_factory=dict)
    """What each score would be if all that we could not see had passed."""
    reach: float | None = None
    ease: float | None = None
    """Both from 0 to 100, under a rubric with stages."""
    url: str | None = None
    """The home page as it is declared."""
    moved_to: str | None = None
    """Where the home page now ends, if that is on another domain."""
    redrawn: bool = False
    """Whether the visit drew a fresh sample, because the pages of the last one had risen."""
    intervals: dict[str, Interval] = field(default_factory=dict)
    """For each sampled score, the 95% interval of what a census of the known pages would give."""
    rank_range: tuple[int, int] | None = None
    """The best and the worst rank that the intervals allow."""
    cost: dict[str, int] | None = None
    """The estimated `tokens` of a typical page, and how many of them are `wasted` on what is not content."""
    scored_checks: Counts | None = None
    """None in a row that an earlier release stored."""
    predates_intervals: bool = False
    """Whether a release stored it that did not say how sure a score is. Such a row gets no range."""

    @property
    def score(self) -> float | None:
        """The score that ranks."""
        return next(iter(self.scores.values()), None)

    def withheld(self, reason: str) -> Self:
        """The same row with no scores and no rank."""
        scores = dict.fromkeys(self.scores)
        groups = dict.fromkeys(self.groups)
        blank = replace(self, scores=scores, ceilings=scores, groups=groups, grades={}, intervals={}, cost=None)
        return replace(blank, unranked=reason, reach=None, ease=None)

    def to_json(self) -> formats.Json:
        left_out = ("predates_intervals", *(["intervals"] if self.predates_intervals else []))
        stored = {key: value for key, value in vars(self).items() if key not in left_out}
        stored["scored_checks"] = self.scored_checks and vars(self.scored_checks)
        return {_STORED_DIGEST if key == "digest" else key: value for key, value in stored.items()}

    @classmethod
    def from_json(cls, data: formats.Json) -> Self:
        data = {"ceilings": data["scores"]} | data  # the first release stored none
        data["predates_intervals"] = "intervals" not in data
        data["intervals"] = {name: tuple(ends) for name, ends in data.get("intervals", {}).items()}
        data["rank_range"] = tuple(data["rank_range"]) if data.get("rank_range") else None
        data["scored_checks"] = Counts(**data["scored_checks"]) if data.get("scored_checks") else None
        return cls(**{"digest" if key == _STORED_DIGEST else key: value for key, value in data.items()})


def score_brand(
    id: str, name: str, home: str, rubric: Rubric, verdicts: Mapping[str, Verdict], sample: Sample | None = None
) -> BrandScore:
    """One brand's scores, not yet ranked."""
    coverage = arithmetic.coverage(rubric, verdicts)
    unranked = _why_unranked(rubric, verdicts, home, coverage)
    if not unranked and sample and sample.too_small:
        unranked = LOW_COVERAGE
    scores: dict[str, float | None] = {}
    ceilings: dict[str, float | None] = {}
    caps: dict[str, float] = {}
    groups: dict[str, float | None] = {}
    intervals: dict[str, Interval] = {}
    reach = ease = None
    for score in rubric.scores:
        terms = arithmetic.terms(rubric, score, verdicts).values()
        if fired := [term.cap for term in terms if term.cap is not None]:
            caps[score.id] = float(min(fired))
        is_withheld = unranked and not fired
        scores[score.id] = None if is_withheld else arithmetic.shown(arithmetic.value(score, terms))
        ceilings[score.id] = None if is_withheld else arithmetic.shown(arithmetic.ceiling(score, terms))
        spread = Spread.of(rubric, score, verdicts, sample) if sample and not is_withheld else None
        if spread and not rubric.sampling.pages:  # pages that were named are no sample
            intervals[score.id] = spread.interval()
        if score.stages and not unranked and reach is None:
            reach, ease = _percent(arithmetic.reach(terms)), _percent(arithmetic.ease(terms))
        for group in score.groups:
            if members := [term for term in terms if term.group == group]:
                only_stages = all(term.is_stage for term in members)
                share = arithmetic.reach(members) if only_stages else arithmetic.ease(members)
                groups[group] = None if unranked else _percent(share)
    measured = sum(verdict.measured for verdict in verdicts.values())
    return BrandScore(
        id=id,
        name=name,
        rank=None,
        scores=scores,
        grades={key: _grade(rubric.grades, n) for key, n in scores.items() if rubric.grades and n is not None},
        caps=caps,
        groups=groups,
        coverage=arithmetic.tenths(coverage) / 10,
        unranked=unranked,
        home=home,
        passed=sum(verdict.status is Status.PASS for verdict in verdicts.values()),
        measured=measured,
        not_measured=len(verdicts) - measured,
        digest=formats.digest({check: verdict.digest for check, verdict in verdicts.items()})[:16],
        ceilings=ceilings,
        reach=reach,
        ease=ease,
        redrawn=bool(sample and sample.redrawn),
        intervals=intervals,
        cost=None if unranked else _cost(verdicts.get(LEAN)),
        scored_checks=Counts.of(rubric, verdicts),
    )


def _cost(lean: Verdict | None) -> dict[str, int] | None:
    return {key: lean.observed[key] for key in ("tokens", "wasted")} if lean and lean.measured else None


def _why_unranked(rubric: Rubric, verdicts: Mapping[str, Verdict], home: str, coverage: Fraction) -> str | None:
    if home == ErrorCause.WITHDRAWN:
        return FORWARDS
    if home != "content":
        return HOME_UNREAD
    # Reach is a product, so leaving out a stage that could not run would raise it.
    if any(verdicts[check].reason in (Reason.NOT_FETCHED, Reason.CHECK_DEGRADED) for check in rubric.stages):
        return AWAITING_CRAWL
    return LOW_COVERAGE if coverage < rubric.min_coverage else None


def _percent(share: Fraction | None) -> float | None:
    return None if share is None else arithmetic.shown(100 * share)


def rank(brand_scores: Iterable[BrandScore]) -> list[BrandScore]:
    """In leaderboard order: by the scores as shown, and then those with no rank."""
    listed = sorted(brand_scores, key=lambda brand_score: brand_score.id)
    rivals = [brand_score for brand_score in listed if not brand_score.unranked and brand_score.score is not None]
    keys = [tuple(-1 if score is None else score for score in rival.scores.values()) for rival in rivals]
    places = dict(zip((rival.id for rival in rivals), arithmetic.ranks(keys), strict=True))
    # A score that is no sample's is exact, and then the later scores break its ties.
    ends = [rival.intervals.get(next(iter(rival.scores))) for rival in rivals]
    bounds = [((end[0],), (end[1], inf)) if end else (key, key) for key, end in zip(keys, ends, strict=True)]
    ranges = dict(zip((rival.id for rival in rivals), arithmetic.rank_ranges(bounds), strict=True))
    if any(row.predates_intervals for row in listed):
        ranges = {}
    ranked = [replace(row, rank=places.get(row.id), rank_range=ranges.get(row.id)) for row in listed]
    return sorted(
        ranked, key=lambda brand_score: (brand_score.rank is None, brand_score.rank or 0, bool(brand_score.unranked))
    )


def sure_leader(rows: Iterable[BrandScore]) -> BrandScore | None:
    """The one brand that could be first, if there is only one."""
    group = could_lead(rows)
    return group[0] if len(group) == 1 else None


def could_lead(rows: Iterable[BrandScore]) -> list[BrandScore]:
    """The brands whose range includes first place. A commit that has no ranges has only its ranks to go by."""
    return [row for row in rows if (row.rank_range[0] if row.rank_range else row.rank) == 1]


def _grade(grades: Mapping[str, Number], score: float) -> str:
    reached = [grade for grade, least in grades.items() if score >= least]
    return max(reached, key=grades.__getitem__) if reached else min(grades, key=grades.__getitem__)


def leaderboard(market: Market, rubric: Rubric, rows: Sequence[BrandScore]) -> list[BrandScore]:
    """A market's rows in rank order. An excluded brand keeps its score, and one that forwards to another has none."""
    by_domain: dict[str, list[str]] = {}
    if rubric.stages and any(row.moved_to for row in rows):
        for row in rows:
            if row.url:
                by_domain.setdefault(urls.domain(row.url), []).append(row.url)

    def settle(row: BrandScore) -> BrandScore:
        if row.moved_to and any(lies_under(row.moved_to, url) for url in by_domain.get(urls.domain(row.moved_to), ())):
            row = row.withheld(FORWARDS)
        return replace(row, unranked=EXCLUDED) if market.about(row.id).status == EXCLUDED else row

    return rank(map(settle, rows))
