"""What robots meta tags and X-Robots-Tag headers allow."""

import re
from collections.abc import Sequence
from datetime import date

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.verdict import Source, Verdict, at_tag, failed, passed, warned
from proofboard.checks.inputs.agents import Agent
from proofboard.checks.inputs.pages import arrived, whole
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.dates import any_date, fetched_on
from proofboard.evidence.readers.directives import EVERY_BOT, Directive, read_directives
from proofboard.evidence.records.formats import Json

# Bing stops reading noarchive and nocache as limits on Copilot on this day.
_ARCHIVE_RULES_END = date(2027, 3, 1)
_WHERE = "{url} says `{rule}` to {bot}, in a {place}"


@fixture
def directives(page: Answer, crawlers: Sequence[Agent]) -> list[Directive]:
    """The page's rules for every bot, and for those that search or fetch. A rule for a training crawler is left out."""
    doc = arrived(page.html or page)
    bots = [agent.token for agent in crawlers if agent.purpose != "training"]
    return read_directives(doc.fetch.header_values("x-robots-tag"), doc.page.metas if doc.is_html else (), bots)


def _found(doc: Document, rule: Directive) -> tuple[Source, Json]:
    bot = "all crawlers" if rule.bot == EVERY_BOT else rule.bot
    place = "header" if rule.in_header else "meta tag"
    cited = doc if rule.in_header else at_tag(doc, "meta", re.escape(rule.source[:100]))
    return cited, {"url": doc.url, "rule": texts.brief(str(rule), 80), "bot": bot, "place": place}


def _bar(rule: Directive, today: date) -> str | None:
    if rule.name in ("noindex", "none"):
        return "noindex"
    if rule.name == "nosnippet" or (rule.name == "max-snippet" and re.fullmatch("0+", rule.value)):
        return "no_snippet"
    last_day = any_date(rule.value) if rule.name == "unavailable_after" else None
    return "expired" if last_day and last_day < today else None


@check(
    title="Pages may be indexed and quoted",
    rule=(
        "No meta tag or X-Robots-Tag header gives a search crawler noindex, none, nosnippet, max-snippet:0, or an "
        "unavailable_after date before the fetch."
    ),
    reason="A page that is not indexed cannot be cited, and one with no snippet is left out of Google's AI answers.",
    severity="high",
    level=Level.OPERATORS,
    outcomes={
        "indexable": "Nothing on {url} forbids indexing or quoting.",
        "noindex": f"{_WHERE}, which keeps it out of the index.",
        "no_snippet": f"{_WHERE}, which forbids quoting it.",
        "expired": f"{_WHERE}, and that day has passed.",
    },
)
def page_indexable(page: Answer, directives: list[Directive]) -> Verdict:
    """Remove the rule from the meta tag or the X-Robots-Tag header. It is often left over from a staging site."""
    doc = (page.html or page).doc
    for rule in directives:
        if outcome := _bar(rule, fetched_on(doc.fetch.time)):
            cited, observed = _found(doc, rule)
            return failed(outcome, cited, **observed)
    return passed("indexable", whole(doc, "head") if doc.is_html else doc, url=doc.url)


@check(
    title="Pages may be used in AI answers",
    rule=(
        f"No meta tag or header says `ai-grounding:disallow`. For a fetch before {_ARCHIVE_RULES_END}, noarchive or "
        "nocache is a warning. An opt-out of training passes."
    ),
    reason="Bing reads these rules to decide whether Copilot may build answers from a page.",
    severity="medium",
    level=Level.OPERATORS,
    outcomes={
        "allowed": "Nothing on {url} forbids its use in AI answers.",
        "disallowed": f"{_WHERE}.",
        "limited": f"{_WHERE}, which limits its use in Copilot.",
        "unclear": f"{_WHERE}. Sources disagree on what that covers, so it is not counted.",
    },
)
def ai_grounding_allowed(page: Answer, directives: list[Directive]) -> Verdict:
    """Remove the rule. To opt out of training alone, use `ai-training:disallow`."""
    doc = page.doc
    limiting = ("noarchive", "nocache") if fetched_on(doc.fetch.time) < _ARCHIVE_RULES_END else ()
    for verdict, outcome, rules in (
        (failed, "disallowed", ("ai-grounding:disallow",)),
        (warned, "limited", limiting),
        (passed, "unclear", ("ai-grounding:disallowextended",)),
    ):
        for rule in directives:
            if str(rule) in rules and (outcome != "limited" or rule.bot in (EVERY_BOT, "bingbot")):
                cited, observed = _found(doc, rule)
                return verdict(outcome, cited, **observed)
    return passed("allowed", doc, url=doc.url)
