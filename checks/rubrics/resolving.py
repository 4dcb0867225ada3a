"""From a rubric's file, with what it extends already folded in, to the rubric that scores."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from proofboard.checks.core.rubric import (
    DOCS_SAMPLE,
    About,
    Cap,
    Change,
    Practice,
    Rubric,
    RubricEntry,
    SampleRules,
    Score,
)
from proofboard.checks.inputs.agents import Agent
from proofboard.checks.library import CHECKS
from proofboard.checks.rubrics.schema import RubricFile
from proofboard.evidence.records.errors import BadInput
from proofboard.evidence.user_errors import suggest


def resolve(file: RubricFile, path: Path, crawlers: tuple[Agent, ...]) -> Rubric:
    """The rubric that a file describes. Raises BadInput, naming `path`, for one that could not score."""
    if file.version not in {change.version for change in file.changes}:
        raise BadInput(f"{path}: changes: version {file.version} has no entry. Add one with its date and a note.")
    if not file.groups:
        raise BadInput(f"{path}: the rubric has no checks. Add `groups`, `weights` or `extends`.")
    entries = []
    for group, checks in file.groups.items():
        for check, written in checks.items():
            needs = CHECKS[check].needs
            entry = RubricEntry(
                check, group, 1 if written.weight is None else written.weight, written.warn or file.warn
            )
            scaled_by = tuple(one for one in written.scaled_by or () if one not in file.without)
            entry = replace(entry, warn_credit=written.warn_credit, scaled_by=scaled_by)
            if needs & {"page", "pages"}:
                entry = replace(entry, pages=tuple(written.pages or file.pages), first=written.first)
            if "agents" in needs:
                entry = replace(entry, agents=_tokens(written.agents or file.agents, path, crawlers))
            entries.append(entry)
    used = {entry.check for entry in entries}
    _check_stages(file, entries, path)
    for entry in entries:
        if missing := [check for check in entry.scaled_by if check not in used]:
            raise BadInput(f"{path}: {entry.check} is scaled by {missing[0]}, which is not in `groups`. Add it.")
    changes = tuple(Change(change.version, change.date.isoformat(), change.note) for change in file.changes)
    return Rubric(
        file.id,
        file.version,
        About(file.title or file.id, file.summary, file.follows, file.follows_url, tuple(file.differences), changes),
        tuple(entries),
        _scores(file, used, path),
        file.shares,
        file.min_coverage,
        dict(file.grades),
        tuple(
            Practice(p.id, p.title, p.group, p.level, tuple(c for c in p.checks if c in used)) for p in file.practices
        ),
        crawlers,
        sample_rules=SampleRules(file.sample.full_weight, file.sample.past_window) if file.sample else None,
    )


def _scores(file: RubricFile, used: set[str], path: Path) -> tuple[Score, ...]:
    scores = []
    for id, written in file.scores.items():
        groups = tuple(written.groups or written.group_weights or file.groups)
        for group in (*groups, *written.group_weights):
            if group not in file.groups:
                raise BadInput(f"{path}: scores.{id}: unknown group {group!r}. {suggest(group, file.groups)}")
        caps = tuple(
            Cap(cap.check, cap.at, tuple(cap.outcomes), cap.share) for cap in written.caps if cap.check in used
        )
        stages = tuple(check for check in written.stages if check in used)
        base = written.base if stages else 0
        scores.append(Score(id, groups, dict(written.group_weights), written.min_measured, caps, stages, base))
    capping = {cap.check for score in scores for cap in score.caps}
    for group, checks in file.groups.items():
        weighed = [check for check, entry in checks.items() if entry.weight != 0 and check not in capping]
        if scores and weighed and not any(group in score.groups for score in scores):
            raise BadInput(
                f"{path}: {weighed[0]} has a weight, but its group {group!r} is in no score. "
                f"List it under `groups` in one of: {', '.join(name for score in scores for name in score.groups)}."
            )
    return tuple(scores)


def _check_stages(file: RubricFile, entries: list[RubricEntry], path: Path) -> None:
    by_check = {entry.check: entry for entry in entries}
    if len({tuple(score.stages) for score in file.scores.values() if score.stages}) > 1:
        raise BadInput(f"{path}: scores: a rubric has one list of `stages`. Give each score that has one the same.")
    for id, score in file.scores.items():
        place = f"{path}: scores.{id}"
        if score.stages and score.group_weights:
            raise BadInput(f"{place}: `stages` and `group_weights` are two different formulas. Keep one.")
        if score.base and not score.stages:
            raise BadInput(f"{place}: `base` needs `stages`. Add them, or remove it.")
        for check in (check for check in score.stages if check not in file.without):
            if score.stages.count(check) > 1:
                raise BadInput(f"{place}: the stage {check} is listed twice. Keep one.")
            entry = by_check.get(check)
            if not entry or not entry.weight:
                raise BadInput(f"{place}: the stage {check} needs a weight in `groups`. To drop it, use `without`.")
            if "page" not in CHECKS[check].needs or entry.pages != (DOCS_SAMPLE,) or entry.first:
                raise BadInput(f"{place}: the stage {check} must be a check of pages, with `pages: {DOCS_SAMPLE}`.")


def _tokens(names: Iterable[str], path: Path, crawlers: Iterable[Agent]) -> tuple[str, ...]:
    """Tokens from tokens and purposes. `obeying-user` is those of `user` that obey robots.txt."""
    choices: dict[str, list[str]] = {}
    for agent in crawlers:
        aliases = [agent.token.lower(), agent.purpose]
        if agent.obeys:
            aliases.append(f"obeying-{agent.purpose}")
        for name in aliases:
            choices.setdefault(name, []).append(agent.token)
    tokens: list[str] = []
    for name in names:
        if name.lower() not in choices:
            raise BadInput(f"{path}: agents: unknown token or purpose {name!r}. {suggest(name, choices)}")
        tokens += choices[name.lower()]
    return tuple(dict.fromkeys(tokens))
