"""How shares moved between two cycles. A difference is a change only if its interval leaves out zero."""

from dataclasses import dataclass

from proofboard.evidence.records.formats import Json
from proofboard.reports.share.attribution.rule import Attribution
from proofboard.reports.share.intervals import difference
from proofboard.reports.share.shares import MEASURES, Share, ShareTable, brand_shares

_Cell = tuple[str, str, str]
"""A prompt's text, an agent, and the words that asked for its pick."""


@dataclass(frozen=True)
class ShareDifference:
    """One share of one brand, in two cycles."""

    brand: str
    measure: str
    before: Share
    after: Share

    @property
    def points(self) -> float:
        return round(100 * (self.after.count / self.after.n - self.before.count / self.before.n), 1)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of `points`."""
        before, after = self.before, self.after
        low, high = difference(before.count / before.n, before.bounds, after.count / after.n, after.bounds)
        return round(100 * low, 1), round(100 * high, 1)

    @property
    def is_change(self) -> bool:
        low, high = self.interval
        return low > 0 or high < 0

    def to_json(self) -> Json:
        shares = {"before": self.before.to_json(), "after": self.after.to_json()}
        judged = {"points": self.points, "interval": self.interval, "changed": self.is_change}
        return {"brand": self.brand, "measure": self.measure} | shares | judged


@dataclass(frozen=True)
class Comparison:
    """A cycle against the one before it, on the prompts, agents and brands that both have."""

    time: str
    """When the earlier cycle ran."""
    folder: str
    runs_before: int
    runs_after: int
    differences: list[ShareDifference]

    @property
    def changes(self) -> list[ShareDifference]:
        return [one for one in self.differences if one.is_change]

    def to_json(self) -> Json:
        runs = {"runs_before": self.runs_before, "runs_after": self.runs_after}
        return {"time": self.time, "path": self.folder, **runs, "differences": [d.to_json() for d in self.differences]}


def compare(before: ShareTable, after: ShareTable) -> Comparison:
    """Compare two cycles on the prompts and agents that both have. Others would move a share by themselves."""
    earlier, later = _cells(before), _cells(after)
    shared = [cell for cell in later if cell in earlier]
    runs_before = [run for cell in shared for run in earlier[cell]]
    runs_after = [run for cell in shared for run in later[cell]]
    names = {row.id: row.name for row in after.brands if row.id in before.names}
    differences = [
        ShareDifference(now.id, measure, getattr(then, measure), getattr(now, measure))
        for then, now in zip(brand_shares(runs_before, names), brand_shares(runs_after, names), strict=True)
        for measure in MEASURES
        if getattr(then, measure).n and getattr(now, measure).n
    ]
    return Comparison(before.cycle.time, before.folder, len(runs_before), len(runs_after), differences)


def _cells(table: ShareTable) -> dict[_Cell, list[Attribution]]:
    texts = {prompt.id: prompt.text for prompt in table.cycle.prompts}
    requests = {agent.id: agent.pick_request for agent in table.cycle.agents}
    cells: dict[_Cell, list[Attribution]] = {}
    for one in table.runs:
        if one.attribution:
            cell = texts[one.run.prompt], one.run.agent, requests[one.run.agent]
            cells.setdefault(cell, []).append(one.attribution)
    return cells
