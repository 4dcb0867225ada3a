"""A market broken down by its brands' tags, and by what made their docs."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import yaml

from proofboard.checks.scoring.arithmetic import shown
from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.checks.scoring.intervals import Interval
from proofboard.evidence.answers.brand_evidence import NotFetched
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records.crawl import Market
from proofboard.reports.actions.generators import recognise
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.commits.snapshot import Snapshot

_PLATFORMS = Path(__file__).parent / "data" / "platforms.yml"
NO_TAG = "No tag"
NOT_RECOGNISED = "Not recognised"
NOT_SEEN = "Not seen"
_LEFT_OVER = (NO_TAG, NOT_RECOGNISED, NOT_SEEN)


@dataclass(frozen=True)
class Group:
    """Some brands of a market. The figures are of those that are ranked, and None if none is."""

    name: str
    brands: int
    ranked: int
    mean: float | None
    interval: Interval | None
    """The means of the brands' low and high ends. None if no brand has an interval."""
    lowest: float | None
    highest: float | None


def by_tag(market: Market, rows: Iterable[BrandScore]) -> list[Group]:
    """A group for each tag, whatever its case. A brand with two tags is in both. With no tags there are no groups."""
    spellings: dict[str, str] = {}
    members: dict[str, list[BrandScore]] = {}
    for row in sorted(rows, key=lambda row: row.id):
        tags = [spellings.setdefault(tag.casefold(), tag) for tag in market.about(row.id).tags]
        for tag in dict.fromkeys(tags or [NO_TAG]):
            members.setdefault(tag, []).append(row)
    return groups(members) if spellings else []


def groups(members: Mapping[str, Sequence[BrandScore]]) -> list[Group]:
    """The largest first, since an order by score would claim more than the figures show."""
    found = [_group(name, rows) for name, rows in members.items()]
    return sorted(found, key=lambda group: (group.name in _LEFT_OVER, -group.brands, group.name.casefold()))


def _group(name: str, rows: Sequence[BrandScore]) -> Group:
    ranked = [(row.score, row) for row in rows if row.rank and row.score is not None]
    scores = [score for score, _ in ranked]
    ends = [row.intervals.get(next(iter(row.scores)), (score, score)) for score, row in ranked]
    is_sampled = any(row.intervals for _, row in ranked)
    interval = (_mean([low for low, _ in ends]), _mean([high for _, high in ends])) if is_sampled else None
    mean = _mean(scores) if scores else None
    return Group(name, len(rows), len(ranked), mean, interval, min(scores, default=None), max(scores, default=None))


def _mean(scores: Sequence[float]) -> float:
    return shown(Fraction(sum(round(10 * score) for score in scores), 10 * len(scores))) or 0.0


def made_with(at: BrandAtCommit) -> str:
    """The generator or platform that the brand's docs page shows."""
    at = _as_stored(at)
    site = at.snapshot.brand_evidence(at.brand_score.id)
    with suppress(NotFetched):
        page = (site.with_docs(at.sample.docs) if at.sample else site).docs or site.home
        if page.is_content:
            return _recognised(page.doc) if page.doc.is_html else NOT_RECOGNISED
    return NOT_SEEN


def _as_stored(at: BrandAtCommit) -> BrandAtCommit:
    """A public view hides a withdrawn brand's addresses, and an edition's figures must outlast that."""
    view = at.snapshot
    row = replace(at.brand_score, id=view.stored_brand(at.brand_score.id))
    return BrandAtCommit(Snapshot(view.repository, view.commit), view.stored_market(at.market), at.rubric_id, row)


def _recognised(doc: Document) -> str:
    if generator := recognise(doc):
        return generator.name
    page = doc.page
    named = (meta.get("content", "") for meta in page.metas if meta.get("name", "").lower() == "generator")
    loaded = (*(script.get("src", "") for script in page.scripts), *(link.get("href", "") for link in page.link_tags))
    shows = {"meta": " ".join(named).lower(), "assets": " ".join(loaded).lower()}
    for name, signs in _platforms().items():
        if any(sign in shows[place] for place, texts in signs.items() for sign in texts):
            return name
    return NOT_RECOGNISED


@cache
def _platforms() -> dict[str, dict[str, list[str]]]:
    found: dict[str, dict[str, list[str]]] = yaml.safe_load(_PLATFORMS.read_bytes())
    return found
