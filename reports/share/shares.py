"""Each brand's share of a cycle's runs. Shares are computed on reading, and never stored."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from functools import cached_property

from proofboard.checks.scoring.arithmetic import shown
from proofboard.evidence.records.formats import Json
from proofboard.reports.share.attribution.rule import Attribution, Capture
from proofboard.reports.share.intervals import wilson
from proofboard.reports.share.records import PRIVATE_REF, AgentRun, Cycle

MEASURES = {
    "retrieved": "Retrieved (on the wire)",
    "reported": "Retrieved (by transcript)",
    "named": "Named",
    "chosen": "Chosen",
}
"""The shares of a brand, with their titles."""


@dataclass(frozen=True)
class Share:
    """In how many runs something happened, of those that could show it."""

    count: int
    n: int
    n_na: int = 0
    """Runs that cannot tell, and so are not in `n`."""
    unknown: int = 0
    """Runs in `n` that do not show it, but in which a search hid its results. They widen the interval upwards."""

    @property
    def percent(self) -> float | None:
        return shown(Fraction(100 * self.count, self.n)) if self.n else None

    @property
    def bounds(self) -> tuple[float, float]:
        """The 95% interval, from 0 to 1."""
        if not self.n:
            return 0, 1
        low, _ = wilson(self.count, self.n)
        _, high = wilson(self.count + self.unknown, self.n)
        return low, high

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval, in percent."""
        low, high = self.bounds
        return (round(100 * low, 1), round(100 * high, 1)) if self.n else None

    def to_json(self) -> Json:
        return {**asdict(self), "percent": self.percent, "interval": self.interval}


@dataclass(frozen=True)
class BrandShare:
    """One brand's row of a share table."""

    id: str
    name: str
    retrieved: Share
    """Seen on the wire."""
    reported: Share
    """Retrieved according to the agent's transcript. The two grades are never merged."""
    named: Share
    chosen: Share

    def to_json(self) -> Json:
        return {key: value.to_json() if isinstance(value, Share) else value for key, value in vars(self).items()}


@dataclass(frozen=True)
class AttributedRun:
    """A stored run, and what the rule makes of it."""

    run: AgentRun
    path: str
    """Its evidence, relative to the board."""
    sha256: str | None
    attribution: Attribution | None
    """None for a failed run, which counts neither for nor against any brand."""

    def to_json(self) -> Json:
        run = self.run
        about = {"prompt": run.prompt, "agent": run.agent, "number": run.number, "status": run.status}
        found = vars(self.attribution) if self.attribution else {}
        listed = {key: sorted(value) if isinstance(value, frozenset) else value for key, value in found.items()}
        stored = {"path": self.path, "sha256": self.sha256, "transcript": run.transcript and asdict(run.transcript)}
        return about | stored | listed


@dataclass(frozen=True)
class AgentUsage:
    """What one agent's runs used, failed ones included. A figure is None if no transcript gives it."""

    id: str
    preset: str | None
    ask_pick: bool
    runs: int
    models: tuple[str, ...]
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None


@dataclass(frozen=True)
class ShareTable:
    """One cycle with its runs attributed. Its market and brands go by today's ids."""

    cycle: Cycle
    folder: str
    own: str | None
    runs: list[AttributedRun]
    names: dict[str, str]
    """Each brand's name today. The cycle keeps the name that answers were searched for."""
    private: bool = False
    """Whether its files are under the private ref, and not on the board's branch."""

    @cached_property
    def finished(self) -> list[Attribution]:
        return [run.attribution for run in self.runs if run.attribution]

    @property
    def failed(self) -> list[AttributedRun]:
        return [run for run in self.runs if not run.attribution]

    @property
    def includes_own(self) -> bool:
        """Whether the own brand was in the market when the cycle ran."""
        return any(brand.id == self.own for brand in self.cycle.brands)

    @property
    def without_capture(self) -> Counter[tuple[str, Capture]]:
        """By agent and cause."""
        causes = ((one.run.agent, one.attribution.capture) for one in self.runs if one.attribution)
        return Counter(cause for cause in causes if cause[1] is not Capture.ACTIVE)

    @property
    def hidden_searches(self) -> Counter[str]:
        """By agent, the runs whose transcript shows a search and not its results."""
        runs = (one.run for one in self.runs if one.attribution)
        return Counter(run.agent for run in runs if run.transcript and run.transcript.hides_results)

    @property
    def measures(self) -> dict[str, str]:
        """The columns to show, with their titles. A cycle with no transcript has none for them."""
        has_transcripts = any(run.reported is not None for run in self.finished)
        return {key: title for key, title in MEASURES.items() if key != "reported" or has_transcripts}

    @property
    def routed(self) -> bool:
        return any(one.run.wire and one.run.wire.routed for one in self.runs)

    @cached_property
    def brands(self) -> list[BrandShare]:
        """The most chosen first."""
        rows = brand_shares(self.finished, self.names)
        return sorted(rows, key=lambda row: (-row.chosen.count, -row.named.count, -row.retrieved.count, row.id))

    @cached_property
    def unlisted(self) -> dict[str, Share]:
        """The winners that the market does not list, the most chosen first. Case does not tell two apart."""
        written = [run.chosen_unlisted for run in self.finished if run.chosen_unlisted]
        names = {name.lower(): name for name in reversed(written)}
        counts = Counter(names[name.lower()] for name in written)
        return {name: Share(runs, len(self.finished)) for name, runs in counts.most_common()}

    @property
    def undecided(self) -> Share:
        """The runs with no clear winner."""
        return Share(sum(not run.chosen_by for run in self.finished), len(self.finished))

    @property
    def usage(self) -> list[AgentUsage]:
        found = []
        for agent in self.cycle.agents:
            runs = [one.run for one in self.runs if one.run.agent == agent.id]
            read = [run.transcript for run in runs if run.transcript]
            tokens_in = [one.input_tokens for one in read if one.input_tokens is not None]
            tokens_out = [one.output_tokens for one in read if one.output_tokens is not None]
            costs = [one.cost_usd for one in read if one.cost_usd is not None]
            usage = AgentUsage(
                agent.id,
                agent.preset,
                bool(agent.pick_request),
                len(runs),
                tuple(sorted({one.model for one in read if one.model})),
                sum(tokens_in) if tokens_in else None,
                sum(tokens_out) if tokens_out else None,
                round(sum(costs), 6) if costs else None,
            )
            found.append(usage)
        return found

    @property
    def contacted(self) -> Counter[str]:
        """Like `installed` and `cited_only`, by the number of runs."""
        return _count_runs(run.contacted for run in self.finished)

    @property
    def installed(self) -> Counter[str]:
        return _count_runs(run.installed for run in self.finished)

    @property
    def cited_only(self) -> Counter[str]:
        return _count_runs(run.cited_only for run in self.finished)

    def cycle_json(self) -> Json:
        cycle = self.cycle
        counts = {"runs": len(self.runs), "failed": len(self.failed), "n_na": self.without_capture.total()}
        about = {"path": self.folder, "time": cycle.time, "source": cycle.source, "routed": self.routed, **counts}
        about |= {"private": self.private, "ref": PRIVATE_REF if self.private else "HEAD"}
        return {"id": cycle.market, "name": cycle.name, "own": self.own, "rule": cycle.rule, "cycle": about}

    def to_json(self) -> Json:
        registries = _count_runs({name.partition(":")[0] for name in run.installed} for run in self.finished)
        return self.cycle_json() | {
            "brands": [row.to_json() for row in self.brands],
            "unlisted": [{"name": name, "chosen": share.to_json()} for name, share in self.unlisted.items()],
            "undecided": self.undecided.to_json(),
            "agents": list(map(asdict, self.usage)),
            "contacted": dict(self.contacted),
            "installed": {"registries": dict(registries), "packages": dict(self.installed)},
            "cited_only": dict(self.cited_only),
            "runs": [run.to_json() for run in self.runs],
        }


def brand_shares(runs: Sequence[Attribution], names: dict[str, str]) -> list[BrandShare]:
    """The shares of these finished runs, for each brand in `names`."""
    on_wire = _retrieval([(run.retrieved, run.hidden_search) for run in runs], names)
    reported = _retrieval([(run.reported, run.hidden_search) for run in runs], names)
    named = _count_runs(run.named for run in runs)
    chosen = Counter(run.chosen for run in runs)
    n = len(runs)
    return [
        BrandShare(id, name, on_wire[id], reported[id], Share(named[id], n), Share(chosen[id], n))
        for id, name in names.items()
    ]


def _retrieval(runs: Sequence[tuple[frozenset[str] | None, bool]], brands: Iterable[str]) -> dict[str, Share]:
    """One grade of retrieval, from each run's brands and whether it hid a search."""
    seen = [found for found, _ in runs if found is not None]
    partial = [found for found, hidden in runs if found is not None and hidden]
    counts = _count_runs(seen)
    shown_anyway = _count_runs(partial)
    return {id: Share(counts[id], len(seen), len(runs) - len(seen), len(partial) - shown_anyway[id]) for id in brands}


def _count_runs(groups: Iterable[Iterable[str]]) -> Counter[str]:
    """In how many runs each item occurs, the commonest first."""
    counts = Counter(item for group in groups for item in sorted(group))
    return Counter(dict(counts.most_common()))
