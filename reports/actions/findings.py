"""The own brand's findings, derived from the commits. Nothing about them is stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.records.formats import Json
from proofboard.evidence.user_errors import suggest
from proofboard.reports.actions.confirmation import Failure, is_finding
from proofboard.reports.changes.causes import BrandAtCommit, brand_at
from proofboard.reports.commits.identities import Identities, under_current_ids
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.scores.access import ACCESS, access_verdict

Event = Literal["opened", "closed", "reopened"]


@dataclass(frozen=True)
class Step:
    """A crawl in which a finding opened or closed."""

    event: Event
    commit: str
    time: str
    outcome: str


@dataclass
class Finding:
    """A scored check that the own brand has failed, or what it kept from our crawler, and its history since."""

    market: str
    check: str
    failed_at: BrandAtCommit
    """Its latest failure. The fix spec is drafted from there, also while the check is not measured."""
    failure: Failure
    thread: list[Step] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)
    """When the check passes and the finding stays open: the pages or files that were not seen to be fixed."""

    @property
    def brand(self) -> str:
        return self.failed_at.brand_score.id

    @property
    def id(self) -> str:
        return f"{self.brand}/{self.check}"

    @property
    def is_open(self) -> bool:
        return self.thread[-1].event != "closed"

    def record_failure(self, at: BrandAtCommit) -> None:
        if not self.thread or not self.is_open:
            self._add_step("reopened" if self.thread else "opened", at)
            self.failure = Failure(self.check)
        self.failed_at = at
        if at.brand_score.redrawn:  # the pages that were replaced may have been repaired
            self.failure = self.failure.after(self._verdict(replace(at, before_redraw="sample")))
        self.failure = self.failure.after(self._verdict(at))
        self.unconfirmed = []

    def try_to_close(self, at: BrandAtCommit) -> None:
        """Only a pass on a fresh fetch of what had failed closes it. A change of method alone does not."""
        if self._verdict(at).status is not Status.PASS:
            self.unconfirmed = []
        elif self.brand not in at.snapshot.record.fetched:
            self.unconfirmed = self.unconfirmed or sorted(self.failure.subjects or self.failure.fetches)
        else:
            self.unconfirmed = self.failure.unconfirmed(at.scorecard())
            if not self.unconfirmed:
                self._add_step("closed", at)

    def _add_step(self, event: Event, at: BrandAtCommit) -> None:
        self.thread.append(Step(event, at.snapshot.commit, at.snapshot.record.time, self._verdict(at).outcome))

    def _verdict(self, at: BrandAtCommit) -> Verdict:
        return _access(at) if self.check == ACCESS else at.verdicts[self.check]

    def to_json(self) -> Json:
        state = "open" if self.is_open else "closed"
        thread = list(map(asdict, self.thread))
        return {"id": self.id, "check": self.check, "market": self.market, "state": state, "thread": thread}


def own_markets(latest: Snapshot, market: str | None = None) -> list[Market]:
    """The markets that name an own brand."""
    if owned := [one for one, _ in latest.select(market, None) if one.own]:
        return owned
    raise BadInput(
        "No market has an own brand. In proofboard.yml, add `own: BRAND_ID` to the market, then run `proofboard crawl`."
    )


def findings(crawls: Sequence[Snapshot], market: Market) -> list[Finding]:
    """The open and closed findings of a market's own brand, for the checks that its ranking rubric scores today."""
    found: dict[str, Finding] = {}
    last = None
    must_look = False
    for crawl in under_current_ids(crawls):
        # The findings are the brand's, so they follow it from another market.
        then = crawl.market(market.id) or next((one for one in crawl.record.markets if one.own == market.own), market)
        at = brand_at(crawl, then.id, None, market.own or "")
        if not at or (last == (at.method, at.brand_score.digest) and not must_look and crawl is not crawls[-1]):
            continue
        last = (at.method, at.brand_score.digest)
        opening = {check: is_finding(verdict, at.rubric.by_check[check]) for check, verdict in at.verdicts.items()}
        for check, opens in (opening | {ACCESS: _access(at).unseen}).items():
            if opens:
                found.setdefault(check, Finding(market.id, check, at, Failure(check))).record_failure(at)
            elif check in found and found[check].is_open:
                found[check].try_to_close(at)
        # The digest does not tell whether a page that kept a finding open has been read since.
        must_look = any(one.is_open and one.unconfirmed for one in found.values())
    return [found[check] for check in possible_findings(crawls[-1].rubric(market.rubrics[0])) if check in found]


def possible_findings(rubric: Rubric) -> list[str]:
    """The checks that it scores, and letting our crawler in if what we cannot see earns nothing."""
    return [entry.check for entry in rubric.entries if entry.weight] + ([ACCESS] if rubric.stages else [])


def _access(at: BrandAtCommit) -> Verdict:
    return access_verdict(at.rubric, at.verdicts, at.snapshot.catalog)


def find(crawls: Sequence[Snapshot], id: str) -> Finding:
    """Look a finding up by its id or its check. If several markets have it, an open one is preferred."""
    brand, slash, check = id.rpartition("/")
    current = f"{Identities(crawls).brand(brand)}/{check}" if slash else id
    every = [finding for market in own_markets(crawls[-1]) for finding in findings(crawls, market)]
    if matches := [finding for finding in every if current in (finding.id, finding.check)]:
        if len({finding.id for finding in matches}) == 1:
            return max(matches, key=lambda finding: finding.is_open)
        raise BadInput(f"{id!r} is a finding of several brands. Name one: {', '.join(f.id for f in matches)}.")
    raise BadInput(
        f"There is no finding {id!r}. Only the checks that cost the own brand points are findings, and "
        f"`proofboard actions` lists them. {suggest(id, {finding.id for finding in every})}"
    )
