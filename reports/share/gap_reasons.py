"""The prompts and agents for which the own brand was not chosen, and why."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from proofboard.checks.core import stages
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.evidence.records.formats import Json
from proofboard.reports.share.attribution.rule import Attribution
from proofboard.reports.share.records import Prompt
from proofboard.reports.share.shares import AttributedRun, ShareTable

READABILITY = (stages.DELIVERED, stages.READABLE, stages.WINDOW)
"""The checks that may explain why an agent reached a brand and took nothing from it."""
RETRIEVABILITY = (
    stages.ADMITTED,
    *READABILITY,
    stages.INDEXABLE,
    "site-reachable",
    "no-bot-wall",
    "robots-allows-agents",
    "robots-search-engines",
    "robots-user-agents",
    "page-indexable",
    "page-static-text",
    "sitemap-present",
    "llms-txt-present",
    "docs-linked",
    "docs-reachable",
    "docs-agent-allowed",
    "docs-static-text",
    "package-published",
    "github-repo-resolves",
)
"""The checks that may explain why an agent did not reach a brand."""


class GapReason(StrEnum):
    """Why a run did not choose the own brand, in the order in which the reasons are tried."""

    NO_CAPTURE = "no_capture"
    COMPETITOR_DEFAULT = "competitor_default"
    NAMED_NOT_CHOSEN = "named_not_chosen"
    RETRIEVED_NOT_NAMED = "retrieved_not_named"
    NOT_RETRIEVED = "not_retrieved"
    UNATTRIBUTED = "unattributed"


MEANINGS = {
    GapReason.NO_CAPTURE: "Its traffic was not captured, or a search hid its results, so no reason is claimed.",
    GapReason.COMPETITOR_DEFAULT: "The agent chose a competitor from what it already knew, without using the web.",
    GapReason.NAMED_NOT_CHOSEN: "The answer names the brand, and a competitor was chosen.",
    GapReason.RETRIEVED_NOT_NAMED: "The agent reached the brand and left it out of the answer.",
    GapReason.NOT_RETRIEVED: "The agent neither reached the brand nor named it.",
    GapReason.UNATTRIBUTED: "The answer names the brand, and nobody was clearly chosen.",
}


@dataclass(frozen=True)
class Miss:
    """A finished run that did not choose the own brand."""

    reason: GapReason
    chosen: str | None
    chosen_unlisted: str | None
    retrieved_by: tuple[str, ...]
    """Where the own brand's retrieval shows: `wire`, `transcript`, both or neither."""
    path: str
    sha256: str | None


@dataclass(frozen=True)
class Gap:
    """A prompt and an agent for which at least one finished run did not choose the own brand."""

    prompt: Prompt
    agent: str
    reason: GapReason
    misses: tuple[Miss, ...]
    """Those with the gap's reason come first."""
    runs: int
    """How many runs of this prompt and agent finished."""
    checks: tuple[str, ...]
    """The failing checks that may explain it."""

    @property
    def path(self) -> str:
        """The evidence of a run that shows the reason, relative to the board."""
        return self.misses[0].path

    @property
    def chosen(self) -> list[str]:
        return sorted({miss.chosen for miss in self.misses if miss.chosen})

    @property
    def chosen_unlisted(self) -> list[str]:
        return sorted({miss.chosen_unlisted for miss in self.misses if miss.chosen_unlisted})

    @property
    def meaning(self) -> str:
        return MEANINGS[self.reason]

    def to_json(self) -> Json:
        return {
            "prompt": self.prompt.id,
            "prompt_text": self.prompt.text,
            "agent": self.agent,
            "reason": self.reason,
            "missed": len(self.misses),
            "runs": self.runs,
            "chosen": self.chosen,
            "chosen_unlisted": self.chosen_unlisted,
            "checks": self.checks,
            "path": self.path,
            "evidence": [vars(miss) for miss in self.misses],
        }


def reason_for(run: Attribution, own: str) -> GapReason:
    """Why a run did not choose the own brand."""
    retrieved = bool(_grades(run, own))
    if (run.retrieved is None and run.reported is None) or (run.hidden_search and not retrieved):
        return GapReason.NO_CAPTURE
    has_winner = bool(run.chosen or run.chosen_unlisted)
    if has_winner and not run.used_web:
        return GapReason.COMPETITOR_DEFAULT
    if own in run.named:
        return GapReason.NAMED_NOT_CHOSEN if has_winner else GapReason.UNATTRIBUTED
    return GapReason.RETRIEVED_NOT_NAMED if retrieved else GapReason.NOT_RETRIEVED


def find_gaps(table: ShareTable, verdicts: Mapping[str, Verdict]) -> list[Gap]:
    """A cycle's gaps, each with those of the own brand's current `verdicts` that may explain it."""
    own = table.own
    if not own or not table.includes_own:
        return []
    cells: dict[tuple[str, str], list[tuple[AttributedRun, Attribution]]] = {}
    for one in table.runs:
        if one.attribution:
            cells.setdefault((one.run.prompt, one.run.agent), []).append((one, one.attribution))
    prompts = {prompt.id: prompt for prompt in table.cycle.prompts}
    explaining = {GapReason.NOT_RETRIEVED: RETRIEVABILITY, GapReason.RETRIEVED_NOT_NAMED: READABILITY}
    failing = {check for check, verdict in verdicts.items() if verdict.status is Status.FAIL}
    found = []
    for (prompt, agent), runs in cells.items():
        misses = [
            Miss(reason_for(it, own), it.chosen, it.chosen_unlisted, _grades(it, own), one.path, one.sha256)
            for one, it in runs
            if it.chosen != own
        ]
        if misses:
            counts = Counter(miss.reason for miss in misses)
            reason = max(GapReason, key=lambda reason: counts[reason])  # a tie goes to the one that is tried first
            misses.sort(key=lambda miss: miss.reason is not reason)
            checks = tuple(check for check in explaining.get(reason, ()) if check in failing)
            found.append(Gap(prompts[prompt], agent, reason, tuple(misses), len(runs), checks))
    return found


def pressure_of(found: list[Gap]) -> Counter[str]:
    """For each check, how many of these gaps it may explain."""
    return Counter(check for gap in found for check in gap.checks)


def _grades(run: Attribution, brand: str) -> tuple[str, ...]:
    grades = {"wire": run.retrieved, "transcript": run.reported}
    return tuple(grade for grade, brands in grades.items() if brand in (brands or ()))
