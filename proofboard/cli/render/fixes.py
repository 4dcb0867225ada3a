"""Actions, fix specs, rechecks and drafts for a terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from proofboard.cli.render.recipes import print_recipe
from proofboard.cli.render.scores import fetch_text
from proofboard.cli.render.terminal import heading, note, say, table
from proofboard.reports.actions.fix_spec import FixSpec
from proofboard.reports.actions.priorities import Action
from proofboard.reports.wording import first_few

if TYPE_CHECKING:
    from proofboard.fixes.draft import Drafts
    from proofboard.fixes.recheck import Recheck

_MOST_PAGES = 20


def print_actions(actions: Sequence[Action], blind_spots: Sequence[str] = ()) -> None:
    """Print the open findings, and what could not be measured."""
    if actions:
        header = ["Finding", "Severity", "Points at stake", "Missed prompts", "Rivals above that pass", "Latest"]
        table([*header, "Open since"], list(map(_action_cells, actions)), right=[2, 3, 4])
        for action in actions:
            if action.tokens:
                say(f"Fixing {action.finding.id} would also save about {action.tokens:,} tokens on a typical page.")
        if waiting := [action.finding.id for action in actions if action.finding.unconfirmed]:
            say(
                f"Unconfirmed: the check passes, but what had failed was not read. Run: proofboard recheck {waiting[0]}"
            )
        say(f"For the fix spec: proofboard actions {actions[0].finding.id}")
    elif not blind_spots:
        say("The own brand has no open finding.")
    for sentence in blind_spots:
        say(sentence, "warn")


def _action_cells(action: Action) -> tuple[object, ...]:
    finding = action.finding
    stake = action.stake.items()
    points = ", ".join(f"{gain:.1f}" if name == "overall" else f"{gain:.1f} {name}" for name, gain in stake)
    latest = "unconfirmed" if finding.unconfirmed else action.status.replace("_", " ")
    counts = action.gap_pressure, action.competitor_differential
    return finding.id, action.severity, points or None, *counts, latest, finding.thread[-1].time[:10]


def print_fix_spec(spec: FixSpec) -> None:
    """Print what was observed for a finding, what to change, and its thread."""
    finding = spec.finding
    listing = spec.result.listing
    say(f"{finding.id}: {'open' if finding.is_open else 'closed'}, {listing.severity}, {listing.level}", "heading")
    heading(f"Observed, in commit {finding.failed_at.snapshot.commit[:10]}")
    if not any(spec.result.summary in line for line in spec.pages.values()):
        say(f"  {spec.result.summary}")
    for url, summary in list(spec.pages.items())[:_MOST_PAGES]:
        say(f"  {summary if url in summary else f'{url}: {summary}'}")
    if len(spec.pages) > _MOST_PAGES:
        say(f"  and {len(spec.pages) - _MOST_PAGES:,} more, which --json lists")
    for cited in spec.result.cited_fetches:
        say(f"  {fetch_text(cited)}{f', line {cited.line}: {cited.text}' if cited.line else ''}")
    if finding.unconfirmed:
        waiting = first_few(finding.unconfirmed, _MOST_PAGES)
        say(f"  The check passes now, but these were not seen to be fixed: {waiting}")
    heading("Change")
    say(f"  {spec.result.fix}")
    for change in spec.robots:
        say(f"  {change.url}: {change.advice}")
        for line in change.add:
            say(f"    {line}")
    for recipe in spec.recipes:
        heading(f"In {recipe.generator}")
        print_recipe(recipe, "  ")
    heading("Passes when")
    say(f"  {listing.rule}")
    say(f"  Confirm it with: proofboard recheck {finding.id}")
    heading("At stake")
    say(f"  {', '.join(f'{points:.1f} points of {name}' for name, points in spec.stake.items()) or 'No score.'}")
    if spec.stake_is_estimate:
        say("  That is an estimate. The pages whose content we did not get are taken to fare as the others do.")
    if spec.tokens:
        say(f"  About {spec.tokens:,} tokens on a typical page, by our estimate.")
    say(f"  {listing.reason}")
    heading("Thread")
    for step in finding.thread:
        say(f"  {step.time}  {step.commit[:10]}  {step.event} ({step.outcome})")


def print_recheck(done: "Recheck") -> None:
    """Print a recheck's verdict, and whether it closed the finding."""
    result = done.result
    say(f"{done.finding.id}: {result.shown_status}. {result.summary}", result.shown_status)
    for name in done.unconfirmed[:_MOST_PAGES]:
        say(f"  Not seen to be fixed: {name}")
    if done.unconfirmed[_MOST_PAGES:]:
        say(f"  and {len(done.unconfirmed) - _MOST_PAGES:,} more, which --json lists")
    if done.folder_url:
        say(f"The build folder stood in for {done.folder_url}")
    if not done.commit:
        say("This was a preview: nothing was committed, and nothing is closed. Deploy it, then recheck the live site.")
    elif done.passed:
        say(f"Closed. The evidence is in commit {done.commit[:10]}.")
    else:
        why = "" if result.is_problem else " A finding closes only when what had failed is read, and passes."
        state = "Still open" if done.finding.is_open else "Not confirmed"
        say(f"{state}.{why} The evidence is in commit {done.commit[:10]}.")


def print_drafts(drafts: "Drafts", written: bool) -> None:
    """Print each draft as a diff, and the remarks on them."""
    for file in drafts.files:
        for line in file.diff():
            say(line, {"+": "pass", "-": "fail"}.get(line[:1]))
        state = "was written" if written else "was not written: add --write"
        note(f"{file.path} {'is up to date' if file.is_current else state}.")
    for remark in drafts.remarks:
        note(remark)
    note("llms.txt has no proven effect on citations, and Google Search ignores it.")
