"""Records each built-in rubric's digest and verdicts in golden.json: `python tests/checks/golden.py [--draft]`.

A recorded version may gain or lose cases. Its digest and its verdicts change only with --draft, which is for a
version that has not been released.
"""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

from proofboard.checks.core.rubric import Sampling
from proofboard.checks.core.runner import judge
from proofboard.checks.rubrics.registry import RubricRegistry
from support.check_cases import NAMED_CASES
from support.recorded import HOME, record
from support.sample_pages import EVERY_SURFACE, SITES

GOLDEN = Path(__file__).with_suffix(".json")


def only(rubric, entry):
    """The rubric with one check. A stage of reach becomes the only stage, since each stage needs its entry."""
    stages = (entry.check,) if entry.check in rubric.stages else ()
    scores = tuple(replace(score, stages=stages) for score in rubric.scores)
    sampling = Sampling(pages=(HOME,)) if rubric.draws_evenly else rubric.sampling  # a case is about that page
    return replace(rubric, entries=(entry,), scores=scores, sampling=sampling)


def snapshot(rubric):
    verdicts = {}
    for name, (check, case) in NAMED_CASES.items():
        if entry := rubric.by_check.get(check):
            alone = only(rubric, entry)
            brand = {key: value for key, value in case.brand.items() if key != "pages"}
            if entry.pages == ("docs",):
                brand.setdefault("docs", HOME)
            verdicts[name] = judge(record(case.answers, [alone], **brand), alone)[check]
    for name, answers in SITES.items():
        whole = judge(record(answers, [rubric], **EVERY_SURFACE), rubric)
        verdicts |= {f"{check} @ {name}": verdict for check, verdict in whole.items()}
    rows = {
        name: f"{v.status} {v.outcome} {v.reason or '-'} {'-' if v.share is None else v.share}"
        for name, v in verdicts.items()
    }
    return {"version": rubric.version, "digest": rubric.digest, "verdicts": rows}


def unversioned_changes(old, new):
    """What differs between two snapshots of a rubric that no higher version accounts for."""
    if not old or new["version"] > old["version"]:
        return []
    changes = [f"{key}: {old[key]} -> {new[key]}" for key in ("version", "digest") if old[key] != new[key]]
    before, after = old["verdicts"], new["verdicts"]
    return changes + [
        f"{name}: {before[name]} -> {after[name]}" for name in after if before.get(name, after[name]) != after[name]
    ]


def rewrite(path, snapshots, draft):
    recorded = json.loads(path.read_text()) if path.exists() else {}
    changes = [f"{id}: {one}" for id, new in snapshots.items() for one in unversioned_changes(recorded.get(id), new)]
    if changes and not draft:
        sys.exit(
            "\n".join(
                [
                    *changes,
                    "Give each of these rubrics a new version, or if it is unreleased: make generated DRAFT=--draft",
                ]
            )
        )
    path.write_text(json.dumps(snapshots, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draft", action="store_true", help="overwrite a version that is recorded but not released")
    registry = RubricRegistry()
    rewrite(GOLDEN, {id: snapshot(registry.get(id)) for id in registry.ids}, parser.parse_args().draft)
