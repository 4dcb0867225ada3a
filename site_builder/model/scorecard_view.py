"""What a scorecard's page adds to the scorecard: the units of ease, and the order of its pages and problems."""

from proofboard.checks.core.verdict import Status
from proofboard.checks.scoring.brand_score import LEAN, LINKED
from proofboard.reports.scores.funnel import PageRow
from proofboard.reports.scores.scorecard import Scorecard, shown_status
from proofboard.reports.wording import count

MEASURES = (LEAN, LINKED)
"""The checks that earn what they measure, whatever their status."""
_PAGES_SHOWN = 10


def group_unit(card: Scorecard, group: str) -> str:
    """What a part of ease measured, in its own unit."""
    verdicts = {one.check: card.verdicts[one.check] for one in card.rubric.entries if one.group == group and one.weight}
    measured = {check: verdict for check, verdict in verdicts.items() if verdict.measured}
    if not measured:
        return "not measured"
    if list(verdicts) == [LEAN]:
        return f"{count(measured[LEAN].observed['beside'], 'character')} beside a typical page's content"
    if list(verdicts) == [LINKED]:
        observed = measured[LINKED].observed
        if "wanted" in observed:
            return f"links lead to {min(observed['reached'], observed['wanted'])} of {observed['wanted']} pages sought"
        if "reached" in observed:
            return f"links lead to at least {count(observed['reached'], 'page')}"
        return "the docs are one page" if measured[LINKED].outcome == "one_page" else "links lead to no other page"
    passed = sum(shown_status(verdict) is Status.PASS for verdict in measured.values())
    return f"{passed} of {count(len(measured), 'measured check')} passed"


def shown_and_folded(card: Scorecard) -> tuple[list[PageRow], list[PageRow]]:
    """The sampled pages, with those that cost most first. Of a long list, only the first problems are left open."""
    pages = sorted(card.pages, key=lambda page: (page.credit == 1, (page.credit - 1) * page.weight))
    problems = sum(page.credit < 1 for page in pages)
    length = min(problems, _PAGES_SHOWN) if pages[_PAGES_SHOWN:] else len(pages)
    return pages[:length], pages[length:]
