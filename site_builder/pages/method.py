"""The method, now and in each earlier version, and the pages for those who check us or are crawled by us."""

from collections.abc import Iterator

from proofboard.site_builder.model.context import Page
from proofboard.site_builder.rendering import paths
from proofboard.site_builder.rendering.renderer import Renderer


def method_pages(renderer: Renderer) -> Iterator[Page]:
    """The pages on the method, each rubric and each check, the quickstart, and the crawler's page."""
    latest = renderer.latest
    bot = renderer.context.bot
    changes = renderer.method_history
    rubrics = [latest.rubric(id) for id in latest.method.rubrics]
    time = latest.record.time

    about = "How this board scores a brand: its rubrics, its checks, their changes, and what a score does not measure."
    html = renderer.html("method.html", paths.METHOD, rubrics=rubrics, changes=changes)
    yield Page(paths.METHOD, "Method", about, html, time, menu="Method")
    about = "Clone this board, check the hashes of its evidence and recompute any of its scores on your own machine."
    yield Page(
        paths.QUICKSTART, "Check a score yourself", about, renderer.html("quickstart.html", paths.QUICKSTART), time
    )
    about = f"What {bot.token} fetches for this board, how often it comes, and how to slow it down or block it."
    yield Page(paths.BOT, bot.token, about, renderer.html("bot.html", paths.BOT, bot=bot), time)

    last_versions = {id: version for (id, _), version in renderer.versions.items()}
    pages = [(paths.rubric(id), version, False) for id, version in last_versions.items()]
    pages += [(paths.rubric_version(*key), version, True) for key, version in renderer.versions.items()]
    for path, version, is_fixed in pages:
        rubric = version.rubric
        title = f"{rubric.about.title} ({rubric.id} v{rubric.version})"
        about = f"The checks, weights and arithmetic of the {rubric.id} rubric, and how it has changed."
        html = renderer.html("rubric.html", path, version=version, is_fixed=is_fixed, changes=changes[rubric.id])
        listed = not is_fixed and rubric.id in latest.method.rubrics
        yield Page(path, title, about, html, time, listed=listed, has_markdown=not is_fixed)

    retired = {id: listing for version in renderer.versions.values() for id, listing in version.checks.items()}
    for id, listing in (retired | latest.catalog.checks).items():
        uses = [(one.board, one.adoptions[id]) for one in renderer.matrices.values() if id in one.adoptions]
        html = renderer.html("check.html", paths.check(id), listing=listing, uses=uses)
        yield Page(paths.check(id), listing.title, listing.rule, html, time, listed=id in latest.catalog.checks)
