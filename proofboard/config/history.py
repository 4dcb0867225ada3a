"""Checking proofboard.yml against the board's commits, which it cannot know by itself."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from proofboard.config import CONFIG, Config
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest
from proofboard.evidence.withdrawn_sites import WithdrawnSites
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.commits.withdrawn import withdrawn_brands
from proofboard.reports.editions.period import check_edition

log = logging.getLogger("proofboard")
_MOST_WARNINGS = 20


def check_against_history(config: Config, timeline: Timeline, crawl_day: date | None = None) -> None:
    """Refuse an unknown withdrawn brand, and an edition outside the history. `crawl_day` is for a crawl that starts.

    What the last crawl recorded was checked then, so most calls read no earlier commit.
    """
    recorded = timeline.last.record.publication if timeline.last else None
    source = timeline.repository.root / CONFIG
    new = set(config.withdrawn_unlisted).difference(recorded.withdrawn if recorded else ())
    if new:
        known = _ever_listed(timeline)
        for id in sorted(new - known):
            advice = suggest(id, {*known, *config.brands})
            raise BadInput(f"{source}: withdrawn: this board has never listed a brand {id!r}. {advice}")
    for index, edition in enumerate(config.publication.editions):
        if not recorded or edition not in recorded.editions:
            try:
                check_edition(timeline, edition, crawl_day)
            except BadInput as error:
                raise BadInput(f"{source}: editions[{index}] ({edition.id}): {error}") from error


def warn_of_renames(config: Config, timeline: Timeline) -> None:
    """Warn of a change of id that has no `was`, and of a `was` that matches nothing."""
    last = timeline.last
    if not last:
        return
    warnings = [*_renamed_markets(config, last), *_renamed_brands(config, last), *_unknown_ids(config, timeline)]
    for warning in warnings[:_MOST_WARNINGS]:
        log.warning("%s", warning)
    if len(warnings) > _MOST_WARNINGS:
        log.warning("There are %d more such changes of id.", len(warnings) - _MOST_WARNINGS)


def withdrawn_sites(config: Config, timeline: Timeline) -> WithdrawnSites:
    """The sites of the withdrawn brands, as the config declares them and as the last crawl of each did."""
    if not config.publication.withdrawn:
        return WithdrawnSites()
    crawls = timeline.available if timeline.last else []
    known = withdrawn_brands(config.publication.withdrawn, crawls, config.brands.values())
    return replace(known, brands=(*known.brands, *config.withdrawn_listed)).sites


def _ever_listed(timeline: Timeline) -> set[str]:
    found: set[str] = set()
    for crawl in timeline.available if timeline.last else ():
        found.update(crawl.record.publication.withdrawn, *(market.brands for market in crawl.record.markets))
        crawl.release()
    return found


def _renamed_markets(config: Config, last: Snapshot) -> Iterator[str]:
    known = {id for market in config.markets for id in (market.id, *market.was)}
    gone = [market for market in last.record.markets if market.id not in known]
    added = [market for market in config.markets if not last.market(market.id) and not market.was]
    for old in gone:
        for new in added:
            shared = sum(brand in new.brands for brand in old.brands)
            if new.name == old.name or 2 * shared > max(len(old.brands), len(new.brands)):
                yield _advice("market", old.id, new.id, "name" if new.name == old.name else "brands")


def _renamed_brands(config: Config, last: Snapshot) -> Iterator[str]:
    was = {id: about.was for market in config.markets for id, about in market.editorial.items()}
    claimed = {*config.publication.withdrawn, *(former for ids in was.values() for former in ids)}
    gone = [id for id in last.record.visits if id not in config.brands and id not in claimed]
    new = [brand for id, brand in config.brands.items() if id not in last.record.visits]
    if not gone or not new:
        return
    by_trait = {trait: brand.id for brand in new for trait in _traits(brand)}
    for id in gone:
        manifest = last.manifest(id)
        homes = (fetch.final_url for fetch in manifest.fetches if fetch.request.url == manifest.brand.home)
        traits = [*_traits(manifest.brand), *(("home page", _site(url)) for url in homes)]
        shared = [trait for trait in traits if trait in by_trait]
        if shared:
            kind, value = shared[0]
            yield _advice("brand", id, by_trait[kind, value], kind)


def _traits(brand: Brand) -> list[tuple[str, str]]:
    found = [("home page", _site(brand.home)), ("name", brand.name.casefold()), ("docs", brand.docs)]
    found += [("repository", brand.repo), *(("package", str(package)) for package in brand.packages)]
    return [(kind, value) for kind, value in found if value]


def _site(url: str) -> str:
    return urls.site(url) + urls.path(url).rstrip("/")


def _advice(noun: str, old: str, new: str, shared: str) -> str:
    return (
        f"The {noun} {new!r} looks like a rename of {old!r}: they have the same {shared}. If it is, add "
        f"`was: [{old}]` to it in {CONFIG}, so that its history and its addresses follow. That can be added later too."
    )


def _unknown_ids(config: Config, timeline: Timeline) -> Iterator[str]:
    last = timeline.latest.record
    known = {*last.visits, *(id for one in last.markets for about in one.editorial.values() for id in about.was)}
    former = {id: brand for one in config.markets for brand, about in one.editorial.items() for id in about.was}
    if new := former.keys() - known:
        for id in sorted(new - _ever_listed(timeline)):
            yield f"The brand {former[id]!r} says `was: [{id}]`, but no crawl has listed {id!r}. Check its spelling."
