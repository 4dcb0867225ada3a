"""A crawl's summary for a terminal."""

from pathlib import Path
from typing import TYPE_CHECKING

from proofboard.cli.render.changes import print_movers
from proofboard.cli.render.terminal import note, say
from proofboard.evidence.store.repository import Repository
from proofboard.reports.changes.diff import diff
from proofboard.reports.changes.span import span
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.wording import count, first_few

if TYPE_CHECKING:
    from proofboard.crawl.options import Summary

_NAMED = 20
_TOKEN_HINT = " (GITHUB_TOKEN raises GitHub's limit)"


def print_summary(repository: Repository, summary: "Summary") -> None:
    """Print what a crawl fetched and committed, what it left, and what moved."""
    if summary.bridge:
        say(f"The method changed. The stored evidence was scored under the new one first: {summary.bridge[:10]}")
    if summary.commit and not summary.fetched:
        say(f"Fetched no brand. Committed the board's changes as {summary.commit[:10]}.")
    elif summary.commit:
        resumed = f", {len(summary.resumed)} of them kept from an interrupted crawl" if summary.resumed else ""
        crawled = f"{count(len(summary.fetched), 'brand')}{resumed}, with {count(summary.requests, 'request')}"
        say(f"Crawled {crawled}. Committed {summary.commit[:10]}.")
    elif not summary.waiting:
        say("No brand is due, so nothing was fetched. --force fetches them anyway.")
    for names, label in _notices(summary):
        if names:
            say(f"{label}: {first_few(names, _NAMED)}")
    last = summary.commit or summary.bridge
    if summary.previous and last:
        print_movers(diff(span(Timeline(repository), summary.previous, last)))


def warn_of_size(repository: Repository, site: Path) -> None:
    """Warn of a repository or a site that is growing too large."""
    from proofboard.publish.growth import size_warnings

    for warning in size_warnings(Timeline(repository), site):
        note(f"warning: {warning}")


def _notices(summary: "Summary") -> list[tuple[list[str], str]]:
    explained = {*summary.lost, *summary.misdated, *summary.offline}
    waiting = [id for id in summary.waiting if id not in explained]
    why = f"raise crawl.per_crawl to {summary.per_crawl_needed} to hold them all"
    unread = f"{len(summary.unread):,} of {count(len(summary.fetched), 'brand')}"
    return [
        (
            summary.unread,
            f"{unread} {'was' if len(summary.unread) == 1 else 'were'} unread, with no home page to score",
        ),
        (summary.held, "Some requests failed for these, so their last answers are held and they stay due"),
        (waiting, f"Left waiting ({'the time ran out, and the next run goes on' if summary.out_of_time else why})"),
        (summary.lost, "Left waiting (the workers that fetched them kept dying, or met an internal error)"),
        (summary.misdated, "Left waiting (this machine's clock dated their visit before the last crawl)"),
        (summary.cut_short, "Ran out of requests (raise crawl.per_brand)"),
        (summary.offline, "Our own network failed for these, and they stay due"),
        (summary.degraded, f"Degraded on our side for this crawl{_TOKEN_HINT if summary.lacked_token else ''}"),
    ]
