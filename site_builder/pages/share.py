"""The publisher's own actions, share and gaps. These are private unless the publisher opts in."""

import logging
from collections.abc import Iterator
from functools import partial

from proofboard.reports.actions.priorities import actions, blind_spots
from proofboard.reports.commits.identities import WITHDRAWN_NAME, is_withdrawn
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.history import CycleHistory
from proofboard.reports.share.report import ShareReport
from proofboard.site_builder.model.context import Page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer

log = logging.getLogger("proofboard")


def share_pages(renderer: Renderer) -> Iterator[Page]:
    """Each market's page of prompts, counts and the own brand's URLs. What an agent said is not shown."""
    if not renderer.context.with_share:
        return
    timeline = renderer.context.timeline
    latest = renderer.latest
    history = CycleHistory(timeline)

    def is_hidden(brand: str) -> bool:
        return is_withdrawn(renderer.context.identities.brand(brand))

    if private := CycleHistory(Timeline(timeline.repository)).private_markets:
        log.warning(
            "The latest share cycle of %s is private, so the site leaves it out. "
            "To publish it, run `proofboard share commit`.",
            ", ".join(private),
        )
    for market in latest.record.markets:
        stored_id = latest.stored_market(market.id)
        table = history.latest(stored_id)
        path = paths.actions(market.id)
        own = latest.table(market.id, market.rubrics[0]).get(market.own or "")
        for brand in table.cycle.brands if table else ():
            if table and is_hidden(brand.id):
                timeline.names.learn([brand.name, *table.cycle.aliases.get(brand.id, ())])
        names = table.names if table else {}
        html = renderer.html(
            "share.html",
            path,
            market=market,
            own=own,
            rubric=latest.rubric(market.rubrics[0]),
            actions=actions(timeline, stored_id) if own else [],
            partly_unseen=bool(own and (own.score is None or blind_spots(timeline, stored_id))),
            report=table and ShareReport(history, table),
            names={id: WITHDRAWN_NAME if is_hidden(id) else name for id, name in names.items()},
            shows_own=bool(table and table.own and not is_hidden(table.own)),
            hide=partial(timeline.names.hide, instead="[a withdrawn brand]"),
            former_markets=history.former_markets,
            head=timeline.head,
        )
        description = f"What agents retrieved, named and chose in {market.name}, and what the publisher has to fix."
        yield Page(path, f"{market.name}: actions and share", description, html, latest.record.time)
