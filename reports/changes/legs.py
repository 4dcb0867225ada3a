"""Cutting a brand's way from one crawl to another into legs, so that each cause has a leg of its own."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from proofboard.checks.core.rubric import DOCS_SAMPLE
from proofboard.checks.core.runner import Verdicts, judge
from proofboard.checks.core.stages import ADMITTED
from proofboard.checks.core.verdict import Status
from proofboard.checks.inputs.sample import STRAY
from proofboard.checks.scoring.brand_score import AWAITING_CRAWL
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.records.fetch import Fetch
from proofboard.reports.changes.causes import BrandAtCommit, brand_at, cause_of_new_pages, docs_redeclared
from proofboard.reports.changes.span import Span
from proofboard.reports.commits.snapshot import Snapshot


class Leg(NamedTuple):
    """A stretch of a brand's history."""

    start: BrandAtCommit
    end: BrandAtCommit
    is_bridge: bool = False


def is_unchanged(one: BrandAtCommit, other: BrandAtCommit) -> bool:
    """Whether the method, the verdicts and the scores are the same."""
    first, second = one.brand_score, other.brand_score
    return one.method == other.method and (first.digest, first.scores) == (second.digest, second.scores)


def legs(span: Span, first: BrandAtCommit, last: BrandAtCommit, rubric: str | None) -> list[Leg]:
    """The legs of a span, oldest first.

    A bridge, the brand's first crawl after one, and a crawl with a new declaration each make a leg of their own. A
    redraw makes two: what the old pages did, and then the change of sample.
    """
    brand = last.brand_score.id
    stops = {first.snapshot: first}
    is_long = len(span.crawls) > 2
    declared = first.brand if is_long and first.brand != last.brand else None
    awaited = is_long and (first.awaits_its_sample or bool(_lacking(first)))
    bridges = set()
    redraws = set()
    for earlier, later in span.fetches_and_bridges(brand):
        cuts: tuple[Snapshot, ...] = ()
        if later.kind == "bridge":
            cuts = (earlier, later)
            awaited = True
            bridges.add(cuts)
        else:
            now = declared and later.manifest(brand).brand
            at = brand_at(later, last.market, rubric, brand) if last.rubric.draws_evenly else None
            is_redrawn = bool(at and at.brand_score.redrawn)
            cuts = (earlier, later) if awaited or now != declared or is_redrawn else ()
            if is_redrawn:
                redraws.add(later)
            declared = now
            awaited = False
        for crawl in cuts:
            if stop := brand_at(crawl, last.market, rubric, brand):
                stops[crawl] = stop
    found = []
    for start, end in pairwise((stops | {last.snapshot: last}).values()):
        if end.snapshot in redraws:
            middle = replace(end, before_redraw=cause_of_new_pages(start, end))
            found += [Leg(start, middle), Leg(middle, end)]
        elif not is_unchanged(start, end):
            found.append(Leg(start, end, (start.snapshot, end.snapshot) in bridges))
    return [part for leg in _joined(found) for part in _robots_first(leg)]


def _joined(found: list[Leg]) -> list[Leg]:
    """A bridge that lacks the sampled pages has no score, so it borrows the verdicts that it could not give."""
    for place in range(len(found) - 1):
        start, bridge, is_bridge = found[place]
        following = found[place + 1].end
        if is_bridge and bridge.brand_score.unranked == AWAITING_CRAWL and bridge.method == following.method:
            borrowed = start.verdicts if start.method == bridge.method else _as_at_the_bridge(bridge, following)
            completed = replace(bridge, stand_ins={check: borrowed[check] for check in _lacking(bridge)})
            found[place] = Leg(start, completed, True)
            found[place + 1] = found[place + 1]._replace(start=completed)
    return found


def _as_at_the_bridge(bridge: BrandAtCommit, following: BrandAtCommit) -> Verdicts:
    """The verdicts of the visit after a bridge, without what the site changed in the pages and files that both hold."""
    known = (check for check in bridge.verdicts if check not in _lacking(bridge))
    is_same = all(bridge.verdicts[check].digest == following.verdicts[check].digest for check in known)
    if is_same and not _robots_changed(bridge, following):
        return following.verdicts
    return following.verdicts | _judged_with(following, bridge.snapshot)


def _robots_first(leg: Leg) -> list[Leg]:
    """robots.txt also governs the pages that leave the sample, so what it changed is measured on the old sample."""
    start, end, is_bridge = leg
    is_needed = not is_bridge and _loses_pages_under_robots(start, end) and _robots_changed(start, end)
    changed = _judged_with(start, end.snapshot, only="robots") if is_needed else {}
    if not changed:
        return [leg]
    verdicts = start.verdicts | changed
    return [Leg(start, replace(end, stand_ins=verdicts)), Leg(replace(start, stand_ins=verdicts), end)]


def _loses_pages_under_robots(start: BrandAtCommit, end: BrandAtCommit) -> bool:
    """Whether pages left the sample, while robots.txt blocked an agent before or after."""
    if start.method != end.method or ADMITTED not in end.rubric.stages or end.before_redraw:
        return False
    old, new = start.verdicts[ADMITTED], end.verdicts[ADMITTED]
    left = {one.name for one in old.subjects} - {one.name for one in new.subjects}
    return bool(left) and Status.FAIL in (old.status, new.status) and not docs_redeclared(start, end)


def _robots_changed(one: BrandAtCommit, other: BrandAtCommit) -> bool:
    held = other.manifest.by_key
    robots = (fetch for fetch in one.manifest.fetches if fetch.request.role == "robots" and fetch.request.key in held)
    return any(_answer(fetch) != _answer(held[fetch.request.key]) for fetch in robots)


def _answer(fetch: Fetch) -> tuple[int | None, str | None]:
    return fetch.status, fetch.body.sha256 if fetch.body and fetch.status == 200 else None


def _judged_with(at: BrandAtCommit, other: Snapshot, only: str | None = None) -> Verdicts:
    """The verdicts that would change, on the same pages, with another visit's answers to the same requests.

    Both sides are judged anew, so that a difference between engines cancels out.
    """
    first_stage = at.verdicts[at.rubric.stages[0]]
    pages = tuple(subject.name for subject in first_stage.subjects)
    stray = tuple(url for url, source in at.sample.pages.items() if source == STRAY) if at.sample else ()
    return _rejudge(at.snapshot, other, at.brand_score.id, at.rubric_id, pages, stray, only)


@lru_cache(maxsize=256)
def _rejudge(
    crawl: Snapshot,
    other: Snapshot,
    brand: str,
    id: str,
    pages: tuple[str, ...],
    stray: tuple[str, ...],
    only: str | None,
) -> Verdicts:
    rubric = crawl.rubric(id)
    entries = tuple(entry for entry in rubric.entries if not only or entry.check in rubric.stages)
    rubric = replace(rubric, entries=entries, sampling=replace(rubric.sampling, pages=pages, stray=stray))
    site = crawl.brand_evidence(brand)
    theirs = other.brand_evidence(brand).documents
    shared = (doc for request, doc in theirs.items() if request in site.documents and only in (None, request.role))
    usual = judge(site, rubric)
    changed = judge(site.overlaid(shared), rubric)
    if any(changed[check].reason is Reason.NOT_FETCHED for check in rubric.stages):
        changed = {check: one for check, one in changed.items() if DOCS_SAMPLE not in rubric.by_check[check].pages}
    judged = {check: one for check, one in changed.items() if one.reason is not Reason.NOT_FETCHED}
    if any(judged[check].digest != usual[check].digest for check in rubric.stages if check in judged):
        usual = {check: one for check, one in usual.items() if check not in rubric.stages}  # they go together
    return {check: one for check, one in judged.items() if check not in usual or one.digest != usual[check].digest}


def _lacking(at: BrandAtCommit) -> list[str]:
    return [check for check, verdict in at.verdicts.items() if verdict.reason is Reason.NOT_FETCHED]
