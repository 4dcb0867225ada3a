"""Share cycles for a terminal: the question before one, its progress, its shares and its gaps."""

import math
import os
import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from proofboard.cli.render.terminal import heading, note, print_json, say, table
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.store.repository import Repository
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.share.attribution.rule import Capture
from proofboard.reports.share.comparison import Comparison
from proofboard.reports.share.gap_reasons import MEANINGS, Gap, GapReason, pressure_of
from proofboard.reports.share.intervals import runs_to_detect, widest_margin
from proofboard.reports.share.own_pages import NOT_CRAWLED
from proofboard.reports.share.records import CYCLE, PRIVATE_REF, AgentRun
from proofboard.reports.share.report import SET_OWN, ShareReport, latest_report, rename_advice
from proofboard.reports.share.shares import MEASURES, Share, ShareTable
from proofboard.reports.wording import count

if TYPE_CHECKING:
    from proofboard.share.running.cycle import RemainingWork
    from proofboard.share.storing import StoredCycle

_NO_CYCLE = (
    "There is no completed share cycle yet. Run `proofboard share run`, or `proofboard share import FILE`. "
    "Private cycles stay in the clone that recorded them."
)
_NO_CAPTURE = {
    Capture.NOT_RECORDED: "no hosts were recorded",
    Capture.VENDOR_SEARCH: "it searches on its vendor's side",
    Capture.MODEL_HOST_UNSEEN: "its model host was not seen. Check `model_hosts`, or set `local: true`",
}
_LISTED = 15
_POINTS = 20


def confirm(works: Sequence["RemainingWork"], *, asks: bool, proxy: str | None, private: bool) -> None:
    """Show what would run, and raise unless the user agrees."""
    total = sum(len(work.planned_runs) for work in works)
    if not total:
        note("Every run was made earlier. Committing them.")
        return
    needed = runs_to_detect(_POINTS)
    note(f"To show a difference of {_POINTS} points between two cycles, each needs about {needed} runs in a market.")
    for work in works:
        cycle = work.plan.cycle
        runs = len(work.plan.planned_runs)
        repeats = math.ceil(needed * work.plan.repeats / runs)
        advice = f" For {needed}, set `share: {{runs: {repeats}}}` or add prompts." if runs < needed else ""
        note(f"  {cycle.market} has {runs:,}, which gives a share to within {widest_margin(runs)} points.{advice}")
    note("These commands will run as you, with your environment and no sandbox, and may cost money:")
    for launch in works[0].plan.launches:
        agent = launch.agent
        way = "on stdin" if launch.reads_stdin else "as an argument"
        note(f"  {agent.id}: {launch.shown}  (prompt {way}, at most {launch.timeout:g} s)")
        if agent.pick_request:
            note("    Each prompt also asks for a last line that names the pick. `ask_pick: false` turns that off.")
        if not (agent.model_hosts or agent.local or agent.vendor_search):
            note("    It has neither `model_hosts` nor `local: true`, so its runs will count as not captured.")
    for work in works:
        plan = work.plan
        earlier = len(work.plan.planned_runs) - len(work.planned_runs)
        factors = (count(len(plan.cycle.prompts), "prompt"), count(len(plan.launches), "agent"), plan.repeats)
        resumed = f", less {earlier:,} made before an interruption (--restart makes them again)" if earlier else ""
        note(f"{plan.cycle.market}: {' x '.join(map(str, factors))}{resumed}")
    if not proxy and any(os.environ.get(name) for name in ("HTTPS_PROXY", "https_proxy")):
        note("warning: the agents will not use HTTPS_PROXY. If this network needs it, set PROOFBOARD_PROXY.")
    note("The runs will stay in this clone." if private else "The runs will be committed to the board's branch.")
    if private:
        _warn_on_a_runner()
    note(f"{count(total, 'run')} in all.{' Go ahead? [y/N]' if asks else ''}")
    if asks and (sys.stdin.readline() if sys.stdin else "").strip().lower() not in ("y", "yes"):
        raise BadInput("Not confirmed, so nothing was run. Answer y, or pass --yes.")


def print_run(run: AgentRun) -> None:
    """One line of progress."""
    said = f": {run.error.splitlines()[-1][:200]}" if run.error else ""
    note(f"{run.prompt} / {run.agent} #{run.number}: {run.status.replace('_', ' ')} in {run.seconds:g} s{said}")


def print_stored(repository: Repository, stored: Sequence["StoredCycle"], as_json: bool) -> None:
    """Say what was committed, and show its shares."""
    if any(one.private and one.complete for one in stored):
        note(f"No push sends private cycles. To back them up: git bundle create ../share.bundle {PRIVATE_REF}")
        _warn_on_a_runner()
    if as_json:
        print_json({"cycles": [vars(one) for one in stored]})
        return
    for one in stored:
        runs = count(one.runs, "run") + ("" if one.complete else " of an interrupted cycle")
        if one.commit and one.private:
            say(f"Stored {runs} ({one.failed:,} failed) in {one.path}, under {PRIVATE_REF}.")
        elif one.commit:
            say(f"Committed {runs} ({one.failed:,} failed) in {one.path}, as {one.commit[:10]}.")
        else:
            say(f"The board already holds these runs, in {one.path}. Nothing was committed.")
        latest = latest_report(Timeline(repository), one.market) if one.complete else None
        if latest and latest.table.folder == one.path:
            print_shares([latest])
        elif latest:
            say(f"The cycle of {latest.table.cycle.time} is newer, so `share show` and `gaps` keep to that one.")


def _warn_on_a_runner() -> None:
    if os.environ.get("GITHUB_ACTIONS") or os.environ.get("CI"):
        note(
            f"warning: private cycles are lost with this runner, unless the job saves {PRIVATE_REF}. "
            "If the repository is private too, set `share: {push: true}`."
        )


def print_shares(reports: Sequence[ShareReport]) -> None:
    """Each market's shares, what they rest on, and how they moved."""
    if not reports:
        say(_NO_CYCLE)
    for report in reports:
        one = report.table
        _print_cycle(report)
        if one.finished:
            _print_table(one)
        for (agent, status), runs in Counter((failed.run.agent, failed.run.status) for failed in one.failed).items():
            say(f"Failed, and in no share: {count(runs, 'run')} of {agent} ({status.replace('_', ' ')}).")
        if report.gaps_unknown:
            say(report.gaps_unknown)
        if one.finished and report.comparison:
            _print_comparison(report.comparison, one)
        _print_own_pages(report)
        _print_usage(one)
        _print_counts("Hosts contacted, apart from the agents' own", one.contacted)
        _print_counts("Packages installed, with exit code 0", one.installed)
        _print_counts("Hosts only cited in an answer", one.cited_only)
        if not one.own:
            note(f"{one.cycle.market} has no own brand. {SET_OWN}")


def print_gaps(reports: Sequence[ShareReport]) -> None:
    """Where each market's own brand missed, and the checks that may explain it."""
    if not reports:
        say(_NO_CYCLE)
    for report in reports:
        own = report.table.own
        gaps = report.gaps
        _print_cycle(report)
        if not gaps:
            say(report.gaps_unknown or f"No gaps: every finished run chose {own}.")
            continue
        rows = [
            [gap.prompt.id, gap.agent, gap.reason, f"{len(gap.misses)}/{gap.runs}", _winners(gap), gap.path]
            for gap in gaps
        ]
        table(["Prompt", "Agent", f"Why {own} missed", "Missed", "Chosen", "Evidence"], rows, right=[3])
        say()
        for reason, meaning in MEANINGS.items():
            if any(gap.reason is reason for gap in gaps):
                say(f"{reason}: {meaning}")
        if pressure := pressure_of(gaps):
            heading("Failing checks that may explain these gaps")
            table(["Check", "Gaps"], pressure.most_common(), right=[1])
        if report.checks_unknown:
            say(report.checks_unknown)
        elif not pressure and any(gap.reason is GapReason.NOT_RETRIEVED for gap in gaps):
            say(f"In the last crawl, {own} fails no check that would keep an agent from finding it.")
        _print_own_pages(report)


def _print_cycle(report: ShareReport) -> None:
    one = report.table
    cycle = one.cycle
    kind = "imported cycle" if cycle.source == "import" else "cycle"
    heading(f"{cycle.name}: {kind} of {cycle.time}, rule v{cycle.rule}")
    agents = ", ".join(agent.id for agent in cycle.agents)
    say(f"{count(len(one.runs), 'run')} of {count(len(cycle.prompts), 'prompt')}, {len(one.failed):,} failed: {agents}")
    if one.private:
        say(f"Private to this clone. To read its files: git show {PRIVATE_REF}:{one.folder}/{CYCLE}")
    if asked := [agent.id for agent in cycle.agents if agent.pick_request]:
        say(f"Asked for a last line that names the pick: {', '.join(asked)}.")
    if one.routed:
        say("Some traffic was routed: it went to another server than its host names.")
    if report.is_former_market:
        say(rename_advice(cycle.market))


def _print_table(one: ShareTable) -> None:
    measures = one.measures
    blank = [""] * (len(measures) - 1)
    rows = [[row.name, row.id, *(_share(getattr(row, measure)) for measure in measures)] for row in one.brands]
    rows += [[name, "(not listed)", *blank, _share(share)] for name, share in list(one.unlisted.items())[:_LISTED]]
    if one.undecided.count:
        rows.append(["No clear winner", "", *blank, _share(one.undecided)])
    table(["Brand", "Id", *measures.values()], rows, right=range(2, 6))
    say("In brackets is the 95% interval.")
    if len(one.unlisted) > _LISTED:
        say(f"--json lists {count(len(one.unlisted) - _LISTED, 'more unlisted winner')}.")
    for (agent, cause), runs in one.without_capture.items():
        say(f"No capture in {count(runs, 'run')} of {agent} (n_na): {_NO_CAPTURE[cause]}.")
    for agent, runs in one.hidden_searches.items():
        say(f"A search hid its results in {count(runs, 'run')} of {agent}, so more may have been retrieved.")


def _print_comparison(comparison: Comparison, one: ShareTable) -> None:
    heading(f"Since the cycle of {comparison.time}")
    if not comparison.differences:
        say("The two cycles have no finished runs of the same prompt and agent, so they cannot be compared.")
        return
    for moved in comparison.changes:
        low, high = moved.interval
        shares = f"{moved.before.percent}% to {moved.after.percent}%, {moved.points:+} points ({low:+} to {high:+})"
        say(f"{one.names[moved.brand]}, {MEASURES[moved.measure].lower()}: {shares}")
    runs = f"{comparison.runs_before:,} and {count(comparison.runs_after, 'run')} of the same prompts and agents"
    say(f"No {'other ' if comparison.changes else ''}share moved by more than chance could explain, over {runs}.")


def _print_own_pages(report: ShareReport) -> None:
    pages = report.own_pages
    if not pages:
        return
    heading(f"Pages of {report.table.own} in the agents' transcripts, by runs ({len(pages):,})")
    rows = [[one.url, one.fetched, one.failed, one.in_results, one.crawl_summary] for one in pages[:_LISTED]]
    table(["Page", "Fetched", "Failed", "In results", "The last crawl"], rows, right=[1, 2, 3])
    if len(pages) > _LISTED:
        say(f"and {len(pages) - _LISTED:,} more, which --json lists")
    if any(one.crawl == NOT_CRAWLED for one in pages):
        say("`proofboard view URL` shows any page as an agent gets it.")


def _print_usage(one: ShareTable) -> None:
    usage = [agent for agent in one.usage if agent.input_tokens is not None]
    if not usage:
        return
    heading("What the agents report that they used")
    rows = [
        [
            agent.id,
            ", ".join(agent.models) or None,
            agent.runs,
            f"{agent.input_tokens:,}",
            f"{agent.output_tokens or 0:,}",
            None if agent.cost_usd is None else f"${agent.cost_usd:,.4f}",
        ]
        for agent in usage
    ]
    table(["Agent", "Model", "Runs", "Tokens in", "Tokens out", "Cost"], rows, right=range(2, 6))


def _winners(gap: Gap) -> str | None:
    return ", ".join([*gap.chosen, *(f"{name} (not listed)" for name in gap.chosen_unlisted)]) or None


def _share(share: Share) -> str:
    if not share.interval:
        return "not known"
    low, high = share.interval
    return f"{share.count}/{share.n} {share.percent:5.1f}% {f'({low:.0f}-{high:.0f})':>8}"


def _print_counts(title: str, counts: Counter[str]) -> None:
    if counts:
        heading(f"{title} ({len(counts):,})")
    for name, runs in counts.most_common(_LISTED):
        say(f"  {name}: {count(runs, 'run')}")
    if len(counts) > _LISTED:
        say(f"  and {len(counts) - _LISTED:,} more, which --json lists")
