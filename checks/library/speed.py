"""What a stored PageSpeed Insights answer says of a page."""

from dataclasses import dataclass
from urllib.parse import urlencode

from proofboard.checks.core.limits import Limits
from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.unread import content, not_understood
from proofboard.checks.core.verdict import Unmeasured, Verdict, at_text, failed, not_applicable, passed, unmeasured
from proofboard.evidence.answers.answer import Answer, Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.pagespeed import Report, read_pagespeed
from proofboard.evidence.records import services
from proofboard.evidence.records.fetch import Request

_GOOD_VITALS = {"LCP": 2500, "INP": 200, "CLS": 0.1}
_SCORE = Limits(90, 50, ("fast", "middling", "slow"), more_is_better=True)
_AUDIT_PASSES = 0.9
_NO_RUN = {"no_run": "Lighthouse could not load {url}: {error}."}


@dataclass(frozen=True)
class Measurement:
    """A page, with the answer that PageSpeed Insights gave for it."""

    url: str
    doc: Document
    report: Report


def pagespeed_url(page_url: str) -> str:
    """The API call that measures a page. The crawler adds the key, so that it is in no stored URL."""
    query = [("url", page_url), ("strategy", "MOBILE"), ("category", "PERFORMANCE"), ("category", "AGENTIC_BROWSING")]
    return f"{services.PAGESPEED}/pagespeedonline/v5/runPagespeed?{urlencode(query)}"


@fixture
def pagespeed(site: BrandEvidence, page: Answer) -> Measurement:
    """What PageSpeed Insights measured of the page."""
    url = content(page).url
    answer = site.raw_response(Request(pagespeed_url(url), "pagespeed"))
    report = answer.doc.read(read_pagespeed) if answer.exists else None
    if not report:
        raise not_understood(answer.doc)
    return Measurement(url, answer.doc, report)


@fixture
def lighthouse(pagespeed: Measurement) -> Measurement:
    """A measurement whose run in the lab succeeded. Field data needs no run."""
    if error := pagespeed.report.error:
        raise Unmeasured(unmeasured(Reason.FETCH_ERROR, "no_run", pagespeed.doc, url=pagespeed.url, error=error))
    return pagespeed


@check(
    title="Core Web Vitals are good",
    rule=(
        "For real visits on phones, LCP is at most 2,500 ms, INP at most 200 ms and CLS at most 0.1. Without INP, "
        "the other two decide."
    ),
    reason="Google counts the vitals among its ranking signals, and its AI answers draw on that ranking.",
    severity="low",
    level=Level.SEARCH,
    outcomes={
        "good": "Visits to the {scope} measure {vitals}.",
        "not_good": "Visits to the {scope} measure {vitals}. Not good: {poor}.",
        "no_field_data": "Google has too few visits to {url} to report its vitals.",
    },
)
def core_web_vitals(pagespeed: Measurement) -> Verdict:
    """Open the page in PageSpeed Insights, and work through its advice for the vital that is named."""
    vitals = pagespeed.report.vitals
    if not vitals:
        return not_applicable("no_field_data", pagespeed.doc, url=pagespeed.url)
    observed = {"url": pagespeed.url, "scope": "origin" if pagespeed.report.of_origin else "page", "vitals": vitals}
    if poor := [name for name, value in vitals.items() if value > _GOOD_VITALS[name]]:
        return failed("not_good", pagespeed.doc, poor=poor, **observed)
    return passed("good", pagespeed.doc, **observed)


@check(
    title="Lighthouse performance",
    rule=f"The mobile performance score is {_SCORE.passes} or more. {_SCORE.warns} or more is a warning.",
    reason="An agent that drives a browser waits for a slow page as a person does. The score varies between runs.",
    severity="low",
    level=Level.UNPROVEN,
    outcomes=_NO_RUN
    | _SCORE.worded("Lighthouse {lighthouse} scores {url} at {score}.")
    | {"no_score": "Lighthouse gave {url} no performance score."},
)
def lighthouse_performance(lighthouse: Measurement) -> Verdict:
    """Send less JavaScript, size the images, and load what the first screen needs first."""
    report = lighthouse.report
    doc = lighthouse.doc
    if report.performance is None:
        return not_applicable("no_score", doc, url=lighthouse.url)
    score = round(report.performance * 100)
    return _SCORE.judge(score, doc, url=lighthouse.url, score=score, lighthouse=report.version)


@check(
    title="Lighthouse agentic browsing",
    rule=f"No scored audit in Lighthouse's agentic-browsing category is under {_AUDIT_PASSES}.",
    reason="The audits test what a browsing agent relies on: the accessibility tree, a still layout, WebMCP tools.",
    severity="low",
    level=Level.EMERGING,
    outcomes=_NO_RUN
    | {
        "none_failing": "{url} passes all {audits} agentic audits that apply.",
        "some_failing": "{url} fails these agentic audits: {failing_audits}.",
        "no_audits": "The answer for {url}, from Lighthouse {lighthouse}, has no agentic audit with a score.",
    },
)
def lighthouse_agentic(lighthouse: Measurement) -> Verdict:
    """Run Lighthouse's agentic-browsing category on the page, and fix what the named audits list."""
    report = lighthouse.report
    doc = lighthouse.doc
    observed = {"url": lighthouse.url, "audits": len(report.agentic), "lighthouse": report.version}
    if not report.agentic:
        return not_applicable("no_audits", doc, **observed)
    if failing := [id for id, score in report.agentic.items() if score < _AUDIT_PASSES]:
        return failed("some_failing", at_text(doc, f'"{failing[0]}"'), failing_audits=failing, **observed)
    return passed("none_failing", doc, **observed)
