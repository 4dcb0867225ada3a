"""The fix for what was really observed. A check's own fix covers every way to fail it, and most would not help."""

from collections.abc import Mapping
from fractions import Fraction

from proofboard.checks.core import stages
from proofboard.checks.core.verdict import Status, Subject, Verdict
from proofboard.reports.scores.access import ACCESS
from proofboard.reports.scores.stakes import Stakes, code_kept

_GONE = "Restore each page that is gone, or remove it from the sitemap, llms.txt and all links."
_LET_US_THROUGH = "Let the user agent ProofboardBot through your firewall or bot protection."
_BY_CAUSE: Mapping[str, Mapping[str, str]] = {
    stages.ADMITTED: {
        "barred": "Remove the Disallow line shown, or give each blocked agent a group of its own with `Allow: /`.",
        "firewall": (
            "Let the name Claude-User through your firewall from any address: Claude Code fetches from its user's own."
        ),
    },
    stages.DELIVERED: {
        "login": "Serve each page without a login.",
        "parked": "Point the domain at your docs again.",
        **dict.fromkeys(("not_found", "soft_404", "error_page", "sent_home", "sent_elsewhere"), _GONE),
    },
    stages.READABLE: {
        "shell": (
            "Render each page's content on the server, or build it as static HTML. "
            "If a page is empty in a browser too, write it or remove it."
        ),
        "copy_only": "Put each page's content in its HTML, or answer `Accept: text/markdown` with its Markdown copy.",
        "markdown_short": "Answer `Accept: text/markdown` with the whole page, and not with a summary.",
        "thin": "Write the docs: their pages arrive, but hold too little.",
    },
    stages.WINDOW: {
        "menus": "Put the content before the menus in the HTML, shorten the menus, or answer with Markdown.",
        "long": "Split the longest pages, so that each is under 50 KB and 2,000 lines as Markdown.",
        "code_dropped": "Put all of a code block in one `code` element.",
    },
    ACCESS: {
        "robots_disallowed": "Give ProofboardBot a group of its own in robots.txt, with `Allow: /`.",
        "rate_limited": "Let ProofboardBot make one request a second, or give it a Crawl-delay in robots.txt.",
        **dict.fromkeys(("refused", "challenge"), _LET_US_THROUGH),
    },
}
# A remedy is offered if it gains either share.
_OF_THE_LOSS = Fraction(1, 5)
_OF_THE_SAMPLE = Fraction(1, 200)


def advice_causes(check: str, verdict: Verdict, stakes: Stakes) -> list[str]:
    """The ways in which a check lost points, the commonest first. These are its outcomes, except in the window."""
    lost = [one for one in verdict.subjects if one.status in (Status.FAIL, Status.WARN) or check == ACCESS]
    if check == stages.WINDOW and lost:
        return _window_causes(lost, sum(one.weight or 1 for one in verdict.subjects), stakes)
    outcomes = [one.outcome for one in lost] or [verdict.outcome]
    return sorted(dict.fromkeys(outcomes), key=lambda outcome: -outcomes.count(outcome))


def advice(check: str, found: list[str], general: str) -> str:
    """What to do about these causes. `general` is the check's own fix."""
    known = _BY_CAUSE.get(check, {})
    if not all(cause in known for cause in found):
        return general
    return " ".join(dict.fromkeys(known[cause] for cause in found))


def _window_causes(lost: list[Subject], sample_weight: Fraction | int, stakes: Stakes) -> list[str]:
    costs = dict.fromkeys(("menus", "long", "code_dropped"), Fraction())
    for page in lost:
        weight = page.weight or 1
        content_first = stakes.without_menus(page)
        costs["menus"] += weight * (content_first - (page.credit or 0))
        costs["long"] += weight * (code_kept(page) - content_first)
        costs["code_dropped"] += weight * (1 - code_kept(page))
    least = min(_OF_THE_LOSS * sum(costs.values()), _OF_THE_SAMPLE * sample_weight)
    return sorted((cause for cause, cost in costs.items() if cost >= least), key=lambda cause: -costs[cause])
