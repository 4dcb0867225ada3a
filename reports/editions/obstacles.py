"""What stops agents in a market, or under a rubric without reach, what costs its brands most."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction

from proofboard.checks.core import stages
from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.runner import Verdicts
from proofboard.checks.core.verdict import Status
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.scoring import arithmetic
from proofboard.checks.scoring.pages import page_results

_MOST_ROWS = 10
_TITLES = {
    "barred": "robots.txt blocks agents",
    "firewall": "A firewall refuses an agent's name",
    "login": "Pages are behind a login",
    "parked": "The domain is parked",
    "dead": "Pages that are listed or linked are gone",
    "shell": "Pages arrive without their content",
    "copy_only": "Only a Markdown copy has the content",
    "markdown_short": "Markdown on request leaves out the content",
    "thin": "The docs hold too little text",
    "cut": "Content lies past a fetch tool's window",
    "cut_unread": "Pages are larger than we read",
    "code_dropped": "Fetch tools drop part of the code",
    "noindex": "Pages may not be indexed or quoted",
}


@dataclass(frozen=True)
class Obstacle:
    """A way in which ranked brands were seen to lose points at the end of the period."""

    check: str
    title: str
    failed: int
    measured: int
    points: float
    """What it takes off the mean score of the ranked brands."""
    outcome: str | None = None
    reach: float | None = None
    """What it takes off their mean reach. Both are None for an obstacle that is a whole check."""


class Obstacles:
    """Adds up the losses of one ranked brand at a time, by outcome or else by check."""

    def __init__(self, rubric: Rubric, catalog: Catalog, *, by_outcome: bool) -> None:
        self._rubric = rubric
        self._catalog = catalog
        self._by_outcome = by_outcome
        self._brands = 0
        self._judged: Counter[str] = Counter()
        self._failed: Counter[tuple[str, str | None]] = Counter()
        self._points: dict[tuple[str, str | None], Fraction] = defaultdict(Fraction)
        self._reach: dict[tuple[str, str | None], Fraction] = defaultdict(Fraction)

    def add(self, verdicts: Verdicts) -> None:
        self._brands += 1
        self._judged.update(check for check, verdict in verdicts.items() if verdict.measured)
        if self._by_outcome:
            self._add_outcomes(verdicts)
        else:
            self._add_checks(verdicts)

    def rows(self) -> list[Obstacle]:
        """The costliest first."""
        costs = self._reach if self._by_outcome else self._points
        order = list(self._rubric.by_check)
        keys = sorted(self._failed, key=lambda key: (-costs[key], -self._failed[key], order.index(key[0])))
        found = []
        for check, outcome in keys[:_MOST_ROWS]:
            title = _TITLES.get(outcome or "") or self._catalog.checks[check].title
            points = arithmetic.shown(self._points[check, outcome] / self._brands) or 0.0
            reach = arithmetic.shown(100 * self._reach[check, outcome] / self._brands) if outcome else None
            among = self._brands if outcome else self._judged[check]
            found.append(Obstacle(check, title, self._failed[check, outcome], among, points, outcome, reach))
        return found

    def _add_outcomes(self, verdicts: Verdicts) -> None:
        """A stage answers for what it stops of what came to it. What we could not see is no loss."""
        score = self._rubric.scores[0]
        terms = arithmetic.terms(self._rubric, score, verdicts).values()
        at_full_reach = arithmetic.value(score, (replace(t, credit=Fraction(1)) if t.is_stage else t for t in terms))
        pages = page_results(self._rubric, verdicts)
        total = sum(page.weight for page in pages)
        lost: dict[tuple[str, str | None], Fraction] = defaultdict(Fraction)
        for page in pages:
            left = page.weight / total
            for check, one in page.stages.items():
                kept = (one.ceiling if check == stages.ADMITTED else one.credit) or 0
                if one.status is Status.FAIL and left * (1 - kept):
                    is_dead = check == stages.DELIVERED and one.outcome not in _TITLES
                    lost[check, "dead" if is_dead else one.outcome] += left * (1 - kept)
                left *= one.credit or 0
        self._failed.update(lost.keys())
        for key, share in lost.items():
            self._reach[key] += share
            self._points[key] += share * (at_full_reach or 0)

    def _add_checks(self, verdicts: Verdicts) -> None:
        score = self._rubric.scores[0]
        terms = arithmetic.terms(self._rubric, score, verdicts)
        for check, term in terms.items():
            if verdicts[check].status is not Status.FAIL:
                continue
            unseen = (term.ceiling or 0) - (term.credit or 0) if term.ceiling is not None else 0
            fixed = replace(term, credit=None if term.credit is None else Fraction(1) - unseen, cap=None)
            later = score.stages[score.stages.index(check) + 1 :] if term.is_stage else ()
            rest = {id: one for id, one in terms.items() if id not in later}
            now = arithmetic.value(score, rest.values()) or Fraction()
            then = arithmetic.value(score, (rest | {check: fixed}).values()) or Fraction()
            self._failed[check, None] += 1
            self._points[check, None] += Fraction(arithmetic.tenths(then) - arithmetic.tenths(now), 10)
