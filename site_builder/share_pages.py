"""The publisher's own actions, share and gaps. These are private unless the publisher opts in."""

from collections.abc import Iterator

from proofboard.reports.actions import actions
from proofboard.reports.gaps import gaps_in
from proofboard.reports.share import share_table
from proofboard.site_builder import addresses
from proofboard.site_builder.edition import Page
from proofboard.site_builder.press import Press


def share_pages(press: Press) -> Iterator[Page]:
    """Prompts and counts are shown. What an agent said or fetched is left in the repository."""
    timeline = press.edition.timeline
    for market in press.latest.record.markets if press.edition.with_share else ():
        table, path = share_table(timeline, market.id), addresses.actions(market.id)
        html = press.html(
            "share.html",
            path,
            market=market,
            own=press.latest.table(market.id, market.rubrics[0]).get(market.own or ""),
            actions=actions(timeline, market.id) if market.own else [],
            table=table,
            gaps=gaps_in(timeline, table) if table else [],
            head=timeline.head,
        )
        description = f"What agents retrieved, named and chose in {market.name}, and what the publisher has to fix."
        yield Page(path, f"{market.name}: actions and share", description, html, press.latest.record.time)
