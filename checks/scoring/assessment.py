"""From the evidence and method of one commit to its reports. A crawl, a bridge and a reproduction all end here."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from proofboard.checks.core.rubric import DOCS_SAMPLE, Rubric
from proofboard.checks.core.runner import Verdicts, judge
from proofboard.checks.core.verdict import Verdict, unmeasured
from proofboard.checks.inputs.docs_sample import draw_sample
from proofboard.checks.inputs.sample import Sample
from proofboard.checks.scoring.brand_score import BrandScore, leaderboard, score_brand
from proofboard.checks.scoring.redraw import even_rubric, pages_tenths, replaced_draw
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.records import formats, urls
from proofboard.evidence.records.crawl import CrawlRecord, Market
from proofboard.evidence.records.manifest import Manifest


def report_path(market: str, brand: str) -> str:
    """Where a commit stores a brand's report in one market."""
    return f"reports/{market}/{brand}.json"


def leaderboard_path(market: str) -> str:
    """Where a commit stores a market's leaderboards."""
    return f"reports/{market}.json"


@dataclass(frozen=True)
class Assessment:
    """One brand's verdicts, by rubric."""

    name: str
    home: str
    verdicts: dict[str, Verdicts]
    sample: Sample | None = None
    """The docs sample of the rubrics that draw from the site's lists."""
    url: str | None = None
    """The home page as it is declared."""
    moved_to: str | None = None
    """Where the home page now ends, if that is on another domain."""
    even_sample: Sample | None = None
    """That of the rubrics that draw evenly."""
    replaced: "Assessment | None" = None
    """After a redraw: the sample that the visit began with, and the verdicts of the scored checks that read it."""

    @classmethod
    def of(cls, site: BrandEvidence, rubrics: Iterable[Rubric]) -> Self:
        listed = list(rubrics)
        home = site.declared_home
        verdicts = {rubric.id: judge(site, rubric) for rubric in listed}
        moved = home.is_content and urls.domain(home.doc.url) != urls.domain(site.brand.home)
        from_lists = next((rubric for rubric in listed if rubric.samples_docs and not rubric.draws_evenly), None)
        return cls(
            site.brand.name,
            home.outcome,
            verdicts,
            _sample(site, from_lists, verdicts),
            site.brand.home,
            home.doc.url if moved else None,
            _sample(site, even_rubric(listed), verdicts),
            _before_redraw(site, [rubric for rubric in listed if rubric.draws_evenly]),
        )

    def sample_of(self, rubric: Rubric) -> Sample | None:
        """The sample that a rubric read, if any."""
        return self.even_sample if rubric.draws_evenly else self.sample if rubric.samples_docs else None

    def score(self, id: str, rubric: Rubric) -> BrandScore:
        """The brand's row under one rubric, not yet ranked."""
        row = score_brand(id, self.name, self.home, rubric, self.verdicts[rubric.id], self.sample_of(rubric))
        return replace(row, url=self.url, moved_to=self.moved_to)

    @property
    def blind(self) -> set[str]:
        return {check for verdicts in self.verdicts.values() for check, verdict in verdicts.items() if verdict.blind}

    def to_json(self) -> formats.Json:
        rubrics = {
            id: {"checks": [{"id": check, **verdict.to_json()} for check, verdict in verdicts.items()]}
            for id, verdicts in self.verdicts.items()
        }
        sample, other = (self.even_sample, self.sample) if self.even_sample else (self.sample, None)
        parts = {"sample": sample, "listed_sample": other, "replaced": self.replaced}
        extras: formats.Json = {"url": self.url, "moved_to": self.moved_to, "drawn_evenly": bool(self.even_sample)}
        extras |= {key: part.to_json() for key, part in parts.items() if part}
        return {"name": self.name, "home": self.home, **{k: v for k, v in extras.items() if v}, "rubrics": rubrics}

    @classmethod
    def from_json(cls, data: formats.Json) -> Self:
        rubrics = data["rubrics"].items()
        verdicts = {id: {c["id"]: Verdict.from_json(c) for c in rubric["checks"]} for id, rubric in rubrics}
        first, other = (Sample.from_json(data[key]) if key in data else None for key in ("sample", "listed_sample"))
        sample, even = (other, first) if data.get("drawn_evenly") else (first, None)
        replaced = cls.from_json(data["replaced"]) if "replaced" in data else None
        return cls(data["name"], data["home"], verdicts, sample, data.get("url"), data.get("moved_to"), even, replaced)


def _sample(site: BrandEvidence, rubric: Rubric | None, verdicts: Mapping[str, Verdicts]) -> Sample | None:
    if not rubric:
        return None
    try:
        sample = draw_sample(site, rubric)
    except NotFetched:
        return None
    return replace(sample, tenths=pages_tenths(rubric, verdicts[rubric.id])) if rubric.draws_evenly else sample


def _before_redraw(site: BrandEvidence, rubrics: list[Rubric]) -> Assessment | None:
    if not rubrics or not site.draw or site.draw.replaced_seed is None:
        return None
    earlier = Assessment.of(site.with_draw(replaced_draw(site.draw)), rubrics)
    verdicts = {}
    for rubric in rubrics:
        checks = [entry.check for entry in rubric.entries if entry.weight and DOCS_SAMPLE in entry.pages]
        verdicts[rubric.id] = {check: earlier.verdicts[rubric.id][check] for check in checks}
    return replace(earlier, verdicts=verdicts)


def degraded_checks(blind: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """The checks that went blind on our side for two or more brands of one crawl."""
    counts = Counter(check for checks in blind for check in checks)
    return tuple(sorted(check for check, count in counts.items() if count >= 2))


def rubrics_for(brand: str, markets: Iterable[Market]) -> list[str]:
    """The rubrics that a brand is scored by, those that rank first."""
    lists = [market.rubrics for market in markets if brand in market.brands]
    return list(dict.fromkeys([*(ids[0] for ids in lists), *(id for ids in lists for id in ids)]))


def assess_stored(read: formats.Read, record: CrawlRecord, rubrics: Mapping[str, Rubric], brand: str) -> Assessment:
    """Judge a brand from the evidence that a commit stores."""
    site = BrandEvidence.stored(Manifest.load(read, brand), read)
    return Assessment.of(site, [rubrics[id] for id in rubrics_for(brand, record.markets)])


def reports(
    record: CrawlRecord, rubrics: Mapping[str, Rubric], assess: Callable[[str], Assessment]
) -> Iterator[tuple[str, bytes]]:
    """The path and bytes of every file under reports/. Only one brand's verdicts are held at a time."""
    tables: dict[str, dict[str, list[BrandScore]]] = {m.id: {id: [] for id in m.rubrics} for m in record.markets}
    for brand, visit in record.visits.items():
        whole = assess(brand)
        for market in record.markets:
            if brand not in market.brands:
                continue
            verdicts = {id: _degrade(whole.verdicts[id], visit.degraded) for id in market.rubrics}
            in_market = replace(whole, verdicts=verdicts)
            report = in_market.to_json()
            for id in market.rubrics:
                brand_score = in_market.score(brand, rubrics[id])
                tables[market.id][id].append(brand_score)
                summary = {
                    key: getattr(brand_score, key) for key in ("scores", "ceilings", "groups", "coverage", "unranked")
                }
                report["rubrics"][id] = {"version": rubrics[id].version, **summary, **report["rubrics"][id]}
            yield report_path(market.id, brand), formats.dump({"market": market.id, "brand": brand, **report})
    for market in record.markets:
        yield leaderboard_file(market, rubrics, tables[market.id])


def leaderboard_file(
    market: Market, rubrics: Mapping[str, Rubric], rows: Mapping[str, list[BrandScore]]
) -> tuple[str, bytes]:
    """A market's leaderboards, from its rows by rubric. All that depends on other brands is decided here."""
    ranked = {
        id: {
            "version": rubrics[id].version,
            "brands": [row.to_json() for row in leaderboard(market, rubrics[id], rows[id])],
        }
        for id in market.rubrics
    }
    return leaderboard_path(market.id), formats.dump({"market": market.id, "rubrics": ranked})


def _degrade(verdicts: Verdicts, degraded: tuple[str, ...]) -> Verdicts:
    """A brand with no such surface has nothing that could have gone blind, and keeps its verdict."""
    return {
        check: unmeasured(Reason.CHECK_DEGRADED, "degraded")
        if check in degraded and verdict.outcome not in ("no_docs", "no_packages", "no_repo")
        else verdict
        for check, verdict in verdicts.items()
    }
