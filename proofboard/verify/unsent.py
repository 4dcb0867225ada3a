"""The fetches of a visit that the publisher chose not to send. They claim nothing about a site."""

import re
from collections import Counter

from proofboard.evidence.records.fetch import RENDERED, ErrorCause, Fetch
from proofboard.evidence.records.manifest import Manifest

_BUDGET = re.compile(r"the budget of (\d{1,9}) requests was spent")


def unsent(manifest: Manifest) -> set[Fetch]:
    """Those for a service that was off, for a withdrawn brand's site, and after the budget was really spent."""
    found = set()
    for fetch in manifest.fetches:
        cause = fetch.error and fetch.error.cause
        is_off = cause is ErrorCause.SERVICE_OFF and fetch.request.is_optional
        is_past_budget = cause is ErrorCause.BUDGET_EXHAUSTED and _was_spent(manifest, fetch)
        if is_off or is_past_budget or cause is ErrorCause.WITHDRAWN:
            found.add(fetch)
    return found


def _was_spent(manifest: Manifest, refused: Fetch) -> bool:
    """Whether the visit holds enough requests to have spent the budget that it names, and none after that."""
    stated = _BUDGET.fullmatch(refused.error.detail) if refused.error else None
    attempts = [fetch.held.attempt if fetch.held else fetch for fetch in manifest.fetches]
    # A retry is not stored, so each request may stand for two.
    most_sent = 2 * sum(len(fetch.hops) + (not _is_refused(fetch)) for fetch in attempts)
    if not stated or most_sent < int(stated[1]):
        return False
    # An answer that two fetches end at is asked for once, and the browser has a budget of its own.
    ends = Counter((fetch.final_url, fetch.request.variant) for fetch in attempts)
    return not any(
        fetch.status and fetch.time > refused.time and ends[fetch.final_url, fetch.request.variant] == 1
        for fetch in attempts
        if fetch.request.variant != RENDERED and fetch.request.role != "robots"
    )


def _is_refused(fetch: Fetch) -> bool:
    return bool(fetch.error and fetch.error.cause is ErrorCause.BUDGET_EXHAUSTED)
