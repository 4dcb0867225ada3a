"""What the brand's side kept from our crawler. Letting it in is an action, and never a failure."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from proofboard.checks.core.rubric import Rubric, RubricEntry
from proofboard.checks.core.unread import sources
from proofboard.checks.core.verdict import Status, Subject, Verdict, citations, passed
from proofboard.checks.method.catalog import Catalog, CheckInfo
from proofboard.evidence.answers.answer import Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.evidence.records.manifest import Manifest

ACCESS = "crawler-access"
"""It takes the place of a check's id in findings, though no rubric has it."""
ENTRY = RubricEntry(ACCESS, "reach", 1, "half", (), ())
LISTING = CheckInfo(
    id=ACCESS,
    title="Let our crawler see all that is scored",
    rule="Our crawler, ProofboardBot, can read each sampled page, and the site's other pages that are scored.",
    reason="What we could not see is no failure, but it earns nothing until we can.",
    fix="Find out why the server did not answer our crawler, ProofboardBot, and let it in.",
    severity="high",
    level="measured by our crawler",
    surface="docs",
    outcomes={},
)
_OURS = ErrorCause.BUDGET_EXHAUSTED


def is_withheld(judged: Subject | Verdict) -> bool:
    """Whether the brand's side kept some of a page or a file from us."""
    if judged.outcome == _OURS or judged.gap == "excused":
        return False
    return judged.unseen or judged.outcome in ("firewall_unseen", "partly_seen")


def withheld(rubric: Rubric, verdicts: Mapping[str, Verdict], catalog: Catalog) -> Iterator[tuple[str, str, Verdict]]:
    """Each page or file that was kept from us and costs points: its check, its URL, and that check's verdict on it."""
    for entry in rubric.entries if rubric.stages else ():
        verdict = verdicts[entry.check]
        if not entry.weight or catalog.checks[entry.check].surface not in ("site", "docs"):
            continue
        for one in filter(is_withheld, verdict.subjects):
            yield entry.check, one.name, Verdict(one.status, one.outcome, observed={"url": one.name, **one.observed})
        if not verdict.subjects and is_withheld(verdict) and "url" in verdict.observed:
            yield entry.check, verdict.observed["url"], verdict


def access_verdict(rubric: Rubric, verdicts: Mapping[str, Verdict], catalog: Catalog) -> Verdict:
    """A pass if nothing was kept from us. Otherwise it is not measured, with a subject for each URL."""
    subjects: dict[str, Subject] = {}
    for check, url, verdict in withheld(rubric, verdicts, catalog):
        said = {"said": catalog.describe(check, verdict)}
        subjects.setdefault(url, Subject(url, Status.NOT_MEASURED, verdict.outcome, True, "withheld", observed=said))
    if not subjects:
        return passed("all_seen")
    first = next(iter(subjects.values()))
    return Verdict(
        Status.NOT_MEASURED,
        first.outcome,
        Reason.ROBOTS_DISALLOWED if first.outcome == ErrorCause.ROBOTS_DISALLOWED else Reason.BLOCKED,
        subjects=tuple(subjects.values()),
        unseen=True,
    )


def with_evidence(verdict: Verdict, site: BrandEvidence, manifest: Manifest) -> Verdict:
    """The same verdict, citing the answer for each URL and any line of robots.txt that kept us from it."""
    fetches = filter(None, (manifest.page_fetch(one.name) for one in verdict.subjects))
    cited = [source for fetch in fetches for source in sources(site.raw_response(fetch.request))]
    return replace(verdict, evidence=citations(cited))


def access_summary(verdict: Verdict) -> str:
    """A sentence on what was kept from us. It holds crawled text."""
    if not verdict.subjects:
        return "Our crawler could read all that is scored."
    first, *others = verdict.subjects
    more = f" We could not read {len(others):,} more {'URLs' if others[1:] else 'URL'} either." if others else ""
    return f"{first.observed['said']}{more}"
