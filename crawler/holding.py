"""Holding a URL's last answer through a passing fault, so that the fault moves no score."""

from dataclasses import replace

from proofboard.evidence.answers.answer import classify_response
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records.errors import CorruptEvidence
from proofboard.evidence.records.fetch import AS_AGENT, Fetch, Held
from proofboard.evidence.records.formats import sha256


def can_be_held(earlier: Fetch) -> bool:
    """Whether a stored fetch is an answer that could stand in for a failed attempt."""
    return not earlier.error and not earlier.is_passing_fault


def after_failure(failed: Fetch, body: bytes, earlier: Document | None, grace_days: float) -> tuple[Fetch, bytes]:
    """What to store for a failed attempt: the earlier answer while the grace period lasts, else the attempt."""
    # A firewall's challenge, or its 429 to another agent's name, is the site's real answer.
    is_refusal = failed.status == 429 and failed.request.variant.startswith(AS_AGENT)
    if is_refusal or classify_response(Document(failed, lambda _: body, {})).outcome == "challenge":
        return failed, body
    if not earlier:
        return replace(failed, failing_since=failed.time), body
    since = first_failure(earlier.fetch) or failed.time
    if earlier.fetch.held:  # a publisher must not be able to stretch a hold that has begun
        grace_days = min(grace_days, earlier.fetch.held.grace_days)
    held = Held(since, grace_days, replace(failed, body=None))
    if can_be_held(earlier.fetch) and earlier.fetch.time <= failed.time and held.is_within_grace and is_intact(earlier):
        return replace(earlier.fetch, held=held), earlier.body
    return replace(failed, failing_since=min(since, failed.time)), body


def first_failure(fetch: Fetch) -> str | None:
    """Since when a passing fault has affected this URL, if one does."""
    return fetch.held.since if fetch.held else fetch.failing_since


def is_intact(stored: Document) -> bool:
    """Whether a stored fetch has a body that can be read and matches its hash."""
    try:
        return bool(stored.fetch.body and sha256(stored.body) == stored.fetch.body.sha256)
    except CorruptEvidence:
        return False
