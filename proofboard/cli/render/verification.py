"""Printing the results of `verify` and `reproduce`."""

import platform
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from proofboard.cli.render.terminal import note, say
from proofboard.reports.share.records import PRIVATE_REF
from proofboard.reports.wording import count
from proofboard.verify.hashes import WORK_TREE, Verification

if TYPE_CHECKING:
    from proofboard.verify.live import LiveResult
    from proofboard.verify.reproduce import Reproduction

_MOST = 50
# A newer engine differs from an older one in many places, and the first few say enough.
_MOST_OF_ANOTHER_ENGINE = 8
_USUAL_LIBXML2 = (2, 14)


def print_verification(result: Verification) -> None:
    """Print whether the files of each place match their hashes."""
    for where, problems in result.problems.items():
        place = {WORK_TREE: "The work tree", PRIVATE_REF: PRIVATE_REF}.get(where, f"Commit {where[:10]}")
        if not problems:
            files = f"all {count(result.files, 'file')}" if result.ok else "its files"
            say(f"{place}: {files} match their hashes.", "pass")
            continue
        say(f"{place}: {count(len(problems), 'problem')}.", "fail")
        lines = [f"{one.kind}: {one.path}{f' ({one.detail})' if one.detail else ''}" for one in problems]
        _print_some(lines, _MOST)


def print_repair_advice(result: Verification) -> None:
    """Say how to mend files that do not match their hashes."""
    if result.problems.get(PRIVATE_REF):
        say("Restore the private share cycles from your backup.")
    elif not result.ok:
        say("If this is your board, `proofboard crawl --force` moves the edits aside and writes these folders again.")


def print_live(result: "LiveResult") -> None:
    """Print how each fetch compares with the live site."""
    for fetch in result.fetches:
        why = ", ".join(fetch.checks) or fetch.detail
        request = f"{fetch.variant} {fetch.url}".strip()
        say(
            f"{fetch.result:<16}  {fetch.brand}  {request}{f'  ({why})' if why else ''}",
            "fail" if fetch.checks else None,
        )
    for one in result.newly_measurable:
        say(f"{one.brand}: {one.check} was not measured in the commit ({one.reason}). Now it is: {one.status}.", "fail")
    if totals := Counter(fetch.result for fetch in result.fetches).most_common():
        say(", ".join(f"{number} {name}" for name, number in totals))
    if not result.ok:
        say("The sites do not bear the commit out today. Either they changed since, or its evidence is not true.")


def print_reproduction(result: "Reproduction", brand: str | None) -> None:
    """Print whether one commit reproduces, and what differs if it does not."""
    commit = result.hashes.commit
    rules = [one for one in result.differences if one.kind == "rule"]
    results = [one for one in result.differences if one.kind == "result"]
    if not result.hashes.ok:
        print_verification(result.hashes)
    elif result.ok:
        verdicts = f"all {count(result.verdicts, 'verdict')}{f' of {brand}' if brand else ''}"
        say(f"Commit {commit[:10]}: the hashes hold, and {verdicts} and their scores match.", "pass")
    else:
        wrong = []
        if rules:
            wrong.append(f"{count(len(rules), 'value')} cannot have come from a crawl")
        if results:
            wrong.append(f"{count(len(results), 'result')} did not match")
        say(f"Commit {commit[:10]}: the hashes hold, but {', and '.join(wrong)}.", "fail")
    most = _MOST_OF_ANOTHER_ENGINE if result.engine_differs else _MOST
    for differences, word, limit in ((rules, "expected", _MOST), (results, "recomputed", most)):
        lines = [
            f"{one.path}{f' in {one.commit[:10]}' if one.commit != commit else ''}: {one.what}: "
            f"stored {one.stored}, {word} {one.recomputed}"
            for one in differences
        ]
        _print_some(lines, limit)
    for warning in result.warnings:
        say(f"  {warning}", "warn")


def print_engine_notes(results: Sequence["Reproduction"], recorded_engine: bool, arguments: str) -> None:
    """What a reader must know about the engines that made these commits, said once for all of them."""
    checked = [result for result in results if result.hashes.ok]
    if unknown := [result for result in checked if not result.release]:
        meaning = (
            "It was run as asked, but a changed engine can give any score. Read method/engine/, or reproduce "
            "without --recorded-engine."
            if recorded_engine
            else "It may be newer than yours, or the publisher's own. It was not run."
        )
        note(f"warning: the engine of {_name(unknown)} is not one that a release of Proofboard shipped. {meaning}")
    others = [result for result in checked if result.engine_differs]
    if differing := [result for result in others if _has_other_results(result)]:
        command = " ".join(["proofboard reproduce", *filter(None, [arguments]), "--recorded-engine"])
        note(f"Another engine than yours scored {_name(differing)}, so results may differ in good faith.")
        note(f"To run it, which is to run the publisher's code: {command}")
    elif others and all(result.ok for result in others):
        note(f"Another engine scored {_name(others)}, so only results were compared. --recorded-engine compares all.")
    if mismatched := list(filter(_has_other_results, checked)):
        _note_python(mismatched[-1].python or "")
        _note_html_parser()


def _has_other_results(result: "Reproduction") -> bool:
    return any(one.kind == "result" for one in result.differences)


def _note_python(recorded: str) -> None:
    if recorded.split(".")[:2] != list(platform.python_version_tuple()[:2]):
        note(f"The commit names Python {recorded}. To rule that out as the cause, reproduce it under that version.")


def _note_html_parser() -> None:
    from lxml import etree

    version: tuple[int, ...] = vars(etree)["LIBXML_VERSION"]
    if version[:2] != _USUAL_LIBXML2:
        note(
            f"Your lxml was built with libxml2 {'.'.join(map(str, version))}, with which the engines of "
            "0.1 and 0.2 read some malformed HTML differently. Confirm a difference on Linux or macOS, or under WSL."
        )


def _name(results: Sequence["Reproduction"]) -> str:
    more = f" and {count(len(results) - 1, 'earlier commit')}" if len(results) > 1 else ""
    return f"commit {results[-1].hashes.commit[:10]}{more}"


def _print_some(lines: Sequence[str], most: int) -> None:
    for line in lines[:most]:
        say(f"  {line}")
    if len(lines) > most:
        say(f"  and {len(lines) - most:,} more, which --json lists")
