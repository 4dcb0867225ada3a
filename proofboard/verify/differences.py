"""What a reproduction can find wrong, and comparing a stored report with a recomputed one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.evidence.records import formats
from proofboard.evidence.records.formats import Json

_VERDICT_KEYS = ("status", "outcome", "reason", "share", "ceiling")
_SUMMARY_KEYS = ("version", "scores", "groups", "coverage", "unranked")
# Another engine may fill these in differently for the same results.
_ENGINE_DETAILS = ("gist", "url", "moved_to")


@dataclass(frozen=True)
class Difference:
    """A stored value that is not what it should be."""

    path: str
    what: str
    stored: object
    recomputed: object
    """For a broken rule, what the rule expects."""
    kind: Literal["result", "rule"] = "result"
    commit: str = ""
    """Where it was found. This may be an earlier crawl, whose evidence the reproduced commit kept."""


def broken_rule(path: str, what: str, stored: object, expected: object) -> Difference:
    """The difference for a stored value that breaks one of the rules."""
    return Difference(path, what, stored, expected, "rule")


def compare_reports(path: str, stored: bytes | None, fresh: bytes, *, same_engine: bool) -> list[Difference]:
    """Compare a brand's report. Another engine may record other details, but the same one gives the same bytes."""
    if stored == fresh:
        return []
    if stored is None:
        return [Difference(path, "the report", "missing", "present")]
    found = list(_compare(path, formats.load(stored, path, _report), formats.load(fresh, path, _report)))
    if same_engine and not found:
        return [Difference(path, "observed values or evidence", "as stored", "different")]
    return found


def compare_leaderboards(path: str, stored: bytes | None, fresh: bytes, *, same_engine: bool) -> list[Difference]:
    """Compare a market's stored leaderboard with the recomputed one, cell by cell."""
    if stored == fresh:
        return []
    if stored is None:
        return [Difference(path, "the leaderboard", "missing", "present")]
    cells = partial(_leaderboard, ignored=() if same_engine else _ENGINE_DETAILS)
    return list(_compare(path, formats.load(stored, path, cells), formats.load(fresh, path, cells)))


def _compare(path: str, stored: Json, fresh: Json) -> Iterator[Difference]:
    for what in dict.fromkeys([*stored, *fresh]):
        if stored.get(what) != fresh.get(what):
            yield Difference(path, what, stored.get(what), fresh.get(what))


def _report(report: Json) -> Json:
    """The sample, and every verdict and score, of a brand's report, by name."""
    found: Json = {key: report[key] for key in ("name", "home")}
    found |= {"the sample": report.get("sample"), "the other sample": report.get("listed_sample")}
    for id, rubric in report["rubrics"].items():
        found |= {f"{id} {key}": rubric[key] for key in _SUMMARY_KEYS}
        found[f"{id} ceilings"] = rubric.get("ceilings", rubric["scores"])
        for check in rubric["checks"]:
            found |= {f"{id} {check['id']} {key}": check.get(key) for key in _VERDICT_KEYS}
            for subject in check.get("subjects", ()):
                found[f"{id} {check['id']} on {subject['name']}"] = subject["outcome"]
    return found


def _leaderboard(board: Json, ignored: tuple[str, ...]) -> Json:
    """Every cell of a market's leaderboards, by name, with the defaults that readers give to missing keys."""
    found: Json = {}
    for id, rubric in board["rubrics"].items():
        rows = [BrandScore.from_json(row).to_json() for row in rubric["brands"]]
        found |= {f"{id} version": rubric["version"], f"{id} order": [row["id"] for row in rows]}
        for row in rows:
            found |= {f"{id} {row['id']} {key}": value for key, value in row.items() if key not in ignored}
            found[f"{id} {row['id']} order of scores"] = list(row["scores"])  # the first is the one that is shown
    return found
