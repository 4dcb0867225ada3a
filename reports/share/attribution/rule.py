"""The attribution rule, applied to one run."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from proofboard.evidence.records import urls
from proofboard.evidence.records.errors import BadInput
from proofboard.reports.share.attribution.brands import BrandMatcher, brands_in, within
from proofboard.reports.share.attribution.pick import Pick, Product, read_pick
from proofboard.reports.share.attribution.pick_v1 import chosen_v1
from proofboard.reports.share.records import RULE_VERSION, AgentRun, Cycle, DeclaredAgent, Install, Transcript, Wire


class Capture(StrEnum):
    """Whether the proxy saw a run's traffic, or why it did not."""

    ACTIVE = "active"
    NOT_RECORDED = "not_recorded"
    VENDOR_SEARCH = "vendor_search"
    MODEL_HOST_UNSEEN = "model_host_unseen"


class ChosenBy(StrEnum):
    """What showed a run's choice."""

    LAST_LINE = "last_line"
    INSTALL = "install"
    WORDING = "wording"


@dataclass(frozen=True)
class Attribution:
    """What one finished run retrieved, named and chose."""

    capture: Capture
    contacted: tuple[str, ...]
    """Hosts that were reached, without the agent's own."""
    used_web: bool
    installed: tuple[str, ...]
    cited_only: tuple[str, ...]
    """Hosts that the answer cites, and that neither the proxy nor the transcript shows."""
    retrieved: frozenset[str] | None
    """The brands seen on the wire. None without capture: unknown, which is not the same as nobody."""
    reported: frozenset[str] | None
    """The brands that the transcript reports. None without a transcript."""
    hidden_search: bool
    """Whether a search kept its results from us, so that more brands may have been retrieved."""
    named: frozenset[str]
    chosen: str | None
    chosen_unlisted: str | None
    """The name of a winner that the market does not list."""
    chosen_by: ChosenBy | None


class AttributionRule:
    """The rule, set up for one cycle's brands and agents, in the version that the cycle names."""

    def __init__(self, cycle: Cycle) -> None:
        if cycle.rule > RULE_VERSION:
            raise BadInput(f"A share cycle uses attribution rule {cycle.rule}. Upgrade Proofboard to read it.")
        self.matcher = BrandMatcher(cycle)
        self._version = cycle.rule
        self._agents = {agent.id: agent for agent in cycle.agents}

    def attribute(self, run: AgentRun) -> Attribution:
        agent = self._agents[run.agent]
        capture = _capture(run, agent)
        wire = run.wire or Wire()
        transcript = run.transcript or Transcript(preset="")
        own_hosts = (*agent.model_hosts, *agent.own_hosts)
        contacted = tuple(host for host in wire.hosts if not within(host, own_hosts))
        tried = [host for host in wire.unreached if not within(host, own_hosts)]
        pages = _pages(transcript)
        on_wire = _found(map(self.matcher.brand_at, contacted)) | self._installed_brands(run.installs)
        reported = _found(map(self.matcher.brand_of_url, pages)) | self._installed_brands(transcript.installs)
        installs = (*run.installs, *transcript.installs)
        marked, cited = self.matcher.mark(run.answer)
        winner, chosen_by = self._winner(run.answer, marked, self._installed_brands(installs))
        return Attribution(
            capture=capture,
            contacted=contacted,
            used_web=bool(contacted or tried or transcript.fetches or transcript.searches),
            installed=tuple(sorted(_installed(installs))),
            cited_only=tuple(sorted(cited - {*wire.hosts, *wire.install_hosts, *map(urls.host, pages)})),
            retrieved=frozenset(on_wire) if capture is Capture.ACTIVE else None,
            reported=frozenset(reported) if run.transcript else None,
            hidden_search=agent.vendor_search or transcript.hides_results,
            named=frozenset(brands_in(marked)),
            chosen=winner.name if winner and winner.listed else None,
            chosen_unlisted=winner.name if winner and not winner.listed else None,
            chosen_by=chosen_by if winner else None,
        )

    def _installed_brands(self, installs: Iterable[Install]) -> set[str]:
        return _found(map(self.matcher.brand_of_package, _installed(installs)))

    def _winner(self, answer: str, marked: str, installed: set[str]) -> tuple[Product | None, ChosenBy]:
        if self._version > 1:
            return _decide(read_pick(answer, self.matcher), installed)
        brand = chosen_v1(marked, installed)
        product = Product(brand, listed=True) if brand else None
        return product, ChosenBy.INSTALL if len(installed) == 1 else ChosenBy.WORDING


def _decide(pick: Pick, installed: set[str]) -> tuple[Product | None, ChosenBy]:
    """A last line decides alone. Otherwise the installs and the wording must not contradict each other."""
    if pick.in_last_line:
        return pick.product, ChosenBy.LAST_LINE
    kept = {Product(brand, True) for brand in installed - pick.rejected}
    if not kept:
        return pick.product, ChosenBy.WORDING
    if len(kept) > 1:
        return pick.product if pick.product in kept else None, ChosenBy.WORDING
    (only,) = kept
    uses_another = pick.product and pick.product.listed and pick.product != only
    agrees = only in pick.advised if pick.advised else not uses_another
    return only if agrees else None, ChosenBy.INSTALL


def _capture(run: AgentRun, agent: DeclaredAgent) -> Capture:
    if run.wire is None:
        return Capture.NOT_RECORDED
    if agent.vendor_search:
        return Capture.VENDOR_SEARCH
    seen = any(within(host, agent.model_hosts) for host in (*run.wire.hosts, *run.wire.unreached))
    return Capture.ACTIVE if seen or agent.local else Capture.MODEL_HOST_UNSEEN


def _found(brands: Iterable[str | None]) -> set[str]:
    return {brand for brand in brands if brand}


def _installed(installs: Iterable[Install]) -> set[str]:
    return {name for install in installs if install.exit_code == 0 for name in install.packages}


def _pages(transcript: Transcript) -> list[str]:
    """The URLs that came back from a search, or from a fetch that is not known to have failed."""
    found = [fetch.url for fetch in transcript.fetches if fetch.ok is not False]
    found += [url for search in transcript.searches for url in search.results or ()]
    return list(filter(None, map(urls.normalize, found)))
