"""The method as the latest commit stores it, and the pages for those who check us or are crawled by us."""

from collections.abc import Iterator

from proofboard.reports.impact import method_changes
from proofboard.site_builder import addresses
from proofboard.site_builder.edition import Page
from proofboard.site_builder.press import Press


def method_pages(press: Press) -> Iterator[Page]:
    latest = press.latest
    rubrics = [latest.rubric(id) for id in latest.method.rubrics]
    changes = {rubric.id: method_changes(press.edition.crawls, rubric) for rubric in rubrics}

    def page(template: str, path: str, title: str, description: str, **values: object) -> Page:
        return Page(path, title, description, press.html(template, path, **values), latest.record.time)

    about = "How this board scores a brand: its rubrics, its checks, their changes, and what a score does not measure."
    yield page("method.html", addresses.METHOD, "Method", about, rubrics=rubrics, changes=changes)
    about = "Clone this board, check the hashes of its evidence and recompute any of its scores on your own machine."
    yield page("quickstart.html", addresses.QUICKSTART, "Check a score yourself", about)
    bot = press.edition.bot
    about = f"What {bot.token} fetches for this board, how often it comes, and how to slow it down or block it."
    yield page("bot.html", addresses.BOT, bot.token, about, bot=bot)
    for rubric in rubrics:
        title, path = f"{rubric.about.title} ({rubric.id} v{rubric.version})", addresses.rubric(rubric.id)
        about = f"The checks, weights and arithmetic of the {rubric.id} rubric, and how it has changed."
        yield page("rubric.html", path, title, about, rubric=rubric, changes=changes[rubric.id])
    for id, listing in latest.catalog.checks.items():
        uses = [
            (tally.board, tally.adoption(id)) for tally in press.tallies.values() if id in tally.board.rubric.by_check
        ]
        yield page("check.html", addresses.check(id), listing.title, listing.rule, listing=listing, uses=uses)
