"""The publisher's own actions, share and gaps. These are private unless the publisher opts in."""

import logging
import re
from collections.abc import Iterator

from proofboard.evidence.records import urls
from proofboard.reports.actions.priorities import actions, blind_spots
from proofboard.reports.commits.identities import WITHDRAWN_NAME, is_withdrawn
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.history import CycleHistory
from proofboard.reports.share.report import ShareReport
from proofboard.reports.share.shares import ShareTable
from proofboard.site_builder.model.context import BuildContext, Page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

log = logging.getLogger("proofboard")


class WithdrawnNames:
    """Keeps withdrawn brands off the page: as rows, and as words in a prompt, a URL or an unlisted winner's name."""

    def __init__(self, context: BuildContext) -> None:
        self._identities = context.identities
        ids = {id for id in self._identities.brands if self.includes(id)}
        self._words = set(ids)
        for crawl in context.timeline.points if ids else ():
            for id in ids.intersection(crawl.record.fetched):
                brand = crawl.manifest(id).brand
                self._words |= {brand.name, urls.host(brand.home), *(package.name for package in brand.packages)}

    def includes(self, brand: str) -> bool:
        return is_withdrawn(self._identities.brand(brand))

    def learn(self, table: ShareTable) -> None:
        """Add the names that only a cycle knows."""
        for brand in table.cycle.brands:
            if self.includes(brand.id):
                self._words |= {brand.name, *table.cycle.aliases.get(brand.id, ())}

    def hide(self, text: str) -> str:
        """The text with each withdrawn name replaced. In an id or a URL, a hyphen may stand for a space."""
        words = sorted(self._words, key=len, reverse=True)
        names = "|".join(r"[\W_]?".join(map(re.escape, word.split())) for word in words)
        return re.sub(rf"(?<![^\W_])(?:{names})(?![^\W_])", "[a withdrawn brand]", text, flags=re.I) if words else text


def share_pages(renderer: Renderer) -> Iterator[Page]:
    """Prompts, counts and the own brand's URLs are shown. What an agent said is left in the repository."""
    if not renderer.context.with_share:
        return
    timeline, latest = renderer.context.timeline, renderer.latest
    history, withdrawn = CycleHistory(timeline), WithdrawnNames(renderer.context)
    if private := CycleHistory(Timeline(timeline.repository)).private_markets:
        log.warning(
            "The latest share cycle of %s is private, so the site leaves it out. "
            "To publish it, run `proofboard share commit`.",
            ", ".join(private),
        )
    for market in latest.record.markets:
        table, path = history.latest(latest.stored_market(market.id)), paths.actions(market.id)
        own = latest.table(market.id, market.rubrics[0]).get(market.own or "")
        if table:
            withdrawn.learn(table)
        names = table.names if table else {}
        html = renderer.html(
            "share.html",
            path,
            market=market,
            own=own,
            rubric=latest.rubric(market.rubrics[0]),
            actions=actions(timeline, latest.stored_market(market.id)) if own else [],
            partly_unseen=bool(own and (own.score is None or blind_spots(timeline, latest.stored_market(market.id)))),
            report=table and ShareReport(history, table),
            names={id: WITHDRAWN_NAME if withdrawn.includes(id) else name for id, name in names.items()},
            shows_own=bool(table and table.own and not withdrawn.includes(table.own)),
            hide=withdrawn.hide,
            former_markets=history.former_markets,
            head=timeline.head,
        )
        description = f"What agents retrieved, named and chose in {market.name}, and what the publisher has to fix."
        yield Page(path, f"{market.name}: actions and share", description, html, latest.record.time)
