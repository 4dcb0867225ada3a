"""Whether a site that lets our crawler in refuses the same request once it bears an agent's name."""

from collections.abc import Sequence
from dataclasses import dataclass

from proofboard.checks.inputs.agents import Agent, access
from proofboard.checks.inputs.logins import needs_login
from proofboard.checks.inputs.pages import sample_id
from proofboard.checks.inputs.site_urls import has_left
from proofboard.evidence.answers.answer import Answer, Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import services
from proofboard.evidence.records.fetch import FETCH_TOOL, FIREWALL_TEST, ErrorCause, Request

_A_NOTICE = 500
_REFUSALS = ("refused", "challenge", "bad_status", "not_found")


@dataclass(frozen=True)
class FirewallTest:
    """The answer to the one request that names the agent."""

    answer: Answer
    usual: Document
    """What the same request got without the name."""

    @property
    def is_refused(self) -> bool:
        """Whether it got a refusal, or a short page such as "Access denied" in place of the page."""
        if not self.answer.is_content:
            return self.answer.outcome in _REFUSALS
        size, usual = (len(doc.view.content_text) for doc in (self.answer.doc, self.usual))
        return (has_left(self.answer) and self.answer.doc.is_html) or (size < _A_NOTICE and 3 * size < usual)

    @property
    def is_trouble(self) -> bool:
        """Whether it was refused, or got no usable answer for a reason that is not ours."""
        is_ours = self.answer.reason is Reason.BUDGET_EXHAUSTED or self.answer.outcome == ErrorCause.NETWORK_DOWN
        return self.is_refused or (not self.answer.is_content and not is_ours)


def firewall_test(site: BrandEvidence, pages: Sequence[Answer], agent: Agent) -> FirewallTest | None:
    """Test the first page that we got as a fetch tool, and that robots.txt lets the agent have too."""

    def run() -> FirewallTest | None:
        for page in pages:
            doc = page.doc
            is_open = page.is_content and not needs_login(page) and doc.fetch.request.variant == FETCH_TOOL
            if is_open and site.is_own(doc.url) and not services.is_shared(doc.url):
                robots = site.robots(doc.url)
                if not robots.is_content or access(robots.doc.robots, agent, doc.url).decision.allowed:
                    return FirewallTest(site.raw_response(Request(doc.url, "firewall", FIREWALL_TEST)), doc)
        return None

    return site.once(("firewall", sample_id(pages)), run)
