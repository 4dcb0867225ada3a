"""The one rule for every check that measures an amount and compares it with limits."""

from dataclasses import dataclass
from fractions import Fraction

from proofboard.checks.core.verdict import Source, Verdict, failed, passed, warned

Amount = float | Fraction


@dataclass(frozen=True)
class Limits:
    """How far an amount may go before it is a warning, and before it fails."""

    passes: Amount
    """The worst amount that passes."""
    warns: Amount
    """The worst amount that is only a warning. It equals `passes` for a check that never warns."""
    outcomes: tuple[str, str, str]
    """What a pass, a warning and a failure are called."""
    more_is_better: bool = False

    def allows(self, amount: Amount) -> bool:
        """Whether an amount passes."""
        return self._is_within(amount, self.passes)

    def judge(self, amount: Amount, /, *sources: Source, **observed: object) -> Verdict:
        """The verdict on an amount."""
        good, doubtful, bad = self.outcomes
        if self.allows(amount):
            return passed(good, *sources, **observed)
        if self._is_within(amount, self.warns):
            return warned(doubtful, *sources, **observed)
        return failed(bad, *sources, **observed)

    def worded(self, sentence: str) -> dict[str, str]:
        """The outcomes of a check that has one sentence for them all."""
        return dict.fromkeys(self.outcomes, sentence)

    def _is_within(self, amount: Amount, limit: Amount) -> bool:
        return amount >= limit if self.more_is_better else amount <= limit
